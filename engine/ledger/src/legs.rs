//! Links the two legs of each currency exchange.

use foldhash::HashMap;

use crate::{Entry, Kind, Ledger};

type Key<'a> = Option<(u32, u32, &'a str)>;

impl Ledger {
    /// Legs belong together by their event, their record, their id, their time, or else by their day.
    pub(crate) fn link_exchanges(&mut self) {
        let row = |index: u32| self.entry(index);
        let mut single: Vec<_> =
            self.entries().filter(|leg| leg.kind == Kind::Exchange).map(|leg| leg.index).collect();
        let keys: [fn(Entry) -> Key; 5] = [
            |leg| (leg.event != 0).then_some((leg.event, 0, "")),
            |leg| Some((leg.activity.file, leg.record, "")),
            |leg| (leg.id_length > 0).then(|| (0, 0, leg.broker_id())),
            |leg| Some((leg.moment.day.0, leg.moment.time, "")),
            |leg| Some((leg.moment.day.0, 0, "")),
        ];
        let mut partners = HashMap::default();
        for key in keys {
            let mut waiting = HashMap::<_, std::collections::VecDeque<u32>>::default();
            for &index in &single {
                let leg = row(index);
                let Some(key) = key(leg) else { continue };
                let others =
                    waiting.entry((leg.account_index(), key, !leg.amount().is_negative())).or_default();
                match others
                    .iter()
                    .position(|&other| row(other).currency != leg.currency)
                    .and_then(|at| others.remove(at))
                {
                    Some(other) => partners.extend([(index, other), (other, index)]),
                    None => waiting
                        .entry((leg.account_index(), key, leg.amount().is_negative()))
                        .or_default()
                        .push_back(index),
                }
            }
            single.retain(|index| !partners.contains_key(index));
        }
        self.partners = partners;
    }
}
