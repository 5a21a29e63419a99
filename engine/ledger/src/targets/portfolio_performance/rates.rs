//! The exchange rates that the files state, for the rows of a foreign security that state none.

use foldhash::HashMap;

use crate::{Currency, Entry, Figure, Kind, Ledger};

/// The latest rate from one currency to another, or else the first to come.
pub(super) struct Rates(HashMap<(Currency, Currency), Figure>);

fn stated(entry: Entry) -> Option<((Currency, Currency), Figure)> {
    if entry.kind == Kind::Exchange {
        let other = entry.other_leg()?;
        return Some(((other.currency, entry.currency), (entry.gross() / other.gross()).abs().stated()?));
    }
    Some(((entry.price_currency, entry.currency), entry.fx_rate()?.stated()?))
}

impl Rates {
    /// As they stand before this place in the ledger.
    pub fn before(ledger: &Ledger, place: usize) -> Self {
        let mut rates = HashMap::default();
        for (at, entry) in ledger.entries().enumerate() {
            if let Some((currencies, rate)) = stated(entry) {
                let known = rates.entry(currencies).or_insert(rate);
                *known = if at < place { rate } else { *known };
            }
        }
        Self(rates)
    }

    pub fn note(&mut self, entry: Entry) {
        self.0.extend(stated(entry));
    }

    /// Units of `to` for one of `from`.
    pub fn get(&self, from: Currency, to: Currency) -> Option<Figure> {
        let inverse = || (Figure::ONE / *self.0.get(&(to, from))?).stated();
        self.0.get(&(from, to)).copied().or_else(inverse)
    }
}
