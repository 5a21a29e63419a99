//! Tells the accounts apart, by the names and numbers that the files give them.

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use crate::Ledger;
use crate::findings::at_most_a_few;
use crate::text::is_same_text;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Account {
    /// What the trackers are told.
    pub name: String,
    /// The broker's, or empty if no file states it.
    pub number: String,
}

impl Account {
    /// Its name where another account has the same. Some sources put the number in the name already.
    pub fn with_number(&self) -> String {
        let ending = format!(" {}", self.number);
        format!("{}{ending}", self.name.strip_suffix(&ending).unwrap_or(&self.name)).trim_end().to_owned()
    }
}

impl indexmap::Equivalent<Account> for (&str, &str) {
    fn equivalent(&self, account: &Account) -> bool {
        is_same_text(self.0, &account.name) && is_same_text(self.1, &account.number)
    }
}

impl Ledger {
    /// A file that states no number joins the account of its name, if there is just one or its ids show
    /// which. Where several have one name, each gets its number after it, unless the user chose the name.
    pub(crate) fn settle_accounts(&mut self) {
        let stated: Vec<_> = self.batch.accounts.iter().cloned().collect();
        if stated.iter().all(|account| account.number.is_empty()) {
            return;
        }
        let numbered = |name: &str| {
            let name = name.to_owned();
            (stated.iter().zip(0u32..))
                .filter(move |(account, _)| account.name == name && !account.number.is_empty())
        };
        let is_in_doubt =
            |account: &Account| account.number.is_empty() && numbered(&account.name).count() > 1;
        let proven = if stated.iter().any(is_in_doubt) { self.accounts_by_ids() } else { HashMap::default() };

        let (mut settled, mut warnings) = (IndexSet::default(), Vec::new());
        let mut known = HashMap::<(u32, u32), u32>::default();
        let mut settle = |file: u32, index: u32| {
            let (origin, mut account) = (&self.origins[file as usize], stated[index as usize].clone());
            let namesakes: Vec<_> = numbered(&account.name).collect();
            if account.number.is_empty() {
                let is_proven = |(_, index): &&(&Account, u32)| {
                    namesakes.len() == 1 || proven.get(&file) == Some(&Some(*index))
                };
                match namesakes.iter().find(is_proven) {
                    Some((other, _)) => account.number.clone_from(&other.number),
                    None if namesakes.is_empty() => {}
                    None => warnings.push(unnamed(&account.name).in_file(&origin.file)),
                }
            }
            if namesakes.len() > 1 && !account.number.is_empty() && !origin.is_account_given {
                account.name = account.with_number();
            }
            settled.insert_full(account).0 as u32
        };
        let mut account_of =
            |file: u32, index: u32| *known.entry((file, index)).or_insert_with(|| settle(file, index));
        for activity in &mut self.batch.activities {
            activity.account = account_of(activity.file, activity.account);
        }
        for balance in &mut self.balances {
            balance.account = account_of(balance.file, balance.account);
        }
        for position in &mut self.batch.positions {
            position.account = account_of(position.file, position.account);
        }
        self.batch.accounts = settled;
        self.diagnostics.extend(at_most_a_few(warnings));
    }

    /// For each file, the numbered account with which it shares rows that have ids. `None` if it is several.
    fn accounts_by_ids(&self) -> HashMap<u32, Option<u32>> {
        let with_ids = || self.batch.activities.iter().filter(|activity| activity.id_length > 0);
        let is_numbered = |account: u32| !self.batch.accounts[account as usize].number.is_empty();
        let owners: HashMap<_, _> = with_ids()
            .filter(|row| is_numbered(row.account))
            .map(|row| (row.fingerprint, row.account))
            .collect();
        let shared: HashSet<_> =
            with_ids().filter_map(|row| Some((row.file, *owners.get(&row.fingerprint)?))).collect();
        let mut proven = HashMap::default();
        for (file, account) in shared {
            proven.entry(file).and_modify(|only| *only = None).or_insert(Some(account));
        }
        proven
    }
}

fn unnamed(name: &str) -> Diagnostic {
    let message = format!(
        "it does not say to which of the accounts at {name} it belongs, so it is booked as a separate account"
    );
    Diagnostic::warning(Code::ActivityNoAccount, message)
        .with_hint("convert it with only the other files of its account, and name that account")
}
