//! Figures as a page shows them: exact, with their thousands set apart.

use std::borrow::Borrow;

use bxp_engine::ledger::Figure;

use crate::pages::parts::count;

pub fn money(figure: impl Borrow<Figure>) -> String {
    grouped(&figure.borrow().as_money())
}

pub fn quantity(figure: impl Borrow<Figure>) -> String {
    grouped(&figure.borrow().to_string())
}

pub fn stated_money(figure: &Figure) -> String {
    figure.stated().map(money).unwrap_or_default()
}

pub fn stated_quantity(figure: &Figure) -> String {
    figure.stated().map(quantity).unwrap_or_default()
}

pub fn activities(number: impl std::fmt::Display) -> String {
    let number = count(number);
    format!("{number} {}", if number == "1" { "activity" } else { "activities" })
}

fn grouped(number: &str) -> String {
    let (sign, digits) = number.split_at(usize::from(number.starts_with('-')));
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    format!("{sign}{}{fraction}", count(whole))
}
