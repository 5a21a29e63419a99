//! Checks one file's rows against the balances and totals that it states.

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::HashMap;

use super::batch::Statement;
use super::findings::Findings;
use super::summary::{Check, Period};
use super::{Activity, Batch, Currency, Day, Figure, Kind, StatedBalance};

/// The cash of one account in one currency, while the file is walked from its oldest row.
#[derive(Default)]
struct Purse {
    booked: Figure,
    /// The stated balance less the booked cash: at first, when they last agreed, and at the last statement.
    opening: Option<Figure>,
    settled: Figure,
    latest: Figure,
    day: Day,
    /// The statement since which they have disagreed.
    departure: Option<Statement>,
    closing: Option<Figure>,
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
    /// Brokers order a day's rows freely, so only a gap that lasts to the end of the day is one.
    fn close_day(&mut self) -> Option<(Statement, Figure)> {
        let gap = self.latest - self.settled;
        self.settled = self.latest;
        self.departure.take().map(|statement| (statement, gap))
    }
}

impl Audit {
    pub fn of(batch: &Batch, newest_first: bool) -> Self {
        let mut audit = Self::default();
        if batch.statements.is_empty() {
            return audit;
        }
        let balances = batch.statements.iter().filter(|statement| statement.kind.is_none());
        let activities = batch.activities.iter().map(|activity| batch.large.restore(activity));
        if newest_first {
            audit.walk(activities.rev(), balances.rev(), |row, stated| row >= stated);
        } else {
            audit.walk(activities, balances, |row, stated| row <= stated);
        }
        audit.gaps.extend(audit.purses.values_mut().filter_map(Purse::close_day));
        audit.gaps.sort_by_key(|(statement, _)| statement.line);
        audit
    }

    fn walk<'a>(
        &mut self,
        activities: impl Iterator<Item = Activity>,
        balances: impl Iterator<Item = &'a Statement>,
        is_included: impl Fn(u32, u32) -> bool,
    ) {
        let mut activities = activities.peekable();
        for statement in balances {
            while let Some(activity) = activities.next_if(|row| is_included(row.record, statement.record)) {
                self.purse(activity.account, activity.currency).booked += activity.amount;
            }
            let purse = self.purse(statement.account, statement.currency);
            let gap = if purse.day == statement.day { None } else { purse.close_day() };
            (purse.day, purse.latest) = (statement.day, statement.amount - purse.booked);
            if purse.opening.is_none() {
                (purse.opening, purse.settled) = (Some(purse.latest), purse.latest);
            }
            purse.departure =
                purse.departure.or(Some(*statement)).filter(|_| differs(purse.latest, purse.settled));
            self.gaps.extend(gap);
        }
        activities
            .for_each(|activity| self.purse(activity.account, activity.currency).booked += activity.amount);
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
                    ("closing balance", purse.opening.unwrap_or_default() + purse.booked)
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
        let purses = self.purses.iter().filter(|(_, purse)| purse.opening.or(purse.closing).is_some());
        let balance = |(&(account, currency), purse): (_, &Purse)| StatedBalance {
            file: 0,
            account,
            currency,
            days: Period::default(),
            opening: purse.opening.unwrap_or_default(),
            closing: purse.closing.unwrap_or(purse.latest + purse.booked),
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
