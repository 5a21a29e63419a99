//! What a run did, as data.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Replay, Unmatched};
use crate::diagnostic::{Diagnostic, exit_code};
use crate::ledger::Summary;
use crate::source::Content;

/// What became of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Written,
    WrittenSeveral,
    /// Its rows make no activities.
    Refused,
    /// Another record of its group books it.
    Merged,
    OutsideDates,
    Skipped,
    Unmatched,
    /// It stopped the conversion of its file. Only a [`Replay`] has it, and no count does.
    Failed,
}

impl Verdict {
    /// Those that are counted.
    pub const ALL: [Self; 7] = [
        Self::Written,
        Self::WrittenSeveral,
        Self::Refused,
        Self::Merged,
        Self::OutsideDates,
        Self::Skipped,
        Self::Unmatched,
    ];

    pub fn is_written(self) -> bool {
        matches!(self, Self::Written | Self::WrittenSeveral)
    }

    /// Why no row was written, in the words that agents know.
    pub fn filtered_reason(self) -> Option<&'static str> {
        match self {
            Self::Written | Self::WrittenSeveral => None,
            Self::Refused => Some("no_activity"),
            Self::Merged => Some("merged"),
            Self::OutsideDates => Some("date_filter_from_filename"),
            Self::Skipped => Some("rule_skip"),
            Self::Unmatched => Some("no_rule_match"),
            Self::Failed => Some("fatal_error"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct RowStatus {
    pub verdict: Verdict,
    /// An expression failed, or the record drew another warning.
    pub warned: bool,
}

/// `records` is always the sum of the counts below it, up to `rows`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Counts {
    pub records: u64,
    /// Records that gave at least one row.
    pub written: u64,
    /// Records whose rows make no activities.
    #[serde(skip_serializing_if = "is_zero")]
    #[schemars(default)]
    pub refused: u64,
    /// Records that were merged into the lead of their group.
    #[serde(skip_serializing_if = "is_zero")]
    #[schemars(default)]
    pub merged: u64,
    /// Records whose rule has no rows.
    pub skipped: u64,
    pub unmatched: u64,
    pub outside_dates: u64,
    /// Output rows.
    pub rows: u64,
    /// Expressions that failed with a warning.
    pub failures: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Counts {
    pub(super) fn add_records(&mut self, verdict: Verdict, count: u64) {
        self.records += count;
        *match verdict {
            Verdict::Written | Verdict::WrittenSeveral => &mut self.written,
            Verdict::Refused => &mut self.refused,
            Verdict::Merged => &mut self.merged,
            Verdict::OutsideDates => &mut self.outside_dates,
            Verdict::Skipped => &mut self.skipped,
            // A record that fails is never counted.
            Verdict::Unmatched | Verdict::Failed => &mut self.unmatched,
        } += count;
    }
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.records += other.records;
        self.written += other.written;
        self.refused += other.refused;
        self.merged += other.merged;
        self.skipped += other.skipped;
        self.unmatched += other.unmatched;
        self.outside_dates += other.outside_dates;
        self.rows += other.rows;
        self.failures += other.failures;
    }
}

impl std::iter::Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        let mut sum = Self::default();
        counts.for_each(|counts| sum += counts);
        sum
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { records, written, skipped, unmatched, outside_dates, rows, .. } = self;
        let refused = if self.refused > 0 { format!(" + {} left out", self.refused) } else { String::new() };
        let merged = if self.merged > 0 { format!(" + {} merged", self.merged) } else { String::new() };
        write!(
            f,
            "records: {records} read = {written} written{merged}{refused} + {skipped} skipped by a rule + {unmatched} matched no rule \
             + {outside_dates} outside the dates; {rows} rows out"
        )
    }
}

/// A finished output. In a dry run it is one that would have been written.
#[derive(Clone, Debug)]
pub struct Output {
    pub path: PathBuf,
    pub rows: u64,
    /// Its bytes, with [`super::Storage::Memory`].
    pub content: Option<Content>,
}

#[derive(Clone, Default)]
pub struct FileReport {
    /// The input as messages show it, with its folder.
    pub input: String,
    pub counts: Counts,
    /// How many records each rule took.
    pub taken_by_rule: Vec<u64>,
    pub unmatched: Unmatched,
    pub pre_pass_values: u64,
    /// Only a sample of the file was read.
    pub is_partial: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// Empty after an error.
    pub outputs: Vec<Output>,
    /// With a target.
    pub summary: Option<Summary>,
    /// With `keep_rows`. After an error it has the records up to it.
    pub replay: Option<Arc<Replay>>,
}

impl FileReport {
    pub fn failed(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The rows that reach an output. A file that fails gives none, however many it had converted.
    pub fn rows_out(&self) -> u64 {
        if self.failed() { 0 } else { self.counts.rows }
    }
}

#[derive(Clone, Default)]
pub struct TemplateReport {
    pub id: String,
    /// Without those that `fresh` skipped.
    pub files: Vec<FileReport>,
    pub combined: Vec<Output>,
    /// Of the combined output, with a target.
    pub summary: Option<Summary>,
    /// About the template as a whole.
    pub diagnostics: Vec<Diagnostic>,
    pub elapsed: Duration,
}

impl TemplateReport {
    pub fn counts(&self) -> Counts {
        self.files.iter().map(|file| file.counts).sum()
    }

    pub fn all_diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.files.iter().flat_map(|file| &file.diagnostics).chain(&self.diagnostics)
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Output> {
        self.files.iter().flat_map(|file| &file.outputs).chain(&self.combined)
    }
}

#[derive(Clone, Default)]
pub struct Report {
    /// About archives, workbooks and the run as a whole.
    pub diagnostics: Vec<Diagnostic>,
    pub templates: Vec<TemplateReport>,
    pub cancelled: bool,
    pub elapsed: Duration,
}

impl Report {
    pub fn counts(&self) -> Counts {
        self.templates.iter().map(TemplateReport::counts).sum()
    }

    pub fn all_diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().chain(self.templates.iter().flat_map(TemplateReport::all_diagnostics))
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Output> {
        self.templates.iter().flat_map(TemplateReport::outputs)
    }

    /// See [`FileReport::rows_out`].
    pub fn rows_out(&self) -> u64 {
        self.templates.iter().flat_map(|template| &template.files).map(FileReport::rows_out).sum()
    }

    /// 1 after an error or when cancelled, else 2 after a warning, else 0.
    pub fn exit_code(&self) -> u8 {
        if self.cancelled { 1 } else { exit_code(self.all_diagnostics()) }
    }
}
