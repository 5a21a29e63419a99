//! Settles what each security is called, from all that the rows and the user's symbol map say.

use bxp_values::map::Map;
use foldhash::HashMap;

use super::{Batch, Currency, Instrument, Kind};

/// A security, as the trackers are told of it.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The user's ticker for it, else the broker's. Empty when there is neither.
    pub symbol: String,
    pub isin: String,
    pub name: String,
    pub instrument: Option<Instrument>,
    /// What a symbol map would call it: its ISIN, else the broker's symbol, else its name.
    pub(super) key: String,
    /// The key under which the symbol map has it.
    pub mapped_by: Option<String>,
    /// The currency of its price in its first trade.
    pub(super) quoted_in: Currency,
    pub(super) in_pence: bool,
    /// Equal for the listings that are one holding.
    pub(super) holding: u32,
}

impl Listing {
    /// The best that it can be called by.
    pub fn label(&self) -> &str {
        first_filled([&self.symbol, &self.isin, &self.name])
    }

    pub fn is_coin(&self) -> bool {
        self.instrument == Some(Instrument::Crypto)
    }

    /// Whether the broker's symbol is a number or a CUSIP, or there is none.
    pub(super) fn lacks_ticker(&self) -> bool {
        let digits = self.symbol.bytes().take_while(u8::is_ascii_digit).count();
        let is_cusip = self.symbol.len() == 9 && digits >= 3 && !self.symbol.contains('.');
        self.mapped_by.is_none() && !self.is_coin() && (digits == self.symbol.len() || is_cusip)
            || self.symbol.is_empty()
    }

    /// The broker's ticker if it names no exchange, and its class of shares: `BRK` and `B`.
    fn bare_ticker(&self) -> Option<(&str, &str)> {
        let (ticker, class) = self.symbol.split_once(['.', '/']).unwrap_or((&self.symbol, ""));
        let is_bare = ["", "A", "B", "C"].contains(&class) && !self.is_coin() && !self.lacks_ticker();
        (is_bare && self.mapped_by.is_none()).then_some((ticker, class))
    }

    /// Whether its ticker would be taken for an American one, though it is not priced or registered like one.
    pub(super) fn lacks_exchange(&self) -> bool {
        // Europe's funds are registered in Ireland and Luxembourg, and many trade in dollars.
        let is_abroad = ![Currency::NONE, Currency::USD].contains(&self.quoted_in)
            || matches!(self.isin.get(..2), Some("IE" | "LU"));
        self.bare_ticker().is_some() && !self.in_pence && is_abroad
    }

    /// Its ticker in Yahoo's form, with `coin_suffix` after a coin's code. Else its ISIN or name.
    pub(super) fn ticker(&self, coin_suffix: &str) -> String {
        match self.bare_ticker() {
            Some((ticker, class)) => {
                let (dash, exchange) =
                    (if class.is_empty() { "" } else { "-" }, if self.in_pence { ".L" } else { "" });
                [ticker, dash, class, exchange].concat()
            }
            None if self.is_coin() && self.mapped_by.is_none() && !self.symbol.is_empty() => {
                [&self.symbol, coin_suffix].concat()
            }
            None => self.label().to_owned(),
        }
    }

    /// Whether a tracker that looks tickers up would find nothing, or another security.
    pub(super) fn needs_mapping(&self) -> bool {
        !self.key.is_empty() && (self.lacks_ticker() || self.lacks_exchange())
    }
}

fn first_filled<'a>(texts: impl IntoIterator<Item = &'a String>) -> &'a str {
    texts.into_iter().find(|text| !text.is_empty()).map_or("", String::as_str)
}

/// One for each of the batch's securities.
pub(super) fn resolve(batch: &Batch, symbols: &Map) -> Vec<Listing> {
    // A row that has only the ISIN or only the symbol borrows the other from a row that has both.
    let (mut by_isin, mut by_symbol) = (HashMap::default(), HashMap::default());
    for security in batch.securities.iter().filter(|known| !known.isin.is_empty() && !known.symbol.is_empty())
    {
        by_isin.entry(&security.isin).or_insert(security);
        let only = by_symbol.entry((&security.symbol, security.instrument == Some(Instrument::Crypto)));
        let only = only.or_insert(Some(security));
        *only = only.filter(|other| other.isin == security.isin);
    }

    let mut holdings = HashMap::default();
    let mut listings: Vec<Listing> = (batch.securities.iter())
        .map(|security| {
            let is_coin = security.instrument == Some(Instrument::Crypto);
            let fuller = (by_isin.get(&security.isin).copied())
                .or_else(|| *by_symbol.get(&(&security.symbol, is_coin))?)
                .unwrap_or(security);
            let [symbol, isin, name] = [
                [&security.symbol, &fuller.symbol],
                [&security.isin, &fuller.isin],
                [&security.name, &fuller.name],
            ]
            .map(|texts| first_filled(texts).to_owned());
            let keys = [&isin, &symbol, &name];
            let mapped = (keys.into_iter().filter(|key| !key.is_empty()))
                .find_map(|key| symbols.get_key_value(key).filter(|(_, ticker)| !ticker.is_empty()));
            let mut listing = Listing {
                key: first_filled(keys).to_owned(),
                mapped_by: mapped.map(|(key, _)| key.clone()),
                symbol: mapped.map_or(symbol, |(_, ticker)| ticker.clone()),
                isin,
                name,
                instrument: security.instrument.or(fuller.instrument),
                ..Listing::default()
            };
            let next = holdings.len() as u32;
            listing.holding = *holdings.entry((listing.label().to_owned(), is_coin)).or_insert(next);
            listing
        })
        .collect();

    let mut quotes = vec![(Currency::NONE, false); holdings.len()];
    for trade in batch.activities.iter().filter(|activity| matches!(activity.kind, Kind::Buy | Kind::Sell)) {
        let quote = &mut quotes[listings[trade.security as usize].holding as usize];
        if quote.0 == Currency::NONE {
            quote.0 = trade.price_currency;
        }
        quote.1 |= trade.in_pence;
    }
    for listing in &mut listings {
        (listing.quoted_in, listing.in_pence) = quotes[listing.holding as usize];
    }
    listings
}
