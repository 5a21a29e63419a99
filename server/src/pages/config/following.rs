//! From a node as a page showed it to where it is now.

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};

use crate::App;
use crate::workspace::{Basis, Snapshot};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Address {
    pub path: Vec<String>,
    /// The one that `path` is of. Without it, the present one.
    pub revision: Option<u64>,
}

impl Address {
    /// `None` if the node is gone.
    pub fn in_draft(&self, now: &Snapshot) -> Option<Vec<String>> {
        let basis = Basis { revision: self.revision.unwrap_or(now.revision), path: &self.path };
        now.follow(basis).map(|node| node.path)
    }

    /// The node, or else the nearest around it that is still there.
    pub fn nearest_in_draft(&self, now: &Snapshot) -> Vec<String> {
        let mut around = (0..=self.path.len()).rev().map(|depth| self.path[..depth].to_vec());
        around.find_map(|path| Self { path, ..*self }.in_draft(now)).unwrap_or_default()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Wanted {
    #[serde(flatten)]
    address: Address,
    /// The path is of the text that was run last.
    #[serde(default)]
    of_last_run: bool,
}

pub async fn follow(State(app): State<App>, Json(wanted): Json<Wanted>) -> Json<Option<Address>> {
    let (now, mut address) = (app.workspace.snapshot(), wanted.address);
    if let Some(run) = now.last_run.as_ref().filter(|_| wanted.of_last_run) {
        // No text has revision 0.
        address.revision = Some(now.revision_of(&run.draft.text).unwrap_or(0));
    }
    Json(address.in_draft(&now).map(|path| Address { path, revision: Some(now.revision) }))
}
