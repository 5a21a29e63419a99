//! For the trackers that know no other way to change a holding than a purchase or a sale.

use super::{Losses, MOVES_NOTHING};
use crate::{Currency, Entry, Figure, Kind};

/// In the currency that the security is quoted in, where the file gives a price in it.
pub(super) struct Trade {
    pub buys: bool,
    pub quantity: Figure,
    pub price: Figure,
    pub fee: Figure,
    currency: Currency,
    in_pence: bool,
}

impl Trade {
    /// `None` for an activity that changes no holding.
    pub fn of(entry: Entry, losses: &mut Losses) -> Option<Self> {
        let shares = entry.shares().stated()?;
        let (price, fee, currency) = match entry.fx_rate().and_then(Figure::stated) {
            Some(rate) => (entry.price, (entry.charges() / rate).round(6), entry.price_currency),
            None => (entry.unit_value(), entry.charges(), entry.currency_or_usual()),
        };
        match entry.kind {
            Kind::Buy | Kind::Sell => {}
            Kind::Split => losses.adapt(entry, "a trade, at no cost, of the shares that it adds or removes"),
            _ if price.is_zero() => losses.adapt(entry, "a trade at no cost, since the file gives no value"),
            _ => losses.adapt(entry, "a trade at its stated value"),
        }
        let in_pence = entry.listing().in_pence && currency == Currency::GBP;
        let scale = if in_pence { Figure::HUNDRED } else { Figure::ONE };
        let (price, fee) = (price * scale, fee * scale);
        Some(Self { buys: shares.is_positive(), quantity: shares.abs(), price, fee, currency, in_pence })
    }

    pub fn currency(&self) -> &str {
        if self.in_pence { "GBp" } else { self.currency.code() }
    }
}

impl Losses {
    /// A split of shares that the files do not show, for a tracker that takes no ratio.
    pub(super) fn leave_out_split(&mut self, entry: Entry) {
        if entry.ratio() == Some(Figure::ONE) {
            return self.leave_out(entry, MOVES_NOTHING);
        }
        let (label, ratio) = (entry.listing().label(), entry.ratio().unwrap_or_default());
        let message =
            format!("the split of {label} by {ratio} is left out: the files do not show the holding");
        self.warn(
            entry,
            message,
            "enter it in the tracker, or convert the earlier exports of this account with it",
        );
        self.leave_out(entry, "the tracker takes no ratio, and the holding is not known");
    }
}
