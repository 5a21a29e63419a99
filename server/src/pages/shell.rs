//! The page around the tabs, and the one that a browser without the editor key gets.

use std::fmt;

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::Serialize;

use super::config::reference::Reference;
use super::parts::{divider, icon, json};
use super::shortcuts::SHORTCUTS;
use crate::App;

/// Lets a page's own inline styles through its Content-Security-Policy.
#[derive(Clone, Debug)]
pub struct Nonce(pub String);

impl fmt::Display for Nonce {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Serialize)]
pub struct Appearance {
    theme: &'static str,
    zoom: u16,
}

impl Appearance {
    fn of(app: &App) -> Self {
        let stored = app.preferences.get();
        Self { theme: stored.theme(), zoom: stored.zoom() }
    }
}

#[derive(Template, WebTemplate)]
#[template(path = "shell/page.html")]
pub struct Page {
    nonce: Nonce,
    appearance: Appearance,
    first_tab: &'static str,
    app_id: String,
}

pub async fn page(State(app): State<App>, Extension(nonce): Extension<Nonce>) -> Page {
    let first_tab = if app.workspace.snapshot().path.is_some() { "config" } else { "import" };
    Page { nonce, appearance: Appearance::of(&app), first_tab, app_id: app.registration.id.clone() }
}

pub async fn appearance(State(app): State<App>) -> Json<Appearance> {
    Json(Appearance::of(&app))
}

#[derive(Template, WebTemplate)]
#[template(path = "shell/locked.html")]
struct Locked<'a> {
    code: &'a str,
    last_refusal: Option<&'a str>,
}

pub fn locked(code: &str, last_refusal: Option<&str>) -> Response {
    Locked { code, last_refusal }.into_response()
}
