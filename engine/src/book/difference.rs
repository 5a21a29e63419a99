//! Compares the history with what a tracker has had. An activity is new if it was never delivered, whatever its
//! date. One that was delivered and is now different is a change, and is never sent as new.

use std::fmt::{self, Write};
use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::History;
use super::deliveries::Delivered;
use crate::ledger::{Entry, Figure, Kind, TRANSFER_LABEL, Target};
use crate::number::{self, DecimalMark};

/// An activity, as far as a tracker's figures depend on it. What it does not have is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Figures {
    pub account: String,
    pub day: String,
    pub kind: String,
    pub security: String,
    pub quantity: String,
    pub amount: String,
    pub currency: String,
    pub fee: String,
    pub tax: String,
    /// Of shares that come or go without cash.
    pub value: String,
    pub ratio: String,
    /// Only for a tracker that is given categories.
    pub category: String,
}

/// Delivered activities that the history now has otherwise, or no longer has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Change {
    pub before: Vec<Figures>,
    pub after: Vec<Figures>,
    /// What to do in the tracker.
    pub advice: String,
}

fn figures_line(entry: Entry) -> String {
    let mut figures = String::with_capacity(64);
    let value = if entry.amount().is_zero() { entry.value().round(2) } else { Figure::ZERO };
    let stated = |figure: Figure| {
        fmt::from_fn(move |f| figure.stated().map_or(Ok(()), |it| fmt::Display::fmt(&it, f)))
    };
    let [quantity, amount, fee, tax, value, ratio] =
        [entry.shares(), entry.amount(), entry.fee(), entry.tax(), value, entry.ratio().unwrap_or_default()]
            .map(stated);
    _ = write!(
        figures,
        "{} {} {quantity} {amount} {} {fee} {tax} {value} {ratio}",
        entry.moment.day, entry.kind, entry.currency
    );
    figures
}

impl Figures {
    pub fn of(entry: Entry) -> Self {
        Self::read(&figures_line(entry), entry.account(), entry.listing().label())
    }

    fn read(line: &str, account: &str, security: &str) -> Self {
        let [day, kind, quantity, amount, currency, fee, tax, value, ratio] = cells(line).map(str::to_owned);
        Self {
            account: account.into(),
            day,
            kind,
            security: security.into(),
            quantity,
            amount,
            currency,
            fee,
            tax,
            value,
            ratio,
            category: String::new(),
        }
    }
}

fn cells(line: &str) -> [&str; 9] {
    let mut cells = line.split(' ');
    std::array::from_fn(|_| cells.next().unwrap_or_default())
}

impl History {
    /// That of each of the ledger's accounts.
    pub(super) fn account_keys(&self) -> impl Iterator<Item = &str> {
        self.import.ledger.accounts().map(|it| self.account_named(&it.name).map_or("", |it| &it.key))
    }

    /// Each entry of the ledger, in its order.
    pub(super) fn rows(&self) -> Vec<Delivered> {
        let ledger = &self.import.ledger;
        let keys: Vec<_> = self.account_keys().collect();
        let (records, tickers) = (ledger.source_records(), ledger.plain_tickers());
        let row = |entry: Entry| Delivered {
            account: keys[entry.account_index()].into(),
            figures: figures_line(entry),
            ticker: tickers[entry.listing_index()].as_str().into(),
            isin: entry.listing().isin.as_str().into(),
            broker_id: entry.broker_id().into(),
            records: records.of(entry).collect(),
            category: Some(entry.category_label().into()),
        };
        ledger.entries().map(row).collect()
    }

    fn figures(&self, row: &Delivered, with_category: bool) -> Figures {
        let account = self
            .accounts
            .iter()
            .find(|account| account.key == row.account)
            .map_or(row.account.as_str(), |it| &it.name);
        let category = row.category.clone().filter(|_| with_category).unwrap_or_default().into();
        Figures { category, ..Figures::read(&row.figures, account, &row.ticker) }
    }
}

impl Delivered {
    fn cells(&self) -> [&str; 9] {
        cells(&self.figures)
    }

    pub fn day(&self) -> &str {
        self.cells()[0]
    }

    pub fn is_booked_by(&self, target: Target) -> bool {
        Kind::from_name(self.cells()[1]).is_none_or(|kind| target.tracks(kind))
    }

    fn content(&self, target: Target) -> (&str, &str, &str) {
        (
            &self.account,
            &self.figures,
            if target.knows_isins() && !self.isin.is_empty() { &self.isin } else { &self.ticker },
        )
    }

    /// What shows that a delivered row and a present one are about one event.
    fn links(&self) -> impl Iterator<Item = Link<'_>> {
        let [day, _, quantity, amount, ..] = self.cells();
        let stated = |text: &str| !text.is_empty();
        let records = self.records.iter().map(|&record| Link::Record(record));
        records
            .chain(stated(&self.broker_id).then_some(Link::Id(&self.account, &self.broker_id)))
            .chain(stated(quantity).then_some(Link::Shares(&self.account, day, &self.ticker)))
            .chain(stated(amount).then_some(Link::Cash(&self.account, day, amount)))
    }
}

/// The first is proof. The others serve when the export that a row came from has left the book.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Link<'a> {
    Record(u64),
    Id(&'a str, &'a str),
    Shares(&'a str, &'a str, &'a str),
    Cash(&'a str, &'a str, &'a str),
}

/// Delivered rows and present ones, by their places.
#[derive(Clone, Default)]
pub(super) struct Sides {
    pub old: Vec<usize>,
    pub now: Vec<usize>,
}

pub(super) struct Difference {
    /// The places of the present rows that are new.
    pub new: Vec<usize>,
    pub changed: Vec<Sides>,
}

struct Comparison<'a> {
    old: &'a [Option<Delivered>],
    now: &'a [Delivered],
    /// Those that are not yet accounted for.
    open: Sides,
    /// Pairs that differ only in their category.
    recategorised: Vec<Sides>,
}

impl<'a> Comparison<'a> {
    fn old(&self, place: usize) -> &'a Delivered {
        self.old[place].as_ref().expect("only rows that still count are compared")
    }

    /// Pairs off rows that have a key in common, in their order.
    fn pair_off<K: Eq + Hash, I: IntoIterator<Item = K>>(&mut self, keys: impl Fn(&'a Delivered) -> I) {
        if self.open.old.is_empty() || self.open.now.is_empty() {
            return;
        }
        // The rows with one key are chained, from the first on.
        let (mut first, mut chain) = (HashMap::<K, usize>::default(), Vec::<(usize, Option<usize>)>::new());
        first.reserve(self.open.old.len());
        for &place in self.open.old.iter().rev() {
            for key in keys(self.old(place)) {
                chain.push((place, first.insert(key, chain.len())));
            }
        }
        let mut is_paired = vec![false; self.old.len()];
        self.open.now.retain(|&place| {
            let twin = keys(&self.now[place]).into_iter().find_map(|key| {
                let head = first.get_mut(&key)?;
                *head = std::iter::successors(Some(*head), |link| chain[*link].1)
                    .find(|link| !is_paired[chain[*link].0])?;
                Some(chain[*head].0)
            });
            let Some(twin) = twin else { return true };
            is_paired[twin] = true;
            let given = self.old[twin].as_ref().and_then(|row| row.category.as_ref());
            if given.is_some() && given != self.now[place].category.as_ref() {
                self.recategorised.push(Sides { old: vec![twin], now: vec![place] });
            }
            false
        });
        self.open.old.retain(|&place| !is_paired[place]);
    }

    /// Takes out each set of delivered rows and present ones that such links join.
    fn events(&mut self, counts: fn(&Link) -> bool) -> Vec<Sides> {
        let mut linked = HashMap::<Link, Sides>::default();
        for &place in &self.open.old {
            self.old(place)
                .links()
                .filter(counts)
                .for_each(|link| linked.entry(link).or_default().old.push(place));
        }
        for &place in self.open.now.iter().filter(|_| !self.open.old.is_empty()) {
            self.now[place]
                .links()
                .for_each(|link| linked.get_mut(&link).into_iter().for_each(|sides| sides.now.push(place)));
        }
        linked.retain(|_, sides| !sides.now.is_empty());
        let (mut has_old, mut has_now, mut events) =
            (vec![false; self.old.len()], vec![false; self.now.len()], Vec::new());
        for &start in &self.open.old {
            let (mut event, mut links) = (Sides::default(), Vec::from_iter(self.old(start).links()));
            while let Some(link) = links.pop() {
                let Sides { old, now } = linked.remove(&link).unwrap_or_default();
                for place in old.into_iter().filter(|&place| !std::mem::replace(&mut has_old[place], true)) {
                    event.old.push(place);
                    links.extend(self.old(place).links());
                }
                for place in now.into_iter().filter(|&place| !std::mem::replace(&mut has_now[place], true)) {
                    event.now.push(place);
                    links.extend(self.now[place].links());
                }
            }
            event.old.sort_unstable();
            event.now.sort_unstable();
            events.extend((!event.old.is_empty()).then_some(event));
        }
        self.open.old.retain(|&place| !has_old[place]);
        self.open.now.retain(|&place| !has_now[place]);
        events
    }

    /// An order that one report lists whole, another lists as its fills.
    fn adds_up_alike(&self, event: &Sides) -> bool {
        let mut sums = HashMap::<_, [Figure; 2]>::default();
        let rows = event
            .old
            .iter()
            .map(|&it| (self.old(it), true))
            .chain(event.now.iter().map(|&it| (&self.now[it], false)));
        for (row, is_old) in rows {
            let [day, kind, quantity, amount, currency, ..] = row.cells();
            let sum = sums.entry((&row.account, day, kind, &row.ticker, currency)).or_default();
            for (sum, text) in sum.iter_mut().zip([quantity, amount]) {
                let figure = number::read(text, DecimalMark::POINT).map_or(Figure::ZERO, Figure);
                *sum += if is_old { -figure } else { figure };
            }
        }
        event.old.len() != event.now.len()
            && sums.values().all(|[quantity, amount]| quantity.is_zero() && amount.abs() <= Figure::CENT)
    }
}

pub(super) fn compare(old: &[Option<Delivered>], now: &[Delivered], target: Target) -> Difference {
    let open = Sides {
        old: (0..old.len()).filter(|&place| old[place].is_some()).collect(),
        now: (0..now.len()).collect(),
    };
    let mut rows = Comparison { old, now, open, recategorised: Vec::new() };
    // Nearly all rows pair here, so their keys are kept small.
    let hasher = foldhash::quality::RandomState::default();
    rows.pair_off(|row| {
        let content = hasher.hash_one(row.content(target));
        row.records.iter().map(move |record| (*record, content))
    });
    rows.pair_off(|row| {
        row.category.as_ref().map(|category| (row.content(target), &row.broker_id, category))
    });
    rows.pair_off(|row| [(row.content(target), &row.broker_id)]);
    rows.pair_off(|row| [row.content(target)]);
    let mut events = rows.events(|link| matches!(link, Link::Record(_)));
    events.extend(rows.events(|_| true));
    events.extend(rows.open.old.iter().map(|&place| Sides { old: vec![place], now: Vec::new() }));
    events.retain(|event| !rows.adds_up_alike(event));
    events.append(&mut rows.recategorised);

    // What the tracker never booked cannot be changed there.
    let (changed, unbooked): (Vec<_>, Vec<_>) = events
        .into_iter()
        .partition(|event| event.old.iter().any(|&place| rows.old(place).is_booked_by(target)));
    let mut new = rows.open.now;
    new.extend(unbooked.into_iter().flat_map(|event| event.now));
    new.sort_unstable();
    Difference { new, changed }
}

/// Those that only rename one security, move to one account or get one category are one change.
pub(super) fn describe(
    changed: &[Sides],
    old: &[Option<Delivered>],
    now: &[Delivered],
    history: &History,
) -> Vec<Change> {
    let mut changes = IndexMap::<Result<String, usize>, Change>::new();
    for (count, sides) in changed.iter().enumerate() {
        let given = sides.old.iter().flat_map(|&place| &old[place]);
        let with_category = given.clone().any(|row| row.category.is_some());
        let before: Vec<_> = given.map(|row| history.figures(row, with_category)).collect();
        let after: Vec<_> =
            sides.now.iter().map(|&place| history.figures(&now[place], with_category)).collect();
        let (advice, is_shared) = advice(&before, &after);
        let key = if is_shared { Ok(advice.clone()) } else { Err(count) };
        let change =
            changes.entry(key).or_insert_with(|| Change { before: Vec::new(), after: Vec::new(), advice });
        change.before.extend(before);
        change.after.extend(after);
    }
    changes.into_values().collect()
}

/// Also whether it is one step for all the activities that it applies to.
fn advice(before: &[Figures], after: &[Figures]) -> (String, bool) {
    let differs_only_in = |undo: fn(&Figures, &Figures) -> Figures| {
        before.len() == after.len() && before.iter().zip(after).all(|(old, new)| undo(old, new) == *old)
    };
    match (before, after) {
        (_, []) => {
            ("The book no longer has this. Add its export again, or delete it in the tracker.".into(), true)
        }
        ([old], [new])
            if old.category != new.category
                && differs_only_in(|old, new| Figures { category: old.category.clone(), ..new.clone() }) =>
        {
            let advice = match new.category.as_str() {
                "" => "In the tracker, take the category off this.".into(),
                TRANSFER_LABEL => "In the tracker, book this as a transfer between your accounts.".into(),
                category => format!("In the tracker, give this the category {category}."),
            };
            (advice, true)
        }
        ([old, ..], [new, ..])
            if differs_only_in(|old, new| Figures { security: old.security.clone(), ..new.clone() }) =>
        {
            (format!("In the tracker, change the security {} to {}.", old.security, new.security), true)
        }
        ([old, ..], [new, ..])
            if differs_only_in(|old, new| Figures { account: old.account.clone(), ..new.clone() }) =>
        {
            (format!("In the tracker, move this from the account {} to {}.", old.account, new.account), true)
        }
        ([_], [_]) => ("In the tracker, edit the activity to match the new version.".into(), false),
        _ => ("In the tracker, delete what was delivered, and enter the new version.".into(), false),
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = Kind::from_name(&self.kind).map_or_else(|| self.kind.clone(), Kind::in_words);
        write!(f, "{}, {}: {}", self.account, self.day, kind)?;
        [self.quantity.trim_start_matches('-'), &self.security]
            .iter()
            .filter(|text| !text.is_empty())
            .try_for_each(|text| write!(f, " {text}"))?;
        let sums = [("cash", &self.amount), ("fee", &self.fee), ("tax", &self.tax), ("value", &self.value)];
        sums.iter()
            .filter(|(_, sum)| !sum.is_empty())
            .try_for_each(|(name, sum)| write!(f, ", {name} {sum} {}", self.currency))?;
        let others = [("ratio", &self.ratio), ("category", &self.category)];
        others
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .try_for_each(|(name, text)| write!(f, ", {name} {text}"))
    }
}
