//! Ending the app, and taking over from a second one.

use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::opening::{loss_question, note_recent};
use super::{About, Call, Caller, Command, Effect, OpenConfig, Refusal};
use crate::screen::WindowRequest;
use crate::workspace::Snapshot;

/// Lets an agent end its session after the answer to `exit`.
const EXIT_DELAY: Duration = Duration::from_millis(250);

#[derive(Deserialize, JsonSchema)]
pub struct Exit {}

#[derive(Serialize, JsonSchema)]
pub struct Exiting {
    pub exiting: bool,
}

impl Command for Exit {
    const ABOUT: About = About::new(
        "exit",
        Effect::Destructive,
        "Closes the app, once the person has allowed it. Unsaved edits are discarded, and a run is cancelled.",
    )
    .offered_to(Caller::Agent, "Close the app")
    .verb("exiting");
    type Reply = Exiting;

    async fn run(self, call: &Call) -> Result<Exiting, Refusal> {
        const ACTION: &str = "close the editor";
        loop {
            let shown = call.app.workspace.snapshot();
            let question = match loss_question(call, ACTION, &shown, true) {
                Some(question) => question,
                None if call.is_agent() => call.question(ACTION, "Close", "There are no unsaved edits."),
                None => break,
            };
            if call.confirm(&shown, question).await? {
                break;
            }
        }
        call.app.workspace.forget_draft();
        let (closing, delay) = (call.app.closing.clone(), call.is_agent().then_some(EXIT_DELAY));
        tokio::spawn(async move {
            tokio::time::sleep(delay.unwrap_or_default()).await;
            closing.cancel();
        });
        Ok(Exiting { exiting: true })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct HandOver {
    pub config: Option<PathBuf>,
    pub book: Option<PathBuf>,
    /// Bring the window to the front, if there is one.
    pub raise: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct HandedOver {
    /// Given when no window was raised.
    pub link: Option<String>,
}

impl Command for HandOver {
    const ABOUT: About = About::new("hand_over", Effect::Edits, "Takes over from a second `bxp-gui`.");
    type Reply = HandedOver;

    async fn run(self, call: &Call) -> Result<HandedOver, Refusal> {
        let (app, current) = (call.app.clone(), call.app.workspace.snapshot());
        let raised = self.raise && app.screen.tell_window(WindowRequest::Raise);
        let link = (!raised).then(|| app.new_link());
        if let Some(folder) = self.book {
            app.imports.open_book(&folder)?;
        }
        if let Some(path) = self.config.filter(|path| Some(path) != current.path.as_ref()) {
            app.workspace.read(&path)?;
            if let Some(opened) = app.workspace.open(&path, &Snapshot::default())? {
                note_recent(call, &opened);
            } else {
                // There is something to ask about, in a page that may only open with this link.
                tokio::spawn(async move {
                    let _page = app.events.watch();
                    app.execute(OpenConfig { path }).await
                });
            }
        }
        Ok(HandedOver { link })
    }
}
