//! A first template for a file that no source knows, from its delimiter, header, dates and numbers.

use std::fmt::Write;

use indexmap::IndexSet;

use super::{Options, Tailoring};
use crate::config::{InputFormat, TEMPLATES};
use crate::date::{Order, read_any};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expression::lexer::literal;
use crate::frame::csv::Dialect;
use crate::frame::{DELIMITERS, Head};
use crate::ledger::{Field, Kind};
use crate::number::{DecimalMark, money};
use crate::run::parts;
use crate::source::{Input, Text};

const SAMPLED_LINES: usize = 500;
const LISTED_KINDS: usize = 40;
pub(super) const ID: &str = "my_source";

/// Words that a column's header may have, the likeliest first. Earlier variables choose first.
const HEADER_WORDS: [(Field, &str); 15] = [
    (Field::Date, "date datum data fecha time zeit"),
    (Field::Isin, "isin"),
    (Field::Symbol, "symbol ticker"),
    (Field::Currency, "currency ccy währung devise moneda valuta měna waluta"),
    (Field::Type, "type action activity side typ tipo transaction operation kind"),
    (Field::Quantity, "quantity shares qty units stück anzahl quantité cantidad"),
    (Field::Price, "price kurs preis prix precio cena"),
    (Field::Fee, "fee fees commission gebühr gebühren frais comisión"),
    (Field::Tax, "tax taxes steuer steuern"),
    (Field::Balance, "balance saldo solde"),
    (Field::Amount, "net amount total betrag montant importe bedrag částka kwota value"),
    (Field::Name, "name security product instrument"),
    (Field::Note, "note notes description comment memo details"),
    (Field::Id, "id"),
    (Field::Account, "account konto"),
];

struct Table {
    delimiter: u8,
    headers: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// Under the delimiter that gives the most rows of one width, from the first such row that is all text.
    fn find(text: &Text) -> Fallible<Option<Self>> {
        let (mut head, mut tables) = (Head::new(text)?, Vec::new());
        for delimiter in DELIMITERS {
            let (mut rows, mut end) = (Vec::new(), 0);
            for line in 0..SAMPLED_LINES {
                let Some((cells, place)) = head.row(line, Dialect { delimiter, ..Dialect::STANDARD })? else {
                    break;
                };
                if place.start >= end {
                    rows.push(cells);
                    end = place.end;
                }
            }
            tables.extend(Self::of(delimiter, rows));
        }
        Ok(tables.into_iter().max_by_key(Self::size))
    }

    fn of(delimiter: u8, mut rows: Vec<Vec<String>>) -> Option<Self> {
        let filled = |row: &Vec<String>| row.iter().filter(|cell| !cell.is_empty()).count();
        let mut counts: Vec<_> = rows.iter().map(filled).collect();
        counts.sort_unstable();
        let usual = *counts.get(counts.len() / 2)?;
        let is_word = |cell: &String| !cell.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        let header = rows.iter().position(|row| filled(row) >= usual.max(2) && row.iter().all(is_word))?;
        let (rows, headers) = (rows.split_off(header + 1), rows.pop()?);
        Some(Self { delimiter, headers, rows })
    }

    fn size(&self) -> (usize, usize) {
        (self.rows.iter().filter(|row| row.len() == self.headers.len()).count(), self.headers.len())
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows
            .iter()
            .filter_map(move |row| row.get(column))
            .map(String::as_str)
            .filter(|cell| !cell.is_empty())
    }

    /// Totals and footers may be among the rows, so it need not hold for all.
    fn is_mostly(&self, column: usize, holds: impl Fn(&str) -> bool) -> bool {
        self.cells(column).filter(|cell| holds(cell)).count() * 3 > self.cells(column).count() * 2
    }

    fn decimal_mark(&self) -> DecimalMark {
        let marks = || self.rows.iter().flatten().filter_map(|cell| money::proven_mark(cell));
        let commas = marks().filter(|mark| *mark == DecimalMark::COMMA).count();
        if commas * 2 > marks().count() { DecimalMark::COMMA } else { DecimalMark::POINT }
    }

    /// The column for each variable that seems to have one.
    fn assign(&self) -> Vec<(Field, usize)> {
        let mut assigned: Vec<(Field, usize)> = Vec::new();
        for (field, words) in HEADER_WORDS {
            let suits = |&column: &usize| {
                assigned.iter().all(|(_, taken)| *taken != column)
                    && match field {
                        Field::Date => self.is_mostly(column, is_date),
                        _ if is_number(field) => {
                            self.is_mostly(column, is_money) || self.cells(column).count() == 0
                        }
                        Field::Id | Field::Account => true,
                        _ => !self.is_mostly(column, is_money) && !self.is_mostly(column, is_date),
                    }
            };
            let columns = || (0..self.headers.len()).filter(suits);
            let has = |column: usize, word: &str| {
                self.headers[column]
                    .to_lowercase()
                    .split(|next: char| !next.is_alphabetic())
                    .any(|own| own == word)
            };
            let named = words.split(' ').find_map(|word| columns().find(|&column| has(column, word)));
            let by_content = || columns().next().filter(|_| matches!(field, Field::Date | Field::Amount));
            assigned.extend(named.or_else(by_content).map(|column| (field, column)));
        }
        assigned.sort();
        assigned
    }

    /// The arguments after the column in `PARSE_DATE`, and a comment on them.
    fn date_order(&self, column: usize) -> (String, &'static str) {
        let read = |order| self.cells(column).filter(|cell| read_any(cell, order).is_ok()).count();
        let most = Order::ALL.map(Some).map(read).into_iter().max().unwrap_or_default();
        let fitting: Vec<_> = Order::ALL.into_iter().filter(|&order| read(Some(order)) == most).collect();
        match fitting[..] {
            [only] => (format!(", '{}'", only.name()), ""),
            _ if read(None) == most => (String::new(), ""),
            _ => (String::new(), " // The dates do not show their order: add , 'DMY' or , 'MDY'."),
        }
    }
}

fn is_number(field: Field) -> bool {
    matches!(field, Field::Quantity | Field::Price | Field::Fee | Field::Tax | Field::Amount | Field::Balance)
}

fn is_date(cell: &str) -> bool {
    Order::ALL.into_iter().any(|order| read_any(cell, Some(order)).is_ok())
}

fn is_money(cell: &str) -> bool {
    [DecimalMark::POINT, DecimalMark::COMMA].into_iter().any(|mark| money::read(cell, mark).is_ok())
}

fn json(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `$date` reads the column `[Date]`.
fn alias(field: Field) -> String {
    format!("{field:?}")
}

/// Whether a header can stand between brackets, and is not the name that the draft gives another column.
fn is_free_alias(header: &str) -> bool {
    !header.contains(']')
        && !header.starts_with("Column")
        && Field::ALL.iter().all(|field| alias(*field) != header)
}

fn largest_table(input: &Input, options: &Options) -> Fallible<Table> {
    let format = InputFormat {
        encoding: options.settings.encoding.unwrap_or(encoding_rs::UTF_8),
        ..Default::default()
    };
    let mut tables = Vec::new();
    for part in parts(input, options.spill)? {
        for text in part.texts(&format, options.spill)? {
            text.refuse_foreign().map_err(|error| error.in_file(&part.label))?;
            if let crate::config::FileType::Tree(format) = text.file_type() {
                let message = format!("a draft needs a CSV file or a workbook, not {}", format.title);
                let hint = format!("write a template with file_type_in: \"{}\"", format.name);
                let error = Diagnostic::error(Code::LibraryNoTable, message).with_hint(hint);
                return Err(error.in_file(&part.label).into());
            }
            if text.looks_like_json() {
                let error = Diagnostic::error(
                    Code::LibraryNoTable,
                    "a draft needs a CSV file or a workbook, not JSON",
                );
                return Err(error
                    .with_hint("write a template with file_type_in: \"json\"")
                    .in_file(&part.label)
                    .into());
            }
            tables.extend(Table::find(&text).map_err(|error| error.in_file(&part.label))?);
        }
    }
    tables.into_iter().max_by_key(Table::size).ok_or_else(|| {
        let error =
            Diagnostic::error(Code::LibraryNoTable, "found no table with a header of two or more columns");
        error.with_hint("write its template by hand, or with an assistant").in_file(&input.label).into()
    })
}

/// How the largest table in an input is written.
pub struct Outline {
    pub headers: Vec<String>,
    pub delimiter: u8,
    pub decimal_mark: DecimalMark,
}

pub fn outline(input: &Input, options: &Options) -> Fallible<Outline> {
    let table = largest_table(input, options)?;
    Ok(Outline { delimiter: table.delimiter, decimal_mark: table.decimal_mark(), headers: table.headers })
}

/// A config to edit, whose template reads the largest table in the input.
pub fn draft(input: &Input, options: &Options, tailoring: Tailoring) -> Fallible<String> {
    let table = largest_table(input, options)?;
    let extension = input.name.rfind('.').map_or(input.name.as_str(), |dot| &input.name[dot..]);
    let mut text = table.config().expect("writing to a string cannot fail");
    let encoding = options.settings.encoding.map(|encoding| encoding.name());
    let tailoring = Tailoring {
        file_pattern: tailoring.file_pattern.or(Some(extension)),
        encoding: tailoring.encoding.or(encoding),
        ..tailoring
    };
    tailoring.apply(&mut text, &[TEMPLATES.to_owned(), ID.to_owned()]);
    Ok(text)
}

impl Table {
    fn config(&self) -> Result<String, std::fmt::Error> {
        let (assigned, mark) = (self.assign(), self.decimal_mark());
        let column_of = |field| assigned.iter().find(|(own, _)| *own == field).map(|(_, column)| *column);
        let mut text = String::from(
            "// A draft from the file's header and first rows. Check each line against the file.\n",
        );
        writeln!(text, "{{\n  {TEMPLATES}: {{\n    {ID}: {{")?;
        writeln!(
            text,
            "      file_pattern_in: \".csv\",\n      target: \"wealthfolio\",\n      account: \"My account\","
        )?;
        if column_of(Field::Currency).is_none() {
            writeln!(
                text,
                "      account_currency: \"\", // The file has no column for it: enter it, as in \"EUR\"."
            )?;
        }
        writeln!(text, "      csv_delimiter_in: {},", json(&char::from(self.delimiter).to_string()))?;
        // A file of commas cannot declare a decimal comma, so MONEY is told.
        let tells_money = mark == DecimalMark::COMMA && self.delimiter == b',';
        if mark == DecimalMark::COMMA && !tells_money {
            writeln!(text, "      csv_decimal_separator_in: \",\",")?;
        }

        writeln!(text, "\n      columns: {{")?;
        for (column, header) in self.headers.iter().enumerate() {
            let is_unique =
                !header.is_empty() && self.headers.iter().filter(|other| *other == header).count() == 1;
            let source = if is_unique { json(header) } else { (column + 1).to_string() };
            match assigned.iter().find(|(_, own)| *own == column) {
                Some((field, _)) => writeln!(text, "        {}: {source},", alias(*field))?,
                None if is_unique && is_free_alias(header) => writeln!(text, "        {source}: {source},")?,
                None => writeln!(text, "        Column{}: {source},", column + 1)?,
            }
        }
        writeln!(text, "      }},\n\n      input_schema: {{")?;
        for field in Field::ALL.iter().copied() {
            let name = alias(field);
            let (source, comment) = match (field, column_of(field)) {
                (Field::Date, Some(column)) => {
                    let (order, comment) = self.date_order(column);
                    (format!("PARSE_DATE([{name}]{order})"), comment)
                }
                (Field::Date, None) => ("''".to_owned(), " // No column holds dates."),
                (Field::Type, Some(_)) => ("''".to_owned(), " // The rules set it."),
                (Field::Type, None) => {
                    ("'deposit'".to_owned(), " // A negative amount makes it a withdrawal.")
                }
                (_, None) => continue,
                _ if is_number(field) => (
                    format!("MONEY([{name}]{})", if tells_money { ", ','" } else { "" }),
                    if field == Field::Amount {
                        " // The final cash: negative when money leaves."
                    } else {
                        ""
                    },
                ),
                _ => (format!("[{name}]"), ""),
            };
            writeln!(text, "        {field}: {},{comment}", json(&source))?;
        }
        writeln!(text, "      }},")?;
        if let Some(column) = column_of(Field::Type) {
            self.rules(column, column_of(Field::Amount), &mut text)?;
        }
        writeln!(text, "    }},\n  }},\n}}")?;
        Ok(text)
    }

    /// A rule for each kind of row. Only a kind that is called just like a type gets that type.
    fn rules(&self, column: usize, amount: Option<usize>, text: &mut String) -> std::fmt::Result {
        let mark = self.decimal_mark();
        let is_negative =
            |cell| money::read(cell, mark).is_ok_and(|sum| sum.is_some_and(|sum| sum.is_negative()));
        let is_unsigned = amount.is_some_and(|amount| !self.cells(amount).any(is_negative));
        writeln!(
            text,
            "\n      // Replace each `skip` and `warn` by rows: [{{ $type: \"'…'\" }}], with one of"
        )?;
        let types: Vec<_> =
            Kind::ALL.iter().filter(|kind| !kind.is_check()).map(|kind| kind.name()).collect();
        writeln!(text, "      // {}.\n      row_rules: [", types.join(", "))?;
        for value in self.cells(column).collect::<IndexSet<_>>().into_iter().take(LISTED_KINDS) {
            let when = json(&format!("[Type] = {}", literal(value)));
            let action = match Kind::from_name(value).filter(|kind| !kind.is_check()) {
                Some(kind @ (Kind::Buy | Kind::Fee | Kind::Tax | Kind::Withdrawal)) if is_unsigned => {
                    format!("rows: [{{ $type: \"'{kind}'\", $amount: \"-$amount\" }}]")
                }
                Some(kind) => format!("rows: [{{ $type: \"'{kind}'\" }}]"),
                None => "skip: \"it has no type yet\", warn: \"'left out: ' & [Type] & ' has no type yet'\""
                    .to_owned(),
            };
            writeln!(text, "        {{ when: {when}, {action} }},")?;
        }
        writeln!(text, "      ],")
    }
}
