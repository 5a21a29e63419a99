//! The editor's pages.

use axum::Router;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;

use crate::App;
use crate::http::Nonce;

/// For the person alone.
pub fn router() -> Router<App> {
    Router::new().route("/", get(Html("<!doctype html><title>BXP</title><h1>BXP</h1>")))
}

/// For anyone.
pub fn assets() -> Router<App> {
    Router::new()
}

/// What a browser without the editor key gets.
pub fn locked(_nonce: Nonce, code: &str) -> Response {
    Html(format!(
        "<!doctype html><title>BXP</title><form method=post action=/knock>\
         <input type=hidden name=code value={code}>{code} <button>Ask to be let in</button></form>"
    ))
    .into_response()
}
