//! Neutral activities: read from a template's rows, then merged, sorted, checked and written for a tracker.

mod accounts;
mod actions;
mod activity;
mod balances;
mod batch;
mod categories;
mod coverage;
mod currency;
mod entry;
mod figure;
mod findings;
mod identity;
mod keeping;
mod legs;
mod listing;
mod merge;
mod moment;
mod order;
mod positions;
mod read;
mod slim;
mod summary;
mod targets;
mod text;
mod transfers;
mod vocabulary;

use std::ops::Range;

pub use accounts::Account;
pub use activity::{Activity, Particulars};
use balances::Audit;
pub use batch::Batch;
pub use categories::{Bookkeeping, CATEGORY_MAP, JOURNAL_ACCOUNT_MAP, Payee, TRANSFER_LABEL};
pub use coverage::StatedBalance;
pub use currency::Currency;
pub use entry::Entry;
pub use figure::Figure;
use foldhash::HashMap;
pub use keeping::{Assignment, Evidence};
pub use listing::Listing;
use merge::Double;
pub use moment::{Day, Moment};
pub use read::{Defaults, YieldedRow};
pub use summary::{
    AccountSummary, BrokerBalance, Cash, Check, Gap, Holding, KindCount, Merged, Period, Summary, Tally,
    Unmapped,
};
pub use targets::{
    Continuation, Drain, JournalState, Output, Target, TargetOptions, Written, is_untouched_journal,
    with_suffix,
};
pub use vocabulary::{Field, Instrument, Kind, NumberFormat};

use bxp_values::diagnostic::Diagnostic;
use bxp_values::map::Map;

/// The map, among a template's `maps`, from an ISIN, a broker's symbol or a name to a ticker.
pub const SYMBOL_MAP: &str = "symbols";

/// Where rows came from.
#[derive(Clone, Debug, Default)]
struct Origin {
    file: String,
    template: String,
    /// `None` without activities.
    days: Option<Period>,
    /// A hash of its bytes, if a book keeps it.
    identity: u64,
    /// Of two exports that end on one day, the one with the higher rank was made later.
    rank: u32,
    /// The user has named its account.
    is_account_given: bool,
}

impl Origin {
    fn recency(&self) -> impl Ord {
        (self.days.map(|days| days.last), self.rank)
    }
}

/// The activities of one file, oldest first, and checked against the sums that it states.
#[derive(Clone, Debug, Default)]
pub struct Export {
    origin: Origin,
    batch: Batch,
    checks: Vec<Check>,
    balances: Vec<StatedBalance>,
}

impl Export {
    /// Also gives what is wrong with the file's rows.
    pub fn new(file: &str, template: &str, mut batch: Batch) -> (Self, Vec<Diagnostic>) {
        let direction = order::is_newest_first(&batch);
        let newest_first = direction == Some(true);
        let mut findings = std::mem::take(&mut batch.findings);
        let mut audit = Audit::of(&batch, newest_first);
        let checks = audit.report(&batch.statements, file, &mut findings);
        let remarks = audit.remarks(batch.expects_balances);
        let mut balances = audit.stated_balances();
        if direction.is_none() {
            // A hold or a merged fee may have come before the only balance, or after it.
            let mut backwards = Audit::of(&batch, true);
            backwards.report(&batch.statements, file, &mut Default::default());
            let others = backwards.stated_balances();
            balances.retain(|balance| others.contains(balance));
        }
        (batch.statements, batch.merged_cash) = Default::default();
        if newest_first {
            order::reverse(&mut batch.activities);
        }
        let days = || batch.activities.iter().map(|activity| activity.moment.day);
        let days = days().min().zip(days().max()).map(|(first, last)| Period { first, last });
        let origin =
            Origin { file: file.to_owned(), template: template.to_owned(), days, ..Origin::default() };
        (
            Self { origin, batch, checks, balances },
            findings.into_diagnostics().chain(remarks).map(|finding| finding.in_file(file)).collect(),
        )
    }

    /// Says that the user chose the account's name, which then gets no number after it.
    pub fn keep_account_name(&mut self) {
        self.origin.is_account_given = true;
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
    /// The activities that do not count, each with one that stands for it.
    doubles: Vec<Double>,
    listings: Vec<Listing>,
    balances: Vec<StatedBalance>,
    /// These three go by the index of an activity: see [`Entry`].
    partners: HashMap<u32, u32>,
    costs: HashMap<u32, (Figure, Currency)>,
    held_before_splits: HashMap<u32, Figure>,
    transfers: transfers::Transfers,
    rules: categories::Rules,
    journal_accounts: Map,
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
        exports.into_iter().for_each(|export| ledger.add(export));
        ledger.summary.unreadable = ledger.batch.refused;
        ledger.settle_accounts();
        ledger.order = order::chronological(&ledger.batch.activities);
        ledger.merge_exports();
        ledger.identify(symbols);
        ledger.merge_reports();
        ledger.report_doubles();
        order::number_occurrences(&mut ledger.batch.activities, &ledger.order);
        ledger.diagnostics.extend(merge::repeated_stretches(&ledger.batch, &ledger.origins));
        let coverage = ledger.coverage();
        order::put_purchases_first(&ledger.batch, &mut ledger.order);
        let successors = ledger.settle_actions();
        ledger.tell_namesakes_apart(&successors);
        ledger.link_exchanges();
        ledger.link_transfers();
        ledger.check_positions();
        ledger.check_arrivals();
        ledger.summarise(coverage);
        ledger
    }

    fn add(&mut self, Export { origin, mut batch, checks, mut balances }: Export) {
        let file = self.origins.len() as u32;
        batch.activities.iter_mut().for_each(|activity| activity.file = file);
        batch.positions.iter_mut().for_each(|position| position.file = file);
        let accounts: Vec<_> = batch.accounts.iter().cloned().collect();
        self.batch.append(&mut batch);
        for balance in &mut balances {
            let Account { name, number } = &accounts[balance.account as usize];
            (balance.file, balance.account) = (file, self.batch.account(name, number));
        }
        self.balances.extend(balances);
        self.origins.push(origin);
        self.summary.checks.extend(checks);
    }

    pub fn accounts(&self) -> impl ExactSizeIterator<Item = &Account> {
        self.batch.accounts.iter()
    }

    /// What the files come to, before a target has left anything out.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// About the ledger as a whole.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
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
        Entry { ledger: self, activity: &self.batch.activities[index as usize], index, is_alone: false }
    }
}
