//! The IMPORT tab: from dropped exports to a tracker's import file.

mod activities;
mod chart;
pub mod figures;
mod transfer;
mod view;

use askama::Template;
use askama_web::WebTemplate;
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};

use super::parts::icon;
use crate::App;
use crate::imports::{MOST_BYTES, MOST_FILES, Upload};

/// For the names and boundaries between the files of an upload.
const FORM_BYTES: usize = 1 << 20;

pub fn router() -> Router<App> {
    let limit = DefaultBodyLimit::max(MOST_BYTES as usize + FORM_BYTES);
    Router::new()
        .route("/import", get(async || Tab))
        .route("/import/view", get(view::show))
        .route("/import/files", post(transfer::upload).layer(limit))
        .route("/import/download", get(transfer::download))
}

#[derive(Template, WebTemplate)]
#[template(path = "import/tab.html")]
struct Tab;
