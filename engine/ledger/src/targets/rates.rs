//! The exchange rates that the files state, for the rows of a foreign security that state none.

use std::sync::OnceLock;

use foldhash::HashMap;

use crate::{Currency, Entry, Figure, Kind, Ledger};

/// A rate is the units of the second for one of the first.
type Pair = (Currency, Currency);

pub(super) struct Rates<'a> {
    ledger: &'a Ledger,
    /// The places in the ledger that state each rate. Most ledgers are never asked for one.
    places: OnceLock<HashMap<Pair, Vec<u32>>>,
}

fn stated(entry: Entry) -> Option<(Pair, Figure)> {
    if entry.kind == Kind::Exchange {
        let other = entry.other_leg()?;
        return Some(((other.currency, entry.currency), (entry.gross() / other.gross()).abs().stated()?));
    }
    Some(((entry.price_currency, entry.currency), entry.fx_rate()?.stated()?))
}

/// The rate that the activity itself gives.
pub(super) fn own_rate(entry: Entry, pair: Pair) -> Option<Figure> {
    stated(entry).filter(|(own, _)| *own == pair).map(|(_, rate)| rate)
}

impl<'a> Rates<'a> {
    pub fn of(ledger: &'a Ledger) -> Self {
        Self { ledger, places: OnceLock::new() }
    }

    /// The latest up to this place in the ledger. Later exports never change it.
    pub fn known_at(&self, place: usize, pair: Pair) -> Option<Figure> {
        self.find(pair, |places| latest(places, place))
    }

    /// The same, or else the first to come.
    pub fn near(&self, place: usize, pair: Pair) -> Option<Figure> {
        self.find(pair, |places| latest(places, place).or(places.first().copied()))
    }

    fn find(&self, (from, to): Pair, pick: impl Fn(&[u32]) -> Option<u32>) -> Option<Figure> {
        let places = self.places.get_or_init(|| {
            let mut places = HashMap::<Pair, Vec<u32>>::default();
            for (entry, place) in self.ledger.entries().zip(0..) {
                stated(entry).into_iter().for_each(|(pair, _)| places.entry(pair).or_default().push(place));
            }
            places
        });
        let rate = |pair: Pair| own_rate(self.ledger.entry_at(pick(places.get(&pair)?)? as usize)?, pair);
        rate((from, to)).or_else(|| (Figure::ONE / rate((to, from))?).stated())
    }
}

fn latest(places: &[u32], limit: usize) -> Option<u32> {
    places[..places.partition_point(|&place| place as usize <= limit)].last().copied()
}
