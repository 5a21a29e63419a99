//! The trace of `--trace` and `--trace-file`: one JSON object a line.

use std::fs::File;
use std::io;
use std::path::Path;

use bxp_engine::diagnostic::{Code, Diagnostic, Fallible};
use bxp_engine::run::{Counts, Event, Output, RowDetail, Run};
use parking_lot::Mutex;
use serde::Serialize;

use super::CallResult;
use crate::console::{Console, Stream, harmless_json};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Line<'a> {
    TemplateStarted { template: &'a str, columns: Vec<&'a String> },
    FileSkipped { file: &'a str },
    FileStarted { file: &'a str },
    Record(&'a RowDetail),
    FileFinished { file: &'a str, counts: Counts, outputs: Vec<String> },
    TemplateFinished { template: &'a str, counts: Counts, outputs: Vec<String> },
    Finding(&'a Diagnostic),
    Finished { counts: Counts, exit_code: u8 },
}

pub struct Trace<'a> {
    stdout: Option<&'a Console>,
    file: Option<(&'a Path, Mutex<Stream<File>>)>,
}

impl<'a> Trace<'a> {
    pub fn new(stdout: Option<&'a Console>) -> Self {
        Self { stdout, file: None }
    }

    pub fn add_file(&mut self, path: &'a Path, config: &Path, run: &Run<'_>) -> Fallible<()> {
        let file = if is_read_by_run(path, config, run) {
            Err(io::Error::other("the run reads that file"))
        } else {
            File::create(path)
        };
        self.file = Some((path, Mutex::new(Stream::new(file.map_err(|error| unwritable(path, &error))?))));
        Ok(())
    }

    pub fn is_on(&self) -> bool {
        self.stdout.is_some() || self.file.is_some()
    }

    pub fn event(&self, event: Event<'_>) {
        if !self.is_on() {
            return;
        }
        let paths =
            |outputs: &[Output]| outputs.iter().map(|output| output.path.display().to_string()).collect();
        self.write(&match event {
            Event::TemplateStarted(template) => Line::TemplateStarted {
                template: &template.id,
                columns: template.output_schema.keys().collect(),
            },
            Event::Skipped { file, .. } => Line::FileSkipped { file },
            Event::FileStarted { file, .. } => Line::FileStarted { file },
            Event::Record(row) => Line::Record(row),
            Event::FileFinished(file) => {
                Line::FileFinished { file: &file.input, counts: file.counts, outputs: paths(&file.outputs) }
            }
            Event::TemplateFinished(report) => Line::TemplateFinished {
                template: &report.id,
                counts: report.counts(),
                outputs: paths(&report.combined),
            },
            _ => return,
        });
    }

    pub fn finding(&self, finding: &Diagnostic) {
        self.write(&Line::Finding(finding));
    }

    pub fn finish(&self, result: &CallResult) -> Fallible<()> {
        self.write(&Line::Finished { counts: result.report.counts(), exit_code: result.exit_code() });
        self.file
            .iter()
            .try_for_each(|(path, file)| file.lock().flush().map_err(|error| unwritable(path, error)))
    }

    fn write(&self, line: &Line<'_>) {
        if self.is_on() {
            let json = serde_json::to_string(line).expect("every key is a string") + "\n";
            let json = harmless_json(&json);
            self.stdout.inspect(|console| console.write(json.as_bytes()));
            self.file.as_ref().inspect(|(_, file)| file.lock().write(json.as_bytes()));
        }
    }
}

/// Whether a slip of the hand has named the config, a map or an input, which the trace would replace.
fn is_read_by_run(path: &Path, config: &Path, run: &Run<'_>) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let read: Vec<_> =
        run.paths().iter().map(AsRef::as_ref).chain([config]).flat_map(Path::canonicalize).collect();
    let patterns = run.config.templates.iter().map(|template| template.file_pattern_in.as_str());
    let is_input = patterns.chain([".zip", ".xlsx"]).any(|pattern| path.to_string_lossy().ends_with(pattern));
    read.iter().any(|other| *other == path || (is_input && Some(&**other) == path.parent()))
}

fn unwritable(path: &Path, error: &io::Error) -> Box<Diagnostic> {
    Diagnostic::error(Code::TraceUnwritable, format!("the trace cannot be written: {error}"))
        .with_hint("give --trace-file another path")
        .in_file(path.to_string_lossy())
        .into()
}
