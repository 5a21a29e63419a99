//! The statuses of a row.

use bxp_engine::run::{FileReport, RowStatus, Verdict};

#[derive(Clone, Copy)]
pub struct Status {
    /// Its name in a filter, and its class.
    pub name: &'static str,
    pub icon: &'static str,
    pub label: &'static str,
    pub meaning: &'static str,
    /// `None` is the warning, which a row has beside its verdict.
    pub verdict: Option<Verdict>,
}

/// Those of one file's rows.
#[derive(Clone, Copy)]
pub struct Statuses(pub &'static [Status]);

const USUAL: [Status; 9] = [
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
        name: "merged",
        icon: "row-merged",
        label: "merged",
        meaning: "Merged into another record of its group",
        verdict: Some(Verdict::Merged),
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
    Status {
        name: "refused",
        icon: "warning",
        label: "left out",
        meaning: "Left out: its rows make no activity",
        verdict: Some(Verdict::Refused),
    },
    Status {
        name: "fatal",
        icon: "error",
        label: "fatal",
        meaning: "Fatal: the conversion stopped here",
        verdict: Some(Verdict::Failed),
    },
];

/// For a file that failed or was cancelled, of which nothing is written.
const UNWRITTEN: [Status; USUAL.len()] = {
    let mut all = USUAL;
    all[0] = Status {
        name: "unwritten",
        icon: "close",
        label: "not written",
        meaning: "Converted, but its file was not written",
        ..all[0]
    };
    all[1] = Status {
        name: "unwritten-several",
        label: "several, not written",
        meaning: "Converted to several rows, but its file was not written",
        ..all[1]
    };
    all
};

impl Status {
    pub fn holds_for(&self, row: RowStatus) -> bool {
        self.verdict.map_or(row.warned, |verdict| verdict == row.verdict)
    }

    /// Whether the filter offers it only where a row has it.
    pub fn is_rare(&self) -> bool {
        matches!(self.verdict, Some(Verdict::Merged | Verdict::Refused | Verdict::Failed))
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        USUAL.iter().chain(&UNWRITTEN).find(|status| status.name == name)
    }
}

impl Statuses {
    pub fn in_file(report: &FileReport) -> Self {
        Self(if report.failed() { &UNWRITTEN } else { &USUAL })
    }

    /// The one that a row shows: a warning comes before its verdict.
    pub fn of(self, row: RowStatus) -> &'static Status {
        self.0.iter().rfind(|status| status.holds_for(row)).unwrap_or(&self.0[0])
    }

    pub fn verdict_of(self, row: RowStatus) -> &'static Status {
        self.of(RowStatus { warned: false, ..row })
    }
}
