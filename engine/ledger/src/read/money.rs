//! Rows whose sums are in a currency: what is missing is derived, and what is stated is checked.

use bxp_values::diagnostic::{Code, Diagnostic};

use super::{Reader, Reading, Refusal};
use crate::activity::{Role, Security};
use crate::currency::Unit;
use crate::{Activity, Currency, Field, Figure, Instrument, Kind};

impl Reader<'_> {
    fn price_unit(&self) -> Reading<Unit<'_>> {
        let coins_expected = self.labels.security.instrument == Some(Instrument::Crypto);
        Ok(match self.cells.unit(Field::PriceCurrency, "", coins_expected)? {
            Unit::Unstated => self.unit,
            unit => unit,
        })
    }

    /// The row with its price in pounds where it was pence. `rate` is zero if it is needed and not given.
    pub(super) fn priced(&self) -> Reading<Activity> {
        let unit = self.price_unit()?;
        let price = self.price()?;
        if price.is_zero() || unit.currency() == Currency::NONE {
            return Ok(self.head);
        }
        let (in_pence, scale) = (unit == Unit::Pence, unit.scale());
        let mut activity = Activity {
            price: price / scale,
            price_currency: unit.currency(),
            in_pence,
            is_quoted: true,
            ..self.head
        };
        if activity.is_foreign() {
            activity.rate = self.charge(Field::FxRate)? * scale;
        }
        Ok(activity)
    }

    pub(super) fn trade(&mut self) -> Reading<()> {
        self.need_currency()?;
        let quantity = self.quantity()?;
        let (fee, tax) = (self.charge(Field::Fee)?, self.charge(Field::Tax)?);
        let mut trade = Activity { quantity: quantity.abs(), fee, tax, ..self.priced()? };
        let cost = trade.quantity * trade.price * trade.rate;
        let direction = |kind, sum: Figure| if kind == Kind::Buy { -sum } else { sum };
        match self.money(Field::Amount)? {
            Some(amount) => trade.amount = amount,
            None if cost.is_zero() && self.stated_price()? != Some(Figure::ZERO) => {
                let what = if trade.price.is_zero() { "$amount or $price" } else { "$amount or $fx_rate" };
                return Err(Refusal::missing(trade.kind, what));
            }
            None => trade.amount = direction(trade.kind, cost) - trade.charges(),
        }

        if direction(trade.kind, trade.gross()).is_negative() {
            // The charges that come back with a cancellation become part of its price.
            let kind = self.cancellation(quantity, trade.amount)?;
            self.note_reversal(trade.amount);
            trade = Activity { kind, quantity: trade.quantity, amount: trade.amount, ..self.head };
        } else if !cost.is_zero() {
            self.check_cost(&trade, cost);
        }
        if trade.price.is_zero() {
            trade.price = trade.value() / trade.quantity;
        } else if trade.rate.is_zero() {
            trade.rate = trade.value() / (trade.quantity * trade.price);
        }
        self.push(trade, self.labels.security)
    }

    /// The trade that undoes one whose cash goes the wrong way. Only a quantity that goes the wrong way too
    /// tells that from an export whose sums have no sign.
    pub(super) fn cancellation(&self, quantity: Figure, amount: Figure) -> Reading<Kind> {
        match self.head.kind {
            Kind::Buy if quantity.is_negative() && amount.is_positive() => Ok(Kind::Sell),
            Kind::Sell if quantity.is_positive() => Ok(Kind::Buy),
            kind => Err(Refusal::new(
                (Code::ActivityWrongSign, kind.name()),
                format!("a {kind} cannot change the cash by {amount}, given its charges"),
                "$amount is the final cash: negative for a purchase, positive for a sale",
            )),
        }
    }

    fn check_cost(&mut self, trade: &Activity, cost: Figure) {
        let gap = (cost - trade.value()).abs();
        if gap <= Figure::scaled(2, 2) {
            return;
        }
        let rounding = trade.quantity * trade.price.rounding_error(if trade.in_pence { 4 } else { 2 })
            + trade.price * trade.quantity.rounding_error(3);
        // A stated rate is often the market's, without the broker's spread.
        let share = Figure::scaled(if trade.is_foreign() { 10 } else { 1 }, 3);
        if gap > Figure::scaled(2, 2) + rounding * trade.rate + cost * share {
            self.batch.findings.add((Code::ActivityCostMismatch, ""), trade.line, |code| {
                let Activity { quantity, price, price_currency, currency, .. } = trade;
                let message = format!(
                    "{quantity} at {price} {price_currency} comes to {} {currency}, but the cash before fees and \
                     taxes is {} {currency}; the cash is booked as stated",
                    cost.round(2),
                    trade.value(),
                );
                Diagnostic::warning(code, message).with_hint("look for a charge or a rate that the template misses")
            });
        }
    }

    /// Shares that come or go without cash.
    pub(super) fn movement(&mut self) -> Reading<()> {
        let quantity = self.quantity()?;
        let kind = if quantity.is_negative() { Kind::TransferOut } else { self.head.kind };
        let mut movement = Activity { kind, quantity: quantity.abs(), ..self.priced()? };
        let value =
            if self.head.currency == Currency::NONE { Figure::ZERO } else { self.charge(Field::Amount)? };
        if movement.price.is_zero() {
            movement.price = value / movement.quantity;
        } else if movement.rate.is_zero() {
            movement.rate = value / (movement.quantity * movement.price);
        }
        if movement.rate.is_zero() {
            (movement.currency, movement.rate) = (movement.price_currency, Figure::ONE);
        }
        self.push(movement, self.labels.security)?;
        self.separate_charges()
    }

    /// Books `$fee` and `$tax` of a row that has no cash to include them.
    fn separate_charges(&mut self) -> Reading<()> {
        for (field, kind) in [(Field::Fee, Kind::Fee), (Field::Tax, Kind::Tax)] {
            let Some(charge) = self.charge(field)?.stated() else { continue };
            if let Unit::Coin(coin) = self.unit {
                self.move_coins(coin, (Kind::TransferOut, Role::Plain), charge)?;
            } else {
                self.need_currency()?;
                self.push(Activity { amount: -charge, ..self.head.sibling(kind) }, self.labels.security)?;
            }
        }
        Ok(())
    }

    /// The signed `$amount` of a row that only moves cash.
    pub(super) fn payment_amount(&self) -> Reading<Figure> {
        let stand_in = match self.head.kind {
            Kind::Fee => self.charge(Field::Fee)?.stated(),
            Kind::Tax => self.charge(Field::Tax)?.stated(),
            _ => None,
        };
        (self.money(Field::Amount)?.or(stand_in.map(|charge| -charge)))
            .ok_or_else(|| Refusal::missing(self.head.kind, "$amount"))
    }

    pub(super) fn payment(&mut self) -> Reading<()> {
        self.need_currency()?;
        let kind = self.head.kind;
        let mut payment = if kind == Kind::Dividend { self.dividend()? } else { self.head };
        payment.amount = self.payment_amount()?;
        if !matches!(kind, Kind::Fee | Kind::Tax) {
            (payment.fee, payment.tax) = (self.charge(Field::Fee)?, self.charge(Field::Tax)?);
        }
        let (comes, goes) = (payment.amount.is_positive(), payment.amount.is_negative());
        match kind {
            Kind::Dividend if goes => (payment.fee, payment.tax) = (-payment.fee, -payment.tax),
            Kind::Interest if goes => payment.tax = -payment.tax,
            Kind::Deposit if payment.gross().is_negative() => payment.kind = Kind::Withdrawal,
            Kind::Withdrawal if comes => payment.kind = Kind::Deposit,
            _ => {}
        }
        if kind == Kind::Dividend && goes || matches!(kind, Kind::Fee | Kind::Tax | Kind::Withdrawal) && comes
        {
            self.note_reversal(payment.amount);
        }
        if payment.rate.is_zero() {
            payment.rate = payment.gross().abs() / (payment.quantity * payment.price);
        }
        if payment.rate.is_zero() {
            payment.price = Figure::ZERO;
        }
        let about_cash = matches!(kind, Kind::Deposit | Kind::Withdrawal | Kind::Exchange);
        self.push(payment, if about_cash { Security::default() } else { self.labels.security })
    }

    fn note_reversal(&mut self, amount: Figure) {
        let Activity { kind, line, .. } = self.head;
        self.batch.findings.add((Code::ActivityReversal, kind.name()), line, |code| {
            let way = if amount.is_positive() { "brings cash in" } else { "takes cash out" };
            Diagnostic::note(code, format!("a {kind} that {way} is booked as a reversal"))
        });
    }

    /// Even without a price, the currency of one says where its shares are traded.
    fn dividend(&self) -> Reading<Activity> {
        let mut dividend = Activity { quantity: self.cells.magnitude(Field::Quantity)?, ..self.priced()? };
        if let Unit::Money(quoted) = self.price_unit()?
            && quoted != dividend.price_currency
        {
            (dividend.price_currency, dividend.rate) = (quoted, Figure::ZERO);
        }
        Ok(dividend)
    }
}
