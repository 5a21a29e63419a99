//! The files under `static/`. A debug build reads them from disk.

use axum::Router;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use rust_embed::Embed;

use crate::App;

#[derive(Embed)]
#[folder = "../static"]
struct Static;

/// For anyone.
pub fn assets() -> Router<App> {
    Router::new().route("/static/{*name}", get(file))
}

async fn file(Path(name): Path<String>) -> Result<impl IntoResponse, StatusCode> {
    let file = Static::get(&name).ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, file.metadata.mimetype().to_owned())], file.data))
}
