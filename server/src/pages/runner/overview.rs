//! The run as a whole: its controls, `FILES`, and the report on the chosen file.

use std::path::Path;
use std::sync::Arc;

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::{Query, State};
use bxp_engine::config::{TEMPLATES, inherited_text};
use bxp_engine::diagnostic::{self, Code, Diagnostic, Severity};
use bxp_engine::ledger::Summary;
use bxp_engine::run::{FileReport, Output, Report, TemplateReport};
use serde::Deserialize;

use super::off_thread;
use super::status::Statuses;
use crate::App;
use crate::pages::coverage::UnmatchedRows;
use crate::pages::import::figures::{activities, money, quantity};
use crate::pages::parts::{Findings, count, counted, file_name, json};
use crate::refusal::Refusal;
use crate::workspace::{RunMode, Snapshot, Trace, TracedFile, explained};

#[derive(Deserialize)]
pub struct Choice {
    /// A file's place in the run.
    file: Option<usize>,
    /// Else its [`File::key`].
    key: Option<String>,
}

struct File {
    place: usize,
    traced: Arc<TracedFile>,
}

impl File {
    /// The same from one run to the next.
    fn key(&self) -> String {
        format!("{}/{}", self.traced.template, self.traced.report.input)
    }

    fn name(&self) -> &str {
        file_name(&self.traced.report.input)
    }

    fn findings(&self, severity: Severity) -> usize {
        diagnostic::count(&self.traced.report.diagnostics, severity)
    }

    /// Without its own name, which stands above them.
    fn diagnostics(&self) -> Vec<Diagnostic> {
        let FileReport { input, diagnostics, .. } = &self.traced.report;
        let mut findings = diagnostics.clone();
        findings.iter_mut().for_each(|finding| drop(finding.file.take_if(|file| file == input)));
        findings.sort_by_key(|finding| finding.severity);
        findings
    }

    fn is_about_expression(&self, finding: &Diagnostic) -> bool {
        let replay = self.traced.report.replay.iter();
        replay.flat_map(|replay| replay.template().formulas()).any(|formula| formula.path == finding.path)
    }

    fn was_cancelled(&self) -> bool {
        self.traced.report.diagnostics.iter().any(|finding| finding.code == Code::RunCancelled)
    }

    fn has_rows(&self) -> bool {
        self.traced.report.replay.as_ref().is_some_and(|replay| !replay.statuses().is_empty())
    }

    fn unmatched(&self) -> UnmatchedRows {
        UnmatchedRows::new(&self.traced.template, [&self.traced.report])
    }

    /// Why its rows cannot be read again.
    fn change(&self) -> Option<String> {
        let error = self.traced.report.replay.as_ref()?.rows([0]).err()?;
        Some(explained(&error))
    }
}

#[derive(Template, WebTemplate)]
#[template(path = "runner/overview.html")]
pub struct Overview {
    snapshot: Arc<Snapshot>,
    /// The last run, if it was of the open config.
    run: Option<Arc<Trace>>,
    files: Vec<File>,
    chosen: usize,
    input_change: Option<String>,
}

impl Overview {
    fn new(snapshot: Arc<Snapshot>, choice: &Choice) -> Self {
        let run = snapshot.last_run.clone().filter(|run| run.path == snapshot.path);
        let traced = run.iter().flat_map(|run| run.files());
        let files: Vec<_> = traced.enumerate().map(|(place, traced)| File { place, traced }).collect();
        let by_key = || files.iter().position(|file| Some(file.key()) == choice.key);
        let chosen = choice.file.filter(|place| *place < files.len()).or_else(by_key).unwrap_or(0);
        Self { input_change: files.get(chosen).and_then(File::change), snapshot, run, files, chosen }
    }

    fn file(&self) -> Option<&File> {
        self.files.get(self.chosen)
    }

    /// Each template's id, and what the drop-down says of it. One with errors is listed too.
    fn templates(&self) -> Vec<(&str, String)> {
        let Some(root) = self.snapshot.document().map(|document| document.root()) else { return Vec::new() };
        let entries = root.entries_of(TEMPLATES).iter().map(|node| {
            let text = |key| inherited_text(root, node, key).filter(|text| !text.is_empty());
            let inputs = || {
                let folder = text("data_dir").unwrap_or(".").trim_end_matches('/');
                format!("{folder}/*{}", text("file_pattern_in").unwrap_or_default())
            };
            (node.name(), text("description").map_or_else(inputs, str::to_owned))
        });
        entries.collect()
    }

    fn is_under_way(&self, mode: RunMode) -> bool {
        self.snapshot.is_running() && self.snapshot.run.mode == mode
    }

    fn is_cancelling(&self) -> bool {
        self.snapshot.last_run.as_ref().is_some_and(|run| run.control.is_cancelled())
    }

    fn is_outdated(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.draft.text != self.snapshot.draft.text)
    }

    /// Why the last attempt did not start, or broke off.
    fn breakdown(&self) -> Option<&String> {
        self.snapshot.run.error.as_ref().filter(|_| self.snapshot.run.exit_code.is_none())
    }

    /// A run may end while this is drawn. Its report then waits, so as not to stand beside an earlier list of files.
    fn report(&self) -> Option<&Report> {
        self.run.as_ref()?.report().filter(|_| !self.snapshot.is_running())
    }

    fn template_reports(&self) -> impl Iterator<Item = &TemplateReport> {
        self.report().into_iter().flat_map(|report| &report.templates)
    }

    /// Those that belong to no one file.
    fn run_findings(&self) -> Vec<Diagnostic> {
        let own = self.report().into_iter().flat_map(|report| &report.diagnostics);
        own.chain(self.template_reports().flat_map(|template| &template.diagnostics)).cloned().collect()
    }

    fn without_inputs(&self) -> Vec<&str> {
        let idle = self.template_reports().filter(|template| template.files.is_empty());
        idle.map(|template| template.id.as_str()).collect()
    }

    fn chosen_template(&self) -> Option<&TemplateReport> {
        let id = &self.file()?.traced.template;
        self.template_reports().find(|template| template.id == *id)
    }

    /// The chosen file's, then its template's combined ones.
    fn outputs(&self) -> Vec<&Output> {
        let own = self.file().into_iter().flat_map(|file| &file.traced.report.outputs);
        own.chain(self.chosen_template().into_iter().flat_map(|template| &template.combined)).collect()
    }

    fn summaries(&self) -> Vec<(&'static str, &Summary)> {
        let own = self.file().and_then(|file| file.traced.report.summary.as_ref());
        let combined = self.chosen_template().and_then(|template| template.summary.as_ref());
        let titled = [("Activities", own), ("All files of the template", combined)];
        titled.into_iter().filter_map(|(title, summary)| Some((title, summary?))).collect()
    }

    fn has_written(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.mode == RunMode::Full)
    }

    fn within_folder(&self, path: &Path) -> String {
        path.strip_prefix(self.snapshot.folder()).unwrap_or(path).display().to_string()
    }
}

/// A share of the records that were read.
struct RecordShare {
    class: &'static str,
    label: &'static str,
    records: u64,
    /// The records of the shares before it.
    start: u64,
}

fn record_shares(report: &FileReport) -> Vec<RecordShare> {
    let (counts, converted) = (report.counts, Statuses::in_file(report).0[0]);
    let mut end = 0;
    let share = |(class, label, records)| {
        end += records;
        RecordShare { class, label, records, start: end - records }
    };
    let all = [
        (converted.name, converted.label, counts.written),
        ("skipped", "skipped by a rule", counts.skipped),
        ("unmatched", "matched no rule", counts.unmatched),
        ("outside", "outside the dates", counts.outside_dates),
    ];
    let refused = Some(("warned", "left out", counts.refused)).filter(|_| counts.refused > 0);
    let merged = Some(("merged", "merged into another", counts.merged)).filter(|_| counts.merged > 0);
    all.into_iter().chain(merged).chain(refused).map(share).collect()
}

pub async fn show(State(app): State<App>, Query(choice): Query<Choice>) -> Result<Overview, Refusal> {
    off_thread(move || Overview::new(app.workspace.snapshot(), &choice)).await
}
