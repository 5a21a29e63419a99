//! One real row: what the run made of it, what an expression gives on it, and showing it to the person.

use std::sync::Arc;

use bxp_engine::diagnostic::quoted;
use bxp_engine::expression::{CallValue, Evaluation, Expression};
use bxp_engine::run::{Replay, RowDetail, VariableDetail, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::inspect::optional_path;
use super::trace::row_warnings;
use super::{About, Call, Caller, Command, Effect, Refusal, find_node};
use crate::events::Place;
use crate::workspace::{RunMode, Snapshot, Trace, TracedFile, explained};

/// A row of a run.
struct Located {
    /// Among the run's files.
    position: usize,
    file: Arc<TracedFile>,
    replay: Arc<Replay>,
    index: usize,
}

fn locate(run: &Trace, file: Option<&str>, file_row: i64) -> Result<Located, Refusal> {
    let index = usize::try_from(file_row).ok().and_then(|row| row.checked_sub(1));
    let index = index.ok_or_else(|| Refusal::declined("`file_row` counts data rows from 1"))?;
    let name = file.filter(|name| !name.is_empty());
    let is_named = |file: &TracedFile| {
        name.is_none_or(|name| file.report.input.ends_with(name) || file.template == name)
    };
    let mut files = run.files().into_iter().enumerate().filter(|(_, file)| is_named(file)).peekable();
    if files.peek().is_none() {
        let which = name.map(|name| format!(" that matches {}", quoted(name))).unwrap_or_default();
        return Err(Refusal::declined(format!("the run read no file{which}")));
    }
    let found = files.take(if name.is_some() { 1 } else { usize::MAX }).find_map(|(position, file)| {
        let replay = file.report.replay.clone().filter(|replay| index < replay.statuses().len())?;
        Some(Located { position, file, replay, index })
    });
    found.ok_or_else(|| Refusal::declined(format!("there is no row {file_row}; `get_trace` has the counts")))
}

fn last_run(call: &Call) -> Result<Arc<Trace>, Refusal> {
    let run = call.app.workspace.snapshot().last_run.clone();
    run.ok_or_else(|| Refusal::bad_call("There has been no run yet. Call `dry_run` first."))
}

/// An expression's result.
#[derive(Serialize, JsonSchema)]
pub struct Outcome {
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
}

#[derive(Serialize, JsonSchema)]
pub struct CallResult {
    #[serde(rename = "fn")]
    pub function: String,
    /// The call as it is written.
    pub expr: String,
    pub value: String,
}

impl Outcome {
    fn of(source: &str, Evaluation { result, blank, calls, .. }: Evaluation) -> Self {
        let call = |call: CallValue| CallResult {
            function: call.name,
            expr: source.get(call.span.range()).unwrap_or_default().to_owned(),
            value: call.value,
        };
        let calls = calls.into_iter().map(call).collect();
        match result {
            Ok(value) => {
                Self { value: Some(value), error: None, detail: blank.map(|blank| blank.detail), calls }
            }
            Err(error) => {
                Self { value: None, error: Some(error.kind.to_string()), detail: Some(error.detail), calls }
            }
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetRowDetail {
    /// Counts data rows from 1: the first row after the header is 1.
    pub file_row: i64,
    /// The end of an input's path, or a template's id. Without it, the first file that has such a row.
    pub file: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub found: bool,
    pub file: String,
    pub template: String,
    pub file_row: u64,
    /// Its line in the source file, from 1.
    pub line: u64,
    /// No output row was written for it.
    pub filtered: bool,
    /// `rule_skip`, `no_rule_match` or `date_filter_from_filename`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filtered_reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip_reason: Option<String>,
    pub has_warning: bool,
    pub warnings: Vec<String>,
    pub headers: Vec<String>,
    pub fields: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched_rule_index: Option<usize>,
    /// All of `input_schema`, then the matching rule's overrides.
    pub variables: Vec<Variable>,
    pub rules: Vec<Rule>,
    pub output_headers: Vec<String>,
    pub outputs: Vec<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Variable {
    pub name: String,
    /// `eval` or `error`.
    pub kind: &'static str,
    pub expr: String,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// `input_schema` or `row_rules`.
    pub origin: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule_index: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub rule_index: usize,
    pub when: String,
    /// True only for the first that holds.
    pub matched: bool,
    /// Without `value`.
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl Variable {
    fn of(
        VariableDetail { name, expression, evaluation, .. }: VariableDetail,
        rule_index: Option<usize>,
    ) -> Self {
        let kind = if evaluation.result.is_ok() { "eval" } else { "error" };
        let origin = if rule_index.is_some() { "row_rules" } else { "input_schema" };
        Self {
            name,
            kind,
            outcome: Outcome::of(&expression, evaluation),
            expr: expression,
            origin,
            rule_index,
        }
    }
}

impl Row {
    fn of(located: &Located, mut row: RowDetail) -> Self {
        if row.status.verdict == Verdict::OutsideDates {
            (row.variables, row.rules, row.overrides, row.matched_rule) = Default::default();
        }
        let matched = row.matched_rule;
        let own = row.variables.into_iter().map(|variable| Variable::of(variable, None));
        let overrides = row.overrides.into_iter().map(|entry| Variable::of(entry.variable, matched));
        let rules = row.rules.into_iter().enumerate().map(|(rule_index, rule)| Rule {
            rule_index,
            matched: matched == Some(rule_index),
            outcome: Outcome { value: None, ..Outcome::of(&rule.when, rule.evaluation) },
            when: rule.when,
        });
        let warnings = row_warnings(&row.failures, &row.diagnostics);
        let filtered_reason = row.status.verdict.filtered_reason();
        Self {
            found: true,
            file: located.file.report.input.clone(),
            template: located.file.template.clone(),
            file_row: row.number,
            line: row.line,
            filtered: filtered_reason.is_some(),
            filtered_reason,
            skip_reason: row.skip_reason,
            has_warning: !warnings.is_empty(),
            warnings,
            headers: row.headers,
            fields: row.fields,
            matched_rule_index: matched,
            variables: own.chain(overrides).collect(),
            rules: rules.collect(),
            output_headers: located.replay.template().output_schema.keys().cloned().collect(),
            outputs: row.outputs,
        }
    }
}

impl Command for GetRowDetail {
    const ABOUT: About = About::new(
        "get_row_detail",
        Effect::Reads,
        "One input row of the last run: its fields, each variable with the value of each nested call, \
         the rule that took it, and its output rows.",
    )
    .offered_to(Caller::Agent, "Get one row in detail")
    .verb("found");
    type Reply = Row;

    async fn run(self, call: &Call) -> Result<Row, Refusal> {
        let located = locate(&*last_run(call)?, self.file.as_deref(), self.file_row)?;
        let detail =
            located.replay.detail(located.index).map_err(|error| Refusal::declined(explained(&error)))?;
        Ok(Row::of(&located, detail.ok_or_else(|| Refusal::declined("the row is no longer there"))?))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Eval {
    /// It may use the template's columns, `$variables`, maps and `LOOKUP`.
    #[serde(alias = "expression")]
    pub expr: String,
    /// Counts data rows from 1. The first unless given.
    #[serde(alias = "row")]
    pub file_row: Option<i64>,
    /// The end of an input's path, or a template's id. Without it, the first file that has such a row.
    #[serde(alias = "template")]
    pub file: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Evaluated {
    pub ok: bool,
    #[serde(flatten)]
    pub outcome: Outcome,
    pub file: String,
    pub template: String,
    pub file_row: usize,
    /// The columns that it names, with their cells. `null` is a column that the file lacks.
    pub inputs: serde_json::Map<String, serde_json::Value>,
}

impl Eval {
    /// The last run if it was of this draft and has the row, else a dry run that nobody else sees.
    fn find_row(&self, call: &Call, snapshot: &Snapshot) -> Result<Located, Refusal> {
        let find = |run: &Trace| locate(run, self.file.as_deref(), self.file_row.unwrap_or(1));
        let is_current = |run: &&Arc<Trace>| Arc::ptr_eq(&run.draft, &snapshot.draft);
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
        "Evaluates an expression on a real row of the open config, with its variables, maps and lookups. \
         It needs no run, and changes nothing.",
    )
    .offered_to(Caller::TokenHolder, "Evaluate on a real row")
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
        let row = row.ok_or_else(|| Refusal::declined("the row is no longer there"))?;
        Ok(Evaluated {
            ok: row.evaluation.result.is_ok(),
            outcome: Outcome::of(&self.expr, row.evaluation),
            file: file.report.input.clone(),
            template: file.template.clone(),
            file_row: index + 1,
            inputs: row.inputs.into_iter().map(|(name, cell)| (name, cell.into())).collect(),
        })
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Reveal {
    /// A node of the config.
    #[serde(deserialize_with = "optional_path")]
    pub path: Option<Vec<String>>,
    /// Or a row of the last run, from 1.
    #[serde(alias = "row")]
    pub file_row: Option<i64>,
    /// With `file_row`: the end of an input's path, or a template's id.
    pub file: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Revealed {
    pub revealed: bool,
}

impl Command for Reveal {
    const ABOUT: About = About::new(
        "reveal",
        Effect::Reads,
        "Shows the person a node (`path`) or a row of the last run (`file_row`).",
    )
    .offered_to(Caller::TokenHolder, "Show the person")
    .verb("revealed");
    type Reply = Revealed;

    async fn run(self, call: &Call) -> Result<Revealed, Refusal> {
        let place = match (self.path, self.file_row) {
            (Some(path), None) => {
                let snapshot = call.open_config()?;
                snapshot.open_to(call.caller)?;
                find_node(&snapshot, &path)?;
                Place::Node(path)
            }
            (None, Some(row)) => {
                let located = locate(&*last_run(call)?, self.file.as_deref(), row)?;
                Place::Row { file: located.position, row: located.index as u64 + 1 }
            }
            _ => return Err(Refusal::bad_call("Give either `path` or `file_row`.")),
        };
        call.reveal(place);
        Ok(Revealed { revealed: true })
    }
}
