//! Names each security so that Wealthfolio finds the right one.
//!
//! It looks up the `symbol` cell and never the `isin`. For a ticker without an exchange it first tries the main
//! exchange of the row's currency, so that `MRK` in a row of euros is Merck KGaA, and not Merck & Co.

use xxhash_rust::xxh3::xxh3_64;

use crate::identity::main_exchange;
use crate::listing::is_option_code;
use crate::targets::survey::SecurityUse;
use crate::{Currency, Instrument, Listing};

pub(super) struct Asset {
    pub symbol: String,
    /// `None` leaves it to Wealthfolio, which knows a pair such as `BTC-USD` for a coin.
    pub instrument: Option<Instrument>,
    /// The only currency in which a row finds it, if some of its rows are in another and it has no ISIN.
    pub found_in: Option<Currency>,
    /// Its ticker on the exchange that Wealthfolio tries for that currency, which finds it in any other too.
    pub with_exchange: Option<String>,
}

impl Asset {
    pub fn of(listing: &Listing, usage: &SecurityUse) -> Self {
        let ticker = ticker(listing);
        let instrument = listing.instrument.or_else(|| implied_instrument(&ticker));
        let is_share = instrument == Some(Instrument::Equity);
        let is_bare = is_share && !ticker.contains('.') && !listing.lacks_ticker();
        let quoted = quoted_in(listing, usage);
        let is_misread =
            is_bare && usage.currencies.iter().any(|&currency| !is_found_in(currency, quoted, listing));
        let is_unusable = is_misread || is_share && listing.lacks_ticker() || !is_accepted(&ticker);
        let (symbol, found_in) = match ticker {
            _ if is_unusable && !listing.isin.is_empty() => (listing.isin.clone(), None),
            // The person can still pick the likes of `GC=F` in Wealthfolio's mapping step.
            ticker if is_accepted(&ticker) || listing.mapped_by.is_some() && !ticker.contains(' ') => {
                (ticker, is_misread.then_some(quoted))
            }
            name => (made_up_symbol(&name), None),
        };
        let with_exchange = found_in.and_then(main_exchange).map(|suffix| format!("{symbol}.{suffix}"));
        Self { symbol, instrument, found_in, with_exchange }
    }

    pub fn instrument_type(&self) -> &'static str {
        match self.instrument {
            None => "",
            Some(Instrument::Equity) => "EQUITY",
            Some(Instrument::Bond) => "BOND",
            Some(Instrument::Option) => "OPTION",
            Some(Instrument::Crypto) => "CRYPTO",
            Some(Instrument::Metal) => "METAL",
        }
    }
}

fn ticker(listing: &Listing) -> String {
    let ticker = listing.ticker("-USD");
    let compact = ticker.replace(' ', "");
    // One symbol map serves all trackers, so it may hold Ghostfolio's `BTCUSD`.
    let coin = ticker.strip_suffix("USD").filter(|coin| {
        listing.is_coin() && listing.mapped_by.is_some() && coin.len() > 2 && !coin.ends_with('-')
    });
    match coin {
        Some(coin) => format!("{coin}-USD"),
        None if is_option_code(&compact) => compact,
        None => ticker,
    }
}

/// Left to itself, Wealthfolio takes shares such as `LTC` for coins.
fn implied_instrument(ticker: &str) -> Option<Instrument> {
    let is_pair = ticker.rsplit_once('-').is_some_and(|(_, quote)| Currency::from_code(quote).is_some());
    let instrument = if is_option_code(ticker) { Instrument::Option } else { Instrument::Equity };
    (!is_pair).then_some(instrument)
}

/// As its trades show it. Without those and an ISIN, a dividend may name a currency beside that of its cash.
fn quoted_in(listing: &Listing, usage: &SecurityUse) -> Currency {
    let is_named = listing.isin.is_empty() && !usage.currencies.contains(&listing.usual_currency);
    if is_named { listing.usual_currency } else { listing.quoted_in }
}

/// Whether the exchange that Wealthfolio tries for a row in `currency` is where the bare ticker comes from.
fn is_found_in(currency: Currency, quoted: Currency, listing: &Listing) -> bool {
    if ![Currency::NONE, currency].contains(&quoted) {
        return false;
    }
    let Some(country) = listing.isin.get(..2) else { return true };
    // Funds from there are listed all over Europe, and not in America.
    let is_fund = matches!(country, "IE" | "LU");
    match currency {
        // The person's tickers are Yahoo's, where a bare one is American.
        _ if listing.mapped_by.is_some() => currency == Currency::USD,
        Currency::USD => !is_fund,
        Currency::EUR => is_fund || country == "DE",
        _ => is_fund || currency.code().starts_with(country),
    }
}

/// Any other symbol holds up the whole file at the mapping step.
fn is_accepted(symbol: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    symbol.len() <= 100 && symbol.split(['.', '-']).count() <= 3 && symbol.split(['.', '-']).all(is_word)
}

/// `FERN_INDEX_FUND` for a name. A digest stands in for the letters that it cannot hold.
fn made_up_symbol(name: &str) -> String {
    const LONGEST: usize = 90;
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut symbol = words.collect::<Vec<_>>().join("_").to_ascii_uppercase();
    if symbol.is_empty() || symbol.len() > LONGEST || !name.is_ascii() {
        symbol.truncate(LONGEST);
        symbol += &format!("_{:08X}", xxh3_64(name.as_bytes()) as u32);
    }
    symbol
}
