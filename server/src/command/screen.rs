//! An agent and the person's screen: showing a place on it, and seeing it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::book_access::map_paths;
use super::located::locate_in_last_run;
use super::{About, Call, Caller, Command, Effect, Refusal, find_node, optional_path};
use crate::events::Place;
use crate::workspace::not_shared;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Reveal {
    /// A node of the config.
    #[serde(deserialize_with = "optional_path")]
    pub path: Option<Vec<String>>,
    /// Or a record of the last run, from 1.
    #[serde(alias = "row")]
    pub file_row: Option<i64>,
    /// With `file_row`: the end of an input's path, or a template's id.
    pub file: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Revealed {
    pub revealed: bool,
}

impl Command for Reveal {
    const ABOUT: About = About::new(
        "reveal",
        Effect::Reads,
        "Shows the person a node (`path`) or a record of the last run (`file_row`).",
    )
    .offered_to(Caller::TokenHolder, "Show the person")
    .verb("revealed");
    type Reply = Revealed;

    async fn run(self, call: &Call) -> Result<Revealed, Refusal> {
        let place = match (self.path, self.file_row) {
            (Some(path), None) => {
                let snapshot = call.open_config()?;
                snapshot.open_to(call.caller)?;
                find_node(&snapshot, &path)?;
                Place::Node(path)
            }
            (None, Some(row)) => {
                let located = locate_in_last_run(call, self.file.as_deref(), row).await?;
                Place::Row { file: located.position, row: located.index as u64 + 1 }
            }
            _ => return Err(Refusal::bad_call("Give either `path` or `file_row`.")),
        };
        call.reveal(place);
        Ok(Revealed { revealed: true })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Screenshot {}

#[derive(Serialize, JsonSchema)]
pub struct Picture {
    /// `window` or `browser`.
    pub source: &'static str,
    /// What was left blank, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concealed: Option<&'static str>,
    #[serde(skip)]
    png: Vec<u8>,
}

impl Command for Screenshot {
    const ABOUT: About = About::new(
        "screenshot",
        Effect::Reads,
        "A PNG of what the person sees in the window or a browser tab.",
    )
    .offered_to(Caller::TokenHolder, "Take a screenshot")
    .within(30);
    const HAS_IMAGE: bool = true;
    type Reply = Picture;

    async fn run(self, call: &Call) -> Result<Picture, Refusal> {
        let must_conceal = || {
            let snapshot = call.app.workspace.snapshot();
            snapshot.open_to(call.caller)?;
            if snapshot.shows_unshared_rows() {
                return Err(not_shared("The editor may be showing"));
            }
            // IMPORT works from a draft of the book's config, whose map files nobody has allowed yet.
            let has_new_maps =
                call.app.imports.state().shows_draft() && !map_paths(&snapshot.draft.loaded).is_empty();
            Ok(has_new_maps || call.app.imports.shows_unshared(&snapshot.sharing))
        };
        let conceals = must_conceal()?;
        let (png, source) =
            call.app.screen.capture(&call.app.events, conceals).await.map_err(Refusal::bad_call)?;
        if must_conceal()? && !conceals {
            return Err(not_shared("The page has just been given"));
        }
        let concealed =
            conceals.then_some("IMPORT and the dialogs, since they may show files that are not shared");
        Ok(Picture { source, concealed, png })
    }

    fn take_image(reply: &mut Picture) -> Option<Vec<u8>> {
        Some(std::mem::take(&mut reply.png))
    }
}
