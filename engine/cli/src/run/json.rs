//! The document that `--debug=json` prints.

use std::num::NonZero;
use std::time::Duration;

use bxp_engine::diagnostic::Severity;
use bxp_engine::document::position_of;
use bxp_engine::ledger;
use bxp_engine::run::{Counts, TemplateReport};
use serde::Serialize;

use super::{CallResult, count};
use crate::console::{ConfigText, Console, harmless_json};

#[derive(Serialize)]
struct Document<'a> {
    fatal: bool,
    templates: Vec<Summary<'a>>,
    overall: Summary<'a>,
    messages: Vec<String>,
    notes: Vec<String>,
}

#[derive(Default, Serialize)]
struct Summary<'a> {
    id: &'a str,
    files: usize,
    rows_in: u64,
    rows_out: u64,
    warnings: usize,
    errors: usize,
    time_ms: u128,
    written: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    refused: Option<NonZero<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    merged: Option<NonZero<u64>>,
    skipped: u64,
    unmatched: u64,
    outside_dates: u64,
    notes: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    activities: Vec<Activities<'a>>,
}

/// What one input of a template with a target comes to.
#[derive(Serialize)]
struct Activities<'a> {
    file: &'a str,
    summary: &'a ledger::Summary,
}

impl<'a> Summary<'a> {
    fn new(
        id: &'a str,
        templates: &[TemplateReport],
        elapsed: Duration,
        count: impl Fn(Severity) -> usize,
    ) -> Self {
        let Counts { records, written, refused, merged, skipped, unmatched, outside_dates, .. } =
            templates.iter().map(TemplateReport::counts).sum();
        let files = || templates.iter().flat_map(|template| &template.files);
        Self {
            id,
            files: files().count(),
            rows_in: records,
            rows_out: files().filter(|file| !file.failed()).map(|file| file.counts.rows).sum(),
            warnings: count(Severity::Warning),
            errors: count(Severity::Error).min(1),
            time_ms: elapsed.as_millis(),
            written,
            refused: NonZero::new(refused),
            merged: NonZero::new(merged),
            skipped,
            unmatched,
            outside_dates,
            notes: count(Severity::Note),
            activities: Vec::new(),
        }
    }

    fn of_template(template: &'a TemplateReport) -> Self {
        let count = |severity| count(template.all_diagnostics(), severity);
        let files = template.files.iter();
        let activities =
            files.filter_map(|file| Some(Activities { file: &file.input, summary: file.summary.as_ref()? }));
        Self {
            activities: activities.collect(),
            ..Self::new(&template.id, std::slice::from_ref(template), template.elapsed, count)
        }
    }
}

pub fn print(result: &CallResult, config: ConfigText<'_>, console: &Console) {
    let lines = |are_notes: bool| {
        (result.counted.iter().chain(&result.uncounted).chain(result.report.all_diagnostics()))
            .filter(|finding| (finding.severity == Severity::Note) == are_notes)
            .map(|finding| finding.one_line(config.name, position_of(finding, config.document)))
            .collect()
    };
    let (fatal, reports) = (result.stopped_early(), &result.report.templates);
    let (templates, overall) = if fatal {
        (Vec::new(), Summary { id: "*", errors: 1, ..Summary::default() })
    } else {
        let overall = Summary::new("*", reports, result.elapsed, |severity| result.count(severity));
        (reports.iter().map(Summary::of_template).collect(), overall)
    };
    let document = Document { fatal, templates, overall, messages: lines(false), notes: lines(true) };
    let json = serde_json::to_string_pretty(&document).expect("it holds only numbers and strings") + "\n";
    console.write(harmless_json(&json).as_bytes());
}
