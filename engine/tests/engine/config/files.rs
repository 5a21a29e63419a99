use std::fs;
use std::path::Path;
use std::time::Duration;

use bxp_engine::config::{self, Loaded};

use super::{brief, load, template_text};

fn check(loaded: &Loaded, folder: &Path) -> Vec<String> {
    let found = config::check_files(loaded, folder, Duration::from_secs(600));
    assert!(found.iter().all(|finding| finding.position.is_some()));
    brief(&found)
}

#[test]
fn folders_inputs_and_map_files_are_looked_for() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("empty/folder.csv")).unwrap();
    fs::write(folder.path().join("a.csv"), "").unwrap();
    fs::write(folder.path().join("a.zip"), "").unwrap();
    for (keys, findings) in [
        ("maps: { m: 'a.csv' }", &[][..]),
        ("file_pattern_in: '.txt', zip_input: {}", &[]),
        ("data_dir: 'absent'", &["error fs.dir_not_found data_dir"]),
        ("data_dir: 'empty'", &["warning fs.no_input_files data_dir"]),
        ("maps: { m: 'absent.csv' }", &["error fs.map_not_found maps.m"]),
    ] {
        assert_eq!(check(&load(keys), folder.path()), findings, "{keys}");
    }
}

#[test]
fn what_an_earlier_template_will_write_need_not_be_there() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.csv"), "").unwrap();
    let first = template_text("output_dir: 'step'");
    let second = template_text("data_dir: './step', file_pattern_in: '.out', file_pattern_out: '.final'");
    let of = |templates: String| {
        check(&config::load(&format!("{{ conversion_templates: {{ {templates} }} }}")), folder.path())
    };
    assert_eq!(of(format!("first: {first}, t: {second}")), [""; 0]);
    assert_eq!(of(format!("t: {second}, first: {first}")), ["error fs.dir_not_found data_dir"]);
}

#[test]
fn some_workbook_must_have_the_sheet() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("book.xlsx"), include_bytes!("../source/workbooks/libreoffice-1904.xlsx"))
        .unwrap();
    let with_sheet =
        |name| load(&format!("xlsx_sheet: {{ name: '{name}', header_row: 1, output_suffix: '.csv' }}"));
    assert_eq!(check(&with_sheet("Cash"), folder.path()), [""; 0]);
    assert_eq!(check(&with_sheet("Absent"), folder.path()), ["warning fs.xlsx_sheet_not_found xlsx_sheet"]);
}
