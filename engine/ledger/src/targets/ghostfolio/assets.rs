//! Names securities and currencies as Ghostfolio does, which refuses a whole file over one that it does not know.

use crate::{Currency, Instrument, Listing};

/// What an activity is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Asset<'a> {
    pub code: &'a str,
    /// It is not looked up at Yahoo, and `code` is only its name.
    pub is_manual: bool,
}

impl<'a> Asset<'a> {
    pub const FEE: Self = Self::manual("Fee");
    pub const TAX: Self = Self::manual("Tax");
    pub const INTEREST: Self = Self::manual("Interest");
    pub const REFUND: Self = Self::manual("Refund");
    pub const REVERSAL: Self = Self::manual("Reversed dividend");
    pub const ADJUSTMENT: Self = Self::manual("Adjustment");
    /// All that stand for no security.
    pub const LABELS: [Self; 6] =
        [Self::FEE, Self::TAX, Self::INTEREST, Self::REFUND, Self::REVERSAL, Self::ADJUSTMENT];

    const fn manual(code: &'a str) -> Self {
        Self { code, is_manual: true }
    }

    pub fn data_source(self) -> &'static str {
        if self.is_manual { "MANUAL" } else { "YAHOO" }
    }
}

/// How Ghostfolio's own symbols begin. With it, a symbol map says that Yahoo does not have a security.
pub(super) const OWN_PREFIX: &str = "GF_";

/// The fields of its [`Asset`].
pub(super) fn code(listing: &Listing) -> (String, bool) {
    let ticker = listing.ticker("USD");
    // One symbol map serves all trackers, so it may hold Yahoo's `BTC-USD`.
    let ticker = ticker.strip_suffix("-USD").map_or(ticker.clone(), |coin| format!("{coin}USD"));
    let is_odd = !ticker.chars().all(|letter| letter.is_ascii_alphanumeric() || ".-=^&".contains(letter));
    if listing.mapped_by.is_some() {
        return (ticker, is_odd);
    }
    let is_unlisted = match listing.instrument {
        Some(Instrument::Bond | Instrument::Option) => true,
        Some(Instrument::Metal) => ["XAU", "XAG", "XPT", "XPD"].contains(&ticker.as_str()),
        _ => false,
    };
    let is_abroad = listing.lacks_exchange() && !listing.isin.starts_with("US");
    match ticker {
        ticker if is_unlisted => (ticker, true),
        _ if (listing.lacks_ticker() || is_abroad) && !listing.isin.is_empty() => {
            (listing.isin.clone(), false)
        }
        ticker => (ticker, listing.lacks_ticker() || is_odd),
    }
}

/// `None` for one that it has no code for.
pub(super) fn currency_code(currency: &Currency) -> Option<&str> {
    match currency.code() {
        // The same money under the code that it knows.
        "CNH" => Some("CNY"),
        "XCG" => Some("ANG"),
        "HRK" | "LTL" | "LVL" | "ZWG" => None,
        code => Some(code),
    }
}
