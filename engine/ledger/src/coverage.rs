//! The days that an account's exports cover, and whether each one's balance is where the next begins.

use std::collections::BTreeMap;

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::HashSet;

use crate::findings::at_most_a_few;
use crate::summary::{Gap, Period};
use crate::{Currency, Day, Figure, Ledger};

/// Exports further apart than this may have lost one between them.
const LONGEST_PAUSE: i64 = 45;

/// The cash in one account and currency before and after a file's rows, by the broker's own figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StatedBalance {
    pub(crate) file: u32,
    /// Among the ledger's [accounts](Ledger::accounts).
    pub account: u32,
    pub currency: Currency,
    pub days: Period,
    pub opening: Figure,
    pub closing: Figure,
}

impl Ledger {
    /// By account and currency, the oldest first.
    pub fn stated_balances(&self) -> &[StatedBalance] {
        &self.balances
    }

    /// The days and gaps of each account. The rows must have been merged.
    pub(crate) fn coverage(&mut self) -> Vec<(Vec<Period>, Vec<Gap>)> {
        let mut spans = vec![BTreeMap::<u32, Period>::new(); self.batch.accounts.len()];
        for rows in
            self.batch.activities.chunk_by(|one, next| (one.file, one.account) == (next.file, next.account))
        {
            let days = || rows.iter().map(|row| row.moment.day);
            let period =
                Period { first: days().min().unwrap_or_default(), last: days().max().unwrap_or_default() };
            let span = spans[rows[0].account as usize].entry(rows[0].file).or_insert(period);
            *span = Period { first: span.first.min(period.first), last: span.last.max(period.last) };
        }
        self.balances.retain_mut(|balance| {
            spans[balance.account as usize].get(&balance.file).map(|days| balance.days = *days).is_some()
        });
        self.balances.sort_by_key(|it| (it.account, it.currency, it.days.first, it.days.last));

        let mut coverage: Vec<_> =
            spans.into_iter().map(|spans| (Vec::from_iter(spans.into_values()), Vec::new())).collect();
        let mut warnings = Vec::new();
        for (before, after, missing) in self.seams() {
            let (periods, gaps) = &mut coverage[before.account as usize];
            let days = Period { first: before.days.last, last: after.days.first };
            if missing.abs() <= Figure::CENT {
                periods.push(days);
                continue;
            }
            warnings.push(self.gap_warning(before, after, missing));
            gaps.push(Gap { days, missing: Some(missing), currency: after.currency.to_string() });
        }
        self.diagnostics.extend(at_most_a_few(warnings));
        coverage.into_iter().map(|(periods, gaps)| join(periods, gaps)).collect()
    }

    /// Each file that begins after the earlier ones end, the last of those, and the cash that no row explains.
    fn seams(&self) -> Vec<(StatedBalance, StatedBalance, Figure)> {
        let file = |index: u32| self.batch.activities[index as usize].file;
        let sharing: HashSet<_> = self.doubles.iter().map(|double| file(double.dropped)).collect();
        let mut seams = Vec::new();
        for balances in
            self.balances.chunk_by(|one, next| (one.account, one.currency) == (next.account, next.currency))
        {
            let mut before = balances[0];
            for &after in &balances[1..] {
                let (end, start) = (before.days.last, after.days.first);
                let is_one_day = before.days.first == start || after.days.last == end;
                if start > end || start == end && !sharing.contains(&after.file) && !is_one_day {
                    seams.push((
                        before,
                        after,
                        after.opening - before.closing - self.booked_between(before, after),
                    ));
                }
                before = if after.days.last >= end { after } else { before };
            }
        }
        seams
    }

    /// What a file without balances books between two that have them.
    fn booked_between(&self, before: StatedBalance, after: StatedBalance) -> Figure {
        let place = |is_before: &dyn Fn(Day) -> bool| {
            self.order.partition_point(|&index| is_before(self.entry(index).moment.day))
        };
        let (start, end) = (place(&|day| day <= before.days.last), place(&|day| day < after.days.first));
        let rows = self.entries_at(start..end.max(start));
        rows.filter(|row| (row.activity.account, row.currency) == (after.account, after.currency))
            .map(|row| row.amount())
            .sum()
    }

    fn gap_warning(&self, before: StatedBalance, after: StatedBalance, missing: Figure) -> Diagnostic {
        let (other, currency) = (&self.origins[before.file as usize].file, after.currency);
        let message = format!(
            "there is a gap from {} to {}: '{other}' closes at {} {currency} and this file opens at {} {currency}, so \
             records that come to {} {currency} are missing",
            before.days.last,
            after.days.first,
            before.closing.as_money(),
            after.opening.as_money(),
            missing.as_money(),
        );
        Diagnostic::warning(Code::ActivityGap, message)
            .with_hint("add an export of those days; if they are two accounts, give each its own name")
            .in_file(&self.origins[after.file as usize].file)
    }
}

/// Joins the periods that follow closely on one another. A long pause that no balance bridges is a gap too.
fn join(mut periods: Vec<Period>, mut gaps: Vec<Gap>) -> (Vec<Period>, Vec<Gap>) {
    periods.sort_by_key(|period| period.first);
    periods.dedup_by(|next, earlier| {
        let pause = Period { first: earlier.last, last: next.first };
        let is_proven = gaps.iter().any(|gap| gap.days == pause);
        if is_proven || pause.first.days_to(pause.last) > LONGEST_PAUSE {
            gaps.extend((!is_proven).then(|| Gap { days: pause, missing: None, currency: String::new() }));
            return false;
        }
        earlier.last = earlier.last.max(next.last);
        true
    });
    gaps.sort_by_key(|gap| gap.days.first);
    (periods, gaps)
}
