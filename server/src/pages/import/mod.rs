//! The IMPORT tab: the book's page, from dropped exports to a tracker's import file.

mod accounts;
mod activities;
mod chart;
pub mod figures;
mod file;
mod links;
mod mapper;
mod row;
mod sample;
mod transfer;
mod verdict;
mod view;

use askama::Template;
use askama_web::WebTemplate;
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::response::Html;
use axum::routing::{get, post};

use super::off_thread;
use super::parts::icon;
use crate::App;
use crate::imports::{MOST_BYTES, MOST_FILES, Upload};
use crate::refusal::Refusal;

/// For the names and boundaries between the files of an upload.
const FORM_BYTES: usize = 1 << 20;
/// Of holdings, symbols and findings, so that no file can make the page endless.
const LISTED: usize = 500;

pub fn router() -> Router<App> {
    let limit = DefaultBodyLimit::max(MOST_BYTES as usize + FORM_BYTES);
    Router::new()
        .route("/import", get(async || Tab))
        .route("/import/view", get(view::show))
        .route("/import/files", post(transfer::upload).layer(limit))
        .route("/import/download", get(transfer::download))
        .route("/import/delivered", get(transfer::delivered))
        .route("/import/account", get(accounts::dialog))
        .route("/import/file", get(file::dialog))
        .route("/import/sample", get(sample::dialog))
        .route("/import/row", get(row::dialog))
}

/// Every view may have to convert files first.
async fn rendered(
    render: impl FnOnce() -> Result<askama::Result<String>, Refusal> + Send + 'static,
) -> Result<Html<String>, Refusal> {
    off_thread(render).await??.map(Html).map_err(Refusal::failed)
}

#[derive(Template, WebTemplate)]
#[template(path = "import/tab.html")]
struct Tab;
