//! From files of any known source to one ledger. The command line, the page and MCP all come through here.

use std::sync::Arc;

use encoding_rs::Encoding;

use super::parts::parts;
use super::recognise::{self, Fit};
use super::{Layout, layouts, select};
use crate::config::Template;
use crate::date::Order;
use crate::diagnostic::{Code, Diagnostic, ErrorKind, Fallible, Severity, quoted};
use crate::ledger::{Currency, Export, Field, Ledger, Target, Written};
use crate::map::Map;
use crate::run::{Control, Counts, FileReport, Job};
use crate::source::{Input, Spill};

const INVALID_DATE: Code = Code::Expr(ErrorKind::InvalidDate);

#[derive(Clone)]
pub struct Options {
    /// The id of a source, or of one of its templates, where recognition cannot tell.
    pub source: Option<String>,
    pub encoding: Option<&'static Encoding>,
    /// For every activity, whatever account the file or the source names.
    pub account: Option<String>,
    /// For the files that do not state their currency.
    pub account_currency: Option<String>,
    /// From an ISIN, a broker's symbol or a name to a ticker.
    pub symbols: Map,
    pub spill: Spill,
    pub control: Arc<Control>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            source: None,
            encoding: None,
            account: None,
            account_currency: None,
            symbols: Map::default(),
            spill: Spill::ToTemporaryFile,
            control: Arc::default(),
        }
    }
}

impl Options {
    /// Those that a file may have. It also refuses options that are not valid.
    pub(super) fn layouts(&self) -> Fallible<Vec<Layout>> {
        if let Some(code) =
            self.account_currency.as_deref().filter(|code| Currency::from_code(code).is_none())
        {
            let error =
                Diagnostic::error(Code::LibraryUnknownCurrency, format!("{} is no currency", quoted(code)));
            return Err(error.with_hint("give an ISO code such as EUR").into());
        }
        self.source.as_deref().map_or_else(|| Ok(layouts().collect()), select)
    }

    /// A spreadsheet respells dates such as `2024-03-06` in one order throughout. Where single ones do not
    /// show it, the file as a whole may.
    fn convert(&self, part: &Input, layout: Layout) -> (FileReport, Export) {
        let reads_dates =
            |report: &FileReport| report.diagnostics.iter().all(|found| found.code != INVALID_DATE);
        let as_given = self.job(layout.template).activities(part);
        if reads_dates(&as_given.0) {
            return as_given;
        }
        let mut fitting = Order::ALL.into_iter().filter_map(|order| {
            let (mut report, export) = self.job(&*layout.with_date_order(order)?).activities(part);
            let message =
                format!("its dates are read as {}, the only order that fits them all", order.name());
            report.diagnostics.push(Diagnostic::note(Code::LibraryDateOrder, message).in_file(&part.label));
            reads_dates(&report).then_some((report, export))
        });
        fitting.next().filter(|_| fitting.next().is_none()).unwrap_or(as_given)
    }

    fn job(&self, template: &Template) -> Job<'static> {
        let mut template = template.clone();
        template.input.encoding = self.encoding.unwrap_or(template.input.encoding);
        if let Some(account) = &self.account {
            template.account.clone_from(account);
            template.output_schema[Field::Account as usize].clear();
        }
        template.account_currency = self.account_currency.clone().unwrap_or(template.account_currency);
        Job { spill: self.spill, control: Arc::clone(&self.control), ..Job::new(Arc::new(template)) }
    }
}

/// A table that was converted, or a file in which none was recognised.
#[derive(Clone)]
pub struct ImportedFile {
    /// The index of the input that it is, or is in.
    pub input: usize,
    /// With its sheet or its path in an archive: `export.xlsx > Cash`.
    pub label: String,
    pub layout: Option<Layout>,
    /// Without a layout, those that it comes nearest to.
    pub nearest: Vec<Fit>,
    pub counts: Counts,
}

#[derive(Default)]
pub struct Import {
    pub files: Vec<ImportedFile>,
    /// Of the files that could be read.
    pub ledger: Ledger,
    diagnostics: Vec<Diagnostic>,
}

pub fn import(inputs: &[Input], options: &Options) -> Import {
    let mut importer = match options.layouts() {
        Ok(layouts) => Importer { options, layouts, exports: Vec::new(), import: Import::default() },
        Err(error) => return Import { diagnostics: vec![*error], ..Import::default() },
    };
    for (index, input) in inputs.iter().enumerate() {
        if let Err(mut error) = importer.read(index, input) {
            error.file.get_or_insert_with(|| input.label.clone());
            importer.import.diagnostics.push(*error);
        }
    }
    let Importer { exports, mut import, .. } = importer;
    if exports.iter().all(|export| export.activity_count() == 0) && !import.failed() {
        import
            .diagnostics
            .push(Diagnostic::warning(Code::LibraryNoActivities, "the files hold nothing to import"));
    }
    // That note is for a template's author, and the library's mean what they do.
    import.diagnostics.retain(|found| found.code != Code::PrePassRepeatedKey);
    import.diagnostics.iter_mut().for_each(address_to_user);
    Import { ledger: Ledger::new(exports, &options.symbols), ..import }
}

impl Import {
    pub fn failed(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// With all the diagnostics. After an error there are no outputs, since they would lack rows.
    pub fn write(&self, target: Target) -> Written {
        let mut written = self.ledger.write(target);
        written.diagnostics.splice(..0, self.diagnostics.iter().cloned());
        if self.failed() {
            written.outputs.clear();
        }
        written
    }
}

struct Importer<'a> {
    options: &'a Options,
    layouts: Vec<Layout>,
    exports: Vec<Export>,
    import: Import,
}

impl Importer<'_> {
    fn read(&mut self, index: usize, input: &Input) -> Fallible<()> {
        let (mut recognised, mut unknown) = (Vec::new(), Vec::new());
        let blank = |label: &str| ImportedFile {
            input: index,
            label: label.to_owned(),
            layout: None,
            nearest: Vec::new(),
            counts: Counts::default(),
        };
        // It stays listed as unknown if it cannot even be looked at.
        self.import.files.push(blank(&input.label));
        for part in parts(input, self.options.spill)? {
            let in_part = |error: Box<Diagnostic>| error.in_file(&part.label);
            let fits = recognise::fits(&part, &self.layouts, self.options).map_err(in_part)?;
            match recognise::choose(&fits).map_err(in_part)? {
                Some(layout) => recognised.push((part, layout)),
                None => unknown.push((part, fits)),
            }
        }
        if recognised.is_empty() {
            let nearest = recognise::nearest(unknown.drain(..).flat_map(|(_, fits)| fits).collect());
            if self.options.source.is_none() {
                let error = recognise::unknown(input, &nearest);
                self.import.files.last_mut().into_iter().for_each(|file| file.nearest = nearest.clone());
                return Err(error.into());
            }
            // The template that was asked for says best what it misses, and may need no header at all.
            recognised.push((input.clone(), nearest.first().map_or(self.layouts[0], |fit| fit.layout)));
        }

        self.import.files.pop();
        for (part, layout) in &recognised {
            let (report, export) = self.options.convert(part, *layout);
            self.import.files.push(ImportedFile {
                layout: Some(*layout),
                counts: report.counts,
                ..blank(&part.label)
            });
            self.exports.extend((!report.failed()).then_some(export));
            self.import.diagnostics.extend(report.diagnostics);
        }
        for (part, fits) in unknown {
            // Brokers' workbooks have further sheets that only summarise. A whole file is another matter.
            let is_beside_known_sheet = recognised.iter().any(|(known, _)| known.name == part.name);
            self.import.diagnostics.push(
                match is_beside_known_sheet && !part.has_sheets_to_choose() {
                    true => Diagnostic::note(
                        Code::LibrarySheetNotRead,
                        "not read, since no source has its columns",
                    ),
                    false => Diagnostic {
                        severity: Severity::Warning,
                        ..recognise::unknown(&part, &recognise::nearest(fits))
                    },
                }
                .in_file(part.label),
            );
        }
        Ok(())
    }
}

/// The engine's hints speak of a config, which someone who imports has never seen.
fn address_to_user(diagnostic: &mut Diagnostic) {
    let hint = match diagnostic.code {
        Code::InputEncoding => "name the file's encoding, as in --encoding windows-1252, or save it as UTF-8",
        Code::RowsUnmatched => {
            "enter them in the tracker, or customise the source's template to teach it this kind of row"
        }
        Code::InputUnclearDecimalSeparator => {
            "use the file as the broker exports it, not as a spreadsheet saves it"
        }
        // The file's other dates would be booked with day and month swapped.
        INVALID_DATE if ["read as DMY", "read as MDY"].iter().any(|it| diagnostic.message.contains(it)) => {
            diagnostic.severity = Severity::Error;
            "a spreadsheet may have swapped day and month: use the file as the broker exports it"
        }
        INVALID_DATE => "if a spreadsheet has respelled the dates, use the file as the broker exports it",
        Code::Expr(_) | Code::ExprMissingColumn => {
            "check that line of the file, or customise the source's template"
        }
        _ => return,
    };
    diagnostic.hint = Some(hint.to_owned());
}
