//! One record in full. Its status and rows come from the same plan that converts it.

use std::cell::RefCell;

use bumpalo::Bump;
use schemars::JsonSchema;
use serde::Serialize;

use super::cells::Cells;
use super::conversion::Conversion;
use super::doubts::Doubts;
use super::group_detail::{GroupDetail, groups_of};
use super::ledger_writer::ActivityEncoder;
use super::plan::{Decision, Plan};
use super::tally::Tally;
use super::{RowStatus, Verdict};
use crate::config::{Formula, Formulas};
use crate::diagnostic::{Diagnostic, Severity};
use crate::expression::{Binder, Evaluation, ExprError, Node, Scopes};
use crate::frame::{Batch, Columns};
use crate::ledger;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RowDetail {
    /// Among the file's records, from 1.
    pub number: u64,
    pub line: u64,
    /// In bytes of the file; of its UTF-8 form where it had to be decoded.
    pub offset: u64,
    pub status: RowStatus,
    pub headers: Vec<String>,
    /// At least as many as there are headers.
    pub fields: Vec<String>,
    pub matched_rule: Option<usize>,
    pub skip_reason: Option<String>,
    /// The line of the record that it was merged into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merged_into: Option<u64>,
    /// The groups that it is in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub groups: Vec<GroupDetail>,
    /// All of `input_schema`, also those that no written row needed.
    pub variables: Vec<VariableDetail>,
    /// All rules, also those after the one that matched.
    pub rules: Vec<RuleDetail>,
    /// The matching rule's, row by row.
    pub overrides: Vec<OverrideDetail>,
    /// Each row's cells as a program that reads the output finds them, in `output_schema` order.
    pub outputs: Vec<Vec<String>>,
    /// The failures that the run reported for this record.
    pub failures: Vec<RowFailure>,
    /// Everything that the run reported for this record.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct VariableDetail {
    pub name: String,
    pub path: Vec<String>,
    pub expression: String,
    pub evaluation: Evaluation,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RuleDetail {
    pub path: Vec<String>,
    pub when: String,
    pub evaluation: Evaluation,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct OverrideDetail {
    /// The index of its entry in the rule's `rows`.
    pub row: usize,
    pub variable: VariableDetail,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RowFailure {
    pub path: Vec<String>,
    pub expression: String,
    pub severity: Severity,
    pub error: ExprError,
}

type Traced<'t> = Vec<(&'t String, &'t Formula, Node)>;

pub struct Explainer<'t> {
    conversion: &'t Conversion,
    plan: Plan<'t>,
    cells: Cells,
    variables: Traced<'t>,
    /// Each rule's condition and rows.
    rules: Vec<(Node, Vec<Traced<'t>>)>,
    scopes: Scopes,
}

impl<'t> Explainer<'t> {
    pub fn bind(conversion: &'t Conversion, columns: &Columns) -> Self {
        let template = &*conversion.frame.template;
        let mut binder = Binder::new(&conversion.frame.environment, columns, &template.variables);
        let trace = |binder: &mut Binder<'_>, formulas: &'t Formulas| -> Traced<'t> {
            formulas
                .iter()
                .map(|(name, formula)| (name, formula, binder.traced(&formula.expression, &formula.path)))
                .collect()
        };
        let variables = trace(&mut binder, &template.variables);
        let rules = template.rules.iter().map(|rule| {
            (
                binder.traced(&rule.when.expression, &rule.when.path),
                rule.rows.iter().map(|row| trace(&mut binder, row)).collect(),
            )
        });
        Self {
            conversion,
            plan: Plan::bind(conversion, columns),
            cells: Cells::as_written_by(template),
            variables,
            rules: rules.collect(),
            scopes: binder.finish(),
        }
    }

    pub fn explain(&self, batch: &Batch<'_>, index: usize) -> RowDetail {
        let (record, mut arena, calls) = (batch.record(index), Bump::new(), RefCell::default());
        let template = &self.conversion.frame.template;
        let new_tally = || {
            let mut tally = Tally::default();
            (tally.failures, tally.taken_by_rule) = (Some(Vec::new()), vec![0; template.rules.len()]);
            tally
        };
        let (mut outputs, mut activities, mut tally) = (Vec::new(), ledger::Batch::default(), new_tally());
        let place = (batch, index);
        let mut decision = self.plan.convert_one(place, &mut arena, (&self.cells, &mut outputs), &mut tally);
        if template.target.is_some() {
            // What a run reports comes from booking the rows.
            tally = new_tally();
            decision = self.plan.convert_one(
                place,
                &mut arena,
                (&ActivityEncoder(template), &mut activities),
                &mut tally,
            );
        }
        let doubts = Doubts::new(template);
        let decision = decision.and_then(|decision| {
            let mut own = batch.doubts().filter(|(_, about)| *about == index);
            own.try_for_each(|(doubt, _)| doubts.report(doubt, place, decision.status.verdict, &mut tally))?;
            Ok(decision)
        });
        let (verdict, matched_rule, fault) = match decision {
            Ok(Decision { status, rule }) => (status.verdict, rule, None),
            Err(fault) => {
                outputs.clear();
                (Verdict::Failed, None, Some(*fault))
            }
        };
        for (irregularity, line, _) in batch.irregularities().filter(|(.., about)| *about == Some(index)) {
            tally.irregular(irregularity, line);
        }
        let status =
            RowStatus { verdict, warned: fault.is_none() && tally.warnings + activities.warnings() > 0 };

        let chunk = self.scopes.lone(record, &arena).tracing(&calls);
        let variable = |index: usize, traced| {
            let traced: &Traced<'t> = traced;
            let (name, formula, node) = &traced[index];
            VariableDetail {
                name: (*name).clone(),
                path: formula.path.clone(),
                expression: formula.expression.source.clone(),
                evaluation: Evaluation::of(node, chunk),
            }
        };
        let rules = template.rules.iter().zip(&self.rules).map(|(rule, (when, _))| RuleDetail {
            path: rule.when.path.clone(),
            when: rule.when.expression.source.clone(),
            evaluation: Evaluation::of(when, chunk),
        });
        let rows = matched_rule.iter().flat_map(|&rule| self.rules[rule].1.iter().enumerate());
        let overrides = rows.flat_map(|(row, traced)| {
            (0..traced.len()).map(move |index| OverrideDetail { row, variable: variable(index, traced) })
        });
        let (headers, mut fields) = (batch.columns(index).headers.clone(), record.to_strings());
        fields.resize(fields.len().max(headers.len()), String::new());
        RowDetail {
            number: record.number,
            line: record.line,
            offset: self.conversion.frame.text.file_offset(batch.offset(index)),
            status,
            headers,
            fields,
            matched_rule,
            skip_reason: matched_rule.and_then(|rule| template.rules[rule].skip_reason.clone()),
            merged_into: matched_rule.and_then(|rule| self.plan.lead_line(rule, record.number)),
            groups: groups_of(&self.conversion.frame, record.number, &arena),
            variables: (0..self.variables.len()).map(|index| variable(index, &self.variables)).collect(),
            rules: rules.collect(),
            overrides: overrides.collect(),
            outputs: outputs.into_iter().map(|(_, cells)| cells).collect(),
            diagnostics: fault
                .into_iter()
                .chain(tally.take_findings())
                .chain(activities.into_findings())
                .collect(),
            failures: tally.failures.unwrap_or_default(),
        }
    }
}
