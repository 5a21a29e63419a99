//! The CONFIG tab.

mod add;
mod expression;
mod following;
mod history;
mod offsets;
mod output;
pub mod reference;
mod text;
mod toolbar;
mod tree;
mod unapplied;
mod values;

use axum::Router;
use axum::routing::{get, post};
use bxp_engine::config::TEMPLATES;

use crate::App;

pub fn router() -> Router<App> {
    Router::new()
        .route("/config/toolbar", post(toolbar::show))
        .route("/config/tree", post(tree::show))
        .route("/config/text", post(text::show))
        .route("/config/output", post(output::show))
        .route("/config/add", get(add::dialog))
        .route("/config/reset", get(history::reset_dialog))
        .route("/config/recover", get(history::recover_dialog))
        .route("/config/unapplied", get(unapplied::dialog))
        .route("/config/follow", post(following::follow))
        .route("/config/versions", get(history::versions_dialog))
        .route("/expression/latest", post(unapplied::latest))
        .route("/expression/source", post(expression::source))
        .route("/expression/check", post(expression::check))
        .route("/expression/complete", post(expression::complete))
        .route("/expression/values", post(values::show))
}

/// The id of the template that a path leads into.
fn template_at(path: &[String]) -> Option<&str> {
    path.get(1).filter(|_| path[0] == TEMPLATES).map(String::as_str)
}
