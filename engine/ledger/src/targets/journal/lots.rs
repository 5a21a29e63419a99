//! The lots of one holding, as the journal has them. Their cost is without fees, which are an expense.

use std::collections::VecDeque;

use crate::{Currency, Day, Figure};

/// Quantity and cost are negative in a short position.
#[derive(Clone, Copy)]
pub(super) struct Lot {
    pub day: Day,
    pub quantity: Figure,
    pub cost: Figure,
    pub currency: Currency,
    /// Otherwise its cost is zero.
    pub is_cost_known: bool,
    /// It comes with the file that is being written.
    pub is_new: bool,
}

/// The oldest first.
#[derive(Default)]
pub(super) struct Lots {
    lots: VecDeque<Lot>,
    held: Figure,
}

/// The share of a sum that `part` of `whole` bears: in cents, unless the sum has more places.
pub(super) fn share(sum: Figure, part: Figure, whole: Figure) -> Figure {
    let exact = if part == whole { return sum } else { sum * part / whole };
    let rounded = exact.round(if sum.round(2) == sum { 2 } else { 8 });
    if rounded.abs() > sum.abs() { sum } else { rounded }
}

impl Lots {
    pub fn held(&self) -> Figure {
        self.held
    }

    pub fn add(&mut self, lot: Lot) {
        self.held += lot.quantity;
        self.lots.insert(self.lots.partition_point(|older| older.day <= lot.day), lot);
    }

    /// Takes out what a `change` of the holding closes, which is nothing if it adds to it.
    pub fn close(&mut self, mut change: Figure) -> Vec<Lot> {
        let mut closed = Vec::new();
        while !change.is_zero()
            && let Some(lot) =
                self.lots.pop_front_if(|lot| lot.quantity.is_negative() != change.is_negative())
        {
            let quantity = if lot.quantity.abs() <= change.abs() { lot.quantity } else { -change };
            let cost = share(lot.cost, quantity, lot.quantity);
            if quantity != lot.quantity {
                self.lots.push_front(Lot { quantity: lot.quantity - quantity, cost: lot.cost - cost, ..lot });
            }
            closed.push(Lot { quantity, cost, ..lot });
            change += quantity;
            self.held += -quantity;
        }
        closed
    }
}

/// The same lots, with their days and costs, as `quantity` shares in all.
pub(super) fn restated(lots: &[Lot], quantity: Figure) -> Vec<Lot> {
    let whole: Figure = lots.iter().map(|lot| lot.quantity).sum();
    let (mut old, mut new, mut restated) = (Figure::ZERO, Figure::ZERO, Vec::new());
    for lot in lots {
        old += lot.quantity;
        let rounded = (quantity * old / whole).round(8);
        let up_to_here = if old == whole || rounded.abs() > quantity.abs() { quantity } else { rounded };
        restated.extend((up_to_here - new).stated().map(|quantity| Lot { quantity, ..*lot }));
        new = up_to_here;
    }
    restated
}
