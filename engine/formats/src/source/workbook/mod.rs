//! XLSX workbooks. A sheet is read as a stream of CSV, so that the rest of the engine knows one kind of table.

mod cell;
mod grid;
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
use self::grid::Grid;
use self::package::Package;
use self::sheet::SheetReader;
use super::{Archive, Container, Content};

#[derive(Clone)]
pub struct Workbook(Arc<Parts>);

struct Parts {
    package: Package,
    /// Read when the first sheet is.
    context: OnceLock<Fallible<Arc<Context>>>,
}

impl Workbook {
    /// Also true of the spreadsheets that [`Self::open`] refuses, so that they get its explanation.
    pub fn is_workbook(content: &Content) -> bool {
        match container(content) {
            Some(Container::Zip) => {
                Archive::open(content.clone()).is_ok_and(|it| package::is_spreadsheet(&it))
            }
            other => other.is_some(),
        }
    }

    pub fn open(content: Content) -> Fallible<Self> {
        match container(&content) {
            Some(Container::Zip) => {}
            Some(Container::CompoundFile) => {
                return Err(other_format(
                    "an old binary .xls workbook, or one that is encrypted with a password",
                ));
            }
            None => return Err(other_format("no .xlsx workbook, whatever its name")),
        }
        let package = Package::open(Archive::open(content)?)?;
        Ok(Self(Arc::new(Parts { package, context: OnceLock::new() })))
    }

    /// In the workbook's order, without chart sheets.
    pub fn sheet_names(&self) -> &[String] {
        &self.0.package.sheet_names
    }

    /// The sheet of that name, or else the first whose name starts so. `P&amp;L` finds `P&L` too.
    pub fn find_sheet(&self, name: &str) -> Option<usize> {
        let unescaped = quick_xml::escape::unescape(name).unwrap_or(name.into());
        let first = |matches: fn(&str, &str) -> bool| {
            self.sheet_names().iter().position(|sheet| matches(sheet, name) || matches(sheet, &unescaped))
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
        let Parts { package, context } = &*self.0;
        // First, so that it is being unpacked while the shared strings are read.
        let xml = package.sheet(sheet)?;
        let context = context.get_or_init(|| package.context().map(Arc::new)).clone()?;
        Ok(Box::new(SheetReader::new(xml, context, Grid::new(header_row), mark)))
    }
}

fn container(content: &Content) -> Option<Container> {
    let mut start = [0; Container::SIGNATURE_BYTES];
    content.cursor(0).read_exact(&mut start).ok().and_then(|()| Container::of(&start))
}

fn other_format(what: &str) -> Box<Diagnostic> {
    Diagnostic::error(Code::XlsxOtherFormat, format!("this is {what}"))
        .with_hint("open it in a spreadsheet program and save it as .xlsx or CSV, without a password")
        .into()
}

fn damaged(cause: io::Error) -> Box<Diagnostic> {
    Diagnostic::error(Code::XlsxUnreadable, format!("the workbook cannot be read: {cause}"))
        .with_hint("export it again, or open it in a spreadsheet program and save it anew")
        .into()
}
