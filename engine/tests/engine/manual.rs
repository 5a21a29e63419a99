//! Pages of the manual that are generated, or whose examples are run.

use std::fmt::Write;
use std::path::{Path, PathBuf};

fn path(page: &str) -> PathBuf {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.map(|folder| folder.join("docs")).find(|docs| docs.is_dir()).unwrap().join(page)
}

pub fn read(page: &str) -> String {
    std::fs::read_to_string(path(page)).unwrap().replace("\r\n", "\n")
}

/// Compares the generated end of a page, or with `BXP_UPDATE_DOCS=1` writes it.
pub fn assert_current(page: &str, generated: &str) {
    const MARK: &str = "<!-- The rest is generated. Run the tests with BXP_UPDATE_DOCS=1 to renew it. -->\n";
    let text = read(page);
    let current = format!("{}{MARK}{generated}", text.split_once(MARK).unwrap().0);
    if std::env::var("BXP_UPDATE_DOCS").is_ok_and(|update| update == "1") {
        std::fs::write(path(page), current).unwrap();
    } else {
        assert!(text == current, "{page} is out of date: run the tests with BXP_UPDATE_DOCS=1");
    }
}

pub fn code(text: &str) -> String {
    format!("`{}`", if text.is_empty() { "''" } else { text })
}

pub fn table<const N: usize>(page: &mut String, headers: [&str; N], rows: impl Iterator<Item = [String; N]>) {
    writeln!(page, "| {} |\n|{}", headers.join(" | "), " --- |".repeat(N)).unwrap();
    for cells in rows {
        writeln!(page, "| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | ")).unwrap();
    }
}
