//! Writes one user's choices into the text of a source's config.

use crate::config;
use crate::date::Order;
use crate::document::{Document, Edit};
use crate::ledger::{NumberFormat, Target};

/// What to change in a source's config for one user. What is `None` stays as the library has it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tailoring<'a> {
    pub target: Option<Target>,
    pub number_format: Option<NumberFormat>,
    pub account: Option<&'a str>,
    pub account_currency: Option<&'a str>,
    pub encoding: Option<&'a str>,
    pub date_order: Option<Order>,
    pub file_pattern: Option<&'a str>,
}

impl Tailoring<'_> {
    /// `template` is the path of one in the config `text`.
    pub(super) fn apply(self, text: &mut String, template: &[String]) {
        let currency = [template, &["account_currency".to_owned()]].concat();
        let is_known =
            |document: Document| document.node(&currency).is_some_and(|it| it.as_str() != Some(""));
        let knows_currency = self.account_currency.is_some() && Document::parse(text).is_ok_and(is_known);
        let settings = [
            ("target", self.target.map(Target::name)),
            ("number_format", self.number_format.map(NumberFormat::name)),
            ("account", self.account),
            ("account_currency", self.account_currency.filter(|_| !knows_currency)),
            ("csv_input_encoding", self.encoding),
            ("date_order", self.date_order.map(Order::name)),
            ("file_pattern_in", self.file_pattern),
            // Beside the inputs, the outputs for one tracker would be read as inputs for the next.
            ("output_dir", Some("converted")),
        ];
        for (key, value) in settings.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            set(text, template, key, value.into());
        }
    }
}

/// Gives `key` of the object at `parent` this value, whether or not it is there yet.
pub(super) fn set(text: &mut String, parent: &[String], key: &str, value: serde_json::Value) {
    let path = [parent, &[key.to_owned()]].concat();
    edit(text, |document| match document.node(&path) {
        Some(_) => Edit::Set { path, value },
        None => Edit::Insert {
            path: parent.to_vec(),
            key: Some(key.to_owned()),
            slot: config::usual_slot(document, parent, key),
            value,
        },
    });
}

/// An edit is refused when it would change nothing.
pub(super) fn edit(text: &mut String, edit: impl FnOnce(&Document) -> Edit) {
    if let Some(edited) =
        Document::parse(text).ok().and_then(|document| document.apply(&edit(&document)).ok())
    {
        *text = edited.text;
    }
}
