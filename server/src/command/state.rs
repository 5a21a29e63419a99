//! How the open config stands: its state and its findings.

use bxp_engine::diagnostic::{Code, Diagnostic, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{About, Call, Caller, Command, Effect, Refusal, optional_path};
use crate::workspace::{RunMode, RunStatus, Snapshot, explained};

const FINDINGS_LISTED: usize = 10;

#[derive(Serialize, JsonSchema)]
pub struct Validation {
    pub errors: usize,
    pub warnings: usize,
    pub info: usize,
    /// The gravest ten.
    pub findings: Vec<Finding>,
    pub omitted: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Finding {
    /// `error`, `warning` or `info`.
    pub severity: &'static str,
    /// Dotted. Empty for the root.
    pub path: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

/// The gravest first. Those about a file that is not a config would quote it, and give way to one.
fn findings(snapshot: &Snapshot, caller: Caller) -> Vec<Finding> {
    let foreign = snapshot.open_to(Caller::Agent).err().filter(|_| snapshot.document().is_some());
    let foreign = foreign.map(|refusal| [Diagnostic::error(Code::ConfigNoTemplates, refusal.to_string())]);
    let mut found = foreign.map_or_else(|| snapshot.findings_for(caller), Vec::from);
    found.sort_by_key(|finding| finding.severity);
    let present = |finding: &Diagnostic| Finding {
        severity: match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "info",
        },
        path: finding.path.join("."),
        message: explained(finding),
        line: finding.position.map(|position| position.line),
    };
    found.iter().map(present).collect()
}

impl Validation {
    pub fn of(snapshot: &Snapshot) -> Self {
        let mut findings = findings(snapshot, Caller::Agent);
        let [errors, warnings, info] = ["error", "warning", "info"]
            .map(|severity| findings.iter().filter(|finding| finding.severity == severity).count());
        let omitted = findings.len().saturating_sub(FINDINGS_LISTED);
        findings.truncate(FINDINGS_LISTED);
        Self { errors, warnings, info, findings, omitted }
    }
}

/// Every finding, the load and save errors, and what the last run reported, one a line.
pub fn diagnostic_lines(snapshot: &Snapshot, caller: Caller) -> Vec<String> {
    let findings =
        findings(snapshot, caller).into_iter().map(|Finding { severity, path, message, .. }| {
            let tag = format!("[{}]", if severity == "warning" { "warn" } else { severity });
            format!("{tag:7} {path}: {message}")
        });
    let load = snapshot.load_error.clone().into_iter().chain(snapshot.parse_error());
    let save = snapshot.save_error.iter().map(|error| format!("save: {error}"));
    let run = match snapshot.last_run_for(caller) {
        _ if snapshot.run.status == RunStatus::Idle => Vec::new(),
        Ok(run) => run.into_iter().flat_map(|run| run.diagnostics().map(Diagnostic::to_string)).collect(),
        Err(refusal) => vec![refusal.to_string()],
    };
    (findings.chain(load.map(|error| format!("config: {error}"))).chain(save)).chain(run).collect()
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GetState {
    /// Also give the config's text, with its comments and unsaved edits.
    pub text: bool,
    /// Also give the value at this path, as `node`. `[]` is the whole config.
    #[serde(deserialize_with = "optional_path")]
    pub path: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct State {
    /// Empty when nothing is open.
    pub config_path: String,
    pub is_dirty: bool,
    /// The text is not valid JSON5.
    pub loaded_with_errors: bool,
    pub has_errors: bool,
    pub validation: Validation,
    pub status: RunStatus,
    pub run_mode: RunMode,
    pub last_exit_code: Option<u8>,
    /// Empty is all templates.
    pub active_template: String,
    pub auto_approve: bool,
    /// Every finding, then what the last run reported.
    pub diagnostics: Vec<String>,
    pub available_templates: Vec<String>,
    /// Another program has changed the file, and the unsaved edits do not have its changes.
    pub changed_on_disk: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The value at `path`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<Value>,
}

impl Command for GetState {
    const ABOUT: About = About::new(
        "get_state",
        Effect::Reads,
        "The open config's path, findings, templates and run status. \
         To read the config itself, pass `text: true` or a `path`.",
    )
    .offered_to(Caller::Agent, "Get the editor's state");
    type Reply = State;

    async fn run(self, call: &Call) -> Result<State, Refusal> {
        let reads_config = self.text || self.path.is_some();
        let snapshot = if reads_config { call.open_config()? } else { call.app.workspace.snapshot() };
        if reads_config {
            snapshot.open_to(call.caller)?;
        }
        let node = self.path.map(|path| super::find_node(&snapshot, &path).map(|node| node.to_json()));
        Ok(State {
            config_path: snapshot.path_text(),
            is_dirty: snapshot.is_dirty(),
            loaded_with_errors: snapshot.syntax_error().is_some(),
            has_errors: snapshot.has_errors(),
            validation: Validation::of(&snapshot),
            status: snapshot.run.status,
            run_mode: snapshot.run.mode,
            last_exit_code: snapshot.run.exit_code,
            active_template: snapshot.active_template.clone(),
            auto_approve: call.app.agent_control().auto_approve,
            diagnostics: diagnostic_lines(&snapshot, call.caller),
            available_templates: snapshot.draft.loaded.template_ids().map(str::to_owned).collect(),
            changed_on_disk: snapshot.changed_on_disk,
            text: self.text.then(|| snapshot.draft.text.to_string()),
            node: node.transpose().map_err(Refusal::bad_call)?,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Validate {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Validated {
    pub has_errors: bool,
    pub validation: Validation,
}

impl Command for Validate {
    const ABOUT: About = About::new(
        "validate",
        Effect::Reads,
        "Checks the draft again, and looks for its folders and input files.",
    )
    .offered_to(Caller::TokenHolder, "Validate the draft");
    type Reply = Validated;

    async fn run(self, call: &Call) -> Result<Validated, Refusal> {
        call.open_config()?;
        let snapshot = call.app.workspace.validate();
        Ok(Validated { has_errors: snapshot.has_errors(), validation: Validation::of(&snapshot) })
    }
}
