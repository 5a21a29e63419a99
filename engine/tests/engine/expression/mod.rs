//! The expression language.

mod cases;
mod conditions;
mod dates;
mod decimals;
mod language;
mod limits;
mod lints;
mod manual;
mod money;
mod patterns;
mod text;

use bxp_engine::expression::{Evaluation, Standalone};

fn row(cells: &[(&str, &str)]) -> Standalone {
    let (headers, fields) =
        cells.iter().map(|&(header, field)| (header.to_owned(), field.to_owned())).unzip();
    Standalone { headers, fields, ..Standalone::default() }
}

/// The value, or `!` and the error's name.
fn shown(evaluation: Evaluation) -> String {
    evaluation.result.unwrap_or_else(|error| format!("!{}", error.kind))
}

fn eval(source: &str) -> String {
    shown(Standalone::default().evaluate(source))
}

/// Fails with every case whose result differs.
#[track_caller]
fn check_all(cases: &[(&str, &str)], result: impl Fn(&str) -> String) {
    let wrong: Vec<_> = (cases.iter().map(|(input, expected)| (input, expected, result(input))))
        .filter(|(_, expected, found)| *expected != found)
        .map(|(input, expected, found)| format!("{input}: expected {expected:?}, found {found:?}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    check_all(cases, eval);
}

/// Evaluates `source` with each case's text in the column `[V]`.
#[track_caller]
fn check_cells(source: &str, cases: &[(&str, &str)]) {
    check_all(cases, |cell| shown(row(&[("V", cell)]).evaluate(source)));
}
