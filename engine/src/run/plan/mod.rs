//! A template bound to one header: the one path by which records become rows.
//!
//! A chunk of records is first evaluated, an expression at a time. Its rows are then encoded, and its records
//! accounted for.

mod accounting;
mod rules;
mod tier;

use std::ops::Range;

use bumpalo::Bump;
use bxp_values::Records;

use self::rules::Rules;
use self::tier::{BoundTier, DATE};
use super::conversion::Conversion;
use super::merges::{Changes, Merger};
use super::row_variables::{Bound, Taken, Tier, taken_by};
use super::setbacks::Setbacks;
use super::shape::{Overflow, Statement};
use super::tally::Tally;
use super::{DateRange, Encoder, RowStatus};
use crate::config::Template;
use crate::diagnostic::Fallible;
use crate::expression::{Binder, CHUNK, Chunk, Cuts, Each, Scopes, Selection};
use crate::frame::{Batch, Columns};
use crate::sink::ChunkRows;

/// What a rule does with a record.
struct Action {
    rows: usize,
    /// The template knows these records for what they are, so their shape is no concern.
    is_explained: bool,
    merges: bool,
}

pub struct Plan<'t> {
    scopes: Scopes,
    rules: Option<Rules<'t>>,
    /// One for each rule, or a single one where there are no rules.
    actions: Vec<Action>,
    tiers: Vec<BoundTier<'t>>,
    merger: Option<Merger<'t>>,
    /// `$date`, where no rule changes it: records outside the range then need no rule.
    fixed_date: Option<(Bound<'t>, &'t DateRange)>,
    subjects: Vec<Bound<'t>>,
    /// How many fields a record should have, if that is known.
    width: Option<usize>,
    /// The same, without blank headers at the end that the template does not read.
    least_width: usize,
    /// For a template with a target.
    statement: Option<Statement>,
    overflow: Overflow,
}

/// What became of a record.
#[derive(Clone, Copy)]
pub struct Decision {
    pub status: RowStatus,
    /// The rule that took it.
    pub rule: Option<usize>,
}

/// All that the expressions give for a chunk.
struct ChunkResults<'a> {
    taken: Vec<Taken>,
    unmatched: Selection,
    /// Those that a rule would write, but that have too many cells.
    overfull: Selection,
    /// What the unmatched records have for each subject.
    subjects: Vec<Each<&'a str>>,
    rows: ChunkRows<'a>,
    changes: Option<Changes<'a>>,
    setbacks: Setbacks<'a>,
}

impl<'t> Plan<'t> {
    pub fn bind(conversion: &'t Conversion, columns: &Columns) -> Self {
        let (template, range): (&Template, _) = (&conversion.frame.template, conversion.range.as_ref());
        let mut binder = Binder::new(&conversion.frame.environment, columns, &template.variables);
        let tiers = Tier::all(template);
        let actions = template.rules.iter().map(|rule| Action {
            rows: rule.rows.len(),
            is_explained: rule.skip_reason.is_some(),
            merges: rule.merge_into.is_some(),
        });
        let only_action =
            template.rules.is_empty().then_some(Action { rows: 1, is_explained: false, merges: false });
        let date_is_fixed =
            !template.rules.iter().flat_map(|rule| &rule.rows).any(|row| row.contains_key(DATE));
        Self {
            tiers: tiers.iter().map(|tier| BoundTier::new(tier, template, range, &mut binder)).collect(),
            rules: Rules::bind(template, &mut binder),
            actions: actions.chain(only_action).collect(),
            merger: Merger::bind(&conversion.frame, &tiers, &mut binder),
            fixed_date: range
                .filter(|_| date_is_fixed)
                .map(|it| (Bound::variable(DATE, template, &mut binder), it)),
            subjects: conversion
                .subjects
                .iter()
                .map(|subject| Bound::formula(subject, &mut binder))
                .collect(),
            width: conversion.frame.is_tabular().then_some(columns.headers.len()),
            least_width: (0..columns.headers.len())
                .rfind(|&index| !columns.headers[index].is_empty() || columns.is_read(index))
                .map_or(0, |last| last + 1),
            statement: template.target.map(|_| Statement::of(&conversion.frame)),
            overflow: Overflow::of(&conversion.frame, columns),
            scopes: binder.finish(),
        }
    }

    /// Converts the batch's records at `indexes`, and adds their statuses. Gives a rule that took one of the last.
    pub fn convert<E: Encoder>(
        &self,
        (batch, indexes): (&Batch<'_>, Range<usize>),
        arena: &mut Bump,
        (encoder, out): (&E, &mut E::Rows),
        tally: &mut Tally,
        statuses: &mut Vec<RowStatus>,
    ) -> Fallible<Option<usize>> {
        let (mut cuts, mut rule) = (Cuts::new(indexes), None);
        while let Some(cut) = cuts.next() {
            arena.reset();
            let chunk = self.scopes.chunk(batch.records().part(cut.clone()), arena);
            let results = self.evaluate(chunk);
            if cuts.takes_back(chunk) {
                continue;
            }
            let objections = encoder.encode(&results.rows, chunk, out)?;
            encoder.note_left_out(results.overfull.count(), out);
            if let Some((merger, changes)) = self.merger.as_ref().zip(results.changes.as_ref()) {
                encoder.note_merged(merger.merged_records(chunk, changes), out);
            }
            rule = results.taken.first().filter(|_| self.rules.is_some()).map(|(rule, _)| *rule);
            self.account(chunk, results, &objections, (batch, cut.start), tally, statuses)?;
        }
        Ok(rule)
    }

    /// The same, for the record at `index`.
    pub fn convert_one<E: Encoder>(
        &self,
        (batch, index): (&Batch<'_>, usize),
        arena: &mut Bump,
        output: (&E, &mut E::Rows),
        tally: &mut Tally,
    ) -> Fallible<Decision> {
        let mut statuses = Vec::new();
        let rule = self.convert((batch, index..index + 1), arena, output, tally, &mut statuses)?;
        Ok(Decision { status: statuses[0], rule })
    }

    /// The line that the rule would merge the record with this number into, if it merges and the record has a lead.
    pub fn lead_line(&self, rule: usize, number: u64) -> Option<u64> {
        self.merger.as_ref()?.lead_line(rule, number)
    }

    /// The rule that takes each of up to [`CHUNK`] records, and the chunk in which that was found.
    pub fn rules<'a>(
        &'a self,
        records: Records<'a>,
        arena: &'a Bump,
    ) -> (Each<Option<usize>>, &'a Chunk<'a>) {
        let (chunk, mut rules) = (self.scopes.chunk(records, arena), [None; CHUNK]);
        for (rule, records) in self.sort(chunk, &mut Setbacks::default()).0 {
            records.into_iter().for_each(|place| rules[place] = self.rules.as_ref().map(|_| rule));
        }
        (rules, chunk)
    }

    /// What each rule takes, and the records that none does. Those outside the dates are in neither.
    fn sort<'a>(&'a self, chunk: &'a Chunk<'a>, setbacks: &mut Setbacks<'a>) -> (Vec<Taken>, Selection) {
        let mut wanted = chunk.all();
        if let Some((date, range)) = &self.fixed_date {
            let texts = date.texts(chunk, wanted);
            wanted -= wanted.filter(|place| range.holds(texts[place]) == Some(false));
        }
        match &self.rules {
            Some(rules) => rules.sort(chunk, wanted, self.merger.as_ref(), setbacks),
            None => (vec![(0, wanted)], Selection::NONE),
        }
    }

    fn evaluate<'a>(&'a self, chunk: &'a Chunk<'a>) -> ChunkResults<'a> {
        let mut setbacks = Setbacks::default();
        let (taken, unmatched) = self.sort(chunk, &mut setbacks);
        let overfull = self.overflow.among(chunk, taken_by(&taken, |rule| self.actions[rule].rows > 0));
        let with_row = |tier: usize| taken_by(&taken, |rule| self.actions[rule].rows > tier) - overfull;
        let tiers = self.tiers.iter().enumerate().map_while(|(index, tier)| {
            let wanted = with_row(index);
            (!wanted.is_empty()).then(|| tier.evaluate(chunk, &taken, wanted, &mut setbacks))
        });
        let rows = ChunkRows::new(tiers.collect());
        self.rules.iter().for_each(|rules| rules.warn(chunk, &taken, &mut setbacks));
        let subjects = self.subjects.iter().filter(|_| !unmatched.is_empty());
        let subjects = subjects.map(|subject| subject.texts(chunk, unmatched)).collect();
        let changes =
            self.merger.as_ref().map(|merger| merger.evaluate(chunk, &taken, with_row, &mut setbacks));
        ChunkResults { taken, unmatched, overfull, subjects, rows, changes, setbacks }
    }
}
