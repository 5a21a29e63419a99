//! Keeps a holding's cost through a reverse split, where the tracker takes no ratio or the files prove none.
//!
//! The shares that the split removes take their part of the cost with them. So the rest then go out and come
//! back, both times at the whole cost, which also makes up for the loss that the tracker saw.

use bxp_values::diagnostic::{Code, Diagnostic};

use super::losses::{Losses, described};
use crate::{Currency, Entry, Figure, Kind, Moment};

/// One of the two rows.
#[derive(Clone, Copy)]
pub(super) struct Restatement {
    /// Later than the split, since trackers do not keep the order of rows that have one time.
    pub moment: Moment,
    /// Negative when they go out.
    pub shares: Figure,
    pub cost: Figure,
    pub currency: Currency,
    /// What tells it from the split's own row.
    pub part: &'static str,
}

/// None but for a reverse split.
pub(super) fn restatements(entry: Entry, losses: &mut Losses) -> impl Iterator<Item = Restatement> + use<> {
    let is_reverse = entry.kind == Kind::Split && entry.quantity().is_negative();
    is_reverse.then(|| of_reverse_split(entry, losses)).flatten().into_iter().flatten()
}

fn of_reverse_split(entry: Entry, losses: &mut Losses) -> Option<[Restatement; 2]> {
    let left = entry.held_before().unwrap_or_default() + entry.quantity();
    let Some((cost, currency)) = entry.cost().filter(|_| left.is_positive()) else {
        let hint = "correct the holding's cost in the tracker, or convert the earlier exports of this account with it";
        losses.report(entry, hint, || {
            let message =
                format!("{} removes part of the cost, which the files do not show", described(entry));
            Diagnostic::warning(Code::TargetByHand, message)
        });
        return None;
    };
    let row = |minutes, shares, part| Restatement {
        moment: later(entry.moment, minutes),
        shares,
        cost,
        currency,
        part,
    };
    cost.is_positive().then(|| [row(1, -left, "out"), row(2, left, "in")])
}

/// It stays within the day.
pub(super) fn later(moment: Moment, minutes: u32) -> Moment {
    let minute = moment.time / 10_000 * 60 + moment.time / 100 % 100 + minutes;
    let time = minute / 60 * 10_000 + minute % 60 * 100 + moment.time % 100;
    Moment { time: time.min(235_957 + minutes), ..moment }
}
