//! Where each account of a book stands.

use schemars::JsonSchema;
use serde::Serialize;

use super::difference::{self, Change};
use super::{Book, History, PastDelivery};
use crate::diagnostic::{Diagnostic, Fallible, Severity};
use crate::ledger::{Cash, Gap, Holding, Period, Target, Unmapped};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Status {
    /// By name. Their figures are never added up.
    pub accounts: Vec<AccountStatus>,
    /// Those that have had a sync.
    pub trackers: Vec<TrackerStatus>,
    /// Securities whose ticker the files do not settle.
    pub unmapped: Vec<Unmapped>,
    /// The warnings and errors that are about no one account.
    pub findings: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct AccountStatus {
    pub key: String,
    pub name: String,
    pub number: String,
    pub source: String,
    /// Their paths within the book.
    pub exports: Vec<String>,
    pub activities: u64,
    pub periods: Vec<Period>,
    pub gaps: Vec<Gap>,
    pub cash: Vec<Cash>,
    pub holdings: Vec<Holding>,
    /// Its warnings and errors.
    pub findings: Vec<Diagnostic>,
    /// For each tracker, how many activities it has not had.
    pub waiting: std::collections::BTreeMap<String, usize>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TrackerStatus {
    /// That of its last sync.
    pub target: Target,
    pub waiting: usize,
    pub changes: Vec<Change>,
    pub deliveries: Vec<PastDelivery>,
}

impl Book {
    pub fn status(&self, history: &History) -> Fallible<Status> {
        let mut status = history.status();
        let mut trackers = Target::ALL.to_vec();
        trackers.dedup_by_key(|target| target.tracker());
        let mut now = None;
        for tracker in trackers {
            let deliveries = self.deliveries(tracker)?;
            let Some(last) = deliveries.past.last() else { continue };
            let (target, now) = (
                Target::from_name(&last.target).unwrap_or(tracker),
                now.get_or_insert_with(|| history.rows()),
            );
            let difference = difference::compare(&deliveries.rows, now, target);
            let waiting: Vec<_> = difference
                .new
                .iter()
                .map(|&place| &now[place])
                .filter(|row| row.is_booked_by(target))
                .collect();
            for account in &mut status.accounts {
                account.waiting.insert(
                    target.tracker().to_owned(),
                    waiting.iter().filter(|row| row.account == account.key).count(),
                );
            }
            // The rows of an export that cannot be read are not gone.
            let changed = if history.import.failed() { &[] } else { &difference.changed[..] };
            let changes = difference::describe(changed, &deliveries.rows, now, history);
            status.trackers.push(TrackerStatus {
                target,
                waiting: waiting.len(),
                changes,
                deliveries: deliveries.past,
            });
        }
        Ok(status)
    }

    /// Whether the file at this path within the book is that of a sync.
    pub fn has_written(&self, path: &str) -> Fallible<bool> {
        let folder = path.split('/').nth(1);
        let Some(&target) = Target::ALL.iter().find(|target| Some(target.tracker()) == folder) else {
            return Ok(false);
        };
        Ok(self.deliveries(target)?.past.iter().flat_map(|past| &past.files).any(|file| file == path))
    }
}

impl History {
    /// Without the trackers.
    pub fn status(&self) -> Status {
        let summary = self.import.ledger.summary();
        let mut accounts: Vec<_> = (self.accounts.iter())
            .map(|account| {
                let covered = summary.accounts.iter().find(|it| it.name == account.name);
                let exports = self.exports.iter().filter(|export| export.account == account.key);
                AccountStatus {
                    key: account.key.clone(),
                    name: account.name.clone(),
                    number: account.stated.number.clone(),
                    source: account.settings.source.clone().unwrap_or_default(),
                    exports: exports.map(|export| export.input.label.clone()).collect(),
                    activities: covered.map_or(0, |it| it.activities),
                    periods: covered.map(|it| it.periods.clone()).unwrap_or_default(),
                    gaps: covered.map(|it| it.gaps.clone()).unwrap_or_default(),
                    cash: summary.cash_of(&account.name).cloned().collect(),
                    holdings: summary.holdings_of(&account.name).cloned().collect(),
                    ..AccountStatus::default()
                }
            })
            .filter(|account| account.activities > 0 || !account.exports.is_empty())
            .collect();
        accounts.sort_by_key(|account| account.name.to_lowercase());
        let mut findings = Vec::new();
        for finding in self.findings().filter(|finding| finding.severity != Severity::Note).cloned() {
            let folder = finding.file.as_deref().and_then(|path| path.split('/').nth(1));
            match accounts.iter_mut().find(|account| Some(account.key.as_str()) == folder) {
                Some(account) => account.findings.push(finding),
                None => findings.push(finding),
            }
        }
        Status { accounts, trackers: Vec::new(), unmapped: summary.unmapped.clone(), findings }
    }
}

impl Status {
    pub fn all_findings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.accounts.iter().flat_map(|account| &account.findings).chain(&self.findings)
    }
}
