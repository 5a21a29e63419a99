//! Finds the money that leaves one of the ledger's accounts and arrives in another.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use crate::{Entry, Kind, Ledger};

/// From leaving to arriving. Banks in two time zones may book the arrival a day earlier.
const DAYS_UNDER_WAY: RangeInclusive<i64> = -1..=5;
/// A shorter number, such as a card's last digits, could be anyone's.
const FEWEST_DIGITS: usize = 5;

/// All by the index of an activity.
#[derive(Debug, Default)]
pub(crate) struct Transfers {
    /// The account of the ledger that a payment names as its other side.
    named: HashMap<u32, u32>,
    sides: HashMap<u32, u32>,
}

/// Without spaces, signs and leading zeros. `None` for what is no account's number.
pub(crate) fn plain_number(text: &str) -> Option<String> {
    let letters = text.chars().filter(char::is_ascii_alphanumeric).skip_while(|letter| *letter == '0');
    let number: String = letters.map(|letter| letter.to_ascii_uppercase()).collect();
    (number.bytes().filter(u8::is_ascii_digit).count() >= FEWEST_DIGITS).then_some(number)
}

/// An IBAN ends in the number by which the account is known at home.
fn is_same_account(one: &str, other: &str) -> bool {
    let is_iban_of = |iban: &str, number: &str| {
        let is_iban = matches!(iban.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', ..]);
        is_iban && iban.len() >= 15 && number.len() >= 7 && iban.ends_with(number)
    };
    one == other || is_iban_of(one, other) || is_iban_of(other, one)
}

impl<'a> Entry<'a> {
    /// The arrival of what this sends to another of the ledger's accounts, or the other way round.
    pub fn other_side(&self) -> Option<Self> {
        self.ledger.transfers.sides.get(&self.index).map(|&index| self.ledger.entry(index))
    }

    /// The name of the account that it goes to or comes from, even if that side is not in the files yet.
    pub fn other_own_account(&self) -> Option<&'a str> {
        let named = || Some(&*self.ledger.batch.accounts[self.named_account()? as usize].name);
        self.other_side().map(|side| side.account()).or_else(named)
    }

    fn named_account(&self) -> Option<u32> {
        self.ledger.transfers.named.get(&self.index).copied()
    }

    fn names(&self, other: &Self) -> bool {
        self.named_account() == Some(other.activity.account)
    }

    /// Whether it could be the other side of `naming`, going by the accounts and the days.
    fn answers(&self, naming: &Self) -> bool {
        let (out, arrival) = if self.kind == Kind::Withdrawal { (self, naming) } else { (naming, self) };
        self.kind != naming.kind
            && naming.names(self)
            && (self.names(naming) || self.particulars().other_account.is_empty())
            && DAYS_UNDER_WAY.contains(&out.moment.day.days_to(arrival.moment.day))
    }
}

impl Ledger {
    fn payments(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries().filter(|entry| matches!(entry.kind, Kind::Deposit | Kind::Withdrawal))
    }

    pub(crate) fn link_transfers(&mut self) {
        let numbered =
            self.accounts().zip(0..).filter_map(|(it, index)| Some((plain_number(&it.number)?, index)));
        let numbers: Vec<(String, u32)> = numbered.collect();
        if self.accounts().len() < 2 || numbers.is_empty() {
            return;
        }
        let named = self.payments().filter_map(|entry| {
            let number = plain_number(entry.particulars().other_account)?;
            let mut own = numbers.iter().filter(|(own, _)| is_same_account(own, &number));
            let (_, account) = own.next().filter(|_| own.next().is_none())?;
            (*account != entry.activity.account).then_some((entry.index, *account))
        });
        self.transfers.named = named.collect();
        if !self.transfers.named.is_empty() {
            self.transfers.sides = self.pair_sides();
        }
    }

    /// Sides that name each other are paired in their order. One that names nothing must be the only candidate.
    fn pair_sides(&self) -> HashMap<u32, u32> {
        let mut alike = HashMap::<_, Vec<Entry>>::default();
        for entry in self.payments() {
            alike.entry((entry.currency, entry.gross().abs())).or_default().push(entry);
        }
        let mut sides = HashMap::default();
        for (rows, is_mutual) in alike.values().flat_map(|rows| [(rows, true), (rows, false)]) {
            for naming in rows.iter().filter(|row| row.named_account().is_some()) {
                let days_to = |row: &Entry| naming.moment.day.days_to(row.moment.day);
                let near = rows[rows.partition_point(|row| days_to(row) < -DAYS_UNDER_WAY.end())..].iter();
                let mut candidates =
                    near.take_while(|row| days_to(row) <= *DAYS_UNDER_WAY.end()).filter(|row| {
                        !sides.contains_key(&row.index)
                            && row.answers(naming)
                            && row.names(naming) == is_mutual
                    });
                let other = candidates.next().filter(|_| is_mutual || candidates.next().is_none());
                if let Some(other) = other.filter(|_| !sides.contains_key(&naming.index)) {
                    sides.extend([(naming.index, other.index), (other.index, naming.index)]);
                }
            }
        }
        sides
    }
}
