//! Runs work on a snapshot, on a thread of their own, so the draft stays open to everyone meanwhile.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use bxp_engine::config::{TEMPLATES, Template, inherited_text};
use bxp_engine::diagnostic::{Code, Diagnostic};
use bxp_engine::document::{Document, Node};
use bxp_engine::ledger::Target;
use bxp_engine::run::{self, Control, FileReport, Report, Run, Storage};
use parking_lot::{Mutex, RwLock};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Draft, Snapshot, Workspace, resolve};
use crate::events::Event;
use crate::refusal::Refusal;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RunStatus {
    #[default]
    Idle,
    Running,
    Done,
    // The run could not start, or broke off.
    Error,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RunMode {
    #[default]
    None,
    Dry,
    Full,
}

/// A load sets it back to idle.
#[derive(Clone, Debug, Default)]
pub struct RunState {
    pub status: RunStatus,
    pub mode: RunMode,
    pub exit_code: Option<u8>,
    /// Why the run is not a clean one.
    pub error: Option<String>,
}

/// One template's work on one input.
pub struct TracedFile {
    pub template: String,
    pub report: FileReport,
}

fn traced(template: &str, report: &FileReport) -> Arc<TracedFile> {
    Arc::new(TracedFile { template: template.to_owned(), report: report.clone() })
}

/// A run, under way or ended.
pub struct Trace {
    /// Tells one run from the next.
    pub id: u64,
    pub mode: RunMode,
    /// The config, and its text as it was run.
    pub path: Option<PathBuf>,
    pub draft: Arc<Draft>,
    pub started: Instant,
    /// Gives the progress, and cancels.
    pub control: Arc<Control>,
    /// What it reads that an agent may see only once it is shared.
    pub(super) private_reads: Vec<PathBuf>,
    files: RwLock<Vec<Arc<TracedFile>>>,
    report: OnceLock<Report>,
    ending: OnceLock<RunState>,
}

impl Trace {
    pub fn new(id: u64, mode: RunMode, snapshot: &Snapshot) -> Self {
        let (draft, started) = (Arc::clone(&snapshot.draft), Instant::now());
        let (control, files, report, ending) = Default::default();
        let (path, private_reads) =
            (snapshot.path.clone(), snapshot.private_reads(snapshot.templates_to_run(mode)));
        Self { id, mode, path, draft, started, control, private_reads, files, report, ending }
    }

    /// Those that are finished, in the order of the run.
    pub fn files(&self) -> Vec<Arc<TracedFile>> {
        self.files.read().clone()
    }

    /// `None` until the run has ended. Its diagnostics start with the config's own.
    pub fn report(&self) -> Option<&Report> {
        self.report.get()
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.report().into_iter().flat_map(Report::all_diagnostics)
    }

    /// Converts on the calling thread.
    pub fn execute(&self, snapshot: &Snapshot) -> &Report {
        let loaded = &self.draft.loaded;
        let template = Mutex::new(String::new());
        let observer = |event: run::Event<'_>| match event {
            run::Event::TemplateStarted(started) => template.lock().clone_from(&started.id),
            run::Event::FileFinished(report) => self.files.write().push(traced(&template.lock(), report)),
            _ => {}
        };
        let mut report = if snapshot.templates_to_run(self.mode).is_empty() {
            Report::default()
        } else {
            let storage = if self.mode == RunMode::Full { Storage::Disk } else { Storage::DryRun };
            let control = Arc::clone(&self.control);
            Run { keep_rows: true, control, observer: Some(&observer), ..snapshot.run_on(storage) }.execute()
        };
        report.diagnostics.splice(..0, loaded.for_run(snapshot.selected_template()).cloned());
        if snapshot.selected_template().is_none() {
            snapshot.doubt_left_overs(&mut report);
        }
        self.finish(report)
    }

    fn finish(&self, report: Report) -> &Report {
        // A template may add to its files' reports when it has seen them all.
        let templates = report.templates.iter();
        *self.files.write() = templates
            .flat_map(|template| template.files.iter().map(|file| traced(&template.id, file)))
            .collect();
        self.report.get_or_init(|| report)
    }
}

impl Snapshot {
    /// A dry run takes the templates that are sound. A full run, like `bxp-cli`, writes nothing while the
    /// config has an error.
    pub fn templates_to_run(&self, mode: RunMode) -> Vec<&Arc<Template>> {
        let loaded = &self.draft.loaded;
        let is_selected = |template: &Template| self.selected_template().is_none_or(|id| template.id == id);
        let may_run = mode != RunMode::Full || !loaded.has_errors();
        loaded.config.templates.iter().filter(|template| may_run && is_selected(template)).collect()
    }

    /// A dry run leaves out the templates with errors, so those after them read what an earlier run wrote.
    fn doubt_left_overs(&self, report: &mut Report) {
        let Some(root) = self.document().map(Document::root) else { return };
        let mut left_out: Vec<&Node> = Vec::new();
        for node in root.entries_of(TEMPLATES) {
            let Some(template) = report.templates.iter_mut().find(|own| own.id == node.name()) else {
                left_out.extend(self.draft.loaded.config.template(node.name()).is_none().then_some(node));
                continue;
            };
            for file in &mut template.files {
                let Some(writer) = left_out.iter().find(|writer| self.writes(root, writer, &file.input))
                else {
                    continue;
                };
                let message = format!(
                    "it is left from an earlier run, because template '{}' has errors",
                    writer.name()
                );
                file.diagnostics.push(Diagnostic::warning(Code::InputLeftOver, message).in_file(&file.input));
            }
        }
    }

    /// Read from the tree, since a template with errors has no model.
    fn writes(&self, root: &Node, template: &Node, file: &str) -> bool {
        let text = |key| inherited_text(root, template, key);
        let folder = text("output_dir").or(text("data_dir")).unwrap_or(".");
        let target = text("target").and_then(Target::from_name);
        let by_target = || target.map(|target| format!("_{target}.{}", target.extension()));
        let ending = text("file_pattern_out").map(str::to_owned).or_else(by_target);
        ending.is_some_and(|ending| file.ends_with(&ending))
            && Path::new(file).parent().map(resolve) == Some(resolve(&self.folder().join(folder)))
    }

    pub fn run_on(&self, storage: Storage) -> Run<'_> {
        Run {
            template: self.selected_template(),
            config_file: self.path.as_deref(),
            ..Run::new(&self.draft.loaded.config, self.folder(), storage)
        }
    }

    fn note_run(&mut self, run: Arc<Trace>) {
        let has_ended = |last: &Arc<Trace>| last.report().is_some_and(|report| !report.cancelled);
        self.previous_run = self.last_run.replace(run).filter(has_ended).or(self.previous_run.take());
    }

    pub fn is_running(&self) -> bool {
        self.run.status == RunStatus::Running
    }

    /// False when no run is under way.
    pub fn cancel_run(&self) -> bool {
        self.last_run.as_ref().filter(|_| self.is_running()).inspect(|run| run.control.cancel()).is_some()
    }
}

impl RunState {
    fn after(mode: RunMode, report: &Report) -> Self {
        let exit_code = report.exit_code();
        let error = match exit_code {
            _ if report.cancelled => Some("cancelled".to_owned()),
            0 => None,
            code => Some(format!("bxp-cli exited {code}")),
        };
        Self { status: RunStatus::Done, mode, exit_code: Some(exit_code), error }
    }

    pub fn broken(mode: RunMode, cause: impl ToString) -> Self {
        Self { status: RunStatus::Error, mode, exit_code: None, error: Some(cause.to_string()) }
    }
}

impl Workspace {
    /// Runs the draft as `shown`. `None` when another run is under way.
    pub fn start_run(
        self: &Arc<Self>,
        shown: Arc<Snapshot>,
        mode: RunMode,
    ) -> Result<Option<Arc<Trace>>, Refusal> {
        let started = self.change(|next, _| {
            if next.is_running() {
                return Ok(None);
            }
            let id = next.last_run.as_ref().map_or(1, |last| last.id + 1);
            let trace = Arc::new(Trace::new(id, mode, &shown));
            let (workspace, work) = (Arc::clone(self), Arc::clone(&trace));
            let thread = thread::Builder::new().name("run".to_owned());
            thread.spawn(move || workspace.carry_out(&work, &shown))?;
            next.run = RunState { status: RunStatus::Running, mode, ..RunState::default() };
            next.note_run(Arc::clone(&trace));
            Ok(Some(trace))
        })?;
        if let Some(trace) = started.clone() {
            let events = self.events.clone();
            tokio::spawn(async move {
                while trace.ending.get().is_none() {
                    events.send(Event::Run);
                    tokio::time::sleep(PROGRESS_INTERVAL).await;
                }
            });
        }
        Ok(started)
    }

    /// Makes a conversion that is over the last run. `place` is what an agent must have been given to see it.
    pub fn note_trial(
        &self,
        shown: &Snapshot,
        report: Report,
        place: PathBuf,
    ) -> Result<Arc<Trace>, Refusal> {
        let trace = self.change(|next, _| {
            if next.is_running() {
                return Err(Refusal::declined("a run is under way; wait for its end"));
            }
            let id = next.last_run.as_ref().map_or(1, |last| last.id + 1);
            let trace = Trace { private_reads: vec![place], ..Trace::new(id, RunMode::Dry, shown) };
            next.run = trace.ending.get_or_init(|| RunState::after(RunMode::Dry, &report)).clone();
            trace.finish(report);
            let trace = Arc::new(trace);
            next.note_run(Arc::clone(&trace));
            Ok(trace)
        })?;
        self.events.send(Event::Run);
        Ok(trace)
    }

    fn carry_out(&self, trace: &Trace, shown: &Snapshot) {
        let ending = match catch_unwind(AssertUnwindSafe(|| trace.execute(shown))) {
            Ok(report) => RunState::after(trace.mode, report),
            Err(_) => RunState::broken(trace.mode, "the run met a fault in the app; the draft is unharmed"),
        };
        self.amend(|next| {
            let ending = trace.ending.get_or_init(|| ending);
            next.run = if next.path == shown.path { ending.clone() } else { RunState::default() };
        });
        self.events.send(Event::Run);
    }

    /// Shows why a run could not start.
    pub fn note_unstarted(&self, state: &RunState) {
        self.amend(|next| {
            if !next.is_running() {
                next.run = state.clone();
            }
        });
        self.events.send(Event::Run);
    }

    /// How the run ended, once it has.
    pub async fn ending_of(&self, trace: &Trace) -> RunState {
        let is_over = |now: &Arc<Snapshot>| {
            !now.is_running() || now.last_run.as_ref().is_none_or(|last| last.id != trace.id)
        };
        // The sender lives as long as `self`.
        let _ = self.current.subscribe().wait_for(is_over).await;
        trace.ending.get().cloned().unwrap_or_default()
    }
}
