//! The dialog that shows a sample of a file before it is copied, for a chat or a bug report.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Html;
use bxp_engine::library::{Privacy, Profile};
use serde::Deserialize;

use super::links::sample_link;
use super::rendered;
use crate::App;
use crate::imports::declined;
use crate::pages::parts::icon;
use crate::refusal::Refusal;

#[derive(Deserialize)]
pub struct Wanted {
    label: String,
    /// With its names, account numbers and ids.
    #[serde(default)]
    real: bool,
}

#[derive(Template)]
#[template(path = "import/sample.html")]
struct Dialog<'a> {
    wanted: &'a Wanted,
    text: String,
}

pub async fn dialog(State(app): State<App>, Query(wanted): Query<Wanted>) -> Result<Html<String>, Refusal> {
    rendered(move || {
        let state = app.imports.state();
        let file = state.reading().file(&wanted.label)?;
        let privacy = if wanted.real { Privacy::AsItIs } else { Privacy::Replaced };
        let profile =
            Profile::of(&file.input, &file.own_options(state.reading()), privacy).map_err(declined)?;
        Ok(Dialog { wanted: &wanted, text: profile.to_string() }.render())
    })
    .await
}
