use indexmap::Equivalent;

use super::text::is_same_text;
use super::{Currency, Figure, Instrument, Kind, Moment};

/// One event in an account. Its texts live in the [`Batch`](super::Batch) that holds it, where its figures have a
/// smaller form than [`Figure`].
#[derive(Clone, Copy, Debug)]
pub struct Activity<F = Figure> {
    pub kind: Kind,
    pub moment: Moment,
    /// A magnitude, except that a split's is the signed change of the holding.
    pub(super) quantity: F,
    /// In `price_currency`. Zero when it is not known.
    pub(super) price: F,
    pub price_currency: Currency,
    /// Whether the price was quoted in pence. It is held in pounds.
    pub in_pence: bool,
    /// `currency` for one unit of `price_currency`, or zero if that is not known. A split keeps its ratio here.
    pub(super) rate: F,
    /// Negative only where a reversal gives it back, as is `tax`.
    pub(super) fee: F,
    pub(super) tax: F,
    /// The final change of cash.
    pub(super) amount: F,
    pub currency: Currency,
    pub(super) role: Role,
    /// Whether the file states the price. Otherwise it is derived from the cash.
    pub(super) is_quoted: bool,
    /// Among the batch's securities, and in a ledger among its listings.
    pub(super) security: u32,
    pub(super) account: u32,
    pub(super) file: u32,
    pub(super) record: u32,
    pub(super) line: u32,
    /// The broker's id starts here. The note and the [`Particulars`] follow it.
    pub(super) text_start: usize,
    pub(super) id_length: u32,
    pub(super) note_length: u32,
    pub(super) particulars_length: u32,
    /// Hashes of `$event` and of `$balance`. Zero where the row has none.
    pub(super) event: u32,
    pub(super) balance: u32,
    /// Equal for the same row in any export.
    pub(super) fingerprint: u64,
    /// How many earlier activities have that fingerprint.
    pub(super) occurrence: u32,
}

/// A row's part in a corporate action, which only the merged history can settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    Conversion,
    /// The files lack its other side, so a tracker gets it as a transfer like any other.
    HalfConversion,
    /// Income, or money that is taken, unless it proves to be a side of a token swap.
    PossibleSwap,
    SpinOff,
    Closing,
}

/// What a bank says about a payment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Particulars<'a> {
    pub payee: &'a str,
    pub memo: &'a str,
    pub category: &'a str,
    /// The number of the account on the other side.
    pub other_account: &'a str,
}

impl<F: Copy> Activity<F> {
    #[inline(always)]
    pub(super) fn map_figures<G>(&self, mut map: impl FnMut(F) -> G) -> Activity<G> {
        Activity {
            quantity: map(self.quantity),
            price: map(self.price),
            rate: map(self.rate),
            fee: map(self.fee),
            tax: map(self.tax),
            amount: map(self.amount),
            kind: self.kind,
            moment: self.moment,
            price_currency: self.price_currency,
            in_pence: self.in_pence,
            currency: self.currency,
            role: self.role,
            is_quoted: self.is_quoted,
            security: self.security,
            account: self.account,
            file: self.file,
            record: self.record,
            line: self.line,
            text_start: self.text_start,
            id_length: self.id_length,
            note_length: self.note_length,
            particulars_length: self.particulars_length,
            event: self.event,
            balance: self.balance,
            fingerprint: self.fingerprint,
            occurrence: self.occurrence,
        }
    }

    /// Whether its price is in another currency than its cash.
    pub fn is_foreign(&self) -> bool {
        self.price_currency != self.currency
    }

    /// Whether its shares come from, or turn into, others of the same account.
    pub fn is_internal(&self) -> bool {
        matches!(self.role, Role::Conversion | Role::SpinOff)
    }
}

impl Activity {
    pub(super) fn new(kind: Kind, moment: Moment) -> Self {
        Self {
            kind,
            moment,
            quantity: Figure::ZERO,
            price: Figure::ZERO,
            price_currency: Currency::NONE,
            in_pence: false,
            rate: Figure::ONE,
            fee: Figure::ZERO,
            tax: Figure::ZERO,
            amount: Figure::ZERO,
            currency: Currency::NONE,
            role: Role::Plain,
            is_quoted: false,
            security: 0,
            account: 0,
            file: 0,
            record: 0,
            line: 0,
            text_start: 0,
            id_length: 0,
            note_length: 0,
            particulars_length: 0,
            event: 0,
            balance: 0,
            fingerprint: 0,
            occurrence: 0,
        }
    }

    /// Another activity of the same row, with no figures yet.
    pub(super) fn sibling(&self, kind: Kind) -> Self {
        let Self { currency, account, record, line, event, balance, .. } = *self;
        Self {
            currency,
            price_currency: currency,
            account,
            record,
            line,
            event,
            balance,
            ..Self::new(kind, self.moment)
        }
    }

    pub fn charges(&self) -> Figure {
        self.fee + self.tax
    }

    /// The change of cash before fee and tax.
    pub fn gross(&self) -> Figure {
        self.amount + self.charges()
    }

    /// What its shares are worth in `currency`. Zero when they are free, or the file does not say.
    pub fn value(&self) -> Figure {
        match self.kind {
            Kind::Buy | Kind::Sell => self.gross().abs(),
            Kind::Split => Figure::ZERO,
            _ => self.quantity * self.price * self.rate,
        }
    }

    /// The price in `currency` that agrees with [`Self::value`] to the cent: the stated one if it does.
    pub fn unit_value(&self) -> Figure {
        let value = self.value();
        if !self.is_foreign() && (self.quantity * self.price - value).abs() < Figure::scaled(5, 3) {
            self.price
        } else {
            value / self.quantity
        }
    }

    pub fn fx_rate(&self) -> Option<Figure> {
        self.is_foreign().then_some(self.rate)
    }

    /// `None` for a split of which the files prove only the shares that it adds.
    pub fn ratio(&self) -> Option<Figure> {
        self.rate.stated().filter(|_| self.kind == Kind::Split)
    }

    /// The change of the holding.
    pub fn shares(&self) -> Figure {
        match self.kind {
            Kind::Buy | Kind::TransferIn | Kind::Reward | Kind::Split => self.quantity,
            Kind::Sell | Kind::TransferOut => -self.quantity,
            _ => Figure::ZERO,
        }
    }
}

/// A security as a row names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Security<Text> {
    pub symbol: Text,
    pub isin: Text,
    pub name: Text,
    pub instrument: Option<Instrument>,
}

impl<'a> Security<&'a str> {
    pub fn coin(symbol: &'a str) -> Self {
        Self { symbol, instrument: Some(Instrument::Crypto), ..Self::default() }
    }

    pub fn is_unnamed(&self) -> bool {
        self.symbol.is_empty() && self.isin.is_empty() && self.name.is_empty()
    }

    pub fn owned(&self) -> Security<String> {
        let Self { symbol, isin, name, instrument } = *self;
        Security { symbol: symbol.into(), isin: isin.into(), name: name.into(), instrument }
    }
}

impl Security<String> {
    pub fn borrowed(&self) -> Security<&str> {
        Security { symbol: &self.symbol, isin: &self.isin, name: &self.name, instrument: self.instrument }
    }
}

impl Equivalent<Security<String>> for Security<&str> {
    fn equivalent(&self, other: &Security<String>) -> bool {
        is_same_text(self.symbol, &other.symbol)
            && is_same_text(self.isin, &other.isin)
            && is_same_text(self.name, &other.name)
            && self.instrument == other.instrument
    }
}
