//! `ROWS IN`: the head of the grid, and any page of its rows.

use std::sync::Arc;

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, NoContent, Response};
use bxp_engine::diagnostic::Fallible;
use bxp_engine::run::Pace;
use bxp_engine::run::{Replay, RowFilter, RowView};
use bxp_mcp::text::shortened;
use serde::Deserialize;

use super::filter::{self, Found, StopOnDrop};
use super::status::{Status, Statuses};
use super::{RunFile, column_name, off_thread};
use crate::App;
use crate::pages::parts::{count, icon, kind_of};
use crate::refusal::Refusal;
use crate::workspace::explained;

const PAGE_ROWS: usize = 80;
const SHOWN_COLUMNS: usize = 100;
/// With more, there is one filter box for all columns.
const FILTERED_COLUMNS: usize = 40;
const CELL_CHARACTERS: usize = 300;
/// Rows from each end of the file that the columns are fitted to.
const MEASURED_ROWS: usize = 40;

struct Column {
    name: String,
    /// In characters.
    width: usize,
    is_numeric: bool,
}

#[derive(Template, WebTemplate)]
#[template(path = "runner/grid.html")]
struct Head {
    total: usize,
    /// With the number of rows that have each.
    statuses: Vec<(&'static Status, usize)>,
    columns: Vec<Column>,
    all_columns: usize,
}

impl Head {
    fn of(replay: &Replay, statuses: Statuses) -> Self {
        let (rows, headers) = (replay.statuses(), replay.headers());
        let total = rows.len();
        let last = total.saturating_sub(MEASURED_ROWS).max(MEASURED_ROWS)..total;
        // Each page says so itself if the file cannot be read.
        let sample = replay.rows((0..total.min(MEASURED_ROWS)).chain(last)).unwrap_or_default();
        let all_columns = sample.iter().map(|row| row.fields.len()).fold(headers.len(), usize::max);
        let column = |index| {
            let name = column_name(headers, index);
            let cells = sample.iter().filter_map(|row| row.fields.get(index)).filter(|cell| !cell.is_empty());
            let lengths = cells.clone().chain([&name]).map(|text| text.chars().take(44).count());
            let is_numeric = cells.map(|cell| kind_of(cell) == "number").reduce(|all, next| all && next);
            Column { width: lengths.fold(6, usize::max), name, is_numeric: is_numeric.unwrap_or(false) }
        };
        let counted =
            |status: &'static Status| (status, rows.iter().filter(|row| status.holds_for(**row)).count());
        Self {
            total,
            statuses: statuses
                .0
                .iter()
                .map(counted)
                .filter(|(status, rows)| *rows > 0 || !status.is_rare())
                .collect(),
            columns: (0..all_columns.min(SHOWN_COLUMNS)).map(column).collect(),
            all_columns,
        }
    }

    /// Of the two columns that number the rows, in characters.
    fn number_width(&self) -> usize {
        count(self.total).len().max(4)
    }
}

pub async fn head(State(app): State<App>, Query(file): Query<RunFile>) -> Result<Response, Refusal> {
    let Some((replay, traced)) = file.find(&app) else { return Ok(NoContent.into_response()) };
    off_thread(move || Head::of(&replay, Statuses::in_file(&traced.report)).into_response()).await
}

#[derive(Deserialize)]
pub struct WantedPage {
    page: usize,
    /// As many as the head has.
    columns: usize,
}

#[derive(Template, WebTemplate)]
#[template(path = "runner/rows.html")]
struct RowsPage {
    /// The rows that pass the filter, in the whole file.
    passing: usize,
    rows: Vec<RowView>,
    statuses: Statuses,
    /// Why the rows cannot be shown.
    problem: Option<String>,
}

impl WantedPage {
    /// How many rows pass, and those of the page.
    fn read(&self, replay: &Replay, passing: Option<&[usize]>) -> Fallible<(usize, Vec<RowView>)> {
        let total = passing.map_or(replay.statuses().len(), <[usize]>::len);
        let positions = (self.page.saturating_mul(PAGE_ROWS)..total).take(PAGE_ROWS);
        let mut rows =
            replay.rows(positions.map(|position| passing.map_or(position, |all| all[position])))?;
        for row in &mut rows {
            row.fields.resize(self.columns.min(SHOWN_COLUMNS), String::new());
            row.fields.iter_mut().for_each(|cell| *cell = shortened(cell, CELL_CHARACTERS));
        }
        Ok((total, rows))
    }
}

pub async fn rows(
    State(app): State<App>,
    Extension(found): Extension<Arc<Found>>,
    Query(file): Query<RunFile>,
    Query(wanted): Query<WantedPage>,
    Query(query): Query<Vec<(String, String)>>,
) -> Result<Response, Refusal> {
    let Some((replay, traced)) = file.find(&app) else { return Ok(NoContent.into_response()) };
    let (filter, pace) = (filter::read(query), Pace::default());
    let _stop = StopOnDrop(Arc::clone(&pace.cancelled));
    let read = move || {
        if filter == RowFilter::default() {
            return wanted.read(&replay, None);
        }
        wanted.read(&replay, Some(&found.passing((file, &replay), filter, &pace)?))
    };
    let read = off_thread(read).await?;
    let problem = read.as_ref().err().map(|error| explained(error));
    let (passing, rows) = read.unwrap_or_default();
    Ok(RowsPage { passing, rows, statuses: Statuses::in_file(&traced.report), problem }.into_response())
}

#[derive(Deserialize)]
pub struct WantedLine {
    line: u64,
}

/// The number of the last row that starts on or above a line of the file.
pub async fn row_on_line(
    State(app): State<App>,
    Query(file): Query<RunFile>,
    Query(WantedLine { line }): Query<WantedLine>,
) -> Result<String, Refusal> {
    let Some((replay, _)) = file.find(&app) else { return Ok(String::new()) };
    off_thread(move || {
        let (mut above, mut below) = (0, replay.statuses().len());
        while above < below {
            let middle = above.midpoint(below);
            let rows = replay.rows([middle]).map_err(|error| Refusal::declined(explained(&error)))?;
            if rows.iter().all(|row| row.line <= line) { above = middle + 1 } else { below = middle }
        }
        Ok(above.max(1).to_string())
    })
    .await?
}
