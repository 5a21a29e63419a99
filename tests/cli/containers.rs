//! Workbooks and archives as inputs.

use std::fs;
use std::io::{Cursor, Write};

use crate::support::{A, Cells, Folder, repository};

const CASH: Cells<'_> = &[("time", "[Time]"), ("amount", "[Amount]")];
const CONVERTED: &str = "time,amount\n2023-03-15 08:30:00,1234\n2024-02-29 00:00:00,-0.15\n2024-12-31 23:59:59,0.00000015\n,2468\n";

fn fixture(name: &str) -> Vec<u8> {
    fs::read(repository().join("engine/tests/engine/source/workbooks").join(name)).unwrap()
}

fn with_sheet(name: &str, suffix: &str, keys: &str, cells: Cells<'_>) -> Folder {
    Folder::with(
        &format!("xlsx_sheet: {{ name: '{name}', header_row: 4, output_suffix: '{suffix}' }}, {keys}"),
        cells,
    )
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        let stored =
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        writer.start_file(*name, stored).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn a_sheet_is_an_input_that_hides_a_file_of_its_name() {
    for suffix in ["_cash.csv", "_cash"] {
        let folder = with_sheet("Cash", suffix, "", CASH)
            .file("book.xlsx", fixture("libreoffice.xlsx"))
            .file("~$book.xlsx", "locked")
            .file("book_cash.csv", "stale");
        folder.run(&[]).is_clean().prints("converting '").prints("book.xlsx'\n");
        assert_eq!([folder.read("book_cash.out"), folder.read("book_cash.csv")], [CONVERTED, "stale"]);
        assert_eq!(folder.names().len(), 4);
    }
}

#[test]
fn csv_settings_do_not_garble_a_sheet() {
    let keys = "csv_delimiter_in: ';', csv_decimal_separator_in: ',', csv_input_encoding: 'cp1250', csv_text_quote_in: 'none'";
    with_sheet("Cash", ".csv", keys, CASH)
        .file("in.xlsx", fixture("libreoffice-1904.xlsx"))
        .run(&[])
        .is_clean()
        .wrote(CONVERTED);
}

#[test]
fn a_line_number_is_the_row_number_also_after_a_cell_of_several_lines() {
    let ran = with_sheet("Cash", ".csv", "", &[("row", "LINE_NUM()")])
        .file("in.xlsx", fixture("openpyxl.xlsx"))
        .run(&[]);
    ran.is_clean().wrote("row\n5\n6\n8\n9\n");

    let keys = "xlsx_sheet: { name: 'Cash', header_row: 8, output_suffix: '.csv' }";
    Folder::with(keys, &[("row", "LINE_NUM()")])
        .file("in.xlsx", fixture("openpyxl.xlsx"))
        .run(&[])
        .wrote("row\n9\n");
}

#[test]
fn a_workbook_is_read_by_the_sheet_that_has_the_columns() {
    let keys = "file_pattern_in: '.xlsx', columns: { Time: 'Time', Amount: 'Amount' }";
    Folder::with(keys, CASH).file("in.xlsx", fixture("libreoffice.xlsx")).run(&[]).wrote(CONVERTED);
}

#[test]
fn a_missing_sheet_is_a_note_and_a_damaged_workbook_an_error() {
    let folder = with_sheet("Trades", ".csv", "", CASH).file("in.xlsx", fixture("openpyxl.xlsx"));
    folder.run(&[]).exits(0).wrote_nothing().reports("note", &["in.xlsx", "Trades", "P&L"]);
    folder
        .file("old.xlsx", &fixture("libreoffice.xls")[..600])
        .run(&[])
        .exits(1)
        .reports("error", &["old.xlsx", "cannot be read"]);
}

#[test]
fn a_member_is_an_input_that_hides_a_file_of_its_name() {
    let archive = zip(&[("2024/in.csv", b"A\n1\n"), ("readme.txt", b"")]);
    let folder = Folder::with("zip_input: {}", A).file("all.zip", archive);
    folder.run(&[]).is_clean().wrote("a\n1\n").prints("all.zip' (1 members)\n");
    assert_eq!(folder.names(), ["all.zip", "in.out"]);
    let folder = folder.file("in.csv", "stale");
    folder.run(&[]).is_clean().wrote("a\n1\n");
    assert_eq!(folder.read("in.csv"), "stale");
}

#[test]
fn members_of_one_name_in_two_archives_both_convert() {
    let folder = Folder::with("zip_input: {}", A)
        .file("jan.zip", zip(&[("data.csv", b"A\n1\n")]))
        .file("feb.zip", zip(&[("data.csv", b"A\n2\n")]));
    folder.run(&[]).exits(0);
    assert_eq!([folder.read("jan_data.out"), folder.read("feb_data.out")], ["a\n1\n", "a\n2\n"]);
}

#[test]
fn an_archive_may_deliver_a_workbook() {
    let folder = with_sheet("Cash", ".csv", "zip_input: { entry_pattern: '.xlsx' }", CASH);
    folder
        .file("all.zip", zip(&[("in.xlsx", &fixture("libreoffice.xlsx"))]))
        .run(&[])
        .is_clean()
        .wrote(CONVERTED);
}

#[test]
fn a_damaged_member_writes_nothing() {
    let mut archive = zip(&[("in.csv", b"A\n100\n")]);
    let at = archive.windows(4).position(|bytes| bytes == b"100\n").unwrap();
    archive[at] = b'9';
    let folder = Folder::with("zip_input: {}", A).file("all.zip", archive).file("cut.zip", "PK");
    folder
        .run(&[])
        .exits(1)
        .wrote_nothing()
        .reports("error", &["in.csv", "CRC-32"])
        .reports("error", &["cut.zip"]);
}

#[test]
fn every_visible_sheet_that_fits_is_read() {
    let read = |name: &str| {
        let folder = Folder::with("file_pattern_in: '.xlsx'", &[("name", "[Name]")]);
        folder.file("in.xlsx", fixture(name)).run(&[])
    };
    read("two-sheets.xlsx").is_clean().wrote("name\n2023\n2024\n").prints("(2 rows)");
    read("hidden-first-sheet.xlsx").is_clean().wrote("name\nnew\n");
}

#[test]
fn a_member_is_read_in_any_letter_case_and_the_attributes_of_macos_are_not() {
    let attributes = b"\0\x05\x16\x07\xff";
    let members = zip(&[("in.CSV", b"A\n1\n"), ("._in.csv", attributes), ("__MACOSX/._in.csv", attributes)]);
    let folder = Folder::with("zip_input: {}", A).file("all.zip", members).file("._all.zip", attributes);
    folder.file("._other.csv", attributes).run(&[]).is_clean().wrote("a\n1\n");
}
