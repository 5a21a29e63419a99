//! Names securities so that Portfolio Performance tells them apart, and keeps each in its own currency.

use foldhash::HashMap;

use super::words::Words;
use super::{SECURITIES, currency_code, unit_code};
use crate::targets::Output;
use crate::targets::sheet::Sheet;
use crate::targets::survey::{SecurityUse, Survey};
use crate::{Currency, Figure, Ledger, Listing, NumberFormat};

/// It counts shares in hundred-millionths, in 64 bits.
const MOST_SHARES: Figure = Figure::scaled(i64::MAX as i128, 8);

pub(super) struct Security<'a> {
    isin: &'a str,
    ticker: String,
    name: String,
    pub currency: Currency,
    pub in_pence: bool,
    /// Some of its rows are in another currency.
    is_foreign: bool,
    /// The place in the ledger from which there are too many of its shares to count.
    pub overflows_at: Option<usize>,
}

impl<'a> Security<'a> {
    fn new(listing: &'a Listing, usage: &SecurityUse) -> Self {
        let traded_in =
            (listing.quoted_in != Currency::NONE).then_some((listing.quoted_in, listing.in_pence));
        let first_row = (usage.currencies.first().copied().unwrap_or_default(), false);
        let (currency, in_pence) = traded_in.or(usage.first_priced_in).unwrap_or(first_row);
        let mut security = Self {
            isin: &listing.isin,
            ticker: ticker(listing),
            name: if listing.name.is_empty() { listing.label() } else { &listing.name }.to_owned(),
            currency,
            in_pence: in_pence && currency == Currency::GBP,
            is_foreign: false,
            overflows_at: None,
        };
        security.is_foreign = usage.currencies.iter().any(|&currency| !security.is_kept_in(currency));
        security
    }

    pub fn is_kept_in(&self, currency: Currency) -> bool {
        !self.in_pence && currency_code(&self.currency) == currency_code(&currency)
    }

    pub fn name_in<'s>(&self, sheet: &'s mut Sheet) -> &'s mut Sheet {
        sheet.word(self.isin).text(&self.ticker).text(&self.name)
    }

    /// What the tracker compares tickers by.
    fn root(&self) -> &str {
        self.ticker.split('.').next().unwrap_or_default()
    }
}

/// A new ISIN is taken for any security that has the same ticker, on whichever exchange, so that BAE's `BA.L`
/// becomes Boeing. Beside an ISIN, only American tickers are unique enough, and the person's own are wanted.
fn ticker(listing: &Listing) -> String {
    let ticker = listing.ticker("-USD");
    let is_american = !ticker.contains('.') && !listing.lacks_exchange();
    let is_safe = listing.isin.is_empty() || is_american || listing.mapped_by.is_some();
    if is_safe && !listing.symbol.is_empty() { ticker } else { String::new() }
}

/// By the index that activities hold.
pub(super) fn of<'a>(ledger: &'a Ledger, survey: &Survey) -> Vec<Security<'a>> {
    let listings = ledger.listings.iter().zip(&survey.securities);
    let mut securities: Vec<_> = listings.map(|(listing, usage)| Security::new(listing, usage)).collect();
    part_shared_tickers(&mut securities);
    if survey.securities.iter().any(|usage| usage.turnover > MOST_SHARES) {
        find_overflows(ledger, &mut securities);
    }
    securities
}

fn find_overflows(ledger: &Ledger, securities: &mut [Security]) {
    let mut held = vec![Figure::ZERO; securities.len()];
    for (place, entry) in ledger.entries().enumerate() {
        let (held, shares) = (&mut held[entry.security as usize], entry.shares());
        *held += shares;
        if held.abs().max(shares.abs()) > MOST_SHARES {
            securities[entry.security as usize].overflows_at.get_or_insert(place);
        }
    }
}

/// Of securities whose tickers would be taken for one, only one that has nothing else to go by keeps it.
fn part_shared_tickers(securities: &mut [Security]) {
    let mut owners = HashMap::<String, Option<(&str, String)>>::default();
    for security in securities.iter().filter(|security| !security.ticker.is_empty()) {
        let identity = (security.isin, security.ticker.clone());
        let owner = owners.entry(security.root().to_owned()).or_insert_with(|| Some(identity.clone()));
        owner.take_if(|owner| *owner != identity);
    }
    for security in securities.iter_mut().filter(|security| owners.get(security.root()) == Some(&None)) {
        if !security.isin.is_empty() {
            security.ticker.clear();
        } else if security.ticker.contains('.') {
            let ticker = std::mem::take(&mut security.ticker);
            if security.name != ticker {
                security.name += &format!(" ({ticker})");
            }
        }
    }
}

/// Those that the transactions would create in the currency of their cash.
pub(super) fn file(securities: &[Security], words: &Words, format: NumberFormat) -> Output {
    let mut sheet = Sheet::new(&[words.security_headers, words.currency_header].join(","), format);
    for security in securities.iter().filter(|security| security.is_foreign) {
        security.name_in(&mut sheet).word(unit_code(&security.currency, security.in_pence)).end();
    }
    sheet.into_output(SECURITIES)
}
