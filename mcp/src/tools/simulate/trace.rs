//! What became of each record: exact counts, and the first few of each kind.

use bxp_engine::diagnostic::Severity;
use bxp_engine::run::{Counts, Event, Report, RowDetail};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Default, Serialize, JsonSchema)]
pub struct Trace {
    /// false if the config has errors, so that nothing ran.
    available: bool,
    #[serde(flatten)]
    rows: Option<RecordFates>,
    #[serde(skip)]
    pub limit: usize,
    #[serde(skip)]
    file: String,
    /// The rows that the file at hand has written. It is exact for as long as the sample has room.
    #[serde(skip)]
    written: usize,
}

#[derive(Default, Serialize, JsonSchema)]
struct RecordFates {
    source_rows: u64,
    written_rows: u64,
    /// Failed expressions.
    errors: u64,
    /// Other warnings about the files.
    warnings: usize,
    /// Records that wrote no row.
    filtered: Sampled<Filtered>,
    row_errors: Sampled<RowError>,
    output_rows: Sampled<Written>,
    prepass_entries: u64,
    counts: Counts,
    /// How many records each of row_rules took.
    taken_by_rule: Vec<u64>,
}

#[derive(Serialize, JsonSchema)]
struct Sampled<T> {
    count: u64,
    sample: Vec<Placed<T>>,
}

impl<T> Default for Sampled<T> {
    fn default() -> Self {
        Self { count: 0, sample: Vec::new() }
    }
}

#[derive(Serialize, JsonSchema)]
struct Placed<T> {
    /// Only when there are several inputs.
    #[serde(skip_serializing_if = "String::is_empty")]
    file: String,
    /// The line in the input, from 1.
    input_row: u64,
    source_offset: u64,
    #[serde(flatten)]
    entry: T,
}

#[derive(Serialize, JsonSchema)]
struct Filtered {
    /// rule_skip, merged, no_rule_match or date_filter_from_filename.
    reason: &'static str,
    /// The rule's `skip`.
    #[serde(skip_serializing_if = "Option::is_none")]
    skip: Option<String>,
    /// The line of the record that it was merged into.
    #[serde(skip_serializing_if = "Option::is_none")]
    merged_into: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
struct RowError {
    variable: String,
    kind: String,
    detail: String,
    /// The key of the template under which the expression stands.
    origin: String,
}

#[derive(Serialize, JsonSchema)]
struct Written {
    /// Among the rows of its input, from 0.
    output_idx: usize,
    /// From 0, or -1 in a template without rules.
    rule: i64,
    /// The row's $action, or else its $type.
    action: String,
}

impl<T> Sampled<T> {
    fn add(&mut self, entries: impl IntoIterator<Item = T>, row: &RowDetail, file: &str, limit: usize) {
        let placed =
            |entry| Placed { file: file.to_owned(), input_row: row.line, source_offset: row.offset, entry };
        self.sample.extend(entries.into_iter().take(limit - self.sample.len()).map(placed));
    }

    fn finish(self, count: u64, names_files: bool) -> Self {
        let unnamed = |placed| if names_files { placed } else { Placed { file: String::new(), ..placed } };
        Self { count, sample: self.sample.into_iter().map(unnamed).collect() }
    }
}

impl Trace {
    pub fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    pub fn observe(&mut self, event: Event<'_>) {
        match event {
            Event::FileStarted { file, .. } => (self.file, self.written) = (file.to_owned(), 0),
            Event::Record(row) => self.sample(row),
            _ => {}
        }
    }

    fn sample(&mut self, row: &RowDetail) {
        let RecordFates { filtered, row_errors, output_rows, .. } = self.rows.get_or_insert_default();
        let reason = row.status.verdict.filtered_reason();
        filtered.add(
            reason.map(|reason| Filtered {
                reason,
                skip: row.skip_reason.clone(),
                merged_into: row.merged_into,
            }),
            row,
            &self.file,
            self.limit,
        );

        let failures =
            row.failures.iter().filter(|failure| failure.severity != Severity::Note).map(|failure| {
                RowError {
                    variable: failure.path.last().cloned().unwrap_or_default(),
                    kind: failure.error.kind.to_string(),
                    detail: failure.error.detail.clone(),
                    origin: failure.path.get(2).cloned().unwrap_or_default(),
                }
            });
        row_errors.add(failures, row, &self.file, self.limit);

        let written = (0..row.outputs.len()).map(|index| Written {
            output_idx: self.written + index,
            rule: row.matched_rule.map_or(-1, |rule| rule as i64),
            action: ["$action", "$type"]
                .into_iter()
                .find_map(|name| value(row, index, name))
                .unwrap_or_default(),
        });
        output_rows.add(written, row, &self.file, self.limit);
        self.written += row.outputs.len();
    }

    pub fn finish(self, report: &Report) -> Self {
        let Some(template) = report.templates.first() else { return Self::new(self.limit) };
        let (files, counts, sampled) = (&template.files, template.counts(), self.rows.unwrap_or_default());
        let rules = files.iter().map(|file| file.taken_by_rule.len()).max().unwrap_or_default();
        let warnings = template.all_diagnostics().filter(|finding| finding.severity == Severity::Warning);
        let rows = RecordFates {
            source_rows: counts.records,
            written_rows: counts.rows,
            errors: counts.failures,
            warnings: warnings.filter(|finding| !finding.code.as_str().starts_with("expr.")).count(),
            filtered: sampled.filtered.finish(counts.records - counts.written, files.len() > 1),
            row_errors: sampled.row_errors.finish(counts.failures, files.len() > 1),
            output_rows: sampled.output_rows.finish(counts.rows, files.len() > 1),
            prepass_entries: files.iter().map(|file| file.pre_pass_values).sum(),
            counts,
            taken_by_rule: (0..rules)
                .map(|rule| files.iter().filter_map(|file| file.taken_by_rule.get(rule)).sum())
                .collect(),
        };
        Self { available: true, rows: Some(rows), ..Self::new(self.limit) }
    }
}

/// A variable's value in the record's output row at `index`.
fn value(row: &RowDetail, index: usize, name: &str) -> Option<String> {
    let overrides = row.overrides.iter().filter(|set| set.row == index).map(|set| &set.variable);
    overrides.chain(&row.variables).find(|variable| variable.name == name)?.evaluation.result.clone().ok()
}
