//! Runs a config, and prints what the flags ask for.

mod debug;
mod json;
mod trace;

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use bxp_engine::config::{self, Loaded};
use bxp_engine::diagnostic::{Code, Diagnostic, Fallible, Severity, count, exit_code};
use bxp_engine::limits;
use bxp_engine::run::{Detail, Event, Report, Run, Storage, narration};

use self::trace::Trace;
use crate::arguments::RunFlags;
use crate::console::{ConfigText, Console};
use crate::metrics;

/// Gives the exit code.
pub fn run(flags: &RunFlags, console: &Console) -> u8 {
    let started = Instant::now();
    let (text, loaded) = match read_config(&flags.config) {
        Ok(text) => {
            let loaded = config::load(&text);
            (text, loaded)
        }
        Err(error) => (String::new(), Loaded { diagnostics: vec![*error], ..Loaded::default() }),
    };
    let name = flags.config.to_string_lossy();
    let config = ConfigText { name: &name, text: &text, document: loaded.document.as_ref() };
    let mut session =
        Session { flags, console, config, trace: Trace::new(flags.prints_trace().then_some(console)) };

    let mut run = Run::new(
        &loaded.config,
        flags.config.parent().unwrap_or(Path::new("")),
        if flags.dry_run { Storage::DryRun } else { Storage::Disk },
    );
    (run.template, run.data_dir, run.fresh) = (flags.template.as_deref(), flags.data.as_deref(), flags.fresh);
    run.config_file = Some(&flags.config);

    let mut result = CallResult::default();
    result.counted.extend(loaded.for_run(run.template).cloned());
    if flags.check_fs > 0 && !loaded.has_errors() {
        let found = config::check_files(&loaded, run.folder, Duration::from_secs(flags.check_fs.into()));
        let errors: Vec<_>;
        (errors, result.uncounted) = found.into_iter().partition(Diagnostic::is_error);
        result.counted.extend(errors);
    }
    // Only a config that loads tells which files the trace must not replace.
    if let Some(path) = flags.trace_file.as_ref().filter(|_| !loaded.has_errors()) {
        result.counted.extend(session.trace.add_file(path, &flags.config, &run).err().map(|error| *error));
    }
    session.show(result.counted.iter().chain(&result.uncounted));
    if result.count(Severity::Error) == 0 {
        result.report = session.execute(run);
    }
    result.elapsed = started.elapsed();
    session.conclude(result)
}

fn read_config(path: &Path) -> Fallible<String> {
    let mut text = String::new();
    // One byte past the limit lets the loader refuse it in its own words.
    let read = File::open(path)
        .and_then(|file| file.take(limits::CONFIG_BYTES as u64 + 1).read_to_string(&mut text));
    read.map(|_| text).map_err(|error| {
        let hint = match error.kind() {
            ErrorKind::InvalidData => "save it as UTF-8",
            ErrorKind::PermissionDenied => "check its permissions",
            _ => "name the config file with --config PATH; --help shows what else there is",
        };
        let unreadable =
            Diagnostic::error(Code::ConfigUnreadable, format!("the config cannot be read: {error}"));
        unreadable.in_file(path.to_string_lossy()).with_hint(hint).into()
    })
}

/// All that came of one call.
#[derive(Default)]
struct CallResult {
    /// Findings from outside the run itself.
    counted: Vec<Diagnostic>,
    /// The warnings of `--check-fs`, which leave the exit code alone.
    uncounted: Vec<Diagnostic>,
    report: Report,
    elapsed: Duration,
}

impl CallResult {
    fn count(&self, severity: Severity) -> usize {
        count(self.counted.iter().chain(self.report.all_diagnostics()), severity)
    }

    fn stopped_early(&self) -> bool {
        self.report.templates.is_empty() || self.report.cancelled
    }

    fn exit_code(&self) -> u8 {
        exit_code(self.counted.iter().chain(self.report.all_diagnostics()))
    }
}

struct Session<'a> {
    flags: &'a RunFlags,
    console: &'a Console,
    config: ConfigText<'a>,
    trace: Trace<'a>,
}

impl Session<'_> {
    fn execute(&self, run: Run<'_>) -> Report {
        let debug = self.flags.debugs_lines().then(|| debug::Lines::new(self.console, run.config));
        let observer = |event: Event<'_>| {
            self.trace.event(event);
            debug.as_ref().inspect(|debug| debug.event(event));
            match event {
                Event::Record(_) => return,
                Event::StageFinished { diagnostics, .. } => self.show(diagnostics),
                Event::FileFinished(file) => self.show(&file.diagnostics),
                Event::TemplateFinished(template) => self.show(&template.diagnostics),
                _ => {}
            }
            if self.flags.prints_progress() {
                narration::event(event, self.flags.dry_run, self.console);
            }
            if matches!(event, Event::FileStarted { .. } | Event::WorkbookOpened { .. }) {
                self.console.flush();
            }
        };
        let detail = match (self.trace.is_on(), self.flags.debugs_lines()) {
            (true, _) => Detail::All,
            (false, true) => Detail::Problems,
            (false, false) => Detail::None,
        };
        let run = Run { observer: Some(&observer), detail, ..run };
        let report = self.console.watch(&run.control, !self.flags.quiet, || run.execute());
        // Findings on archives and workbooks came with their stage. No event tells of an unknown template.
        if report.templates.is_empty() && !report.cancelled {
            self.show(&report.diagnostics);
        }
        report
    }

    fn show<'d>(&self, findings: impl IntoIterator<Item = &'d Diagnostic>) {
        for finding in findings {
            self.trace.finding(finding);
            if !self.flags.prints_json() && (finding.is_error() || !self.flags.quiet) {
                self.console.report(finding, Some(self.config));
            }
        }
    }

    fn conclude(self, mut result: CallResult) -> u8 {
        if result.report.cancelled && result.count(Severity::Error) == 0 {
            let cancelled = Diagnostic::error(Code::RunCancelled, "the run was cancelled before its end");
            self.show([&cancelled]);
            result.counted.push(cancelled);
        }
        if let Err(error) = self.trace.finish(&result) {
            self.show([&*error]);
            result.counted.push(*error);
        }
        if self.flags.prints_json() {
            json::print(&result, self.config, self.console);
        } else if self.flags.prints_progress() {
            let [errors, warnings] = [Severity::Error, Severity::Warning].map(|it| result.count(it));
            narration::overall(&result.report, errors, warnings, result.elapsed, self.console);
        }
        if let Some(metrics) = metrics::line(result.elapsed).filter(|_| !result.stopped_early()) {
            self.console.complain(&metrics);
        }
        result.exit_code()
    }
}
