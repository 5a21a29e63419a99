//! Opening, saving and leaving a config.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{About, Call, Caller, Command, Done, Effect, Refusal, Validation};
use crate::approvals::Detail;
use crate::events::Place;
use crate::example;
use crate::screen::WindowRequest;
use crate::workspace::{Snapshot, create_file, read_existing, unused_name};

const STARTER: &str = "{\n  conversion_templates: {\n  },\n}\n";
/// Lets the answer to `exit` get out.
const EXIT_DELAY: Duration = Duration::from_millis(250);

/// Asks before unsaved edits are lost, and gives the state that may be dropped.
async fn agree_to_drop_edits(call: &Call, action: &str) -> Result<Arc<Snapshot>, Refusal> {
    loop {
        let shown = call.app.workspace.snapshot();
        if !shown.is_dirty() || call.confirm(&shown, loss_question(call, action, &shown)).await? {
            return Ok(shown);
        }
    }
}

fn loss_question(call: &Call, action: &str, shown: &Snapshot) -> crate::approvals::Question {
    let text = format!("These unsaved edits to {} will be lost.", shown.path_text());
    call.question(action, "Discard edits", text).showing(Detail::diff(&shown.saved, &shown.draft.text))
}

async fn open(call: &Call, path: &Path, action: &str) -> Result<Arc<Snapshot>, Refusal> {
    let workspace = &call.app.workspace;
    call.reveal(Place::Node(Vec::new()));
    let attempt = async {
        // Nobody is asked about a file that cannot be read.
        workspace.read(path)?;
        loop {
            let expendable = agree_to_drop_edits(call, action).await?;
            if let Some(opened) = workspace.open(path, &expendable)? {
                return Ok(opened);
            }
        }
    };
    let opened = attempt.await.map_err(|refusal: Refusal| {
        let kept = workspace.snapshot();
        refusal.with("configPath", kept.path_text()).with("loadedWithErrors", kept.syntax_error().is_some())
    })?;
    note_recent(call, &opened);
    Ok(opened)
}

fn note_recent(call: &Call, snapshot: &Snapshot) {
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
        "Opens a BXP config in place of the open one. Asks the person first if that would drop unsaved edits.",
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
    /// A file that does not exist yet.
    pub path: PathBuf,
}

impl Command for NewConfig {
    const ABOUT: About =
        About::new("new_config", Effect::Destructive, "Creates an empty config and opens it.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let path = call.app.workspace.locate(&self.path)?;
        if path.symlink_metadata().is_ok() {
            return Err(Refusal::declined(format!(
                "'{}' exists already; choose another name",
                path.display()
            )));
        }
        let expendable = agree_to_drop_edits(call, "start a new config").await?;
        create_file(&path, STARTER)?;
        match call.app.workspace.open(&path, &expendable)? {
            Some(opened) => note_recent(call, &opened),
            None => drop(open(call, &path, "start a new config").await?),
        }
        Ok(Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Save {}

#[derive(Serialize, JsonSchema)]
pub struct Saved {
    pub saved: bool,
}

/// Asks whatever has to be asked, then writes. False if the draft or the file has changed meanwhile.
async fn write(call: &Call, shown: &Snapshot, path: &Path) -> Result<bool, Refusal> {
    let replaced = read_existing(path)?;
    let own_file = shown.path.as_deref() == Some(path);
    let unseen = replaced.as_deref().is_some_and(|bytes| !own_file || bytes != shown.saved.as_bytes());
    if unseen && call.is_auto_approved() {
        return Err(Refusal::failed(
            "the file has changed on disk since it was loaded, and only the person can agree to overwrite \
             it; `reload` takes the file's version",
        ));
    }
    if unseen || call.is_agent() {
        let name = path.display();
        let (action, text) = match (unseen, own_file) {
            (false, _) => ("save the config", format!("These changes will be written to {name}.")),
            (true, true) => (
                "overwrite a file that has changed on disk",
                format!("Another program has changed {name}. Saving replaces its changes, as shown."),
            ),
            (true, false) => ("replace an existing file", format!("{name} will be changed as shown.")),
        };
        let before = String::from_utf8_lossy(replaced.as_deref().unwrap_or_default());
        let question =
            call.question(action, "Overwrite", text).showing(Detail::diff(&before, &shown.draft.text));
        if !call.confirm(shown, question).await? {
            return Ok(false);
        }
        // The diff has shown any path that an agent set.
        call.app.workspace.approve_reads(shown, &shown.draft.loaded.config.templates);
    }
    call.app.workspace.save(shown, path, replaced.as_deref())
}

impl Command for Save {
    const ABOUT: About = About::new(
        "save",
        Effect::Destructive,
        "Writes the unsaved edits to the config file, once the person has allowed the diff. \
         Declined while the config has errors.",
    )
    .offered_to(Caller::Agent, "Save the config")
    .verb("saved");
    type Reply = Saved;

    async fn run(self, call: &Call) -> Result<Saved, Refusal> {
        call.reveal(Place::Node(Vec::new()));
        loop {
            let shown = call.app.workspace.validate();
            let Some(path) = shown.path.as_ref().filter(|_| shown.is_dirty()) else {
                return Err(Refusal::declined("no unsaved changes"));
            };
            shown.open_to(call.caller)?;
            if shown.has_errors() {
                let refusal = Refusal::declined("the config has errors; mend them first");
                return Err(refusal.with("validation", Validation::of(&shown)));
            }
            if write(call, &shown, path).await? {
                note_recent(call, &call.app.workspace.snapshot());
                return Ok(Saved { saved: true });
            }
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SaveAs {
    pub path: PathBuf,
}

impl Command for SaveAs {
    const ABOUT: About = About::new(
        "save_as",
        Effect::Destructive,
        "Writes the draft to another file, errors and all, and goes on with that file.",
    );
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let path = call.app.workspace.locate(&self.path)?;
        while !write(call, &*call.open_config()?, &path).await? {}
        note_recent(call, &call.app.workspace.snapshot());
        Ok(Done {})
    }
}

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
        "Closes the app, once the person has allowed it. Unsaved edits are lost.",
    )
    .offered_to(Caller::Agent, "Close the app")
    .verb("exiting");
    type Reply = Exiting;

    async fn run(self, call: &Call) -> Result<Exiting, Refusal> {
        const ACTION: &str = "close the editor";
        loop {
            let shown = call.app.workspace.snapshot();
            let question = match (shown.is_dirty(), call.is_agent()) {
                (true, _) => loss_question(call, ACTION, &shown),
                (false, true) => call.question(ACTION, "Close", "There are no unsaved edits."),
                (false, false) => break,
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

#[derive(Deserialize, JsonSchema)]
pub struct CreateDirectory {
    /// As the config has it: relative to the config's folder, or absolute.
    pub path: PathBuf,
}

impl Command for CreateDirectory {
    const ABOUT: About = About::new(
        "create_directory",
        Effect::Destructive,
        "Asks, creates a missing folder, and validates again.",
    );
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        loop {
            let shown = call.open_config()?;
            let folder = call.app.workspace.locate(&shown.folder().join(&self.path))?;
            let name = folder.display();
            let question = call.question("create a directory", "Create", format!("{name} will be created."));
            if call.confirm(&shown, question).await? {
                let created = std::fs::create_dir_all(&folder);
                created.map_err(|error| Refusal::failed(format!("cannot create '{name}': {error}")))?;
                call.app.workspace.validate();
                return Ok(Done {});
            }
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct CopyExamples {
    pub folder: PathBuf,
}

#[derive(Serialize, JsonSchema)]
pub struct Copied {
    /// The new config.
    pub path: PathBuf,
}

impl Command for CopyExamples {
    const ABOUT: About = About::new(
        "copy_examples",
        Effect::Edits,
        "Copies the bundled example config and its sample exports into a folder. It replaces nothing.",
    );
    type Reply = Copied;

    async fn run(self, call: &Call) -> Result<Copied, Refusal> {
        let folder = call.app.workspace.locate(&self.folder)?;
        let path = unused_name(&folder, "bxp-cli.examples", ".json");
        create_file(&path, example::CONFIG)?;
        for (name, text) in example::EXPORTS {
            let export = folder.join(name);
            if export.symlink_metadata().is_err() {
                std::fs::create_dir_all(export.parent().unwrap_or(&folder))?;
                create_file(&export, text)?;
            }
        }
        Ok(Copied { path })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ShowFile {}

impl Command for ShowFile {
    const ABOUT: About =
        About::new("show_file", Effect::Reads, "Opens the config in the system's default program.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let snapshot = call.open_config()?;
        // An agent chooses which file is open, and the system would run a program.
        let is_json =
            |path: &&PathBuf| path.extension().is_some_and(|own| own.to_string_lossy().contains("json"));
        let path = snapshot.path.as_ref().filter(is_json);
        open::that_detached(path.map_or(snapshot.folder(), PathBuf::as_path))
            .map_err(|error| Refusal::failed(format!("no program could open the file: {error}")))?;
        Ok(Done {})
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct HandOver {
    pub config: Option<PathBuf>,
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
        if let Some(path) = self.config.filter(|path| Some(path) != current.path.as_ref()) {
            app.workspace.read(&path)?;
            if app
                .workspace
                .open(&path, &Snapshot::default())?
                .inspect(|now| note_recent(call, now))
                .is_none()
            {
                // There are edits to ask about, in a page that may only open with this link.
                tokio::spawn(async move {
                    let _page = app.events.watch();
                    app.execute(OpenConfig { path }).await
                });
            }
        }
        Ok(HandedOver { link })
    }
}
