//! Changes to a book's config, from text to text. They touch only their own bytes, so comments stay, and the same
//! change can be made to the saved config and to an open draft of it.

use serde_json::{Value, json};

use super::BookAccount;
use crate::config::{self, ACCOUNTS};
use crate::diagnostic::{Code, Diagnostic, Fallible, quoted};
use crate::document::{Document, Edit};
use crate::ledger::{CATEGORY_MAP, SYMBOL_MAP};
use crate::library::Settings;
use crate::map::Map;

/// Gives the key at `path` this value, with any objects that lead to it, or removes it.
pub fn set(text: &str, path: &[&str], value: Option<Value>) -> Fallible<String> {
    let (document, path) = (Document::parse(text)?, Vec::from_iter(path.iter().map(ToString::to_string)));
    let existing = (0..=path.len()).rfind(|&length| document.node(&path[..length]).is_some()).unwrap_or(0);
    let edit = match (value, &path[existing..]) {
        (None, []) => Edit::Delete { path },
        (None, _) => return Ok(text.to_owned()),
        (Some(value), []) if document.node(&path).is_some_and(|node| node.to_json() == value) => {
            return Ok(text.to_owned());
        }
        (Some(value), []) => Edit::Set { path, value },
        (Some(value), [key, within @ ..]) => Edit::Insert {
            slot: config::usual_slot(&document, &path[..existing], key),
            path: path[..existing].to_vec(),
            key: Some(key.clone()),
            value: within.iter().rfold(value, |value, key| json!({ key: value })),
        },
    };
    apply(&document, &edit)
}

pub(super) fn apply(document: &Document, edit: &Edit) -> Fallible<String> {
    let edited = config::apply(document, edit);
    Ok(edited
        .map_err(|refusal| {
            Diagnostic::error(
                Code::ConfigInvalidValue,
                format!("the book's config cannot be changed: {refusal}"),
            )
        })?
        .text)
}

/// Makes in `draft` the changes of keys that led from `before` to `after`.
pub fn carry_over(draft: &str, before: &str, after: &str) -> Fallible<String> {
    fn carry(draft: String, path: &[&str], old: Option<&Value>, new: Option<&Value>) -> Fallible<String> {
        match (old, new) {
            _ if old == new => Ok(draft),
            (Some(Value::Object(old)), Some(Value::Object(new))) => (new.keys())
                .chain(old.keys().filter(|key| !new.contains_key(*key)))
                .try_fold(draft, |draft, key| {
                    carry(draft, &[path, &[key]].concat(), old.get(key), new.get(key))
                }),
            _ => set(&draft, path, new.cloned()),
        }
    }
    let (before, after) = (Document::parse(before)?.to_json(), Document::parse(after)?.to_json());
    carry(draft.to_owned(), &[], Some(&before), Some(&after))
}

/// An empty ticker forgets the entry.
pub fn set_ticker(text: &str, key: &str, ticker: &str) -> Fallible<String> {
    set(text, &["maps", SYMBOL_MAP, key], (!ticker.is_empty()).then(|| ticker.into()))
}

/// A ticker that the config has already stays.
pub fn with_tickers(text: &str, tickers: &Map) -> Fallible<String> {
    let document = Document::parse(text)?;
    let mut lacking = tickers.iter().filter(|(key, _)| document.node(&["maps", SYMBOL_MAP, key]).is_none());
    lacking.try_fold(text.to_owned(), |text, (key, ticker)| set_ticker(&text, key, ticker))
}

/// `key` is a payee, or any other key of a rule. An empty category forgets the rule.
pub fn set_category(text: &str, key: &str, category: &str) -> Fallible<String> {
    let category = category.trim();
    set(text, &["maps", CATEGORY_MAP, key.trim()], (!category.is_empty()).then(|| category.into()))
}

pub fn rename_account(text: &str, key: &str, name: &str) -> Fallible<String> {
    let document = Document::parse(text)?;
    let mut others = document.root().entries_of(ACCOUNTS).iter().filter(|other| other.name() != key);
    if others.any(|other| other.text_of("name").unwrap_or(other.name()).to_lowercase() == name.to_lowercase())
    {
        return Err(Diagnostic::error(
            Code::ConfigInvalidValue,
            format!("another account is called {}", quoted(name)),
        )
        .into());
    }
    set(text, &[ACCOUNTS, key, "name"], Some(name.into()))
}

pub fn set_only_account(text: &str, key: &str, is_only: bool) -> Fallible<String> {
    set(text, &[ACCOUNTS, key, "only"], is_only.then_some(true.into()))
}

fn keys_of(settings: &Settings) -> [(&'static str, Option<Value>); 4] {
    [
        ("source", settings.source.clone().map(Value::from)),
        ("account_currency", settings.account_currency.clone().map(Value::from)),
        ("csv_input_encoding", settings.encoding.map(|encoding| encoding.name().to_lowercase().into())),
        ("date_order", settings.date_order.map(|order| order.name().into())),
    ]
}

/// Writes the keys in which `account` differs from how it was `before`.
pub(super) fn store_account(
    text: &str,
    account: &BookAccount,
    before: Option<&BookAccount>,
) -> Fallible<String> {
    let keys = |account: &BookAccount| {
        let filled = |text: &String| (!text.is_empty()).then(|| text.clone().into());
        let own = [
            ("name", filled(&account.name)),
            ("stated_as", filled(&account.stated.name)),
            ("number", filled(&account.stated.number)),
            ("only", account.is_only.then_some(true.into())),
        ];
        let path = |keys: &[&str]| Vec::from_iter(keys.iter().map(ToString::to_string));
        let of_files = account.files.iter().map(|(name, settings)| {
            let keys =
                keys_of(settings).into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
            (path(&["files", name]), Some(Value::Object(keys.collect())))
        });
        let all = own
            .into_iter()
            .chain(keys_of(&account.settings))
            .map(|(key, value)| (path(&[key]), value))
            .chain(of_files);
        all.filter_map(|(path, value)| Some((path, value?))).collect::<indexmap::IndexMap<_, _>>()
    };
    let (old, new) = (before.map(keys).unwrap_or_default(), keys(account));
    let mut changed = new.keys().chain(old.keys()).filter(|path| old.get(*path) != new.get(*path));
    changed.try_fold(text.to_owned(), |text, path| {
        let whole: Vec<_> =
            [ACCOUNTS, &account.key].into_iter().chain(path.iter().map(String::as_str)).collect();
        set(&text, &whole, new.get(path).cloned())
    })
}
