//! Watching and stopping a run while it goes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::{DateRange, FileReport, RowDetail, TemplateReport};
use crate::config::Template;
use crate::diagnostic::Diagnostic;

/// Called in order, one event at a time, though not always on the same thread.
pub type Observer<'a> = dyn Fn(Event<'_>) + Sync + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Archives,
    Workbooks,
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    StageStarted(Stage),
    Unpacked {
        archive: &'a str,
        members: usize,
    },
    WorkbookOpened {
        workbook: &'a str,
    },
    StageFinished {
        diagnostics: &'a [Diagnostic],
        elapsed: Duration,
    },
    TemplateStarted(&'a Template),
    NoInputs {
        template: &'a Template,
        folder: &'a str,
    },
    /// Its output exists, and the run is `fresh`. It is still converted if the combined file needs it.
    Skipped {
        file: &'a str,
        for_combined: bool,
    },
    FileStarted {
        file: &'a str,
        range: Option<&'a DateRange>,
    },
    Record(&'a RowDetail),
    FileFinished(&'a FileReport),
    TemplateFinished(&'a TemplateReport),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    None,
    /// Records that matched no rule, or in which an expression failed.
    Problems,
    /// The first so many records of each status, and of those with a failure, in each file.
    Samples(usize),
    All,
}

#[derive(Debug, Default)]
pub struct Control {
    pub(super) cancelled: Arc<AtomicBool>,
    bytes_read: AtomicU64,
    bytes_expected: AtomicU64,
    records: AtomicU64,
    rows: AtomicU64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Of the current file, counting each pass over it.
    pub bytes_read: u64,
    /// 0 if it is not known.
    pub bytes_expected: u64,
    /// Of the whole run.
    pub records: u64,
    pub rows: u64,
}

impl Control {
    /// Stops within one block. Finished outputs stay; the one under way is not written.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Setting it cancels the run, which is all that a signal handler can do.
    pub fn cancel_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.cancelled)
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn progress(&self) -> Progress {
        Progress {
            bytes_read: self.bytes_read.load(Relaxed),
            bytes_expected: self.bytes_expected.load(Relaxed),
            records: self.records.load(Relaxed),
            rows: self.rows.load(Relaxed),
        }
    }

    /// For a further look at a file, which is cancelled with the run but is no part of its progress.
    pub(super) fn uncounted(&self) -> Self {
        Self { cancelled: self.cancel_flag(), ..Self::default() }
    }

    pub(super) fn start_file(&self, bytes: u64) {
        self.bytes_read.store(0, Relaxed);
        self.bytes_expected.store(bytes, Relaxed);
    }

    pub(super) fn advance(&self, bytes: usize, records: u64, rows: u64) {
        self.bytes_read.fetch_add(bytes as u64, Relaxed);
        self.records.fetch_add(records, Relaxed);
        self.rows.fetch_add(rows, Relaxed);
    }
}
