//! Reads a worksheet's XML as CSV.

use std::io::{self, Read};
use std::sync::Arc;

use bxp_values::number::DecimalMark;
use quick_xml::events::BytesStart;

use super::cell::{Cell, Context};
use super::grid::Grid;
use super::strings::{Runs, split_plain_text};
use super::xml::{Handler, Xml, for_each_attribute};

const BATCH_BYTES: usize = 1 << 16;

pub struct SheetReader {
    xml: Xml,
    rows: Rows,
    /// How much of the grid's CSV has been read.
    taken: usize,
}

impl SheetReader {
    pub fn new(xml: Xml, context: Arc<Context>, grid: Grid, mark: DecimalMark) -> Self {
        let rows =
            Rows { context, mark, grid, in_data: false, cell: Cell::default(), value: Runs::default() };
        Self { xml, rows, taken: 0 }
    }
}

impl Read for SheetReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.taken == self.rows.grid.csv.len() {
            self.rows.grid.csv.clear();
            self.taken = 0;
            let has_more = self.xml.feed(&mut self.rows).map_err(|cause| {
                io::Error::other(format!(
                    "the sheet breaks off near row {}: {cause}",
                    self.rows.grid.row.max(1)
                ))
            })?;
            if !has_more {
                break;
            }
        }
        let count = (&self.rows.grid.csv[self.taken..]).read(buffer)?;
        self.taken += count;
        Ok(count)
    }
}

struct Rows {
    context: Arc<Context>,
    mark: DecimalMark,
    grid: Grid,
    /// Drawing anchors, further down, have elements named `row` too.
    in_data: bool,
    cell: Cell,
    value: Runs,
}

impl Handler for Rows {
    fn open(&mut self, name: &str, tag: &BytesStart<'_>) -> io::Result<()> {
        match name {
            "sheetData" => self.in_data = true,
            _ if !self.in_data => {}
            "row" => {
                let mut number = None;
                for_each_attribute(tag, |name, value| {
                    if name == "r" {
                        number = value.parse().ok();
                    }
                })?;
                self.grid.start_row(number)?;
            }
            "c" => {
                self.cell = Cell::default();
                self.value.text.clear();
                for_each_attribute(tag, |name, value| self.cell.set(name.as_bytes(), value))?;
            }
            "f" => self.cell.has_formula = true,
            _ => {
                self.cell.has_value |= matches!(name, "v" | "is");
                self.value.tag(name, true);
            }
        }
        Ok(())
    }

    fn close(&mut self, name: &str) -> io::Result<()> {
        match name {
            "sheetData" => self.in_data = false,
            _ if !self.in_data => {}
            "row" => self.grid.end_row()?,
            "c" => {
                let write = |out: &mut _| self.cell.write(&self.value.text, &self.context, self.mark, out);
                self.grid.add_cell(self.cell.column, write)?;
            }
            _ => self.value.tag(name, false),
        }
        Ok(())
    }

    fn text(&mut self, text: &str) -> io::Result<()> {
        self.value.push(text)
    }

    fn shortcut<'a>(&mut self, mut xml: &'a str) -> io::Result<&'a str> {
        while self.in_data
            && let Some((cell, value, rest)) = split_plain_cell(xml)
        {
            self.grid.add_cell(cell.column, |out| cell.write(value, &self.context, self.mark, out))?;
            xml = rest;
        }
        Ok(xml)
    }

    fn is_full(&self) -> bool {
        self.grid.csv.len() >= BATCH_BYTES
    }
}

/// Takes a cell off the start of `xml` if it is spelled the way that nearly all are:
/// `<c r="A1" s="2" t="s"><v>7</v></c>`. Gives it, its value and the rest.
#[inline]
fn split_plain_cell(xml: &str) -> Option<(Cell, &str, &str)> {
    let (mut cell, mut rest) = (Cell::default(), xml.strip_prefix("<c")?);
    while let [b' ', name, b'=', b'"', value @ ..] = rest.as_bytes() {
        let end = 4 + value.iter().position(|byte| *byte == b'"')?;
        cell.set(&[*name], rest.get(4..end)?);
        rest = rest.get(end + 1..)?;
    }
    if let Some(inner) = rest.strip_prefix("><v>") {
        let (value, rest) =
            inner.split_at(inner.bytes().position(|byte| matches!(byte, b'<' | b'&' | b'\r'))?);
        Some((cell, value, rest.strip_prefix("</v></c>")?))
    } else if let Some(inner) = rest.strip_prefix("><is>") {
        let (text, rest) = split_plain_text(inner)?;
        Some((cell, text, rest.strip_prefix("</is></c>")?))
    } else {
        Some((cell, "", rest.strip_prefix("/>")?))
    }
}
