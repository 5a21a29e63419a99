//! What a writer must know of the whole ledger before its first row.

use crate::summary::some_of;
use crate::{Currency, Figure, Kind, Ledger};

pub(super) struct Survey<'a> {
    /// By the index that activities hold, as are the `securities`.
    accounts: Vec<Option<AccountUse<'a>>>,
    pub securities: Vec<SecurityUse>,
}

pub(super) struct AccountUse<'a> {
    pub name: &'a str,
    /// The currency of most rows first. Never empty.
    pub cash: Vec<CashUse>,
}

pub(super) struct CashUse {
    pub currency: Currency,
    pub net: Figure,
    rows: u64,
}

#[derive(Clone, Default)]
pub(super) struct SecurityUse {
    /// Of its trades, transfers and dividends, in the order in which they first come.
    pub currencies: Vec<Currency>,
    /// Of the first of those that states a price, and whether that is in pence.
    pub first_priced_in: Option<(Currency, bool)>,
    /// All the shares that come or go.
    pub turnover: Figure,
}

impl<'a> Survey<'a> {
    pub fn of(ledger: &'a Ledger) -> Self {
        let mut accounts: Vec<Option<AccountUse>> = Vec::new();
        let mut securities = vec![SecurityUse::default(); ledger.listings.len()];
        for entry in ledger.entries() {
            let (index, currency) = (entry.activity.account as usize, entry.currency_or_usual());
            accounts.resize_with(accounts.len().max(index + 1), || None);
            let new = || AccountUse { name: entry.account(), cash: Vec::new() };
            accounts[index].get_or_insert_with(new).add(currency, entry.amount());
            if entry.kind == Kind::Dividend || entry.kind == Kind::Split || !entry.shares().is_zero() {
                let security = &mut securities[entry.security as usize];
                security.turnover += entry.shares().abs();
                if !security.currencies.contains(&currency) {
                    security.currencies.push(currency);
                }
                if security.first_priced_in.is_none() && !entry.price().is_zero() {
                    security.first_priced_in = Some((entry.price_currency, entry.in_pence));
                }
            }
        }
        for AccountUse { cash, .. } in accounts.iter_mut().flatten() {
            cash.sort_by_key(|cash| std::cmp::Reverse(cash.rows));
            cash.truncate(cash.iter().filter(|cash| cash.rows > 0).count().max(1));
        }
        Self { accounts, securities }
    }

    pub fn accounts(&self) -> impl Iterator<Item = &AccountUse<'a>> {
        self.accounts.iter().flatten()
    }

    /// The cash of the account that an activity names by this index.
    pub fn cash_of(&self, account: u32) -> &[CashUse] {
        self.accounts[account as usize].as_ref().map_or(&[], |account| &account.cash)
    }

    /// For a step: "the account 'Main' in EUR".
    pub fn accounts_in_words(&self) -> String {
        let names = self.accounts().map(|account| format!("'{}' in {}", account.name, account.currency()));
        named("the account", names.collect())
    }
}

impl AccountUse<'_> {
    fn add(&mut self, currency: Currency, amount: Figure) {
        let known = self.cash.iter().position(|cash| cash.currency == currency);
        let place = known.unwrap_or_else(|| {
            self.cash.push(CashUse { currency, net: Figure::ZERO, rows: 0 });
            self.cash.len() - 1
        });
        self.cash[place].net += amount;
        self.cash[place].rows += u64::from(!amount.is_zero());
    }

    pub fn currency(&self) -> Currency {
        self.cash[0].currency
    }
}

/// For a tracker that adds its cash up from the activities. `None` unless a file states that there was some before.
pub(super) fn opening_step(ledger: &Ledger) -> Option<String> {
    let sums = ledger.summary.cash.iter().filter_map(|cash| {
        let opening = cash.balance?.opening.round(2).stated()?;
        let kind = if opening.is_positive() { "deposit" } else { "withdrawal" };
        Some(format!("a {kind} of {} {} in '{}'", opening.abs().as_money(), cash.currency, cash.account))
    });
    Some(format!(
        "These files begin with a balance. Unless the tracker has the earlier history, enter that as {}, dated \
         before {}.",
        some_of(sums)?,
        ledger.summary.first_day
    ))
}

/// A noun, in the plural if need be, and the first few names.
pub(super) fn named(noun: &str, names: Vec<String>) -> String {
    let plural = if names.len() == 1 { "" } else { "s" };
    format!("{noun}{plural} {}", some_of(names.into_iter()).unwrap_or_default())
}
