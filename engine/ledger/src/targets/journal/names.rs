//! The names of accounts and commodities. They follow Beancount's rules, which are the stricter ones.

use std::borrow::Cow;

use bxp_values::map::Map;
use foldhash::HashMap;

use super::{JournalState, Syntax};
use crate::categories::Purpose;
use crate::{Currency, Entry, Figure, Ledger, Listing};

pub(super) const CONVERSION: &str = "Equity:Conversion";
pub(super) const OPENING: &str = "Equity:Opening-Balances";
pub(super) const TRANSFERS: &str = "Equity:Transfers";
pub(super) const BOOKED_LATE: &str = "Equity:Booked-Late";
pub(super) const FEES: &str = "Expenses:Fees";
pub(super) const TAXES: &str = "Expenses:Taxes";
pub(super) const GAINS: &str = "Income:Capital-Gains";
pub(super) const GAINS_WITHOUT_COST: &str = "Income:Capital-Gains:Cost-Unknown";

const ROOTS: [&str; 5] = ["Assets", "Liabilities", "Equity", "Income", "Expenses"];
const KEYWORDS: [&str; 3] = ["TRUE", "FALSE", "NULL"];
const LONGEST_COMMODITY: usize = 48;

pub(super) struct Commodity<'a> {
    pub name: String,
    /// The first of those that it stands for.
    pub listing: &'a Listing,
    /// For its lots whose rows name no currency.
    pub currency: Currency,
}

pub(super) struct Names<'a> {
    syntax: Syntax,
    own: &'a Map,
    /// The cash and the securities of each of the ledger's accounts.
    accounts: Vec<[String; 2]>,
    pub commodities: Vec<Commodity<'a>>,
    /// By the index of a listing.
    commodity_of: Vec<usize>,
    categories: HashMap<&'a str, String>,
}

/// One part of an account's name.
fn part(text: &str) -> String {
    let words = text.split(|letter: char| !(letter.is_alphabetic() || letter.is_ascii_digit()));
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let mut letters = joined.chars();
    let Some(first) = letters.next() else { return "Other".into() };
    let part: String = first.to_uppercase().chain(letters).collect();
    if part.starts_with(|first: char| first.is_uppercase() || first.is_ascii_digit()) {
        part
    } else {
        format!("X-{part}")
    }
}

fn path(text: &str) -> String {
    text.split(':').map(part).collect::<Vec<_>>().join(":")
}

fn commodity_name(listing: &Listing) -> String {
    let ticker = listing.ticker("").to_ascii_uppercase();
    let words = ticker.split(|letter: char| !(letter.is_ascii_alphanumeric() || letter == '.'));
    let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    name.truncate(LONGEST_COMMODITY);
    match name.trim_matches(['-', '.']) {
        "" => "SECURITY".into(),
        name if !name.starts_with(|first: char| first.is_ascii_uppercase()) => format!("X-{name}"),
        name if Currency::from_code(name).is_some() || KEYWORDS.contains(&name) => format!("{name}.X"),
        name => name.into(),
    }
}

/// `first`, else it with the lowest number that makes it free.
fn free_name(first: &str, is_free: impl Fn(&String) -> bool) -> String {
    let mut names = std::iter::once(first.to_owned()).chain((2..).map(|count| format!("{first}-{count}")));
    names.find(is_free).unwrap_or_default()
}

impl<'a> Names<'a> {
    pub fn new(ledger: &'a Ledger, syntax: Syntax, keys: &[String], state: &mut JournalState) -> Self {
        let accounts = ledger.accounts().enumerate().map(|(index, account)| {
            let key = keys.get(index).filter(|key| !key.is_empty()).unwrap_or(&account.name);
            let new =
                free_name(&part(&account.name), |label| state.labels.values().all(|taken| taken != label));
            let label = state.labels.entry(key.clone()).or_insert(new);
            ["Cash", "Securities"].map(|what| format!("Assets:{label}:{what}"))
        });
        let mut names = Self {
            syntax,
            own: &ledger.journal_accounts,
            accounts: accounts.collect(),
            commodities: Vec::new(),
            commodity_of: vec![0; ledger.listings.len()],
            categories: HashMap::default(),
        };
        names.name_commodities(ledger, state);
        names.name_categories(ledger, state);
        names
    }

    /// One ticker is one commodity, at any broker. Those that the journal has keep their names from newcomers.
    fn name_commodities(&mut self, ledger: &'a Ledger, state: &mut JournalState) {
        let mut listings: Vec<_> =
            ledger.listings.iter().enumerate().filter(|(_, it)| !it.key.is_empty()).collect();
        listings.sort_by_cached_key(|(_, listing)| {
            let known = state.commodities.get(&listing.key);
            (known.is_none(), known.cloned())
        });
        let mut places = HashMap::default();
        let usual = ledger.summary.cash.first().and_then(|cash| Currency::from_code(&cash.currency));
        for (index, listing) in listings {
            self.commodity_of[index] =
                *places.entry((listing.ticker(""), listing.is_coin())).or_insert_with(|| {
                    let is_free = |name: &String| self.commodities.iter().all(|other| other.name != *name);
                    let name = free_name(&commodity_name(listing), is_free);
                    let own = Some(listing.usual_currency).filter(|own| *own != Currency::NONE);
                    let code = state.lot_currencies.entry(listing.key.clone());
                    let code = code.or_insert_with(|| own.or(usual).unwrap_or(Currency::USD).to_string());
                    let currency = Currency::from_code(code).unwrap_or(Currency::USD);
                    self.commodities.push(Commodity { name, listing, currency });
                    self.commodities.len() - 1
                });
        }
    }

    /// A category is income if more comes than goes when it is first written, so a refund lowers its expense.
    fn name_categories(&mut self, ledger: &'a Ledger, state: &JournalState) {
        let mut sums = HashMap::<String, (Figure, Vec<&str>)>::default();
        for entry in ledger.entries() {
            if let Purpose::Category(category) = entry.purpose() {
                let (sum, spellings) = sums.entry(path(category)).or_default();
                *sum += entry.amount();
                spellings.extend((!spellings.contains(&category)).then_some(category));
            }
        }
        for (path, (sum, spellings)) in sums {
            let [income, expense] = ["Income", "Expenses"].map(|root| format!("{root}:{path}"));
            let [is_income, is_expense] = [&income, &expense].map(|name| state.accounts.contains_key(name));
            let name = match path.split_once(':') {
                Some((root, _)) if ROOTS.contains(&root) => path,
                _ if is_income != is_expense && is_income || is_income == is_expense && sum.is_positive() => {
                    income
                }
                _ => expense,
            };
            self.categories.extend(spellings.into_iter().map(|category| (category, name.clone())));
        }
    }

    pub fn cash(&self, account: usize) -> &str {
        &self.accounts[account][0]
    }

    pub fn securities(&self, account: usize) -> &str {
        &self.accounts[account][1]
    }

    pub fn holds_securities(&self, usual: &str) -> bool {
        usual.starts_with("Assets:") && usual.ends_with(":Securities")
    }

    pub fn commodity(&self, listing: usize) -> usize {
        self.commodity_of[listing]
    }

    pub fn currency(&self, entry: Entry) -> Currency {
        match entry.currency {
            Currency::NONE if entry.has_security() => {
                self.commodities[self.commodity(entry.listing_index())].currency
            }
            _ => entry.currency_or_usual(),
        }
    }

    pub fn category(&self, category: &str) -> &str {
        &self.categories[category]
    }

    /// With the longest start of it that the person has a name for replaced.
    pub fn written<'n>(&self, usual: &'n str) -> Cow<'n, str> {
        let ends = usual.match_indices(':').map(|(end, _)| end).chain([usual.len()]);
        let mut own = ends
            .filter_map(|end| Some((self.own.get(&usual[..end]).filter(|it| !it.trim().is_empty())?, end)));
        let Some((own, end)) = own.next_back() else { return usual.into() };
        let start = match self.syntax {
            Syntax::Beancount => path(own),
            // Two spaces would end the name, and brackets or a mark would make the posting another kind.
            Syntax::Hledger => {
                let words =
                    own.split(|it: char| it.is_whitespace() || it.is_control() || "()[];*!".contains(it));
                words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
            }
        };
        (start + &usual[end..]).into()
    }
}
