//! Chooses few rows that show all that a template must handle.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};

use crate::library::draft::Study;
use crate::library::table::{Column, Content, Row};

/// A column with at most so many values, which repeat, has each of them shown.
const LISTED_VALUES: usize = 16;
const MOST_ROWS: usize = 80;

/// Something that a row shows, the most important first.
#[derive(PartialEq, Eq, Hash)]
enum Feature<'a> {
    Kind(&'a [String]),
    /// How a cell is written, such as `-9,9.9`.
    Spelling(usize, String),
    Width(usize),
    Value(usize, &'a str),
    /// Whether a kind's cell is empty, negative, zero or anything else.
    StateInKind(&'a [String], usize, char),
}

impl Feature<'_> {
    fn weight(&self) -> usize {
        match self {
            Self::Kind(_) => 1 << 24,
            Self::Spelling(..) | Self::Width(_) => 1 << 16,
            Self::StateInKind(..) => 1 << 8,
            Self::Value(..) => 1,
        }
    }
}

pub struct Choice {
    /// The most telling first.
    pub rows: Vec<usize>,
    /// Whether they show every feature.
    pub is_complete: bool,
}

/// Runs of digits become `9`, and runs of letters `a`.
fn spelling(column: &Column, cell: &str) -> String {
    if !matches!(column.content, Content::Date | Content::Number) {
        let marks = ['"', '\n'].into_iter().filter(|mark| cell.contains(*mark));
        return marks.chain((!cell.is_empty()).then_some('a')).collect();
    }
    let class = |next: char| {
        if next.is_ascii_digit() {
            '9'
        } else if next.is_alphabetic() {
            'a'
        } else {
            next
        }
    };
    let mut classes: Vec<_> = cell.chars().map(class).collect();
    classes.dedup();
    classes.into_iter().take(24).collect()
}

fn state(column: &Column, cell: &str) -> char {
    match column.content {
        _ if cell.is_empty() => ' ',
        Content::Number if !cell.contains(|next| matches!(next, '1'..='9')) => '0',
        Content::Number if cell.contains(['-', '−', '(']) => '-',
        _ => 'a',
    }
}

/// `kinds` has one entry for each of the table's rows.
pub fn rows(study: &Study, kinds: &[Vec<String>]) -> Choice {
    let (mut features, mut distinct) = (IndexSet::new(), IndexMap::<Vec<usize>, usize>::new());
    let is_listed = |it: &Column| it.counts.len() <= LISTED_VALUES && it.counts.len() * 3 <= it.filled();
    let listed: Vec<_> = study
        .columns
        .iter()
        .map(|it| is_listed(it) && !matches!(it.content, Content::Date | Content::Number))
        .collect();
    for (index, (row, kind)) in study.table.rows.iter().zip(kinds).enumerate() {
        let mut shown = vec![
            Feature::Kind(kind),
            Feature::Width(Row::filled(row).last().map_or(0, |(last, _)| last.max(study.columns.len()))),
        ];
        for column in &study.columns {
            let cell = row.cell(column.index);
            shown.push(Feature::Spelling(column.index, spelling(column, cell)));
            shown.push(Feature::StateInKind(kind, column.index, state(column, cell)));
            shown.extend(listed[column.index].then_some(Feature::Value(column.index, cell)));
        }
        distinct
            .entry(shown.into_iter().map(|feature| features.insert_full(feature).0).collect())
            .or_insert(index);
    }
    let mut weights: Vec<_> = features.iter().map(Feature::weight).collect();
    let mut rows = Vec::new();
    loop {
        let gain = |shown: &[usize]| shown.iter().map(|&feature| weights[feature]).sum::<usize>();
        let best = distinct.iter().max_by_key(|(shown, row)| (gain(shown), Reverse(**row)));
        let Some((shown, row)) = best.filter(|(shown, _)| gain(shown) > 0) else {
            return Choice { rows, is_complete: true };
        };
        if rows.len() == MOST_ROWS {
            return Choice { rows, is_complete: false };
        }
        shown.iter().for_each(|&feature| weights[feature] = 0);
        rows.push(*row);
    }
}
