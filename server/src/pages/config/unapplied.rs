//! What has been typed and is not in the config.

use std::sync::Arc;

use askama::Template;
use askama_web::WebTemplate;
use axum::Json;
use axum::extract::State;
use serde_json::{Value, json};

use crate::App;
use crate::pages::parts::{Diff, icon, json};
use crate::workspace::Snapshot;

#[derive(Template, WebTemplate)]
#[template(path = "dialogs/unapplied.html")]
pub struct UnappliedDialog {
    snapshot: Arc<Snapshot>,
}

pub async fn dialog(State(app): State<App>) -> UnappliedDialog {
    UnappliedDialog { snapshot: app.workspace.snapshot() }
}

/// What the expression panel goes on with: the playground's text, and the expression that was typed in last.
pub async fn latest(State(app): State<App>) -> Json<Value> {
    let now = app.workspace.snapshot();
    let typed = now.unapplied.iter().rfind(|own| own.has_node && !own.is_whole_text());
    let address = typed.map(|own| json!({ "path": own.path, "revision": now.revision }));
    Json(json!({ "playground": &*now.playground, "address": address }))
}
