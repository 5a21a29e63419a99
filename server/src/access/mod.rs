//! Who may do what. Every request passes [`screen`], and the editor's own routes [`require_person`] too.

mod admission;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde_json::json;

pub use self::admission::{cookie_name, enter, knock, locked_page};
use crate::caller::Caller;
use crate::listener::{Peer, Provenance};
use crate::{App, origin};

/// What a request has shown.
#[derive(Clone, Copy, Debug)]
pub struct Credentials {
    /// It comes from no web page, or from one of the editor's own.
    pub own_origin: bool,
    /// It comes from no web page, or from one that may be an agent.
    pub agent_origin: bool,
    /// It comes from another OS user, without the token.
    pub stranger: bool,
    pub editor_key: bool,
    /// What it counts as on `/mcp`.
    pub agent: Option<Caller>,
}

impl Credentials {
    pub fn is_person(self) -> bool {
        self.editor_key && self.own_origin && !self.stranger
    }
}

fn text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    // A header that is not text matches nothing, but is not absent either.
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = text(headers, header::AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

/// Checks `Host`, and leaves the request's [`Credentials`] for its route.
pub async fn screen(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<Peer>,
    mut request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    let local = app.listener.status().is_local();
    let token = bearer(headers).map(|token| app.secrets.is_agent_token(token));
    let host = text(headers, header::HOST).unwrap_or_default();
    if !origin::is_our_host(host, local, token == Some(true)) {
        return StatusCode::FORBIDDEN.into_response();
    }
    let origin = text(headers, header::ORIGIN);
    let credentials = Credentials {
        own_origin: origin.is_none_or(|origin| origin.strip_prefix("http://") == Some(host)),
        agent_origin: origin.is_none_or(|origin| origin::may_be_agent(origin, &app.agent_control().origins)),
        stranger: peer.provenance == Provenance::OtherUser && token != Some(true),
        editor_key: admission::has_editor_key(&app, headers, peer.port),
        agent: match token {
            Some(true) => Some(Caller::TokenHolder),
            None if local && peer.provenance == Provenance::SameUser => Some(Caller::Agent),
            _ => None,
        },
    };
    request.extensions_mut().insert(credentials);
    next.run(request).await
}

/// Guards the editor's own routes.
pub async fn require_person(
    Extension(credentials): Extension<Credentials>,
    request: Request,
    next: Next,
) -> Response {
    // A page on another port of this host has its requests sent with the cookie, and a plain GET has no
    // `Origin`. It may link to the editor, and no more.
    let site = text(request.headers(), "sec-fetch-site");
    let from_here = site.is_none_or(|site| site == "same-origin" || site == "none");
    if credentials.is_person() && (from_here || request.uri().path() == "/") {
        return next.run(request).await;
    }
    let advice = "This page is not let in. Reload it, or run `bxp-gui --browser` for a new link.";
    (StatusCode::FORBIDDEN, advice).into_response()
}

/// Guards `/mcp`, and leaves the [`Caller`] for it.
pub async fn require_agent(
    Extension(credentials): Extension<Credentials>,
    mut request: Request,
    next: Next,
) -> Response {
    if !credentials.agent_origin {
        return StatusCode::FORBIDDEN.into_response();
    }
    let Some(caller) = credentials.agent else {
        let error = "the agent token is missing or wrong; send it as `Authorization: Bearer <token>`";
        let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
        return (StatusCode::UNAUTHORIZED, challenge, Json(json!({ "error": error }))).into_response();
    };
    request.extensions_mut().insert(caller);
    next.run(request).await
}
