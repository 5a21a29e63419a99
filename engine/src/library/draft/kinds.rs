//! The kinds of row, and what each becomes.

use indexmap::IndexMap;

use super::balance::TESTED_ROWS;
use super::cash::says_out;
use super::study::Study;
use super::words::{self, BANKS_OWN, BOOKED, FEE, INTEREST, NOT_BOOKED, PENDING, Phrase, STATUS, TYPE};
use super::{Booking, Direction, Guess, Mapping, Role, RowKind, Status};
use crate::expression::Kinds;
use crate::ledger::Kind;
use crate::library::table::{Column, Content, Row};

/// A column with more values is free text.
const MOST_KINDS: usize = 60;
const KIND_WORDS: usize = 4;
/// A bank names its own interest and fees briefly.
const OWN_TEXT_BYTES: usize = 40;
const SHOWN_WORDS: usize = 12;

/// What a broker's text says that its row is.
pub fn booking_in_words(text: &str) -> Option<Booking> {
    if let Some(kind) = Kind::from_name(text).filter(|kind| !kind.is_check()) {
        return Some(Booking::As(kind));
    }
    let phrase = Phrase::new(text);
    let lists = [
        (&words::TAX, Kind::Tax),
        (&FEE, Kind::Fee),
        (&words::DIVIDEND, Kind::Dividend),
        (&INTEREST, Kind::Interest),
        (&words::SELL, Kind::Sell),
        (&words::BUY, Kind::Buy),
        (&words::DEPOSIT, Kind::Deposit),
        (&words::WITHDRAWAL, Kind::Withdrawal),
    ];
    let (_, kind) =
        lists.into_iter().find(|(words, _)| phrase.has(words) && !phrase.has(&words::INTRICATE))?;
    let is_either = kind == Kind::Deposit && phrase.has(&words::WITHDRAWAL);
    Some(if is_either { Booking::Payment } else { Booking::As(kind) })
}

/// A bank's own fee or interest. A "school fee" or a "council tax" is a payment like any other.
fn banks_own(text: &str) -> Option<Booking> {
    let phrase = Phrase::new(text);
    let (words, kind) =
        [(&FEE, Kind::Fee), (&INTEREST, Kind::Interest)].into_iter().find(|(it, _)| phrase.has(it))?;
    phrase.words().all(|word| word.is(words) || word.is(&BANKS_OWN)).then_some(Booking::As(kind))
}

/// A pension or a school's fee has such words too, so they prove nothing.
fn may_be_banks_own(text: &str) -> bool {
    let phrase = Phrase::new(text);
    phrase.has(&INTEREST) || phrase.has(&FEE) && (phrase.has(&BANKS_OWN) || phrase.is(&FEE))
}

/// The start of a free text, up to the words that say what it is.
pub fn first_words(text: &str) -> String {
    let words: Vec<_> = text
        .split_whitespace()
        .take_while(|word| !word.contains(char::is_numeric))
        .take(KIND_WORDS)
        .collect();
    let tells = |word: &&str| booking_in_words(word).is_some() || Phrase::new(word).has(&words::INTRICATE);
    let count = words.iter().rposition(tells).map_or(words.len().min(2), |last| last + 1);
    words[..count].join(" ")
}

/// Whether a word is one of those that kinds of row are told by, and so nobody's name.
pub fn is_kind_word(word: &str) -> bool {
    use words::{BUY, DEPOSIT, DIVIDEND, IN, INTRICATE, OUT, SELL, TAX, TOTAL, WITHDRAWAL};
    let lists = [&BUY, &SELL, &DIVIDEND, &INTEREST, &FEE, &TAX, &DEPOSIT, &WITHDRAWAL, &INTRICATE, &IN, &OUT];
    let labels = [&BANKS_OWN, &BOOKED, &NOT_BOOKED, &TOTAL, &words::BALANCE, &words::ACCOUNT, &words::WAGES];
    let word = Phrase::new(word);
    lists.into_iter().chain(labels).any(|words| word.is(words)) || word.is_within(&words::STATED_BALANCE)
}

pub fn is_free_text(column: &Column) -> bool {
    let with_digits = column.counts.keys().filter(|value| value.contains(char::is_numeric)).count();
    column.counts.len() > MOST_KINDS || with_digits * 3 > column.counts.len()
}

impl<'a> Study<'a> {
    pub(super) fn find_status(&mut self) {
        let is_known = |value: &&str| [&BOOKED, &NOT_BOOKED].into_iter().any(|it| Phrase::new(value).has(it));
        let status =
            self.called(&STATUS, |column| !is_free_text(column) && column.counts.keys().any(is_known));
        self.give(Role::Status, status);
    }

    pub(super) fn is_booked(&self, row: &Row) -> bool {
        self.column(Role::Status).is_none_or(|status| self.says_booked(row.cell(status.index)))
    }

    fn says_booked(&self, status: &str) -> bool {
        let status = Phrase::new(status);
        !status.has(&NOT_BOOKED) || self.books_pending && status.has(&PENDING)
    }

    pub(super) fn find_type(&mut self) {
        let is_text = |column: &Column| column.content == Content::Text;
        let found = if self.has_securities() {
            let rated = self.free().filter(|column| is_text(column)).map(|column| {
                let known = column
                    .counts
                    .iter()
                    .take(MOST_KINDS * 4)
                    .filter(|(it, _)| booking_in_words(it).is_some());
                let known: usize = known.map(|(_, count)| count).sum();
                let is_closed = !is_free_text(column) && known > 0;
                let is_full = column.filled() == column.cells.len();
                ((is_closed && is_full, is_closed && self.is_called(column, &TYPE), known), column.index)
            });
            let worded =
                rated.filter(|((.., known), _)| *known > 0).min_by_key(|(rank, _)| std::cmp::Reverse(*rank));
            worded
                .map(|(_, index)| index)
                .or_else(|| self.called(&TYPE, |it| is_text(it) && !is_free_text(it)))
        } else {
            self.called(&TYPE, |column| {
                let name = Phrase::new(column.header);
                let is_other =
                    [&words::CATEGORY, &words::ACCOUNT, &words::CARD].into_iter().any(|it| name.has(it));
                let has_text_too = self.free().any(|it| is_text(it) && it.counts.len() > column.counts.len());
                let repeats = column.counts.len() * 2 <= column.filled() && has_text_too;
                is_text(column)
                    && !is_free_text(column)
                    && !is_other
                    && (self.is_called_type(column) || repeats)
            })
        };
        self.give(Role::Type, found);
    }

    /// Whether the header alone says that the column holds kinds, and not descriptions.
    pub fn is_called_type(&self, column: &Column) -> bool {
        // "Transaction" and "Buchungstext" head kinds at one bank, and descriptions at the next.
        let rank = Phrase::new(column.header).rank(&TYPE);
        rank.is_some() && rank < Phrase::new("operation").rank(&TYPE)
    }

    pub(super) fn booking_of(&self, record: usize) -> Option<Booking> {
        booking_in_words(self.column(Role::Type)?.cells[record])
    }

    pub(super) fn kind_takes_cash(&self, record: usize) -> bool {
        matches!(
            self.booking_of(record),
            Some(Booking::As(Kind::Buy | Kind::Fee | Kind::Tax | Kind::Withdrawal))
        )
    }

    /// Fills in all that follows from the roles, and keeps the answers that the mapping has.
    pub(super) fn list_values(&self, mapping: &mut Mapping) {
        let values_of = |role| {
            let mut counts = IndexMap::<&str, usize>::new();
            let cells = self.column(role).into_iter().flat_map(|column: &Column| {
                self.table.records().into_iter().map(|row| self.table.rows[row].cell(column.index))
            });
            cells.for_each(|cell| *counts.entry(cell).or_default() += 1);
            counts.into_keys().take(MOST_KINDS).collect::<Vec<_>>()
        };
        let status = |value: &str| {
            let known = mapping.statuses.iter().find(|known| known.value == value).cloned();
            known.unwrap_or_else(|| Status { value: value.to_owned(), is_booked: self.says_booked(value) })
        };
        mapping.statuses = values_of(Role::Status).into_iter().map(status).collect();

        let values = values_of(Role::Direction);
        if !mapping.directions.iter().any(|known| values.contains(&known.value.as_str())) {
            let direction = |value: &&str| Direction {
                value: (*value).to_owned(),
                is_out: says_out(value, values.iter().copied()),
            };
            mapping.directions = values.iter().map(direction).collect();
        }
        self.list_kinds(mapping);
        self.doubt_payments(mapping);
        self.list_summaries(&mut mapping.form);
    }

    /// In a bank's file without kinds, the text in which the bank names the most of its own interest and fees.
    fn naming_column(&self) -> Option<&Column<'a>> {
        let has_other_side =
            |row: usize| self.column(Role::OtherAccount).is_some_and(|other| !other.cells[row].is_empty());
        let named = |column: &Column| {
            let own =
                column.counts.keys().filter(|text| text.len() < OWN_TEXT_BYTES && banks_own(text).is_some());
            let own: foldhash::HashSet<_> = own.collect();
            let rows = || (0..column.cells.len()).filter(|row| own.contains(&column.cells[*row]));
            // A memo is written by whoever pays.
            let is_payee = self.roles[column.index] == Some(Role::Payee);
            (if is_payee || !rows().any(has_other_side) { rows().count() } else { 0 }, is_payee)
        };
        self.texts()
            .map(|it| (named(it), it))
            .filter(|(rank, _)| *rank > (0, false))
            .max_by_key(|it| it.0)
            .map(|it| it.1)
    }

    /// The columns that may say what a payment was.
    fn texts(&self) -> impl Iterator<Item = &Column<'a>> {
        let may_tell =
            |it: &&Column| matches!(self.roles[it.index], None | Some(Role::Type | Role::Payee | Role::Memo));
        self.columns.iter().filter(|column| column.content == Content::Text).filter(may_tell)
    }

    fn doubt_payments(&self, mapping: &mut Mapping) {
        let others = mapping.kinds.iter().filter(|kind| kind.booking != Some(Booking::Payment));
        let others: foldhash::HashSet<_> = others.map(|kind| Kinds::fold(&kind.phrase)).collect();
        let is_payment = |row: &usize| {
            let kind = mapping.form.kind_column.map(|column| Kinds::fold(self.columns[column].cells[*row]));
            !self.has_securities() && kind.is_none_or(|kind| !others.contains(&kind))
        };
        let payments = (0..self.records.len().min(TESTED_ROWS)).filter(is_payment);
        let mut texts = payments.flat_map(|row| self.texts().map(move |column| column.cells[row]));
        let doubtful = texts.find(|text| may_be_banks_own(text));
        mapping.form.doubtful_payment =
            doubtful.map(|text| text.split_whitespace().take(SHOWN_WORDS).collect::<Vec<_>>().join(" "));
        mapping.guesses.retain(|guess| *guess != Guess::Payments);
        mapping.guesses.extend(doubtful.map(|_| Guess::Payments));
    }

    fn list_kinds(&self, mapping: &mut Mapping) {
        let (typed, is_broker) = (self.column(Role::Type), self.has_securities());
        let described = || if is_broker { None } else { self.naming_column() };
        let column = typed.or_else(described);
        let are_starts = is_broker && typed.is_some_and(is_free_text);
        let mut kinds = IndexMap::<String, RowKind>::new();
        for (&value, count) in column.iter().flat_map(|column| &column.counts) {
            let phrase = if are_starts { first_words(value) } else { value.to_owned() };
            let booking = match (is_broker, typed) {
                (true, _) => booking_in_words(&phrase).or_else(|| self.booking_by_figures(value)),
                // These are no payments, and without a security the person must say what they are.
                (false, Some(_))
                    if matches!(Kind::from_name(value), Some(Kind::Buy | Kind::Sell | Kind::Dividend)) =>
                {
                    None
                }
                (false, Some(_)) => banks_own(value).or(Some(Booking::Payment)),
                (false, None) if value.len() < OWN_TEXT_BYTES && banks_own(value).is_some() => {
                    banks_own(value)
                }
                (false, None) => continue,
            };
            let folded = Kinds::fold(&phrase);
            let known = mapping.kinds.iter().find(|known| Kinds::fold(&known.phrase) == folded);
            let booking = known.map_or(booking, |known| known.booking);
            if !folded.is_empty() && (kinds.len() < MOST_KINDS || kinds.contains_key(&folded)) {
                kinds.entry(folded).or_insert(RowKind { phrase, count: 0, booking }).count += count;
            }
        }
        mapping.kinds = kinds.into_values().collect();
        (mapping.form.kind_column, mapping.form.kinds_are_starts) = (column.map(|it| it.index), are_starts);
    }

    /// For a kind whose words do not settle it, such as a reinvestment.
    fn booking_by_figures(&self, value: &str) -> Option<Booking> {
        let [kind, quantity, price, amount] =
            [Role::Type, Role::Quantity, Role::Price, Role::Amount].map(|role| self.column(role));
        let (kind, quantity, price, amount) = (kind?, quantity?, price?, amount?);
        let rows = || (0..self.records.len()).filter(|&row| kind.cells[row] == value);
        let cost = |row| (quantity.number(row) * price.number(row)).abs();
        let is_priced = |&row: &usize| {
            cost(row) > 0.0 && (cost(row) - amount.number(row).abs()).abs() < 0.02 + cost(row) * 0.05
        };
        // A dividend is a quantity times a rate too, but only brings cash.
        let trades = rows().any(|row| amount.number(row) < 0.0 || quantity.number(row) < 0.0);
        if trades && rows().filter(is_priced).count() * 4 > rows().count() * 3 {
            return Some(Booking::Trade);
        }
        let only_pays = rows().all(|row| quantity.number(row) == 0.0 && amount.number(row) > 0.0);
        (only_pays && Phrase::new(value).has(&words::DIVIDEND)).then_some(Booking::As(Kind::Dividend))
    }
}
