//! The IMPORT tab's work: the book, the dropped files, the person's choices, and what comes of them.

mod choices;
mod doubts;
mod keeping;
mod mapper;
mod reading;
mod review;
mod samples;
mod shared;
mod state;
mod upload;
mod wording;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bxp_engine::book::{self, RememberedTickers, Stamp};
use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::ledger::{NumberFormat, Target};
use parking_lot::Mutex;

pub use self::choices::Choices;
pub use self::doubts::Doubt;
pub use self::mapper::{MappedPart, Mapper};
pub use self::reading::{ReadFile, Reading};
pub use self::review::{Review, SymbolEntry};
pub use self::samples::copy_sample;
use self::state::Materials;
pub use self::state::{Answers, ImportState, Receipt};
pub use self::upload::{MOST_BYTES, MOST_FILES, Upload};
pub use self::wording::worded;
use crate::events::{Event, Events};
use crate::preferences::{Preferences, Stored};
use crate::refusal::Refusal;
use crate::workspace::{Workspace, explained};

const TARGET_PREFERENCE: &str = "bxp-gui.importTarget";
const NUMBER_FORMAT_PREFERENCE: &str = "bxp-gui.importNumberFormat";
const WATCH_INTERVAL: Duration = Duration::from_secs(1);

#[expect(clippy::boxed_local, reason = "the engine's errors come boxed, and this is passed to `map_err`")]
pub fn declined(error: Box<Diagnostic>) -> Refusal {
    Refusal::declined(explained(&worded(*error)))
}

pub struct Imports {
    state: Mutex<Arc<ImportState>>,
    symbols: RememberedTickers,
    workspace: Arc<Workspace>,
    preferences: Arc<Preferences>,
    events: Events,
}

impl Imports {
    pub fn new(workspace: Arc<Workspace>, preferences: Arc<Preferences>, events: Events) -> Self {
        let folder =
            book::default_folder().unwrap_or_else(|_| workspace.private_folder.with_file_name("book"));
        let state = ImportState::first(Materials { folder, ..Materials::default() });
        let symbols = RememberedTickers::in_folder(&workspace.private_folder);
        Self { state: Mutex::new(Arc::new(state)), symbols, workspace, preferences, events }
    }

    /// As the disk and the editor's draft have it now. This looks at the times of the book's files.
    pub fn state(&self) -> Arc<ImportState> {
        let mut current = self.state.lock();
        let (materials, answers) = (current.materials.clone(), current.answers.clone());
        self.advance(&mut current, materials, answers);
        Arc::clone(&current)
    }

    fn advance(&self, current: &mut Arc<ImportState>, mut materials: Materials, mut answers: Answers) {
        let stamp = Stamp::of(&materials.folder);
        materials.book_stamp = stamp.history;
        materials.draft = self.workspace.draft_of(&materials.folder.join(book::CONFIG));
        materials.remembered = self.symbols.not_in(&materials.folder);
        let stored = self.preferences.get();
        answers.target = stored.value(TARGET_PREFERENCE);
        answers.number_format = stored.value(NUMBER_FORMAT_PREFERENCE);
        if let Some(next) = current.next(materials, answers, stamp.deliveries) {
            *current = Arc::new(next);
            self.events.send(Event::Import);
        }
    }

    fn change(&self, work: impl FnOnce(&mut Materials) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let mut current = self.state.lock();
        let (mut materials, answers) = (current.materials.clone(), current.answers.clone());
        work(&mut materials)?;
        materials.is_one_off &= !materials.uploads.is_empty();
        self.advance(&mut current, materials, answers);
        Ok(())
    }

    /// For what does not make the files be read again.
    pub fn answer(&self, work: impl FnOnce(&mut Answers)) {
        let mut current = self.state.lock();
        let (materials, mut answers) = (current.materials.clone(), current.answers.clone());
        work(&mut answers);
        self.advance(&mut current, materials, answers);
    }

    /// The state, if it is still the one that the caller was shown.
    pub fn as_shown(&self, revision: u64) -> Result<Arc<ImportState>, Refusal> {
        Some(self.state()).filter(|state| state.revision == revision).ok_or_else(outdated)
    }

    /// Tells the open pages what other programs do to the book, for as long as the process lives.
    pub fn watch_book(&self) {
        loop {
            std::thread::sleep(WATCH_INTERVAL);
            if self.events.open_pages() > 0 {
                self.state();
            }
        }
    }

    pub fn book_folder(&self) -> PathBuf {
        self.state.lock().materials.folder.clone()
    }

    pub fn book_config(&self) -> PathBuf {
        self.book_folder().join(book::CONFIG)
    }

    /// It need not exist yet.
    pub fn open_book(&self, folder: &Path) -> Result<(), Refusal> {
        let folder = self.workspace.locate(folder)?;
        if folder.exists() && !folder.is_dir() {
            return Err(Refusal::declined(format!("'{}' is no folder; name the book's", folder.display())));
        }
        self.change(|materials| {
            materials.folder = folder;
            Ok(())
        })?;
        self.answer(|answers| *answers = Answers::default());
        self.move_tickers();
        Ok(())
    }

    /// Takes all of them or none.
    pub fn add(&self, uploads: Vec<Upload>) -> Result<(), Refusal> {
        self.change(|now| uploads.into_iter().try_for_each(|upload| upload.join(&mut now.uploads)))
    }

    /// Of the dropped files.
    pub fn remove(&self, goes: impl Fn(&Upload) -> bool) -> Result<(), Refusal> {
        self.change(|materials| {
            materials.uploads.retain(|upload| !goes(upload));
            Ok(())
        })
    }

    /// Lays `choices` over those of these files. An export of the book gets them at once, and for good.
    pub fn choose(&self, labels: &[String], choices: &Choices) -> Result<(), Refusal> {
        let state = self.state();
        let files = labels.iter().map(|label| state.reading().file(label));
        let files = files.collect::<Result<Vec<_>, _>>()?;
        choices.check(&state.reading().options().catalog)?;
        let kept: Vec<_> = files.iter().filter(|file| !file.is_dropped).map(|file| &file.input).collect();
        if !kept.is_empty() {
            self.resettle(&kept, choices)?;
        }
        self.change(|materials| {
            for upload in materials.uploads.iter_mut().filter(|upload| labels.contains(&upload.label)) {
                upload.choices = choices.over(&upload.choices);
            }
            Ok(())
        })
    }

    /// Whether the dropped files are converted by themselves, though there is a book.
    pub fn set_one_off(&self, is_one_off: bool) -> Result<(), Refusal> {
        self.change(|materials| {
            materials.is_one_off = is_one_off;
            Ok(())
        })
    }

    /// Both are remembered: the number format goes with the person's country. `None` leaves that as it is.
    pub fn set_tracker(&self, target: Target, format: Option<Option<NumberFormat>>) -> Result<(), Refusal> {
        self.preferences.update(|stored: &mut Stored| {
            stored.set(TARGET_PREFERENCE, target.name());
            if let Some(format) = format {
                stored.set(NUMBER_FORMAT_PREFERENCE, format.map_or("", NumberFormat::name));
            }
        })?;
        self.state();
        Ok(())
    }
}

fn outdated() -> Refusal {
    Refusal::declined("the import has changed since this page showed it; look it over again")
}
