//! The catalog's examples, and the reference page that is made from it.

use std::collections::HashSet;
use std::fmt::Write;

use bxp_engine::expression::catalog::{self, EXAMPLE_ROW};
use bxp_engine::expression::{Expression, grammar, lint};

use super::{check_all, row, shown};
use crate::manual::{assert_current, code, table};

#[test]
fn examples_hold() {
    let mut names = HashSet::new();
    for function in catalog::functions() {
        assert!(names.insert(function.name), "{function:?} is declared twice");
        assert!(function.examples[0].0.contains(function.name), "{function:?}");
        check_all(function.examples, |source| {
            assert_eq!(lint::findings(&Expression::parse(source).unwrap()), []);
            shown(row(&EXAMPLE_ROW).evaluate(source))
        });
    }
}

fn reference() -> String {
    let mut page = String::from("\n## Syntax\n\n");
    let forms = grammar::TOKENS.iter().map(|form| [code(form.syntax), form.description.into()]);
    table(&mut page, ["Form", "Meaning"], forms);
    page += "\nOperators, from the one that binds tightest:\n\n";
    let levels = grammar::PRECEDENCE.iter().map(|level| [code(level.operators), level.description.into()]);
    table(&mut page, ["Operators", "Meaning"], levels);
    page += "\n## Date format tokens\n\n";
    let tokens =
        grammar::DATE_TOKENS.iter().map(|word| [code(word.token), word.meaning.into(), word.example.into()]);
    table(&mut page, ["Token", "Meaning", "Prints"], tokens);
    page += "\n## Functions\n\nThe examples read this record:\n\n";
    table(
        &mut page,
        EXAMPLE_ROW.map(|(name, _)| name),
        [EXAMPLE_ROW.map(|(_, cell)| cell.into())].into_iter(),
    );
    for family in catalog::families() {
        writeln!(page, "\n### {}\n", family.name).unwrap();
        let rows = family.functions.iter().map(|function| {
            let examples =
                function.examples.iter().map(|(source, value)| format!("{} → {}", code(source), code(value)));
            [code(function.signature), function.summary.into(), examples.collect::<Vec<_>>().join("<br>")]
        });
        table(&mut page, ["Function", "Result", "Example"], rows);
    }
    page
}

#[test]
fn the_reference_page_is_current() {
    assert_current("reference/expressions.md", &reference());
}
