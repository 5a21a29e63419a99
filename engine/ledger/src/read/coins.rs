//! Rows that pay in coins. Trackers hold coins as securities, so these move holdings and no cash.

use bxp_values::diagnostic::{Code, Diagnostic};
use bxp_values::number::currency::is_money_asset;

use super::{Reader, Reading, Refusal};
use crate::activity::{Role, Security};
use crate::currency::Unit;
use crate::{Activity, Currency, Field, Figure, Instrument, Kind};

/// A trade seen as two signed changes: of `$symbol`, and of `$currency`.
struct Swap {
    quantity: Figure,
    amount: Figure,
}

impl Reader<'_> {
    fn swap(&self) -> Reading<Swap> {
        let quantity = self.quantity()?;
        let charges = self.charges()?;
        let buys = self.head.kind == Kind::Buy;
        let amount = match self.money(Field::Amount)? {
            Some(amount) => amount,
            None if self.cells.remark(Field::PriceCurrency).is_empty() => {
                let cost = quantity.abs() * self.price()?;
                cost.stated().map_or(Figure::ZERO, |cost| if buys { -cost - charges } else { cost - charges })
            }
            None => Figure::ZERO,
        };
        if amount.is_zero() {
            return Err(Refusal::missing(self.head.kind, "$amount"));
        }
        if amount.is_negative() != buys {
            self.cancellation(quantity, amount)?;
        }
        Ok(Swap { quantity: if amount.is_negative() { quantity.abs() } else { -quantity.abs() }, amount })
    }

    /// The currency in `$symbol`, where an exchange lists money among its assets.
    pub(super) fn traded_money(&self) -> Option<Currency> {
        let Security { symbol, instrument, .. } = self.labels.security;
        Currency::from_code(symbol)
            .filter(|_| instrument == Some(Instrument::Crypto) && is_money_asset(symbol))
    }

    /// Buying money with a coin is selling the coin, and buying it with money is an exchange.
    pub(super) fn money_trade(&mut self, money: Currency) -> Reading<()> {
        self.need_currency()?;
        let Swap { quantity, amount } = self.swap()?;
        let fee = self.charge(Field::Fee)?;
        if let Unit::Coin(coin) = self.unit {
            // The fee was paid in the coin, and is worth its share of the money.
            let fee = (quantity * fee / (amount + fee)).abs().round(8);
            return self.push(self.trade_at(amount, quantity.abs(), fee, money), Security::coin(coin));
        }
        let leg = self.head.sibling(Kind::Exchange);
        self.push(Activity { amount, fee, ..leg }, Security::default())?;
        self.push(
            Activity { amount: quantity, currency: money, price_currency: money, ..leg },
            Security::default(),
        )
    }

    /// One coin for another: a sale and a purchase of equal value, if the row shows a value.
    pub(super) fn coin_trade(&mut self, coin: &str) -> Reading<()> {
        let Swap { quantity, amount } = self.swap()?;
        let (asset, priced) = (self.labels.security, self.priced()?);
        let value = (priced.price.stated().map(|price| ((quantity * price).round(8), priced.price_currency)))
            .or_else(|| Currency::of_stablecoin(coin).map(|currency| (amount, currency)))
            .or_else(|| Currency::of_stablecoin(asset.symbol).map(|currency| (quantity, currency)));
        let mut legs = [(Security::coin(coin), amount), (asset, quantity)];
        legs.sort_by_key(|(_, change)| change.is_positive());
        for (security, change) in legs {
            match value {
                Some((value, currency)) => {
                    self.push(self.trade_at(change, value.abs(), Figure::ZERO, currency), security)?
                }
                None => {
                    let kind = if change.is_positive() { Kind::TransferIn } else { Kind::TransferOut };
                    self.push(Activity { quantity: change.abs(), ..self.head.sibling(kind) }, security)?;
                }
            }
        }
        if value.is_none() {
            self.batch.findings.add((Code::ActivityUnvaluedSwap, ""), self.head.line, |code| {
                let message =
                    "one coin is traded for another at no stated value, so both are booked as transfers";
                Diagnostic::note(code, message).with_hint("give them their cost in the tracker")
            });
        }
        Ok(())
    }

    /// The trade that changes a holding by `change`, for `cash` that includes `fee`.
    fn trade_at(&self, change: Figure, cash: Figure, fee: Figure, currency: Currency) -> Activity {
        let (kind, amount) = if change.is_positive() { (Kind::Buy, -cash) } else { (Kind::Sell, cash) };
        let trade = Activity { quantity: change.abs(), amount, fee, ..self.head.sibling(kind) };
        Activity { price: trade.value() / trade.quantity, currency, price_currency: currency, ..trade }
    }

    /// A deposit, fee, interest or the like whose `$currency` is a coin.
    pub(super) fn coin_payment(&mut self, coin: &str) -> Reading<()> {
        let amount = self.payment_amount()?;
        let kind = match self.head.kind {
            _ if amount.is_zero() => return Err(Refusal::missing(self.head.kind, "$amount")),
            _ if amount.is_negative() => Kind::TransferOut,
            Kind::Dividend | Kind::Interest | Kind::Adjustment => Kind::Reward,
            _ => Kind::TransferIn,
        };
        if self.labels.note.is_empty() {
            self.labels.note = self.head.kind.name();
        }
        self.move_coins(coin, (kind, self.head.role), amount.abs())
    }

    /// Whether it is a record of a ledger of coins, which names only its `$currency`.
    pub(super) fn changes_its_currency(&self) -> bool {
        let security = self.labels.security;
        security.instrument == Some(Instrument::Crypto)
            && security.is_unnamed()
            && self.cells.remark(Field::Quantity).is_empty()
    }

    /// What may be a side of a token swap. An exchange that leaves a country replaces balances in money too.
    pub(super) fn swap_leg(&mut self) -> Reading<()> {
        let may_be_income = self.head.kind == Kind::AirdropOrSwap && self.payment_amount()?.is_positive();
        let moves_coins = matches!(self.unit, Unit::Coin(_));
        self.head.role = if moves_coins && !may_be_income { Role::Conversion } else { Role::PossibleSwap };
        if may_be_income {
            self.head.kind = Kind::Adjustment;
        } else if !moves_coins {
            self.head.kind = Kind::Exchange;
        }
        match self.unit {
            Unit::Coin(coin) => self.coin_payment(coin),
            _ => self.payment(),
        }
    }

    pub(super) fn move_coins(
        &mut self,
        coin: &str,
        (kind, role): (Kind, Role),
        quantity: Figure,
    ) -> Reading<()> {
        // `$price` is that of `$symbol`, which a fee's coin need not be.
        let is_priced = ["", coin].contains(&self.labels.security.symbol);
        let Activity { price, price_currency, .. } = if is_priced { self.priced()? } else { self.head };
        let (price, currency) = match Currency::of_stablecoin(coin) {
            Some(currency) if price.is_zero() => (Figure::ONE, currency),
            _ => (price, price_currency),
        };
        let movement =
            Activity { quantity, price, currency, price_currency: currency, role, ..self.head.sibling(kind) };
        self.push(movement, Security::coin(coin))
    }
}
