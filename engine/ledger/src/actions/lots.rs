//! What the shares of a holding cost. The oldest leave first, as in the trackers.

use std::collections::VecDeque;

use crate::{Activity, Currency, Figure, Kind};

/// A sum with its charges. Shares that cost nothing have no currency.
pub(super) type Cost = (Figure, Currency);

struct Lot {
    quantity: Figure,
    cost: Option<Cost>,
}

#[derive(Default)]
pub(super) struct Lots(VecDeque<Lot>);

/// `None` if either is not known, or they are in two currencies.
pub(super) fn add(one: Option<Cost>, other: Option<Cost>) -> Option<Cost> {
    match (one?, other?) {
        ((Figure::ZERO, _), cost) | (cost, (Figure::ZERO, _)) => Some(cost),
        ((sum, currency), (more, other)) => (currency == other).then_some((sum + more, currency)),
    }
}

impl Lots {
    /// `held` is the holding before the row.
    pub fn book(&mut self, row: &Activity, held: Figure) {
        let shares = row.shares();
        if row.kind == Kind::Split && held.is_positive() {
            self.0.iter_mut().for_each(|lot| lot.quantity = lot.quantity * (held + shares) / held);
        } else if shares.is_negative() {
            self.remove(-shares);
        } else if shares.is_positive() && (held + shares).is_positive() {
            let cost = match row.kind {
                Kind::Buy => Some(-row.amount),
                Kind::TransferIn if row.price.is_zero() && !row.is_internal() => None,
                _ => Some(row.value()),
            };
            // A part of it may only cover a short sale.
            let quantity = shares.min(held + shares);
            self.0
                .push_back(Lot { quantity, cost: cost.map(|cost| (cost * quantity / shares, row.currency)) });
        }
    }

    fn remove(&mut self, mut quantity: Figure) {
        while let Some(lot) = self.0.pop_front_if(|lot| lot.quantity <= quantity + Figure::DUST) {
            quantity = quantity - lot.quantity;
        }
        if let Some(lot) = self.0.front_mut().filter(|_| quantity.is_positive()) {
            let rest = lot.quantity - quantity;
            *lot = Lot { quantity: rest, cost: lot.part(rest) };
        }
    }

    /// Of the shares that would leave next. `None` unless the files show all of them being paid for.
    pub fn cost_of(&self, mut quantity: Figure) -> Option<Cost> {
        let mut cost = Some((Figure::ZERO, Currency::NONE));
        for lot in &self.0 {
            if quantity < Figure::DUST {
                break;
            }
            let taken = if lot.quantity <= quantity + Figure::DUST { lot.quantity } else { quantity };
            cost = add(cost, lot.part(taken));
            quantity = quantity - taken;
        }
        cost.filter(|_| quantity < Figure::DUST)
    }
}

impl Lot {
    fn part(&self, quantity: Figure) -> Option<Cost> {
        self.cost.map(|(cost, currency)| (cost * quantity / self.quantity, currency))
    }
}
