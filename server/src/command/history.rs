//! Replacing the draft's whole text: by another, by an earlier one, or by a kept copy.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{About, Aside, Call, Caller, Changed, Command, Done, Effect, Refusal};
use crate::events::Place;
use crate::workspace::{Snapshot, Step, Unapplied};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stepped {
    pub is_dirty: bool,
    pub can_undo: bool,
    pub can_redo: bool,
}

fn step(call: &Call, step: Step) -> Result<Stepped, Refusal> {
    call.app.workspace.snapshot().open_to(call.caller)?;
    let now = call.app.workspace.step(step)?;
    call.reveal(Place::Node(Vec::new()));
    Ok(Stepped { is_dirty: now.is_dirty(), can_undo: now.can_undo, can_redo: now.can_redo })
}

#[derive(Deserialize, JsonSchema)]
pub struct Undo {}

#[derive(Serialize, JsonSchema)]
pub struct Undone {
    pub undone: bool,
    #[serde(flatten)]
    pub now: Stepped,
}

impl Command for Undo {
    const ABOUT: About = About::new("undo", Effect::Edits, "Takes back the last edit, whoever made it.")
        .offered_to(Caller::TokenHolder, "Undo")
        .verb("undone");
    type Reply = Undone;

    async fn run(self, call: &Call) -> Result<Undone, Refusal> {
        Ok(Undone { undone: true, now: step(call, Step::Undo)? })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Redo {}

#[derive(Serialize, JsonSchema)]
pub struct Redone {
    pub redone: bool,
    #[serde(flatten)]
    pub now: Stepped,
}

impl Command for Redo {
    const ABOUT: About = About::new("redo", Effect::Edits, "Makes the last undone edit again.")
        .offered_to(Caller::TokenHolder, "Redo")
        .verb("redone");
    type Reply = Redone;

    async fn run(self, call: &Call) -> Result<Redone, Refusal> {
        Ok(Redone { redone: true, now: step(call, Step::Redo)? })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Reset {}

impl Command for Reset {
    const ABOUT: About =
        About::new("reset", Effect::Destructive, "Goes back to the file's text, as one undo step.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.open_config()?;
        call.app.workspace.reset().map(|()| Done {})
    }
}

pub(super) fn replace_text(
    call: &Call,
    text: impl FnOnce(&Snapshot) -> Result<String, Refusal>,
) -> Result<Changed, Refusal> {
    call.open_config()?;
    let rewrite = |now: &Snapshot| call.place_to_edit(now, &[]).and_then(|_| text(now));
    let snapshot = call.app.workspace.edit(call.caller, rewrite)?;
    Ok(Changed { path: Vec::new(), revision: snapshot.revision })
}

#[derive(Deserialize, JsonSchema)]
pub struct ReplaceText {
    /// Taken byte for byte, line ends too.
    pub text: String,
    /// Where the text is kept if the draft has changed since the page showed it.
    pub or_set_aside: Option<Aside>,
}

impl Command for ReplaceText {
    const ABOUT: About =
        About::new("replace_text", Effect::Edits, "Replaces the draft's whole text, which need not parse.");
    /// `None` if the text was set aside.
    type Reply = Option<Changed>;

    async fn run(self, call: &Call) -> Result<Option<Changed>, Refusal> {
        let mut is_current = false;
        let replaced = replace_text(call, |_| {
            is_current = true;
            Ok(self.text.clone())
        });
        let Some(Aside { id, config }) = self.or_set_aside.filter(|_| !is_current) else {
            return replaced.map(Some);
        };
        let revision = call.revision.unwrap_or_default();
        let typed = Unapplied {
            id,
            path: Vec::new(),
            source: String::new(),
            text: self.text,
            has_node: true,
            revision,
        };
        call.app.workspace.set_aside(&config, typed).map(|()| None)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RestoreVersion {
    pub id: u64,
}

impl Command for RestoreVersion {
    const ABOUT: About =
        About::new("restore_version", Effect::Edits, "Makes a kept version the draft, as one undo step.");
    type Reply = Changed;

    async fn run(self, call: &Call) -> Result<Changed, Refusal> {
        replace_text(call, |_| {
            let version = call.app.workspace.versions().into_iter().find(|version| version.id == self.id);
            Ok(version.ok_or_else(|| Refusal::declined("that version is no longer kept"))?.text()?)
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RecoverDraft {
    /// False moves it to the kept versions.
    pub recover: bool,
}

impl Command for RecoverDraft {
    const ABOUT: About =
        About::new("recover_draft", Effect::Edits, "Takes up the edits that an earlier app left unsaved.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app.workspace.settle_recovered_draft(self.recover).map(|()| Done {})
    }
}
