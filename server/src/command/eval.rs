//! What an expression gives on a real row.

use std::sync::Arc;

use bxp_engine::expression::{CallValue, Evaluation, Expression};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::located::{Located, locate};
use super::{About, Call, Caller, Command, Effect, Refusal};
use crate::workspace::{RunMode, Snapshot, Trace, explained, not_shared};

/// An expression's result.
#[derive(Serialize, JsonSchema)]
pub struct ValueOrError {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The error's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Why it failed, or why its value is blank.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// What each function call returned, inner ones first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<CallResult>,
    /// The innermost call that the error came from, as it is written.
    #[serde(rename = "failedCall", skip_serializing_if = "Option::is_none")]
    pub failed_call: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct CallResult {
    #[serde(rename = "fn")]
    pub function: String,
    /// The call as it is written.
    pub expr: String,
    pub value: String,
}

impl ValueOrError {
    pub(super) fn of(source: &str, evaluation: Evaluation) -> Self {
        let failed_call = evaluation.failed_call(source).map(|span| source[span.range()].to_owned());
        let Evaluation { result, blank, calls, .. } = evaluation;
        let call = |call: CallValue| CallResult {
            function: call.name,
            expr: source.get(call.span.range()).unwrap_or_default().to_owned(),
            value: call.value,
        };
        let calls = calls.into_iter().map(call).collect();
        let (value, error, detail) = match result {
            Ok(value) => (Some(value), None, blank.map(|blank| blank.detail)),
            Err(error) => (None, Some(error.kind.to_string()), Some(error.detail)),
        };
        Self { value, error, detail, calls, failed_call }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Eval {
    /// It may use the template's columns, `$variables`, maps and `LOOKUP`.
    #[serde(alias = "expression")]
    pub expr: String,
    /// Counts records from 1. The first unless given.
    #[serde(alias = "row")]
    pub file_row: Option<i64>,
    /// The end of an input's path, or a template's id. Without it, the first file that has such a record.
    #[serde(alias = "template")]
    pub file: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Evaluated {
    pub ok: bool,
    #[serde(flatten)]
    pub outcome: ValueOrError,
    pub file: String,
    pub template: String,
    pub file_row: usize,
    /// The columns that it names, with their cells. `null` is a column that the file lacks.
    pub inputs: serde_json::Map<String, serde_json::Value>,
}

impl Eval {
    /// The last run if it was of this draft and has the record, else a dry run that nobody else sees.
    fn find_row(&self, call: &Call, snapshot: &Snapshot) -> Result<Located, Refusal> {
        let find = |run: &Trace| locate(run, self.file.as_deref(), self.file_row.unwrap_or(1));
        let is_current = |run: &&Arc<Trace>| {
            Arc::ptr_eq(&run.draft, &snapshot.draft) && snapshot.may_show(run, call.caller)
        };
        if let Some(Ok(located)) = snapshot.last_run.as_ref().filter(is_current).map(|run| find(run)) {
            return Ok(located);
        }
        let mut snapshot = snapshot.clone();
        if let Some(id) = self.file.clone().filter(|id| snapshot.draft.loaded.config.template(id).is_some()) {
            snapshot.active_template = id;
        }
        let templates = snapshot.templates_to_run(RunMode::Dry);
        if templates.is_empty() {
            return Err(Refusal::declined("the template has errors; `get_state` lists them"));
        }
        for template in templates {
            call.app
                .workspace
                .may_read(&snapshot, template)
                .map_err(|why| Refusal::declined(explained(&why)))?;
        }
        let run = Trace::new(0, RunMode::Dry, &snapshot);
        if !snapshot.may_show(&run, call.caller) {
            return Err(not_shared("The template reads"));
        }
        let (control, deadline) = (Arc::clone(&run.control), call.started + Self::ABOUT.time_limit);
        tokio::spawn(async move {
            tokio::time::sleep_until(deadline).await;
            control.cancel();
        });
        run.execute(&snapshot);
        find(&run)
    }
}

impl Command for Eval {
    const ABOUT: About = About::new(
        "eval",
        Effect::Reads,
        "Evaluates an expression on a real record of the open config, with its variables, maps and lookups. \
         It needs no run, and changes nothing.",
    )
    .offered_to(Caller::TokenHolder, "Evaluate on a real record")
    .verb("ok")
    .within(60);
    type Reply = Evaluated;

    async fn run(self, call: &Call) -> Result<Evaluated, Refusal> {
        let snapshot = call.open_config()?;
        snapshot.open_to(call.caller)?;
        let expression = Expression::parse(&self.expr).map_err(|error| {
            Refusal::failed(error.kind).with("detail", error.detail).with("hint", error.hint)
        })?;
        let Located { file, replay, index, .. } = self.find_row(call, &snapshot)?;
        let values = replay.evaluate(&expression, std::slice::from_ref(&self.expr), [index]);
        let row = values.map_err(|error| Refusal::declined(explained(&error)))?.pop();
        let row = row.ok_or_else(|| Refusal::declined("the record is no longer there"))?;
        Ok(Evaluated {
            ok: row.evaluation.result.is_ok(),
            outcome: ValueOrError::of(&self.expr, row.evaluation),
            file: file.report.input.clone(),
            template: file.template.clone(),
            file_row: index + 1,
            inputs: row.inputs.into_iter().map(|(name, cell)| (name, cell.into())).collect(),
        })
    }
}
