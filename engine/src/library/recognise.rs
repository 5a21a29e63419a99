//! Tells which layout a file has, by the columns that each template requires.

use std::cmp::Reverse;
use std::io::Read;
use std::sync::Arc;

use encoding_rs::Encoding;
use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};
use regex::Regex;

use super::{Layout, Options, Settings};
use crate::config::{ColumnAlias, ColumnSource, FileType, InputFormat, Template};
use crate::diagnostic::{Code, Diagnostic, Fallible, Remedy, Severity};
use crate::frame::csv::Dialect;
use crate::frame::{Columns, DELIMITERS, Head, Irregularity, loosely};
use crate::ledger::Target;
use crate::limits;
use crate::run::{Job, parts};
use crate::source::{Input, Spill, Text};

/// After a header that fits, this many lines are still searched for a section that fits better.
const LINES_ALWAYS_SEARCHED: usize = 60;
const NEAREST: usize = 3;
/// How much of a file decides which sources are worth loading first.
const GLANCED_BYTES: u64 = 1 << 16;

/// How well a file fits a layout.
#[derive(Clone)]
pub struct Fit {
    pub layout: Layout,
    /// The required columns that it lacks, each by its usual header.
    pub missing: Vec<String>,
    /// How many of the layout's columns it has by name, and how many of those are required.
    found: (usize, usize),
}

impl Fit {
    fn of(layout: &Layout, headers: &[String]) -> Self {
        let aliases = &layout.template.columns;
        let columns = Columns::find(headers.to_vec(), &IndexSet::new(), aliases);
        let mut fit = Self { layout: layout.clone(), missing: Vec::new(), found: (0, 0) };
        for (name, alias) in aliases {
            match columns.index(name).and_then(|index| headers.get(index)) {
                // That a file is wide enough to have a position says nothing about it.
                Some(header) if is_named_by(alias, header) => {
                    fit.found = (fit.found.0 + 1, fit.found.1 + usize::from(!alias.optional));
                }
                None if !alias.optional => fit.missing.push(alias.names().next().unwrap_or(name).clone()),
                _ => {}
            }
        }
        fit
    }

    pub fn is_match(&self) -> bool {
        self.missing.is_empty()
    }

    /// Whether it has enough of the columns to be worth naming.
    fn is_near(&self) -> bool {
        self.found.1 >= 2 && self.found.1 * 2 >= self.missing.len()
    }

    /// The smaller, the better.
    fn distance(&self) -> (bool, Reverse<(isize, usize)>) {
        (!self.is_match(), Reverse((self.found.0 as isize - self.missing.len() as isize, self.found.1)))
    }
}

fn is_named_by(alias: &ColumnAlias, header: &str) -> bool {
    alias.sources.iter().any(|source| match source {
        ColumnSource::Name(name) => name == header || loosely(name) == loosely(header),
        ColumnSource::Pattern(pattern) => pattern.is_match(header.trim()),
        ColumnSource::Position(_) => false,
    })
}

/// What the required columns of some layouts are called. It rules out most lines at a glance.
#[derive(Default)]
struct Vocabulary<'a> {
    names: HashSet<String>,
    patterns: Vec<&'a Regex>,
}

impl<'a> Vocabulary<'a> {
    fn of(layouts: &'a [Layout]) -> Self {
        let mut vocabulary = Self::default();
        let aliases = layouts.iter().flat_map(|layout| layout.template.columns.values());
        for source in aliases.filter(|alias| !alias.optional).flat_map(|alias| &alias.sources) {
            match source {
                ColumnSource::Name(name) => _ = vocabulary.names.insert(loosely(name)),
                ColumnSource::Pattern(pattern) => vocabulary.patterns.push(pattern),
                ColumnSource::Position(_) => {}
            }
        }
        vocabulary
    }

    fn may_be_header(&self, cells: &[String]) -> bool {
        let is_known = |cell: &&String| {
            cell.starts_with(|first: char| !first.is_ascii_digit())
                && (self.names.contains(&loosely(cell))
                    || self.patterns.iter().any(|known| known.is_match(cell.trim())))
        };
        cells.len() <= limits::COLUMNS && cells.iter().filter(is_known).nth(1).is_some()
    }
}

/// The best fit of each layout so far, by its template's id.
#[derive(Default)]
struct Search(IndexMap<String, Fit>);

impl Search {
    fn consider(&mut self, layouts: &[Layout], headers: &[String]) {
        for fit in layouts.iter().map(|layout| Fit::of(layout, headers)).filter(Fit::is_near) {
            let id = &fit.layout.template.id;
            if self.0.get(id).is_none_or(|best| fit.distance() < best.distance()) {
                self.0.insert(id.clone(), fit);
            }
        }
    }

    fn has_match(&self) -> bool {
        self.0.values().any(Fit::is_match)
    }

    fn read_lines(&mut self, text: &Text, layouts: &[Layout]) -> Fallible<()> {
        let (mut head, vocabulary) = (Head::new(text)?, Vocabulary::of(layouts));
        let mut seen = HashSet::default();
        for line in 0..limits::LINES_ABOVE_HEADER {
            if line >= LINES_ALWAYS_SEARCHED && self.has_match() {
                break;
            }
            for delimiter in DELIMITERS {
                let Some((mut cells, _)) = head.row(line, Dialect { delimiter, ..Dialect::STANDARD })? else {
                    return Ok(());
                };
                if let [cell] = &cells[..]
                    && !self.has_match()
                    && vocabulary
                        .may_be_header(&Vec::from_iter(cell.split(char::from(delimiter)).map(str::to_owned)))
                {
                    return Err(Diagnostic {
                        severity: Severity::Error,
                        ..Irregularity::InOneCell.diagnostic()
                    }
                    .into());
                }
                if vocabulary.may_be_header(&cells) {
                    refuse_own_output(&cells)?;
                    // Rows of data that hold a few such words differ only in the rest.
                    let is_data = |cell: &&mut String| cell.starts_with(|first: char| first.is_ascii_digit());
                    cells.iter_mut().filter(is_data).for_each(String::clear);
                    if seen.len() < LINES_ALWAYS_SEARCHED * 4 && seen.insert(cells.clone()) {
                        self.consider(layouts, &cells);
                    }
                }
            }
        }
        Ok(())
    }

    fn read_keys(&mut self, input: &Input, layout: &Layout) -> Fallible<()> {
        // With nothing required, the keys are listed whether they fit or not.
        let mut template = Template::clone(&layout.template);
        template.columns.values_mut().for_each(|alias| alias.optional = true);
        let frame = Job::new(Arc::new(template)).frame(input, &mut Vec::new())?;
        self.consider(std::slice::from_ref(layout), &frame.columns().headers);
        Ok(())
    }
}

/// A tool may write its exports in a tracker's words, so the files for that tracker would fit its source.
fn refuse_own_output(headers: &[String]) -> Fallible<()> {
    let line = headers.join(",");
    let Some(target) = Target::ALL.iter().find(|target| target.knows_further_file(line.as_bytes())) else {
        return Ok(());
    };
    let message = format!("this is a file that BXP wrote for {target}, and not an export");
    Err(Diagnostic::error(Code::LibraryUnknownFile, message)
        .with_hint("import it into the tracker, or convert the broker's own export")
        .into())
}

/// Finds the layouts of one input's tables.
pub(super) struct Recogniser<'a> {
    options: &'a Options,
    encoding: Option<&'static Encoding>,
    /// Those that the settings leave, if they name any.
    pub named: Option<Vec<Layout>>,
}

impl<'a> Recogniser<'a> {
    pub fn new(options: &'a Options, settings: &Settings) -> Fallible<Self> {
        Ok(Self { options, encoding: settings.encoding, named: settings.check(&options.catalog)? })
    }

    /// Best first. All sources are loaded only for a table that none of the likely ones fits.
    pub fn fits(&self, table: &Input) -> Fallible<Vec<Fit>> {
        let among = |layouts: &[Layout]| fits(table, layouts, self.encoding, self.options.spill);
        if let Some(named) = &self.named {
            return among(named);
        }
        let catalog = &self.options.catalog;
        let matching = |layouts: Vec<_>| among(&layouts).ok().filter(|fits| fits.iter().any(Fit::is_match));
        let found =
            matching(catalog.tried_first()).or_else(|| matching(catalog.likely_for(&self.start_of(table)?)));
        found.map_or_else(|| among(&catalog.layouts()), Ok)
    }

    fn start_of(&self, table: &Input) -> Option<String> {
        let format =
            InputFormat { encoding: self.encoding.unwrap_or(encoding_rs::UTF_8), ..Default::default() };
        let (texts, mut start) = (table.texts(&format, self.options.spill).ok()?, Vec::new());
        texts.first()?.read_from(0).ok()?.take(GLANCED_BYTES).read_to_end(&mut start).ok()?;
        Some(loosely(&String::from_utf8_lossy(&start)))
    }
}

/// The layouts that one table has or comes near to, best first.
fn fits(
    input: &Input,
    layouts: &[Layout],
    given: Option<&'static Encoding>,
    spill: Spill,
) -> Fallible<Vec<Fit>> {
    let mut by_format = Vec::<((&'static Encoding, FileType), Vec<Layout>)>::new();
    for layout in layouts {
        let InputFormat { encoding, file_type, .. } = layout.template.input;
        let format = (given.unwrap_or(encoding), file_type);
        match by_format.iter_mut().find(|(known, _)| *known == format) {
            Some((_, layouts)) => layouts.push(layout.clone()),
            None => by_format.push((format, vec![layout.clone()])),
        }
    }
    let (mut search, mut fault) = (Search::default(), None);
    for ((encoding, file_type), layouts) in by_format {
        let wants_json = file_type == FileType::Json;
        for text in input.texts(&InputFormat { encoding, ..InputFormat::default() }, spill)? {
            text.refuse_foreign()?;
            let found = text.file_type();
            if matches!(found, FileType::Tree(_)) || matches!(file_type, FileType::Tree(_)) {
                for layout in layouts.iter().filter(|_| found == file_type) {
                    // That it lacks one layout's records is no fault of the file.
                    let error = search.read_keys(input, layout).err();
                    fault = fault.or(error
                        .filter(|error| ![Code::InputNoRecords, Code::InputNoHeader].contains(&error.code)));
                }
                continue;
            }
            if text.looks_like_json() {
                for layout in
                    layouts.iter().filter(|layout| wants_json || layout.template.input.json_records.is_some())
                {
                    // JSON that one layout cannot read is no fault of the file.
                    _ = search.read_keys(input, layout);
                }
            }
            if !wants_json {
                fault = fault.or(search.read_lines(&text, &layouts).err());
            }
        }
    }
    if let Some(fault) = fault.filter(|_| !search.has_match()) {
        return Err(fault);
    }
    let mut fits: Vec<_> = search.0.into_values().collect();
    fits.sort_by_key(Fit::distance);
    Ok(fits)
}

/// The layouts that a file has or comes near to, best first. Each is there once, for its best sheet or member.
pub fn rank(input: &Input, options: &Options) -> Fallible<Vec<Fit>> {
    let recogniser = Recogniser::new(options, &options.settings)?;
    let mut ranked = Vec::new();
    for part in parts(input, options.spill)? {
        ranked.extend(recogniser.fits(&part)?);
    }
    ranked.sort_by_key(Fit::distance);
    let mut seen = HashSet::default();
    ranked.retain(|fit| seen.insert(fit.layout.template.id.clone()));
    Ok(ranked)
}

/// The layout that fits best, unless one of another source fits as well.
pub(super) fn choose(fits: &[Fit]) -> Fallible<Option<Layout>> {
    let Some(best) = fits.first().filter(|fit| fit.is_match()) else { return Ok(None) };
    let tied = fits.iter().take_while(|fit| fit.distance() == best.distance());
    let sources: IndexSet<_> = tied.map(|fit| fit.layout.source.id.as_str()).collect();
    if sources.len() > 1 {
        let message = format!("its columns fit {} equally well", Vec::from_iter(sources).join(" and "));
        return Err(Diagnostic::error(Code::LibraryAmbiguous, message)
            .with_remedy(Remedy::GiveSource)
            .into());
    }
    Ok(Some(best.layout.clone()))
}

/// Keeps the nearest layout of each of the nearest few sources.
pub(super) fn nearest(mut fits: Vec<Fit>) -> Vec<Fit> {
    fits.sort_by_key(Fit::distance);
    let mut seen = HashSet::default();
    fits.into_iter().filter(|fit| seen.insert(fit.layout.source.id.clone())).take(NEAREST).collect()
}

/// Why no source reads `input`.
pub(super) fn unknown(input: &Input, nearest: &[Fit]) -> Diagnostic {
    let describe = |fit: &Fit| {
        format!("{}, which also needs \"{}\"", fit.layout.template.id, fit.missing.join("\", \""))
    };
    let error = |message: &str, hint| Diagnostic::error(Code::LibraryUnknownFile, message).with_hint(hint);
    let draftable = |message: &str| {
        Diagnostic::error(Code::LibraryUnknownFile, message).with_remedy(Remedy::DraftTemplate)
    };
    let text = input.bytes().and_then(|bytes| Text::decode(bytes, encoding_rs::UTF_8));
    match (text, nearest) {
        (Ok(text), _) if text.size() == Some(0) => error("the file is empty", "export it again"),
        (Ok(text), []) if text.looks_like_json() => error(
            "no source in the library reads this JSON",
            "export it as CSV, or write a template with file_type_in: \"json\"",
        ),
        (Ok(text), []) if let FileType::Tree(format) = text.file_type() => Diagnostic::error(
            Code::LibraryUnknownFile,
            format!("this is {}, and no source in the library reads its records", format.title),
        )
        .with_hint(format!("export it as CSV, or write a template with file_type_in: \"{}\"", format.name)),
        (_, []) => draftable("no source in the library has this file's columns, and none comes near"),
        _ => draftable(&format!(
            "no source in the library has this file's columns; the nearest: {}",
            nearest.iter().map(describe).collect::<Vec<_>>().join("; ")
        )),
    }
}
