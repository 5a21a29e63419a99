//! No expression and no cell may panic, overflow the stack or exhaust memory.

use bumpalo::Bump;
use bxp_engine::config::Formula;
use bxp_engine::expression::lexer::literal;
use bxp_engine::expression::{Binder, Environment, Evaluation, Expression, Standalone, catalog, lint};
use bxp_language::Columns;
use bxp_values::Record;
use proptest::prelude::*;

use super::cases::{computed, folded};
use super::{eval, row, shown};

fn nest(open: &str, close: &str, levels: usize) -> String {
    format!("{}[V]{}", open.repeat(levels - 1), close.repeat(levels - 1))
}

#[test]
fn nesting_stops_after_256_levels() {
    let row = row(&[("V", "1")]);
    for (open, close, value) in [
        ("(", ")", "1"),
        ("-(", ")", "-1"),
        ("IF(1, ", ", 0)", "1"),
        ("ABS(0 OR 1 AND NOT 0 = 0 + '' & 1 * --", ")", "1"),
    ] {
        assert_eq!(shown(row.evaluate(&nest(open, close, 256))), value, "{open}");
        assert_eq!(shown(row.evaluate(&nest(open, close, 257))), "!ExpressionTooDeep", "{open}");
    }
}

#[test]
fn a_deeply_nested_pattern_fits_on_the_stack_or_is_refused() {
    let matches = |levels| {
        let call = format!("REGEX_MATCH('a', '{}a{}')", "(?:b|".repeat(levels), ")+".repeat(levels));
        eval(&nest("TRIM(", ")", 200).replace("[V]", &call))
    };
    assert_eq!(matches(80), "true");
    assert_eq!(matches(5000), "!BadRegexPattern");
}

#[test]
fn variables_may_nest_as_deeply_again() {
    let formula = |inner: &str| {
        let source = nest("ABS(0 OR 1 AND NOT 0 = 0 + '' & 1 * --", ")", 256).replace("[V]", inner);
        Formula { expression: Expression::parse(&source).unwrap().into(), path: Vec::new() }
    };
    let (environment, columns) = (Environment::default(), Columns::default());
    let variables = [("$inner".to_owned(), formula("1 + LINE_NUM()"))].into_iter().collect();
    let mut binder = Binder::new(&environment, &columns, &variables);
    let (node, arena) = (binder.formula(&formula("$inner")), Bump::new());
    assert_eq!(shown(Evaluation::of(&node, binder.finish().lone(Record::EMPTY, &arena))), "1");
}

#[test]
fn long_chains_are_flat() {
    assert_eq!(eval(&format!("0{}", " + 1".repeat(20_000))), "20000");
    assert_eq!(eval(&format!("LEN(''{})", " & 'a'".repeat(20_000))), "20000");
    assert_eq!(eval(&format!("0{}", " OR 0".repeat(20_000))), "false");
    assert_eq!(eval(&format!("{}{}1", "NOT ".repeat(20_000), "-".repeat(20_001))), "-1");
}

#[test]
fn text_cannot_blow_up() {
    let long = "RPAD('', 65535, 'a')";
    for source in [
        format!("REPLACE({long}, 'a', {long})"),
        format!("REPLACE({long}, 'a', {long}, 'b', 'c')"),
        format!("REGEX_REPLACE({long}, '.+', RPAD('', 60000, '$0'))"),
        format!("IFERROR(REGEX_REPLACE({long}, '', {long}), 'caught')"),
        vec![format!("LEN(REPLACE(RPAD('', 400, 'a'), 'a', {long}))"); 4].join(" + "),
    ] {
        assert_eq!(shown(folded(&Standalone::default(), &source)), "!TextTooLong", "{source}");
    }
}

fn argument() -> impl Strategy<Value = String> {
    let pieces = prop::sample::select(vec![
        "0",
        "1",
        "12",
        "2024",
        "9999-12-31",
        "0000-01-01",
        " 23:59:59",
        "-",
        "+",
        ".",
        ",",
        ":",
        "/",
        " ",
        "\u{a0}",
        "ž",
        "😀",
        "e",
        "$",
        "€",
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        "\\",
        "*",
        "^",
        "Q",
        "p",
        "x",
        "YYYY",
        "MMM",
        "D",
        "hh",
        "[*]",
        "ZZ",
        "GGGG",
        "W",
        "Z",
        "PM",
        "Sept",
        "UTC",
        "DMY",
        "week",
        "a'",
    ]);
    let text = prop::collection::vec(pieces, 0..6).prop_map(|pieces| literal(&pieces.concat()));
    let numbers = prop::sample::select(vec![
        "0",
        "1",
        "-1",
        "2.5",
        "7",
        "-128",
        "1024",
        "3652500",
        "-3652500",
        "2147483647",
        "-0.000000000001",
        "170141183460469231731687303.715884105727",
        "-170141183460469231731687303.715884105728",
        "1 = 1",
    ]);
    prop_oneof![2 => text, 1 => numbers.prop_map(str::to_owned)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_call_gives_one_result_however_it_is_bound(arguments in prop::collection::vec(argument(), 5)) {
        let row = Standalone::default();
        for function in catalog::functions().filter(|function| function.name != "RAND") {
            for count in (1..=5).filter(|count| function.arity.accepts(*count)) {
                let source = format!("{}({})", function.name, arguments[..count].join(", "));
                let Ok(expression) = Standalone::parse(&source) else { continue };
                prop_assert!(lint::findings(&expression).iter().all(|found| source.get(found.span.range()).is_some()));
                prop_assert_eq!(shown(folded(&row, &source)), shown(computed(&row, &source)), "{}", source);
            }
        }
    }
}
