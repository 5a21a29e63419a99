//! A template bound to one header: the one path by which records become rows.
//!
//! A chunk of records is first evaluated, an expression at a time. Its records are then counted and encoded in order.

use std::ops::Range;

use bumpalo::Bump;

use super::conversion::Conversion;
use super::encoder::Objections;
use super::merges::{Changes, Merger};
use super::row_variables::{Bound, RowVariable, Taken, Tier, taken_by};
use super::rules::Rules;
use super::setbacks::{Setback, Setbacks};
use super::shape::{Statement, check_shape};
use super::tally::{Consequence, Tally};
use super::{DateRange, Encoder, RowStatus, Verdict};
use crate::config::Template;
use crate::diagnostic::{Code, Diagnostic, Fallible, quoted};
use crate::expression::{Binder, CHUNK, Chunk, Cuts, Each, ErrorKind, NO_VALUES, Scopes, Selection, Value};
use crate::frame::{Batch, Columns};
use crate::number::DecimalMark;
use crate::sink::{ChunkRows, Column, RowTier};

const DATE: &str = "$date";

struct BoundTier<'t> {
    cells: Vec<RowVariable<'t>>,
    /// Under a date filter.
    date: Option<(RowVariable<'t>, &'t DateRange)>,
}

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
}

/// What became of a record.
#[derive(Clone, Copy)]
pub struct Decision {
    pub status: RowStatus,
    /// The rule that took it.
    pub rule: Option<usize>,
}

/// All that the expressions give for a chunk.
struct Evaluated<'a> {
    taken: Vec<Taken>,
    unmatched: Selection,
    /// What the unmatched records have for each subject.
    subjects: Vec<Each<&'a str>>,
    rows: ChunkRows<'a>,
    changes: Option<Changes<'a>>,
    setbacks: Setbacks<'a>,
}

/// What became of a chunk's records, once their rows were encoded.
struct Outcome {
    verdicts: [(Verdict, Selection); Verdict::ALL.len()],
    rows: u64,
    /// By the encoder.
    warned: Selection,
}

impl<'t> Plan<'t> {
    pub fn bind(conversion: &'t Conversion, columns: &Columns) -> Self {
        let (template, range): (&Template, _) = (&conversion.frame.template, conversion.range.as_ref());
        let mut binder = Binder::new(&conversion.frame.environment, columns, &template.variables);
        let tiers = Tier::all(template);
        let bound_tiers = tiers.iter().map(|tier| BoundTier {
            cells: template
                .output_schema
                .values()
                .map(|name| tier.bind(name, template, &mut binder))
                .collect(),
            date: range.map(|range| (tier.bind(DATE, template, &mut binder), range)),
        });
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
            tiers: bound_tiers.collect(),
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
            let evaluated = self.evaluate(chunk);
            if cuts.takes_back(chunk) {
                continue;
            }
            let objections = encoder.encode(&evaluated.rows, chunk, out)?;
            rule = evaluated.taken.first().filter(|_| self.rules.is_some()).map(|(rule, _)| *rule);
            let outcome = self.judge(chunk, &evaluated, objections);
            self.account(chunk, evaluated, outcome, (batch, cut.start), tally, statuses)?;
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

    fn evaluate<'a>(&'a self, chunk: &'a Chunk<'a>) -> Evaluated<'a> {
        let (mut wanted, mut taken, mut setbacks) = (chunk.all(), Vec::new(), Setbacks::default());
        if let Some((date, range)) = &self.fixed_date {
            let mut texts = [""; CHUNK];
            let dated = wanted - date.evaluate(chunk, wanted, &mut texts).0.records;
            wanted -= dated.filter(|place| range.holds(texts[place]) == Some(false));
        }
        let unmatched = match &self.rules {
            Some(rules) => rules.sort(chunk, wanted, self.merger.as_ref(), &mut taken, &mut setbacks),
            None => {
                taken.push((0, wanted));
                Selection::NONE
            }
        };
        let tiers = self.tiers.iter().enumerate().map_while(|(index, tier)| {
            let wanted = taken_by(&taken, |rule| self.actions[rule].rows > index);
            (!wanted.is_empty()).then(|| tier.evaluate(chunk, &taken, wanted, &mut setbacks))
        });
        let rows = ChunkRows::new(tiers.collect());
        self.rules.iter().for_each(|rules| rules.warn(chunk, &taken, &mut setbacks));
        let subjects = self.subjects.iter().filter(|_| !unmatched.is_empty()).map(|subject| {
            let mut texts = [""; CHUNK];
            subject
                .evaluate(chunk, unmatched, &mut texts)
                .0
                .records
                .into_iter()
                .for_each(|place| texts[place] = "");
            texts
        });
        let subjects = subjects.collect();
        let changes = self.merger.as_ref().map(|merger| merger.evaluate(chunk, &taken, &mut setbacks));
        Evaluated { taken, unmatched, subjects, rows, changes, setbacks }
    }

    fn judge(&self, chunk: &Chunk<'_>, evaluated: &Evaluated<'_>, objections: Objections) -> Outcome {
        let ChunkRows { tiers, order } = &evaluated.rows;
        let (mut once, mut several, mut refused) = (Selection::NONE, Selection::NONE, Selection::NONE);
        let mut write = |records: Selection| (once, several) = (once | records, several | (once & records));
        if objections.refused.is_empty() {
            tiers.iter().for_each(|tier| write(tier.records));
        } else {
            for (index, row) in order.iter().enumerate() {
                match objections.refused.binary_search(&index) {
                    Ok(_) => refused |= Selection::only(row.place),
                    Err(_) => write(Selection::only(row.place)),
                }
            }
        }
        let taken_by = |is_wanted: fn(&Action) -> bool| {
            taken_by(&evaluated.taken, |rule| is_wanted(&self.actions[rule]))
        };
        let mut open = chunk.all();
        // The first that applies to a record is its verdict.
        let verdicts = [
            (Verdict::WrittenSeveral, several),
            (Verdict::Written, once),
            (Verdict::Refused, refused),
            (Verdict::Merged, taken_by(|action| action.merges)),
            (Verdict::Skipped, taken_by(|action| action.rows == 0)),
            (Verdict::Unmatched, evaluated.unmatched),
            (Verdict::OutsideDates, open),
        ];
        Outcome {
            verdicts: verdicts.map(|(verdict, records)| {
                (verdict, {
                    let own = open & records;
                    open -= records;
                    own
                })
            }),
            rows: (order.len() - objections.refused.len()) as u64,
            warned: objections.warned,
        }
    }

    /// `first` is the index of the chunk's first record in the batch.
    fn account<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        Evaluated { taken, unmatched, subjects, changes, setbacks, .. }: Evaluated<'a>,
        Outcome { verdicts, rows, warned }: Outcome,
        (batch, first): (&Batch<'_>, usize),
        tally: &mut Tally,
        statuses: &mut Vec<RowStatus>,
    ) -> Fallible<()> {
        let (records, mut teller) = (chunk.records, setbacks.into_teller(chunk, 0));
        let mut own = [RowStatus { verdict: Verdict::Written, warned: false }; CHUNK];
        for (verdict, records) in verdicts.into_iter().filter(|(verdict, _)| *verdict != Verdict::Written) {
            records.into_iter().for_each(|place| own[place].verdict = verdict);
        }
        let is_misshapen = |place| self.width.is_some_and(|width| width != records.width(place));
        let misshapen = match (0..records.count()).any(is_misshapen) {
            true => {
                chunk.all().filter(is_misshapen) - taken_by(&taken, |rule| self.actions[rule].is_explained)
            }
            false => Selection::NONE,
        };
        let last = records.count() - 1;
        let unterminated = Selection::only_if(last, batch.is_unterminated(first + last));
        for place in teller.records | unmatched | misshapen | warned | unterminated {
            let (scope, verdict, warnings) = (chunk.scope(place), own[place].verdict, tally.warnings);
            teller.tell(scope, tally)?;
            if unmatched.contains(place) {
                tally.unmatched.add(subjects.iter().map(|texts| texts[place]), scope.line());
            }
            if let Some(width) = self.width.filter(|_| misshapen.contains(place)) {
                let is_cut_short = unterminated.contains(place)
                    && (verdict.is_written() || matches!(verdict, Verdict::Refused | Verdict::Merged))
                    && records.width(place) < self.least_width;
                check_shape(scope.record(), width, is_cut_short, tally);
            }
            if let Some(statement) = &self.statement {
                let is_odd = (unmatched | warned).contains(place) || tally.warnings != warnings;
                statement.check(scope, (batch, first + place), is_odd, tally)?;
            }
            own[place].warned = warned.contains(place) || tally.warnings != warnings;
        }
        if let Some((merger, changes)) = self.merger.as_ref().zip(changes.as_ref()) {
            let mut rules = [None; CHUNK];
            taken
                .iter()
                .for_each(|(rule, records)| records.into_iter().for_each(|place| rules[place] = Some(*rule)));
            for place in changes.involved {
                merger.account(
                    changes,
                    chunk.scope(place),
                    (own[place].verdict, rules[place]),
                    &mut tally.merges,
                );
            }
        }
        for (rule, records) in taken.into_iter().filter(|_| self.rules.is_some()) {
            tally.taken_by_rule[rule] += records.count();
        }
        verdicts
            .into_iter()
            .for_each(|(verdict, records)| tally.counts.add_records(verdict, records.count()));
        tally.counts.rows += rows;
        statuses.extend_from_slice(&own[..records.count()]);
        Ok(())
    }
}

impl BoundTier<'_> {
    fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        taken: &[Taken],
        mut wanted: Selection,
        setbacks: &mut Setbacks<'a>,
    ) -> RowTier<'a> {
        if let Some((date, range)) = &self.date {
            date.each(taken, wanted, |date, records| {
                wanted -= records - within(range, date, chunk, records, setbacks)
            });
        }
        let columns = self.cells.iter().map(|cell| {
            let (values, mut failed) = (chunk.arena.alloc_with(|| NO_VALUES), Selection::NONE);
            cell.each(taken, wanted, |bound, records| {
                failed |= fill(values, bound, chunk, records, setbacks)
            });
            failed.into_iter().for_each(|place| values[place] = Value::EMPTY);
            for place in if chunk.decimal_mark == DecimalMark::POINT { Selection::NONE } else { wanted } {
                if let numeral @ Value::Numeral(_) = values[place] {
                    values[place] = chunk.text(numeral).into();
                }
            }
            Column { values, failed }
        });
        RowTier { records: wanted, columns: chunk.arena.alloc_slice_fill_iter(columns) }
    }
}

/// Gives the records for which the cell fails.
fn fill<'a>(
    values: &mut Each<Value<'a>>,
    bound: &'a Bound<'_>,
    chunk: &'a Chunk<'a>,
    wanted: Selection,
    setbacks: &mut Setbacks<'a>,
) -> Selection {
    let (failures, blanks) = bound.evaluate(chunk, wanted, values);
    let mut failed = failures.records;
    bound.report(failures, Consequence::EmptyCell, setbacks);
    for (place, _) in blanks.iter().filter(|(_, blank)| blank.kind == ErrorKind::InvalidDate) {
        let text = values[place].to_text(chunk.arena);
        let is_empty = text.trim_ascii().is_empty();
        let consequence = if is_empty { Consequence::EmptyCell } else { Consequence::PartlyEmptyCell };
        bound.report(blanks.among(Selection::only(place)), consequence, setbacks);
        failed |= Selection::only_if(place, text.is_empty());
    }
    failed
}

/// The wanted records whose date is in the range. One that has no ISO date ends the conversion.
fn within<'a>(
    range: &DateRange,
    date: &'a Bound<'_>,
    chunk: &'a Chunk<'a>,
    wanted: Selection,
    setbacks: &mut Setbacks<'a>,
) -> Selection {
    let mut texts = [""; CHUNK];
    let (failures, blanks) = date.evaluate(chunk, wanted, &mut texts);
    wanted.filter(|place| {
        let holds = range.holds(texts[place]).filter(|_| !failures.records.contains(place));
        holds.unwrap_or_else(|| {
            let failure = blanks.get(place).or(failures.get(place));
            let cause =
                failure.map_or_else(|| format!("it is {}", quoted(texts[place])), |it| it.detail.to_owned());
            let fault = Diagnostic::error(
                Code::RowsDateNotIso,
                format!("the date filter needs $date to begin with YYYY-MM-DD, but {cause}"),
            )
            .with_hint("convert the date with DATE_CONVERT or PARSE_DATE, or skip such records by a rule")
            .at_path(date.formula.iter().flat_map(|formula| &formula.path))
            .on_line(chunk.records.line(place));
            setbacks.push(place, Setback::Fault(fault.into()));
            false
        })
    })
}
