//! The dialog with one file's settings.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Html;
use bxp_engine::config::{COMMON_ENCODINGS, encoding_named};
use bxp_engine::date::Order;
use bxp_engine::library::{Catalog, Source};
use serde::Deserialize;

use super::links::{about, sample_link};
use super::rendered;
use crate::App;
use crate::imports::{ReadFile, Reading};
use crate::pages::parts::icon;
use crate::refusal::Refusal;

#[derive(Deserialize)]
pub struct Wanted {
    pub label: String,
}

#[derive(Template)]
#[template(path = "import/file.html")]
struct Dialog<'a> {
    reading: &'a Reading,
    file: &'a ReadFile,
}

pub async fn dialog(State(app): State<App>, Query(wanted): Query<Wanted>) -> Result<Html<String>, Refusal> {
    rendered(move || {
        let state = app.imports.state();
        Ok(Dialog { reading: state.reading(), file: state.reading().file(&wanted.label)? }.render())
    })
    .await
}

impl Dialog<'_> {
    /// Each one's id and label, and whether it is chosen.
    fn sources(&self) -> Vec<(&str, String, bool)> {
        let catalog = &self.reading.options().catalog;
        let mut sources = Vec::<(&str, _, _)>::new();
        for source in catalog.sources() {
            if sources.iter().all(|(id, ..)| *id != source.id) {
                let is_chosen = self.file.settings.source.as_ref() == Some(&source.id);
                sources.push((source.id.as_str(), source_label(source, catalog), is_chosen));
            }
        }
        sources
    }

    fn has_encoding(&self, name: &str) -> bool {
        self.file.settings.encoding.is_some() && encoding_named(name) == self.file.settings.encoding
    }

    fn has_order(&self, order: &Order) -> bool {
        self.file.settings.date_order == Some(*order)
    }
}

/// With its id where another source has the same title.
pub fn source_label(source: &Source, catalog: &Catalog) -> String {
    let shares_title =
        catalog.sources().any(|other| other.id != source.id && other.title() == source.title());
    if shares_title { format!("{} ({})", source.title(), source.id) } else { source.title().to_owned() }
}

/// Those that its rows are booked in.
pub fn accounts_of(file: &ReadFile, reading: &Reading) -> String {
    if let Some(addition) = &file.addition {
        return addition
            .placement
            .as_ref()
            .map(|placement| placement.accounts.join(", "))
            .unwrap_or_default();
    }
    let is_its = |table: &str| file.tables.iter().any(|own| own.label == table);
    let first = || reading.import().ledger.entries().find(|entry| is_its(entry.file()));
    let named = file.settings.account.as_deref().or_else(|| Some(first()?.account()));
    named.unwrap_or_default().to_owned()
}

pub fn order_label(order: &Order) -> &'static str {
    match order {
        Order::DayFirst => "Day first: 31/12/2024",
        Order::MonthFirst => "Month first: 12/31/2024",
        Order::YearFirst => "Year first: 24/12/31",
    }
}
