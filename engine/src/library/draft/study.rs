//! One table, while its columns are given their roles.

use super::words::{Phrase, Words};
use super::{Direction, Form, Guess, MappedColumn, Mapping, Role, Signs};
use crate::date::Order;
use crate::library::Settings;
use crate::library::table::{Column, Content, Table, letters_of};
use crate::number::DecimalMark;

const SHOWN_ROWS: usize = 10;

pub struct Study<'a> {
    pub table: &'a Table,
    /// The table's rows that the columns' cells come from.
    pub records: Vec<usize>,
    pub columns: Vec<Column<'a>>,
    names: Vec<Phrase>,
    pub roles: Vec<Option<Role>>,
    pub mark: DecimalMark,
    pub date_order: Option<Order>,
    /// `None` if the dates do not show it.
    pub is_newest_first: Option<bool>,
    /// By a running balance.
    pub(super) is_cash_proven: bool,
    /// Whether pending records are transactions like the others.
    pub(super) books_pending: bool,
    pub(super) directions: Vec<Direction>,
    pub(super) guesses: Vec<Guess>,
}

impl<'a> Study<'a> {
    pub fn of(table: &'a Table) -> Self {
        let usual = Self::with_pending(table, false);
        if usual.is_cash_proven || usual.column(Role::Status).is_none() {
            return usual;
        }
        // The balance may add up only with the pending records.
        Some(Self::with_pending(table, true)).filter(|study| study.is_cash_proven).unwrap_or(usual)
    }

    fn with_pending(table: &'a Table, books_pending: bool) -> Self {
        let mut study = Self { books_pending, ..Self::with_roles(table, []) };
        study.find_status();
        study.find_date();
        study.leave_out_non_transactions();
        study.find_accounts();
        study.find_securities();
        study.find_type();
        study.find_cash();
        study.find_currencies();
        study.find_texts();
        study.doubt_decimal_mark();
        study.doubt_cells();
        study.guess_if(table.has_other_sections(), Guess::Table);
        study
    }

    pub(super) fn with_roles(table: &'a Table, roles: impl IntoIterator<Item = Option<Role>>) -> Self {
        // Where no amount has decimals, a mark before three digits groups thousands.
        let groups_by_points = || {
            let is_grouped = |cell: &str| cell.rsplit_once('.').is_some_and(|(_, last)| last.len() == 3);
            let mut cells = table.rows.iter().flat_map(|row| row.filled());
            cells.any(|(_, cell)| is_grouped(cell) && cell.parse::<f64>().is_ok())
        };
        let mark = (table.decimal_mark())
            .unwrap_or_else(|| if groups_by_points() { DecimalMark::COMMA } else { DecimalMark::POINT });
        let mut records = table.records();
        // Shifted values would spoil what is found about their columns.
        records.retain(|&row| !table.is_shifted(row));
        Self {
            table,
            columns: table.columns(&records, mark),
            records,
            names: table.headers.iter().map(|header| Phrase::new(header)).collect(),
            roles: roles.into_iter().chain(std::iter::repeat(None)).take(table.headers.len()).collect(),
            mark,
            date_order: None,
            is_newest_first: None,
            is_cash_proven: false,
            books_pending: false,
            directions: Vec::new(),
            guesses: Vec::new(),
        }
    }

    pub fn column(&self, role: Role) -> Option<&Column<'a>> {
        self.roles.iter().position(|own| *own == Some(role)).map(|index| &self.columns[index])
    }

    /// The columns that have no role yet.
    pub(super) fn free(&self) -> impl Iterator<Item = &Column<'a>> + Clone {
        self.columns.iter().filter(|column| self.roles[column.index].is_none())
    }

    pub(super) fn is_called(&self, column: &Column, words: &Words) -> bool {
        self.names[column.index].has(words)
    }

    /// The free column that suits and has the likeliest of these words in its header.
    pub(super) fn called(&self, words: &Words, suits: impl Fn(&Column) -> bool) -> Option<usize> {
        let ranked =
            self.free().filter_map(|column| Some((self.names[column.index].rank(words)?, column.index)));
        ranked.filter(|(_, index)| suits(&self.columns[*index])).min().map(|(_, index)| index)
    }

    pub(super) fn give(&mut self, role: Role, column: Option<usize>) {
        column.into_iter().for_each(|column| self.roles[column] = Some(role));
    }

    pub(super) fn guess_if(&mut self, is_guess: bool, guess: Guess) {
        self.guesses.extend((is_guess && !self.guesses.contains(&guess)).then_some(guess));
    }

    pub(super) fn cash_columns(&self) -> impl Iterator<Item = &Column<'a>> + Clone {
        self.columns.iter().filter(|column| self.roles[column.index].is_some_and(Role::is_cash))
    }

    pub(super) fn has_securities(&self) -> bool {
        [Role::Quantity, Role::Isin, Role::Symbol].into_iter().any(|role| self.column(role).is_some())
    }

    /// Pending rows and stated balances would spoil the proofs.
    fn leave_out_non_transactions(&mut self) {
        let is_kept = |row: &usize| self.is_transaction(&self.table.rows[*row]);
        let kept: Vec<_> = self.records.iter().copied().filter(is_kept).collect();
        if !kept.is_empty() && kept.len() < self.records.len() {
            (self.columns, self.records) = (self.table.columns(&kept, self.mark), kept);
        }
    }

    fn doubt_decimal_mark(&mut self) {
        let has_mark = |column: &Column| column.counts.keys().any(|cell| cell.contains(['.', ',']));
        let is_open = self.table.decimal_mark().is_none() && self.cash_columns().any(has_mark);
        // No file of commas has three decimals after a comma.
        let is_evident = self.table.delimiter == b',' && self.mark == DecimalMark::POINT;
        self.guess_if(is_open && !is_evident, Guess::DecimalMark);
    }

    /// A record with text beyond the usual cells is left out, but these may be shifted too.
    fn doubt_cells(&mut self) {
        let width = |record: &usize| self.table.rows[*record].cells.len();
        let is_ragged =
            self.table.usual_width.is_some_and(|usual| self.records.iter().any(|it| width(it) != usual));
        self.guess_if(is_ragged, Guess::Cells);
    }

    pub(super) fn mapping(mut self, settings: &Settings) -> Mapping {
        let table = self.table;
        let mut form = Form {
            encoding: settings.encoding.map(|encoding| encoding.name().to_owned()),
            delimiter: char::from(table.delimiter),
            has_header: table.has_header,
            width: table.usual_width,
            has_short_records: table.has_short_records(),
            account_pattern: self.account_pattern(),
            ..Form::default()
        };
        let currency = self.currency(settings.account_currency.as_deref(), &mut form);
        let date_order = settings.date_order.or_else(|| self.settle_date_order(currency.as_deref()));
        let mapped = |column: &Column| MappedColumn {
            header: column.header.to_owned(),
            role: self.roles[column.index],
            signs: signs(column, self.roles[column.index]),
        };
        let cells =
            |row: usize| (0..table.headers.len()).map(|it| table.rows[row].cell(it).to_owned()).collect();
        let mut mapping = Mapping {
            columns: self.columns.iter().map(mapped).collect(),
            rows: (0..table.rows.len().min(SHOWN_ROWS)).map(cells).collect(),
            kinds: Vec::new(),
            directions: self.directions.clone(),
            statuses: Vec::new(),
            date_order: date_order.map(|order| order.name().to_owned()),
            decimal_mark: char::from(self.mark.0),
            currency,
            guesses: self.guesses.clone(),
            form,
        };
        self.list_values(&mut mapping);
        mapping.guesses.extend(mapping.form.kinds_are_starts.then_some(Guess::Kinds));
        mapping
    }
}

pub(super) fn signs(column: &Column, role: Option<Role>) -> Signs {
    let letters = || column.counts.keys().map(|cell| letters_of(cell));
    if column.content != Content::Number || letters().all(|letters| letters.is_none()) {
        return if column.negatives() > column.positives() { Signs::MostlyNegative } else { Signs::Plain };
    }
    let marks_only_credits = letters().all(|leaves| leaves != Some(true)) && letters().any(|it| it.is_none());
    if marks_only_credits && role != Some(Role::Balance) { Signs::LettersForIn } else { Signs::LettersForOut }
}
