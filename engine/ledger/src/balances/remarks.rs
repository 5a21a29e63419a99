//! Why a file's cash may differ from the broker's although no check has failed.

use bxp_values::diagnostic::{Code, Diagnostic, Severity};

use super::{Audit, Purse, differs};
use crate::summary::some_of;
use crate::{Currency, Figure};

impl Audit {
    /// For when the audit is reported.
    pub fn remarks(&self, expects_balances: bool) -> Vec<Diagnostic> {
        let mut purses = Vec::from_iter(&self.purses);
        purses.sort_by_key(|((account, currency), _)| (*currency, *account));
        let (mut remarks, mut unchecked) = (Vec::new(), Vec::new());
        for (&(_, currency), purse) in purses {
            remarks.extend(purse.open_holds(currency).into_iter().chain(purse.drift(currency)));
            unchecked
                .extend((purse.has_cash && purse.opening.or(purse.closing).is_none()).then_some(currency));
        }
        unchecked.dedup();
        if let Some(currencies) = some_of(unchecked.iter()).filter(|_| expects_balances) {
            let message =
                format!("the cash in {currencies} is not checked: the file has no balance that follows it");
            remarks.push(Diagnostic::note(Code::ActivityUnchecked, message));
        }
        remarks
    }
}

impl Purse {
    fn open_holds(&self, currency: Currency) -> Option<Diagnostic> {
        (!self.held.sum.is_zero()).then(|| {
            let message = format!(
                "holds of {} {currency} begin or end outside this file, so its cash differs from the balance by that much",
                self.held.sum.as_money()
            );
            on_lines(Diagnostic::warning(Code::ActivityOpenHold, message), self.held.lines.clone())
        })
    }

    fn drift(&self, currency: Currency) -> Option<Diagnostic> {
        let total = self.rounded.sum + self.revalued.sum;
        if !differs(total, Figure::ZERO) {
            return None;
        }
        let (mut causes, mut lines) = (Vec::new(), Vec::new());
        for (changes, cause) in [
            (&self.rounded, "in steps of at most a cent, as from rounding"),
            (&self.revalued, "where the cash is valued anew, as in a fund"),
        ] {
            if !changes.sum.is_zero() {
                causes.push(format!("{} {cause}", changes.sum.as_money()));
                lines.extend(&changes.lines);
            }
        }
        let message = format!(
            "the running balance changes by {} {currency} that no record books: {}",
            total.as_money(),
            causes.join(", and ")
        );
        let severity = if total.abs() < Figure::ONE { Severity::Note } else { Severity::Warning };
        let drift = Diagnostic::new(severity, Code::ActivityBalanceDrift, message)
            .with_hint("to match the broker's cash, enter that sum in your tracker");
        Some(on_lines(drift, lines))
    }
}

fn on_lines(mut finding: Diagnostic, mut lines: Vec<u32>) -> Diagnostic {
    lines.sort_unstable();
    lines.into_iter().for_each(|line| finding.lines.push(line.into()));
    finding
}
