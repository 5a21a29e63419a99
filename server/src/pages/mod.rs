//! The editor's pages. A handler extracts, calls one command or reads one snapshot, and renders.

mod assets;
pub mod coverage;
mod import;
pub mod parts;
mod question;
mod runner;
mod shell;
mod shortcuts;
mod status;
mod stream;

use axum::Router;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;

pub use self::assets::assets;
pub use self::shell::locked;
use crate::App;
use crate::command::Refusal;

/// For the person alone.
pub fn router() -> Router<App> {
    Router::new()
        .merge(import::router())
        .merge(runner::router())
        .route("/", get(shell::page))
        .route("/appearance", get(shell::appearance))
        .route("/events", get(stream::events))
        .route("/question", get(question::oldest))
        .route("/status", get(status::bar))
}

/// Reads files without holding up other requests.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(Refusal::failed)
}

/// The page shows it as a toast.
impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (StatusCode::BAD_REQUEST, self.to_string()).into_response()
    }
}
