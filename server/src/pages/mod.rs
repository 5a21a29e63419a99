//! The editor's pages. A handler extracts, calls one command or reads one snapshot, and renders.

mod assets;
mod config;
pub mod coverage;
mod files;
mod import;
mod manual;
pub mod parts;
mod question;
mod runner;
mod settings;
mod shell;
mod shortcuts;
mod status;
mod stream;

use axum::Router;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

pub use self::assets::assets;
pub use self::shell::{Nonce, locked};
use crate::App;
use crate::refusal::Refusal;

/// For the person alone.
pub fn router() -> Router<App> {
    Router::new()
        .merge(import::router())
        .merge(runner::router())
        .route("/", get(shell::page))
        .route("/about", get(settings::about))
        .route("/appearance", get(shell::appearance))
        .route("/docs", get(manual::first_page))
        .route("/docs/{*name}", get(manual::page))
        .route("/events", get(stream::events))
        .route("/files", get(files::dialog))
        .route("/files/named", get(files::named))
        .route("/manual.md", get(manual::as_one_file))
        .route("/settings", post(settings::inspector))
        .route("/question", get(question::next))
        .route("/status", get(status::bar))
        .merge(config::router())
}

/// For work that reads files or takes a while.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Refusal> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|_| Refusal::failed("the view met a fault in the app; the draft is unharmed"))
}

/// The page shows it as a toast.
impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (StatusCode::BAD_REQUEST, self.to_string()).into_response()
    }
}
