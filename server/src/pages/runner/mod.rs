//! The RUNNER tab: a run's files, their rows, and what became of one row.

mod detail;
mod filter;
mod grid;
mod overview;
mod status;

use std::sync::Arc;

use askama::Template;
use askama_web::WebTemplate;
use axum::routing::get;
use axum::{Extension, Router};
use bxp_engine::run::Replay;
use bxp_mcp::text::shortened;
use serde::Deserialize;

use super::off_thread;
use super::parts::divider;
use crate::App;
use crate::workspace::TracedFile;

pub fn router() -> Router<App> {
    Router::new()
        .route("/runner", get(async || RunnerTab))
        .route("/runner/overview", get(overview::show))
        .route("/runner/grid", get(grid::head))
        .route("/runner/rows", get(grid::rows))
        .route("/runner/line", get(grid::row_on_line))
        .route("/runner/row", get(detail::show))
        .layer(Extension(Arc::new(filter::Found::default())))
}

#[derive(Template, WebTemplate)]
#[template(path = "runner/tab.html")]
struct RunnerTab;

/// One file of one run, so that a page which is behind never gets the rows of another.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
struct RunFile {
    run: u64,
    file: usize,
}

impl RunFile {
    /// `None` once there is a newer run, which the page is about to hear of.
    fn find(self, app: &App) -> Option<(Arc<Replay>, Arc<TracedFile>)> {
        let run = app.workspace.snapshot().last_run.clone().filter(|run| run.id == self.run)?;
        let traced = run.files().into_iter().nth(self.file)?;
        Some((traced.report.replay.clone()?, traced))
    }
}

/// What a column is called, also where it has no header.
fn column_name(headers: &[String], index: usize) -> String {
    let header = headers.get(index).filter(|header| !header.is_empty());
    header.map_or_else(|| format!("Column {}", index + 1), |header| shortened(header, 200))
}
