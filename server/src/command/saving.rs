//! Writing the draft to a file.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::opening::note_recent;
use super::unapplied::unapplied_detail;
use super::{About, Call, Caller, Command, Done, Effect, Refusal, Validation};
use crate::approvals::Detail;
use crate::events::Place;
use crate::workspace::{Snapshot, read_existing};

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
    let has_unapplied = !shown.unapplied.is_empty();
    if has_unapplied && !call.is_agent() {
        let text =
            "This is typed but not in the config, so it will not be in the file. It stays in the editor.";
        let question = call.question("save without what is not applied", "Save without it", text);
        if !call.confirm(shown, question.showing(unapplied_detail(shown))).await? {
            return Ok(false);
        }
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
        let text = if has_unapplied { text + " What you have not applied is not among them." } else { text };
        let before = String::from_utf8_lossy(replaced.as_deref().unwrap_or_default());
        let question =
            call.question(action, "Overwrite", text).showing(Detail::diff(&before, &shown.draft.text));
        if !call.confirm(shown, question).await? {
            return Ok(false);
        }
        // The diff has shown any path that an agent set.
        let templates = Vec::from_iter(&shown.draft.loaded.config.templates);
        call.app.workspace.approve_reads(shown, &templates);
        call.app.workspace.approve_writes(shown, &templates);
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
