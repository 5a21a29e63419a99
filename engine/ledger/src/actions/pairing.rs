//! Finds the rows that are one split or one conversion, across files and across days.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::activity::Role;
use crate::{Entry, Figure, Kind, Ledger};

/// The old shares may leave before a weekend, and an exchange may take a week over a token swap.
pub(super) const DAYS_APART: i64 = 10;

/// The legs of each event, under the index of the first. On one day, shares leave before others arrive.
pub(super) fn events(ledger: &mut Ledger) -> HashMap<u32, Vec<u32>> {
    let mut kinds = BTreeMap::<_, Vec<Leg>>::new();
    for (place, entry) in ledger.entries().enumerate() {
        if entry.kind == Kind::Split || entry.role == Role::Conversion {
            kinds
                .entry((entry.activity.account, entry.kind == Kind::Split, entry.event))
                .or_default()
                .push(Leg { place, entry });
        }
    }
    let mut events: Vec<Vec<usize>> = Vec::new();
    for legs in kinds.values() {
        for near in
            legs.chunk_by(|one, next| one.entry.moment.day.days_to(next.entry.moment.day) <= DAYS_APART)
        {
            events.extend(
                pair(near.to_vec()).into_iter().map(|legs| legs.iter().map(|leg| leg.place).collect()),
            );
        }
    }
    let legs_of = |mut places: Vec<usize>| {
        places.sort_unstable();
        let mut legs: Vec<_> = places.iter().map(|&place| ledger.order[place]).collect();
        let (rows, large) = (&mut ledger.batch.activities, &ledger.batch.large);
        let security = |leg: &u32| rows[*leg as usize].security;
        if legs.iter().any(|leg| security(leg) != security(&legs[0])) {
            let moments: Vec<_> = legs.iter().map(|&leg| rows[leg as usize].moment).collect();
            legs.sort_by_key(|&leg| {
                (rows[leg as usize].moment.day, large.restore(&rows[leg as usize]).shares().is_positive())
            });
            for ((&place, &leg), moment) in places.iter().zip(&legs).zip(moments) {
                (ledger.order[place], rows[leg as usize].moment) = (leg, moment);
            }
        }
        (legs[0], legs)
    };
    events.into_iter().map(legs_of).collect()
}

#[derive(Clone, Copy)]
struct Leg<'a> {
    place: usize,
    entry: Entry<'a>,
}

impl Leg<'_> {
    fn leaves(&self) -> bool {
        self.entry.shares().is_negative()
    }
}

/// What may show that a leg which leaves and one which arrives belong together, the strongest first.
const EVIDENCE: [fn(Entry, Entry) -> bool; 7] = [
    |old, new| (old.activity.file, old.record) == (new.activity.file, new.record),
    |old, new| old.security == new.security,
    |old, new| !old.listing().symbol.is_empty() && old.listing().symbol == new.listing().symbol,
    |old, new| old.listing().shared_words(new.listing()) > 0,
    |old, new| old.kind != Kind::Split && !old.broker_id().is_empty() && old.broker_id() == new.broker_id(),
    |old, new| old.kind != Kind::Split && old.quantity() == new.quantity(),
    |old, new| old.listing().is_coin() && have_same_digits(old.quantity(), new.quantity()),
];

/// Whether one is the other times a power of ten, but for rounding after four digits.
pub(super) fn have_same_digits(one: Figure, other: Figure) -> bool {
    let places = (one.0.units() as f64 / other.0.units() as f64).log10();
    (places - places.round()).abs() < 1.0001_f64.log10()
}

fn pair(mut legs: Vec<Leg>) -> Vec<Vec<Leg>> {
    if legs[0].entry.event != 0 {
        return vec![legs];
    }
    let mut events = Vec::new();
    if legs[0].entry.kind == Kind::Split {
        // The rows of one security on one day are one split, be it of several lots.
        let mut by_day = BTreeMap::<_, Vec<Leg>>::new();
        legs.drain(..)
            .for_each(|leg| by_day.entry((leg.entry.moment.day, leg.entry.security)).or_default().push(leg));
        for rows in by_day.into_values() {
            if rows.len() > 1 { events.push(rows) } else { legs.extend(rows) }
        }
    }
    let (mut leaving, mut arriving): (Vec<_>, Vec<_>) = legs.into_iter().partition(Leg::leaves);
    let is_split = leaving.first().is_some_and(|leg| leg.entry.kind == Kind::Split);
    if !is_split && leaving.len().min(arriving.len()) == 1 && is_one_day(leaving.iter().chain(&arriving)) {
        return vec![[leaving, arriving].concat()];
    }
    // Two splits on one day have nothing to do with each other, unless one only gives up a code.
    let remains: fn(Entry, Entry) -> bool =
        |old, _| old.kind != Kind::Split || old.listing().is_only_a_code();
    for belongs in EVIDENCE.into_iter().chain([remains]) {
        leaving.retain(|old| {
            let fitting = arriving.iter().enumerate().filter(|(_, new)| belongs(old.entry, new.entry));
            let distance = |new: &Leg| {
                (old.entry.moment.day.days_to(new.entry.moment.day).abs(), new.place.abs_diff(old.place))
            };
            let Some((nearest, _)) = fitting.min_by_key(|(_, new)| distance(new)) else { return true };
            events.push(vec![*old, arriving.remove(nearest)]);
            false
        });
    }
    events.extend(leaving.into_iter().chain(arriving).map(|leg| vec![leg]));
    events
}

fn is_one_day<'a>(mut legs: impl Iterator<Item = &'a Leg<'a>>) -> bool {
    legs.next().is_none_or(|first| legs.all(|leg| leg.entry.moment.day == first.entry.moment.day))
}
