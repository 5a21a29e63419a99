//! An output beside the one that was wanted, cell by cell.

use std::cmp::Ordering::{Greater, Less};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bxp_engine::config::{FileType, Template};
use bxp_engine::csv::{DELIMITERS, Dialect};
use bxp_engine::run::Report;
use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use similar::{Algorithm, DiffTag};

use super::outputs;

/// After this, what is left is compared by position, and not searched for inserted or dropped rows.
const ALIGNING_TIME: Duration = Duration::from_secs(2);
const ROWS_LOOKED_AHEAD: usize = 8;

#[derive(Default, Serialize, JsonSchema)]
pub struct Comparison {
    /// The same columns and cells, in the same order. Quotes and line ends do not count.
    equal: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    file: String,
    /// Only if they differ. Cells are then compared in the columns that both have.
    #[serde(skip_serializing_if = "Option::is_none")]
    headers: Option<Headers>,
    count: usize,
    differences: Vec<Difference>,
    /// Why nothing could be compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Headers {
    expected: Vec<String>,
    actual: Vec<String>,
}

/// Rows count from 1, after the header.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Difference {
    Cell { row: usize, expected_row: usize, column: String, expected: String, actual: String },
    MissingRow { expected_row: usize, expected: Vec<String> },
    ExtraRow { row: usize, actual: Vec<String> },
}

struct Table {
    headers: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Comparison {
    pub fn of(
        expected: &str,
        file: Option<&str>,
        report: &Report,
        template: Option<&Arc<Template>>,
        limit: usize,
    ) -> Self {
        let combined = report.templates.iter().flat_map(|template| &template.combined);
        let output = combined
            .chain(report.outputs())
            .find(|output| file.is_none_or(|file| outputs::name(output) == file));
        let Some((output, template)) = output.zip(template) else {
            let error =
                file.map_or("there is no output".to_owned(), |file| format!("there is no output '{file}'"));
            return Self { error: Some(error), ..Self::default() };
        };
        let actual = outputs::decode(outputs::bytes(output), template);
        let format = Format::of(template, &actual);
        let compared = format
            .read(expected)
            .and_then(|expected| Ok(Self::between(&expected, &format.read(&actual)?, limit)));
        let comparison = compared.unwrap_or_else(|error| Self {
            error: Some(format!("'expected' must be a JSON array of objects: {error}")),
            ..Self::default()
        });
        Self { file: outputs::name(output), ..comparison }
    }

    fn between(expected: &Table, actual: &Table, limit: usize) -> Self {
        let is_alike = expected.headers == actual.headers;
        let shared: Vec<_> = if is_alike {
            // A row that is wider than its header differs too.
            let width = expected.rows.iter().chain(&actual.rows).map(Vec::len).max().unwrap_or_default();
            (0..width).map(|index| (index, index)).collect()
        } else {
            let places: IndexMap<_, _> = actual.headers.iter().zip(0..).collect();
            (0..)
                .zip(&expected.headers)
                .filter_map(|(index, name)| Some((index, *places.get(name)?)))
                .collect()
        };
        let wanted = expected.project(shared.iter().map(|places| places.0));
        let got = actual.project(shared.iter().map(|places| places.1));

        let cells = |old: usize, new: usize| {
            let pairs = shared.iter().zip(wanted[old].iter().zip(&got[new]));
            let unequal = pairs.filter(|(_, (wanted, got))| wanted != got);
            Vec::from_iter(unequal.map(|((place, _), (wanted, got))| Difference::Cell {
                row: new + 1,
                expected_row: old + 1,
                column: expected.headers.get(*place).cloned().unwrap_or_default(),
                expected: (*wanted).to_owned(),
                actual: (*got).to_owned(),
            }))
        };
        let missing = |old: usize| Difference::MissingRow {
            expected_row: old + 1,
            expected: expected.rows[old].clone(),
        };
        let extra = |new: usize| Difference::ExtraRow { row: new + 1, actual: actual.rows[new].clone() };
        let mut all = unequal_rows(&wanted, &got).into_iter().flat_map(|pair| match pair {
            (Some(old), Some(new)) => cells(old, new),
            (old, new) => old.map(missing).into_iter().chain(new.map(extra)).collect(),
        });
        let differences: Vec<_> = all.by_ref().take(limit).collect();
        let count = differences.len() + all.count();
        let headers = (!is_alike)
            .then(|| Headers { expected: expected.headers.clone(), actual: actual.headers.clone() });
        Self { equal: is_alike && count == 0, headers, count, differences, ..Self::default() }
    }
}

/// The indexes of rows that stand for one another, so that a dropped row does not put all later ones off.
fn unequal_rows(wanted: &[Vec<&str>], got: &[Vec<&str>]) -> Vec<(Option<usize>, Option<usize>)> {
    let deadline = Instant::now() + ALIGNING_TIME;
    let changes = similar::capture_diff_slices_deadline(Algorithm::Myers, wanted, got, Some(deadline));
    let likeness = |old: usize, new: usize| wanted[old].iter().zip(&got[new]).filter(|(a, b)| a == b).count();
    let mut pairs = Vec::new();
    for change in changes.iter().filter(|change| change.tag() != DiffTag::Equal) {
        let (mut old, mut new) = (change.old_range(), change.new_range());
        while !old.is_empty() || !new.is_empty() {
            // Where one side has rows to spare, a row is passed over if a later one is a better partner.
            let (first_old, first_new) = (old.start, new.start);
            let beats = |old, new| likeness(old, new) > likeness(first_old, first_new);
            let spare = 1..=old.len().abs_diff(new.len()).min(ROWS_LOOKED_AHEAD);
            pairs.push(match old.len().cmp(&new.len()) {
                Greater
                    if new.is_empty() || spare.clone().any(|ahead| beats(first_old + ahead, first_new)) =>
                {
                    (old.next(), None)
                }
                Less if old.is_empty() || spare.clone().any(|ahead| beats(first_old, first_new + ahead)) => {
                    (None, new.next())
                }
                _ => (old.next(), new.next()),
            });
        }
    }
    pairs
}

impl Table {
    /// The cells of each row in these columns.
    fn project(&self, columns: impl Iterator<Item = usize> + Clone) -> Vec<Vec<&str>> {
        let rows = self.rows.iter();
        rows.map(|row| columns.clone().map(|index| row.get(index).map_or("", String::as_str)).collect())
            .collect()
    }
}

#[derive(Clone, Copy)]
enum Format {
    Csv(Dialect),
    Json,
}

impl Format {
    fn of(template: &Template, actual: &str) -> Self {
        let header = actual.lines().next().unwrap_or_default();
        let in_header = |delimiter: &u8| header.bytes().filter(|byte| byte == delimiter).count();
        let quote = template.output.quoting.quote().bytes().next().or(Some(b'"'));
        match (template.target, template.output.file_type) {
            // A target chooses its own delimiter.
            (Some(_), _) => {
                Self::Csv(Dialect::new(DELIMITERS.into_iter().max_by_key(in_header).unwrap_or(b','), quote))
            }
            (None, FileType::Csv) => Self::Csv(Dialect::new(template.output.delimiter, quote)),
            (None, _) => Self::Json,
        }
    }

    fn read(self, text: &str) -> serde_json::Result<Table> {
        let text = text.trim_start_matches('\u{feff}');
        if let Self::Csv(dialect) = self {
            let mut rows = dialect.read_all(text).into_iter();
            return Ok(Table { headers: rows.next().unwrap_or_default(), rows: rows.collect() });
        }
        let objects: Vec<IndexMap<String, Value>> = serde_json::from_str(text)?;
        let headers: IndexSet<_> = objects.iter().flat_map(IndexMap::keys).cloned().collect();
        let cell = |value: Option<&Value>| match value {
            Some(Value::String(text)) => text.clone(),
            other => other.map(Value::to_string).unwrap_or_default(),
        };
        let rows = objects
            .iter()
            .map(|object| headers.iter().map(|name| cell(object.get(name))).collect())
            .collect();
        Ok(Table { rows, headers: headers.into_iter().collect() })
    }
}
