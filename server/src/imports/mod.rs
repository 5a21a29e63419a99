//! The IMPORT tab's work: dropped files, the person's choices, and what the library makes of them.

mod project;
mod review;
mod symbols;
mod upload;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use bxp_engine::config::encoding_named;
use bxp_engine::date::Order;
use bxp_engine::ledger::{NumberFormat, Target};
use bxp_engine::library::{self, Import, Options, Settings};
use bxp_engine::map::Map;
use bxp_engine::source::Input;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::project::create_project;
pub use self::review::{Review, SymbolEntry};
use self::symbols::SymbolFile;
pub use self::upload::{MOST_BYTES, MOST_FILES, Upload};
use crate::events::{Event, Events};
use crate::preferences::{Preferences, Stored};
use crate::refusal::Refusal;

const TARGET_PREFERENCE: &str = "bxp-gui.importTarget";
const NUMBER_FORMAT_PREFERENCE: &str = "bxp-gui.importNumberFormat";

/// What the files may not say about themselves. Empty is not chosen.
#[derive(Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Choices {
    pub account: String,
    pub account_currency: String,
    /// The id of a source in the library.
    pub source: String,
    pub encoding: String,
    /// `DMY`, `MDY` or `YMD`.
    pub date_order: String,
}

impl Choices {
    pub fn settings(&self) -> Settings {
        let chosen = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        Settings {
            source: chosen(&self.source),
            layout: None,
            encoding: encoding_named(&self.encoding),
            date_order: Order::from_name(&self.date_order),
            account: chosen(&self.account),
            account_currency: chosen(&self.account_currency),
        }
    }
}

/// The import at one moment. It never changes, so what was reviewed is what is downloaded.
#[derive(Default)]
pub struct ImportState {
    pub revision: u64,
    pub uploads: Vec<Upload>,
    pub choices: Choices,
    /// For the trackers that offer a choice. Without one, their language decides.
    pub number_format: Option<NumberFormat>,
    pub symbols: Map,
    /// Why the remembered symbols could not be read.
    pub symbols_error: Option<String>,
    import: OnceLock<Import>,
    /// For each tracker, once it is asked for.
    reviews: [OnceLock<Review>; Target::ALL.len()],
}

impl ImportState {
    pub fn inputs(&self) -> Vec<Input> {
        self.uploads.iter().map(Upload::input).collect()
    }

    pub fn options(&self) -> Options {
        Options { symbols: self.symbols.clone(), ..self.choices.settings().into() }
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
    state: Mutex<Arc<ImportState>>,
    symbols: SymbolFile,
    preferences: Arc<Preferences>,
    events: Events,
}

impl Imports {
    pub fn new(private_folder: &Path, preferences: Arc<Preferences>, events: Events) -> Self {
        Self { state: Mutex::default(), symbols: SymbolFile::in_folder(private_folder), preferences, events }
    }

    pub fn state(&self) -> Arc<ImportState> {
        Arc::clone(&self.state.lock())
    }

    fn change(&self, work: impl FnOnce(&mut ImportState) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let mut current = self.state.lock();
        let (uploads, choices) = (current.uploads.clone(), current.choices.clone());
        let mut next =
            ImportState { revision: current.revision + 1, uploads, choices, ..ImportState::default() };
        work(&mut next)?;
        // One broker's currency or account must not pass unseen to the next one's files.
        if next.uploads.is_empty() {
            next.choices = Choices::default();
        }
        next.number_format = self.preferences.get().value(NUMBER_FORMAT_PREFERENCE);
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
        self.change(|state| uploads.into_iter().try_for_each(|upload| upload.join(&mut state.uploads)))
    }

    /// Without a label, all of them.
    pub fn remove(&self, label: Option<&str>) -> Result<(), Refusal> {
        self.change(|state| {
            state.uploads.retain(|upload| label.is_some_and(|label| upload.label != label));
            Ok(())
        })
    }

    pub fn choose(&self, choices: Choices) -> Result<(), Refusal> {
        if self.state().choices == choices {
            return Ok(());
        }
        self.change(|state| {
            state.choices = choices;
            Ok(())
        })
    }

    /// An empty ticker forgets the key.
    pub fn map_symbol(&self, key: &str, ticker: &str) -> Result<(), Refusal> {
        self.change(|_| self.symbols.set(key, ticker))
    }

    /// The tracker that was chosen last.
    pub fn target(&self) -> Target {
        self.preferences.get().value(TARGET_PREFERENCE).unwrap_or(Target::Wealthfolio)
    }

    /// It goes with the person's country, and so is remembered like the tracker.
    pub fn set_number_format(&self, format: Option<NumberFormat>) -> Result<(), Refusal> {
        if format == self.state().number_format {
            return Ok(());
        }
        let name = format.map_or("", NumberFormat::name);
        self.preferences.update(|stored: &mut Stored| stored.set(NUMBER_FORMAT_PREFERENCE, name))?;
        self.change(|_| Ok(()))
    }

    pub fn set_target(&self, target: Target) -> Result<(), Refusal> {
        if target != self.target() {
            self.preferences.update(|stored: &mut Stored| stored.set(TARGET_PREFERENCE, target.name()))?;
            self.events.send(Event::Import);
        }
        Ok(())
    }
}
