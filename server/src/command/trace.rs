//! The last run, file by file.

use bxp_engine::diagnostic::{Diagnostic, Fallible, Severity};
use bxp_engine::run::{Counts, Replay, RowFailure, RowStatus, Unmatched, Verdict};
use bxp_mcp::proof::{self, Sums, Totals, UnmatchedKind, UnmatchedPage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::run_changes::RunChanges;
use super::{About, Call, Caller, Command, Effect, Refusal};
use crate::workspace::{TracedFile, explained};

const ROWS_LISTED: usize = 50;
const MOST_ROWS_LISTED: usize = 1000;

#[derive(Default, Deserialize, JsonSchema)]
pub struct GetTrace {
    /// How many failed records, and how many unmatched ones, to list in all, and how many holdings. 50 unless given; at most 1000.
    pub limit: Option<usize>,
    /// How many kinds of unmatched record to pass over in each file.
    pub offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Traced {
    /// `null` before any run.
    pub trace: Option<TraceSummary>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TraceSummary {
    pub from_btrace: bool,
    /// Left out while the run is under way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<u8>,
    pub raw_lines: u64,
    pub total_rows_traced: u64,
    pub file_count: usize,
    /// One for each template and input file.
    pub files: Vec<FileSummary>,
    /// What stopped a file from being read, and each failed expression of the listed records.
    pub issues: Vec<String>,
    /// The draft has been edited since the run.
    pub stale: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FileSummary {
    pub template: String,
    pub path: String,
    pub rows_declared: u64,
    pub rows_traced: u64,
    pub prepass_entries: u64,
    pub stats: Stats,
    /// What became of the records.
    pub records: Counts,
    /// How many records each rule took.
    pub taken_by_rule: Vec<u64>,
    /// With a target: activities by kind, net cash, holdings, and the checks against the file's own balances.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub totals: Option<Totals>,
    /// The sums of the output's numbers. With a target: `$amount`, `$fee` and `$tax` by type and currency.
    pub sums: Sums,
    /// How the output differs from that of the run before, if that read this file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<RunChanges>,
    /// Records in which an expression failed, or that drew another warning.
    pub failed_rows: Vec<FailedRow>,
    /// Records that no rule took.
    pub unmatched_rows: Vec<UnmatchedRow>,
    /// The same, by the values that the rules test.
    pub unmatched_groups: Vec<UnmatchedKind>,
    /// Pass it as `offset` for more of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// Failed and unmatched records beyond the limit.
    pub rows_omitted: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Stats {
    pub rows: u64,
    /// Output rows. A file that failed or was cancelled has none.
    pub written: u64,
    /// Failed expressions.
    pub errors: u64,
    pub warnings: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FailedRow {
    pub file_row: u64,
    pub line: u64,
    pub warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UnmatchedRow {
    pub file_row: usize,
    pub line: u64,
    pub fields: Vec<String>,
}

/// Each failed expression, then whatever else the record was warned about.
pub(super) fn row_warnings(failures: &[RowFailure], diagnostics: &[Diagnostic]) -> Vec<String> {
    let failed = failures.iter().map(|RowFailure { error, path, .. }| {
        format!("{}: {} (in {})", error.kind, error.detail, path.last().map_or("", String::as_str))
    });
    let is_other = |finding: &&Diagnostic| {
        finding.severity <= Severity::Warning && failures.iter().all(|failure| failure.path != finding.path)
    };
    failed.chain(diagnostics.iter().filter(is_other).map(|finding| finding.message.clone())).collect()
}

/// Lists records until its allowances are used up.
struct Lister {
    limit: usize,
    offset: usize,
    failed_left: usize,
    unmatched_left: usize,
    issues: Vec<String>,
}

impl Lister {
    fn file(
        &mut self,
        TracedFile { template, report }: &TracedFile,
        changes: Option<RunChanges>,
    ) -> FileSummary {
        let counts = report.counts;
        let warnings =
            report.diagnostics.iter().filter(|finding| finding.severity == Severity::Warning).count();
        let mut summary = FileSummary {
            template: template.clone(),
            path: report.input.clone(),
            rows_declared: 0,
            rows_traced: counts.records,
            prepass_entries: report.pre_pass_values,
            stats: Stats {
                rows: counts.records,
                written: report.rows_out(),
                errors: counts.failures,
                warnings,
            },
            records: counts,
            taken_by_rule: report.taken_by_rule.clone(),
            failed_rows: Vec::new(),
            unmatched_rows: Vec::new(),
            unmatched_groups: Vec::new(),
            next_offset: None,
            totals: report.summary.clone().map(|summary| Totals::of(summary, self.limit)),
            sums: Sums::new(),
            changes,
            rows_omitted: 0,
        };
        if let Some(Err(error)) =
            report.replay.as_ref().map(|replay| self.rows(replay, &report.unmatched, &mut summary))
        {
            self.issues.push(format!("{}: {}", report.input, explained(&error)));
        }
        summary
    }

    fn rows(&mut self, replay: &Replay, tested: &Unmatched, summary: &mut FileSummary) -> Fallible<()> {
        let page = UnmatchedPage::of(replay, tested, self.offset)?;
        (summary.unmatched_groups, summary.next_offset) = (page.kinds, page.next_offset);
        summary.sums = proof::sums(replay)?;
        let mut choose = |left: &mut usize, wanted: fn(&RowStatus) -> bool| {
            let mut all = replay.statuses().iter().enumerate().filter(|(_, status)| wanted(status));
            let chosen: Vec<_> = all.by_ref().take(*left).map(|(index, _)| index).collect();
            *left -= chosen.len();
            summary.rows_omitted += all.count();
            chosen
        };
        let failed =
            choose(&mut self.failed_left, |status| status.warned || status.verdict == Verdict::Failed);
        let unmatched = choose(&mut self.unmatched_left, |status| status.verdict == Verdict::Unmatched);
        for index in failed {
            let Some(row) = replay.detail(index)? else { continue };
            self.issues.extend(row.failures.iter().map(|RowFailure { error, .. }| {
                format!("warning @ locator {}: {} {}", row.offset, error.kind, error.detail)
            }));
            let warnings = row_warnings(&row.failures, &row.diagnostics);
            summary.failed_rows.push(FailedRow { file_row: row.number, line: row.line, warnings });
        }
        let rows = replay.rows(unmatched)?.into_iter();
        summary.unmatched_rows = rows
            .map(|row| UnmatchedRow { file_row: row.index + 1, line: row.line, fields: row.fields })
            .collect();
        Ok(())
    }
}

impl Command for GetTrace {
    const ABOUT: About = About::new(
        "get_trace",
        Effect::Reads,
        "The last run, file by file: counts, sums, balance checks, what changed since the run before, \
         the records that failed, and the records that no rule took.",
    )
    .offered_to(Caller::Agent, "Get the last run's trace")
    .within(60);
    type Reply = Traced;

    async fn run(self, call: &Call) -> Result<Traced, Refusal> {
        let snapshot = call.app.workspace.snapshot();
        let Some(run) = snapshot.last_run_for(call.caller)? else { return Ok(Traced { trace: None }) };
        let limit = self.limit.unwrap_or(ROWS_LISTED).min(MOST_ROWS_LISTED);
        let errors = run.diagnostics().filter(|finding| finding.is_error()).map(Diagnostic::to_string);
        let mut lister = Lister {
            limit,
            offset: self.offset.unwrap_or(0),
            failed_left: limit,
            unmatched_left: limit,
            issues: errors.collect(),
        };
        let files: Vec<_> = run
            .files()
            .iter()
            .map(|file| lister.file(file, RunChanges::of(file, &snapshot, call.caller)))
            .collect();
        let rows: u64 = files.iter().map(|file| file.rows_traced).sum();
        let trace = TraceSummary {
            from_btrace: true,
            exit_code: run.report().map(|report| report.exit_code()),
            // One event for each row, one at each end of a file, and one for the run.
            raw_lines: rows + 2 * files.len() as u64 + 1,
            total_rows_traced: rows,
            file_count: files.len(),
            files,
            issues: lister.issues,
            stale: run.draft.text != snapshot.draft.text,
        };
        Ok(Traced { trace: Some(trace) })
    }
}
