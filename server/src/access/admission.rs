//! How a browser comes by the editor key: a single-use link, or asking the person.

use axum::extract::{ConnectInfo, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use serde::Deserialize;
use tokio::time::Instant;

use super::Credentials;
use crate::approvals::{Asker, Detail, PATIENCE, Question};
use crate::listener::Peer;
use crate::screen::WindowRequest;
use crate::{App, pages};

/// Browsers do not keep cookies apart by port, and several apps may be open.
pub fn cookie_name(port: u16) -> String {
    format!("bxp-editor-{port}")
}

pub(super) fn has_editor_key(app: &App, headers: &HeaderMap, port: u16) -> bool {
    let name = cookie_name(port);
    let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    lines.into_iter().any(|line| {
        let mut cookies = line.split(';').filter_map(|cookie| cookie.trim().split_once('='));
        cookies.any(|(own, value)| own == name && app.secrets.is_editor_key(value))
    })
}

fn admit(app: &App, peer: Peer) -> Response {
    app.events.expect_page();
    // `Strict` would withhold the cookie when a page follows the app to another host.
    let cookie =
        format!("{}={}; Path=/; HttpOnly; SameSite=Lax", cookie_name(peer.port), app.secrets.editor_key());
    ([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response()
}

/// Opens a link. A used one leads to `/` all the same, where the cookie decides.
pub fn enter(app: &App, peer: Peer, credentials: Credentials, ticket: &str) -> Response {
    if !credentials.stranger && app.secrets.redeem_ticket(ticket) {
        admit(app, peer)
    } else {
        Redirect::to("/").into_response()
    }
}

/// The page on which to ask to be let in. Its code tells the person which request is theirs.
pub fn locked_page(last_refusal: Option<&str>) -> Response {
    let code = getrandom::u32().unwrap_or_default() % 10_000;
    pages::locked(&format!("{code:04}"), last_refusal)
}

#[derive(Deserialize)]
pub struct Knock {
    code: u16,
}

pub async fn knock(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<Peer>,
    Extension(credentials): Extension<Credentials>,
    Form(Knock { code }): Form<Knock>,
) -> Response {
    let refuse = |reason: &str| (StatusCode::FORBIDDEN, locked_page(Some(reason))).into_response();
    if !credentials.own_origin || credentials.stranger {
        return refuse("only the user who started the app can ask, from the app's own page");
    }
    let text = format!(
        "A browser at {} asks for full use of the editor, and so of your files. \
         Allow it only if it is yours and shows this code:",
        peer.address.ip()
    );
    app.screen.tell_window(WindowRequest::Raise);
    let question =
        Question::new(Asker::Browser, "Let a browser in?", text).showing(Detail::Code(format!("{code:04}")));
    match app.approvals.ask(question, Instant::now() + PATIENCE).await {
        Ok(()) => admit(&app, peer),
        Err(rejection) => refuse(rejection.reason().unwrap_or("the request was cancelled in the editor")),
    }
}
