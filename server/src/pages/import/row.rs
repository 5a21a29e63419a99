//! The dialog that leads from an activity or a finding to its line in the export, and to how that was read.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Html;
use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::run::{RowDetail, RuleDetail, VariableDetail, Verdict};
use serde::Deserialize;

use super::links::about;
use super::rendered;
use crate::App;
use crate::imports::{declined, worded};
use crate::pages::parts::{Code, Findings, icon};
use crate::refusal::Refusal;

#[derive(Deserialize)]
pub struct Wanted {
    table: String,
    line: u64,
    /// From 1. Several records may share a line.
    record: Option<usize>,
}

#[derive(Template)]
#[template(path = "import/row.html")]
struct Dialog<'a> {
    table: &'a str,
    name: &'a str,
    row: RowDetail,
    /// Each activity's fields that have a value, with the expression of each.
    activities: Vec<Vec<Made>>,
    findings: Vec<Diagnostic>,
}

struct Made {
    name: String,
    value: String,
    source: Option<VariableDetail>,
}

pub async fn dialog(State(app): State<App>, Query(wanted): Query<Wanted>) -> Result<Html<String>, Refusal> {
    rendered(move || {
        let state = app.imports.state();
        let table = state.reading().table(&wanted.table)?;
        let rows = table.rows().map_err(declined)?;
        let row = match wanted.record {
            Some(record) => rows.replay.detail(record.wrapping_sub(1)),
            None => rows.on_line(wanted.line),
        };
        let row =
            row.map_err(declined)?.ok_or_else(|| Refusal::declined("that line is no record of the table"))?;
        let variables = Vec::from_iter(rows.replay.template().output_schema.values());
        let activities = (0..row.outputs.len()).map(|place| made(&row, place, &variables)).collect();
        let findings =
            row.diagnostics.iter().map(|it| Diagnostic { lines: Default::default(), ..worded(it.clone()) });
        let name = state.reading().file_with(&wanted.table).map_or(&*wanted.table, |file| file.name());
        Ok(Dialog { table: &wanted.table, name, activities, findings: findings.collect(), row }.render())
    })
    .await
}

fn made(row: &RowDetail, place: usize, variables: &[&String]) -> Vec<Made> {
    let filled = variables.iter().zip(&row.outputs[place]).filter(|(_, value)| !value.is_empty());
    let field = |(name, value): (&&String, &String)| {
        let overrides = row.overrides.iter().filter(|it| it.row == place).map(|it| &it.variable);
        let source = overrides.chain(&row.variables).find(|variable| variable.name == **name).cloned();
        Made { name: name.trim_start_matches('$').replace('_', " "), value: value.clone(), source }
    };
    filled.map(field).collect()
}

/// Its cells that are not empty, each with its column's name.
pub fn cells(row: &RowDetail) -> Vec<(String, &String)> {
    let name = |place: usize| {
        let header = row.headers.get(place).filter(|header| !header.is_empty());
        header.cloned().unwrap_or_else(|| format!("Column {}", place + 1))
    };
    let filled = row.fields.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty());
    filled.map(|(place, cell)| (name(place), cell)).collect()
}

impl Dialog<'_> {
    fn rule(&self) -> Option<&RuleDetail> {
        self.row.rules.get(self.row.matched_rule?)
    }

    /// Why it makes no activity.
    fn reason(&self) -> Option<String> {
        Some(match self.row.status.verdict {
            Verdict::Written | Verdict::WrittenSeveral => return None,
            Verdict::Refused => "It could not be read as an activity.".to_owned(),
            Verdict::Merged => format!("It is booked together with line {}.", self.row.merged_into?),
            Verdict::OutsideDates => "Its date is outside the range in the file's name.".to_owned(),
            Verdict::Skipped => {
                format!("It is skipped: {}.", self.row.skip_reason.as_deref().unwrap_or("on purpose"))
            }
            Verdict::Unmatched => "BXP does not know this kind of record.".to_owned(),
            Verdict::Failed => "Reading the file stopped at it.".to_owned(),
        })
    }
}
