//! Prices as markets quote them, which for bonds and options is not the price of one unit.

use super::{Reader, Reading};
use crate::listing::is_option_code;
use crate::{Currency, Field, Figure, Instrument};

/// The instruments whose quote is for another amount than one unit, each with the price of a unit at a quote of 1.
const FACTORS: [(Instrument, Figure); 2] =
    [(Instrument::Bond, Figure::scaled(1, 2)), (Instrument::Option, Figure::HUNDRED)];

impl Reader<'_> {
    /// That of one unit.
    pub(super) fn stated_price(&self) -> Reading<Option<Figure>> {
        if let Some(price) = self.cells.number(Field::Price)? {
            return Ok(Some(price));
        }
        let factor = FACTORS.iter().find(|(it, _)| Some(*it) == self.labels.security.instrument);
        let quote = self.cells.number(Field::MarketQuote)?.filter(|_| !self.ignores_quote);
        Ok(quote.map(|quote| factor.map_or(quote, |(_, it)| quote * *it)))
    }

    /// Zero if it is not known.
    pub(super) fn price(&self) -> Reading<Figure> {
        Ok(self.stated_price()?.unwrap_or_default().abs())
    }

    /// Takes the instrument from an option's symbol, or from the cash. Any other ticker may be that of an option's shares.
    pub(super) fn recognise_contract(&mut self) -> Reading<()> {
        let security = self.labels.security;
        if security.instrument.is_some() || self.cells.number(Field::MarketQuote)?.is_none() {
            return Ok(());
        }
        if is_option_code(security.symbol) {
            self.labels.security.instrument = Some(Instrument::Option);
            return Ok(());
        }
        let Some(amount) = self.money(Field::Amount)?.and_then(Figure::stated) else { return Ok(()) };
        let quoted = self.priced()?;
        // Without a rate, a quote in per cent looks like one in a currency that is worth a hundredth.
        self.ignores_quote = quoted.rate.is_zero() && quoted.currency != Currency::NONE;
        if !security.symbol.is_empty() {
            return Ok(());
        }
        let cost = self.cells.magnitude(Field::Quantity)? * quoted.price * quoted.rate;
        let paid = (amount + self.charges()?).abs();
        let fits = |factor: Figure| (paid - cost * factor).abs() < cost * factor * Figure::scaled(5, 3);
        self.labels.security.instrument = FACTORS.iter().find(|(_, factor)| fits(*factor)).map(|(it, _)| *it);
        Ok(())
    }
}
