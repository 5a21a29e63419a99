//! The built-in sources, on the made-up exports of `tests/library`.

mod bookings;
mod drafts;
mod fixtures;
mod known_faults;
mod own_sources;
mod profiles;
mod recognition;
mod resaved;
mod samples;
mod spaces;
mod statements;
mod templates;

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use bxp_engine::diagnostic::{Diagnostic, Severity};
use bxp_engine::source::Input;

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap().to_str().unwrap().to_owned()
}

/// A folder stands for a workbook, whose sheets are the CSV files in it.
fn bytes_of(path: &Path) -> Vec<u8> {
    if !path.is_dir() {
        return fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    }
    let (mut sheets, mut relations, mut parts) = (String::new(), String::new(), Vec::new());
    for (sheet, number) in entries(path).iter().zip(1..) {
        let name = sheet.file_stem().unwrap().display();
        sheets += &format!(r#"<sheet name="{name}" sheetId="{number}" r:id="r{number}"/>"#);
        relations +=
            &format!(r#"<Relationship Id="r{number}" Type="{RELATIONS}/worksheet" Target="{number}.xml"/>"#);
        parts.push((format!("xl/{number}.xml"), worksheet(sheet)));
    }
    let workbook = format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{sheets}</sheets></workbook>"#);
    parts.push(("xl/workbook.xml".into(), workbook.into()));
    parts.push((
        "xl/_rels/workbook.xml.rels".into(),
        format!("<Relationships>{relations}</Relationships>").into(),
    ));
    zipped(&parts)
}

const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

fn worksheet(csv: &Path) -> Vec<u8> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_path(csv).unwrap();
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(_) => format!("<c><v>{text}</v></c>"),
        Err(_) => format!(r#"<c t="inlineStr"><is><t>{}</t></is></c>"#, quick_xml::escape::escape(text)),
    };
    let row = |row: csv::StringRecord| format!("<row>{}</row>", row.iter().map(cell).collect::<String>());
    let rows: String = reader.records().map(|record| row(record.unwrap())).collect();
    format!("<worksheet><sheetData>{rows}</sheetData></worksheet>").into()
}

fn zipped(members: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn input(name: &str, bytes: impl Into<Vec<u8>>) -> Input {
    Input::in_memory(name, bytes.into().into())
}

/// `path` is from `tests/library`.
fn fixture_bytes(path: &str) -> Vec<u8> {
    bytes_of(&project().join("tests/library").join(path))
}

fn fixture(path: &str) -> Input {
    input(&name_of(Path::new(path)), fixture_bytes(path))
}

/// Errors and warnings.
fn problems<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<String> {
    diagnostics
        .into_iter()
        .filter(|found| found.severity != Severity::Note)
        .map(Diagnostic::to_string)
        .collect()
}
