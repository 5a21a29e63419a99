//! The rows of a share without an ISIN whose cash is in another currency than its price.
//!
//! Only the row's currency tells Wealthfolio where to look for an American ticker, even if it already has the
//! share. So such a row is written in the share's currency, beside the exchange that the broker made for it.

use bxp_values::diagnostic::{Code, Diagnostic};

use super::{EXCHANGE, ImportRow, Writer};
use crate::targets::losses::described;
use crate::targets::rates::own_rate;
use crate::{Currency, Entry, Figure, Kind};

const AT_OWN_RATE: &str = "one in the currency of its shares, with a currency exchange";
const AT_LATEST_RATE: &str =
    "one in the currency of its shares, with a currency exchange at the latest rate in the files";

/// What the summary says of the activities that got an exchange.
pub(super) const WITH_EXCHANGE: [&str; 2] = [AT_OWN_RATE, AT_LATEST_RATE];

impl Writer<'_> {
    /// `quoted` is the currency that finds the row's security.
    pub(super) fn foreign_row(&mut self, entry: Entry, row: ImportRow, quoted: Currency) {
        let pair = (quoted, entry.currency);
        let row = if entry.kind != Kind::Dividend && entry.value().is_zero() {
            ImportRow { currency: Some(quoted), ..row }
        } else if let Some(rate) = own_rate(entry, pair) {
            let restated = row.restated(entry, quoted, entry.price(), rate);
            return self.exchanged(entry, [row, restated], AT_OWN_RATE);
        } else if self.assets[entry.security as usize].with_exchange.is_some() {
            ImportRow { names_exchange: true, ..row }
        } else if let Some(rate) = self.rates.known_at(self.place, pair) {
            let restated = row.restated(entry, quoted, (row.price / rate).round(8), rate);
            return self.exchanged(entry, [row, restated], AT_LATEST_RATE);
        } else {
            self.warn_of_namesake(entry, quoted);
            row
        };
        self.cells(entry, row).comment(entry).end();
    }

    /// The exchange takes the cash of `restated` away again, and leaves exactly that of `original`.
    fn exchanged(&mut self, entry: Entry, [original, restated]: [ImportRow; 2], how: &'static str) {
        self.cells(entry, restated).comment(entry).end();
        if original.amount.is_zero() {
            return;
        }
        self.losses.adapt(entry, how);
        let [from, to] = if entry.kind == Kind::Buy { [original, restated] } else { [restated, original] };
        for (side, amount, part) in [(from, -from.amount, "out"), (to, to.amount, "in")] {
            let leg = ImportRow { kind: EXCHANGE, amount, currency: side.currency, ..ImportRow::default() };
            self.cells(entry, leg).comment_on_part(entry, part).end();
        }
    }

    fn warn_of_namesake(&mut self, entry: Entry, quoted: Currency) {
        let hint = "convert the earlier exports of this account with it; otherwise pick its security under Review \
                    Assets, and skip the row if an earlier import had it";
        self.losses.report(entry, hint, || {
            let (what, cash) = (described(entry), entry.currency);
            let message = format!(
                "for {what}, Wealthfolio looks for that ticker in {cash} before {quoted}, and the files give no \
                 earlier rate with which to write it in {quoted}"
            );
            Diagnostic::warning(Code::TargetSecurity, message)
        });
    }
}

impl ImportRow {
    /// The row in `currency`, in which its price is `price`, and of which one unit is `rate` of its own.
    fn restated(self, entry: Entry, currency: Currency, price: Figure, rate: Figure) -> Self {
        let row = Self { currency: Some(currency), ..self };
        if entry.kind == Kind::Dividend {
            return Self { amount: (self.amount / rate).round(2).max(Figure::CENT), ..row };
        }
        let gross = self.quantity * price;
        // A stated rate may lack the broker's spread, which the charges have too.
        let [fee, tax] = [self.fee, self.tax].map(|charge| (charge / (entry.value() / gross)).round(8));
        let amount = match entry.kind {
            _ if self.amount.is_zero() => Figure::ZERO,
            Kind::Buy => gross + fee + tax,
            _ => gross - fee - tax,
        };
        Self { price, fee, tax, amount, ..row }
    }
}
