//! Rows that are no transactions: totals, stated balances, pending payments and remarks.

use super::balance::is_near;
use super::study::Study;
use super::words::{BALANCE, NOT_BOOKED, Phrase, STATED_BALANCE, TOTAL};
use super::{Form, Role, Summary};
use crate::library::table::{Row, is_date, number_in};
use crate::number::Decimal;

const MOST_SUMMARIES: usize = 20;

fn label(cell: &str) -> &str {
    cell.split(|next: char| next.is_ascii_digit()).next().unwrap_or_default().trim()
}

impl Study<'_> {
    fn is_dated(&self, row: &Row) -> bool {
        self.column(Role::Date).is_none_or(|date| is_date(row.cell(date.index)))
    }

    pub(super) fn is_transaction(&self, row: &Row) -> bool {
        self.is_dated(row) && self.is_booked(row) && stated_balance(row).is_none()
    }

    /// Whether one of its sums is that of its whole column, or the last balance.
    fn adds_up(&self, row: &Row) -> bool {
        let balance =
            self.column(Role::Balance).into_iter().flat_map(|it| [it.numbers.first(), it.numbers.last()]);
        let balances: Vec<f64> = balance.flatten().flatten().copied().collect();
        self.cash_columns().any(|column| {
            let Some(stated) = number_in(row.cell(column.index), self.mark) else { return false };
            let stated = stated.units() as f64 / Decimal::from(1).units() as f64;
            let total = (column.sums() > 1).then(|| column.numbers.iter().flatten().sum());
            total.iter().chain(&balances).any(|sum| is_near(sum.abs(), stated.abs()))
        })
    }

    pub(super) fn list_summaries(&self, form: &mut Form) {
        (form.summaries, form.has_rows_without_cash) = (Vec::new(), false);
        let cash: Vec<_> = self.cash_columns().map(|column| column.index).collect();
        let Some(date) = self.column(Role::Date).filter(|_| !cash.is_empty()) else { return };
        let mut has_stray_cash = false;
        for row in &self.table.rows {
            let is_dated = self.is_dated(row);
            let is_nothing = |cell: &str| !cell.contains(|next| matches!(next, '1'..='9'));
            if cash.iter().all(|&column| is_nothing(row.cell(column))) {
                // A sum in another column may be this row's cash, and then the run must name the row.
                let is_sum = |cell: &str| {
                    cell.contains(['.', ',']) && number_in(cell, self.mark).is_some_and(|it| !it.is_zero())
                };
                let has_sum = self.free().any(|column| is_sum(row.cell(column.index)));
                let is_blank = cash.iter().all(|&column| !row.cell(column).contains('0'));
                form.has_rows_without_cash |= is_dated;
                has_stray_cash |= is_dated && is_blank && has_sum;
                continue;
            }
            let says_so = |(_, cell): &(usize, &str)| {
                let phrase = Phrase::new(label(cell));
                [&BALANCE, &TOTAL, &NOT_BOOKED, &STATED_BALANCE].into_iter().any(|words| phrase.has(words))
            };
            let first_text = || row.filled().find(|(_, cell)| label(cell).contains(char::is_alphabetic));
            let found = match is_dated {
                true => stated_balance(row),
                false => row.filled().find(says_so).or_else(|| {
                    self.adds_up(row).then(|| first_text().unwrap_or((date.index, row.cell(date.index))))
                }),
            };
            let summary =
                found.map(|(column, cell)| Summary { column, label: label(cell).to_owned(), is_dated });
            let is_new =
                |summary: &Summary| summary.column < self.columns.len() && !form.summaries.contains(summary);
            let summary = summary.filter(is_new).filter(|_| form.summaries.len() < MOST_SUMMARIES);
            form.summaries.extend(summary);
        }
        form.has_rows_without_cash &= !has_stray_cash;
    }
}

fn stated_balance(row: &Row) -> Option<(usize, &str)> {
    row.filled().find(|(_, cell)| {
        (5..32).contains(&label(cell).len()) && Phrase::new(label(cell)).is(&STATED_BALANCE)
    })
}
