//! `/health`: whether an agent can start work.

use axum::extract::State;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::Serialize;

use crate::access::Credentials;
use crate::{App, VERSION};

#[derive(Serialize)]
struct Health {
    name: &'static str,
    version: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    config_path: Option<String>,
    config_loaded: bool,
    loaded_with_errors: bool,
    dirty: bool,
    agent_connected: bool,
    auto_approve: bool,
}

pub async fn serve(
    State(app): State<App>,
    Extension(credentials): Extension<Credentials>,
    method: Method,
) -> Response {
    if method != Method::GET {
        return StatusCode::NOT_FOUND.into_response();
    }
    if !credentials.agent_origin && !credentials.own_origin {
        return StatusCode::FORBIDDEN.into_response();
    }
    let snapshot = app.workspace.snapshot();
    let control = app.agent_control();
    let could_get_state = control.enabled && credentials.agent_origin && credentials.agent.is_some();
    let health = Health {
        name: "bxp-gui",
        version: VERSION,
        config_path: (could_get_state || credentials.is_person()).then(|| snapshot.path_text()),
        config_loaded: snapshot.path.is_some(),
        loaded_with_errors: snapshot.syntax_error().is_some(),
        dirty: snapshot.is_dirty(),
        agent_connected: app.sessions.any_agent().await,
        auto_approve: control.auto_approve,
    };
    // A 200 promises that `initialize` will be accepted.
    let status = if control.enabled { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (status, Json(health)).into_response()
}
