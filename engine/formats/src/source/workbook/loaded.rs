//! XLS, XLSB and ODS workbooks, which calamine reads whole.

use std::io::{self, BufReader};
use std::panic::{AssertUnwindSafe, catch_unwind};

use bxp_values::diagnostic::Fallible;
use bxp_values::limits;
use bxp_values::number::DecimalMark;
use calamine::{Data, Ods, Range, Reader, SheetType, SheetVisible, Xls, Xlsb};
use jiff::SignedDuration;

use super::cell::{self, NO_STORED_VALUE};
use super::grid::{Grid, push_field};
use super::{Sheets, damaged};
use crate::source::{Content, Cursor};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Xls,
    Xlsb,
    Ods,
}

/// The cells that are not blank, row by row, each with its row and column from 0.
pub struct Cells(Vec<((u32, u32), Data)>);

/// `size` is that of all its parts, unpacked.
pub fn load(kind: Kind, content: &Content, size: u64) -> Fallible<(Sheets, Vec<Cells>)> {
    if size > limits::LOADED_WORKBOOK_BYTES {
        let limit = limits::LOADED_WORKBOOK_BYTES >> 20;
        return Err(damaged(io::Error::other(format!(
            "it holds more than {limit} MiB, as only an .xlsx one may"
        ))));
    }
    let file = BufReader::new(content.cursor(0));
    let load = || match kind {
        Kind::Xls => sheets::<Xls<_>>(file, kind),
        Kind::Xlsb => sheets::<Xlsb<_>>(file, kind),
        Kind::Ods => sheets::<Ods<_>>(file, kind),
    };
    // A damaged file must not take the app down with it.
    let loaded = catch_unwind(AssertUnwindSafe(load)).unwrap_or_else(|_| Err("it is damaged".to_owned()));
    loaded.map_err(|cause| damaged(io::Error::other(cause)))
}

fn sheets<R>(file: BufReader<Cursor>, kind: Kind) -> Result<(Sheets, Vec<Cells>), String>
where
    R: Reader<BufReader<Cursor>, Error: ToString>,
{
    let mut workbook = R::new(file).map_err(|error| error.to_string())?;
    let (mut sheets, mut all) = (Sheets::default(), Vec::new());
    for sheet in workbook.sheets_metadata().to_vec().into_iter().filter(|it| it.typ == SheetType::WorkSheet) {
        let values = workbook.worksheet_range(&sheet.name).map_err(|error| error.to_string())?;
        let mut cells: Vec<_> = placed(&values).map(|(place, value)| (place, value.clone())).collect();
        // In the binary formats, a formula always has a value.
        if kind == Kind::Ods {
            let formulas = workbook.worksheet_formula(&sheet.name).map_err(|error| error.to_string())?;
            let lacks_value = |place: &_| values.get_value(*place).is_none_or(|value| *value == Data::Empty);
            let places = placed(&formulas).map(|(place, _)| place).filter(lacks_value);
            cells.extend(places.map(|place| (place, Data::String(NO_STORED_VALUE.to_owned()))));
            cells.sort_by_key(|(place, _)| *place);
        }
        sheets.push(sheet.name, sheet.visible != SheetVisible::Visible);
        all.push(Cells(cells));
    }
    Ok((sheets, all))
}

fn placed<T: calamine::CellType>(range: &Range<T>) -> impl Iterator<Item = ((u32, u32), &T)> {
    let (top, left) = range.start().unwrap_or_default();
    range.used_cells().map(move |(row, column, cell)| ((top + row as u32, left + column as u32), cell))
}

impl Cells {
    pub fn write(&self, mut grid: Grid, mark: DecimalMark) -> io::Result<Vec<u8>> {
        for row in self.0.chunk_by(|(left, _), (right, _)| left.0 == right.0) {
            grid.start_row(Some(row[0].0.0.saturating_add(1)))?;
            for ((_, column), value) in row {
                grid.add_cell(Some(*column as usize), |out| write_value(value, mark, out))?;
            }
            grid.end_row()?;
        }
        Ok(grid.csv)
    }
}

/// As an XLSX cell with that value is written.
fn write_value(value: &Data, mark: DecimalMark, out: &mut Vec<u8>) {
    match value {
        Data::Int(_) | Data::Float(_) => cell::write_number(&value.to_string(), mark, out),
        Data::Bool(truth) => out.extend_from_slice(if *truth { b"TRUE" } else { b"FALSE" }),
        Data::DateTime(serial) => {
            let days = serial.as_f64();
            let from_1904 =
                *serial == calamine::ExcelDateTime::new(days, calamine::ExcelDateTimeType::DateTime, true);
            let style = if serial.is_duration() { cell::Style::Duration } else { cell::Style::Date };
            cell::write_styled(&days.to_string(), style, from_1904, mark, out);
        }
        Data::DateTimeIso(text) => cell::write_iso(text, out),
        // OpenDocument stores a time of day as a duration too.
        Data::DurationIso(text) => match text.parse::<SignedDuration>() {
            Ok(time) => {
                let days = time.as_secs_f64() / 86_400.0;
                cell::write_styled(&days.to_string(), cell::Style::Time, false, mark, out);
            }
            Err(_) => push_field(out, text),
        },
        Data::String(_) | Data::Error(_) | Data::Empty => push_field(out, &value.to_string()),
    }
}
