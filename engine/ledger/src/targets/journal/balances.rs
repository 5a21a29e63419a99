//! Opening balances and assertions from the broker's figures, in agreement with those that the journal has.

use std::collections::BTreeMap;

use bxp_values::diagnostic::{Code, Diagnostic};

use super::booking::Holding;
use super::lots::Lot;
use super::names::{BOOKED_LATE, Names, OPENING};
use super::state::Mark;
use super::{Amount, Assertion, Insertion, JournalState, Standing, Transaction};
use crate::summary::some_of;
use crate::targets::losses::Losses;
use crate::{Currency, Day, Entry, Figure, Ledger};

#[derive(Default)]
pub(super) struct Balances<'a> {
    pub insertions: Vec<(Insertion, Standing)>,
    pub opening_lots: Vec<(Holding<'a>, Lot)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unit {
    Money(Currency),
    Shares(usize),
}

/// One commodity in one account.
#[derive(Default)]
struct Purse {
    opening: Figure,
    /// By day: what all activities change, and what this file does.
    changes: BTreeMap<Day, (Figure, Figure)>,
    /// At the ends of days.
    stated: Vec<(Day, Figure)>,
}

/// The first day of an account, the standing of its first activity, and the first day that is new.
#[derive(Clone, Copy)]
struct Start {
    day: Day,
    standing: Standing,
    first_new: Option<Day>,
}

type Purses<'a> = BTreeMap<(&'a str, Unit), Purse>;

fn survey<'a>(
    ledger: &Ledger,
    names: &'a Names,
    standing: &dyn Fn(&Entry) -> Standing,
) -> (Purses<'a>, BTreeMap<&'a str, Start>) {
    let (mut purses, mut starts) = (Purses::new(), BTreeMap::new());
    for entry in ledger.entries() {
        let (account, day, standing) = (entry.account_index(), entry.moment.day, standing(&entry));
        for (name, unit, change) in [
            (names.cash(account), Unit::Money(entry.currency), entry.amount()),
            (names.securities(account), Unit::Shares(names.commodity(entry.listing_index())), entry.shares()),
        ] {
            let start = starts.entry(name).or_insert(Start { day, standing, first_new: None });
            start.first_new = start.first_new.or((standing == Standing::New).then_some(day));
            if !change.is_zero() {
                let (all, new) = purses.entry((name, unit)).or_default().changes.entry(day).or_default();
                *all += change;
                *new += if standing == Standing::New { change } else { Figure::ZERO };
            }
        }
    }
    for stated in ledger.stated_balances() {
        let account = stated.account as usize;
        let purse = purses.entry((names.cash(account), Unit::Money(stated.currency))).or_default();
        if purse.stated.is_empty() {
            let mut cash = ledger.summary.cash_of(&ledger.batch.accounts[account].name);
            let balance =
                cash.find(|cash| cash.currency == stated.currency.code()).and_then(|cash| cash.balance);
            purse.opening = balance.map_or(stated.opening, |balance| balance.opening);
        }
        purse.stated.push((stated.days.last, stated.closing));
    }
    for held in ledger.stated_holdings() {
        let key =
            (names.securities(held.account as usize), Unit::Shares(names.commodity(held.security as usize)));
        let purse = purses.entry(key).or_default();
        purse.opening += held.from_before;
        purse.stated.extend(held.at_end_of.map(|day| (day, held.quantity)));
    }
    (purses, starts)
}

struct Settlement<'a, 's> {
    names: &'a Names<'a>,
    state: &'s mut JournalState,
    balances: Balances<'a>,
}

pub(super) fn settle<'a>(
    ledger: &Ledger,
    names: &'a Names<'a>,
    standing: &dyn Fn(&Entry) -> Standing,
    state: &mut JournalState,
    losses: &mut Losses,
) -> Balances<'a> {
    let (purses, starts) = survey(ledger, names, standing);
    let mut settlement = Settlement { names, state, balances: Balances::default() };
    let (mut outdated, mut without_cost) = (Vec::new(), Vec::new());
    for ((account, unit), mut purse) in purses {
        let Some(&start) = starts.get(account) else { continue };
        if settlement.open(account, unit, &mut purse, start) && matches!(unit, Unit::Shares(_)) {
            without_cost.push(format!("{} {}", purse.opening, settlement.name(unit)));
        }
        outdated.extend(settlement.keep_earlier_assertions(account, unit, &purse));
        settlement.assert(account, unit, &mut purse, start);
    }
    if let Some(holdings) = some_of(without_cost.iter()) {
        let note = Diagnostic::note(
            Code::ActivityNoCost,
            format!("the journal opens with {holdings}, at no known cost"),
        );
        losses.add(note.with_hint("add the earlier exports, or enter the cost in the journal"));
    }
    if let Some(assertions) = some_of(outdated.iter()) {
        let message = format!(
            "this file has shares from before assertions of the journal, which must become {assertions}"
        );
        losses.add(Diagnostic::warning(Code::TargetByHand, message).with_hint("change them in the journal"));
    }
    settlement.balances
}

impl<'a> Settlement<'a, '_> {
    fn name(&self, unit: Unit) -> String {
        match unit {
            Unit::Money(currency) => currency.to_string(),
            Unit::Shares(commodity) => self.names.commodities[commodity].name.clone(),
        }
    }

    /// A new ticker leaves it as it is.
    fn key(&self, unit: Unit) -> String {
        match unit {
            Unit::Money(currency) => currency.to_string(),
            Unit::Shares(commodity) => self.names.commodities[commodity].listing.key.clone(),
        }
    }

    fn insert(&mut self, mut transaction: Transaction<'static>, other: &str, standing: Standing) {
        transaction.balance_with(other);
        self.balances.insertions.push((Insertion::Transaction(transaction), standing));
    }

    /// Older exports move the opening balance, and the earlier one is then taken back. Whether one is written.
    fn open(&mut self, account: &'a str, unit: Unit, purse: &mut Purse, start: Start) -> bool {
        let (key, names) = (self.key(unit), self.names);
        let lot = |commodity: usize, day, quantity| Lot {
            day,
            quantity,
            cost: Figure::ZERO,
            currency: names.commodities[commodity].currency,
            is_cost_known: false,
            is_new: false,
        };
        let now = purse.opening.stated().map(|amount| Mark::new(account, &key, start.day, amount));
        if let (Unit::Shares(commodity), Some(_)) = (unit, &now) {
            self.balances.opening_lots.push(((account, commodity), lot(commodity, start.day, purse.opening)));
        }
        let earlier = self.state.openings.iter().position(|mark| mark.account == account && mark.unit == key);
        if earlier.map(|place| &self.state.openings[place]) == now.as_ref() {
            return false;
        }
        let earlier = earlier.map(|place| self.state.openings.remove(place));
        let is_had = earlier.is_none() && start.standing == Standing::Had;
        let steps = [(earlier, true), (now.clone(), false)];
        for (mark, is_revoked) in steps.into_iter().filter_map(|(mark, is_revoked)| Some((mark?, is_revoked)))
        {
            let (day, change) = (mark.day(), if is_revoked { -mark.amount() } else { mark.amount() });
            let narration = if is_revoked { "Opening balance taken back" } else { "Opening balance" };
            let mut transaction = Transaction::new(day, narration);
            let amount = match unit {
                Unit::Money(currency) => Amount::Money((change, currency)),
                Unit::Shares(commodity) if is_revoked => {
                    Amount::Revokes(commodity, lot(commodity, day, change))
                }
                Unit::Shares(commodity) => Amount::Opens(commodity, lot(commodity, day, change)),
            };
            transaction.post(account, amount);
            self.insert(transaction, OPENING, if is_had { Standing::Had } else { Standing::New });
            purse.changes.entry(day).or_default().1 += if is_had { Figure::ZERO } else { change };
        }
        self.state.openings.extend(now.clone());
        now.is_some() && !is_had
    }

    /// Cash that is dated before an assertion of the journal was not in that balance, so it is held aside until
    /// the day after the last one. Shares cannot be, and so this gives what their assertions must become.
    fn keep_earlier_assertions(&mut self, account: &str, unit: Unit, purse: &Purse) -> Vec<String> {
        let (key, name) = (self.key(unit), self.name(unit));
        let (mut aside, mut moves, mut outdated) = (Figure::ZERO, Vec::new(), Vec::new());
        let mut last = Day::default();
        for mark in
            self.state.assertions.iter_mut().filter(|mark| mark.account == account && mark.unit == key)
        {
            last = mark.day();
            let added: Figure = purse.changes.range(..=last).map(|(_, (_, new))| *new).sum();
            if matches!(unit, Unit::Shares(_)) && !added.is_zero() {
                *mark = Mark::new(account, &key, last, mark.amount() + added);
                outdated.push(format!("{} {name} on {}", mark.amount(), last.next()));
            }
            moves.push((last, aside - added, "Booked after the balance of this day was stated"));
            aside = added;
        }
        moves.push((last.next(), aside, "Late bookings enter the balance"));
        for (day, change, narration) in moves.into_iter().filter(|(_, change, _)| !change.is_zero()) {
            if let Unit::Money(currency) = unit {
                let mut transaction = Transaction::new(day, narration);
                transaction.post(account, Amount::Money((change, currency)));
                self.insert(transaction, BOOKED_LATE, Standing::New);
            }
        }
        outdated
    }

    /// A figure that the rows do not lead to is left out. The ledger has warned of that, and the programs would
    /// refuse the whole journal for it.
    fn assert(&mut self, account: &str, unit: Unit, purse: &mut Purse, start: Start) {
        let (key, Some(first_new)) = (self.key(unit), start.first_new) else { return };
        let own = self.state.assertions.iter().filter(|mark| mark.account == account && mark.unit == key);
        let mut last = own.map(Mark::day).max();
        let tolerance = if matches!(unit, Unit::Money(_)) { Figure::CENT } else { Figure::DUST };
        let (mut amount, mut changes) = (purse.opening, purse.changes.iter().peekable());
        purse.stated.sort_unstable();
        for &(day, stated) in &purse.stated {
            while let Some((_, (change, _))) = changes.next_if(|(changed, _)| **changed <= day) {
                amount += *change;
            }
            if day >= first_new && Some(day) > last && (amount - stated).abs() <= tolerance {
                last = Some(day);
                self.state.assertions.push(Mark::new(account, &key, day, amount));
                let assertion =
                    Assertion { day, account: account.into(), commodity: self.name(unit), amount, stated };
                self.balances.insertions.push((Insertion::Assertion(assertion), Standing::New));
            }
        }
    }
}
