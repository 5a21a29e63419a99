//! What one column holds, going by its cells alone.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::SAMPLED_ROWS;
use crate::date::{Order, Stated, read_any};
use crate::number::{Decimal, DecimalMark, currency, money};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Empty,
    Date,
    Number,
    /// Digits that are no sum: very long, or with zeros in front.
    Code,
    Currency,
    Isin,
    Iban,
    Text,
}

pub struct Column<'a> {
    pub index: usize,
    pub header: &'a str,
    pub cells: Vec<&'a str>,
    pub content: Content,
    /// How often each value occurs, in the order of the file.
    pub counts: IndexMap<&'a str, usize>,
    /// One for each cell, in a column of numbers or an empty one. They only weigh evidence, and are never booked.
    pub numbers: Vec<Option<f64>>,
}

impl<'a> Column<'a> {
    pub(super) fn new(index: usize, header: &'a str, cells: Vec<&'a str>, mark: DecimalMark) -> Self {
        let mut counts = IndexMap::new();
        cells.iter().filter(|cell| !cell.is_empty()).for_each(|cell| *counts.entry(*cell).or_default() += 1);
        let content = Content::of(&cells, mark);
        let number = |cell: &&str| {
            let size = number_in(cell, mark)?.units() as f64 / Decimal::from(1).units() as f64;
            Some(if letters_of(cell) == Some(true) { -size } else { size })
        };
        let is_numeric = matches!(content, Content::Number | Content::Empty);
        let numbers = cells.iter().filter(|_| is_numeric).map(number).collect();
        Self { index, header, cells, content, counts, numbers }
    }

    pub fn filled(&self) -> usize {
        self.counts.values().sum()
    }

    pub fn number(&self, row: usize) -> f64 {
        self.numbers.get(row).copied().flatten().unwrap_or_default()
    }

    pub fn negatives(&self) -> usize {
        self.numbers.iter().flatten().filter(|number| **number < 0.0).count()
    }

    pub fn positives(&self) -> usize {
        self.numbers.iter().flatten().filter(|number| **number > 0.0).count()
    }

    /// How many of its numbers are not zero.
    pub fn sums(&self) -> usize {
        self.negatives() + self.positives()
    }

    /// Whether its numbers have signs, decimals or currencies, which counters and references lack.
    pub fn looks_like_money(&self) -> bool {
        let is_plain = |cell: &&str| cell.bytes().all(|byte| byte.is_ascii_digit());
        self.content == Content::Number && !self.counts.keys().all(is_plain)
    }
}

impl Content {
    fn of(cells: &[&str], mark: DecimalMark) -> Self {
        let says_something = |cell: &&str| !matches!(*cell, "" | "-" | "--" | "–" | "N/A" | "n/a");
        let sample: Vec<_> = cells.iter().copied().filter(says_something).take(SAMPLED_ROWS).collect();
        // Words such as "pending" may be among the cells, so it need not hold for all.
        let mostly = |holds: &dyn Fn(&str) -> bool| {
            sample.iter().filter(|it| holds(it)).count() * 3 > sample.len() * 2
        };
        let is_code = |cell: &&str| {
            cell.bytes().all(|byte| byte.is_ascii_digit())
                && (cell.len() > 10 || cell.len() > 1 && cell.starts_with('0'))
        };
        match () {
            () if sample.is_empty() => Self::Empty,
            () if mostly(&is_date) => Self::Date,
            () if mostly(&|cell| is_code(&cell)) => Self::Code,
            () if mostly(&|cell| number_in(cell, mark).is_some()) => Self::Number,
            () if mostly(&|cell| cell.as_bytes().try_into().is_ok_and(currency::is_iso_code)) => {
                Self::Currency
            }
            () if mostly(&is_isin) => Self::Isin,
            () if mostly(&is_iban) => Self::Iban,
            () => Self::Text,
        }
    }
}

/// Only a day in the years that exports cover.
pub fn date_in(cell: &str, order: Order) -> Option<Stated> {
    read_any(cell, Some(order)).ok().filter(|date| (1970..2100).contains(&date.datetime.year()))
}

/// Six bare digits are more often a reference or a sum.
pub fn is_date(cell: &str) -> bool {
    let is_sum = || cell.bytes().filter(|byte| !byte.is_ascii_digit()).count() < 2 && cell.len() < 8;
    (6..=48).contains(&cell.len())
        && !is_sum()
        && Order::ALL.into_iter().any(|it| date_in(cell, it).is_some())
}

/// The letters after an amount that stand for its sign, and whether money then leaves.
const SIGN_LETTERS: [(&str, bool); 7] =
    [("DR", true), ("DB", true), ("CR", false), ("D", true), ("C", false), ("S", true), ("H", false)];

fn split_letters(cell: &str) -> Option<(&str, bool)> {
    let bare = cell.trim_end_matches(['.', ')']);
    let number = bare.trim_end_matches(|last: char| last.is_ascii_alphabetic());
    let (_, leaves) =
        SIGN_LETTERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&bare[number.len()..]))?;
    let number = number.trim_end_matches([' ', '(']);
    (number.ends_with(|last: char| last.is_ascii_digit()) && number.contains(['.', ',']))
        .then_some((number, *leaves))
}

/// For `12.50 DR` or `12,50 H`: whether money leaves.
pub fn letters_of(cell: &str) -> Option<bool> {
    split_letters(cell).map(|(_, leaves)| leaves)
}

pub fn without_letters(cell: &str) -> &str {
    split_letters(cell).map_or(cell, |(number, _)| number)
}

/// Letters that stand for a sign are passed over.
pub fn number_in(cell: &str, mark: DecimalMark) -> Option<Decimal> {
    money::read(without_letters(cell), mark).ok().flatten()
}

fn is_isin(cell: &str) -> bool {
    matches!(cell.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', body @ .., b'0'..=b'9']
        if body.len() == 9 && body.iter().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9')))
}

pub fn is_iban(cell: &str) -> bool {
    matches!(cell.replace(' ', "").as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', body @ ..]
        if (11..=30).contains(&body.len()) && body.iter().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9')))
}
