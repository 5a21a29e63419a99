//! Workbooks. A sheet is read as a stream of CSV, so that the rest of the engine knows one kind of table.

mod cell;
mod grid;
mod kind;
mod loaded;
mod package;
mod sheet;
mod strings;
mod styles;
mod xml;

use std::io::{self, Read};
use std::sync::{Arc, OnceLock};

use bxp_values::diagnostic::{Code, Diagnostic, Fallible};
use bxp_values::number::DecimalMark;

use self::cell::Context;
pub use self::cell::{NO_STORED_VALUE, is_error_cell};
use self::grid::Grid;
pub(crate) use self::grid::push_field;
use self::kind::Kind;
use self::package::Package;
use self::sheet::SheetReader;
use super::Content;

#[derive(Clone)]
pub struct Workbook(Arc<(Sheets, Parts)>);

/// In the workbook's order, without chart sheets.
#[derive(Default)]
struct Sheets {
    names: Vec<String>,
    hidden: Vec<bool>,
}

impl Sheets {
    fn push(&mut self, name: String, is_hidden: bool) {
        self.names.push(name);
        self.hidden.push(is_hidden);
    }
}

enum Parts {
    /// The context is read when the first sheet is.
    Streamed(Package, OnceLock<Fallible<Arc<Context>>>),
    Loaded(Vec<loaded::Cells>),
}

impl Workbook {
    /// Also true of the documents that [`Self::open`] refuses by name, so that they get its explanation.
    pub fn is_workbook(content: &Content) -> bool {
        kind::of(content)
            .map_or_else(|error| error.code == Code::InputOtherFormat, |it| !matches!(it, Kind::None))
    }

    pub fn open(content: Content) -> Fallible<Self> {
        let workbook = match kind::of(&content)? {
            Kind::Xlsx(archive) => {
                let (sheets, package) = Package::open(archive)?;
                (sheets, Parts::Streamed(package, OnceLock::new()))
            }
            Kind::Loaded(kind, size) => {
                let (sheets, cells) = loaded::load(kind, &content, size)
                    .map_err(|error| kind::other_compound_file(&content).unwrap_or(error))?;
                (sheets, Parts::Loaded(cells))
            }
            Kind::None => {
                let error =
                    Diagnostic::error(Code::XlsxOtherFormat, "this is no .xlsx workbook, whatever its name");
                return Err(error
                    .with_hint("open it in a spreadsheet program and save it as .xlsx or CSV")
                    .into());
            }
        };
        Ok(Self(Arc::new(workbook)))
    }

    /// In the workbook's order, without chart sheets.
    pub fn sheet_names(&self) -> &[String] {
        &self.0.0.names
    }

    /// A hidden sheet is read only where it is asked for by name.
    pub fn is_hidden(&self, sheet: usize) -> bool {
        self.0.0.hidden.get(sheet) == Some(&true)
    }

    /// The sheet of that name, or else the first whose name starts so, a visible one before a hidden one.
    /// `P&amp;L` finds `P&L` too.
    pub fn find_sheet(&self, name: &str) -> Option<usize> {
        let unescaped = quick_xml::escape::unescape(name).unwrap_or(name.into());
        let first = |matches: fn(&str, &str) -> bool| {
            let sheets = self.sheet_names().iter().enumerate();
            let found = sheets.filter(|(_, sheet)| matches(sheet, name) || matches(sheet, &unescaped));
            found.map(|(index, _)| index).min_by_key(|index| self.is_hidden(*index))
        };
        first(|sheet, name| sheet == name).or_else(|| first(|sheet, name| sheet.starts_with(name)))
    }

    /// A sheet as comma-separated UTF-8, one CSV row for each of its rows. An absent or blank row is an empty line.
    ///
    /// With a `header_row`, earlier rows are left empty and the columns are cut to those of that row.
    /// Numbers are written with `mark`.
    pub fn read(
        &self,
        sheet: usize,
        header_row: Option<u32>,
        mark: DecimalMark,
    ) -> Fallible<Box<dyn Read + Send>> {
        let grid = Grid::new(header_row);
        match &self.0.1 {
            Parts::Streamed(package, context) => {
                // First, so that it is being unpacked while the shared strings are read.
                let xml = package.sheet(sheet)?;
                let context = context.get_or_init(|| package.context().map(Arc::new)).clone()?;
                Ok(Box::new(SheetReader::new(xml, context, grid, mark)))
            }
            Parts::Loaded(sheets) => {
                Ok(Box::new(io::Cursor::new(sheets[sheet].write(grid, mark).map_err(damaged)?)))
            }
        }
    }
}

fn damaged(cause: io::Error) -> Box<Diagnostic> {
    Diagnostic::error(Code::XlsxUnreadable, format!("the workbook cannot be read: {cause}"))
        .with_hint("export it again, or open it in a spreadsheet program and save it anew")
        .into()
}
