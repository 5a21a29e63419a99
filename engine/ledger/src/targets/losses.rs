//! What a target did not write as it stood.

use std::collections::BTreeMap;

use bxp_values::diagnostic::{Code, Diagnostic};

use crate::{Entry, Kind, Summary, Tally};

pub(super) const NOT_TRACKED: &str = "the tracker has no such activity";
pub(super) const MOVES_NOTHING: &str = "it moves neither cash nor shares";

type Counts = BTreeMap<(Kind, &'static str), u64>;

#[derive(Default)]
pub(super) struct Losses {
    left_out: Counts,
    adapted: Counts,
    diagnostics: Vec<Diagnostic>,
}

impl Losses {
    /// For an activity whose absence leaves the tracker's figures right.
    pub fn leave_out(&mut self, entry: Entry, reason: &'static str) {
        *self.left_out.entry((entry.kind, reason)).or_default() += 1;
    }

    /// For one whose absence leaves them wrong. `by_hand` says what to enter.
    pub fn refuse(&mut self, entry: Entry, reason: &'static str, by_hand: &'static str) {
        self.leave_out(entry, reason);
        let message = || format!("{} is left out: {reason}", described(entry));
        self.report(entry, by_hand, || Diagnostic::warning(Code::TargetLeftOut, message()));
    }

    pub fn adapt(&mut self, entry: Entry, how: &'static str) {
        *self.adapted.entry((entry.kind, how)).or_default() += 1;
    }

    pub fn has_adapted(&self, how: &str) -> bool {
        self.adapted.keys().any(|(_, known)| *known == how)
    }

    /// For a finding that is about no one activity.
    pub fn add(&mut self, finding: Diagnostic) {
        self.diagnostics.push(finding);
    }

    /// The first finding with a `hint` in a file speaks for its repeats.
    pub fn report(&mut self, entry: Entry, hint: &'static str, first: impl FnOnce() -> Diagnostic) {
        match self.earlier(Some(hint), Some(entry.file())) {
            Some(earlier) => earlier.lines.push(entry.line()),
            None => {
                self.diagnostics.push(first().with_hint(hint).in_file(entry.file()).on_line(entry.line()));
            }
        }
    }

    fn earlier(&mut self, hint: Option<&str>, file: Option<&str>) -> Option<&mut Diagnostic> {
        let mut all = self.diagnostics.iter_mut();
        all.find(|earlier| (earlier.hint.as_deref(), earlier.file.as_deref()) == (hint, file))
    }

    pub fn append(&mut self, later: Self) {
        for (all, later) in [(&mut self.left_out, later.left_out), (&mut self.adapted, later.adapted)] {
            later.into_iter().for_each(|(reason, count)| *all.entry(reason).or_default() += count);
        }
        for finding in later.diagnostics {
            match self.earlier(finding.hint.as_deref(), finding.file.as_deref()) {
                Some(earlier) => earlier.lines.append(&finding.lines),
                None => self.diagnostics.push(finding),
            }
        }
    }

    /// Puts the counts in the summary, and gives the findings.
    pub fn tell(self, summary: &mut Summary) -> Vec<Diagnostic> {
        let tallies = |counts: Counts| {
            let tally =
                |((kind, reason), count): ((Kind, &str), u64)| Tally { kind, count, reason: reason.into() };
            counts.into_iter().map(tally).collect()
        };
        (summary.left_out, summary.adapted) = (tallies(self.left_out), tallies(self.adapted));
        self.diagnostics
    }
}

/// Enough to enter it by hand: "the buy of 2 ORCH for 300 USD on 2024-01-31".
pub(super) fn described(entry: Entry) -> String {
    let (label, shares) = (entry.listing().label(), entry.shares().abs());
    let (cash, currency) = (entry.amount().abs(), entry.currency);
    let figures = match entry.ratio() {
        Some(ratio) => format!("{label} by {ratio}"),
        None if shares.is_zero() && label.is_empty() => format!("{cash} {currency}"),
        None if shares.is_zero() => format!("{cash} {currency} for {label}"),
        None if cash.is_zero() => format!("{shares} {label}"),
        None => format!("{shares} {label} for {cash} {currency}"),
    };
    format!("the {} of {figures} on {}", entry.kind, entry.moment.day)
}
