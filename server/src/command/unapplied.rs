//! Text that the person has typed and not applied: keeping it, applying it after a conflict, and giving it up.

use std::path::PathBuf;

use bxp_engine::document::Edit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::history::replace_text;
use super::{About, Call, Changed, Command, Done, Effect, Refusal};
use crate::approvals::{Detail, unified_diff};
use crate::workspace::{Snapshot, Unapplied};

/// What tells one unapplied text from the others.
#[derive(Deserialize, JsonSchema)]
pub struct Aside {
    pub id: String,
    /// The config that it was typed in, which may no longer be the open one.
    pub config: PathBuf,
}

impl Unapplied {
    /// What applying it would change, as the lines of a diff.
    pub fn diff(&self, shown: &Snapshot) -> String {
        if self.is_whole_text() {
            return unified_diff(&shown.draft.text, &self.text);
        }
        let marked =
            |mark, text: &str| text.lines().map(|line| format!("{mark}{line}\n")).collect::<String>();
        marked('-', &self.source) + &marked('+', &self.text)
    }
}

/// All that is not applied, each under its label.
pub(super) fn unapplied_detail(shown: &Snapshot) -> Detail {
    let each = shown.unapplied.iter().map(|own| format!("@@ {} @@\n{}", own.label(), own.diff(shown)));
    Detail::Diff(each.collect())
}

#[derive(Deserialize, JsonSchema)]
pub struct SetAside {
    pub id: String,
    pub config: PathBuf,
    pub path: Vec<String>,
    /// What the expression was when the typing began.
    pub source: String,
    pub text: String,
}

impl Command for SetAside {
    const ABOUT: About =
        About::new("set_aside", Effect::Edits, "Keeps what is typed in an expression until it is applied.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let Self { id, config, path, source, text } = self;
        let revision = call.revision.unwrap_or_else(|| call.app.workspace.snapshot().revision);
        let typed = Unapplied { id, path, source, text, has_node: true, revision };
        call.app.workspace.set_aside(&config, typed).map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SetPlayground {
    pub text: String,
}

impl Command for SetPlayground {
    const ABOUT: About =
        About::new("set_playground", Effect::Edits, "Keeps what is typed in the playground.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app.workspace.set_playground(self.text).map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ApplyText {
    pub id: String,
}

impl Command for ApplyText {
    const ABOUT: About = About::new(
        "apply_text",
        Effect::Destructive,
        "Replaces the draft with a whole text that was set aside, once the person has seen the difference.",
    );
    type Reply = Changed;

    async fn run(self, call: &Call) -> Result<Changed, Refusal> {
        loop {
            let shown = call.open_config()?;
            let typed = shown.unapplied_named(&self.id)?;
            let text = "Your text lacks what was changed elsewhere. The config will be changed as shown.";
            let question = call.question("replace the config with your text", "Replace", text);
            if call.confirm(&shown, question.showing(Detail::diff(&shown.draft.text, &typed.text))).await? {
                let as_shown = call.made_on(&shown);
                return replace_text(&as_shown, |_| Ok(typed.text.clone()));
            }
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct DiscardUnapplied {
    pub id: String,
}

impl Command for DiscardUnapplied {
    const ABOUT: About = About::new(
        "discard_unapplied",
        Effect::Destructive,
        "Gives up a text that is not applied. The versions keep the draft as it would have been with it.",
    );
    type Reply = Self;

    async fn run(self, call: &Call) -> Result<Self, Refusal> {
        loop {
            let shown = call.open_config()?;
            let Ok(typed) = shown.unapplied_named(&self.id) else { return Ok(self) };
            let as_draft = if typed.is_whole_text() {
                Some(typed.text.clone())
            } else {
                let edit = Edit::Set { path: typed.path.clone(), value: typed.text.as_str().into() };
                let document = shown.document().filter(|_| typed.has_node);
                document.and_then(|document| document.apply(&edit).ok()).map(|edited| edited.text)
            };
            let text = "Its expression is not in the config, so no copy of it can be kept.";
            let question = call.question("discard this text", "Discard", text);
            if as_draft.is_some()
                || call.confirm(&shown, question.showing(Detail::Diff(typed.diff(&shown)))).await?
            {
                call.app.workspace.discard_unapplied(&self.id, as_draft.as_deref())?;
                return Ok(self);
            }
        }
    }
}
