//! The status bar.

use std::sync::Arc;

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use bxp_engine::diagnostic::Severity;

use super::parts::{count, counted};
use crate::caller::Caller;
use crate::workspace::{RunStatus, Snapshot, Trace};
use crate::{App, command, listener};

/// A state's words and its colour.
type Labelled = (&'static str, &'static str);

#[derive(Template, WebTemplate)]
#[template(path = "shell/status.html")]
pub struct StatusBar {
    snapshot: Arc<Snapshot>,
    config_state: Labelled,
    run_state: Labelled,
    figures: Option<Figures>,
    stderr: String,
    auto_approve: bool,
    listener: listener::Status,
}

struct Figures {
    records: u64,
    rows: u64,
    /// One for each row that a warning is about.
    warnings: u64,
    errors: u64,
    files: usize,
    duration: String,
}

impl Figures {
    fn of(run: &Trace) -> Self {
        let (progress, files) = (run.control.progress(), run.files());
        let findings: Vec<_> = match run.report() {
            Some(report) => report.all_diagnostics().collect(),
            None => files.iter().flat_map(|file| &file.report.diagnostics).collect(),
        };
        let tally = |severity| {
            let found = findings.iter().filter(|finding| finding.severity == severity);
            found.map(|finding| finding.lines.count.max(1)).sum()
        };
        let totals = run.report().map(|report| (report.counts().records, report.rows_out()));
        let (records, rows) = totals.unwrap_or((progress.records, progress.rows));
        let elapsed = run.report().map_or_else(|| run.started.elapsed(), |report| report.elapsed);
        let duration = match elapsed.as_millis() {
            short @ ..1000 => format!("{short} ms"),
            _ => format!("{:.1} s", elapsed.as_secs_f64()),
        };
        let (warnings, errors) = (tally(Severity::Warning), tally(Severity::Error));
        Self { records, rows, warnings, errors, files: files.len(), duration }
    }
}

pub fn run_state(snapshot: &Snapshot) -> Labelled {
    let was_cancelled =
        snapshot.last_run.as_ref().and_then(|run| run.report()).is_some_and(|report| report.cancelled);
    match (snapshot.run.status, snapshot.run.exit_code) {
        (RunStatus::Idle, _) => ("idle", ""),
        (RunStatus::Running, _) => ("running", ""),
        (RunStatus::Done, _) if was_cancelled => ("done - cancelled", "warning"),
        (RunStatus::Done, Some(0)) => ("done - OK", "ok"),
        (RunStatus::Done, Some(2)) => ("done - WARN", "warning"),
        (RunStatus::Done, _) => ("done - ERR", "error"),
        (RunStatus::Error, _) => ("error", "error"),
    }
}

pub fn stderr(snapshot: &Snapshot) -> String {
    let broken_off = snapshot.run.error.clone().filter(|_| snapshot.run.status == RunStatus::Error);
    command::diagnostic_lines(snapshot, Caller::Person)
        .into_iter()
        .chain(broken_off)
        .collect::<Vec<_>>()
        .join("\n")
}

pub async fn bar(State(app): State<App>) -> StatusBar {
    let snapshot = app.workspace.snapshot();
    let config_state = match snapshot.path {
        _ if snapshot.load_error.is_some() || snapshot.syntax_error().is_some() => ("ERROR", "error"),
        Some(_) => ("LOADED", "ok"),
        None => ("IDLE", ""),
    };
    let run = snapshot.last_run.as_deref().filter(|_| snapshot.run.status != RunStatus::Idle);
    StatusBar {
        config_state,
        run_state: run_state(&snapshot),
        figures: run.map(Figures::of),
        stderr: stderr(&snapshot),
        auto_approve: app.agent_control().auto_approve,
        listener: app.listener.status(),
        snapshot,
    }
}
