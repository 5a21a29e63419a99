//! The book: its exports, its accounts, and what each tracker has been given.

use std::sync::Arc;

use bxp_engine::book::{self, Holds, PastDelivery};
use bxp_engine::diagnostic::quoted;
use bxp_engine::ledger::Day;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{About, Call, Command, Done, Effect, Refusal};
use crate::approvals::Question;
use crate::imports::ImportState;

/// The question is about the book, so a change of the editor's draft only has it asked again.
async fn confirm(call: &Call, question: impl Fn() -> Question) -> Result<(), Refusal> {
    while !call.confirm(&call.app.workspace.snapshot(), question()).await? {}
    Ok(())
}

fn with_history(state: Arc<ImportState>) -> Result<Arc<ImportState>, Refusal> {
    let has_history = state.reading().history().is_some();
    has_history.then_some(state).ok_or_else(|| Refusal::declined("this import does not use the book"))
}

#[derive(Deserialize, JsonSchema)]
pub struct UseBook {
    /// With `false`, the dropped files are converted by themselves, and nothing is kept or recorded.
    pub used: bool,
}

impl Command for UseBook {
    const ABOUT: About =
        About::new("use_book", Effect::Edits, "Says whether the dropped files are meant for the book.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app.imports.set_one_off(!self.used).map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct KeepImportFiles {}

impl Command for KeepImportFiles {
    const ABOUT: About = About::new(
        "keep_import_files",
        Effect::Destructive,
        "Keeps the dropped files in the book, which the first use creates. One that leaves doubt stays dropped.",
    );
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app.imports.keep().map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RemoveExport {
    /// Its path within the book.
    pub label: String,
}

impl Command for RemoveExport {
    const ABOUT: About = About::new("remove_export", Effect::Destructive, "Takes an export out of the book.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let text = format!(
            "The book's copy of {} will be deleted. Its activities that a tracker has had are then listed as changes.",
            self.label
        );
        confirm(call, || call.question("take this export out of the book", "Remove it", &text)).await?;
        call.app.imports.remove_export(&self.label).map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SetAccount {
    /// Its permanent key in the book.
    pub key: String,
    pub name: Option<String>,
    /// It is the person's only account at its source.
    pub only: Option<bool>,
}

impl Command for SetAccount {
    const ABOUT: About =
        About::new("set_account", Effect::Edits, "Renames an account of the book.").patient();
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        if !call.app.imports.state().reading().keeps_account(&self.key) {
            return Err(Refusal::declined(format!("the book has no account {}", quoted(&self.key))));
        }
        let name = self.name.as_deref().map(str::trim);
        if name == Some("") {
            return Err(Refusal::declined("an account needs a name"));
        }
        call.app.imports.edit_config(|text| {
            let text =
                name.map_or(Ok(text.to_owned()), |name| book::rename_account(text, &self.key, name))?;
            self.only.map_or(Ok(text.clone()), |only| book::set_only_account(&text, &self.key, only))
        })?;
        Ok(Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SayWhatTrackerHas {
    /// `nothing`, or the last day that it has, as `YYYY-MM-DD`. Empty takes the answer back.
    pub has: String,
}

impl Command for SayWhatTrackerHas {
    const ABOUT: About = About::new(
        "say_what_tracker_has",
        Effect::Edits,
        "Says what the chosen tracker holds from before the book. The next download records it.",
    );
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let no_day = || Refusal::declined(format!("{} is no day; write it as 2026-12-31", quoted(&self.has)));
        let holds = match self.has.trim() {
            "" => None,
            "nothing" => Some(Holds::Nothing),
            day => Some(Holds::UpTo(Day::read(day).ok_or_else(no_day)?)),
        };
        call.app.imports.answer(|answers| answers.holds = holds);
        Ok(Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SyncBook {
    /// Of the import as it was shown.
    pub revision: u64,
}

#[derive(Serialize, JsonSchema)]
pub struct BookSynced {
    /// Left out if nothing was new.
    pub delivery: Option<PastDelivery>,
}

impl Command for SyncBook {
    const ABOUT: About = About::new(
        "sync_book",
        Effect::Destructive,
        "Keeps the dropped files, writes what the chosen tracker has not had into the book, and records it.",
    );
    type Reply = BookSynced;

    async fn run(self, call: &Call) -> Result<BookSynced, Refusal> {
        let state = with_history(call.app.imports.as_shown(self.revision)?)?;
        state.obstacle().map_or(Ok(()), |obstacle| Err(Refusal::declined(obstacle)))?;
        Ok(BookSynced { delivery: call.app.imports.sync(&state)? })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AcceptChanges {
    /// Of the import as it was shown.
    pub revision: u64,
}

impl Command for AcceptChanges {
    const ABOUT: About = About::new(
        "accept_changes",
        Effect::Destructive,
        "Keeps the dropped files, and records that the listed changes have been made in the chosen tracker.",
    );
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let state = with_history(call.app.imports.as_shown(self.revision)?)?;
        if state.shows_draft() || state.review().has_errors() {
            return Err(Refusal::declined(state.obstacle().unwrap_or_default()));
        }
        call.app.imports.accept_changes(&state).map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct UndoSync {
    /// Of the import as it was shown.
    pub revision: u64,
}

impl Command for UndoSync {
    const ABOUT: About = About::new(
        "undo_sync",
        Effect::Destructive,
        "Forgets the last download for the chosen tracker, so that its activities are new again.",
    );
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let state = with_history(call.app.imports.as_shown(self.revision)?)?;
        let text = format!(
            "Its activities will be offered again. Do this only if {} does not have them, or it gets them twice.",
            state.target().title()
        );
        confirm(call, || call.question("take back the last download", "Take it back", &text)).await?;
        call.app.imports.undo_sync(&state, state.target()).map(|()| Done {})
    }
}
