use std::ops::Deref;

use super::slim::Stored;
use super::{Activity, Currency, Figure, Ledger, Listing, Particulars};

/// An activity of a ledger, with its texts.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub(super) ledger: &'a Ledger,
    pub(super) activity: &'a Stored,
    pub(super) index: u32,
    /// It is written without its other leg.
    pub(super) is_alone: bool,
}

impl Deref for Entry<'_> {
    type Target = Stored;

    fn deref(&self) -> &Stored {
        self.activity
    }
}

/// The fields and methods of [`Activity`] that have these names.
macro_rules! figures {
    ($($name:ident $(($($no_arguments:tt)*))? -> $figure:ty;)*) => {$(
        #[inline]
        pub fn $name(&self) -> $figure {
            self.restored().$name $(($($no_arguments)*))?
        }
    )*};
}

impl<'a> Entry<'a> {
    figures! {
        quantity -> Figure;
        price -> Figure;
        fee -> Figure;
        tax -> Figure;
        amount -> Figure;
        charges() -> Figure;
        gross() -> Figure;
        value() -> Figure;
        unit_value() -> Figure;
        shares() -> Figure;
        fx_rate() -> Option<Figure>;
        ratio() -> Option<Figure>;
    }

    #[inline(always)]
    fn restored(&self) -> Activity {
        self.ledger.batch.large.restore(self.activity)
    }

    /// All empty for a row about cash alone.
    pub fn listing(&self) -> &'a Listing {
        &self.ledger.listings[self.security as usize]
    }

    pub fn has_security(&self) -> bool {
        !self.listing().key.is_empty()
    }

    /// A currency for a row that names none since it moves no money: trackers want one all the same.
    pub(super) fn currency_or_usual(&self) -> Currency {
        let of_cash = || Currency::from_code(&self.ledger.summary.cash.first()?.currency);
        let known =
            [self.currency, self.listing().quoted_in].into_iter().find(|known| *known != Currency::NONE);
        known.or_else(of_cash).unwrap_or(Currency::USD)
    }

    pub fn account(&self) -> &'a str {
        &self.ledger.batch.accounts[self.activity.account as usize].name
    }

    /// Among the ledger's [accounts](Ledger::accounts).
    pub fn account_index(&self) -> usize {
        self.activity.account as usize
    }

    pub fn listing_index(&self) -> usize {
        self.security as usize
    }

    /// The number of its record in its file, from 1.
    pub fn record(&self) -> u64 {
        self.activity.record.into()
    }

    /// The account's holding before a split.
    pub fn held_before(&self) -> Option<Figure> {
        self.ledger.held_before_splits.get(&self.index).copied()
    }

    /// What was paid for the holding before a split, if the files show it.
    pub fn cost(&self) -> Option<(Figure, Currency)> {
        self.ledger.costs.get(&self.index).copied()
    }

    /// The other side of a currency exchange.
    pub fn other_leg(&self) -> Option<Self> {
        self.ledger
            .partners
            .get(&self.index)
            .filter(|_| !self.is_alone)
            .map(|&index| self.ledger.entry(index))
    }

    pub fn broker_id(&self) -> &'a str {
        self.ledger.batch.broker_id(self.activity)
    }

    pub fn particulars(&self) -> Particulars<'a> {
        self.ledger.batch.particulars(self.activity)
    }

    pub fn note(&self) -> &'a str {
        self.ledger.batch.note(self.activity)
    }

    pub fn file(&self) -> &'a str {
        &self.ledger.origins[self.activity.file as usize].file
    }

    pub fn line(&self) -> u64 {
        self.activity.line.into()
    }

    /// Its id is unique in the ledger, and the same whichever export the row comes from.
    pub fn push_id(&self, text: &mut String) {
        let (id, digits) = match self.broker_id() {
            "" => (["", "x"], 16),
            id => ([id, "-x"], 8),
        };
        text.extend(id);
        let digit = |place: usize| b"0123456789abcdef"[(self.fingerprint >> (60 - 4 * place)) as usize % 16];
        text.extend((0..digits).map(|place| char::from(digit(place))));
        if self.occurrence > 0 {
            text.extend(["-", itoa::Buffer::new().format(self.occurrence + 1)]);
        }
    }
}
