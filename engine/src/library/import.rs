//! From files of any known source to one ledger. Each table goes through the same [`Job`] as in a config run.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use parking_lot::Mutex;

use super::recognise::{self, Fit, Recogniser};
use super::{Layout, Options, Settings};
use crate::config::{MapSource, Template};
use crate::diagnostic::{Code, Diagnostic, Fallible, Remedy, Severity};
use crate::frame::Pace;
use crate::ledger::{Drain, Export, Ledger, SYMBOL_MAP, Target, TargetOptions, Written};
use crate::limits;
use crate::map::Map;
use crate::run::{Counts, Job, parts};
use crate::source::{Bytes, Input};

/// A file is looked at several times, so up to this size it is read from the disk once.
const SMALL_FILE_BYTES: usize = 1 << 18;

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

/// With the options' settings for all inputs.
pub fn import(inputs: &[Input], options: &Options) -> Import {
    import_each(&Vec::from_iter(inputs.iter().map(|input| (input.clone(), Settings::default()))), options)
}

/// Each input has settings of its own. The inputs are read side by side, which never changes the result.
pub fn import_each(inputs: &[(Input, Settings)], options: &Options) -> Import {
    if let Err(error) = options.settings.check(&options.catalog) {
        return Import { diagnostics: vec![*error], ..Import::default() };
    }
    Import::of(read_each(inputs, options), options)
}

/// The first half of [`import_each`], for those who settle the accounts themselves.
pub fn read_each(inputs: &[(Input, Settings)], options: &Options) -> Vec<FileReading> {
    let importer = Importer { options, templates: Mutex::default() };
    side_by_side(inputs, |index, (input, settings)| importer.read(index, input, settings))
}

/// Those of the templates that were used, overlaid with the options'.
fn symbols(files: &[ImportedFile], options: &Options) -> Map {
    let mut maps = Vec::new();
    for layout in files.iter().filter_map(|file| file.layout.as_ref()) {
        if let Some(MapSource::Inline(map)) = layout.template.maps.get(SYMBOL_MAP)
            && !maps.iter().any(|known| Arc::ptr_eq(known, map))
        {
            maps.push(Arc::clone(map));
        }
    }
    let pairs = maps.iter().flat_map(|map| map.iter()).chain(&options.symbols);
    pairs.map(|(key, ticker)| (key.clone(), ticker.clone())).collect()
}

/// The results are in the order of the items.
pub(crate) fn side_by_side<T: Sync, R: Send>(items: &[T], work: impl Fn(usize, &T) -> R + Sync) -> Vec<R> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::with_capacity(items.len())));
    let take_turns = || {
        while let index = next.fetch_add(1, Relaxed)
            && let Some(item) = items.get(index)
        {
            let result = work(index, item);
            results.lock().push((index, result));
        }
    };
    thread::scope(|scope| {
        for _ in 1..Pace::default().threads().min(items.len()) {
            // Fewer threads do the same work, so one that cannot start is no failure.
            _ = thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, take_turns);
        }
        take_turns();
    });
    let mut results = results.into_inner();
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

impl Import {
    pub fn of(readings: Vec<FileReading>, options: &Options) -> Self {
        let (mut import, mut exports) = (Import::default(), Vec::new());
        for mut read in readings {
            import.files.append(&mut read.files);
            import.diagnostics.append(&mut read.diagnostics);
            exports.append(&mut read.exports);
        }
        if exports.iter().all(|export| export.activity_count() == 0) && !import.failed() {
            import
                .diagnostics
                .push(Diagnostic::warning(Code::LibraryNoActivities, "the files hold nothing to import"));
        }
        // That note is for a template's author, and a source means what it does.
        import.diagnostics.retain(|found| found.code != Code::PrePassRepeatedKey);
        for found in
            import.diagnostics.iter_mut().filter(|found| found.hint.is_some() && !found.path.is_empty())
        {
            found.remedy.get_or_insert(Remedy::ChangeTemplate);
        }
        let ledger = Ledger::new(exports, &symbols(&import.files, options));
        Import { ledger: ledger.with_bookkeeping(&options.bookkeeping), ..import }
    }

    /// About the single files. The ledger has those about the whole.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub fn failed(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// With all the diagnostics. After an error there are no outputs, since they would lack rows.
    pub fn write(&self, target: Target) -> Written {
        self.write_with(target, &TargetOptions::default())
    }

    pub fn write_with(&self, target: Target, options: &TargetOptions) -> Written {
        self.completed(self.ledger.write_with(target, options))
    }

    /// As [`Ledger::write_into`]. After an error `drain` gets nothing.
    pub fn write_into(&self, target: Target, options: &TargetOptions, drain: Drain) -> Written {
        let mut discard = |_: &[u8]| {};
        self.completed(self.ledger.write_into(
            target,
            options,
            if self.failed() { &mut discard } else { drain },
        ))
    }

    fn completed(&self, mut written: Written) -> Written {
        written.diagnostics.splice(..0, self.diagnostics.iter().cloned());
        if self.failed() {
            written.outputs.clear();
        }
        written
    }
}

/// What came of one input.
#[derive(Default)]
pub struct FileReading {
    pub files: Vec<ImportedFile>,
    pub exports: Vec<Export>,
    pub diagnostics: Vec<Diagnostic>,
}

struct Importer<'a> {
    options: &'a Options,
    /// Each layout's template under the settings seen so far, since an account's files share theirs.
    templates: Mutex<Vec<(Layout, Settings, Arc<Template>)>>,
}

impl Importer<'_> {
    fn read(&self, index: usize, input: &Input, own: &Settings) -> FileReading {
        let blank = ImportedFile {
            input: index,
            label: input.label.clone(),
            layout: None,
            nearest: Vec::new(),
            counts: Counts::default(),
        };
        // It stays listed as unknown if it cannot even be looked at.
        let mut reading = FileReading { files: vec![blank], ..FileReading::default() };
        if let Err(mut error) = self.convert(input, &own.or(&self.options.settings), &mut reading) {
            error.file.get_or_insert_with(|| input.label.clone());
            reading.diagnostics.push(*error);
        }
        reading
    }

    fn convert(&self, input: &Input, settings: &Settings, reading: &mut FileReading) -> Fallible<()> {
        let (recogniser, input) = (Recogniser::new(self.options, settings)?, &held_if_small(input)?);
        let (mut recognised, mut unknown) = (Vec::new(), Vec::new());
        for part in parts(input, self.options.spill)? {
            if let Some([only]) = recogniser.named.as_deref().filter(|_| part.label == input.label) {
                recognised.push((part, only.clone()));
                continue;
            }
            let in_part = |error: Box<Diagnostic>| error.in_file(&part.label);
            let fits = recogniser.fits(&part).map_err(in_part)?;
            match recognise::choose(&fits).map_err(in_part)? {
                Some(layout) => recognised.push((part, layout)),
                None => unknown.push((part, fits)),
            }
        }
        if recognised.is_empty() {
            let nearest = recognise::nearest(unknown.drain(..).flat_map(|(_, fits)| fits).collect());
            let Some(named) = &recogniser.named else {
                let error = recognise::unknown(input, &nearest);
                reading.files[0].nearest = nearest;
                return Err(error.into());
            };
            // The template that was asked for says best what it misses, and may need no header at all.
            recognised.push((input.clone(), nearest.first().map_or(&named[0], |fit| &fit.layout).clone()));
        }

        let blank = reading.files.remove(0);
        for (part, layout) in &recognised {
            let (report, export) = self.job(layout, settings).activities(part);
            let (label, layout) = (part.label.clone(), Some(layout.clone()));
            reading.files.push(ImportedFile { label, layout, counts: report.counts, ..blank.clone() });
            reading.exports.extend((!report.failed()).then_some(export));
            reading.diagnostics.extend(report.diagnostics);
        }
        for (part, fits) in unknown {
            // Brokers' workbooks have further sheets that only summarise. A whole file is another matter.
            let is_beside_known_sheet = recognised.iter().any(|(known, _)| known.name == part.name);
            let finding = if is_beside_known_sheet && !part.has_sheets_to_choose() {
                Diagnostic::note(Code::LibrarySheetNotRead, "not read, since no source has its columns")
            } else {
                Diagnostic {
                    severity: Severity::Warning,
                    ..recognise::unknown(&part, &recognise::nearest(fits))
                }
            };
            reading.diagnostics.push(finding.in_file(part.label));
        }
        Ok(())
    }

    fn job(&self, layout: &Layout, settings: &Settings) -> Job<'static> {
        let mut templates = self.templates.lock();
        let known = (templates.iter().rev())
            .find(|(known, under, _)| Arc::ptr_eq(&known.template, &layout.template) && under == settings);
        let template = known.map(|(.., template)| Arc::clone(template)).unwrap_or_else(|| {
            let template = settings.apply(&layout.template);
            templates.push((layout.clone(), settings.clone(), Arc::clone(&template)));
            template
        });
        Job { spill: self.options.spill, control: Arc::clone(&self.options.control), ..Job::new(template) }
    }
}

fn held_if_small(input: &Input) -> Fallible<Input> {
    let bytes = input.bytes()?;
    let size =
        bytes.size().filter(|size| matches!(bytes, Bytes::File(_)) && *size <= SMALL_FILE_BYTES as u64);
    let Some(size) = size else { return Ok(input.clone()) };
    Ok(Input::in_memory(&input.name, bytes.start(size as usize)?.into()).labelled(input.label.clone()))
}
