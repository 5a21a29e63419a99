//! For the trackers that know no other way to change a holding than a purchase or a sale.

use bxp_values::diagnostic::{Code, Diagnostic};

use super::losses::{Losses, MOVES_NOTHING, described};
use super::restatement::restatements;
use crate::{Currency, Entry, Figure, Kind, Moment};

/// In the currency that the security is quoted in, where the file gives a price in it.
pub(super) struct Trade {
    pub moment: Moment,
    pub buys: bool,
    pub quantity: Figure,
    pub price: Figure,
    pub fee: Figure,
    pub currency: Currency,
    pub in_pence: bool,
    /// What tells a further trade of an activity from its first.
    pub part: &'static str,
}

impl Trade {
    /// For an activity that changes a holding. Only a reverse split gives more than one.
    pub fn all_of<'a>(entry: Entry<'a>, losses: &mut Losses) -> impl Iterator<Item = Self> + use<'a> {
        let (price, fee, currency) = match entry.fx_rate().and_then(Figure::stated) {
            Some(rate) => (entry.price(), (entry.charges() / rate).round(6), entry.price_currency),
            None => (entry.unit_value(), entry.charges(), entry.currency_or_usual()),
        };
        match entry.kind {
            Kind::Buy | Kind::Sell => {}
            Kind::Split => losses.adapt(entry, "a trade, at no cost, of the shares that it adds or removes"),
            _ if price.is_zero() => losses.adapt_unvalued(entry),
            _ => losses.adapt(entry, "a trade at its stated value"),
        }
        let further = restatements(entry, losses).map(move |row| {
            let trade =
                Self::new(entry, row.shares, [row.cost / row.shares.abs(), Figure::ZERO], row.currency);
            Self { moment: row.moment, part: row.part, ..trade }
        });
        std::iter::once(Self::new(entry, entry.shares(), [price, fee], currency)).chain(further)
    }

    fn new(entry: Entry, shares: Figure, price_and_fee: [Figure; 2], currency: Currency) -> Self {
        let in_pence = entry.listing().in_pence && currency == Currency::GBP;
        let [price, fee] =
            price_and_fee.map(|sum| sum * if in_pence { Figure::HUNDRED } else { Figure::ONE });
        let (buys, quantity) = (shares.is_positive(), shares.abs());
        Self { moment: entry.moment, buys, quantity, price, fee, currency, in_pence, part: "" }
    }
}

impl Losses {
    fn adapt_unvalued(&mut self, entry: Entry) {
        self.adapt(entry, "a trade at no cost, since the file gives no value");
        if entry.shares().is_negative() {
            let hint =
                "unless they were lost or paid as a fee, set that sale's price in the tracker to their cost";
            self.report(entry, hint, || {
                let message = format!("{} becomes a sale for nothing, and so a loss", described(entry));
                Diagnostic::warning(Code::TargetByHand, message)
            });
        }
    }

    /// A split of shares that the files do not show, for a tracker that takes no ratio.
    pub(super) fn leave_out_split(&mut self, entry: Entry) {
        if entry.ratio().is_none_or(|ratio| ratio == Figure::ONE) {
            return self.leave_out(entry, MOVES_NOTHING);
        }
        self.refuse(
            entry,
            "the tracker takes no ratio, and the files do not show the holding",
            "enter the split in the tracker, or convert the earlier exports of this account with it",
        );
    }
}
