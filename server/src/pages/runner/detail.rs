//! One row in full: `ROW SELECTED`, `ROW TRANSFORM` and what it wrote.

use std::sync::Arc;

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, NoContent, Response};
use bxp_engine::config;
use bxp_engine::expression::{CallValue, Evaluation};
use bxp_engine::run::{RowDetail, VariableDetail, Verdict};
use bxp_mcp::text::shortened;
use serde::Deserialize;

use super::{RunFile, column_name, off_thread};
use crate::App;
use crate::pages::parts::{Code, count, counted, icon, json, kind_of};
use crate::refusal::Refusal;
use crate::workspace::TracedFile;

const VALUE_CHARACTERS: usize = 4000;

#[derive(Deserialize)]
pub struct WantedRow {
    /// From 1.
    row: usize,
}

#[derive(Template, WebTemplate)]
#[template(path = "runner/detail.html")]
struct RowPanes {
    row: RowDetail,
    template: Arc<config::Template>,
    output_headers: Vec<String>,
    file: Arc<TracedFile>,
}

impl RowPanes {
    fn fields(&self) -> impl Iterator<Item = (String, &String)> {
        self.row.fields.iter().enumerate().map(|(index, cell)| (column_name(&self.row.headers, index), cell))
    }

    fn is_matched(&self, rule: &usize) -> bool {
        self.row.matched_rule == Some(*rule)
    }

    fn rule_label(&self, rule: &usize) -> String {
        self.template.rules[*rule].label(*rule)
    }

    /// Of the rules that `kinds` stands for, only one that took the row is worth a line.
    fn is_shown(&self, rule: &usize) -> bool {
        self.template.rules[*rule].kind.is_none() || self.is_matched(rule)
    }

    /// Whether it is a merging rule that had its turn, but found no other row to merge into.
    fn found_no_lead(&self, rule: &usize) -> bool {
        self.template.rules[*rule].merge_into.is_some() && self.row.matched_rule.is_none_or(|it| *rule < it)
    }

    /// Why nothing was written.
    fn reason(&self) -> Option<String> {
        let rule = self.row.matched_rule.unwrap_or_default();
        Some(match (self.row.status.verdict, &self.row.skip_reason) {
            (Verdict::Written | Verdict::WrittenSeveral, _) => return None,
            (Verdict::Refused, _) => "its rows make no activity".to_owned(),
            (Verdict::Merged, _) => format!("rule [{rule}] merges it into line {}", self.row.merged_into?),
            (Verdict::OutsideDates, _) => "its $date is outside the date range in the file's name".to_owned(),
            (Verdict::Skipped, Some(reason)) => format!("rule [{rule}] skips it ({reason})"),
            (Verdict::Skipped, None) => format!("rule [{rule}] has no rows, so it skips it"),
            (Verdict::Unmatched, _) => "no rule takes it".to_owned(),
            (Verdict::Failed, _) => "the conversion stopped at it".to_owned(),
        })
    }

    /// The variables that any row of the matching rule overrides.
    fn overridden(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for name in self.row.overrides.iter().map(|one| one.variable.name.as_str()) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    fn rule_rows(&self) -> usize {
        self.row.matched_rule.map_or(0, |rule| self.template.rules[rule].rows.len())
    }

    fn override_of(&self, row: usize, name: &str) -> Option<&VariableDetail> {
        let found = self.row.overrides.iter().find(|one| one.row == row && one.variable.name == name);
        found.map(|one| &one.variable)
    }

    /// For each row of the matching rule, its override of each overridden variable.
    fn results(&self) -> Vec<Vec<Option<&VariableDetail>>> {
        let names = self.overridden();
        (0..self.rule_rows())
            .map(|row| names.iter().map(|name| self.override_of(row, name)).collect())
            .collect()
    }

    /// Each output column's place and header. An activity has many that this row leaves empty.
    fn output_columns(&self) -> Vec<(usize, &String)> {
        let is_filled = |index| self.row.outputs.iter().any(|row| !cell_at(row, index).is_empty());
        let all = self.output_headers.iter().enumerate();
        all.filter(|(index, _)| self.template.target.is_none() || is_filled(*index)).collect()
    }

    /// Each cell, with the expression that it comes from.
    fn output_rows(&self) -> Vec<Vec<(&str, Option<&VariableDetail>)>> {
        // Once the date filter has dropped one of a rule's rows, the others cannot be told apart.
        let is_whole = self.row.outputs.len() == self.rule_rows().max(1);
        let cell = |row: usize, column: usize| {
            let name = &self.template.output_schema[column];
            let plain = || self.row.variables.iter().find(|variable| variable.name == *name);
            (
                cell_at(&self.row.outputs[row], column),
                self.override_of(row, name).or_else(plain).filter(|_| is_whole),
            )
        };
        let columns = self.output_columns();
        (0..self.row.outputs.len())
            .map(|row| columns.iter().map(|(column, _)| cell(row, *column)).collect())
            .collect()
    }
}

fn cell_at(row: &[String], index: usize) -> &str {
    row.get(index).map_or("", String::as_str)
}

fn value(text: &str) -> String {
    shortened(text, VALUE_CHARACTERS)
}

/// Each call as it is written, with its result. Inner ones come first.
fn calls<'a>(source: &'a str, evaluation: &'a Evaluation) -> Vec<(&'a str, &'a str)> {
    let written = |call: &'a CallValue| Some((source.get(call.span.range())?, call.value.as_str()));
    evaluation.calls.iter().filter_map(written).collect()
}

pub async fn show(
    State(app): State<App>,
    Query(file): Query<RunFile>,
    Query(WantedRow { row }): Query<WantedRow>,
) -> Result<Response, Refusal> {
    let Some((replay, file)) = file.find(&app) else { return Ok(NoContent.into_response()) };
    off_thread(move || match replay.detail(row.wrapping_sub(1)) {
        Ok(Some(row)) => {
            let (template, output_headers) = (Arc::clone(replay.template()), replay.output_headers());
            RowPanes { row, template, output_headers, file }.into_response()
        }
        // The overview tells of a file that has changed.
        Ok(None) | Err(_) => NoContent.into_response(),
    })
    .await
}
