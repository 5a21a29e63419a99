//! What an export may not say about itself, and what an import works with.

use std::sync::Arc;

use encoding_rs::Encoding;

use super::{Catalog, Layout, Tailoring};
use crate::config::Template;
use crate::date::Order;
use crate::diagnostic::{Code, Diagnostic, Fallible, quoted};
use crate::ledger::{Bookkeeping, Currency, Field};
use crate::map::Map;
use crate::run::Control;
use crate::source::Spill;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The id of a source, or of one of its templates, where recognition cannot tell.
    pub source: Option<String>,
    /// The id of the template that the file is known to have. A plain file is then not searched for its layout.
    pub layout: Option<String>,
    pub encoding: Option<&'static Encoding>,
    pub date_order: Option<Order>,
    /// For every activity, whatever account the file or the source names.
    pub account: Option<String>,
    /// For a file whose currency neither it nor its source states.
    pub account_currency: Option<String>,
}

impl Settings {
    /// Takes from `usual` what it leaves open.
    pub fn or(&self, usual: &Self) -> Self {
        let named = if self.source.is_some() || self.layout.is_some() { self } else { usual };
        Self {
            source: named.source.clone(),
            layout: named.layout.clone(),
            encoding: self.encoding.or(usual.encoding),
            date_order: self.date_order.or(usual.date_order),
            account: self.account.clone().or_else(|| usual.account.clone()),
            account_currency: self.account_currency.clone().or_else(|| usual.account_currency.clone()),
        }
    }

    /// Refuses settings that are not valid. Gives the layouts that they leave, if they name any.
    pub fn check(&self, catalog: &Catalog) -> Fallible<Option<Vec<Layout>>> {
        if let Some(code) =
            self.account_currency.as_deref().filter(|code| Currency::from_code(code).is_none())
        {
            let error =
                Diagnostic::error(Code::LibraryUnknownCurrency, format!("{} is no currency", quoted(code)));
            return Err(error.with_hint("give an ISO code such as EUR").into());
        }
        match &self.layout {
            Some(id) => Ok(Some(vec![catalog.layout(id).ok_or_else(|| catalog.unknown(id))?])),
            None => self.source.as_deref().map(|id| catalog.select(id)).transpose(),
        }
    }

    /// The template as it would be with these settings among its keys.
    pub fn apply(&self, template: &Arc<Template>) -> Arc<Template> {
        if matches!(
            self,
            Self { encoding: None, date_order: None, account: None, account_currency: None, .. }
        ) {
            return Arc::clone(template);
        }
        let mut template = Template::clone(template);
        template.input.encoding = self.encoding.unwrap_or(template.input.encoding);
        template.date_order = self.date_order.or(template.date_order);
        if let Some(account) = self.account.as_ref().filter(|_| template.target.is_some()) {
            template.account.clone_from(account);
            template.output_schema[Field::Account as usize].clear();
        }
        if template.account_currency.is_empty() {
            template.account_currency = self.account_currency.clone().unwrap_or_default();
        }
        Arc::new(template)
    }

    /// The same, for the text of a config.
    pub fn tailoring(&self) -> Tailoring<'_> {
        Tailoring {
            account: self.account.as_deref(),
            account_currency: self.account_currency.as_deref(),
            encoding: self.encoding.map(Encoding::name),
            date_order: self.date_order,
            ..Tailoring::default()
        }
    }
}

#[derive(Clone)]
pub struct Options {
    pub catalog: Catalog,
    /// For all inputs, where their own leave something open.
    pub settings: Settings,
    /// From an ISIN, a broker's symbol or a name to a ticker.
    pub symbols: Map,
    pub bookkeeping: Bookkeeping,
    pub spill: Spill,
    pub control: Arc<Control>,
}

impl Default for Options {
    fn default() -> Self {
        Settings::default().into()
    }
}

impl From<Settings> for Options {
    fn from(settings: Settings) -> Self {
        Self {
            catalog: Catalog::default(),
            settings,
            symbols: Map::default(),
            bookkeeping: Bookkeeping::default(),
            spill: Spill::ToTemporaryFile,
            control: Arc::default(),
        }
    }
}
