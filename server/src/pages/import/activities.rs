//! One page of an import's activities.

use bxp_engine::ledger::{Entry, Kind, Ledger};

const PAGE_ROWS: usize = 50;

pub struct Activities<'a> {
    pub entries: Vec<Entry<'a>>,
    /// Only this kind is listed.
    pub kind: Option<Kind>,
    /// From 1.
    pub page: usize,
    pub pages: usize,
}

impl<'a> Activities<'a> {
    /// A page past the end is the last, and a kind that the files lack is all kinds.
    pub fn of(ledger: &'a Ledger, kind: Option<Kind>, page: usize) -> Self {
        let kind = kind.filter(|kind| ledger.entries().any(|entry| entry.kind == *kind));
        let listed = ledger.entries().filter(|entry| kind.is_none_or(|kind| entry.kind == kind));
        let pages = listed.clone().count().div_ceil(PAGE_ROWS).max(1);
        let page = page.clamp(1, pages);
        Self { entries: listed.skip((page - 1) * PAGE_ROWS).take(PAGE_ROWS).collect(), kind, page, pages }
    }

    pub fn lists(&self, kind: &Kind) -> bool {
        self.kind == Some(*kind)
    }
}
