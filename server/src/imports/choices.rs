//! What one file may not say about itself.

use bxp_engine::book::NewExport;
use bxp_engine::config::encoding_named;
use bxp_engine::date::Order;
use bxp_engine::diagnostic::quoted;
use bxp_engine::library::{Catalog, Settings};
use bxp_engine::source::Input;
use schemars::JsonSchema;
use serde::Deserialize;

use super::declined;
use crate::refusal::Refusal;

/// One that is left out stays as it is, and an empty one is taken back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
pub struct Choices {
    /// The account's name.
    pub account: Option<String>,
    /// The file's account is the person's only one at its source.
    pub only_account: Option<bool>,
    /// An ISO code.
    pub account_currency: Option<String>,
    /// The id of a source.
    pub source: Option<String>,
    pub encoding: Option<String>,
    /// `DMY`, `MDY` or `YMD`.
    pub date_order: Option<String>,
}

fn given(choice: Option<&String>) -> Option<&str> {
    choice.map(|text| text.trim()).filter(|text| !text.is_empty())
}

impl Choices {
    pub fn settings(&self) -> Settings {
        Settings {
            source: given(self.source.as_ref()).map(str::to_owned),
            layout: None,
            encoding: given(self.encoding.as_ref()).and_then(encoding_named),
            date_order: given(self.date_order.as_ref()).and_then(Order::from_name),
            account: given(self.account.as_ref()).map(str::to_owned),
            account_currency: given(self.account_currency.as_ref()).map(str::to_uppercase),
        }
    }

    pub(super) fn for_the_book(&self, input: Input) -> NewExport {
        NewExport { input, settings: self.settings(), is_only_account: self.only_account == Some(true) }
    }

    pub(super) fn over(&self, earlier: &Self) -> Self {
        let (new, old) = (self.clone(), earlier.clone());
        Self {
            account: new.account.or(old.account),
            only_account: new.only_account.or(old.only_account),
            account_currency: new.account_currency.or(old.account_currency),
            source: new.source.or(old.source),
            encoding: new.encoding.or(old.encoding),
            date_order: new.date_order.or(old.date_order),
        }
    }

    pub(super) fn check(&self, catalog: &Catalog) -> Result<(), Refusal> {
        let settings = self.settings();
        let named = [
            ("encoding", &self.encoding, settings.encoding.is_some()),
            ("date order", &self.date_order, settings.date_order.is_some()),
        ];
        for (what, name, is_known) in named {
            if let Some(name) = given(name.as_ref()).filter(|_| !is_known) {
                return Err(Refusal::bad_call(format!("There is no {what} {}.", quoted(name))));
            }
        }
        settings.check(catalog).map(drop).map_err(declined)
    }
}
