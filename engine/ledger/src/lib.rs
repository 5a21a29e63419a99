//! Neutral activities: read from a template's rows, then merged, sorted, checked and written for a tracker.

mod activity;
mod balances;
mod batch;
mod currency;
mod entry;
mod figure;
mod findings;
mod listing;
mod merge;
mod moment;
mod order;
mod read;
mod splits;
mod summary;
mod targets;
mod vocabulary;

use std::ops::Range;

pub use activity::Activity;
use balances::Audit;
pub use batch::Batch;
pub use currency::Currency;
pub use entry::Entry;
pub use figure::Figure;
pub use listing::Listing;
pub use moment::{Day, Moment};
pub use read::{Defaults, Row};
pub use summary::{Cash, Check, Holding, KindCount, Merged, Summary, Tally, Unmapped};
pub use targets::{Output, Written, with_suffix};
pub use vocabulary::{Field, Instrument, Kind, Target};

use bxp_values::diagnostic::Diagnostic;
use bxp_values::map::Map;

/// The map, among a template's `maps`, from an ISIN, a broker's symbol or a name to a ticker.
pub const SYMBOL_MAP: &str = "symbols";

/// Where rows came from.
#[derive(Clone, Debug, Default)]
struct Origin {
    file: String,
    template: String,
}

/// The activities of one file, oldest first, and checked against the sums that it states.
#[derive(Clone, Debug, Default)]
pub struct Export {
    origin: Origin,
    batch: Batch,
    checks: Vec<Check>,
}

impl Export {
    /// Also gives what is wrong with the file's rows.
    pub fn new(file: &str, template: &str, mut batch: Batch) -> (Self, Vec<Diagnostic>) {
        let newest_first = order::is_newest_first(&batch);
        let mut findings = std::mem::take(&mut batch.findings);
        let checks = Audit::of(&batch, newest_first).report(&batch.statements, file, &mut findings);
        batch.statements = Vec::new();
        if newest_first {
            order::reverse(&mut batch.activities);
        }
        let origin = Origin { file: file.to_owned(), template: template.to_owned() };
        (
            Self { origin, batch, checks },
            findings.into_diagnostics().map(|finding| finding.in_file(file)).collect(),
        )
    }

    pub fn activity_count(&self) -> usize {
        self.batch.activities.len()
    }
}

/// The activities of any number of files, each once and in order.
#[derive(Debug, Default)]
pub struct Ledger {
    origins: Vec<Origin>,
    batch: Batch,
    /// Indexes of the activities that count.
    order: Vec<u32>,
    listings: Vec<Listing>,
    summary: Summary,
    diagnostics: Vec<Diagnostic>,
}

impl Ledger {
    /// `symbols` maps an ISIN, a broker's symbol or a name to a ticker.
    pub fn new(mut exports: Vec<Export>, symbols: &Map) -> Self {
        exports.sort_by_cached_key(|export| {
            let start = export.batch.activities.iter().map(|activity| activity.moment).min();
            (start, export.origin.file.clone())
        });
        let mut ledger = Self::default();
        for (Export { origin, mut batch, checks }, file) in exports.into_iter().zip(0..) {
            batch.activities.iter_mut().for_each(|activity| activity.file = file);
            ledger.batch.append(&mut batch);
            ledger.origins.push(origin);
            ledger.summary.checks.extend(checks);
        }
        ledger.summary.unreadable = ledger.batch.refused;
        ledger.order = order::chronological(&ledger.batch.activities);
        ledger.summary.merged =
            merge::drop_doubles(&ledger.batch, &ledger.origins, &mut ledger.order, &mut ledger.diagnostics);
        order::number_occurrences(&mut ledger.batch.activities, &ledger.order);
        ledger.diagnostics.extend(merge::repeated_stretches(&ledger.batch, &ledger.origins));
        ledger.listings = listing::resolve(&ledger.batch, symbols);
        ledger.resolve_splits();
        ledger.summarise();
        ledger
    }

    /// Oldest first.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> + DoubleEndedIterator + Clone {
        self.entries_at(0..self.order.len())
    }

    fn entries_at(
        &self,
        places: Range<usize>,
    ) -> impl ExactSizeIterator<Item = Entry<'_>> + DoubleEndedIterator + Clone {
        places.map(|place| {
            order::look_ahead(&self.batch.activities, &self.order, place);
            self.entry(self.order[place])
        })
    }

    fn entry(&self, index: u32) -> Entry<'_> {
        Entry { ledger: self, activity: &self.batch.activities[index as usize] }
    }

    fn activities(&self) -> impl ExactSizeIterator<Item = &Activity> + DoubleEndedIterator + Clone {
        self.entries().map(|entry| entry.activity)
    }
}
