//! What each payment was for, by one table of rules for all sources.

use bxp_values::map::Map;
use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::text::composed;
use crate::transfers::plain_number;
use crate::{Entry, Kind, Ledger, Particulars, Target};

/// The map from a payee, some words or an account's number to a category.
pub const CATEGORY_MAP: &str = "categories";
/// The map from a journal's usual account names to the person's own.
pub const JOURNAL_ACCOUNT_MAP: &str = "journal_accounts";

/// What stands for the category of a transfer.
pub const TRANSFER_LABEL: &str = "(transfer)";

/// The person's two maps for ledgers and budgets.
#[derive(Clone, Debug, Default)]
pub struct Bookkeeping {
    pub categories: Map,
    pub journal_accounts: Map,
}

#[derive(Debug, Default)]
pub(crate) struct Rules {
    by_payee: HashMap<String, String>,
    by_words: HashMap<Vec<String>, String>,
    by_number: HashMap<String, String>,
    most_words: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose<'a> {
    /// Money that stays the person's own.
    Transfer,
    Category(&'a str),
    Unknown,
}

/// One whose payments have no category yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Payee {
    pub name: String,
    pub activities: u64,
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

impl Rules {
    fn new(map: &Map) -> Self {
        let mut rules = Self::default();
        for (key, category) in map.iter().filter(|(_, category)| !category.trim().is_empty()) {
            let key = &*composed(key);
            let (words, category) = (words(key), category.trim().to_owned());
            rules.most_words = rules.most_words.max(words.len());
            rules.by_payee.insert(key.trim().to_lowercase(), category.clone());
            rules.by_number.extend(plain_number(key).map(|number| (number, category.clone())));
            rules.by_words.insert(words, category);
        }
        rules
    }

    /// The rule with the most words wins, so that teaching a payee never depends on the rules' order.
    fn in_text(&self, text: &str) -> Option<&String> {
        let words = words(text);
        let mut phrases = (1..=self.most_words).rev().flat_map(|count| words.windows(count));
        phrases.find_map(|phrase| self.by_words.get(phrase))
    }

    fn apply(
        &self,
        Particulars { payee, memo, category, other_account }: Particulars,
        note: &str,
    ) -> Option<&str> {
        if self.by_payee.is_empty() {
            return None;
        }
        let whole = |text: &str| self.by_payee.get(&text.trim().to_lowercase());
        (self.by_number.get(&plain_number(other_account).unwrap_or_default()))
            .or_else(|| whole(payee))
            .or_else(|| [payee, memo, note].into_iter().find_map(|text| self.in_text(text)))
            .or_else(|| whole(category))
            .map(String::as_str)
    }
}

impl<'a> Entry<'a> {
    fn is_payment(&self) -> bool {
        use Kind::{Adjustment, Deposit, Fee, Interest, Tax, Withdrawal};
        matches!(self.kind, Deposit | Withdrawal | Adjustment | Fee | Interest | Tax) && !self.has_security()
    }

    /// A broker's deposit has no payee: it is the person's own money from elsewhere.
    fn is_funding(&self) -> bool {
        let Particulars { payee, memo, .. } = self.particulars();
        matches!(self.kind, Kind::Deposit | Kind::Withdrawal) && payee.is_empty() && memo.is_empty()
    }

    /// By the person's rules, else the bank's. A transfer between the ledger's accounts has none.
    pub fn category(&self) -> Option<&'a str> {
        if !self.is_payment() || self.other_own_account().is_some() {
            return None;
        }
        let particulars = self.particulars();
        let taught = self.ledger.rules.apply(particulars, self.note());
        taught.or(Some(particulars.category.trim())).filter(|category| !category.is_empty())
    }

    pub(crate) fn purpose(&self) -> Purpose<'a> {
        match self.category() {
            Some(category) => Purpose::Category(category),
            None if self.is_funding() || self.other_own_account().is_some() => Purpose::Transfer,
            None => Purpose::Unknown,
        }
    }

    /// Its category as a listed change shows it. It differs only where a journal books the payment otherwise.
    pub fn category_label(&self) -> &'a str {
        match self.purpose() {
            Purpose::Category(category) => category,
            Purpose::Transfer if !self.is_funding() => TRANSFER_LABEL,
            Purpose::Transfer | Purpose::Unknown => "",
        }
    }
}

impl Target {
    pub fn writes_categories(self) -> bool {
        matches!(self, Self::Hledger | Self::Beancount | Self::Activities)
    }
}

impl Ledger {
    pub fn with_bookkeeping(self, bookkeeping: &Bookkeeping) -> Self {
        let Bookkeeping { categories, journal_accounts } = bookkeeping;
        Self { rules: Rules::new(categories), journal_accounts: journal_accounts.clone(), ..self }
    }

    /// The commonest first.
    pub fn uncategorised_payees(&self) -> Vec<Payee> {
        let mut payees = HashMap::<String, Payee>::default();
        for entry in self.entries().filter(|entry| matches!(entry.kind, Kind::Deposit | Kind::Withdrawal)) {
            let name = entry.particulars().payee.trim();
            if !name.is_empty() && entry.purpose() == Purpose::Unknown {
                let new = || Payee { name: name.to_owned(), activities: 0 };
                payees.entry(name.to_lowercase()).or_insert_with(new).activities += 1;
            }
        }
        let mut payees: Vec<_> = payees.into_values().collect();
        payees.sort_by(|one, other| other.activities.cmp(&one.activities).then(one.name.cmp(&other.name)));
        payees
    }

    /// Those that are in use, in alphabetical order.
    pub fn category_names(&self) -> std::collections::BTreeSet<&str> {
        self.entries().filter_map(|entry| entry.category()).collect()
    }
}
