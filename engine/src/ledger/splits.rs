//! Gives each split both its ratio and the shares that it adds, since trackers want one or the other.

use foldhash::HashMap;

use super::{Activity, Day, Figure, Kind, Ledger};
use crate::diagnostic::Diagnostic;

/// What the split rows of one holding on one day say together.
#[derive(Clone, Copy, Default)]
struct Split {
    ratio: Option<Figure>,
    removed: Figure,
    added: Figure,
    /// As the row of the new shares names it, since the ISIN may change.
    security: Option<u32>,
}

impl Ledger {
    pub(super) fn resolve_splits(&mut self) {
        let position =
            |activity: &Activity| (activity.account, self.listings[activity.security as usize].holding);
        let mut splits = HashMap::<(Day, (u32, u32)), Split>::default();
        let activities = self.order.iter().map(|&index| &self.batch.activities[index as usize]);
        for row in activities.filter(|activity| activity.kind == Kind::Split) {
            let split = splits.entry((row.moment.day, position(row))).or_default();
            split.ratio = split.ratio.or(row.ratio());
            if row.quantity.is_negative() {
                split.removed += -row.quantity;
            } else {
                split.added += row.quantity;
                split.security = Some(row.security);
            }
        }
        if splits.is_empty() {
            return;
        }

        let mut holdings = HashMap::<(u32, u32), Figure>::default();
        self.order.retain(|&index| {
            let activity = &mut self.batch.activities[index as usize];
            let held = holdings.entry(position(activity)).or_default();
            if activity.kind == Kind::Split {
                let Some(split) = splits.remove(&(activity.moment.day, position(activity))) else {
                    return false;
                };
                if !split.apply(activity, *held) {
                    let label = self.listings[activity.security as usize].label();
                    let file = &self.origins[activity.file as usize].file;
                    self.diagnostics.push(book_as_transfer(activity, label, *held).in_file(file));
                }
            }
            *held += activity.shares();
            true
        });
    }
}

impl Split {
    /// Whether the ratio is known.
    fn apply(self, activity: &mut Activity, held: Figure) -> bool {
        let change = self.added - self.removed;
        let ratio = self.ratio.or_else(|| {
            if self.added.is_positive() && self.removed.is_positive() {
                let ratio = self.added / self.removed;
                Some(as_announced(ratio).unwrap_or(ratio))
            } else {
                // With part of the history missing, the holding is wrong and the ratio comes out odd.
                held.is_positive().then(|| as_announced((held + change) / held))?
            }
        });
        activity.security = self.security.unwrap_or(activity.security);
        activity.rate = ratio.unwrap_or_default();
        activity.quantity = match ratio {
            Some(ratio) if change.is_zero() => (held * ratio).round(9) - held.round(9),
            _ => change,
        };
        ratio.is_some()
    }
}

/// The ratio of small whole numbers that `ratio` is, but for rounding.
fn as_announced(ratio: Figure) -> Option<Figure> {
    let is_reverse = ratio < Figure::ONE;
    let factor = if is_reverse { Figure::ONE / ratio } else { ratio };
    [1, 2, 3, 4, 5, 10, 20].into_iter().filter(|_| ratio.is_positive()).find_map(|fewer| {
        let fewer = Figure::scaled(fewer, 0);
        let (exact, more) = (factor * fewer, (factor * fewer).round(0));
        let is_small = more <= Figure::scaled(if fewer == Figure::ONE { 10_000 } else { 25 }, 0);
        (is_small && (exact - more).abs() <= more * Figure::scaled(1, 5))
            .then(|| if is_reverse { fewer / more } else { more / fewer })
    })
}

fn book_as_transfer(split: &mut Activity, label: &str, held: Figure) -> Diagnostic {
    let message = format!(
        "a split changes the holding of {label} by {}, but the files show {held} before it, which gives no \
         ratio; the change is booked as a transfer at no cost",
        split.quantity
    );
    split.kind = if split.quantity.is_negative() { Kind::TransferOut } else { Kind::TransferIn };
    (split.quantity, split.rate) = (split.quantity.abs(), Figure::ONE);
    Diagnostic::warning("activity.split_ratio", message)
        .with_hint("convert it together with the earlier exports of this account")
        .on_line(split.line.into())
}
