//! The config as a tree. Only the lines that can be seen are rendered: the page says what is unfolded.

mod folds;
mod line;
mod walk;

use std::collections::HashMap;

use askama::Template;
use axum::Json;
use axum::extract::State;
use axum::response::Html;
use bxp_engine::config::TEMPLATES;
use bxp_engine::diagnostic::Diagnostic;
use futures_util::future::join_all;
use serde::Deserialize;

use self::folds::{Folding, Folds};
pub use self::line::variables_of;
use self::line::{Content, Line, Shown};
use self::walk::Walk;
use super::following::Address;
use super::output::{preview_of, shorten_file};
use crate::App;
use crate::pages::off_thread;
use crate::pages::parts::{Code, Findings, count, json};
use crate::refusal::Refusal;
use crate::workspace::Snapshot;

/// Rule coverage takes a dry run, so it is shown for this many of the unfolded templates.
const TEMPLATES_COVERED: usize = 8;

#[derive(Deserialize)]
pub struct View {
    foldings: Vec<Folding>,
    selected: Address,
    search: String,
}

#[derive(Template)]
#[template(path = "config/tree.html")]
struct Tree<'a> {
    snapshot: &'a Snapshot,
    lines: Vec<Line<'a>>,
    search: &'a str,
    /// These two are what the page has sent, as of this draft.
    foldings: Vec<Folding>,
    selected: Vec<String>,
    /// Counts and findings of the rows are still to come.
    is_reading: bool,
}

pub async fn show(State(app): State<App>, Json(view): Json<View>) -> Result<Html<String>, Refusal> {
    let (snapshot, search) = (app.workspace.snapshot(), view.search.trim().to_lowercase());
    let (mut folds, selected) =
        (Folds::of(&view.foldings, &snapshot), view.selected.nearest_in_draft(&snapshot));
    if search.is_empty() {
        folds.unfold_first_template(&snapshot);
    }
    let unfolded =
        snapshot.draft.loaded.template_ids().filter(|id| {
            search.is_empty() && folds.shows_template(&[TEMPLATES.to_owned(), (*id).to_owned()])
        });
    let outcomes = unfolded.take(TEMPLATES_COVERED).map(str::to_owned).collect::<Vec<_>>();
    let outcomes = join_all(outcomes.into_iter().map(|id| {
        let (app, snapshot) = (&app, &snapshot);
        async move {
            let preview = preview_of(app, snapshot, &id).await.ok()?.ok()?;
            Some((id, preview.soon().await))
        }
    }));
    let outcomes: Vec<_> = outcomes.await.into_iter().flatten().collect();
    let is_reading = outcomes.iter().any(|(_, outcome)| outcome.as_ref().is_none_or(|own| own.is_sample()));
    let outcomes: HashMap<_, _> =
        outcomes.into_iter().filter_map(|(id, outcome)| Some((id, outcome?))).collect();
    let rendered = off_thread(move || {
        let on_rows = outcomes.values().flat_map(|outcome| outcome.findings());
        let is_new = |finding: &&Diagnostic| {
            finding.path.len() > 2
                && !snapshot.findings.iter().any(|own| own.path == finding.path && own.is_error())
        };
        let mut on_rows: Vec<_> = on_rows.filter(is_new).cloned().collect();
        on_rows.iter_mut().for_each(shorten_file);
        let findings = snapshot.findings.iter().chain(&on_rows).collect();
        let lines = snapshot.document().map(|document| {
            let name = snapshot.path.as_ref().and_then(|path| path.file_name()).unwrap_or_default();
            Walk::new(document, &snapshot.unapplied, &folds, &search, &outcomes)
                .lines(name.display().to_string(), findings)
        });
        let (lines, foldings) = (lines.unwrap_or_default(), folds.foldings(snapshot.revision));
        Tree { snapshot: &snapshot, lines, search: &search, foldings, selected, is_reading }.render()
    });
    rendered.await?.map(Html).map_err(Refusal::failed)
}
