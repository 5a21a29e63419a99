//! Which columns hold the cash, and which way their signs go.

use std::cmp::Reverse;

use super::balance::{Agreement, Chain, TESTED_ROWS};
use super::study::{Study, signs};
use super::words::{
    self, AMOUNT, BALANCE, BILLED, CARD, FEE, FOREIGN, IN, OUT, Phrase, REPAYMENT, WAGES, Words,
};
use super::{Direction, Guess, Role, Signs};
use crate::library::table::{Column, Content, letters_of};

/// Each pair of them is tried against each balance.
const MOST_CANDIDATES: usize = 24;
const MOST_DIRECTIONS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cash {
    One(usize),
    Pair { out: usize, into: usize },
}

impl Cash {
    fn has(self, column: usize) -> bool {
        matches!(self, Self::One(own) | Self::Pair { out: own, .. } if own == column)
            || matches!(self, Self::Pair { into, .. } if into == column)
    }
}

struct Proof<'c> {
    cash: Cash,
    extra_fee: Option<usize>,
    chain: &'c Chain,
    steps: usize,
    agreement: Agreement,
}

/// Whether no row, or hardly any, has a sum in both.
fn take_turns(one: &Column, other: &Column) -> bool {
    let both = (0..one.cells.len()).filter(|&row| one.number(row) != 0.0 && other.number(row) != 0.0);
    one.index != other.index && both.count() * 10 < one.sums() + other.sums()
}

/// Whether a cell says that money leaves. `all` are the values of its column.
pub fn says_out<'v>(value: &str, all: impl Iterator<Item = &'v str> + Clone) -> Option<bool> {
    let side = |pair: &[&str; 2], value: &str| pair.iter().position(|own| own.eq_ignore_ascii_case(value));
    let is_used = |pair: &&[&str; 2]| {
        all.clone().all(|value| side(pair, value).is_some())
            || [0, 1].into_iter().all(|wanted| all.clone().any(|value| side(pair, value) == Some(wanted)))
    };
    let phrase = Phrase::new(value);
    let says = |words| phrase.is(words) || phrase.has(words) && phrase.words().all(|word| word.is(words));
    let by_word = (says(&OUT) != says(&IN)).then(|| says(&OUT));
    words::SIGN_PAIRS
        .iter()
        .filter(is_used)
        .find_map(|pair| side(pair, value))
        .map(|side| side == 0)
        .or(by_word)
}

impl<'a> Study<'a> {
    pub(super) fn find_cash(&mut self) {
        let fee = self.called(&FEE, |it| it.content == Content::Number && !self.is_called(it, &FOREIGN));
        let fee = fee.filter(|&fee| self.candidates().any(|other| other.index != fee));
        let named = self.named_pair().into_iter().chain(self.named_amounts().into_iter().map(Cash::One));
        let named: Vec<_> = named.collect();
        let chains = self.chains(|column| {
            self.is_called(column, &BALANCE) || !named.iter().any(|it| it.has(column.index))
        });
        let proof = self.prove(&named, fee, &chains);
        self.is_cash_proven = proof.is_some();
        let traded = self.cash_of_trades();
        let chosen = proof.as_ref().map(|proof| proof.cash).or(traded.map(Cash::One));
        let cash = chosen.or_else(|| self.unproven(&named, fee));

        match cash {
            Some(Cash::Pair { out, into }) => self.give_pair(out, into, &named, proof.as_ref()),
            Some(Cash::One(column)) => self.give_amount(column, proof.as_ref()),
            None => {}
        }
        if let Some(fee) = fee.filter(|&fee| self.roles[fee].is_none()) {
            let by_balance = proof.as_ref().map(|proof| proof.extra_fee.is_some());
            let is_extra = by_balance.or_else(|| self.is_fee_on_top_of_trades(fee));
            self.guess_if(is_extra.is_none() && cash.is_some() && self.columns[fee].sums() > 0, Guess::Fee);
            self.roles[fee] = Some(if is_extra == Some(true) { Role::ExtraFee } else { Role::Fee });
        }
        match proof {
            Some(proof) => {
                let is_debt =
                    proof.chain.follows(&self.cash()).is_some_and(|(_, it)| it == Agreement::Reversed);
                self.roles[proof.chain.column] = Some(if is_debt { Role::Debt } else { Role::Balance });
            }
            None => {
                // One that does not add up is kept, so that the run says where.
                let is_running =
                    |it: &Column| it.sums() > 0 && (it.counts.len() > 1 || self.records.len() == 1);
                self.give(Role::Balance, self.called(&BALANCE, |it| is_running(it) && cash.is_some()));
            }
        }
    }

    /// Each record's change of cash, by the roles as they are.
    pub fn cash(&self) -> Vec<f64> {
        let mut cash = vec![0.0; self.records.len()];
        for (column, role) in self.columns.iter().zip(&self.roles) {
            let values = if role.is_some_and(Role::is_number) { self.values(column) } else { continue };
            let is_negative = column.negatives() > column.positives();
            for (row, (sum, value)) in cash.iter_mut().zip(values).enumerate() {
                *sum += match role {
                    Some(Role::UnsignedAmount) if self.is_out(row) => -value.abs(),
                    Some(Role::MoneyOut) if is_negative => value,
                    Some(Role::ReversedAmount | Role::MoneyOut) => -value,
                    Some(Role::Amount | Role::MoneyIn) => value,
                    Some(Role::UnsignedAmount) => value.abs(),
                    Some(Role::ExtraFee) => -value.abs(),
                    _ => 0.0,
                };
            }
        }
        cash
    }

    fn is_out(&self, row: usize) -> bool {
        let Some(column) = self.column(Role::Direction) else { return self.kind_takes_cash(row) };
        self.directions.iter().any(|known| known.value == column.cells[row] && known.is_out == Some(true))
    }

    fn values(&self, column: &Column) -> Vec<f64> {
        let marks_credits = signs(column, None) == Signs::LettersForIn;
        let is_turned = |row: usize| marks_credits && letters_of(column.cells[row]).is_none();
        (0..self.records.len())
            .map(|row| if is_turned(row) { -column.number(row) } else { column.number(row) })
            .collect()
    }

    /// The free columns that have sums, and are not called a balance.
    pub(super) fn candidates(&self) -> impl Iterator<Item = &Column<'a>> + Clone {
        self.free().filter(|it| it.sums() > 0 && !self.is_called(it, &BALANCE)).take(MOST_CANDIDATES)
    }

    fn named_pair(&self) -> Option<Cash> {
        // Sums that cannot be read are still this column's, and the run will name them.
        let holds_sums = |it: &Column| {
            !it.numbers.is_empty() || it.counts.keys().all(|cell| !cell.contains(char::is_alphabetic))
        };
        let side = |own: &'static Words, other: &'static Words| {
            self.free().filter(move |it| {
                let is_foreign = self.is_called(it, &FOREIGN) || self.is_called(it, &BALANCE);
                holds_sums(it) && self.is_called(it, own) && !self.is_called(it, other) && !is_foreign
            })
        };
        let pairs = side(&OUT, &IN).flat_map(|out| side(&IN, &OUT).map(move |into| (out, into)));
        let fullest = pairs.filter(|(out, into)| take_turns(out, into));
        let (out, into) = fullest.min_by_key(|(out, into)| {
            Reverse(([out, into].iter().all(|it| self.is_called(it, &BILLED)), out.sums() + into.sums()))
        })?;
        let covers_more = |&amount: &usize| self.columns[amount].sums() > out.sums() + into.sums();
        (!self.named_amounts().iter().any(covers_more))
            .then_some(Cash::Pair { out: out.index, into: into.index })
    }

    /// The likeliest first.
    pub(super) fn named_amounts(&self) -> Vec<usize> {
        let is_other = |column: &Column| {
            [&FEE, &words::TAX, &words::PRICE].into_iter().any(|words| self.is_called(column, words))
                || self.is_called(column, &OUT) != self.is_called(column, &IN)
                    && column.sums() < self.records.len()
        };
        let mut named: Vec<_> =
            self.candidates().filter(|it| self.is_called(it, &AMOUNT) && !is_other(it)).collect();
        if named.iter().any(|column| !self.is_called(column, &FOREIGN)) {
            named.retain(|column| !self.is_called(column, &FOREIGN));
        }
        named.sort_by_cached_key(|it| {
            (
                Reverse((it.sums(), self.is_called(it, &BILLED))),
                it.negatives() == 0,
                Phrase::new(it.header).rank(&AMOUNT),
            )
        });
        named.iter().map(|column| column.index).collect()
    }

    /// Two columns that take turns. Money leaves by the negative one, or else more often than it comes.
    fn unnamed_pairs(&self) -> Vec<Cash> {
        let columns: Vec<_> = self.candidates().collect();
        let pairs = columns
            .iter()
            .enumerate()
            .flat_map(|(at, one)| columns[at + 1..].iter().map(move |it| (one, it)));
        let pair = |(one, other): (&&Column, &&Column)| {
            let weight = |column: &Column| (column.negatives() > column.positives(), column.sums());
            let (out, into) = if weight(one) >= weight(other) { (one, other) } else { (other, one) };
            Cash::Pair { out: out.index, into: into.index }
        };
        pairs.filter(|(one, other)| take_turns(one, other)).map(pair).collect()
    }

    /// Whether the pair is more than one column of cash beside a rare reference, such as a cheque's number.
    fn fills_gaps(&self, pair: Cash) -> bool {
        let Cash::Pair { out, into } = pair else { return false };
        let (out, into) = (&self.columns[out], &self.columns[into]);
        out.looks_like_money() == into.looks_like_money() && out.sums().max(into.sums()) < self.records.len()
    }

    /// Of equally good ones the first wins, and so one that the headers name.
    fn prove<'c>(&self, named: &[Cash], fee: Option<usize>, chains: &'c [Chain]) -> Option<Proof<'c>> {
        let tested =
            |column: usize| Vec::from_iter(self.values(&self.columns[column]).into_iter().take(TESTED_ROWS));
        let singles = self.candidates().map(|column| Cash::One(column.index));
        let mut best: Option<Proof> = None;
        // The oldest row has no step, and may be the only one in the second column of a pair.
        let pairs = self.unnamed_pairs().into_iter().filter(|pair| self.fills_gaps(*pair));
        for cash in named.iter().copied().chain(pairs).chain(singles) {
            let values = match cash {
                Cash::One(column) => tested(column),
                Cash::Pair { out, into } => {
                    let sign = if self.columns[out].negatives() > self.columns[out].positives() {
                        1.0
                    } else {
                        -1.0
                    };
                    tested(into).iter().zip(tested(out)).map(|(into, out)| into + sign * out).collect()
                }
            };
            for extra_fee in [None].into_iter().chain(fee.filter(|&fee| !cash.has(fee)).map(Some)) {
                let fee_of = |row| extra_fee.map_or(0.0, |fee| self.columns[fee].number(row).abs());
                let values: Vec<_> =
                    values.iter().enumerate().map(|(row, value)| value - fee_of(row)).collect();
                for chain in chains.iter().filter(|chain| !cash.has(chain.column)) {
                    if let Some((steps, agreement)) = chain.follows(&values)
                        && best.as_ref().is_none_or(|best| steps > best.steps)
                    {
                        best = Some(Proof { cash, extra_fee, chain, steps, agreement });
                    }
                }
            }
        }
        // A balance that moves by a fee or by the first of two sums says little against the headers.
        best.filter(|proof| named.is_empty() || named.contains(&proof.cash) || proof.steps > 1)
    }

    fn unproven(&mut self, named: &[Cash], fee: Option<usize>) -> Option<Cash> {
        let differs = |one: usize, other: &Column| {
            let (one, rows) = (&self.columns[one], 0..self.records.len());
            other.sums() >= one.sums()
                && rows.into_iter().any(|row| one.number(row).abs() != other.number(row).abs())
        };
        let (cash, is_guess) = match *named {
            [pair @ Cash::Pair { .. }, ..] => (pair, false),
            [Cash::One(first), ..] => {
                let rival =
                    |it: &Cash| matches!(*it, Cash::One(other) if differs(first, &self.columns[other]));
                let is_billed = |it: &&Cash| matches!(**it, Cash::One(own) if self.is_called(&self.columns[own], &BILLED));
                let is_only_billed = named.iter().filter(is_billed).eq([&named[0]]);
                (Cash::One(first), !is_only_billed && named.iter().any(rival))
            }
            // A trade's cash then follows from its price.
            [] if self.column(Role::Price).is_some() => return None,
            [] => {
                let mut sums: Vec<_> = self.candidates().filter(|it| Some(it.index) != fee).collect();
                if sums.iter().any(|column| column.looks_like_money()) {
                    sums.retain(|column| column.looks_like_money());
                }
                let fullest = *sums.iter().rev().max_by_key(|it| (it.sums(), it.negatives() > 0))?;
                let covered = |pair: &Cash| {
                    sums.iter().filter(|it| pair.has(it.index)).map(|it| it.sums()).collect::<Vec<_>>()
                };
                let is_whole =
                    |pair: &Cash| matches!(covered(pair)[..], [one, other] if one + other >= fullest.sums());
                match self.unnamed_pairs().into_iter().find(is_whole) {
                    Some(pair) => (pair, sums.len() > 2),
                    None => (self.with_empty_side(fullest), sums.iter().any(|it| differs(fullest.index, it))),
                }
            }
        };
        self.guess_if(is_guess, Guess::Cash);
        Some(cash)
    }

    /// In a month without income, a file without a header shows its credits only as an empty column.
    fn with_empty_side(&self, column: &Column) -> Cash {
        let next = self.free().find(|it| it.index == column.index + 1 && it.content == Content::Empty);
        let has_no_sign = column.negatives() == 0 && self.worded_signs(&self.values(column)).is_none();
        let next =
            next.filter(|_| !self.table.has_header && has_no_sign && self.columns.len() > column.index + 2);
        next.map_or(Cash::One(column.index), |into| Cash::Pair { out: column.index, into: into.index })
    }

    fn give_pair(&mut self, out: usize, into: usize, named: &[Cash], proof: Option<&Proof>) {
        let is_evident = named.contains(&Cash::Pair { out, into })
            || self.columns[out].negatives() > self.columns[out].positives();
        let is_swapped = !is_evident && proof.is_some_and(|proof| proof.agreement == Agreement::Reversed);
        let (out, into) = if is_swapped { (into, out) } else { (out, into) };
        self.guess_if(!is_evident && proof.is_none(), Guess::Sign);
        (self.roles[out], self.roles[into]) = (Some(Role::MoneyOut), Some(Role::MoneyIn));
    }

    fn give_amount(&mut self, index: usize, proof: Option<&Proof>) {
        self.roles[index] = Some(Role::Amount);
        let (column, agreement) = (&self.columns[index], proof.map(|proof| proof.agreement));
        let values = self.values(column);
        if matches!(signs(column, None), Signs::LettersForIn | Signs::LettersForOut) {
            return;
        }
        let falls = proof.filter(|it| it.agreement == Agreement::InSize).map(|it| it.chain.falls(&values));
        let direction = self.worded_direction(&values).or_else(|| self.proven_direction(&falls?));
        if let Some((column, directions)) =
            direction.filter(|_| !self.has_securities() || self.columns[index].negatives() == 0)
        {
            (self.roles[index], self.roles[column]) = (Some(Role::UnsignedAmount), Some(Role::Direction));
            self.directions = directions;
            return;
        }
        let (negatives, positives) = (column.negatives(), column.positives());
        let (role, is_guess) = match (self.sign_of_trades(column), agreement) {
            (Some(role), _) => (role, false),
            (_, Some(Agreement::Reversed)) => (Role::ReversedAmount, false),
            (_, Some(Agreement::InSize)) => (Role::Amount, true),
            _ if negatives > positives => (Role::Amount, false),
            _ if self.worded_signs(&values).is_some_and(|(.., agrees)| agrees) => (Role::Amount, false),
            // A card's statement often counts what is owed, and then so does its balance.
            _ if self.mentions(&REPAYMENT, |row| values[row] < 0.0) => (Role::ReversedAmount, false),
            (_, Some(Agreement::Same)) => (Role::Amount, false),
            _ if column.counts.keys().any(|cell| cell.starts_with('+')) => (Role::Amount, false),
            _ if [&WAGES, &words::DEPOSIT]
                .into_iter()
                .any(|it| self.mentions(it, |row| values[row] > 0.0)) =>
            {
                (Role::Amount, negatives == 0)
            }
            // People pay more often than they are paid.
            _ if positives > negatives * 2 + 1 || self.columns.iter().any(|it| self.is_called(it, &CARD)) => {
                (Role::ReversedAmount, true)
            }
            _ => (Role::Amount, true),
        };
        self.roles[index] = Some(role);
        self.guess_if(is_guess, Guess::Sign);
    }

    fn mentions(&self, words: &Words, is_meant: impl Fn(usize) -> bool) -> bool {
        let rows = (0..self.records.len()).filter(|row| is_meant(*row)).take(TESTED_ROWS);
        let texts = || self.columns.iter().filter(|column| column.content == Content::Text);
        rows.into_iter().any(|row| texts().any(|column| Phrase::new(column.cells[row]).has(words)))
    }

    /// The columns with few values that may hold the sign. A bank's kinds of row may be no more than that.
    fn sign_columns(&self) -> impl Iterator<Item = &Column<'a>> {
        let kinds = self.column(Role::Type).filter(|_| !self.has_securities());
        self.free()
            .chain(kinds)
            .filter(|column| column.counts.len() <= MOST_DIRECTIONS && column.filled() > 0)
    }

    /// A column that says "debit" or "credit" in most rows, and whether the amounts' own signs say the same.
    fn worded_signs(&self, values: &[f64]) -> Option<(usize, Vec<Direction>, bool)> {
        let worded = self.sign_columns().filter_map(|column| {
            let all = || column.counts.keys().copied();
            let direction =
                |value: &str| Direction { value: value.to_owned(), is_out: says_out(value, all()) };
            let mut directions: Vec<_> = all().map(direction).collect();
            let said =
                directions.iter().filter(|it| it.is_out.is_some()).map(|it| column.counts[it.value.as_str()]);
            let has_both =
                [true, false].into_iter().all(|way| directions.iter().any(|it| it.is_out == Some(way)));
            let said: usize = said.sum();
            if !(said * 3 > column.filled() * 2 || has_both && said * 2 >= column.filled()) {
                return None;
            }
            if let [Direction { value, is_out: Some(is_out) }] = &directions[..] {
                // A blank is the other way. Without blanks, the next file will have the other word.
                let pair =
                    words::SIGN_PAIRS.iter().find(|it| it[usize::from(!is_out)].eq_ignore_ascii_case(value));
                let is_full = column.filled() == column.cells.len();
                let other =
                    if is_full { pair.map(|pair| pair[usize::from(*is_out)]) } else { pair.map(|_| "") };
                if other.is_none() && !is_full {
                    return None;
                }
                directions
                    .extend(other.map(|value| Direction { value: value.to_owned(), is_out: Some(!is_out) }));
            }
            let way = |cell: &str| directions.iter().find(|it| it.value == cell).and_then(|it| it.is_out);
            let mut rows = column.cells.iter().zip(values).filter(|(_, value)| **value != 0.0);
            let agrees = rows.all(|(cell, value)| way(cell).is_none_or(|is_out| is_out == (*value < 0.0)));
            Some((Reverse(said), (column.index, directions, agrees)))
        });
        worded.min_by_key(|(said, _)| *said).map(|(_, found)| found)
    }

    /// Amounts that have signs of their own need no other, unless those go the wrong way.
    fn worded_direction(&self, values: &[f64]) -> Option<(usize, Vec<Direction>)> {
        let (column, directions, _) = self.worded_signs(values)?;
        let leaves = |cell: &str| directions.iter().any(|it| it.value == cell && it.is_out == Some(true));
        let leaving = || self.columns[column].cells.iter().zip(values).filter(|(cell, _)| leaves(cell));
        // Kinds of row that all bring money say nothing about how a payment would be signed.
        let is_telling = self.roles[column].is_none() && self.columns[column].counts.len() > 1
            || leaving().next().is_some()
            || directions.iter().all(|it| it.value.len() <= 4);
        let is_needed = is_telling && values.iter().all(|value| *value >= 0.0)
            || leaving().filter(|(_, value)| **value > 0.0).count() * 2 > leaving().count();
        is_needed.then_some((column, directions))
    }

    /// The column with the fewest values of which each always moves the balance one way.
    fn proven_direction(&self, falls: &[(usize, bool)]) -> Option<(usize, Vec<Direction>)> {
        let explains = |column: &&Column| {
            let first = |cell: &str| {
                falls.iter().find(|(row, _)| column.cells[*row] == cell).map(|(_, falls)| *falls)
            };
            falls.iter().all(|(row, falls)| first(column.cells[*row]) == Some(*falls))
        };
        let repeats = |column: &&Column| column.counts.len() <= 2 || column.counts.len() < column.filled();
        let column = self.sign_columns().filter(repeats).filter(explains).min_by_key(|it| it.counts.len())?;
        let direction = |value: &str| {
            let is_out = falls.iter().find(|(row, _)| column.cells[*row] == value).map(|(_, falls)| *falls);
            Direction {
                value: value.to_owned(),
                is_out: is_out.or_else(|| says_out(value, [value].into_iter())),
            }
        };
        let blank = (column.filled() < column.cells.len()).then_some("");
        Some((column.index, column.counts.keys().copied().chain(blank).map(direction).collect()))
    }
}
