//! Wealthfolio ignores signs, and its versions disagree on `amount`. So the type carries the direction, a
//! trade's figures agree with each other in the currency of its cash, and a cash row's charges are rows of
//! their own.

use super::sheet::{Locale, Sheet};
use super::stretch::Stretches;
use super::{Losses, MOVES_NOTHING, Output};
use crate::{Entry, Figure, Instrument, Kind};

const HEADERS: &str = "date,activityType,subtype,symbol,isin,instrumentType,quantity,unitPrice,fee,amount,currency,account,comment";

#[derive(Clone, Copy, Default)]
struct Row {
    kind: &'static str,
    subtype: &'static str,
    names_security: bool,
    quantity: Figure,
    price: Figure,
    fee: Figure,
    amount: Figure,
}

impl Row {
    fn cash(kind: &'static str, amount: Figure) -> Self {
        Self { kind, amount: amount.abs(), ..Self::default() }
    }

    /// A fee or tax that is paid, or refunded when negative.
    fn charge(kind: &'static str, paid: Figure) -> Self {
        if paid.is_negative() {
            Self { subtype: "REFUND", ..Self::cash("CREDIT", paid) }
        } else {
            Self::cash(kind, paid)
        }
    }
}

struct Writer<'a> {
    sheet: Sheet,
    tickers: &'a [String],
    losses: &'a mut Losses,
}

pub(super) fn write(stretches: &mut Stretches) -> Vec<Output> {
    let tickers = &stretches.ledger.tickers();
    stretches.write(|stretch, losses| {
        let mut writer = Writer { sheet: Sheet::new(HEADERS, Locale::English), tickers, losses };
        for entry in stretch.entries() {
            match entry.ratio() {
                Some(ratio) => writer.row(entry, Row { names_security: true, ..Row::cash("SPLIT", ratio) }),
                None if !entry.shares().is_zero() => writer.shares(entry),
                None if entry.amount.is_zero() && entry.charges().is_zero() => {
                    writer.losses.leave_out(entry, MOVES_NOTHING)
                }
                None => writer.payment(entry),
            }
        }
        [writer.sheet.into_output("")]
    })
}

impl Writer<'_> {
    fn shares(&mut self, entry: Entry) {
        let price = entry.unit_value();
        let row = Row { names_security: true, quantity: entry.quantity, price, ..Row::default() };
        let is_trade = matches!(entry.kind, Kind::Buy | Kind::Sell);
        let trade = Row { kind: if entry.kind == Kind::Buy { "BUY" } else { "SELL" }, ..row };
        if is_trade && price.is_positive() {
            if entry.kind == Kind::Buy || entry.amount.is_positive() {
                return self.row(entry, Row { fee: entry.charges(), amount: entry.amount.abs(), ..trade });
            }
            // The charges eat up the proceeds, which an unsigned amount cannot say.
            self.row(entry, Row { amount: entry.value(), ..trade });
        } else if entry.kind == Kind::Reward && entry.listing().is_coin() && entry.value().is_positive() {
            self.row(
                entry,
                Row { kind: "INTEREST", subtype: "STAKING_REWARD", amount: entry.value(), ..row },
            );
        } else {
            if is_trade {
                self.losses.adapt(entry, "a transfer, since its price is 0");
            }
            let kind = if entry.shares().is_positive() { "TRANSFER_IN" } else { "TRANSFER_OUT" };
            self.row(entry, Row { kind, ..row });
        }
        self.charges(entry);
    }

    fn payment(&mut self, entry: Entry) {
        let gross = entry.gross();
        let by_sign = |comes, goes| Row::cash(if gross.is_positive() { comes } else { goes }, gross);
        let row = match entry.kind {
            Kind::Dividend if gross.is_negative() => {
                self.losses.adapt(entry, "a fee, which takes back a reversed dividend");
                Row::cash("FEE", gross)
            }
            Kind::Dividend if entry.has_security() => {
                Row { names_security: true, ..Row::cash("DIVIDEND", gross) }
            }
            Kind::Dividend => {
                self.losses.adapt(entry, "a credit, since it names no security");
                Row::cash("CREDIT", gross)
            }
            Kind::Interest => by_sign("INTEREST", "FEE"),
            Kind::Fee => Row::charge("FEE", -gross),
            Kind::Tax => Row::charge("TAX", -gross),
            Kind::Deposit | Kind::Withdrawal => by_sign("DEPOSIT", "WITHDRAWAL"),
            Kind::Exchange => by_sign("TRANSFER_IN", "TRANSFER_OUT"),
            _ => by_sign("CREDIT", "FEE"),
        };
        if !gross.is_zero() {
            self.row(entry, row);
        }
        self.charges(entry);
    }

    fn charges(&mut self, entry: Entry) {
        for (kind, paid, part) in [("FEE", entry.fee, "fee"), ("TAX", entry.tax, "tax")] {
            if !paid.is_zero() {
                self.cells(entry, Row::charge(kind, paid)).comment_on_part(entry, part).end();
            }
        }
    }

    fn row(&mut self, entry: Entry, row: Row) {
        self.cells(entry, row).comment(entry).end();
    }

    /// All but the comment.
    fn cells(&mut self, entry: Entry, row: Row) -> &mut Sheet {
        let (sheet, listing) = (&mut self.sheet, entry.listing());
        sheet.moment(entry.moment).word(row.kind).word(row.subtype);
        if row.names_security {
            let instrument = match listing.instrument {
                None => "",
                Some(Instrument::Equity) => "EQUITY",
                Some(Instrument::Bond) => "BOND",
                Some(Instrument::Option) => "OPTION",
                Some(Instrument::Crypto) => "CRYPTO",
                Some(Instrument::Metal) => "METAL",
            };
            sheet.text(&self.tickers[entry.security as usize]).word(&listing.isin).word(instrument);
        } else {
            sheet.word("").word("").word("");
        }
        sheet.stated(row.quantity).stated(row.price).stated(row.fee).stated(row.amount);
        sheet.word(entry.currency_or_usual().code()).text(entry.account())
    }
}
