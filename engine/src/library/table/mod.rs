//! The table in a file that no template describes yet. Drafts and profiles both start from it.

mod column;
mod find;

use std::io::Read;
use std::ops::Range;

pub use column::{Column, Content, date_in, is_date, is_iban, letters_of, number_in, without_letters};

use super::Options;
use crate::config::{FileType, InputFormat};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::number::{DecimalMark, money};
use crate::run::parts;
use crate::source::{Input, Text, unreadable};

/// Of a longer file, only so much is looked at.
const READ_BYTES: usize = 32 << 20;
const READ_ROWS: usize = 200_000;
/// So many rows settle what holds for a whole column, such as its type.
const SAMPLED_ROWS: usize = 400;

#[derive(Clone, Default)]
pub struct Row {
    pub cells: Vec<String>,
    /// Where it is in the table's `source`.
    pub span: Range<usize>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(String::as_str).enumerate().filter(|(_, cell)| !cell.is_empty())
    }
}

#[derive(Default)]
pub struct Table {
    /// With its sheet, or its path in an archive.
    pub label: String,
    pub source: String,
    pub is_whole: bool,
    pub is_sheet: bool,
    pub delimiter: u8,
    /// The rows above the data, the header last.
    pub head: Vec<Row>,
    pub has_header: bool,
    /// Empty names, if it has no header.
    pub headers: Vec<String>,
    /// How many cells a record has, in a text without a header.
    pub usual_width: Option<usize>,
    /// Whether the last of those cells always holds a number.
    pub ends_in_figure: bool,
    pub rows: Vec<Row>,
}

impl Table {
    /// The largest one of a CSV file or a workbook, or of an archive of them.
    pub fn largest(input: &Input, options: &Options) -> Fallible<Self> {
        let mut tables = Vec::new();
        for (part, text) in texts(input, options)? {
            let in_part = |error: Box<Diagnostic>| error.in_file(&part.label);
            let (title, name) = match text.file_type() {
                FileType::Tree(format) => (format.title, format.name),
                FileType::Json => ("JSON", "json"),
                FileType::Csv => {
                    tables.extend(Self::delimited(&text, &part.label).map_err(in_part)?);
                    continue;
                }
            };
            let message = format!("a draft needs a CSV file or a workbook, not {title}");
            let hint = format!("write a template with file_type_in: \"{name}\"");
            return Err(
                in_part(Diagnostic::error(Code::LibraryNoTable, message).with_hint(hint).into()).into()
            );
        }
        tables.into_iter().rev().max_by_key(Self::weight).ok_or_else(|| none_in(input))
    }

    /// Dated rows count first, since other sheets of a workbook may list more holdings than there are transactions.
    pub fn weight(&self) -> (usize, usize) {
        (self.rows.iter().filter(|row| is_dated(row)).count(), self.rows.len())
    }

    /// The rows above the header.
    pub fn preamble(&self) -> &[Row] {
        &self.head[..self.head.len().saturating_sub(1)]
    }

    /// The indexes of the rows that are no totals, remarks or wrapped text.
    pub fn records(&self) -> Vec<usize> {
        let is_record = |row: &Row| is_dated(row) && row.filled().nth(1).is_some();
        let dated: Vec<_> = (0..self.rows.len()).filter(|&row| is_record(&self.rows[row])).collect();
        if dated.is_empty() { (0..self.rows.len()).collect() } else { dated }
    }

    /// Whether, without a header, the row has text beyond the usual cells, or lacks the figure that ends them.
    pub fn is_shifted(&self, row: usize) -> bool {
        let row = &self.rows[row];
        self.usual_width.is_some_and(|usual| {
            row.filled().any(|(column, _)| column >= usual) || row.cells.len() < usual && self.ends_in_figure
        })
    }

    pub fn has_short_records(&self) -> bool {
        let is_short = |usual| self.records().into_iter().any(|row| self.rows[row].cells.len() < usual);
        self.ends_in_figure && self.usual_width.is_some_and(is_short)
    }

    pub fn column(&self, index: usize, rows: &[usize], mark: DecimalMark) -> Column<'_> {
        let cells = rows.iter().map(|&row| self.rows[row].cell(index)).collect();
        Column::new(index, &self.headers[index], cells, mark)
    }

    pub fn columns(&self, rows: &[usize], mark: DecimalMark) -> Vec<Column<'_>> {
        (0..self.headers.len()).map(|index| self.column(index, rows, mark)).collect()
    }

    /// Whether another header shares some of its names, and so heads transactions in other columns.
    pub fn has_other_sections(&self) -> bool {
        let is_other = |row: &Row| {
            let shared = row.filled().filter(|(_, cell)| self.headers.iter().any(|header| header == cell));
            shared.count() > 2 && row.cells != self.headers
        };
        self.preamble().iter().chain(self.rows.iter().filter(|row| !is_dated(row))).any(is_other)
    }

    /// The one that most of its amounts prove, if any does.
    pub fn decimal_mark(&self) -> Option<DecimalMark> {
        let cells = self.rows.iter().take(SAMPLED_ROWS).flat_map(Row::filled);
        let marks: Vec<_> = cells.filter_map(|(_, cell)| money::proven_mark(without_letters(cell))).collect();
        let commas = marks.iter().filter(|mark| **mark == DecimalMark::COMMA).count();
        match commas * 2 > marks.len() {
            // A sheet's numbers have been written out with a point.
            _ if self.is_sheet && commas < marks.len() => Some(DecimalMark::POINT),
            _ if marks.is_empty() => self.is_sheet.then_some(DecimalMark::POINT),
            true => Some(DecimalMark::COMMA),
            false => Some(DecimalMark::POINT),
        }
    }
}

fn is_dated(row: &Row) -> bool {
    row.filled().any(|(_, cell)| is_date(cell))
}

/// Each file, sheet or member of an input, with its text.
pub fn texts(input: &Input, options: &Options) -> Fallible<Vec<(Input, Text)>> {
    let encoding = options.settings.encoding.unwrap_or(encoding_rs::UTF_8);
    let mut found = Vec::new();
    for part in parts(input, options.spill)? {
        let in_part = |error: Box<Diagnostic>| error.in_file(&part.label);
        for text in
            part.texts(&InputFormat { encoding, ..Default::default() }, options.spill).map_err(in_part)?
        {
            text.refuse_foreign().map_err(in_part)?;
            found.push((part.clone(), text));
        }
    }
    Ok(found)
}

pub fn none_in(input: &Input) -> Box<Diagnostic> {
    let error = Diagnostic::error(Code::LibraryNoTable, "found no table of two or more columns");
    error.with_hint("write its template by hand, or with an assistant").in_file(&input.label).into()
}

/// The text's first lines, and whether those are all.
pub fn read(text: &Text) -> Fallible<(String, bool)> {
    let mut bytes = Vec::new();
    text.read_from(0)?.take(READ_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    let is_whole = bytes.len() < READ_BYTES;
    if !is_whole {
        bytes.truncate(memchr::memrchr2(b'\n', b'\r', &bytes).map_or(0, |last| last + 1));
    }
    let line = |at| 1 + memchr::memchr_iter(b'\n', &bytes[..at]).count() as u64;
    let source = text.validate(&bytes).map_err(|at| text.undecodable().on_line(line(at)))?;
    Ok((source.to_owned(), is_whole))
}
