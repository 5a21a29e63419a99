//! The IMPORT tab's dropped files, and the choices about them.

use bxp_engine::book;
use bxp_engine::diagnostic::quoted;
use bxp_engine::ledger::{NumberFormat, Target};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Call, Command, Done, Effect, Refusal};
use crate::imports::Choices;

#[derive(Deserialize, JsonSchema)]
pub struct SetImportChoices {
    pub target: Target,
    /// `point`, `comma` or `swiss`, or empty for the usual one of the tracker's language. Without it, it stays.
    pub number_format: Option<String>,
}

impl Command for SetImportChoices {
    const ABOUT: About = About::new("set_import_choices", Effect::Edits, "Chooses the tracker.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let read = |name: String| match NumberFormat::from_name(&name) {
            None if !name.is_empty() => {
                Err(Refusal::bad_call(format!("There is no number format {}.", quoted(&name))))
            }
            format => Ok(format),
        };
        call.app.imports.set_tracker(self.target, self.number_format.map(read).transpose()?).map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SetFileChoices {
    /// A dropped file's name, or an export's path within the book.
    pub label: String,
    /// Also for the other files that leave the same doubt.
    #[serde(default)]
    pub alike: bool,
    #[serde(flatten)]
    pub choices: Choices,
}

impl Command for SetFileChoices {
    const ABOUT: About =
        About::new("set_file_choices", Effect::Edits, "Says whose a file is, and how it is read.").patient();
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let (state, mut labels) = (call.app.imports.state(), vec![self.label.clone()]);
        if self.alike {
            let doubts = state.reading().doubts().iter().filter(|doubt| doubt.label == self.label);
            labels.extend(doubts.flat_map(|doubt| doubt.alike.iter().cloned()));
        }
        call.app.imports.choose(&labels, &self.choices).map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RemoveImportFiles {
    /// One file, as the page names it. Without it, all of them.
    pub label: Option<String>,
}

impl Command for RemoveImportFiles {
    const ABOUT: About =
        About::new("remove_import_files", Effect::Edits, "Drops the app's copies of dropped files.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let label = self.label.as_ref();
        call.app.imports.remove(|upload| label.is_none_or(|label| upload.label == *label)).map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct MapSymbol {
    /// An ISIN, a broker's symbol or a name.
    pub key: String,
    /// Empty forgets the key.
    pub ticker: String,
}

impl Command for MapSymbol {
    const ABOUT: About =
        About::new("map_symbol", Effect::Edits, "Remembers a security's ticker for all imports.").patient();
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app.imports.map_symbol(&self.key, self.ticker.trim()).map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SetCategory {
    /// A payee, or some words of a payment.
    pub key: String,
    /// Empty forgets the rule.
    pub category: String,
}

impl Command for SetCategory {
    const ABOUT: About =
        About::new("set_category", Effect::Edits, "Gives the book a rule for a category.").patient();
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app
            .imports
            .edit_config(|text| book::set_category(text, &self.key, &self.category))
            .map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AllowLeavingOut {
    /// Of the import as it was shown.
    pub revision: u64,
    pub allowed: bool,
}

impl Command for AllowLeavingOut {
    const ABOUT: About =
        About::new("allow_leaving_out", Effect::Edits, "Agrees to a download that lacks the listed records.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app.imports.as_shown(self.revision)?;
        call.app.imports.answer(|answers| answers.allows_leaving_out = self.allowed);
        Ok(Done {})
    }
}
