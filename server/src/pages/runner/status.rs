//! The six statuses of a row.

use bxp_engine::run::{RowStatus, Verdict};

pub struct Status {
    /// Its name in a filter, and its class.
    pub name: &'static str,
    pub icon: &'static str,
    pub label: &'static str,
    pub meaning: &'static str,
    /// `None` is the warning, which a row has beside its verdict.
    pub verdict: Option<Verdict>,
}

pub const STATUSES: [Status; 6] = [
    Status {
        name: "written",
        icon: "ok",
        label: "written",
        meaning: "Written",
        verdict: Some(Verdict::Written),
    },
    Status {
        name: "several",
        icon: "row-several",
        label: "several rows",
        meaning: "Written as several rows",
        verdict: Some(Verdict::WrittenSeveral),
    },
    Status {
        name: "outside",
        icon: "row-outside",
        label: "outside dates",
        meaning: "Filtered by the file name's date range",
        verdict: Some(Verdict::OutsideDates),
    },
    Status {
        name: "skipped",
        icon: "row-skipped",
        label: "skipped",
        meaning: "Skipped by a rule with no rows",
        verdict: Some(Verdict::Skipped),
    },
    Status {
        name: "unmatched",
        icon: "row-unmatched",
        label: "no rule",
        meaning: "No rule matched",
        verdict: Some(Verdict::Unmatched),
    },
    Status {
        name: "warned",
        icon: "warning",
        label: "warning",
        meaning: "Warning: an expression or a check failed",
        verdict: None,
    },
];

impl Status {
    pub fn holds_for(&self, row: RowStatus) -> bool {
        self.verdict.map_or(row.warned, |verdict| verdict == row.verdict)
    }

    /// The one that a row shows: a warning comes before its verdict.
    pub fn of(row: RowStatus) -> &'static Self {
        STATUSES.iter().rfind(|status| status.holds_for(row)).unwrap_or(&STATUSES[0])
    }

    pub fn verdict_of(row: RowStatus) -> &'static Self {
        Self::of(RowStatus { warned: false, ..row })
    }
}
