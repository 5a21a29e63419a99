//! Looks at the rows of a finished run. Only their statuses and the starts of their blocks are kept:
//! values come from reading a block again and putting its records through the run's own plan.
//! Records are addressed by their index, from 0. Reading fails if the input has changed since.

mod filter;

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;
use indexmap::IndexSet;

pub use self::filter::RowFilter;
use super::cells::Cells;
use super::conversion::Conversion;
use super::explain::Explainer;
use super::plan::Plan;
use super::tally::Tally;
use super::trail::Trail;
use super::{RowDetail, RowStatus};
use crate::config::Template;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expression::{Binder, Cuts, Evaluation, Expression, Node, Scopes};
use crate::frame::{Batch, Columns, PerSection};

pub struct Replay {
    conversion: Conversion,
    trail: Trail,
}

/// A record as a grid shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowView {
    pub index: usize,
    pub line: u64,
    pub status: RowStatus,
    pub matched_rule: Option<usize>,
    pub fields: Vec<String>,
    /// As a program that reads the output finds them.
    pub outputs: Vec<Vec<String>>,
}

/// An expression's result on one record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowValue {
    pub index: usize,
    pub line: u64,
    pub matched_rule: Option<usize>,
    /// The columns that it names, with their cells. `None` is a column that the file lacks.
    pub inputs: Vec<(String, Option<String>)>,
    pub evaluation: Evaluation,
}

impl Replay {
    pub(super) fn new(conversion: Conversion, trail: Trail) -> Self {
        Self { conversion, trail }
    }

    pub fn template(&self) -> &Arc<Template> {
        &self.conversion.frame.template
    }

    /// The first header. Empty for a file without one.
    pub fn headers(&self) -> &[String] {
        &self.conversion.frame.columns().headers
    }

    /// As they are written, in `output_schema` order.
    pub fn output_headers(&self) -> Vec<String> {
        let cells = Cells::as_written_by(self.template());
        self.template().output_schema.keys().map(|name| cells.header(name)).collect()
    }

    pub fn statuses(&self) -> &[RowStatus] {
        &self.trail.statuses
    }

    /// Visits the records in the given order, each with its index in its block and in the file.
    fn visit(
        &self,
        indexes: impl IntoIterator<Item = usize>,
        mut visit: impl FnMut(&Batch<'_>, usize, usize) -> Fallible<()>,
    ) -> Fallible<()> {
        self.visit_blocks(indexes, |batch, indexes| {
            indexes.iter().try_for_each(|at| visit(batch, *at, batch.start.records as usize + at))
        })
    }

    /// Reads a block once for all the indexes in it that follow one another, and visits it with their indexes there.
    fn visit_blocks(
        &self,
        indexes: impl IntoIterator<Item = usize>,
        mut visit: impl FnMut(&Batch<'_>, &[usize]) -> Fallible<()>,
    ) -> Fallible<()> {
        let mut indexes =
            indexes.into_iter().take_while(|index| *index < self.trail.statuses.len()).peekable();
        while let Some(&wanted) = indexes.peek() {
            let (start, bytes) = &self.trail.blocks
                [self.trail.blocks.partition_point(|(start, _)| start.records <= wanted as u64) - 1];
            let first = start.records as usize;
            self.conversion.frame.revisit(start, *bytes, |batch| {
                if wanted >= first + batch.len() {
                    return Err(
                        Diagnostic::error(Code::InputChanged, "the file has changed since the run").into()
                    );
                }
                let own = std::iter::from_fn(|| {
                    indexes.next_if(|index| (first..first + batch.len()).contains(index))
                });
                visit(batch, &Vec::from_iter(own.map(|index| index - first)))
            })??;
        }
        Ok(())
    }

    /// Indexes from the first one past the end are ignored.
    pub fn rows(&self, indexes: impl IntoIterator<Item = usize>) -> Fallible<Vec<RowView>> {
        let (mut rows, mut viewer) = (Vec::new(), self.viewer(Cells::as_written_by(self.template())));
        self.visit(indexes, |batch, at, index| {
            let (record, (matched_rule, outputs)) = (batch.record(at), viewer.convert(batch, at));
            let status = self.trail.statuses[index];
            rows.push(RowView {
                index,
                line: record.line,
                status,
                matched_rule,
                fields: record.to_strings(),
                outputs,
            });
            Ok(())
        })?;
        Ok(rows)
    }

    /// `None` past the end.
    pub fn detail(&self, index: usize) -> Fallible<Option<RowDetail>> {
        let mut detail = None;
        self.visit([index], |batch, at, _| {
            detail = Some(Explainer::bind(&self.conversion, batch.columns(at)).explain(batch, at));
            Ok(())
        })?;
        Ok(detail)
    }

    /// Evaluates any expression as if it stood at `path` in the template, with the run's variables, maps and lookups.
    pub fn evaluate(
        &self,
        expression: &Expression,
        path: &[String],
        indexes: impl IntoIterator<Item = usize>,
    ) -> Fallible<Vec<RowValue>> {
        let (mut values, mut bound, mut arena) = (Vec::new(), PerSection::default(), Bump::new());
        let named: IndexSet<_> = expression.columns().map(|(name, _)| name.to_owned()).collect();
        self.visit_blocks(indexes, |batch, indexes| {
            for run in runs(batch, indexes) {
                let (plan, (node, scopes, columns)) = bound.get(batch.columns(run.start), |columns| {
                    (Plan::bind(&self.conversion, columns), self.bind(expression, path, columns))
                });
                let mut cuts = Cuts::new(run);
                while let Some(cut) = cuts.next() {
                    arena.reset();
                    let (records, calls) = (batch.records().part(cut.clone()), RefCell::default());
                    let (chunk, (rules, sorted)) =
                        (scopes.chunk(records, &arena).tracing(&calls), plan.rules(records, &arena));
                    let evaluations = Evaluation::of_each(node, chunk);
                    if cuts.takes_back(chunk) || cuts.takes_back(sorted) {
                        continue;
                    }
                    values.extend(evaluations.into_iter().enumerate().map(|(place, evaluation)| {
                        let cell = |at| records.get(place).field(at, &arena).to_owned();
                        RowValue {
                            index: records.number(place) as usize - 1,
                            line: records.line(place),
                            matched_rule: rules[place],
                            inputs: named
                                .iter()
                                .map(|name| (name.clone(), columns.index(name).map(cell)))
                                .collect(),
                            evaluation,
                        }
                    }));
                }
            }
            Ok(())
        })?;
        Ok(values)
    }

    /// Under one header, with the columns that the expression names beside the template's.
    fn bind(&self, expression: &Expression, path: &[String], columns: &Columns) -> (Node, Scopes, Columns) {
        let frame = &self.conversion.frame;
        let mut named = frame.template.named_columns();
        named.extend(expression.columns().map(|(name, _)| name.to_owned()));
        let columns = Columns::find(columns.headers.clone(), &named, &frame.template.columns);
        let mut binder = Binder::new(&frame.environment, &columns, &frame.template.variables);
        (binder.traced(expression, path), binder.finish(), columns)
    }

    fn viewer(&self, cells: Cells) -> Viewer<'_> {
        let mut tally = Tally::default();
        tally.taken_by_rule = vec![0; self.template().rules.len()];
        Viewer {
            conversion: &self.conversion,
            cells,
            plans: PerSection::default(),
            arena: Bump::new(),
            tally,
        }
    }
}

/// Joins indexes of the batch's records that follow one another under one header.
fn runs(batch: &Batch<'_>, indexes: &[usize]) -> impl Iterator<Item = Range<usize>> {
    let follows =
        |at: &usize, next: &usize| at + 1 == *next && Arc::ptr_eq(batch.columns(*at), batch.columns(*next));
    indexes.chunk_by(follows).map(|run| run[0]..run[0] + run.len())
}

struct Viewer<'t> {
    conversion: &'t Conversion,
    cells: Cells,
    plans: PerSection<Plan<'t>>,
    arena: Bump,
    tally: Tally,
}

impl Viewer<'_> {
    /// The rule that took the record, and its rows. The one that stopped the run has neither.
    fn convert(&mut self, batch: &Batch<'_>, at: usize) -> (Option<usize>, Vec<Vec<String>>) {
        let plan = self.plans.get(batch.columns(at), |columns| Plan::bind(self.conversion, columns));
        let mut outputs = Vec::new();
        let decision =
            plan.convert_one((batch, at), &mut self.arena, (&self.cells, &mut outputs), &mut self.tally);
        let rows = outputs.into_iter().map(|(_, cells)| cells);
        decision.map(|decision| (decision.rule, rows.collect())).unwrap_or_default()
    }
}
