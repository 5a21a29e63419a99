//! Records that are evaluated together, against the same records one by one.

use bxp_engine::expression::catalog;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Converted, convert, convert_with};

#[rustfmt::skip]
const CELLS: &[&str] = &[
    "", "0", "1", "2", "-3", "2.50", "-0.125", "1234567.5", "99999999", "0.000001", "1e40", "\"1,5\"", "\"-$1,234.56\"",
    "a", "ab", " ab ", "\"a\"\"b\"", "Žluť", "=1", "2024-02-29", "03/04/2024", "2024-03-31 01:30:00", "UTC", "DMY", "(",
];

fn expression() -> impl Strategy<Value = String> {
    let leaves =
        ["[A]", "[B]", "[C]", "[Absent]", "$shared", "0", "2", "0.5", "''", "'a'", "'ab'", "'YYYY-MM-DD'"];
    select(leaves.to_vec()).prop_map(str::to_owned).prop_recursive(3, 24, 4, |inner| {
        let operators = select(vec!["+", "-", "*", "/", "&", "=", "!=", "<", "AND", "OR"]);
        let is_free = |it: &&catalog::Builtin| it.needs == catalog::Needs::Nothing;
        let branching = ["IF", "CASE", "IFERROR", "COALESCE"].map(|name| catalog::function(name).unwrap());
        let functions = prop_oneof![
            select(catalog::functions().filter(is_free).collect::<Vec<_>>()),
            select(branching.to_vec())
        ];
        prop_oneof![
            (inner.clone(), operators, inner.clone())
                .prop_map(|(left, it, right)| format!("({left} {it} {right})")),
            (functions, prop::collection::vec(inner, 5), 0..5_usize).prop_map(
                |(function, arguments, choice)| {
                    let counts: Vec<_> = (1..=5).filter(|count| function.arity.accepts(*count)).collect();
                    // A constant argument could be refused when the config is loaded.
                    let checked = |(index, it): (usize, &String)| match index > 0
                        && function.params.len() > 1
                        && it.len() < 14
                        && !is_lenient(function)
                    {
                        true => format!("COALESCE({it}, [B])"),
                        false => it.clone(),
                    };
                    let arguments: Vec<_> = arguments
                        .iter()
                        .take(counts[choice % counts.len()])
                        .enumerate()
                        .map(checked)
                        .collect();
                    format!("{}({})", function.name, arguments.join(", "))
                }
            ),
        ]
    })
}

fn is_lenient(function: &catalog::Builtin) -> bool {
    function.params.iter().all(|(_, kind)| matches!(kind, catalog::ParamKind::Any | catalog::ParamKind::Text))
}

fn in_blocks_of(bytes: usize, keys: &str, input: &str) -> Converted {
    convert_with(keys, &[("a.in", input.as_bytes())], |run| run.pace.block_bytes = bytes)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rows_and_findings_are_the_same(
        [shared, when, usual, other] in [expression(), expression(), expression(), expression()],
        records in prop::collection::vec([select(CELLS), select(CELLS), select(CELLS)], 70),
        mark in "[.,]",
    ) {
        let shared = shared.replace("$shared", "[A]");
        let keys = format!(
            r#"csv_decimal_separator_in: '{mark}', csv_delimiter_in: ';',
            input_schema: {{ $shared: "{shared}", $x: "{usual}", $n: '[N]' }},
            row_rules: [{{ when: "{when}", rows: [{{ $x: "{other}" }}, {{}}] }}, {{ when: "[C] != ''", rows: [{{}}] }}],
            output_schema: {{ n: '$n', x: '$x', shared: '$shared' }}"#
        );
        let config = format!("{{ conversion_templates: {{ t: {{ file_pattern_in: '.in', file_pattern_out: '.out', {keys} }} }} }}");
        prop_assume!(!bxp_engine::config::load(&config).has_errors());
        let lines = records.iter().enumerate().map(|(number, cells)| format!("{number};{}\n", cells.join(";")));
        let input = format!("N;A;B;C\n{}", lines.collect::<String>());
        let (together, alone) = (in_blocks_of(1 << 20, &keys, &input), in_blocks_of(4, &keys, &input));
        prop_assert_eq!(together.output, alone.output);
        prop_assert_eq!((together.file.counts, together.file.diagnostics), (alone.file.counts, alone.file.diagnostics));
    }

    #[test]
    fn an_amount_in_a_cell_is_the_same_as_in_other_text(
        cells in prop::collection::vec("-{0,2}[$€£]?-?[0-9]{0,3}([.,][0-9]{3}){0,2}[.,]?[0-9]{0,3}", 70),
        mark in "[.,]",
    ) {
        let run = |text: &str| {
            let keys = format!(
                r#"csv_delimiter_in: ';', output_schema: {{ n: '$n', unit: '$unit' }},
                input_schema: {{ $n: "IFERROR(MONEY({text}, '{mark}'), 'no')", $unit: "PRICE_CURRENCY({text})" }}"#
            );
            convert(&keys, format!("A;B\n{};x\n", cells.join(";x\n"))).output
        };
        prop_assert_eq!(run("[A]"), run("LOWER([A])"));
    }
}

#[test]
fn each_record_may_build_as_much_text_as_one_alone() {
    let keys = r#"input_schema: { $n: "LEN(REPLACE(RPAD('', [A], 'a'), 'a', RPAD('', 65535, 'b')))" }, output_schema: { n: '$n' }"#;
    let converted = convert(keys, "A\n400\n400\n2000\n400\n");
    assert_eq!(converted.rows(), ["26214000", "26214000", "", "26214000"]);
    assert_eq!(converted.findings(), [("expr.TextTooLong", &[4][..])]);
}

#[test]
fn a_date_that_comes_again_is_read_alike() {
    let keys = r#"input_schema: { $d: "PARSE_DATE([A], [B])" }, output_schema: { d: '$d' }"#;
    let converted = convert(keys, "A,B\n03/04/2024,DMY\n03/04/2024,MDY\n");
    assert_eq!(converted.rows(), ["2024-04-03 00:00:00", "2024-03-04 00:00:00"]);

    let days: Vec<_> = (0..1500).map(|it| (it * 7 % 28 + 1, it % 12 + 1, 2000 + it % 5)).collect();
    let cells: String = days.iter().map(|(day, month, year)| format!("{day}.{month}.{year}\n")).collect();
    let keys = "columns: { A: { type: 'date' } }, input_schema: { $d: '[A]' }, output_schema: { d: '$d' }";
    let expected: Vec<_> =
        days.iter().map(|(day, month, year)| format!("{year}-{month:02}-{day:02}")).collect();
    assert_eq!(convert(keys, format!("A\n{cells}")).rows(), expected);
}
