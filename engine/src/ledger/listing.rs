//! Settles what each security is called, from all that the rows and the user's symbol map say.

use foldhash::HashMap;

use super::{Batch, Currency, Instrument, Kind};
use crate::map::Map;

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
    pub(super) is_mapped: bool,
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

    /// Whether it has a ticker that names no exchange, which Yahoo's form takes for an American one.
    fn is_bare(&self) -> bool {
        !self.is_mapped && !self.symbol.is_empty() && !self.symbol.contains('.') && !self.is_coin()
    }

    /// Its ticker in Yahoo's form, with `coin_suffix` after a coin's code. Else its ISIN or name.
    pub(super) fn ticker(&self, coin_suffix: &str) -> String {
        let is_coin_code = self.is_coin() && !self.is_mapped && !self.symbol.is_empty();
        let suffix = match () {
            _ if is_coin_code => coin_suffix,
            _ if self.is_bare() && self.in_pence => ".L",
            _ => "",
        };
        [self.label(), suffix].concat()
    }

    /// Whether a tracker that looks tickers up would find nothing, or another security.
    pub(super) fn needs_mapping(&self) -> bool {
        let is_abroad = ![Currency::NONE, Currency::USD].contains(&self.quoted_in) && !self.in_pence;
        let is_code = self.symbol.bytes().all(|byte| byte.is_ascii_digit());
        !self.key.is_empty() && !self.is_mapped && (is_code || self.is_bare() && is_abroad)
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
                .find_map(|key| symbols.get(key).filter(|ticker| !ticker.is_empty()));
            let mut listing = Listing {
                key: first_filled(keys).to_owned(),
                is_mapped: mapped.is_some(),
                symbol: mapped.cloned().unwrap_or(symbol),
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
