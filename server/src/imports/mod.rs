//! The IMPORT tab's work: dropped files, the person's choices, and what the library makes of them.

mod project;
mod review;
mod symbols;
mod upload;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use bxp_engine::config::encoding_named;
use bxp_engine::ledger::Target;
use bxp_engine::library::{self, Import, Options};
use bxp_engine::map::Map;
use bxp_engine::source::Input;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::project::create_project;
pub use self::review::{Review, SymbolEntry};
use self::symbols::SymbolFile;
pub use self::upload::{MOST_BYTES, MOST_FILES, Upload};
use crate::App;
use crate::command::Refusal;
use crate::events::{Event, Events};
use crate::preferences::Stored;

const TARGET_PREFERENCE: &str = "bxp-gui.importTarget";

/// What the files may not say about themselves. Empty is not chosen.
#[derive(Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Choices {
    pub account: String,
    pub account_currency: String,
    /// The id of a source in the library.
    pub source: String,
    pub encoding: String,
}

/// The import at one moment. It never changes, so what was reviewed is what is downloaded.
#[derive(Default)]
pub struct Desk {
    pub revision: u64,
    pub uploads: Vec<Upload>,
    pub choices: Choices,
    pub symbols: Map,
    /// Why the remembered symbols could not be read.
    pub symbols_error: Option<String>,
    import: OnceLock<Import>,
    /// For each tracker, once it is asked for.
    reviews: [OnceLock<Review>; Target::ALL.len()],
}

impl Desk {
    pub fn inputs(&self) -> Vec<Input> {
        self.uploads.iter().map(Upload::input).collect()
    }

    pub fn options(&self) -> Options {
        let chosen = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        Options {
            source: chosen(&self.choices.source),
            encoding: encoding_named(&self.choices.encoding),
            account: chosen(&self.choices.account),
            account_currency: chosen(&self.choices.account_currency),
            symbols: self.symbols.clone(),
            ..Options::default()
        }
    }

    /// The first call converts the files, on the calling thread.
    pub fn import(&self) -> &Import {
        self.import.get_or_init(|| library::import(&self.inputs(), &self.options()))
    }

    pub fn review(&self, target: Target) -> &Review {
        self.reviews[target as usize].get_or_init(|| Review::of(self, target))
    }
}

pub struct Imports {
    desk: Mutex<Arc<Desk>>,
    symbols: SymbolFile,
    events: Events,
}

impl Imports {
    pub fn new(private_folder: &Path, events: Events) -> Self {
        Self { desk: Mutex::default(), symbols: SymbolFile::in_folder(private_folder), events }
    }

    pub fn desk(&self) -> Arc<Desk> {
        Arc::clone(&self.desk.lock())
    }

    fn change(&self, work: impl FnOnce(&mut Desk) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let mut current = self.desk.lock();
        let (uploads, choices) = (current.uploads.clone(), current.choices.clone());
        let mut next = Desk { revision: current.revision + 1, uploads, choices, ..Desk::default() };
        work(&mut next)?;
        // One broker's currency or account must not pass unseen to the next one's files.
        if next.uploads.is_empty() {
            next.choices = Choices::default();
        }
        match self.symbols.read() {
            Ok(symbols) => next.symbols = symbols,
            Err(refusal) => next.symbols_error = Some(refusal.to_string()),
        }
        *current = Arc::new(next);
        self.events.send(Event::Import);
        Ok(())
    }

    /// Takes all of them or none.
    pub fn add(&self, uploads: Vec<Upload>) -> Result<(), Refusal> {
        self.change(|desk| uploads.into_iter().try_for_each(|upload| upload.join(&mut desk.uploads)))
    }

    /// Without a label, all of them.
    pub fn remove(&self, label: Option<&str>) -> Result<(), Refusal> {
        self.change(|desk| {
            desk.uploads.retain(|upload| label.is_some_and(|label| upload.label != label));
            Ok(())
        })
    }

    pub fn choose(&self, choices: Choices) -> Result<(), Refusal> {
        if self.desk().choices == choices {
            return Ok(());
        }
        self.change(|desk| {
            desk.choices = choices;
            Ok(())
        })
    }

    /// An empty ticker forgets the key.
    pub fn map_symbol(&self, key: &str, ticker: &str) -> Result<(), Refusal> {
        self.change(|_| self.symbols.set(key, ticker))
    }
}

impl App {
    /// The tracker that was chosen last.
    pub fn import_target(&self) -> Target {
        self.preferences.get().value(TARGET_PREFERENCE).unwrap_or(Target::Wealthfolio)
    }

    pub fn set_import_target(&self, target: Target) -> Result<(), Refusal> {
        if target != self.import_target() {
            self.preferences.update(|stored: &mut Stored| stored.set(TARGET_PREFERENCE, target.name()))?;
            self.events.send(Event::Import);
        }
        Ok(())
    }
}
