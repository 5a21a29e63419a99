//! The columns and lines that say whose money it is, in which currency, and what a payment was for.

use indexmap::IndexSet;
use regex::Regex;

use super::study::Study;
use super::words::{
    ACCOUNT, AMOUNT, BALANCE, BILLED, CARD, CATEGORY, DESCRIPTION, FEE, FOREIGN, ID, MEMO, NOT_A_NAME,
    OTHER_ID, OTHER_PARTY, PAYEE, PAYER, PRICE, Phrase, SECURITY,
};
use super::{Form, Guess, Role};
use crate::library::table::{Column, Content, Row, is_date, is_iban};
use crate::number::{currency, money};

const IBAN: &str = r"\b([A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?)\b";
const ACCOUNT_NUMBER: &str = r"([0-9][0-9 ./-]{4,}[0-9])";
/// Codes that are also words, and so prove nothing in a header or a title.
const WORDLIKE_CODES: [&str; 10] = ["ALL", "TOP", "TRY", "CUP", "PEN", "MAD", "BOB", "GEL", "SOS", "BAM"];

/// The currencies that a header or a title names.
pub fn currencies_in(text: &str) -> impl Iterator<Item = &str> {
    let is_code = |word: &&str| word.as_bytes().try_into().is_ok_and(currency::is_iso_code);
    let is_bracketed = |word: &&str| text.contains(&format!("({word})"));
    let codes = text.split(|next: char| !next.is_alphanumeric()).filter(is_code);
    let signs =
        ["€", "£", "₽", "zł", "Kč", "₹", "(元)", "人民币"].into_iter().filter(|sign| text.contains(sign));
    codes
        .filter(move |code| !WORDLIKE_CODES.contains(code) || is_bracketed(code))
        .chain(signs.filter_map(code_of))
}

fn code_of<'a>(unit: &str) -> Option<&'a str> {
    Some(match unit {
        "zł" => "PLN",
        "Kč" => "CZK",
        "₹" => "INR",
        "Ft" => "HUF",
        "円" => "JPY",
        "(元)" | "人民币" => "CNY",
        _ => currency::code_of(unit)?,
    })
}

fn holds_account_numbers(column: &Column) -> bool {
    let is_number =
        |cell: &&&str| cell.contains(char::is_numeric) && cell.matches(char::is_lowercase).count() < 3;
    column.content != Content::Date
        && column.counts.keys().filter(is_number).count() * 2 > column.counts.len()
}

fn is_mostly_filled(column: &Column) -> bool {
    column.filled() * 4 >= column.cells.len() * 3
}

impl Study<'_> {
    pub(super) fn find_accounts(&mut self) {
        let suits = |column: &Column| {
            let is_named = self.is_called(column, &ACCOUNT);
            let is_figure = column.looks_like_money() && column.counts.len() > 1;
            let may_hold = column.content == Content::Empty || holds_account_numbers(column) && !is_figure;
            (column.content == Content::Iban || is_named && may_hold) && !self.is_called(column, &CARD)
        };
        let is_others = |column: &Column| self.is_called(column, &OTHER_PARTY);
        let is_own = |column: &&Column| {
            let repeats = column.counts.len() == 1
                || column.counts.len() * 4 <= column.filled() && column.counts.len() <= 5;
            let stands_alone =
                column.counts.len() == 1 || self.free().any(|other| suits(other) && is_others(other));
            !is_others(column) && is_mostly_filled(column) && repeats && stands_alone
        };
        let own = self.free().filter(|it| suits(it)).find(is_own).map(|column| column.index);
        let others =
            self.free().filter(|it| suits(it) && Some(it.index) != own && (is_others(it) || it.filled() > 0));
        // A file may name both sides of each payment, so a column with a single value is not the other side's.
        let others = others.filter(|it| is_others(it) || it.counts.len() > 1 || it.filled() < it.cells.len());
        let other = others.min_by_key(|it| (it.filled() == 0, !is_others(it))).map(|column| column.index);
        self.give(Role::AccountNumber, own);
        self.give(Role::OtherAccount, other);
        self.give(Role::Currency, self.likeliest_currency(None));
    }

    /// A column that every row fills, with the fewest currencies, and nearest after the cash.
    fn likeliest_currency(&self, cash: Option<usize>) -> Option<usize> {
        let is_full = |it: &&Column| it.content == Content::Currency && is_mostly_filled(it);
        let is_other = |it: &Column| {
            let follows_other_amount = self
                .free()
                .any(|sum| sum.index + 1 == it.index && sum.sums() > 0 && self.is_called(sum, &AMOUNT));
            let is_of_security =
                self.has_securities() && self.is_called(it, &SECURITY) && it.counts.len() > 1;
            [&FOREIGN, &PRICE, &FEE].into_iter().any(|words| self.is_called(it, words))
                || is_of_security
                || follows_other_amount
                    && cash.is_some_and(|cash| {
                        it.counts.len() > 1 || self.is_called(&self.columns[cash], &BILLED)
                    })
        };
        let distance = |it: &Column| cash.map(|cash| (it.index * 2).abs_diff(cash * 2 + 1));
        let own = self.free().filter(is_full).filter(|it| !is_other(it));
        own.min_by_key(|it| (distance(it) != Some(1), it.counts.len(), distance(it)))
            .map(|column| column.index)
    }

    pub(super) fn find_currencies(&mut self) {
        self.roles.iter_mut().for_each(|role| _ = role.take_if(|role| *role == Role::Currency));
        let cash = self.cash_columns().last().map(|column| column.index);
        if !self.cash_columns().any(|column| currencies_in(column.header).next().is_some()) {
            self.give(Role::Currency, self.likeliest_currency(cash));
        }
        let Some(price) = self.column(Role::Price) else { return };
        let is_of_price = |it: &&Column| self.is_called(it, &PRICE) || it.index == price.index + 1;
        let found =
            self.free().filter(|it| it.content == Content::Currency).find(is_of_price).map(|it| it.index);
        let is_alone = self.cash_columns().next().is_none() && self.column(Role::Currency).is_none();
        self.give(if is_alone { Role::Currency } else { Role::PriceCurrency }, found);
    }

    /// What the file states wins over what is `given`, and that over what the file only suggests.
    pub(super) fn currency(&mut self, given: Option<&str>, form: &mut Form) -> Option<String> {
        let in_column =
            self.column(Role::Currency).and_then(|it| it.counts.iter().max_by_key(|(_, count)| **count));
        let in_header = self.cash_columns().flat_map(|column| currencies_in(column.header)).next();
        if let Some(stated) = in_column.map(|(code, _)| *code).or(in_header) {
            return Some(stated.to_owned());
        }
        let cells = self.cash_columns().flat_map(|column| column.counts.keys());
        let units = cells.filter_map(|cell| money::Amount::split(cell)).flat_map(|amount| amount.units);
        let units: IndexSet<_> = units.filter(|unit| currency::is_known(unit)).collect();
        let code =
            units.iter().copied().find(|unit| unit.as_bytes().try_into().is_ok_and(currency::is_iso_code));
        form.has_currency_in_amounts = code.is_some() || units.len() > 1;

        let cells = self.table.preamble().iter().flat_map(Row::filled);
        let above: IndexSet<_> = cells.flat_map(|(_, cell)| currencies_in(cell)).collect();
        let above = above.first().copied().filter(|_| above.len() == 1);
        form.currency_above = above.map(str::to_owned);
        let of_balance = self.column(Role::Balance).and_then(|column| currencies_in(column.header).next());
        let known = code.or(given).or(of_balance).or(above);
        let by_sign = units.first().and_then(|unit| code_of(unit));
        // Many countries write these.
        let is_guess = known.is_none() && units.first().is_some_and(|unit| matches!(*unit, "$" | "¥"));
        let found = known.or(by_sign).map(str::to_owned);
        self.guess_if(is_guess, Guess::Currency);
        found
    }

    /// A pattern for the account's number in the lines above the header.
    pub(super) fn account_pattern(&self) -> Option<String> {
        let lines: Vec<_> = self.table.preamble().iter().map(|row| row.cells.join("\t")).collect();
        let found = |pattern: &str, line: &str| {
            Some(Regex::new(pattern).ok()?.captures(line)?.get(1)?.as_str().to_owned())
        };
        if found(IBAN, &lines.join("\n")).is_some_and(|number| is_iban(&number)) {
            return Some(IBAN.to_owned());
        }
        lines.iter().find_map(|line| {
            let label =
                line.split(|next: char| next.is_ascii_digit() || matches!(next, '\t' | ':')).next()?.trim();
            let name = Phrase::new(label);
            let is_label = name.has(&ACCOUNT) && !name.has(&BALANCE) && label.len() < 40;
            let pattern =
                is_label.then(|| format!(r"(?m)^{}[^0-9\n]*{ACCOUNT_NUMBER}", regex::escape(label)))?;
            found(&pattern, line).filter(|number| !number.split(' ').any(is_date)).map(|_| pattern)
        })
    }

    pub(super) fn find_texts(&mut self) {
        let is_id = |it: &Column| {
            it.counts.len() == it.cells.len() && it.counts.keys().all(|id| id.len() >= 6 && !id.contains(' '))
        };
        self.give(
            Role::Id,
            self.called(&ID, |it| is_id(it) && it.content != Content::Date && !self.is_called(it, &OTHER_ID)),
        );
        let is_text = |column: &Column| matches!(column.content, Content::Text | Content::Empty);
        if !self.has_securities() {
            self.give(Role::Category, self.called(&CATEGORY, is_text));
            let is_party = |it: &Column| {
                let is_holder = self.is_called(it, &CARD)
                    || it.counts.len() == 1 && it.filled() == it.cells.len() && it.filled() > 3;
                let is_of_account = self.is_called(it, &ACCOUNT) && !self.is_called(it, &OTHER_PARTY);
                let is_detail =
                    [&ID, &CATEGORY, &NOT_A_NAME].into_iter().any(|words| self.is_called(it, words));
                it.content == Content::Text && !is_holder && !is_of_account && !is_detail
            };
            let payee = self.called(&PAYEE, is_party);
            let payer = self.called(&PAYER, |it| is_party(it) && Some(it.index) != payee);
            self.give(Role::Payee, payee.or(payer));
            self.give(Role::Payer, payee.and(payer));
            if self.column(Role::Payee).is_none() {
                let varies = |it: &Column| {
                    it.content == Content::Text && (it.counts.len() > 1 || self.records.len() < 3)
                };
                let length = |it: &&Column| {
                    it.counts.keys().map(|cell| cell.matches(char::is_alphabetic).count()).sum::<usize>()
                };
                let longest = || {
                    self.free()
                        .filter(|it| {
                            varies(it) && !self.is_called(it, &MEMO) && !self.is_called(it, &FOREIGN)
                        })
                        .max_by_key(length)
                };
                self.give(
                    Role::Payee,
                    self.called(&DESCRIPTION, |it| varies(it) && is_mostly_filled(it))
                        .or_else(|| self.called(&DESCRIPTION, varies))
                        .or_else(|| Some(longest()?.index)),
                );
            }
        }
        let is_memo = |it: &&Column| {
            let is_constant = it.counts.len() == 1 && it.filled() == it.cells.len() && it.filled() > 2;
            let is_code = |cell: &&str| cell.contains(char::is_numeric) && !cell.contains(' ');
            let is_reference =
                self.is_called(it, &ID) || it.filled() == it.cells.len() && it.counts.keys().all(is_code);
            is_text(it)
                && !is_constant
                && !is_reference
                && (self.is_called(it, &DESCRIPTION) || self.is_called(it, &MEMO))
        };
        let memos: Vec<_> = self.free().filter(is_memo).map(|column| column.index).collect();
        memos.into_iter().for_each(|memo| self.roles[memo] = Some(Role::Memo));
    }
}
