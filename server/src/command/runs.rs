//! Running the draft.

use std::sync::Arc;
use std::time::Duration;

use bxp_engine::config::Template;
use bxp_engine::diagnostic::quoted;
use bxp_engine::run::Storage;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{About, Call, Caller, Command, Done, Effect, Refusal};
use crate::activity::CallOutcome;
use crate::approvals::{Detail, Question, TouchedFile};
use crate::events::{Event, Place};
use crate::workspace::{RunMode, RunState, RunStatus, Snapshot, Trace, explained, resolve};

/// A call stops waiting for its run this long before its time limit, so that it can still say so.
const LAST_WORD: Duration = Duration::from_secs(10);

#[derive(Deserialize, JsonSchema)]
pub struct SetTemplate {
    /// A template's id, or "" for all templates.
    pub template: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TemplateChoice {
    pub active_template: String,
    pub available_templates: Vec<String>,
}

impl Command for SetTemplate {
    const ABOUT: About = About::new(
        "set_template",
        Effect::Edits,
        "Chooses the template that `dry_run` and `full_run` run, and lists them all. The config is not changed.",
    )
    .offered_to(Caller::Agent, "Choose the template to run");
    type Reply = TemplateChoice;

    async fn run(self, call: &Call) -> Result<TemplateChoice, Refusal> {
        let ids: Vec<_> =
            call.app.workspace.snapshot().draft.loaded.template_ids().map(str::to_owned).collect();
        if !self.template.is_empty() && !ids.contains(&self.template) {
            let (id, known) = (quoted(&self.template), if ids.is_empty() { "none" } else { &ids.join(", ") });
            return Err(Refusal::bad_call(format!(
                "There is no template {id}. The open config has: {known}."
            )));
        }
        call.app.workspace.set_template(self.template.clone());
        Ok(TemplateChoice { active_template: self.template, available_templates: ids })
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ran {
    /// `running` when another run is under way, or this one goes on after ten minutes.
    pub status: RunStatus,
    /// 0 is clean, 2 has warnings, 1 has errors. `get_state` lists them under `diagnostics`.
    pub exit_code: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_error: Option<String>,
}

impl Ran {
    const UNDER_WAY: Self = Self { status: RunStatus::Running, exit_code: None, run_error: None };
}

impl From<RunState> for Ran {
    fn from(state: RunState) -> Self {
        Self { status: state.status, exit_code: state.exit_code, run_error: state.error }
    }
}

fn unapproved_reads(shown: &Snapshot, templates: &[&Arc<Template>]) -> Vec<TouchedFile> {
    let mut places: Vec<_> = templates.iter().flat_map(|template| shown.unapproved_reads(template)).collect();
    places.sort();
    places.dedup();
    places.into_iter().map(|path| TouchedFile { path, action: "read" }).collect()
}

fn reading_question(call: &Call, reads: Vec<TouchedFile>) -> Question {
    let text =
        "An agent has pointed the config at these places, and will be able to see the records read there.";
    call.question("read files outside the config's folder", "Allow", text).showing(Detail::Files(reads))
}

/// What the person has to allow before this run.
fn to_approve(call: &Call, shown: &Snapshot, mode: RunMode) -> Option<Vec<TouchedFile>> {
    let templates = shown.templates_to_run(mode);
    let mut files = unapproved_reads(shown, &templates);
    let asks_to_write = mode == RunMode::Full && call.is_agent();
    let is_redirected =
        mode == RunMode::Full && templates.iter().any(|own| shown.has_unapproved_outputs(own));
    if (asks_to_write || is_redirected) && !templates.is_empty() && !call.is_auto_approved() {
        let outputs = shown.run_on(Storage::DryRun).planned_outputs().into_iter().map(|path| {
            let action = if path.symlink_metadata().is_ok() { "replace" } else { "create" };
            TouchedFile { path: resolve(&path), action }
        });
        files.extend(outputs.filter(|file| asks_to_write || !shown.is_within_folder(&file.path)));
    }
    (asks_to_write || !files.is_empty()).then_some(files)
}

fn run_question(call: &Call, shown: &Snapshot, mode: RunMode, files: Vec<TouchedFile>) -> Question {
    if mode != RunMode::Full || !call.is_agent() && files.iter().all(|file| file.action == "read") {
        return reading_question(call, files);
    }
    if !call.is_agent() {
        let text = "An agent has pointed the config at these places.";
        return call
            .question("write files outside the config's folder", "Run", text)
            .showing(Detail::Files(files));
    }
    let what =
        shown.selected_template().map_or("All templates".to_owned(), |id| format!("The template {id}"));
    let edits = if shown.is_dirty() { ", with its unsaved edits" } else { "" };
    let effect =
        if files.is_empty() { "As things stand, that writes no file." } else { "That touches these files." };
    let text = format!("{what} of {} will be run{edits}. {effect}", shown.path_text());
    call.question("run the conversion", "Run", text).showing(Detail::Files(files))
}

/// Gets whatever approval the run needs, and starts it. Otherwise the answer is ready at once.
async fn start(call: &Call, mode: RunMode) -> Result<Result<Arc<Trace>, Ran>, Refusal> {
    let workspace = &call.app.workspace;
    // An agent may have written the file a moment ago, with tools of its own.
    workspace.catch_up();
    loop {
        let shown = call.open_config()?;
        shown.open_to(Caller::Agent)?;
        call.reveal(Place::Runner);
        if shown.is_running() {
            return Ok(Err(Ran::UNDER_WAY));
        }
        let templates = shown.templates_to_run(mode);
        if let Some(error) =
            templates.iter().find_map(|template| workspace.trespass(shown.folder(), template))
        {
            let state = RunState::broken(mode, explained(&error));
            workspace.note_unstarted(&state);
            return Ok(Err(state.into()));
        }
        if let Some(book) = shown.unshared_book(templates.iter().copied()).filter(|_| call.is_agent()) {
            call.ask_for_book(&book).await?;
            continue;
        }
        if let Some(files) = to_approve(call, &shown, mode) {
            let allowed = call.confirm(&shown, run_question(call, &shown, mode, files.clone())).await?;
            // Files may have come or gone while the question stood.
            if !allowed || to_approve(call, &shown, mode) != Some(files) {
                continue;
            }
            workspace.approve_reads(&shown, &templates);
            if mode == RunMode::Full {
                workspace.approve_writes(&shown, &templates);
            }
        }
        return Ok(workspace.start_run(shown, mode)?.ok_or(Ran::UNDER_WAY));
    }
}

/// Stops the run of a call that is cancelled.
struct CancelOnDrop<'a>(Option<&'a Trace>);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.filter(|trace| trace.report().is_none()).inspect(|trace| trace.control.cancel());
    }
}

async fn run_to_the_end(call: &Call, mode: RunMode) -> Result<Ran, Refusal> {
    let trace = match start(call, mode).await? {
        Ok(trace) => trace,
        Err(answer) => {
            match &answer.run_error {
                Some(error) => call.log_as(CallOutcome::Error, error),
                None => call.log_as(CallOutcome::Blocked, "another run was under way"),
            }
            return Ok(answer);
        }
    };
    let mut guard = CancelOnDrop(Some(&trace));
    let deadline = call.started + About::PATIENT - LAST_WORD;
    let ending = tokio::time::timeout_at(deadline, call.app.workspace.ending_of(&trace)).await;
    guard.0.take();
    let ran = ending.map_or(Ran::UNDER_WAY, Ran::from);
    log_run(call, &trace, &ran);
    Ok(ran)
}

fn log_run(call: &Call, trace: &Trace, ran: &Ran) {
    match (trace.report(), trace.diagnostics().min_by_key(|finding| finding.severity), &ran.run_error) {
        (Some(report), ..) if report.cancelled => call.log_as(CallOutcome::Cancelled, "the run was stopped"),
        (_, Some(gravest), _) if gravest.is_error() => call.log_as(CallOutcome::Error, gravest.headline()),
        (_, Some(gravest), Some(_)) => {
            call.log_as(CallOutcome::Ok, format!("with warnings: {}", gravest.headline()))
        }
        (_, None, Some(fault)) => call.log_as(CallOutcome::Error, fault),
        (None, ..) => call.log_as(CallOutcome::Ok, "the run had not ended yet"),
        _ => {}
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct DryRun {}

impl Command for DryRun {
    const ABOUT: About = About::new(
        "dry_run",
        Effect::Reads,
        "Converts the real input files with the draft as it is, unsaved edits too, and writes nothing. \
         Then read the result with `get_trace` and `get_row_detail`.",
    )
    .offered_to(Caller::Agent, "Dry run")
    .verb("ran")
    .patient();
    type Reply = Ran;

    async fn run(self, call: &Call) -> Result<Ran, Refusal> {
        run_to_the_end(call, RunMode::Dry).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct FullRun {}

impl Command for FullRun {
    const ABOUT: About = About::new(
        "full_run",
        Effect::Destructive,
        "Converts with the draft as it is and writes the output files, once the person has allowed their list.",
    )
    .offered_to(Caller::Agent, "Full run")
    .verb("ran");
    type Reply = Ran;

    async fn run(self, call: &Call) -> Result<Ran, Refusal> {
        run_to_the_end(call, RunMode::Full).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct StartRun {
    /// Write the output files.
    pub full: bool,
}

impl Command for StartRun {
    const ABOUT: About =
        About::new("start_run", Effect::Destructive, "Starts a run, and does not wait for it.");
    type Reply = Ran;

    async fn run(self, call: &Call) -> Result<Ran, Refusal> {
        let mode = if self.full { RunMode::Full } else { RunMode::Dry };
        Ok(start(call, mode).await?.err().unwrap_or(Ran::UNDER_WAY))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct CancelRun {}

#[derive(Serialize, JsonSchema)]
pub struct Cancelled {
    pub cancelled: bool,
}

impl Command for CancelRun {
    const ABOUT: About =
        About::new("cancel_run", Effect::Edits, "Stops the run that is under way. Finished outputs stay.")
            .offered_to(Caller::TokenHolder, "Cancel the run")
            .verb("cancelled");
    type Reply = Cancelled;

    async fn run(self, call: &Call) -> Result<Cancelled, Refusal> {
        if !call.app.workspace.snapshot().cancel_run() {
            return Err(Refusal::declined("no run is under way"));
        }
        call.app.events.send(Event::Run);
        Ok(Cancelled { cancelled: true })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AllowReading {
    pub template: String,
}

impl Command for AllowReading {
    const ABOUT: About = About::new(
        "allow_reading",
        Effect::Destructive,
        "Asks whether a template may read where an agent has pointed it, so that it can be previewed.",
    );
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        loop {
            let shown = call.open_config()?;
            let templates = Vec::from_iter(shown.draft.loaded.config.template(&self.template));
            let reads = unapproved_reads(&shown, &templates);
            if reads.is_empty() || call.confirm(&shown, reading_question(call, reads)).await? {
                call.app.workspace.approve_reads(&shown, &templates);
                return Ok(Done {});
            }
        }
    }
}
