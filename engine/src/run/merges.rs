//! Merging records into others: which may be merged, what each brings, and what the written rows book.

use indexmap::IndexSet;

use super::arrivals::Arrivals;
use super::encoder::MergedRecord;
use super::row_variables::{Bound, RowVariable, Taken, Tier, taken_by};
use super::setbacks::Setbacks;
use super::tally::Consequence;
use super::{RowStatus, Verdict};
use crate::expression::{Binder, CHUNK, Chunk, Each, Selection};
use crate::frame::Frame;
use crate::ledger::{Field, Kind};
use crate::number::Decimal;
use crate::table::{Members, Position};

/// The variables that say what a row books.
const BOOKED: [Field; 5] = [Field::Amount, Field::Currency, Field::Type, Field::Symbol, Field::Quantity];

/// A group that a rule merges records into.
struct Destination<'t> {
    members: &'t Members,
    /// What a record of the group changes, by itself.
    cash: Bound<'t>,
}

impl Destination<'_> {
    /// That of the record with this number, unless it leads itself.
    #[inline]
    fn lead(&self, number: u64) -> Option<Position> {
        self.members.event(number)?.lead().filter(|lead| lead.number != number)
    }
}

/// A template's merging rules, bound to one header.
pub struct Merger<'t> {
    destinations: Vec<Destination<'t>>,
    /// For each rule, the index of its destination.
    by_rule: Vec<Option<usize>>,
    currency: Bound<'t>,
    /// The [`BOOKED`] variables of each tier of rows.
    tiers: Vec<[RowVariable<'t>; BOOKED.len()]>,
}

/// How some of a chunk's records change a currency or a coin.
struct Change<'a> {
    records: Selection,
    units: Each<&'a str>,
    amounts: Each<Decimal>,
}

/// What the records of a chunk bring to their events, and what their rows book.
pub struct Changes<'a> {
    /// The records that share an event with others.
    involved: Selection,
    /// The records that are merged into each destination.
    merged: Vec<Selection>,
    brought: &'a Change<'a>,
    booked: Vec<&'a Change<'a>>,
}

impl<'a> Change<'a> {
    fn none(chunk: &Chunk<'a>) -> &'a mut Self {
        chunk.arena.alloc_with(|| Self {
            records: Selection::NONE,
            units: [""; CHUNK],
            amounts: [Decimal::ZERO; CHUNK],
        })
    }

    #[inline]
    fn of(&self, place: usize) -> Option<(&'a str, Decimal)> {
        self.records.contains(place).then(|| (self.units[place], self.amounts[place]))
    }
}

impl<'t> Merger<'t> {
    /// `None` if no rule merges.
    pub fn bind(frame: &'t Frame, tiers: &[Tier<'t>], binder: &mut Binder<'_>) -> Option<Self> {
        let template = &*frame.template;
        let names: IndexSet<_> = template.rules.iter().filter_map(|rule| rule.merge_into.as_ref()).collect();
        let destination = |name: &&String| {
            let group = template.groups.iter().find(|group| group.block.name == **name)?;
            let table = frame.environment.tables.iter().find(|table| table.name == **name)?;
            let cash = match &group.cash {
                Some(formula) => Bound::formula(formula, binder),
                None => Bound::variable(Field::Amount.name(), template, binder),
            };
            Some(Destination { members: table.members.as_ref()?, cash })
        };
        let destinations: Vec<_> = names.iter().map(destination).collect::<Option<_>>()?;
        (!destinations.is_empty()).then(|| Self {
            destinations,
            by_rule: template
                .rules
                .iter()
                .map(|rule| names.get_index_of(rule.merge_into.as_ref()?))
                .collect(),
            currency: Bound::variable(Field::Currency.name(), template, binder),
            tiers: tiers
                .iter()
                .map(|tier| BOOKED.map(|field| tier.bind(field.name(), template, binder)))
                .collect(),
        })
    }

    /// The line that the rule would merge the record with this number into.
    #[inline]
    pub fn lead_line(&self, rule: usize, number: u64) -> Option<u64> {
        Some(self.destinations[self.by_rule[rule]?].lead(number)?.line)
    }

    /// A rule that merges takes only a record that has a lead to go to.
    pub fn allowed(&self, rule: usize, chunk: &Chunk<'_>, records: Selection) -> Selection {
        match self.by_rule[rule] {
            Some(_) => records.filter(|place| self.lead_line(rule, chunk.records.number(place)).is_some()),
            None => records,
        }
    }

    /// `with_row` gives the records that have a row in the tier at an index.
    pub fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        taken: &[Taken],
        with_row: impl Fn(usize) -> Selection,
        setbacks: &mut Setbacks<'a>,
    ) -> Changes<'a> {
        let (any_merged, written) = (taken_by(taken, |rule| self.by_rule[rule].is_some()), with_row(0));
        let (mut involved, mut merged, brought) = (Selection::NONE, Vec::new(), Change::none(chunk));
        for (index, Destination { members, cash }) in self.destinations.iter().enumerate() {
            let has_others =
                |place: usize| members.event(chunk.records.number(place)).is_some_and(|it| it.records > 1);
            let in_event = chunk.all().filter(has_others);
            // A record brings the cash of the group that it is merged into, or else of its first.
            let own = taken_by(taken, |rule| self.by_rule[rule] == Some(index));
            let wanted = own | (written & (in_event - involved - any_merged));
            let (failures, _) = cash.evaluate(chunk, wanted, &mut brought.amounts);
            // A written row reports its own failures.
            cash.report(failures.among(own - written), Consequence::NoWarning, setbacks);
            brought.records |= wanted - failures.records;
            involved |= in_event;
            merged.push(own);
        }
        brought.units = self.currency.texts(chunk, brought.records);
        let tiers = self.tiers.iter().enumerate().map(|(index, tier)| (tier, involved & with_row(index)));
        let tiers = tiers.take_while(|(_, records)| !records.is_empty());
        let booked = tiers.flat_map(|(tier, records)| booked(tier, chunk, (taken, records)));
        Changes {
            involved,
            merged,
            brought,
            booked: booked.filter(|change| !change.records.is_empty()).collect(),
        }
    }

    pub fn merged_records<'a>(
        &self,
        chunk: &Chunk<'a>,
        changes: &Changes<'a>,
    ) -> impl Iterator<Item = MergedRecord<'a>> {
        self.destinations.iter().zip(&changes.merged).flat_map(move |(destination, records)| {
            records.into_iter().filter_map(move |place| {
                let (number, (unit, cash)) = (chunk.records.number(place), changes.brought.of(place)?);
                Some(MergedRecord { number, lead_number: destination.lead(number)?.number, unit, cash })
            })
        })
    }

    /// Notes what each record brings to its events, and what its rows book.
    pub fn account(
        &self,
        chunk: &Chunk<'_>,
        changes: &Changes<'_>,
        statuses: &Each<RowStatus>,
        arrivals: &mut Arrivals,
    ) {
        for place in changes.involved {
            let (number, line, verdict) =
                (chunk.records.number(place), chunk.records.line(place), statuses[place].verdict);
            let events =
                self.destinations.iter().enumerate().filter_map(|(index, Destination { members, .. })| {
                    let row = members.row(number)?;
                    let records = members.event_of_row(row).records;
                    (records > 1).then_some(((index, row), records))
                });
            let part = arrivals.part_for(events, line);
            let into = changes.merged.iter().position(|records| records.contains(place));
            let lead = into.and_then(|into| Some((into, self.destinations[into].lead(number)?.line)));
            let brought =
                changes.brought.of(place).filter(|_| verdict == Verdict::Merged || verdict.is_written());
            part.add_record(line, verdict, lead, brought);
            changes
                .booked
                .iter()
                .filter_map(|change| change.of(place))
                .for_each(|change| part.add_booked(change));
        }
    }
}

/// The cash and the coins that one tier of rows books.
fn booked<'a>(
    [amount, currency, kind, symbol, quantity]: &'a [RowVariable<'_>; BOOKED.len()],
    chunk: &'a Chunk<'a>,
    records: (&[Taken], Selection),
) -> [&'a Change<'a>; 2] {
    let texts = |variable: &'a RowVariable<'_>, texts: &mut Each<&'a str>| {
        variable.quietly(chunk, records, texts).into_iter().for_each(|place| texts[place] = "");
    };
    let (cash, coins, mut kinds) = (Change::none(chunk), Change::none(chunk), [""; CHUNK]);
    texts(kind, &mut kinds);
    texts(currency, &mut cash.units);
    // A leg in a coin arrives as the quantity of that coin.
    texts(symbol, &mut coins.units);
    let unknown = quantity.quietly(chunk, records, &mut coins.amounts);
    let mut with_cash = records.1;
    for place in records.1.filter(|place| !kinds[place].is_empty()) {
        let quantity = if unknown.contains(place) { Decimal::ZERO } else { coins.amounts[place] };
        let size = quantity.checked_abs().unwrap_or_default();
        let (moves_cash, shares) = match Kind::from_name(kinds[place]) {
            Some(Kind::Buy) => (true, Some(size)),
            Some(Kind::Sell) => (true, size.checked_neg()),
            Some(Kind::TransferIn | Kind::Reward | Kind::Split) => (false, Some(quantity)),
            Some(Kind::TransferOut) => (false, size.checked_neg()),
            _ => (true, None),
        };
        with_cash -= Selection::only_if(place, !moves_cash);
        coins.records |= Selection::only_if(place, shares.is_some() && !coins.units[place].is_empty());
        coins.amounts[place] = shares.unwrap_or_default();
    }
    cash.records = with_cash - amount.quietly(chunk, (records.0, with_cash), &mut cash.amounts);
    [cash, coins]
}
