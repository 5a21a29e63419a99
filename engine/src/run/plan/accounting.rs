//! What became of a chunk's records, once their rows were encoded: statuses, counts and findings.

use super::{Action, ChunkResults, Plan};
use crate::diagnostic::Fallible;
use crate::expression::{CHUNK, Chunk, Each, Selection};
use crate::frame::{Batch, Irregularity};
use crate::run::encoder::Objections;
use crate::run::row_variables::{Taken, taken_by};
use crate::run::shape::check_shape;
use crate::run::tally::Tally;
use crate::run::{RowStatus, Verdict};

/// The records that have each verdict.
type Verdicts = [(Verdict, Selection); Verdict::ALL.len()];

impl Plan<'_> {
    /// `first` is the index of the chunk's first record in the batch.
    pub(super) fn account<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        results: ChunkResults<'a>,
        objections: &Objections,
        (batch, first): (&Batch<'_>, usize),
        tally: &mut Tally,
        all_statuses: &mut Vec<RowStatus>,
    ) -> Fallible<()> {
        let verdicts = self.verdicts(chunk, &results, &objections.refused);
        let ChunkResults { taken, unmatched, overfull, subjects, rows, changes, setbacks } = results;
        let (mut statuses, mut teller) = (statuses(verdicts), setbacks.into_teller(chunk, 0));
        let (misshapen, last) = (self.misshapen(chunk, &taken), chunk.records.count() - 1);
        let unterminated = Selection::only_if(last, batch.is_unterminated(first + last));
        for place in teller.records | unmatched | misshapen | objections.warned | unterminated {
            let (scope, verdict, warnings) = (chunk.scope(place), statuses[place].verdict, tally.warnings);
            let is_warned = |tally: &Tally| objections.warned.contains(place) || tally.warnings != warnings;
            teller.tell(scope, tally)?;
            if verdict == Verdict::Unmatched {
                tally.unmatched.add(subjects.iter().map(|texts| texts[place]), scope.line());
            }
            if overfull.contains(place) {
                tally.irregular(Irregularity::LeftOutForExtraFields, scope.line());
            } else if let Some(width) = self.width.filter(|_| misshapen.contains(place)) {
                let is_cut_short = unterminated.contains(place)
                    && (verdict.is_written() || matches!(verdict, Verdict::Refused | Verdict::Merged))
                    && chunk.records.width(place) < self.least_width;
                check_shape(scope.record(), width, is_cut_short, tally);
            }
            if let Some(statement) = &self.statement {
                let is_odd = verdict == Verdict::Unmatched || is_warned(tally);
                statement.check(scope, (batch, first + place), is_odd, tally)?;
            }
            statuses[place].warned = is_warned(tally);
        }
        if let Some((merger, changes)) = self.merger.as_ref().zip(changes) {
            merger.account(chunk, &changes, &statuses, &mut tally.merges);
        }
        for (rule, records) in taken.into_iter().filter(|_| self.rules.is_some()) {
            tally.taken_by_rule[rule] += records.count();
        }
        for (verdict, records) in verdicts {
            tally.counts.add_records(verdict, records.count());
        }
        tally.counts.rows += (rows.order.len() - objections.refused.len()) as u64;
        all_statuses.extend_from_slice(&statuses[..=last]);
        Ok(())
    }

    fn verdicts(&self, chunk: &Chunk<'_>, results: &ChunkResults<'_>, refused_rows: &[usize]) -> Verdicts {
        let (mut once, mut several, mut refused) = (Selection::NONE, Selection::NONE, results.overfull);
        let mut write = |records: Selection| (once, several) = (once | records, several | (once & records));
        if refused_rows.is_empty() {
            results.rows.tiers.iter().for_each(|tier| write(tier.records));
        } else {
            for (index, row) in results.rows.order.iter().enumerate() {
                match refused_rows.binary_search(&index) {
                    Ok(_) => refused |= Selection::only(row.place),
                    Err(_) => write(Selection::only(row.place)),
                }
            }
        }
        let taken =
            |is_wanted: fn(&Action) -> bool| taken_by(&results.taken, |rule| is_wanted(&self.actions[rule]));
        let mut open = chunk.all();
        // The first that applies to a record is its verdict.
        [
            (Verdict::WrittenSeveral, several),
            (Verdict::Written, once),
            (Verdict::Refused, refused),
            (Verdict::Merged, taken(|action| action.merges)),
            (Verdict::Skipped, taken(|action| action.rows == 0)),
            (Verdict::Unmatched, results.unmatched),
            (Verdict::OutsideDates, open),
        ]
        .map(|(verdict, records)| {
            let own = open & records;
            open -= records;
            (verdict, own)
        })
    }

    /// The records that do not have the header's width, and that no rule explains.
    fn misshapen(&self, chunk: &Chunk<'_>, taken: &[Taken]) -> Selection {
        let differs = |place| self.width.is_some_and(|width| width != chunk.records.width(place));
        if !(0..chunk.records.count()).any(differs) {
            return Selection::NONE;
        }
        chunk.all().filter(differs) - taken_by(taken, |rule| self.actions[rule].is_explained)
    }
}

fn statuses(verdicts: Verdicts) -> Each<RowStatus> {
    let mut statuses = [RowStatus { verdict: Verdict::Written, warned: false }; CHUNK];
    for (verdict, records) in verdicts.into_iter().filter(|(verdict, _)| *verdict != Verdict::Written) {
        records.into_iter().for_each(|place| statuses[place].verdict = verdict);
    }
    statuses
}
