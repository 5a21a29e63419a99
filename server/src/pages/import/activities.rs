//! One page of the activities.

use std::collections::BTreeMap;

use bxp_engine::ledger::{Entry, Kind, Ledger};
use serde::Deserialize;

const PAGE_ROWS: usize = 50;

/// Which activities a page wants listed.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Place {
    page: usize,
    kind: String,
    /// Its name.
    account: String,
    /// `all`, or only those that the tracker has not had.
    scope: String,
}

pub struct Activities<'a> {
    pub entries: Vec<Entry<'a>>,
    /// Only this kind is listed.
    pub kind: Option<Kind>,
    /// Empty is all of them.
    pub account: String,
    pub is_new_only: bool,
    /// How many there are of each kind, before one is chosen.
    pub kinds: BTreeMap<Kind, usize>,
    /// From 1.
    pub page: usize,
    pub pages: usize,
}

impl<'a> Activities<'a> {
    /// A page past the end is the last, and a kind or an account that the files lack is all of them.
    pub fn of(ledger: &'a Ledger, new: Option<&[usize]>, place: Place) -> Self {
        let new = new.filter(|_| place.scope != "all");
        let mut entries: Vec<_> = match new {
            Some(new) => new.iter().filter_map(|&place| ledger.entry_at(place)).collect(),
            None => ledger.entries().collect(),
        };
        let account = Some(place.account).filter(|name| ledger.accounts().any(|known| known.name == *name));
        entries.retain(|entry| account.as_ref().is_none_or(|name| entry.account() == name));
        let mut kinds = BTreeMap::new();
        entries.iter().for_each(|entry| *kinds.entry(entry.kind).or_default() += 1);
        let kind = Kind::from_name(&place.kind).filter(|kind| kinds.contains_key(kind));
        entries.retain(|entry| kind.is_none_or(|kind| entry.kind == kind));
        let pages = entries.len().div_ceil(PAGE_ROWS).max(1);
        let page = place.page.clamp(1, pages);
        let entries = entries.into_iter().skip((page - 1) * PAGE_ROWS).take(PAGE_ROWS).collect();
        Self {
            entries,
            kind,
            account: account.unwrap_or_default(),
            is_new_only: new.is_some(),
            kinds,
            page,
            pages,
        }
    }

    pub fn lists(&self, kind: &Kind) -> bool {
        self.kind == Some(*kind)
    }

    pub fn count(&self) -> usize {
        self.kinds.values().sum()
    }
}
