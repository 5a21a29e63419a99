//! Dialogs that lead back: to the saved file, to the edits that an earlier app left, or to a kept version.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::{Query, State};
use serde::Deserialize;

use crate::App;
use crate::approvals::unified_diff;
use crate::pages::off_thread;
use crate::pages::parts::{Diff, icon, time};
use crate::refusal::Refusal;
use crate::workspace::{Reason, Version};

#[derive(Template, WebTemplate)]
#[template(path = "dialogs/reset.html")]
pub struct ResetDialog {
    diff: String,
}

pub async fn reset_dialog(State(app): State<App>) -> Result<ResetDialog, Refusal> {
    let snapshot = app.workspace.snapshot();
    off_thread(move || ResetDialog { diff: unified_diff(&snapshot.saved, &snapshot.draft.text) }).await
}

#[derive(Deserialize)]
pub struct Intent {
    /// Otherwise the edits are to be discarded.
    recover: bool,
}

#[derive(Template, WebTemplate)]
#[template(path = "dialogs/recover.html")]
pub struct RecoverDialog {
    recover: bool,
    diff: String,
}

pub async fn recover_dialog(
    State(app): State<App>,
    Query(Intent { recover }): Query<Intent>,
) -> Result<RecoverDialog, Refusal> {
    let snapshot = app.workspace.snapshot();
    let found =
        snapshot.recovered.clone().ok_or_else(|| Refusal::declined("there is no draft to recover"))?;
    off_thread(move || {
        let before = if recover { &*snapshot.draft.text } else { &found.base };
        RecoverDialog { recover, diff: unified_diff(before, &found.text) }
    })
    .await
}

#[derive(Template, WebTemplate)]
#[template(path = "dialogs/versions.html")]
pub struct VersionsDialog {
    /// Each with what restoring it would change.
    versions: Vec<(Version, String)>,
}

fn what_happened(version: &Version) -> &'static str {
    match version.reason {
        Reason::Saved => "Replaced by a save",
        Reason::Overwritten => "Overwritten by another program",
        Reason::Discarded => "Discarded without a save",
        Reason::Undone => "Undone before another edit",
    }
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
