//! Recognises rows that were damaged by pasting or by a spreadsheet.

use bumpalo::Bump;

use super::{Columns, DELIMITERS, Irregularity, Record};
use crate::diagnostic::{Code, Diagnostic, Fallible};

/// Whether `cell` holds a row of `width` fields. Prose has a space after its commas.
pub fn holds_whole_row(cell: &str, width: usize) -> bool {
    let count = |delimiter| {
        cell.as_bytes()
            .chunk_by(|a, b| *a == delimiter && *b == b' ')
            .filter(|run| *run == [delimiter])
            .count()
    };
    width > 2 && DELIMITERS.into_iter().any(|delimiter| count(delimiter) >= width - 1)
}

/// It is an error if `record` is a header with other columns, since the rows below it would be misread.
pub fn second_header(record: Record<'_>, columns: &Columns, arena: &Bump) -> Fallible<Option<Irregularity>> {
    let names = || columns.headers.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
    let cells = || record.fields(arena).map(|cell| cell.trim_start_matches('\u{feff}'));
    let is_known = |cell: &&str| names().any(|name| name == *cell);
    if cells().take(3).filter(is_known).count() < 2 {
        return Ok(None);
    }
    if cells().zip(&columns.headers).all(|(cell, name)| cell == name.trim())
        && record.is_blank_from(columns.headers.len())
    {
        return Ok(Some(Irregularity::SecondHeader));
    }
    Err(other_columns(record.line))
}

pub fn other_columns(line: u64) -> Box<Diagnostic> {
    let message = "a second header with other columns, as if exports were pasted together";
    let error = Diagnostic::error(Code::InputSecondHeader, message)
        .with_hint("give each export as a file of its own");
    error.on_line(line).into()
}
