//! What the book and the dropped files come to, before any tracker is chosen.

use std::sync::OnceLock;

use bxp_engine::book::{self, Addition, Book, History, Table, UnknownKind};
use bxp_engine::diagnostic::{Diagnostic, Fallible};
use bxp_engine::document::Document;
use bxp_engine::library::{self, Import, ImportedFile, Options, Settings};
use bxp_engine::source::Input;

use super::state::Materials;
use super::{Doubt, Upload, doubts};
use crate::refusal::Refusal;

/// A dropped file, or an export of the book.
#[derive(Clone)]
pub struct ReadFile {
    /// What commands call it: a dropped file's name, or an export's path within the book.
    pub label: String,
    /// Findings and tables go by its label, which is its path once the book has a place for it.
    pub input: Input,
    pub settings: Settings,
    pub tables: Vec<ImportedFile>,
    pub is_dropped: bool,
    /// Of a dropped file, what the book would do with it.
    pub addition: Option<Addition>,
}

enum Outcome {
    OneOff(Import, Options),
    Book(History),
}

pub struct Reading {
    outcome: Outcome,
    /// The dropped ones come first.
    pub files: Vec<ReadFile>,
    /// The book's config, as far as there is one.
    pub config: Option<Document>,
    /// Whether the dropped files could join a history.
    pub has_history: bool,
    /// About the config, the remembered tickers, and the files that the book would not take.
    pub(super) findings: Vec<Diagnostic>,
    unknown_kinds: OnceLock<Vec<UnknownKind>>,
    doubts: OnceLock<Vec<Doubt>>,
}

impl Reading {
    pub(super) fn of(materials: &Materials) -> Self {
        let mut reading = Self {
            outcome: Outcome::OneOff(Import::default(), Options::default()),
            files: materials.uploads.iter().map(ReadFile::dropped).collect(),
            config: None,
            has_history: book::keeps_exports(&materials.folder),
            findings: Vec::new(),
            unknown_kinds: OnceLock::new(),
            doubts: OnceLock::new(),
        };
        reading.findings.extend(materials.remembered.clone().err().map(|problem| *problem));
        if let Err(error) = reading.read(materials) {
            reading.findings.push(*error);
        }
        reading
    }

    fn read(&mut self, materials: &Materials) -> Fallible<()> {
        let remembered = materials.remembered.clone().unwrap_or_default();
        if !book::exists(&materials.folder) {
            self.read_once(Options { symbols: remembered, ..Options::default() });
            return Ok(());
        }
        let book = Book::open(&materials.folder)?;
        let text = materials.draft.as_deref().unwrap_or(book.text());
        let text = book::with_tickers(text, &remembered).unwrap_or_else(|_| text.to_owned());
        let book = if text == book.text() { book } else { book.with_draft(&text) };
        self.config.clone_from(&book.loaded().document);
        if !self.has_history || materials.is_one_off {
            self.read_once(book.options()?);
            return Ok(());
        }
        let new = Vec::from_iter(materials.uploads.iter().map(Upload::for_the_book));
        let (history, additions) = book.history_with(&new)?;
        self.take_up(&history, additions);
        self.outcome = Outcome::Book(history);
        Ok(())
    }

    fn read_once(&mut self, options: Options) {
        let inputs =
            Vec::from_iter(self.files.iter().map(|file| (file.input.clone(), file.settings.clone())));
        let import =
            if inputs.is_empty() { Import::default() } else { library::import_each(&inputs, &options) };
        import.files.iter().for_each(|table| self.files[table.input].tables.push(table.clone()));
        self.outcome = Outcome::OneOff(import, options);
    }

    fn take_up(&mut self, history: &History, additions: Vec<Addition>) {
        let kept = history.exports.iter().map(|export| ReadFile {
            label: export.input.label.clone(),
            input: export.input.clone(),
            settings: history.settings_of(export),
            tables: Vec::new(),
            is_dropped: false,
            addition: None,
        });
        let mut kept: Vec<_> = kept.collect();
        history.import.files.iter().for_each(|table| kept[table.input].tables.push(table.clone()));
        for (file, addition) in self.files.iter_mut().zip(additions) {
            let path = addition.placement.as_ref().map(|placement| &placement.path);
            match kept.iter().position(|export| Some(&export.label) == path) {
                Some(place) => {
                    let ReadFile { input, settings, tables, .. } = kept.remove(place);
                    (file.input, file.settings, file.tables) = (input, settings, tables);
                }
                // It is the same as another dropped file.
                None if path.is_some() => {}
                None => {
                    file.tables.clone_from(&addition.files);
                    self.findings.extend(addition.findings.iter().cloned());
                }
            }
            file.addition = Some(addition);
        }
        self.files.append(&mut kept);
    }

    /// With the dropped files that the book would take. `None` for a one-off import.
    pub fn history(&self) -> Option<&History> {
        match &self.outcome {
            Outcome::Book(history) => Some(history),
            Outcome::OneOff(..) => None,
        }
    }

    pub fn import(&self) -> &Import {
        match &self.outcome {
            Outcome::Book(history) => &history.import,
            Outcome::OneOff(import, _) => import,
        }
    }

    pub fn options(&self) -> &Options {
        match &self.outcome {
            Outcome::Book(history) => &history.options,
            Outcome::OneOff(_, options) => options,
        }
    }

    pub fn file(&self, label: &str) -> Result<&ReadFile, Refusal> {
        self.files.iter().find(|file| file.label == label).ok_or_else(gone)
    }

    /// The file that has the table, or that a finding is about.
    pub fn file_with(&self, table: &str) -> Option<&ReadFile> {
        let has = |file: &&ReadFile| {
            table
                .strip_prefix(&file.input.label)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(" > "))
        };
        self.files.iter().find(has)
    }

    pub fn tables(&self) -> Vec<Table<'_>> {
        let tables = self.files.iter().flat_map(|file| file.tables.iter().map(move |table| (file, table)));
        let options = self.options();
        tables.map(|(it, file)| Table { file, input: &it.input, settings: &it.settings, options }).collect()
    }

    pub fn table(&self, label: &str) -> Result<Table<'_>, Refusal> {
        self.tables().into_iter().find(|table| table.file.label == label).ok_or_else(gone)
    }

    /// The folder of an export in the book that this template reads.
    pub fn folder_read_by(&self, template: &str) -> Option<&str> {
        let is_read =
            |table: &ImportedFile| table.layout.as_ref().is_some_and(|it| it.template.id == template);
        self.files.iter().filter(|file| file.tables.iter().any(is_read)).find_map(ReadFile::kept_in)
    }

    /// Whether the account is in the book's config, and not only made by a dropped file.
    pub fn keeps_account(&self, key: &str) -> bool {
        self.config.as_ref().is_some_and(|config| config.node(&["accounts", key]).is_some())
    }

    pub fn unused_source_id(&self, name: &str) -> String {
        book::unused_source_id(name, &self.options().catalog, self.config.as_ref().map_or("", Document::text))
    }

    pub fn unknown_kinds(&self) -> &[UnknownKind] {
        self.unknown_kinds.get_or_init(|| book::unknown_kinds(&self.tables()))
    }

    pub fn doubts(&self) -> &[Doubt] {
        self.doubts.get_or_init(|| doubts::of(self))
    }

    /// Those about single files.
    pub(super) fn file_findings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.findings.iter().chain(self.import().diagnostics())
    }
}

fn gone() -> Refusal {
    Refusal::declined("that file is no longer in the import")
}

impl ReadFile {
    fn dropped(upload: &Upload) -> Self {
        Self {
            label: upload.label.clone(),
            input: upload.input(),
            settings: upload.choices.settings(),
            tables: Vec::new(),
            is_dropped: true,
            addition: None,
        }
    }

    /// Without its folder.
    pub fn name(&self) -> &str {
        if self.is_dropped { &self.label } else { &self.input.name }
    }

    /// The folder within the book that has it already.
    pub fn kept_in(&self) -> Option<&str> {
        let earlier = self.addition.as_ref().and_then(|it| it.placement.as_ref()?.earlier_path.as_ref());
        let path = if self.is_dropped { earlier? } else { &self.label };
        Some(path.rsplit_once('/')?.0)
    }
}
