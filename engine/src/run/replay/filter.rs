//! Finds the records of a finished run by their statuses, their cells or their rows.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

use super::{Replay, Viewer, runs};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::frame::{Batch, Pace};
use crate::run::cells::Cells;
use crate::run::plan::Plan;
use crate::run::{RowStatus, Verdict};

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
            self.visit_blocks(searched..statuses.len(), |batch, indexes| {
                search(batch, indexes[0], &mut all);
                Ok(())
            })?;
        }
        Ok(all)
    }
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
                *indexes = runs(batch, indexes).flat_map(|run| self.with_output(search, batch, run)).collect()
            }
        }
    }

    /// Those of a run of records under one header that have a row in which the search succeeds.
    fn with_output(&mut self, search: &Regex, batch: &Batch<'_>, run: Range<usize>) -> Vec<usize> {
        let plan = self.plans.get(batch.columns(run.start), |columns| Plan::bind(self.conversion, columns));
        let (mut rows, records) = (Vec::new(), (batch, run.clone()));
        if plan
            .convert(records, &mut self.arena, (&self.cells, &mut rows), &mut self.tally, &mut Vec::new())
            .is_err()
        {
            // Only the last can be the record that stopped the run, which has no rows.
            rows.retain(|(number, _)| *number != batch.record(run.end - 1).number);
        }
        let found = rows.iter().filter(|(_, cells)| cells.iter().any(|cell| search.is_match(cell)));
        let mut found: Vec<_> =
            found.map(|(number, _)| (number - 1 - batch.start.records) as usize).collect();
        found.dedup();
        found
    }
}
