//! What the last run made of one row.

use bxp_engine::run::{RowDetail, VariableDetail, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::eval::ValueOrError;
use super::located::{Located, locate_in_last_run};
use super::trace::row_warnings;
use super::{About, Call, Caller, Command, Effect, Refusal};
use crate::workspace::explained;

#[derive(Deserialize, JsonSchema)]
pub struct GetRowDetail {
    /// Counts records from 1: the first record after the header is 1.
    pub file_row: i64,
    /// The end of an input's path, or a template's id. Without it, the first file that has such a record.
    pub file: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TracedRow {
    pub found: bool,
    pub file: String,
    pub template: String,
    pub file_row: u64,
    /// Its line in the source file, from 1.
    pub line: u64,
    /// No output row was written for it.
    pub filtered: bool,
    /// `rule_skip`, `merged`, `no_rule_match`, `date_filter_from_filename` or `fatal_error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filtered_reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip_reason: Option<String>,
    /// The line of the record that it was merged into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merged_into_line: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub groups: Vec<bxp_engine::run::GroupDetail>,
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
    /// As a program that reads the output finds them.
    pub outputs: Vec<Vec<String>>,
    /// The file failed or was cancelled, so `outputs` were not written.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub file_failed: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Variable {
    pub name: String,
    /// `eval` or `error`.
    pub kind: &'static str,
    pub expr: String,
    #[serde(flatten)]
    pub outcome: ValueOrError,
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
    pub outcome: ValueOrError,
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
            outcome: ValueOrError::of(&expression, evaluation),
            expr: expression,
            origin,
            rule_index,
        }
    }
}

impl TracedRow {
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
            outcome: ValueOrError { value: None, ..ValueOrError::of(&rule.when, rule.evaluation) },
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
            merged_into_line: row.merged_into,
            groups: row.groups,
            has_warning: !warnings.is_empty(),
            warnings,
            headers: row.headers,
            fields: row.fields,
            matched_rule_index: matched,
            variables: own.chain(overrides).collect(),
            rules: rules.collect(),
            output_headers: located.replay.output_headers(),
            outputs: row.outputs,
            file_failed: located.file.report.failed(),
        }
    }
}

impl Command for GetRowDetail {
    const ABOUT: About = About::new(
        "get_row_detail",
        Effect::Reads,
        "One record of the last run: its fields, each variable with the value of each nested call, \
         the rule that took it, and its output rows.",
    )
    .offered_to(Caller::Agent, "Get one record in detail")
    .verb("found");
    type Reply = TracedRow;

    async fn run(self, call: &Call) -> Result<TracedRow, Refusal> {
        let located = locate_in_last_run(call, self.file.as_deref(), self.file_row).await?;
        let detail =
            located.replay.detail(located.index).map_err(|error| Refusal::declined(explained(&error)))?;
        Ok(TracedRow::of(&located, detail.ok_or_else(|| Refusal::declined("the record is no longer there"))?))
    }
}
