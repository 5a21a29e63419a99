//! What a journal has had from earlier files, which the next one must neither repeat nor contradict.

use std::collections::BTreeMap;

use bxp_values::number::{self, DecimalMark};
use serde::{Deserialize, Serialize};

use crate::{Day, Figure};

/// What a book knows of a tracker beyond which activities are new to it.
#[derive(Clone, Debug, Default)]
pub struct Continuation {
    /// The places of the entries that the tracker is now said to have from before the book.
    pub had: Vec<usize>,
    /// The permanent key of each of the ledger's accounts.
    pub account_keys: Vec<String>,
    /// Writing a journal brings it up to date.
    pub journal: JournalState,
}

/// A book stores it with each sync.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct JournalState {
    /// By an account's key, its part of the journal's account names. A rename in the book leaves it as it is.
    pub(super) labels: BTreeMap<String, String>,
    /// The declared accounts, by their usual names.
    pub(super) accounts: BTreeMap<String, String>,
    /// The declared commodities, by their keys.
    pub(super) commodities: BTreeMap<String, String>,
    /// By a security's key, the currency of its lots for which the files name none.
    pub(super) lot_currencies: BTreeMap<String, String>,
    pub(super) openings: Vec<Mark>,
    pub(super) assertions: Vec<Mark>,
}

impl JournalState {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// An amount of one commodity in one account on one day.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Mark {
    /// Its usual name.
    pub account: String,
    /// A currency's code, or a security's key.
    pub unit: String,
    day: String,
    amount: String,
}

impl Mark {
    pub fn new(account: &str, unit: &str, day: Day, amount: Figure) -> Self {
        Self { account: account.into(), unit: unit.into(), day: day.to_string(), amount: amount.to_string() }
    }

    pub fn day(&self) -> Day {
        Day::read(&self.day).unwrap_or_default()
    }

    pub fn amount(&self) -> Figure {
        number::read(&self.amount, DecimalMark::POINT).map_or(Figure::ZERO, Figure)
    }
}
