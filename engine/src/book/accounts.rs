//! The accounts of a book, as its config has them.

use indexmap::IndexMap;

use super::Book;
use crate::config::{ACCOUNTS, encoding_named};
use crate::date::Order;
use crate::diagnostic::{Code, Diagnostic, Fallible, quoted};
use crate::document::Node;
use crate::ledger::{Account, Assignment};
use crate::library::Settings;

#[derive(Clone, Debug, Default)]
pub struct BookAccount {
    /// Permanent. It names the folder of its exports, and deliveries are remembered by it.
    pub key: String,
    pub name: String,
    /// What its files call it. The name is that of the source, unless they give another.
    pub stated: Account,
    /// It is the person's only account at its source.
    pub is_only: bool,
    /// Its source and currency, and the encoding and date order for new files that leave doubt.
    pub settings: Settings,
    /// Those of single files, by their names.
    pub files: IndexMap<String, Settings>,
}

fn settings(node: &Node) -> Settings {
    Settings {
        source: node.text_of("source").map(str::to_owned),
        encoding: node.text_of("csv_input_encoding").and_then(encoding_named),
        date_order: node.text_of("date_order").and_then(Order::from_name),
        account_currency: node.text_of("account_currency").map(str::to_owned),
        ..Settings::default()
    }
}

impl BookAccount {
    fn read(node: &Node) -> Self {
        let text = |key| node.text_of(key).unwrap_or_default().to_owned();
        Self {
            key: node.name().to_owned(),
            name: node.text_of("name").unwrap_or(node.name()).to_owned(),
            stated: Account { name: text("stated_as"), number: text("number") },
            is_only: node.get("only").and_then(Node::as_bool).unwrap_or(false),
            settings: settings(node),
            files: node
                .entries_of("files")
                .iter()
                .map(|file| (file.name().to_owned(), settings(file)))
                .collect(),
        }
    }

    /// One that is called `name`, with a key and a name that none of `others` has.
    pub(super) fn new(name: &str, stated: &Account, others: &[Self]) -> Self {
        let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let slug: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(60).collect();
        let slug = if slug.is_empty() { "account" } else { &slug };
        let unused = |first: &str, joint: &str, text_of: fn(&Self) -> &str| {
            let mut texts = (1..)
                .map(|count| if count == 1 { first.to_owned() } else { format!("{first}{joint}{count}") });
            texts
                .find(|text| others.iter().all(|other| !text_of(other).eq_ignore_ascii_case(text)))
                .unwrap_or_default()
        };
        Self {
            key: unused(slug, "-", |it| &it.key),
            name: unused(name, " ", |it| &it.name),
            stated: stated.clone(),
            ..Self::default()
        }
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }

    /// How its file of this name is read.
    pub(super) fn settings_of(&self, file: &str) -> Settings {
        let own = self.files.get(file).cloned().unwrap_or_default();
        Settings {
            source: own.source.or_else(|| self.settings.source.clone()).filter(|id| !id.is_empty()),
            account_currency: own.account_currency.or_else(|| self.settings.account_currency.clone()),
            ..own
        }
    }

    /// Rows get the ids that `convert` gives them, with `--account` if the person has chosen the name.
    pub(super) fn assignment(&self, stated: &Account) -> Assignment {
        let is_as_stated = [stated.name.clone(), stated.with_number()].contains(&self.name);
        Assignment {
            account: Account { name: self.name.clone(), number: self.stated.number.clone() },
            name_in_ids: if is_as_stated { stated.name.clone() } else { self.name.clone() },
        }
    }
}

impl Book {
    pub fn accounts(&self) -> Fallible<Vec<BookAccount>> {
        let nodes = self.loaded.document.iter().flat_map(|config| config.root().entries_of(ACCOUNTS));
        let accounts: Vec<_> = nodes.map(BookAccount::read).collect();
        for (count, account) in accounts.iter().enumerate() {
            let refuse = |message: String, hint: &str| {
                Err(Diagnostic::error(Code::ConfigInvalidValue, message)
                    .with_hint(hint)
                    .at_path([ACCOUNTS, &account.key])
                    .into())
            };
            if accounts[..count].iter().any(|other| other.is_called(&account.name)) {
                return refuse(
                    format!("two accounts are called {}", quoted(&account.name)),
                    "give each its own name",
                );
            }
            if super::store::portable(&account.key) != account.key {
                return refuse(
                    format!("the key {} cannot name a folder", quoted(&account.key)),
                    "use letters, digits and hyphens",
                );
            }
        }
        Ok(accounts)
    }
}
