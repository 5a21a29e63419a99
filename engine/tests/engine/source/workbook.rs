//! Workbooks from real writers. `workbooks/make.py` makes those that are named after their writer.

use std::io::Read;
use std::path::Path;

use bxp_engine::number::DecimalMark;
use bxp_engine::source::{Content, Workbook};
use zip::CompressionMethod::Stored;

use super::{drain, zip};

fn content(name: &str) -> Content {
    Content::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engine/source/workbooks").join(name))
        .unwrap()
}

fn cash(name: &str, header_row: Option<u32>, mark: DecimalMark) -> String {
    let workbook = Workbook::open(content(name)).unwrap();
    drain(workbook.read(workbook.find_sheet("Cash").unwrap(), header_row, mark)).unwrap()
}

#[test]
fn every_writer_gives_the_same_table() {
    let table = "\n\n\nTime,Name,Amount,Settled\n\
                 2023-03-15 08:30:00,\"Acme, \"\"A\"\"\",1234,TRUE\n\
                 2024-02-29 00:00:00,Plzeň & <Co>,-0.15,FALSE\n\n\
                 2024-12-31 23:59:59,\"two\nlines\",0.00000015,\n";
    // openpyxl stores no result for a formula.
    for (name, result) in [
        ("openpyxl.xlsx", "#NO_VALUE!"),
        ("openpyxl-1904.xlsx", "#NO_VALUE!"),
        ("openpyxl-iso-dates.xlsx", "#NO_VALUE!"),
        ("libreoffice.xlsx", "2468"),
        ("libreoffice.xls", "2468"),
        ("libreoffice-1904.xlsx", "2468"),
    ] {
        assert_eq!(cash(name, Some(4), DecimalMark::POINT), format!("{table},007,{result},\n"), "{name}");
    }
    // LibreOffice has stored the truth values as numbers here.
    let as_numbers = table.replace("TRUE", "1").replace("FALSE", "0");
    assert_eq!(cash("libreoffice.ods", Some(4), DecimalMark::POINT), format!("{as_numbers},007,2468,\n"));
}

#[test]
fn without_a_header_row_nothing_is_cut() {
    let all = cash("libreoffice.xlsx", None, DecimalMark::COMMA);
    assert!(all.starts_with("Statement\n\n\n,Time,Name,Amount,Settled\n"), "{all}");
    assert!(all.ends_with(",\"0,00000015\",,beside\n,,007,2468,,\n"), "{all}");
}

#[test]
fn an_absent_header_row_gives_nothing() {
    for row in [0, 2, 7, 100] {
        assert_eq!(cash("openpyxl.xlsx", Some(row), DecimalMark::POINT), "");
    }
}

#[test]
fn an_exact_sheet_name_wins_over_a_prefix() {
    for name in ["openpyxl.xlsx", "libreoffice.xlsx", "libreoffice.xls", "libreoffice.ods"] {
        let workbook = Workbook::open(content(name)).unwrap();
        assert_eq!(workbook.sheet_names(), ["Cash 2023", "Cash", "P&L"]);
        let found = ["Cash", "Cas", "P&L", "P&amp;L", "cash"].map(|name| workbook.find_sheet(name));
        assert_eq!(found, [Some(1), Some(0), Some(2), Some(2), None]);
    }
}

#[test]
fn cells_without_a_value_are_never_zero_and_hidden_sheets_are_passed_over() {
    let keys =
        "input_schema: { $n: '[Name]', $net: '[Amount] - [Fee]' }, output_schema: { n: '$n', net: '$net' }";
    let converted = |name| {
        let mut bytes = Vec::new();
        content(name).cursor(0).read_to_end(&mut bytes).unwrap();
        crate::run::convert(keys, bytes)
    };
    for name in ["error-cells.xlsx", "formula-no-cache.xlsx"] {
        let converted = converted(name);
        assert!(converted.findings().iter().any(|(code, _)| *code == "input.error_cell"), "{name}");
        assert!(converted.rows().iter().any(|row| row.ends_with(',')), "{name}");
    }
    assert!(Workbook::open(content("hidden-first-sheet.xlsx")).unwrap().is_hidden(0));
    assert_eq!(converted("hidden-first-sheet.xlsx").rows(), ["new,2"]);
}

#[test]
fn other_files_are_refused() {
    assert!(Workbook::open(content("make.py")).err().unwrap().message.contains("no .xlsx workbook"));
}

#[test]
fn a_workbook_is_told_by_its_content() {
    assert!(Workbook::is_workbook(&content("openpyxl.xlsx")));
    assert!(!Workbook::is_workbook(&content("make.py")));
    assert!(!Workbook::is_workbook(&zip(Stored, &[("a.csv", "1")]).into()));
}
