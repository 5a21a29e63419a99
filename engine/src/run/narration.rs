//! The progress and summary lines. Scripts match them, so their wording is fixed.

use std::fmt::Display;
use std::time::Duration;

use super::{DateRange, Event, Output, Report, Stage};
use crate::diagnostic::{Diagnostic, Severity, count};
use crate::ledger::Summary;

/// Where the lines go.
pub trait Transcript {
    fn say(&self, line: impl Display);
}

pub fn event(event: Event<'_>, is_dry_run: bool, transcript: &impl Transcript) {
    let written = |outputs: &[Output]| {
        for Output { path, rows, .. } in outputs {
            let (verb, plural) =
                (if is_dry_run { "would write" } else { "wrote" }, if *rows == 1 { "" } else { "s" });
            transcript.say(format_args!("  {verb} '{}' ({rows} row{plural})", path.display()));
        }
    };
    match event {
        Event::StageStarted(Stage::Archives) => heading("unpacking zip archives", transcript),
        Event::StageStarted(Stage::Workbooks) => heading("preparing work environment", transcript),
        Event::Unpacked { archive, members } => {
            transcript.say(format_args!("  unpacked '{archive}' ({members} members)"))
        }
        Event::WorkbookOpened { workbook } => transcript.say(format_args!("converting '{workbook}'")),
        Event::StageFinished { diagnostics, elapsed } => {
            summary(&Vec::from_iter(diagnostics), elapsed, transcript)
        }
        Event::TemplateStarted(template) => heading(&format!("template: {}", template.id), transcript),
        Event::NoInputs { template, folder } => {
            transcript.say(format_args!("No input files for template '{}' in '{folder}'", template.id));
        }
        Event::Skipped { file, for_combined: false } => {
            transcript.say(format_args!("  skipping '{file}' (output exists)"))
        }
        Event::Skipped { file, for_combined: true } => {
            transcript.say(format_args!("  skipping per-file '{file}' (exists; combined still being built)"));
        }
        Event::FileStarted { file, range: None } => transcript.say(format_args!("processing '{file}'")),
        Event::FileStarted { file, range: Some(DateRange { first, last }) } => {
            transcript.say(format_args!("processing '{file}' with date range from {first} to {last}"));
        }
        Event::Record(_) => {}
        Event::FileFinished(file) => {
            written(&file.outputs);
            if file.failed() && file.counts.rows > 0 {
                transcript.say(format_args!(
                    "  failed: the rows counted for it ({}) were dropped",
                    file.counts.rows
                ));
            }
            activities(file.summary.as_ref(), transcript);
        }
        Event::TemplateFinished(template) => {
            written(&template.combined);
            activities(template.summary.as_ref(), transcript);
            if !template.files.is_empty() {
                transcript.say(template.counts());
            }
            summary(&Vec::from_iter(template.all_diagnostics()), template.elapsed, transcript);
        }
    }
}

/// The total of records comes first: scripts expect the figures both right under the heading and last.
pub fn overall(
    report: &Report,
    errors: usize,
    warnings: usize,
    elapsed: Duration,
    transcript: &impl Transcript,
) {
    if report.templates.len() > 1 {
        transcript.say("");
        transcript.say(format_args!("all {}", report.counts()));
    }
    heading("overall summary", transcript);
    transcript.say(figures(errors, warnings, elapsed));
}

fn activities(summary: Option<&Summary>, transcript: &impl Transcript) {
    summary.into_iter().flat_map(Summary::lines).for_each(|line| transcript.say(format_args!("  {line}")));
}

fn heading(title: &str, transcript: &impl Transcript) {
    transcript.say("");
    transcript.say(format_args!("=== {title} ==="));
}

fn summary(findings: &[&Diagnostic], elapsed: Duration, transcript: &impl Transcript) {
    let [errors, warnings] =
        [Severity::Error, Severity::Warning].map(|it| count(findings.iter().copied(), it));
    transcript.say(format_args!("summary: {}", figures(errors, warnings, elapsed)));
}

fn figures(errors: usize, warnings: usize, elapsed: Duration) -> String {
    let (errors, seconds, milliseconds) = (errors.min(1), elapsed.as_secs(), elapsed.subsec_millis());
    format!("errors:{errors} warnings:{warnings} time:{seconds}.{milliseconds:03}s")
}
