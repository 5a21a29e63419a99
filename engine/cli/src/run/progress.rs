//! The progress and summary lines. Scripts match them, so their wording is fixed.

use std::time::Duration;

use bxp_engine::diagnostic::{Diagnostic, Severity};
use bxp_engine::run::{DateRange, Event, Output, Stage};

use super::{Outcome, count};
use crate::console::Console;

pub fn event(event: Event<'_>, is_dry_run: bool, console: &Console) {
    let written = |outputs: &[Output]| {
        for Output { path, rows, .. } in outputs {
            let (verb, plural) =
                (if is_dry_run { "would write" } else { "wrote" }, if *rows == 1 { "" } else { "s" });
            console.say(format_args!("  {verb} '{}' ({rows} row{plural})", path.display()));
        }
    };
    match event {
        Event::StageStarted(Stage::Archives) => heading("unpacking zip archives", console),
        Event::StageStarted(Stage::Workbooks) => heading("preparing work environment", console),
        Event::Unpacked { archive, members } => {
            console.say(format_args!("  unpacked '{archive}' ({members} members)"))
        }
        Event::WorkbookOpened { workbook } => console.say(format_args!("converting '{workbook}'")),
        Event::StageFinished { diagnostics, elapsed } => {
            summary(&Vec::from_iter(diagnostics), elapsed, console)
        }
        Event::TemplateStarted(template) => heading(&format!("template: {}", template.id), console),
        Event::NoInputs { template, folder } => {
            console.say(format_args!("No input files for template '{}' in '{folder}'", template.id));
        }
        Event::Skipped { file, for_combined: false } => {
            console.say(format_args!("  skipping '{file}' (output exists)"))
        }
        Event::Skipped { file, for_combined: true } => {
            console.say(format_args!("  skipping per-file '{file}' (exists; combined still being built)"));
        }
        Event::FileStarted { file, range: None } => console.say(format_args!("processing '{file}'")),
        Event::FileStarted { file, range: Some(DateRange { first, last }) } => {
            console.say(format_args!("processing '{file}' with date range from {first} to {last}"));
        }
        Event::Record(_) => {}
        Event::FileFinished(file) => written(&file.outputs),
        Event::TemplateFinished(template) => {
            written(&template.combined);
            if !template.files.is_empty() {
                console.say(template.counts());
            }
            summary(&Vec::from_iter(template.all_diagnostics()), template.elapsed, console);
        }
    }
}

/// The total of records comes first: scripts expect the figures both right under the heading and last.
pub fn overall(outcome: &Outcome, console: &Console) {
    if outcome.report.templates.len() > 1 {
        console.say("");
        console.say(format_args!("all {}", outcome.report.counts()));
    }
    heading("overall summary", console);
    console.say(figures(outcome.count(Severity::Error), outcome.count(Severity::Warning), outcome.elapsed));
}

fn heading(title: &str, console: &Console) {
    console.say("");
    console.say(format_args!("=== {title} ==="));
}

fn summary(findings: &[&Diagnostic], elapsed: Duration, console: &Console) {
    let [errors, warnings] =
        [Severity::Error, Severity::Warning].map(|it| count(findings.iter().copied(), it));
    console.say(format_args!("summary: {}", figures(errors, warnings, elapsed)));
}

fn figures(errors: usize, warnings: usize, elapsed: Duration) -> String {
    let (errors, seconds, milliseconds) = (errors.min(1), elapsed.as_secs(), elapsed.subsec_millis());
    format!("errors:{errors} warnings:{warnings} time:{seconds}.{milliseconds:03}s")
}
