//! What a template of the draft would write, with the cells that the last edit changed.

use std::sync::Arc;

use askama::Template;
use askama_web::WebTemplate;
use axum::Json;
use axum::extract::State;
use bxp_engine::config::{TEMPLATES, template_of};
use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::run::Counts;
use serde::Deserialize;

use crate::App;
use crate::pages::coverage::UnmatchedRows;
use crate::pages::off_thread;
use crate::pages::parts::{Findings, count, counted, file_name, json, kind_of};
use crate::preview::{Excerpt, Obstacle, Preview, PreviewPass};
use crate::refusal::Refusal;
use crate::workspace::Snapshot;

const FINDINGS_SHOWN: usize = 5;

#[derive(Deserialize)]
pub struct Chosen {
    template: Option<String>,
}

#[derive(Template, WebTemplate)]
#[template(path = "config/output.html")]
pub struct OutputView {
    templates: Vec<String>,
    id: String,
    body: Body,
}

enum Body {
    NoTemplate {
        can_add: bool,
    },
    /// The first error, to go to.
    HasErrors(Option<Diagnostic>),
    MayNotRead(Diagnostic),
    Reading,
    Rows(Box<Rows>),
}

struct Rows {
    outcome: Arc<PreviewPass>,
    counts: Counts,
    /// The inputs that fail, and of which nothing is therefore written.
    failing: usize,
    findings: Vec<Diagnostic>,
    unmatched: UnmatchedRows,
    table: Table,
}

#[derive(Default)]
struct Table {
    headers: Vec<String>,
    lines: Vec<OutputLine>,
    changed_cells: usize,
    added_rows: usize,
    dropped_rows: usize,
}

struct OutputLine {
    /// Given where it is not that of the line before.
    file: Option<String>,
    number: u64,
    is_new: bool,
    /// Its file fails.
    is_unwritten: bool,
    /// Each with what it was, if it has changed.
    cells: Vec<(String, Option<String>)>,
}

pub async fn preview_of(
    app: &App,
    snapshot: &Arc<Snapshot>,
    id: &str,
) -> Result<Result<Arc<Preview>, Obstacle>, Refusal> {
    let (app, snapshot, id) = (app.clone(), Arc::clone(snapshot), id.to_owned());
    off_thread(move || app.previews.of(&snapshot, &id)).await
}

pub async fn show(State(app): State<App>, Json(chosen): Json<Chosen>) -> Result<OutputView, Refusal> {
    let snapshot = app.workspace.snapshot();
    let templates: Vec<_> = snapshot.draft.loaded.template_ids().map(str::to_owned).collect();
    let wishes = [chosen.template.as_deref(), snapshot.selected_template()];
    let wished = wishes.into_iter().flatten().find_map(|wish| templates.iter().find(|id| *id == wish));
    let Some(id) = wished.or(templates.first()).cloned() else {
        let can_add = snapshot.document().is_some_and(|document| document.node(&[TEMPLATES]).is_some());
        return Ok(OutputView { templates, id: String::new(), body: Body::NoTemplate { can_add } });
    };
    let body = match preview_of(&app, &snapshot, &id).await? {
        Err(Obstacle::HasErrors) => {
            let stops_it =
                |own: &&Diagnostic| own.is_error() && template_of(own).is_none_or(|owner| owner == id);
            Body::HasErrors(snapshot.findings.iter().find(stops_it).cloned())
        }
        Err(Obstacle::MayNotRead(reason)) => Body::MayNotRead(*reason),
        Ok(preview) => match preview.soon().await {
            Some(outcome) => Body::Rows(Box::new(Rows::of(outcome, preview.before.as_deref()))),
            None => Body::Reading,
        },
    };
    Ok(OutputView { templates, id, body })
}

impl Rows {
    fn of(outcome: Arc<PreviewPass>, before: Option<&Excerpt>) -> Self {
        let mut findings: Vec<_> = outcome.findings().cloned().collect();
        findings.sort_by_key(|finding| finding.severity);
        findings.truncate(FINDINGS_SHOWN);
        findings.iter_mut().for_each(shorten_file);
        Self {
            counts: Counts { rows: outcome.report.rows_out(), ..outcome.report.counts() },
            failing: outcome.files().filter(|file| file.failed()).count(),
            findings,
            unmatched: UnmatchedRows::new(&outcome.template.id, outcome.files()),
            table: Table::of(&outcome, before),
            outcome,
        }
    }
}

pub fn shorten_file(finding: &mut Diagnostic) {
    finding.file = finding.file.as_deref().map(|input| file_name(input).to_owned());
}

impl Table {
    fn of(outcome: &PreviewPass, before: Option<&Excerpt>) -> Self {
        let Excerpt { output_headers, records, .. } = &*outcome.excerpt;
        let mut table = Self { headers: output_headers.clone(), ..Self::default() };
        let column_before = |header| before?.output_headers.iter().position(|own| own == header);
        let columns_before: Vec<_> = output_headers.iter().map(column_before).collect();
        let mut last_file = outcome.replays().nth(1).is_some().then_some("");
        for (file, record) in records {
            let mut earlier = before.into_iter().flat_map(|before| &before.records);
            let earlier = earlier
                .find(|(own, row)| own == file && row.line == record.line && row.index == record.index);
            let earlier = earlier.map(|(_, row)| &row.outputs);
            table.dropped_rows += earlier.map_or(0, |rows| rows.len().saturating_sub(record.outputs.len()));
            for (index, cells) in record.outputs.iter().enumerate() {
                let was = earlier.and_then(|rows| rows.get(index));
                let cells = cells.iter().zip(&columns_before).map(|(cell, column)| {
                    let was =
                        was.map(|was| column.and_then(|column| was.get(column)).cloned().unwrap_or_default());
                    (cell.clone(), was.filter(|was| was != cell))
                });
                let is_another_file =
                    last_file.as_mut().is_some_and(|last| std::mem::replace(last, file) != file);
                table.lines.push(OutputLine {
                    file: is_another_file.then(|| file_name(file).to_owned()),
                    number: record.line,
                    is_unwritten: outcome.files().any(|own| own.input == *file && own.failed()),
                    is_new: earlier.is_some() && was.is_none(),
                    cells: cells.collect(),
                });
            }
        }
        table.added_rows = table.lines.iter().filter(|line| line.is_new).count();
        table.changed_cells =
            table.lines.iter().flat_map(|line| &line.cells).filter(|(_, was)| was.is_some()).count();
        if outcome.template.target.is_some() {
            table.drop_unused_columns();
        }
        table
    }

    /// An activity has many fields, and a template sets few.
    fn drop_unused_columns(&mut self) {
        for column in (0..self.headers.len()).rev() {
            if self.lines.iter().all(|line| line.cells[column] == (String::new(), None)) {
                self.headers.remove(column);
                self.lines.iter_mut().for_each(|line| drop(line.cells.remove(column)));
            }
        }
    }

    /// How a column's header is aligned.
    fn kind_of_column(&self, column: usize) -> &'static str {
        let mut cells = self.lines.iter().map(|line| &line.cells[column].0);
        cells.find(|cell| !cell.is_empty()).map_or("", |cell| kind_of(cell))
    }
}
