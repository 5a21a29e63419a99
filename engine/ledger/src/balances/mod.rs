//! Checks one file's rows against the balances and totals that it states.

mod merged;
mod remarks;

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::HashMap;

use super::batch::Statement;
use super::findings::Findings;
use super::summary::{Check, Period};
use super::{Batch, Currency, Day, Figure, Kind, StatedBalance};
pub(crate) use merged::MergedCash;
use merged::Posting;

/// The cash of one account in one currency, while the file is walked from its oldest row.
#[derive(Default)]
struct Purse {
    booked: Figure,
    has_cash: bool,
    /// What the stated balance counts although it is not booked.
    held: Changes,
    revalued: Changes,
    /// The steps of the stated balance that are too small to be gaps.
    rounded: Changes,
    /// The stated balance less all that the rows explain: at first, when they last agreed, and at the last statement.
    opening: Option<Figure>,
    settled: Figure,
    latest: Figure,
    day: Day,
    line: u32,
    /// The statement since which they have disagreed.
    departure: Option<Statement>,
    closing: Option<Figure>,
    /// It was valued anew before its first statement, from a sum that the file does not show.
    opens_unknown: bool,
}

#[derive(Default)]
struct Changes {
    sum: Figure,
    lines: Vec<u32>,
}

impl Changes {
    fn add(&mut self, change: Figure, line: u32) {
        self.sum += change;
        self.lines.extend((!change.is_zero()).then_some(line));
    }
}

#[derive(Default)]
pub(super) struct Audit {
    purses: HashMap<(u32, Currency), Purse>,
    /// Each with how much more it states than the rows give.
    gaps: Vec<(Statement, Figure)>,
}

fn differs(one: Figure, other: Figure) -> bool {
    (one - other).abs() > Figure::CENT
}

impl Purse {
    /// By how much the rows so far have changed the stated balance.
    fn explained(&self) -> Figure {
        self.booked + self.held.sum + self.revalued.sum
    }

    /// Takes in the next figure of the running balance, and gives the gap of a day that this ends.
    fn follow(&mut self, statement: &Statement) -> Option<(Statement, Figure)> {
        let unexplained = statement.amount - self.explained();
        match statement.kind {
            Some(Kind::Hold) => self.held.add(statement.amount, statement.line),
            Some(_) if self.opening.is_some() => self.revalued.add(unexplained - self.latest, statement.line),
            Some(_) => self.opens_unknown = true,
            None => {
                let gap = if self.day == statement.day { None } else { self.close_day() };
                (self.day, self.line, self.latest) = (statement.day, statement.line, unexplained);
                if self.opening.is_none() {
                    (self.opening, self.settled) = (Some(self.latest), self.latest);
                }
                self.departure =
                    self.departure.or(Some(*statement)).filter(|_| differs(self.latest, self.settled));
                return gap;
            }
        }
        None
    }

    /// Brokers order a day's rows freely, so only a gap that lasts to the end of the day is one.
    fn close_day(&mut self) -> Option<(Statement, Figure)> {
        let gap = self.latest - self.settled;
        self.settled = self.latest;
        if self.departure.is_none() {
            self.rounded.add(gap, self.line);
        }
        self.departure.take().map(|statement| (statement, gap))
    }
}

impl Audit {
    pub fn of(batch: &Batch, newest_first: bool) -> Self {
        let mut audit = Self::default();
        if batch.statements.is_empty() && !batch.expects_balances {
            return audit;
        }
        let balances = batch.statements.iter().filter(|statement| statement.is_running());
        let rows = batch.activities.iter().map(|activity| batch.large.restore(activity).into());
        let returns = batch.returns_of_merged_cash().into_iter();
        if newest_first {
            audit.walk([&mut rows.rev(), &mut returns.rev()], balances.rev(), |row, stated| row >= stated);
        } else {
            audit.walk([&mut { rows }, &mut { returns }], balances, |row, stated| row <= stated);
        }
        audit.gaps.extend(audit.purses.values_mut().filter_map(Purse::close_day));
        audit.gaps.sort_by_key(|(statement, _)| statement.line);
        audit
    }

    fn walk<'a>(
        &mut self,
        postings: [&mut dyn Iterator<Item = Posting>; 2],
        balances: impl Iterator<Item = &'a Statement>,
        is_included: impl Fn(u32, u32) -> bool,
    ) {
        let mut postings = postings.map(Iterator::peekable);
        for statement in balances {
            for postings in &mut postings {
                while let Some(posting) = postings.next_if(|it| is_included(it.record, statement.record)) {
                    self.book(posting);
                }
            }
            let gap = self.purse(statement.account, statement.currency).follow(statement);
            self.gaps.extend(gap);
        }
        postings.into_iter().flatten().for_each(|posting| self.book(posting));
    }

    fn book(&mut self, Posting { account, currency, amount, .. }: Posting) {
        let purse = self.purse(account, currency);
        purse.booked += amount;
        purse.has_cash |= !amount.is_zero();
    }

    fn purse(&mut self, account: u32, currency: Currency) -> &mut Purse {
        self.purses.entry((account, currency)).or_default()
    }

    pub fn gap_count(&self) -> usize {
        self.gaps.len()
    }

    pub fn report(&mut self, statements: &[Statement], file: &str, findings: &mut Findings) -> Vec<Check> {
        let mut checks = Vec::new();
        let mut record = |what: String, passed| checks.push(Check { file: file.to_owned(), what, passed });
        match statements.iter().filter(|statement| statement.kind.is_none()).count() {
            0 | 1 => {}
            count => record(format!("the running balance on {count} records"), self.gaps.is_empty()),
        }
        for (statement, gap) in &self.gaps {
            mismatch(statement, "balance", statement.amount - *gap, findings);
        }
        for statement in statements.iter().filter(|statement| statement.kind == Some(Kind::OpeningBalance)) {
            let purse = self.purse(statement.account, statement.currency);
            purse.latest = if purse.opening.is_some() { purse.latest } else { statement.amount };
            purse.opening = Some(statement.amount);
        }
        for statement in statements {
            let purse = self.purse(statement.account, statement.currency);
            let (what, booked) = match statement.kind {
                Some(Kind::Total) => ("total", purse.booked),
                Some(Kind::Balance) if purse.opening.is_none() => {
                    (purse.opening, purse.closing) =
                        (Some(statement.amount - purse.booked), Some(statement.amount));
                    continue;
                }
                Some(Kind::ClosingBalance | Kind::Balance) => {
                    purse.closing = Some(statement.amount);
                    ("closing balance", purse.opening.unwrap_or_default() + purse.explained())
                }
                _ => continue,
            };
            let passed = !differs(booked, statement.amount);
            record(format!("the {what} of {} {}", statement.amount.round(6), statement.currency), passed);
            if !passed {
                mismatch(statement, what, booked, findings);
            }
        }
        checks
    }

    /// What the file opens and closes at, once it is reported. Its days are for the ledger to fill in.
    pub fn stated_balances(&self) -> Vec<StatedBalance> {
        // A hold that begins or ends outside the file is in one of its two balances, which is then not its cash.
        let is_known = |purse: &Purse| {
            purse.opening.or(purse.closing).is_some() && purse.held.sum.is_zero() && !purse.opens_unknown
        };
        let purses = self.purses.iter().filter(|(_, purse)| is_known(purse));
        let balance = |(&(account, currency), purse): (_, &Purse)| StatedBalance {
            file: 0,
            account,
            currency,
            days: Period::default(),
            opening: purse.opening.unwrap_or_default(),
            closing: purse.closing.unwrap_or(purse.latest + purse.explained()),
        };
        purses.map(balance).collect()
    }
}

fn mismatch(statement: &Statement, what: &'static str, booked: Figure, findings: &mut Findings) {
    findings.add((Code::ActivityBalanceMismatch, what), statement.line, |code| {
        let Statement { amount, currency, .. } = statement;
        let (amount, booked) = (amount.round(6), booked.round(6));
        let message =
            format!("the file states a {what} of {amount} {currency}, but its records give {booked}");
        Diagnostic::warning(code, message)
            .with_hint("a record is missing from the file, was left out, or is misread")
    });
}
