//! What each security is called, by its rows and by the user's symbol map.

use bxp_values::diagnostic::{Code, Diagnostic};
use bxp_values::map::Map;
use foldhash::HashMap;

use super::{Groups, Mention, Ordered};
use crate::listing::is_code;
use crate::summary::some_of;
use crate::text::composed;
use crate::{Currency, Instrument, Ledger, Listing};

/// Yahoo's suffixes for the exchanges of each currency, the main one first.
const EXCHANGES: &[(&str, &[&str])] = &[
    (
        "EUR",
        &[
            "DE", "F", "SG", "MU", "BE", "DU", "HM", "PA", "AS", "BR", "LS", "MI", "MC", "VI", "HE", "IR",
            "AT",
        ],
    ),
    ("GBP", &["L"]),
    ("CHF", &["SW"]),
    ("CAD", &["TO", "V", "NE", "CN"]),
    ("AUD", &["AX"]),
    ("SEK", &["ST"]),
    ("NOK", &["OL"]),
    ("DKK", &["CO"]),
    ("PLN", &["WA"]),
    ("CZK", &["PR"]),
    ("RON", &["RO"]),
    ("JPY", &["T"]),
    ("HKD", &["HK"]),
    ("INR", &["NS", "BO"]),
];

fn currency_of_exchange(ticker: &str) -> Option<Currency> {
    let suffix = ticker.rsplit_once('.')?.1;
    Currency::from_code(EXCHANGES.iter().find(|(_, suffixes)| suffixes.contains(&suffix))?.0)
}

/// Yahoo's suffix for it. American tickers have none.
pub(crate) fn main_exchange(currency: Currency) -> Option<&'static str> {
    EXCHANGES.iter().find(|(code, _)| *code == currency.code()).map(|(_, suffixes)| suffixes[0])
}

/// One listing for each root of `groups`. Securities of several sources that come to one ticker are joined.
pub(super) fn name(
    groups: &mut Groups,
    symbols: &Map,
    findings: &mut Vec<Diagnostic>,
) -> Ordered<usize, Listing> {
    let mut listings: Ordered<_, _> =
        groups.members().iter().map(|(&root, members)| (root, describe(members))).collect();
    findings.extend(apply_map(&mut listings, groups, symbols));

    let mut by_ticker = Ordered::<(String, bool), Vec<usize>>::default();
    for (&root, listing) in listings.iter().filter(|(_, listing)| !listing.key.is_empty()) {
        by_ticker.entry((listing.ticker(""), listing.is_coin())).or_default().push(root);
    }
    for roots in by_ticker.values() {
        for &root in roots.iter().filter(|root| listings[*root].isin.is_empty()) {
            let alike = || roots.iter().filter(|&&other| listings[&root].may_be(&listings[&other]));
            let with_isin: Vec<_> = alike().filter(|other| !listings[*other].isin.is_empty()).collect();
            match with_isin[..] {
                [&only] => groups.join(only, root),
                _ => alike()
                    .filter(|other| listings[*other].isin.is_empty())
                    .for_each(|&other| groups.join(other, root)),
            }
        }
    }

    let mut joined: Ordered<_, _> =
        groups.members().iter().map(|(&root, members)| (root, describe(members))).collect();
    for (root, mapped) in listings.into_iter().filter(|(_, listing)| listing.mapped_by.is_some()) {
        let listing = &mut joined[&groups.root(root)];
        (listing.symbol, listing.mapped_by) = (mapped.symbol, mapped.mapped_by);
    }
    joined
}

fn describe(members: &[&Mention]) -> Listing {
    let first = |text: for<'a> fn(&'a Mention) -> &'a str| {
        members.iter().map(|it| text(it)).find(|it| !it.is_empty())
    };
    // A security goes by its latest ticker.
    let since = |one: &Mention| {
        members.iter().filter(|it| it.security.symbol == one.security.symbol).map(|it| it.first).min()
    };
    let named = members.iter().rev().filter(|it| !it.security.symbol.is_empty());
    let named =
        named.max_by_key(|it| (!is_code(it.security.symbol), it.security.symbol.contains('.'), since(it)));
    let symbol = named.map_or("", |it| it.security.symbol);
    let trades = || members.iter().filter(|it| it.pricing.is_trade);
    let priced = members.iter().rev().max_by_key(|it| {
        (
            it.pricing.is_trade,
            it.security.symbol == symbol,
            it.pricing.is_quote,
            it.pricing.currency != Currency::NONE,
            std::cmp::Reverse(it.first),
        )
    });
    let pricing = priced.map(|it| it.pricing).unwrap_or_default();
    let instruments =
        members.iter().filter(|it| !it.security.is_unnamed()).filter_map(|it| it.security.instrument);
    let name =
        trades().map(|it| it.security.name).find(|name| !name.is_empty()).or(first(|it| it.security.name));
    let mut listing = Listing {
        symbol: symbol.into(),
        broker_symbol: symbol.into(),
        isin: first(|it| it.security.isin).unwrap_or_default().into(),
        name: name.unwrap_or_default().into(),
        instrument: instruments.max_by_key(|it| *it != Instrument::Equity),
        quoted_in: if pricing.is_trade { pricing.currency } else { Currency::NONE },
        usual_currency: pricing.currency,
        is_quote_stated: pricing.is_quote,
        // Without a trade, the price of a dividend or a transfer shows the exchange too.
        in_pence: (members.iter().filter(|it| it.pricing.is_trade == pricing.is_trade))
            .any(|it| it.pricing.in_pence && it.security.symbol == symbol),
        ..Listing::default()
    };
    listing.key = match named {
        _ if !listing.isin.is_empty() => listing.isin.clone(),
        Some(it) if !is_code(symbol) && !listing.is_coin() => own_key(it, pricing.currency),
        _ => listing.label().to_owned(),
    };
    listing
}

/// The key of a symbol map that fits no other security: `DTE@revolut-stocks:EUR`.
fn own_key(mention: &Mention, currency: Currency) -> String {
    format!("{}@{}:{currency}", mention.security.symbol, mention.source).trim_end_matches(':').to_owned()
}

/// Says which entries were not used, because they may have been made for another security.
fn apply_map(listings: &mut Ordered<usize, Listing>, groups: &Groups, symbols: &Map) -> Option<Diagnostic> {
    let filled = symbols.iter().filter(|(key, ticker)| !key.is_empty() && !ticker.is_empty());
    let entries: HashMap<_, _> = filled.map(|entry| (composed(entry.0), entry)).collect();
    let entry = |key: &str| entries.get(key).copied();
    let mut claims = Ordered::<(&String, &String), Vec<usize>>::default();
    for (root, members) in groups.members().into_iter().filter(|_| !symbols.is_empty()) {
        let listing = &mut listings[&root];
        let own = || {
            members.iter().find_map(|it| {
                entry(&own_key(it, listing.usual_currency)).or(entry(&own_key(it, it.pricing.currency)))
            })
        };
        if let Some((key, ticker)) = entry(&listing.isin).or_else(own) {
            listing.map(key, ticker);
            continue;
        }
        let (symbols, names) =
            (members.iter().map(|it| it.security.symbol), members.iter().map(|it| it.security.name));
        let shared = [listing.symbol.as_str()].into_iter().chain(symbols).chain(names).find_map(entry);
        shared.into_iter().for_each(|entry| claims.entry(entry).or_default().push(root));
    }

    let mut unused = Vec::new();
    for ((key, ticker), claimants) in claims {
        let exchange = currency_of_exchange(ticker);
        let adds_exchange =
            exchange.is_some() && ticker.rsplit_once('.').is_some_and(|(root, _)| root == key);
        let is_one = |roots: &[usize]| {
            roots.iter().all(|one| roots.iter().all(|other| listings[one].may_be(&listings[other])))
        };
        let mut fitting = claimants.clone();
        fitting.retain(|root| !(adds_exchange && listings[root].is_american()));
        if !is_one(&fitting) {
            fitting.retain(|root| listings[root].usual_currency == exchange.unwrap_or(Currency::USD));
        }
        if fitting.is_empty() || !is_one(&fitting) {
            unused.extend(claimants.iter().map(|root| format!("{} for {}", ticker, listings[root].key)));
        } else {
            fitting.iter().for_each(|root| listings[root].map(key, ticker));
        }
    }
    let message =
        format!("the symbol map may mean another security, so it is not used: {}", some_of(unused.iter())?);
    Some(
        Diagnostic::note(Code::ActivityTickerNotUsed, message)
            .with_hint("if it is meant, enter it under the key named here"),
    )
}

impl Listing {
    fn map(&mut self, key: &str, ticker: &str) {
        (self.symbol, self.mapped_by) = (ticker.to_owned(), Some(key.to_owned()));
    }

    /// Whether it is priced as an American share is, and nothing says that it is none.
    fn is_american(&self) -> bool {
        self.is_quote_stated && self.quoted_in == Currency::USD && !self.needs_mapping()
    }

    /// Whether two with one ticker can be one security. A ticker without an exchange is another share in each currency.
    fn may_be(&self, other: &Self) -> bool {
        let is_bare = |it: &Self| it.bare_ticker().is_some();
        let currencies = [self.usual_currency, other.usual_currency];
        (self.isin.is_empty() || other.isin.is_empty() || self.isin == other.isin)
            && (currencies[0] == currencies[1]
                || currencies.contains(&Currency::NONE)
                || !is_bare(self) && !is_bare(other)
                || !self.is_quote_stated && self.isin.is_empty() && other.is_american()
                || !other.is_quote_stated && other.isin.is_empty() && self.is_american())
    }
}

impl Ledger {
    /// A tracker would add up two securities that have one ticker, so all but one go by their ISIN.
    /// `successors` are the pairs of which one became the other, and which may share it.
    pub(crate) fn tell_namesakes_apart(&mut self, successors: &[(u32, u32)]) {
        let mut by_symbol = Ordered::<(String, bool), Vec<usize>>::default();
        for activity in &self.batch.activities {
            self.listings[activity.security as usize].is_used |=
                !self.batch.large.restore(activity).shares().is_zero();
        }
        let is_succeeded = |index: usize| {
            let keeps_symbol = |new: u32| self.listings[new as usize].symbol == self.listings[index].symbol;
            successors.iter().any(|&(old, new)| old as usize == index && keeps_symbol(new))
        };
        for (index, listing) in
            self.listings.iter().enumerate().filter(|(_, it)| !it.symbol.is_empty() && it.is_used)
        {
            by_symbol.entry((listing.symbol.clone(), listing.is_coin())).or_default().push(index);
        }
        by_symbol
            .values_mut()
            .filter(|all| all.len() > 1)
            .for_each(|all| all.retain(|&index| !is_succeeded(index)));
        for ((symbol, _), mut namesakes) in by_symbol.into_iter().filter(|(_, all)| all.len() > 1) {
            namesakes.retain(|&index| {
                let listing = &mut self.listings[index];
                let has_exchange =
                    listing.in_pence && listing.mapped_by.is_none() && listing.bare_ticker().is_some();
                if has_exchange {
                    listing.symbol = listing.ticker("");
                }
                !has_exchange
            });
            let claim = |index: &&usize| {
                let it = &self.listings[**index];
                (it.isin.is_empty(), it.mapped_by.is_some(), it.is_american())
            };
            let strongest = namesakes.iter().map(|index| claim(&index)).max();
            let mut keepers: Vec<_> =
                namesakes.iter().filter(|index| Some(claim(index)) == strongest).copied().collect();
            keepers.retain(|&index| {
                self.listings[index].isin.is_empty()
                    || namesakes.len() == 1
                    || strongest != Some((false, false, false))
            });
            let is_shared = keepers.len() > 1;
            for &index in namesakes.iter().filter(|index| is_shared || !keepers.contains(index)) {
                let listing = &mut self.listings[index];
                if !listing.isin.is_empty() {
                    (listing.symbol, listing.mapped_by) = Default::default();
                }
            }
            namesakes.retain(|&index| !self.listings[index].symbol.is_empty());
            if namesakes.len() > 1 {
                let keys: Vec<_> = namesakes.iter().map(|&index| self.listings[index].key.as_str()).collect();
                let message = format!(
                    "{symbol} is priced in different currencies, so it may be two securities, which a tracker would add up: {}",
                    keys.join(" and ")
                );
                let warning = Diagnostic::warning(Code::ActivitySharedTicker, message);
                self.diagnostics.push(
                    warning.with_hint("give each its ticker with its exchange, under the key named here"),
                );
            }
        }
    }
}
