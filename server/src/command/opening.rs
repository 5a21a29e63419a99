//! Opening a config in place of the open one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bxp_engine::book;
use bxp_engine::run::book_around;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{About, Call, Caller, Command, Effect, Refusal};
use crate::approvals::{Detail, Question};
use crate::events::Place;
use crate::workspace::{Snapshot, create_file, is_named_json, resolve};

const STARTER: &str = "{\n  conversion_templates: {\n  },\n}\n";

/// Asks before `path` takes the open config's place at any cost, and gives the state that may be left.
async fn agree_to_open(call: &Call, path: &Path, action: &str) -> Result<Arc<Snapshot>, Refusal> {
    let path = call.app.workspace.locate(path)?;
    loop {
        let shown = call.app.workspace.snapshot();
        let leaves = shown.path.as_ref() != Some(&path);
        if leaves && shown.full_run().is_some() && call.is_auto_approved() {
            return Err(Refusal::declined(
                "a full run is under way, which that would cancel; wait for its end",
            ));
        }
        let Some(question) = loss_question(call, action, &shown, leaves) else { return Ok(shown) };
        if call.confirm(&shown, question).await? {
            return Ok(shown);
        }
    }
}

/// `None` if nothing is at stake. Unless it `leaves` the config, that is only the unsaved edits.
pub(super) fn loss_question(call: &Call, action: &str, shown: &Snapshot, leaves: bool) -> Option<Question> {
    let name = shown.path_text();
    let run = "The full run that is under way will be cancelled.";
    let typing = "What you have typed and not applied will wait until this config is opened again.";
    let edits = format!("These unsaved edits to {name} will be discarded. Its VERSIONS keep a copy.");
    let costs = [
        (leaves && shown.full_run().is_some(), run),
        (leaves && call.is_agent() && !shown.unapplied.is_empty(), typing),
        (shown.is_dirty(), &edits),
    ];
    let sentences: Vec<_> =
        costs.into_iter().filter(|(applies, _)| *applies).map(|(_, words)| words).collect();
    let (label, detail) = match shown.is_dirty() {
        true => ("Discard edits", Detail::diff(&shown.saved, &shown.draft.text)),
        false => ("Stop the run", Detail::None),
    };
    (!sentences.is_empty()).then(|| call.question(action, label, sentences.join(" ")).showing(detail))
}

async fn open(call: &Call, path: &Path, action: &str) -> Result<Arc<Snapshot>, Refusal> {
    let workspace = &call.app.workspace;
    let attempt = async {
        // Even a syntax error would quote the file.
        if let Some(book) = book_around(path).filter(|book| resolve(path) != book.join(book::CONFIG)) {
            call.ask_for_book(&book).await?;
        }
        // Nobody is asked about a file that cannot be read.
        workspace.read(path)?;
        loop {
            let expendable = agree_to_open(call, path, action).await?;
            if let Some(opened) = workspace.open(path, &expendable)? {
                return Ok(opened);
            }
        }
    };
    let opened = attempt.await.map_err(|refusal: Refusal| {
        let kept = workspace.snapshot();
        refusal.with("configPath", kept.path_text()).with("loadedWithErrors", kept.syntax_error().is_some())
    })?;
    call.reveal(Place::Node(Vec::new()));
    note_recent(call, &opened);
    Ok(opened)
}

pub(super) fn note_recent(call: &Call, snapshot: &Snapshot) {
    if let Some(path) = snapshot.path.as_ref().filter(|_| snapshot.document().is_some()) {
        call.app.preferences.note_recent(path);
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct OpenConfig {
    /// The config file, as an absolute path.
    pub path: PathBuf,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    pub opened: bool,
    pub config_path: String,
    #[serde(flatten)]
    pub load: Load,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Load {
    /// The file is not valid JSON5, and only the person can repair it, in the text view.
    pub loaded_with_errors: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Load {
    fn of(snapshot: &Snapshot) -> Self {
        let error = snapshot.parse_error();
        Self { loaded_with_errors: error.is_some(), error }
    }
}

impl Command for OpenConfig {
    const ABOUT: About = About::new(
        "open_config",
        Effect::Destructive,
        "Opens a BXP config in place of the open one. Asks the person first if that would drop unsaved edits, \
         interrupt their typing or cancel a full run.",
    )
    .offered_to(Caller::Agent, "Open a config")
    .verb("opened");
    type Reply = Opened;

    async fn run(self, call: &Call) -> Result<Opened, Refusal> {
        if self.path.as_os_str().is_empty() {
            return Err(Refusal::bad_call("`path` is empty. Give the config file's absolute path."));
        }
        let opened = open(call, &self.path, &format!("open {}", self.path.display())).await?;
        let load = Load::of(&opened);
        Ok(Opened { opened: !load.loaded_with_errors, config_path: opened.path_text(), load })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Reload {}

#[derive(Serialize, JsonSchema)]
pub struct Reloaded {
    pub reloaded: bool,
    #[serde(flatten)]
    pub load: Load,
}

impl Command for Reload {
    const ABOUT: About = About::new(
        "reload",
        Effect::Destructive,
        "Reads the open config from disk again. Asks the person first if that would drop unsaved edits.",
    )
    .offered_to(Caller::Agent, "Reload from disk")
    .verb("reloaded");
    type Reply = Reloaded;

    async fn run(self, call: &Call) -> Result<Reloaded, Refusal> {
        let path = call.open_config()?.path.clone().unwrap_or_default();
        let load = Load::of(&*open(call, &path, "reload the config from disk").await?);
        Ok(Reloaded { reloaded: !load.loaded_with_errors, load })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct NewConfig {
    /// A `.json` file that does not exist yet, in a folder that does, as an absolute path.
    pub path: PathBuf,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Created {
    pub created: bool,
    pub config_path: PathBuf,
}

impl Command for NewConfig {
    const ABOUT: About = About::new(
        "new_config",
        Effect::Destructive,
        "Creates an empty config and opens it, once the person has allowed that.",
    )
    .offered_to(Caller::TokenHolder, "Start a new config")
    .verb("created");
    type Reply = Created;

    async fn run(self, call: &Call) -> Result<Created, Refusal> {
        const ACTION: &str = "start a new config";
        let path = call.app.workspace.locate(&self.path)?;
        if call.is_agent() && (!is_named_json(&path) || book_around(&path).is_some()) {
            return Err(Refusal::declined("name a `.json` file that is not in a book"));
        }
        if path.symlink_metadata().is_ok() {
            return Err(Refusal::declined(format!(
                "'{}' exists already; choose another name",
                path.display()
            )));
        }
        if call.is_agent() && !call.skips_approval() {
            let text = format!(
                "{} will be created. An agent will then be able to read the files in that folder and below it.",
                resolve(&path).display()
            );
            call.ask(call.question(ACTION, "Create", text)).await?;
        }
        let expendable = agree_to_open(call, &path, ACTION).await?;
        create_file(&path, STARTER)?;
        match call.app.workspace.open(&path, &expendable)? {
            Some(opened) => note_recent(call, &opened),
            None => drop(open(call, &path, ACTION).await?),
        }
        call.reveal(Place::Node(Vec::new()));
        Ok(Created { created: true, config_path: path })
    }
}
