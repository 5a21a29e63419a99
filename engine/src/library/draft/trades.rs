//! A broker's columns. Quantity × price proves which they are, and which column is the cash.

use super::balance::TESTED_ROWS;
use super::kinds::booking_in_words;
use super::study::Study;
use super::words::{AMOUNT, BALANCE, FEE, PRICE, QUANTITY, SECURITY, SYMBOL, TAX};
use super::{Booking, Role};
use crate::ledger::Kind;
use crate::library::table::{Column, Content};

/// How far charges may take a trade's cash from quantity × price.
const CHARGES: f64 = 0.05;
const ROUNDING: f64 = 0.0005;

/// In how many rows the three agree to within `share`, if they do in most that have all three.
fn products(quantity: &Column, price: &Column, sum: &Column, share: f64) -> usize {
    let rows = (0..sum.cells.len().min(TESTED_ROWS))
        .map(|row| [quantity, price, sum].map(|it| it.number(row).abs()));
    let full: Vec<_> = rows.filter(|figures| !figures.contains(&0.0)).collect();
    let agreeing =
        full.iter().filter(|[quantity, price, sum]| (quantity * price - sum).abs() <= 0.011 + sum * share);
    // A rate near 1 times any sum is near that sum.
    let telling = agreeing
        .clone()
        .any(|[quantity, price, _]| (quantity - 1.0).abs() > 0.2 && (price - 1.0).abs() > 0.2);
    Some(agreeing.count()).filter(|count| telling && count * 2 > full.len()).unwrap_or(0)
}

impl<'a> Study<'a> {
    pub(super) fn find_securities(&mut self) {
        let is_text = |column: &Column| matches!(column.content, Content::Text | Content::Currency);
        let isin = self.free().find(|column| column.content == Content::Isin).map(|column| column.index);
        let is_number = |column: &Column| column.content == Content::Number;
        let quantity = self.called(&QUANTITY, |it| it.sums() > 0 && !self.is_called(it, &PRICE));
        // Czech banks give each payment a "symbol" of digits.
        let symbol = self.called(&SYMBOL, is_text);
        let proven = self.proven_factors(quantity);
        let has_trades = self.free().filter(|it| is_text(it)).any(|column| {
            let says = |kind| {
                column.counts.keys().take(50).any(|it| booking_in_words(it) == Some(Booking::As(kind)))
            };
            says(Kind::Buy) && says(Kind::Sell)
        });
        let is_named = isin.or(symbol).is_some();
        if !(isin.is_some()
            || is_named && quantity.is_some()
            || proven.is_some() && (is_named || quantity.is_some() || has_trades))
        {
            return;
        }
        self.give(Role::Isin, isin);
        self.give(Role::Symbol, symbol);
        self.give(Role::Quantity, proven.map(|(quantity, _)| quantity).or(quantity));
        self.give(Role::Price, proven.map(|(_, price)| price).or_else(|| self.called(&PRICE, is_number)));
        self.give(Role::Tax, self.called(&TAX, |it| is_number(it) && !self.is_called(it, &FEE)));

        // A security's name is there in the rows that have a quantity, and not the same in all the others.
        let Some(quantity) = self.column(Role::Quantity) else { return };
        let goes_along = |column: &Column| {
            let mut traded = (0..self.records.len()).filter(|&row| quantity.number(row) != 0.0);
            is_text(column)
                && column.counts.keys().all(|it| booking_in_words(it).is_none())
                && traded.all(|row| !column.cells[row].is_empty())
        };
        let unnamed = || self.free().find(|it| !is_named && it.content == Content::Text && goes_along(it));
        let name =
            self.called(&SECURITY, |it| it.content == Content::Text).or_else(|| Some(unnamed()?.index));
        self.give(Role::Name, name);
    }

    /// The quantity and the price whose product another column holds.
    fn proven_factors(&self, named: Option<usize>) -> Option<(usize, usize)> {
        let columns: Vec<_> = self.candidates().filter(|it| !self.is_called(it, &FEE)).take(12).collect();
        let factors = || {
            columns.iter().filter(|it| {
                !self.is_called(it, &AMOUNT) || self.is_called(it, &PRICE) || named == Some(it.index)
            })
        };
        let whole = |column: &Column| {
            column.numbers.iter().flatten().filter(|it| it.fract() == 0.0 && **it != 0.0).count()
        };
        let mut rated = Vec::new();
        for quantity in factors().filter(|it| named.is_none_or(|named| named == it.index)) {
            for price in factors().filter(|it| it.index != quantity.index) {
                let sums = columns.iter().filter(|sum| ![quantity.index, price.index].contains(&sum.index));
                let count = sums.map(|sum| products(quantity, price, sum, CHARGES)).max().unwrap_or(0);
                let likeness =
                    (self.is_called(price, &PRICE), price.negatives() == 0, count, whole(quantity));
                rated.extend((count > 0).then_some((likeness, (quantity.index, price.index))));
            }
        }
        rated.into_iter().rev().max_by_key(|(likeness, _)| *likeness).map(|(_, factors)| factors)
    }

    /// Of the columns near quantity × price: one that other rows fill too, with signs, and after charges.
    pub(super) fn cash_of_trades(&self) -> Option<usize> {
        let (quantity, price) = (self.column(Role::Quantity)?, self.column(Role::Price)?);
        let near = self
            .candidates()
            .filter(|it| !self.is_called(it, &BALANCE) && products(quantity, price, it, CHARGES) > 0);
        let rank = |it: &&Column| {
            let exact = products(quantity, price, it, 0.0);
            (it.sums(), it.negatives() > 0, std::cmp::Reverse((exact, it.index)))
        };
        let best = near.max_by_key(rank)?;
        // Debits and credits in two columns, or cash in another currency, are for the headers to tell.
        let is_fuller = |other: &Column| other.sums() > best.sums() && self.is_called(other, &AMOUNT);
        let lacks_trades = (0..self.records.len())
            .filter(|&row| quantity.number(row) * price.number(row) != 0.0 && best.number(row) == 0.0);
        (!self.candidates().any(is_fuller) && lacks_trades.count() * 10 <= best.sums()).then_some(best.index)
    }

    /// `None` if no trade with a fee tells.
    pub(super) fn is_fee_on_top_of_trades(&self, fee: usize) -> Option<bool> {
        let (quantity, price, fee) =
            (self.column(Role::Quantity)?, self.column(Role::Price)?, &self.columns[fee]);
        if self.cash_columns().next().is_none() {
            return Some(false);
        }
        let (mut on_top, mut included) = (0, 0);
        for row in (0..self.records.len()).filter(|&row| fee.number(row) * quantity.number(row) != 0.0) {
            let cash: f64 = self.cash_columns().map(|column| column.number(row).abs()).sum();
            let (gap, fee) =
                ((cash - (quantity.number(row) * price.number(row)).abs()).abs(), fee.number(row).abs());
            on_top += usize::from(gap < fee / 2.0);
            included += usize::from(gap >= fee / 2.0 && gap <= fee * 2.0 + cash * ROUNDING);
        }
        (on_top != included).then_some(on_top > included)
    }

    /// The role of a broker's amounts, by the signs that its purchases and sales have.
    pub(super) fn sign_of_trades(&self, amount: &Column) -> Option<Role> {
        let quantity = self.column(Role::Quantity)?;
        let (mut bought, mut sold) = (0.0, 0.0);
        for row in (0..self.records.len().min(TESTED_ROWS)).filter(|&row| amount.number(row) != 0.0) {
            let sign = amount.number(row).signum();
            match self.booking_of(row) {
                Some(Booking::As(Kind::Buy)) => bought += sign,
                Some(Booking::As(Kind::Sell)) => sold += sign,
                None if quantity.negatives() > 0 && quantity.number(row) > 0.0 => bought += sign,
                None if quantity.number(row) < 0.0 => sold += sign,
                _ => {}
            }
        }
        match () {
            () if bought < 0.0 => Some(Role::Amount),
            () if sold < 0.0 => Some(Role::ReversedAmount),
            () if bought > 0.0 || amount.negatives() == 0 => Some(Role::UnsignedAmount),
            () => (sold > 0.0).then_some(Role::Amount),
        }
    }
}
