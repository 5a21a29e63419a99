//! Gives each split both its ratio and the shares that it adds, since trackers want one or the other.

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::HashMap;

use super::{Activity, Day, Figure, Kind, Ledger};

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

        let mut holdings = HashMap::<(u32, u32), Held>::default();
        self.order.retain(|&index| {
            let activity = &mut self.batch.activities[index as usize];
            let held = holdings.entry(position(activity)).or_default();
            if activity.kind == Kind::Split {
                let Some(split) = splits.remove(&(activity.moment.day, position(activity))) else {
                    return false;
                };
                let finding = split.apply(activity, *held, self.listings[activity.security as usize].label());
                let file = &self.origins[activity.file as usize].file;
                self.diagnostics
                    .extend(finding.map(|finding| finding.in_file(file).on_line(activity.line.into())));
            }
            held.quantity += activity.shares();
            held.is_partial |= held.quantity < -Figure::scaled(1, 6);
            true
        });
    }
}

/// A holding as the files show it.
#[derive(Clone, Copy, Default)]
struct Held {
    quantity: Figure,
    /// More has gone out than came in, so the files lack its beginning.
    is_partial: bool,
}

impl Split {
    fn stated_ratio(self) -> Option<Figure> {
        let of_pair = (self.added / self.removed).stated().map(|ratio| as_announced(ratio).unwrap_or(ratio));
        self.ratio.or(of_pair)
    }

    /// Says so when the ratio rests on the holding, or is not known.
    fn apply(self, activity: &mut Activity, held: Held, label: &str) -> Option<Diagnostic> {
        let (change, before) = (self.added - self.removed, held.quantity);
        activity.security = self.security.unwrap_or(activity.security);
        activity.quantity = change;
        if let Some(ratio) = self.stated_ratio() {
            activity.rate = ratio;
            activity.quantity = change.stated().unwrap_or((before * ratio).round(9) - before.round(9));
            return None;
        }
        let facts = format!(
            "a split changes the holding of {label} by {change}, and the files show {before} before it"
        );
        // With part of the history missing, the ratio mostly comes out odd.
        let ratio =
            as_announced((before + change) / before).filter(|_| before.is_positive() && !held.is_partial);
        activity.rate = ratio.unwrap_or(Figure::ONE);
        let finding = if let Some(ratio) = ratio {
            Diagnostic::note(Code::ActivitySplitRatio, format!("{facts}, so its ratio is {ratio}"))
        } else {
            activity.kind = if change.is_negative() { Kind::TransferOut } else { Kind::TransferIn };
            activity.quantity = change.abs();
            let message =
                format!("{facts}, which gives no ratio; the change is booked as a transfer at no cost");
            Diagnostic::warning(Code::ActivitySplitRatio, message)
        };
        Some(
            finding
                .with_hint("if you held more, convert it together with the earlier exports of this account"),
        )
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
