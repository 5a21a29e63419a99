//! A running balance proves which figures are the cash, and which way their signs go.

use foldhash::HashMap;

use super::Role;
use super::study::Study;
use crate::library::table::{Column, Content};

/// So many rows are proof enough.
pub const TESTED_ROWS: usize = 300;

/// A change of the balance, and the rows since it was last stated.
struct Step {
    change: f64,
    rows: Vec<usize>,
}

/// One column, read as a running balance in one direction of the file.
pub struct Chain {
    pub column: usize,
    /// Against the order of the dates, a balance before each row looks like one after it with reversed signs.
    follows_dates: bool,
    steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Agreement {
    Same,
    Reversed,
    /// The cash has no sign, and the balance moves by it either way.
    InSize,
}

pub fn is_near(one: f64, other: f64) -> bool {
    (one - other).abs() < 0.0051
}

impl Chain {
    /// In how many steps the balance follows `cash`, and how. `None` unless it does in most.
    pub fn follows(&self, cash: &[f64]) -> Option<(usize, Agreement)> {
        let sum = |step: &Step| step.rows.iter().map(|&row| cash[row]).sum::<f64>();
        let moves: Vec<_> = self.steps.iter().map(|step| (step.change, sum(step))).collect();
        let moves = || moves.iter().filter(|(change, sum)| !(is_near(*change, 0.0) && is_near(*sum, 0.0)));
        let count =
            |agrees: fn(f64, f64) -> bool| moves().filter(|(change, sum)| agrees(*change, *sum)).count();
        let mut counts = vec![(count(is_near), Agreement::Same)];
        if self.follows_dates {
            counts.push((count(|change, sum| is_near(change, -sum)), Agreement::Reversed));
            if cash.iter().all(|sum| *sum >= 0.0) {
                counts.push((count(|change, sum| is_near(change.abs(), sum)), Agreement::InSize));
            }
        }
        let best = counts.into_iter().rev().max_by_key(|(count, _)| *count);
        best.filter(|(count, _)| *count > 0 && count * 5 >= moves().count() * 3)
    }

    /// The rows by whose size alone the balance moves, each with whether it falls.
    pub fn falls(&self, cash: &[f64]) -> Vec<(usize, bool)> {
        let fall = |step: &Step| match step.rows[..] {
            [row] if cash[row] != 0.0 && is_near(step.change.abs(), cash[row].abs()) => {
                Some((row, step.change < 0.0))
            }
            _ => None,
        };
        self.steps.iter().filter_map(fall).collect()
    }
}

impl Study<'_> {
    /// Every way in which a free column could be a running balance.
    pub(super) fn chains(&self, may_be: impl Fn(&Column) -> bool) -> Vec<Chain> {
        let counts_rows = |column: &Column| {
            let mut steps = column.numbers.windows(2).map(|pair| pair[0].zip(pair[1]));
            !column.looks_like_money()
                && steps.all(|pair| pair.is_some_and(|(a, b)| is_near((a - b).abs(), 1.0)))
        };
        let columns =
            self.free().filter(|it| it.content == Content::Number && may_be(it) && !counts_rows(it));
        let mut chains = Vec::new();
        for column in columns {
            for is_newest_first in [false, true] {
                let follows_dates = self.is_newest_first == Some(is_newest_first);
                let steps = self.steps(column, is_newest_first);
                chains.push(Chain { column: column.index, follows_dates, steps });
            }
        }
        chains
    }

    /// The account and currency whose balance a record states.
    pub fn purse(&self, record: usize) -> [&str; 2] {
        [Role::AccountNumber, Role::Currency].map(|role| self.column(role).map_or("", |it| it.cells[record]))
    }

    fn steps(&self, balance: &Column, is_newest_first: bool) -> Vec<Step> {
        let mut rows: Vec<_> = (0..self.records.len().min(TESTED_ROWS)).collect();
        if is_newest_first {
            rows.reverse();
        }
        let (mut purses, mut steps) = (HashMap::<_, (Option<f64>, Vec<usize>)>::default(), Vec::new());
        for row in rows {
            let (last, since) = purses.entry(self.purse(row)).or_default();
            since.push(row);
            if let Some(stated) = balance.numbers[row] {
                let rows = std::mem::take(since);
                steps.extend(last.replace(stated).map(|last| Step { change: stated - last, rows }));
            }
        }
        steps
    }
}
