//! Ghostfolio has no cash, no tax and no signs, and one bad row makes it refuse the whole file.

use foldhash::{HashMap, HashSet};

use super::sheet::{Locale, Sheet};
use super::stretch::{Stretch, Stretches};
use super::trade::Trade;
use super::{Losses, MOVES_NOTHING, NO_SUCH_TYPE, Output};
use crate::{Currency, Day, Entry, Figure, Instrument, Kind, Ledger, Listing};

const HEADERS: &str = "Date,Action,Code,DataSource,Currency,Quantity,Price,Fee,Account,Note";

/// An account, a holding and a currency.
type Position = (u32, u32, Currency);

fn position(entry: Entry) -> Position {
    (entry.activity.account, entry.security, entry.currency)
}

/// The places in the ledger of each reversal, and of the latest row before it that it cancels.
fn cancelled(ledger: &Ledger) -> HashSet<usize> {
    let mut cancelled = HashSet::default();
    let mut reversals = HashMap::<_, Vec<usize>>::default();
    for (place, entry) in ledger.entries().enumerate().rev() {
        let is_reversal = match entry.kind {
            Kind::Dividend | Kind::Interest => entry.amount.is_negative(),
            Kind::Fee | Kind::Tax => entry.amount.is_positive(),
            _ => continue,
        };
        let key = (entry.kind, position(entry), entry.amount.abs());
        if is_reversal {
            reversals.entry(key).or_default().push(place);
        } else if let Some(reversal) = reversals.get_mut(&key).and_then(Vec::pop) {
            cancelled.extend([place, reversal]);
        }
    }
    cancelled
}

/// For each day on which a holding pays a dividend, the tax that rows of their own withhold from it.
fn withholdings<'a>(entries: impl Iterator<Item = Entry<'a>> + Clone) -> HashMap<(Day, Position), Figure> {
    let key = |entry: Entry| (entry.moment.day, position(entry));
    let is_paid =
        |entry: &Entry| entry.kind == Kind::Dividend && entry.amount.is_positive() && entry.has_security();
    let mut taxes: HashMap<_, _> =
        entries.clone().filter(is_paid).map(|entry| (key(entry), Figure::ZERO)).collect();
    for entry in entries.filter(|entry| entry.kind == Kind::Tax) {
        taxes.entry(key(entry)).and_modify(|tax| *tax += -entry.amount);
    }
    taxes.retain(|_, tax| tax.is_positive());
    taxes
}

/// The code and its data source. One that Yahoo does not know would have the whole file refused.
fn code(listing: &Listing) -> (String, &'static str) {
    let is_unlisted = matches!(listing.instrument, Some(Instrument::Bond | Instrument::Option));
    let is_abroad = listing.lacks_exchange() && !listing.isin.starts_with("US");
    match listing.ticker("USD") {
        ticker if listing.mapped_by.is_some() => (ticker, "YAHOO"),
        ticker if is_unlisted => (ticker, "MANUAL"),
        _ if (listing.lacks_ticker() || is_abroad) && !listing.isin.is_empty() => {
            (listing.isin.clone(), "YAHOO")
        }
        ticker if listing.lacks_ticker() || ticker.contains(' ') => (ticker, "MANUAL"),
        ticker => (ticker, "YAHOO"),
    }
}

struct Writer<'a> {
    sheet: Sheet,
    /// By the index that activities hold.
    codes: &'a [(String, &'static str)],
}

impl Writer<'_> {
    fn row(&mut self, entry: Entry, action: &str, currency: &str, [quantity, price, fee]: [Figure; 3]) {
        let (code, source) = match action {
            "fee" => ("Fee", "MANUAL"),
            "interest" => ("Interest", "MANUAL"),
            _ => (self.codes[entry.security as usize].0.as_str(), self.codes[entry.security as usize].1),
        };
        self.sheet.moment(entry.moment).word(action).text(code).word(source).word(currency);
        self.sheet.number(quantity).number(price).number(fee).text(entry.account()).comment(entry).end();
    }

    fn income(&mut self, entry: Entry, action: &str, withheld: Figure) {
        self.row(
            entry,
            action,
            entry.currency.code(),
            [Figure::ONE, entry.gross(), entry.charges() + withheld],
        );
    }

    fn fee(&mut self, entry: Entry, paid: Figure) {
        self.row(entry, "fee", entry.currency.code(), [Figure::ZERO, Figure::ZERO, paid]);
    }
}

pub(super) fn write(stretches: &mut Stretches) -> Vec<Output> {
    let codes: &Vec<_> = &stretches.ledger.listings.iter().map(code).collect();
    let cancelled = cancelled(stretches.ledger);
    stretches.write(|stretch, losses| {
        let writer = Writer { sheet: Sheet::new(HEADERS, Locale::English), codes };
        [write_stretch(stretch, writer, &cancelled, losses)]
    })
}

fn write_stretch(
    stretch: Stretch,
    mut writer: Writer,
    cancelled: &HashSet<usize>,
    losses: &mut Losses,
) -> Output {
    let entries = stretch.places.clone().zip(stretch.entries());
    let standing = entries.clone().filter(|(place, _)| !cancelled.contains(place));
    let mut withheld = withholdings(standing.map(|(_, entry)| entry));

    for (place, entry) in entries {
        if let Some(trade) = Trade::of(entry, losses) {
            let action = if trade.buys { "buy" } else { "sell" };
            writer.row(entry, action, trade.currency(), [trade.quantity, trade.price, trade.fee]);
            continue;
        }
        let comes = entry.amount.is_positive();
        let tax = withheld.get_mut(&(entry.moment.day, position(entry)));
        match entry.kind {
            Kind::Split => losses.leave_out_split(entry),
            _ if cancelled.contains(&place) => losses.leave_out(entry, "it and its reversal cancel out"),
            _ if entry.amount.is_zero() => losses.leave_out(entry, MOVES_NOTHING),
            Kind::Dividend if !comes => {
                let message = format!(
                    "a reversal of {} {} is left out: the files hold no equal dividend for it to cancel",
                    -entry.amount, entry.currency
                );
                losses.warn(entry, message, "correct the dividend in Ghostfolio");
                losses.leave_out(entry, "the tracker has no reversals");
            }
            Kind::Dividend if entry.has_security() => {
                writer.income(entry, "dividend", tax.map(std::mem::take).unwrap_or_default());
            }
            Kind::Dividend => {
                losses.adapt(entry, "interest, since it names no security");
                writer.income(entry, "interest", Figure::ZERO);
            }
            Kind::Interest if comes => writer.income(entry, "interest", Figure::ZERO),
            Kind::Interest | Kind::Fee if !comes => writer.fee(entry, -entry.amount),
            Kind::Fee => losses.leave_out(entry, "the tracker has no refunds"),
            Kind::Tax if tax.is_some() => losses.adapt(entry, "the fee of its dividend"),
            _ if entry.fee.is_positive() => {
                losses.leave_out(entry, "the tracker has no such activity, and gets only its fee");
                writer.fee(entry, entry.fee);
            }
            _ => losses.leave_out(entry, NO_SUCH_TYPE),
        }
    }
    writer.sheet.into_output("")
}
