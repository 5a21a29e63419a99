use super::{Currency, Instrument};

/// A security, as the trackers are told of it.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The user's ticker for it, else the broker's. Empty when there is neither.
    pub symbol: String,
    pub isin: String,
    pub name: String,
    pub instrument: Option<Instrument>,
    pub(super) broker_symbol: String,
    /// What a symbol map calls it, and no other security.
    pub key: String,
    /// The key under which the symbol map has it.
    pub mapped_by: Option<String>,
    /// The currency of its price in its first trade.
    pub(super) quoted_in: Currency,
    pub(super) in_pence: bool,
    pub(super) is_quote_stated: bool,
    /// The same, or else the currency of its other rows.
    pub(super) usual_currency: Currency,
    /// Whether any row moves shares of it.
    pub(super) is_used: bool,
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
        self.mapped_by.is_none() && !self.is_coin() && is_code(&self.symbol) || self.symbol.is_empty()
    }

    /// Whether the files know it by nothing but such a symbol.
    pub(super) fn is_only_a_code(&self) -> bool {
        self.isin.is_empty() && !self.symbol.is_empty() && self.lacks_ticker()
    }

    /// With how many equal words both names begin.
    pub(super) fn shared_words(&self, other: &Self) -> usize {
        let pairs = self.name.split_whitespace().zip(other.name.split_whitespace());
        pairs.take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count()
    }

    /// The broker's ticker if it names no exchange, and its class of shares: `BRK` and `B`.
    pub(super) fn bare_ticker(&self) -> Option<(&str, &str)> {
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

pub(super) fn is_cusip(symbol: &str) -> bool {
    let digits = symbol.bytes().take_while(u8::is_ascii_digit).count();
    symbol.len() == 9 && digits >= 3 && symbol.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// Whether a symbol is a number or a CUSIP, which no tracker looks up.
pub(super) fn is_code(symbol: &str) -> bool {
    is_cusip(symbol) || symbol.bytes().all(|byte| byte.is_ascii_digit())
}

/// Such as `ORCH240315C00120000`.
pub(crate) fn is_option_code(ticker: &str) -> bool {
    ticker.as_bytes().split_last_chunk::<15>().is_some_and(|(root, terms)| {
        let has_digits = terms[..6].iter().chain(&terms[7..]).all(u8::is_ascii_digit);
        (1..=6).contains(&root.len()) && matches!(terms[6], b'C' | b'P') && has_digits
    })
}
