//! Looks at the rows of a finished run. Only their statuses and the starts of their blocks are kept:
//! values come from reading a block again and putting its records through the run's own plan.
//! Records are addressed by their index, from 0. Reading fails if the input has changed since.

use std::cell::RefCell;
use std::sync::Arc;

use bumpalo::Bump;
use regex::{Regex, RegexBuilder};

use super::cells::Cells;
use super::conversion::Conversion;
use super::explain::Explainer;
use super::plan::Plan;
use super::tally::Tally;
use super::trail::Trail;
use super::{RowDetail, RowStatus, Verdict};
use crate::config::Template;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expression::{Binder, CHUNK, Evaluation, Expression};
use crate::frame::{Batch, Columns, Pace, PerSection};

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

/// A record must pass every part that is set. Text is looked for in any case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RowFilter {
    /// With `warned`, a record passes if it has one of these or a warning.
    pub verdicts: Vec<Verdict>,
    pub warned: bool,
    /// Text that the field at each index must hold.
    pub columns: Vec<(usize, String)>,
    /// Text that some field must hold.
    pub anywhere: String,
    /// Text that some cell of its rows must hold.
    pub in_output: String,
}

#[derive(Clone, Copy)]
enum Haystack {
    Field(usize),
    Fields,
    Output,
}

impl RowFilter {
    fn passes(&self, status: RowStatus) -> bool {
        (self.verdicts.is_empty() && !self.warned)
            || self.verdicts.contains(&status.verdict)
            || (self.warned && status.warned)
    }

    /// The cheapest first.
    fn searches(&self) -> Fallible<Vec<(Haystack, Regex)>> {
        let texts = (self.columns.iter().map(|(index, text)| (Haystack::Field(*index), text)))
            .chain([(Haystack::Fields, &self.anywhere), (Haystack::Output, &self.in_output)]);
        let search = |text| RegexBuilder::new(&regex::escape(text)).case_insensitive(true).build();
        (texts.filter(|(_, text)| !text.is_empty()).map(|(place, text)| Ok((place, search(text)?))))
            .collect::<Result<_, regex::Error>>()
            .map_err(|_| Diagnostic::error(Code::RowsFilter, "the text to look for is too long").into())
    }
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

    /// Visits the records in the given order, reading each block once for each run of them.
    fn visit(
        &self,
        indexes: impl IntoIterator<Item = usize>,
        mut visit: impl FnMut(&Batch<'_>, usize, usize) -> Fallible<()>,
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
                std::iter::from_fn(|| indexes.next_if(|index| (first..first + batch.len()).contains(index)))
                    .try_for_each(|index| visit(batch, index - first, index))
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
        let (frame, mut bound) = (&self.conversion.frame, PerSection::default());
        let (mut values, mut viewer) = (Vec::new(), self.viewer(Cells::default()));
        let named: indexmap::IndexSet<_> = expression.columns().map(|(name, _)| name.to_owned()).collect();
        let mut all_named = frame.template.named_columns();
        all_named.extend(named.iter().cloned());
        self.visit(indexes, |batch, at, index| {
            let (node, scopes, columns) = bound.get(batch.columns(at), |columns| {
                let columns = Columns::find(columns.headers.clone(), &all_named, &frame.template.columns);
                let mut binder = Binder::new(&frame.environment, &columns, &frame.template.variables);
                (binder.traced(expression, path), binder.finish(), columns)
            });
            let (record, arena, calls) = (batch.record(at), Bump::new(), RefCell::default());
            let cell = |name: &String| {
                (name.clone(), columns.index(name).map(|at| record.field(at, &arena).to_owned()))
            };
            values.push(RowValue {
                index,
                line: record.line,
                matched_rule: viewer.convert(batch, at).0,
                inputs: named.iter().map(cell).collect(),
                evaluation: Evaluation::of(node, scopes.scope(record, &arena).tracing(&calls)),
            });
            Ok(())
        })?;
        Ok(values)
    }

    /// The indexes of the records that pass. Looking for text reads the file, on all cores.
    pub fn filter(&self, filter: &RowFilter, pace: &Pace) -> Fallible<Vec<usize>> {
        let statuses = &self.trail.statuses;
        let passes = |index: usize| statuses.get(index).is_some_and(|status| filter.passes(*status));
        let searches = filter.searches()?;
        if searches.is_empty() {
            return Ok((0..statuses.len()).filter(|&index| passes(index)).collect());
        }
        let searcher = || {
            let (searches, mut viewer) =
                (searches.clone(), self.viewer(Cells::as_written_by(self.template())));
            move |batch: &Batch<'_>, from: usize, found: &mut Vec<usize>| {
                let first = batch.start.records as usize;
                let mut left: Vec<_> = (from..batch.len()).filter(|at| passes(first + at)).collect();
                searches.iter().for_each(|(place, search)| viewer.sift(search, *place, batch, &mut left));
                found.extend(left.into_iter().map(|at| first + at));
            }
        };
        let worker = || {
            let mut search = searcher();
            move |batch: &Batch<'_>, (found, end): &mut (Vec<usize>, usize)| {
                search(batch, 0, found);
                *end = batch.start.records as usize + batch.len();
                Ok(())
            }
        };
        let (mut all, mut searched) = (Vec::new(), 0);
        let read = self.trail.blocks.last().map_or(0, |(start, bytes)| start.offset as usize + bytes);
        let swept = self.conversion.frame.sweep(
            &Pace { sample: Some(read + pace.block_bytes), ..pace.clone() },
            worker,
            |(found, end): &mut (Vec<usize>, usize)| {
                all.append(found);
                searched = *end;
                Ok(())
            },
        );
        pace.check_cancelled()?;
        if swept.is_err() {
            // The fault that ended the run has taken its block along, of which the trail has the sound part.
            let mut search = searcher();
            self.conversion.frame.text.verify_unchanged()?;
            self.visit(searched..statuses.len(), |batch, at, index| {
                if index == searched {
                    search(batch, at, &mut all);
                    searched = batch.start.records as usize + batch.len();
                }
                Ok(())
            })?;
        }
        Ok(all)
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

struct Viewer<'t> {
    conversion: &'t Conversion,
    cells: Cells,
    plans: PerSection<Plan<'t>>,
    arena: Bump,
    tally: Tally,
}

impl Viewer<'_> {
    /// Keeps those of the batch's records at `indexes` in which the search succeeds.
    fn sift(&mut self, search: &Regex, place: Haystack, batch: &Batch<'_>, indexes: &mut Vec<usize>) {
        self.arena.reset();
        match place {
            Haystack::Field(column) => {
                indexes.retain(|at| search.is_match(batch.record(*at).field(column, &self.arena)))
            }
            Haystack::Fields => {
                indexes.retain(|at| batch.record(*at).fields(&self.arena).any(|it| search.is_match(it)))
            }
            Haystack::Output => {
                let follows = |at: &usize, next: &usize| {
                    at + 1 == *next && Arc::ptr_eq(batch.columns(*at), batch.columns(*next))
                };
                let runs = indexes.chunk_by(follows).flat_map(|run| run.chunks(CHUNK));
                *indexes = runs.flat_map(|run| self.with_output(search, batch, run)).collect();
            }
        }
    }

    /// Those of a run of records under one header that have a row in which the search succeeds.
    fn with_output(&mut self, search: &Regex, batch: &Batch<'_>, run: &[usize]) -> Vec<usize> {
        let plan = self.plans.get(batch.columns(run[0]), |columns| Plan::bind(self.conversion, columns));
        let (mut rows, records) = (Vec::new(), (batch, run[0]..run[0] + run.len()));
        if plan
            .convert(records, &mut self.arena, (&self.cells, &mut rows), &mut self.tally, &mut Vec::new())
            .is_err()
        {
            // Only the last can be the record that stopped the run, which has no rows.
            rows.retain(|(number, _)| *number != batch.record(run[run.len() - 1]).number);
        }
        let found = rows.iter().filter(|(_, cells)| cells.iter().any(|cell| search.is_match(cell)));
        let mut found: Vec<_> =
            found.map(|(number, _)| (number - 1 - batch.start.records) as usize).collect();
        found.dedup();
        found
    }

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
