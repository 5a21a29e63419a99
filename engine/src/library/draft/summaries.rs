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

    fn size_of(&self, cell: &str) -> Option<f64> {
        number_in(cell, self.mark).map(|sum| (sum.units() as f64 / Decimal::from(1).units() as f64).abs())
    }

    fn is_a_balance(&self, size: f64) -> bool {
        let balances =
            self.column(Role::Balance).into_iter().flat_map(|column| column.numbers.iter().flatten());
        balances.clone().take(1).chain(balances.last()).any(|balance| is_near(balance.abs(), size))
    }

    /// Whether one of its sums is that of its whole column, or the first or last balance.
    fn adds_up(&self, row: &Row) -> bool {
        self.cash_columns().any(|column| {
            let total: f64 = column.numbers.iter().flatten().sum();
            let is_known = |size| column.sums() > 1 && is_near(total.abs(), size) || self.is_a_balance(size);
            self.size_of(row.cell(column.index)).is_some_and(is_known)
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
                    cell.contains(['.', ','])
                        && self.size_of(cell).is_some_and(|it| it > 0.0 && !self.is_a_balance(it))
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
