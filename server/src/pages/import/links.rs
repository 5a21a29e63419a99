//! The addresses, ids and arguments by which the page's controls name things.

use std::fmt::Display;

use askama::filters::urlencode_strict;
use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::ledger::Entry;
use serde_json::json;

use crate::private;

fn encoded(text: &str) -> impl Display {
    let Ok(encoded) = urlencode_strict(text);
    encoded
}

/// The arguments of a command about one file.
pub fn about(label: &str) -> String {
    json!({ "label": label }).to_string()
}

pub fn about_finding(table: &str, finding: &Diagnostic) -> String {
    json!({ "label": table, "line": finding.lines.first.first() }).to_string()
}

/// An element's id for any text, by which a field keeps its focus and its text when the page is drawn anew.
pub fn id_for(key: &str) -> String {
    format!("for-{}", &private::digest(key)[..16])
}

pub fn settings_link(label: &str) -> String {
    format!("/import/file?label={}", encoded(label))
}

pub fn sample_link(label: &str) -> String {
    format!("/import/sample?label={}", encoded(label))
}

pub fn account_link(key: &str) -> String {
    format!("/import/account?key={}", encoded(key))
}

pub fn line_link(table: &str, line: impl Display) -> String {
    format!("/import/row?table={}&line={line}", encoded(table))
}

pub fn entry_link(entry: &Entry) -> String {
    format!("{}&record={}", line_link(entry.file(), entry.line()), entry.record())
}

/// `path` is within the book.
pub fn delivered_link(path: &str) -> String {
    format!("/import/delivered?path={}", encoded(path))
}
