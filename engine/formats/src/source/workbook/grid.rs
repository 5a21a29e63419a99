//! Puts cells in their places, as lines of CSV.

use std::io;
use std::ops::Range;

use bxp_values::limits;

use super::xml::too_long;

#[inline]
pub fn push_field(out: &mut Vec<u8>, text: &str) {
    let is_special = |byte| matches!(byte, b',' | b'"' | b'\n' | b'\r');
    if !text.bytes().fold(false, |found, byte| found | is_special(byte)) {
        return out.extend_from_slice(text.as_bytes());
    }
    out.push(b'"');
    for piece in text.split_inclusive('"') {
        out.extend_from_slice(piece.as_bytes());
        out.extend(piece.ends_with('"').then_some(b'"'));
    }
    out.push(b'"');
}

/// The columns that are written.
enum Window {
    /// Those of this row, which is yet to come.
    AwaitsHeader(u32),
    Header(Range<usize>),
    /// All, and at least as many as in any row before.
    Widest(usize),
    /// The header row is absent or blank, so there is no table.
    Nothing,
}

pub struct Grid {
    pub csv: Vec<u8>,
    /// The number of the current row, from 1.
    pub row: u32,
    rows_written: u32,
    window: Window,
    /// The current row's fields, one after another.
    fields: Vec<u8>,
    /// Each one's column, and its place in `fields`.
    cells: Vec<(usize, Range<usize>)>,
}

impl Grid {
    pub fn new(header_row: Option<u32>) -> Self {
        let window = header_row.map_or(Window::Widest(0), Window::AwaitsHeader);
        Self { csv: Vec::new(), row: 0, rows_written: 0, window, fields: Vec::new(), cells: Vec::new() }
    }

    pub fn start_row(&mut self, number: Option<u32>) -> io::Result<()> {
        self.row = number.unwrap_or(self.row + 1);
        if self.row > limits::SHEET_ROWS {
            return Err(io::Error::other(format!("a sheet has at most {} rows", limits::SHEET_ROWS)));
        }
        Ok(())
    }

    #[inline]
    pub fn add_cell(&mut self, column: Option<usize>, write: impl FnOnce(&mut Vec<u8>)) -> io::Result<()> {
        let column = column.unwrap_or_else(|| self.cells.last().map_or(0, |(before, _)| before + 1));
        if column.max(self.cells.len()) >= limits::COLUMNS {
            return Err(io::Error::other(format!("a sheet has at most {} columns", limits::COLUMNS)));
        }
        let start = self.fields.len();
        write(&mut self.fields);
        self.cells.push((column, start..self.fields.len()));
        if self.fields.len() > limits::RECORD_BYTES { Err(too_long()) } else { Ok(()) }
    }

    pub fn end_row(&mut self) -> io::Result<()> {
        let end = self.cells.iter().map(|(column, _)| column + 1).max().unwrap_or(0);
        self.cells.retain(|(_, field)| !field.is_empty());
        if !self.cells.is_sorted_by(|left, right| left.0 < right.0) {
            self.cells.sort_unstable_by_key(|(column, _)| *column);
            if self.cells.windows(2).any(|pair| pair[0].0 == pair[1].0) {
                return Err(io::Error::other("two cells claim the same place"));
            }
        }
        if let Some(columns) = self.columns(end) {
            self.write_row(columns);
        }
        self.cells.clear();
        self.fields.clear();
        Ok(())
    }

    /// The columns to write of the current row, whose last cell, blank or not, lies before `end`.
    fn columns(&mut self, end: usize) -> Option<Range<usize>> {
        let filled = self.cells.first()?.0..self.cells.last()?.0 + 1;
        match &mut self.window {
            Window::Header(columns) => return Some(columns.clone()),
            Window::Widest(width) => {
                *width = filled.end.max(*width);
                return Some(0..*width);
            }
            Window::AwaitsHeader(row) if *row == self.row => {
                self.window = Window::Header(filled.start..end);
                return Some(filled.start..end);
            }
            Window::AwaitsHeader(row) if *row < self.row => self.window = Window::Nothing,
            Window::AwaitsHeader(_) | Window::Nothing => {}
        }
        None
    }

    fn write_row(&mut self, columns: Range<usize>) {
        let passed_over = self.row.saturating_sub(self.rows_written + 1);
        self.csv.resize(self.csv.len() + passed_over as usize, b'\n');
        self.rows_written = self.rows_written.saturating_add(passed_over + 1).min(limits::SHEET_ROWS);

        let mut reached = columns.start;
        for (column, field) in self.cells.iter().filter(|(column, _)| columns.contains(column)) {
            (reached..*column).for_each(|_| self.csv.push(b','));
            self.csv.extend_from_slice(&self.fields[field.clone()]);
            reached = *column;
        }
        (reached + 1..columns.end).for_each(|_| self.csv.push(b','));
        self.csv.push(b'\n');
    }
}
