//! The person's errands in the file system, around the config.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{About, Call, Command, Done, Effect, Refusal};
use crate::example;
use crate::workspace::{create_file, is_named_json, unused_name};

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
        let path = snapshot.path.as_ref().filter(|path| is_named_json(path));
        open::that_detached(path.map_or(snapshot.folder(), PathBuf::as_path))
            .map_err(|error| Refusal::failed(format!("no program could open the file: {error}")))?;
        Ok(Done {})
    }
}
