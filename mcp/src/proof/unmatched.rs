//! Every kind of record that no rule took, each with the cells of its first. A run itself keeps only the first few kinds.

use bxp_engine::diagnostic::{Fallible, Lines};
use bxp_engine::expression::Expression;
use bxp_engine::run::{Replay, Unmatched, UnmatchedGroup, Verdict};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::stretches;
use crate::text::shortened;

const PAGE_KINDS: usize = 25;
const CELL_CHARACTERS: usize = 120;

#[derive(Serialize, JsonSchema)]
pub struct UnmatchedKind {
    /// A `when` that would take these records.
    when: String,
    count: u64,
    /// Of the first of them.
    line: u64,
    /// Its cells that are not empty.
    cells: Map<String, Value>,
}

#[derive(Default)]
pub struct UnmatchedPage {
    pub kinds: Vec<UnmatchedKind>,
    /// Where the next page starts, if there is one.
    pub next_offset: Option<usize>,
}

/// By their headers, or by their numbers where a header is missing or repeated.
pub fn cells(headers: &[String], fields: &[String]) -> Map<String, Value> {
    let mut cells = Map::new();
    for (at, field) in fields.iter().enumerate().filter(|(_, field)| !field.is_empty()) {
        let header = headers.get(at).filter(|name| !name.is_empty() && !cells.contains_key(*name));
        let name = header.cloned().unwrap_or_else(|| format!("FIELDS({})", at + 1));
        cells.insert(name, shortened(field, CELL_CHARACTERS).into());
    }
    cells
}

impl UnmatchedPage {
    /// In the order in which they first occur.
    pub fn of(replay: &Replay, tested: &Unmatched, offset: usize) -> Fallible<Self> {
        let (all, mut kinds) = (kinds(replay, tested)?, Vec::new());
        for (values, &(first, count)) in all.iter().skip(offset).take(PAGE_KINDS) {
            let Some(row) = replay.detail(first)? else { continue };
            let when = tested.condition(&UnmatchedGroup { values: values.clone(), lines: Lines::default() });
            kinds.push(UnmatchedKind {
                when,
                count,
                line: row.line,
                cells: cells(&row.headers, &row.fields),
            });
        }
        Ok(Self {
            kinds,
            next_offset: Some(offset.saturating_add(PAGE_KINDS)).filter(|next| *next < all.len()),
        })
    }
}

/// By the values that the rules test: the index of the first record, and the count.
fn kinds(replay: &Replay, tested: &Unmatched) -> Fallible<IndexMap<Vec<String>, (usize, u64)>> {
    let subjects = Vec::from_iter(tested.subjects.iter().filter_map(|source| Expression::parse(source).ok()));
    let is_unmatched = |index: &usize| replay.statuses()[*index].verdict == Verdict::Unmatched;
    let counted: u64 = tested.groups.iter().map(|group| group.lines.count).sum();
    let run_has_all = counted == (0..replay.statuses().len()).filter(is_unmatched).count() as u64;
    let mut kinds = IndexMap::<Vec<String>, (usize, u64)>::new();
    for stretch in stretches(replay.statuses().len()) {
        let indexes = Vec::from_iter(stretch.filter(is_unmatched));
        let mut keys = vec![Vec::new(); indexes.len()];
        for subject in &subjects {
            for (key, value) in keys.iter_mut().zip(replay.evaluate(subject, &[], indexes.iter().copied())?) {
                key.push(value.evaluation.result.unwrap_or_default());
            }
        }
        keys.into_iter().zip(indexes).for_each(|(key, index)| kinds.entry(key).or_insert((index, 0)).1 += 1);
        // The rest of the file can then only repeat them.
        if run_has_all && kinds.keys().eq(tested.groups.iter().map(|group| &group.values)) {
            kinds.values_mut().zip(&tested.groups).for_each(|((_, count), group)| *count = group.lines.count);
            break;
        }
    }
    Ok(kinds)
}
