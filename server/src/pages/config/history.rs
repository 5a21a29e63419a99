//! Dialogs that lead back: to the saved file, or to a version kept from before a save.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;

use crate::App;
use crate::approvals::unified_diff;
use crate::pages::off_thread;
use crate::pages::parts::{Diff, icon, time};
use crate::refusal::Refusal;
use crate::workspace::Version;

#[derive(Template, WebTemplate)]
#[template(path = "dialogs/reset.html")]
pub struct ResetDialog {
    diff: String,
}

pub async fn reset_dialog(State(app): State<App>) -> Result<ResetDialog, Refusal> {
    let snapshot = app.workspace.snapshot();
    off_thread(move || ResetDialog { diff: unified_diff(&snapshot.saved, &snapshot.draft.text) }).await
}

#[derive(Template, WebTemplate)]
#[template(path = "dialogs/versions.html")]
pub struct VersionsDialog {
    /// Each with what restoring it would change.
    versions: Vec<(Version, String)>,
}

pub async fn versions_dialog(State(app): State<App>) -> Result<VersionsDialog, Refusal> {
    off_thread(move || {
        let snapshot = app.workspace.snapshot();
        let with_diff = |version: Version| {
            let diff = unified_diff(&snapshot.draft.text, &version.text().ok()?);
            Some((version, diff))
        };
        VersionsDialog { versions: app.workspace.versions().into_iter().filter_map(with_diff).collect() }
    })
    .await
}
