//! Gives each split the shares that it adds and, where the files prove it, its ratio.

use bxp_values::diagnostic::{Code, Diagnostic};

use super::Walk;
use crate::activity::Role;
use crate::merge::Double;
use crate::{Activity, Figure, Kind};

/// A split that is given only as added shares. Its ratio follows from the holding, if that is all there was.
pub(super) struct UnprovenSplit {
    index: u32,
    before: Figure,
}

impl Walk<'_> {
    /// The first of `legs`, which are about one security, stands for them all.
    pub(super) fn split(&mut self, legs: &[u32]) {
        let rows: Vec<_> = legs.iter().map(|&leg| self.row(leg)).collect();
        let sum = |is_part: fn(Figure) -> bool| {
            rows.iter().map(Activity::shares).filter(|it| is_part(*it)).sum::<Figure>()
        };
        let (added, removed) = (sum(Figure::is_positive), -sum(Figure::is_negative));
        let of_pair = (added / removed).stated().map(|ratio| as_announced(ratio).unwrap_or(ratio));
        let ratio = rows.iter().find_map(Activity::ratio).or(of_pair);

        self.absorbed.extend(&legs[1..]);
        self.ledger.doubles.extend(legs[1..].iter().map(|&dropped| Double { kept: legs[0], dropped }));
        // A new name for the same shares changes nothing.
        if rows[0].kind != Kind::Split && added == removed {
            self.absorbed.insert(legs[0]);
            return;
        }
        let held = self.held.entry(rows[0].position()).or_default();
        let before = held.quantity;
        let by_ratio =
            || ratio.filter(|_| removed.is_zero()).map(|ratio| (before * ratio).round(9) - before.round(9));
        let quantity = (added - removed).stated().or_else(by_ratio).unwrap_or_default();
        held.unproven.extend(ratio.is_none().then_some(UnprovenSplit { index: legs[0], before }));
        let cost = held.lots.cost_of(before).filter(|_| before.is_positive() && !held.is_partial);
        self.ledger.held_before_splits.insert(legs[0], before);
        self.ledger.costs.extend(cost.map(|cost| (legs[0], cost)));
        let (kind, role, rate) = (Kind::Split, Role::Plain, ratio.unwrap_or_default());
        let split = Activity {
            kind,
            role,
            quantity,
            rate,
            price: Figure::ZERO,
            price_currency: rows[0].currency,
            ..rows[0]
        };
        self.ledger.batch.replace(legs[0], split);
    }

    pub(super) fn prove_ratios(&mut self) {
        let stated = self.ledger.confirmed_positions();
        let mut splits = Vec::new();
        for (position, held) in self.held.iter_mut().filter(|(_, held)| !held.unproven.is_empty()) {
            let is_whole =
                held.is_confirmed || stated.contains(position) || self.ledger.starts_empty(position.0);
            splits.extend(held.unproven.drain(..).map(|split| (split, is_whole && !held.is_partial)));
        }
        splits.sort_by_key(|(split, _)| split.index);
        for (UnprovenSplit { index, before }, is_whole) in splits {
            let row = self.row(index);
            let facts = format!(
                "a split changes the holding of {} by {}, and the files show {before} before it",
                self.label(&row),
                row.quantity
            );
            let ratio =
                as_announced((before + row.quantity) / before).filter(|_| before.is_positive() && is_whole);
            self.change(index, |row| row.rate = ratio.unwrap_or_default());
            let finding = match ratio {
                Some(ratio) => {
                    Diagnostic::note(Code::ActivitySplitRatio, format!("{facts}, so its ratio is {ratio}"))
                }
                None => {
                    // Shares that leave take their cost along, whereas added ones leave it as it is.
                    let finding =
                        if row.quantity.is_negative() { Diagnostic::warning } else { Diagnostic::note };
                    let message = format!(
                        "{facts}, but not that this was all of it; the shares are booked, and no ratio"
                    );
                    finding(Code::ActivitySplitRatio, message)
                        .with_hint("do not enter the split in the tracker again")
                }
            };
            let file = &self.ledger.origins[row.file as usize].file;
            self.ledger.diagnostics.push(finding.in_file(file).on_line(row.line.into()));
        }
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
