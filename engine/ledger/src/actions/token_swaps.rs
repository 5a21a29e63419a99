//! Tells the new coins of a token swap from an airdrop, where the exchange gives both one name.

use std::collections::BTreeMap;

use super::pairing::DAYS_APART;
use crate::activity::Role;
use crate::{Entry, Figure, Kind, Ledger};

/// How many leading digits two sums must share. Later ones may be lost to rounding.
const DIGITS: u32 = 5;

impl Ledger {
    /// A new coin replaces an old one at a power of ten, so their sums have the same digits.
    pub(super) fn find_token_swaps(&mut self) {
        let (mut alike, mut open) = (BTreeMap::<_, Vec<Entry>>::new(), Vec::new());
        for entry in self.entries().filter(|it| matches!(it.role, Role::Conversion | Role::PossibleSwap)) {
            alike.entry((entry.activity.account, leading_digits(change(&entry)))).or_default().push(entry);
            open.extend((entry.role == Role::PossibleSwap).then_some(entry.index));
        }
        let swapped: foldhash::HashSet<_> = alike.into_values().flat_map(successors).collect();
        for index in open {
            let mut row = self.batch.activity(index);
            (row.kind, row.role) = match row.kind {
                Kind::Reward if swapped.contains(&index) => (Kind::TransferIn, Role::Conversion),
                Kind::Adjustment if swapped.contains(&index) => (Kind::Exchange, Role::Plain),
                kind => (kind, Role::Plain),
            };
            self.batch.replace(index, row);
        }
    }
}

/// Of a coin, or of money.
fn change(entry: &Entry) -> Figure {
    entry.shares().stated().unwrap_or(entry.amount())
}

fn leading_digits(sum: Figure) -> u128 {
    let units = sum.0.units().unsigned_abs().max(1);
    let (has, wants) = (units.ilog10() + 1, DIGITS);
    units / 10u128.pow(has.saturating_sub(wants)) * 10u128.pow(wants.saturating_sub(has))
}

/// For each leg that leaves, the nearest that arrives. One that is known to be no income comes first.
fn successors(legs: Vec<Entry>) -> Vec<u32> {
    let (leaving, mut arriving): (Vec<_>, Vec<_>) =
        legs.into_iter().partition(|leg| change(leg).is_negative());
    let successor = |old: Entry| {
        let days = |new: &Entry| old.moment.day.days_to(new.moment.day);
        let from = arriving.partition_point(|new| days(new) < -DAYS_APART);
        let near = arriving.iter().enumerate().skip(from).take_while(|(_, new)| days(new) <= DAYS_APART);
        let is_income = |new: &Entry| matches!(new.kind, Kind::Reward | Kind::Adjustment);
        let (nearest, _) = near.min_by_key(|(_, new)| (is_income(new), days(new).abs()))?;
        Some(arriving.remove(nearest).index)
    };
    leaving.into_iter().filter_map(successor).collect()
}
