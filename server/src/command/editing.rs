//! What every edit of a node goes through. Each is one undo step, whoever makes it.

use std::sync::Arc;

use bxp_engine::diagnostic::quoted;
use bxp_engine::document::{self, Document, Edit, Edited, Node};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Call, Caller, Refusal, Validation};
use crate::events::Place;
use crate::workspace::{Basis, Snapshot};

/// The draft after an edit, and where the node is in it.
pub struct Applied {
    pub snapshot: Arc<Snapshot>,
    pub path: Vec<String>,
}

/// The reply to an edit from a page.
#[derive(Serialize, JsonSchema)]
pub struct Changed {
    /// Where the node is now.
    pub path: Vec<String>,
    pub revision: u64,
}

impl From<Applied> for Changed {
    fn from(applied: Applied) -> Self {
        Self { path: applied.path, revision: applied.snapshot.revision }
    }
}

impl From<document::Refusal> for Refusal {
    fn from(refusal: document::Refusal) -> Self {
        Self::declined(refusal)
    }
}

pub(super) fn editable(snapshot: &Snapshot, caller: Caller) -> Result<&Document, Refusal> {
    if snapshot.path.is_none() {
        return Err(Refusal::declined("no config is open"));
    }
    let document = snapshot.document().ok_or_else(|| {
        let reason = "the config was loaded with errors: it is not valid JSON5, and can be repaired only in \
                      the editor's text view or on disk";
        Refusal::declined(reason).with("validation", Validation::of(snapshot))
    })?;
    snapshot.open_to(caller).map_err(Refusal::declined)?;
    Ok(document)
}

pub(super) fn find_node<'a>(snapshot: &'a Snapshot, path: &[String]) -> Result<&'a Node, Refusal> {
    let node = editable(snapshot, Caller::Person)?.node(path);
    node.ok_or_else(|| Refusal::declined(format!("the config has nothing at {}", quoted(&path.join(".")))))
}

impl Call {
    /// The same call, whose edits hold only for the draft as `shown`.
    pub(super) fn made_on(&self, shown: &Snapshot) -> Self {
        let mut call = self.clone();
        call.revision = Some(shown.revision);
        call
    }

    /// Where the node is now that the caller's page showed at `path`. It is refused if the node has changed.
    pub(super) fn place_to_edit(&self, now: &Snapshot, path: &[String]) -> Result<Vec<String>, Refusal> {
        let Some(revision) = self.revision else { return Ok(path.to_vec()) };
        now.place_to_edit(Basis { revision, path }).ok_or_else(|| {
            Refusal::declined("the config has changed since this page showed it, so the edit was not made")
        })
    }

    /// Changes the node that the caller knows by `path`. `edit` is told where it is now.
    pub fn edit_with(
        &self,
        path: &[String],
        edit: impl FnOnce(&Document, Vec<String>) -> Result<Edited, Refusal>,
    ) -> Result<Applied, Refusal> {
        let mut now_at = Vec::new();
        let edited = self.app.workspace.edit(self.caller, |snapshot| {
            let edited = edit(editable(snapshot, self.caller)?, self.place_to_edit(snapshot, path)?)?;
            now_at = edited.path;
            Ok(edited.text)
        });
        let snapshot = edited.map_err(|refusal| self.left_alone(refusal, path))?;
        self.reveal(Place::Node(now_at.clone()));
        Ok(Applied { snapshot, path: now_at })
    }

    pub fn apply(&self, path: &[String], edit: impl FnOnce(Vec<String>) -> Edit) -> Result<Applied, Refusal> {
        self.edit_with(path, |document, path| Ok(bxp_engine::config::apply(document, &edit(path))?))
    }

    pub(super) fn left_alone(&self, refusal: Refusal, path: &[String]) -> Refusal {
        refusal.with("path", path).with("isDirty", self.app.workspace.snapshot().is_dirty())
    }
}
