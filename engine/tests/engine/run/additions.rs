//! What the template language has beyond upstream's.

use super::{convert, convert_with};

const PAIR: &str = "input_schema: { $a: '[A]', $b: '[B]' }, output_schema: { a: '$a', b: '$b' }";

#[test]
fn json_records_may_be_under_a_key_and_hold_arrays() {
    let keys = "file_type_in: 'json', json_records: 'Rows', output_schema: { a: '$a', b: '$b' },
        input_schema: { $a: '[A] & LINE_NUM()', $b: '[Lots.1.Price] & [Lots.2]' }";
    let file = r#"{"Note": "\"Rows\": [", "Other": {"Rows": [{"A": "no"}]},
        "Rows" : [{"A": "x", "Lots": [{"Price": 5}, "y"]},
        {"A": "z", "Lots": []}], "After": [{"A": "no"}]}"#;
    let converted = convert(keys, file);
    assert_eq!((converted.rows(), converted.findings()), (vec!["x2,5y", "z3,"], vec![]));
    assert_eq!(convert(keys, file.repeat(2)).findings()[0].0, "input.text_after_array");
    for other in [r#"{"Lines": []}"#, r#"{"Rows": {"Rows": []}}"#, r#"[{"A": 1}]"#, r#"{"Note": "#] {
        assert_eq!(convert(keys, other).findings()[0].0, "input.no_records", "{other}");
    }
}

#[test]
fn an_alias_is_found_by_name_pattern_or_position() {
    let keys = "columns: { A: ['Betrag', { pattern: '^Total' }], B: 3, C: { from: 'Fee', optional: true } },
        input_schema: { $a: '[A]', $b: '[B] & [C]', $h: 'HEADER([A])' }, output_schema: { a: '$a', b: '$b', h: '$h' }";
    let converted = convert(keys, "Id,Total (GBP),\n1,5,x\n");
    assert_eq!((converted.rows(), converted.findings()), (vec!["5,x,Total (GBP)"], vec![]));
    assert_eq!(convert(keys, "Fee,Total,,BETRAG\n9,5,x,7\n").rows(), ["7,x9,BETRAG"]);
}

#[test]
fn a_missing_required_column_is_an_error_that_names_it() {
    let converted =
        convert(&format!("columns: {{ A: 'Date', B: 'Sum' }}, {PAIR}"), "Title\nDate,Total\n1,2\n");
    assert_eq!((converted.findings(), &converted.output), (vec![("input.missing_column", &[2][..])], &None));
    assert!(converted.file.diagnostics[0].message.contains("[B]"));
}

#[test]
fn a_header_is_found_far_down_and_what_is_above_can_be_read() {
    let keys = r#"columns: { A: 'Date', B: 'Sum' }, output_schema: { a: '$a', c: '$c' },
        input_schema: { $a: '[A] & [B]', $c: "REGEX_EXTRACT(PREAMBLE(), 'Currency\\t(...)')" }"#;
    let input = format!("Currency,CHF\n{}Date,Sum\nd,1\n", "holding,7,x\n".repeat(400));
    assert_eq!(convert(keys, input).rows(), ["d1,CHF"]);
}

#[test]
fn a_last_row_is_not_cut_short_for_lacking_a_column_without_a_name() {
    assert_eq!(convert(PAIR, "A,B,\n1,2").findings(), []);
    assert_eq!(convert(PAIR, "A,B,\n1").findings(), [("input.cut_short", &[2][..])]);
}

#[test]
fn a_sep_line_names_the_delimiter() {
    for keys in [PAIR.to_owned(), format!("csv_header_line: 2, {PAIR}")] {
        assert_eq!(convert(&keys, "sep=;\r\nA;B\r\nx,y;1,5\r\n").rows(), ["\"x,y\",1.5"]);
    }
}

#[test]
fn each_section_has_its_own_header() {
    let keys = format!("header_when: \"FIELDS(1) = 'H'\", {PAIR}");
    let converted = convert(&keys, "H,A,B\nD,1,2\nH,B,X,A\nD,3,x,4\nH,B\nD,5\n");
    assert_eq!((converted.rows(), converted.findings()), (vec!["1,2", "4,3", ",5"], vec![]));
}

#[test]
fn a_footer_is_left_out_but_data_below_it_is_not_lost_in_silence() {
    let keys = format!("footer_when: \"[A] = 'Total'\", {PAIR}");
    let converted = convert(&keys, "A,B,C\n1,2,3\nTotal,2,\n\"Legal\" text\n");
    assert_eq!((converted.rows(), converted.findings()), (vec!["1,2"], vec![("input.footer", &[3, 4][..])]));
    assert_eq!(
        convert(&keys, "A,B,C\n1,2,3\nTotal,2,\n4,5,6\n").findings()[1],
        ("input.data_below_footer", &[4][..])
    );
    assert_eq!(convert(&keys, "A,B,C\n1,2,3\nTotal,2,\nA,B,C\n4,5,6\n").rows(), ["1,2", "4,5"]);
}

#[test]
fn continuation_lines_join_the_record_before() {
    let keys = format!("continuation_when: 'ISEMPTY([A])', {PAIR}");
    let converted = convert(&keys, "A,B\n,first\n1,two\n,more\n,words\n2,\n,late\n");
    assert_eq!(
        (converted.rows(), converted.file.counts.records),
        (vec![",first", "1,two more words", "2,late"], 3)
    );
}

#[test]
fn rows_that_share_a_key_are_summed_and_empty_keys_never_join() {
    let keys = r#"pre_pass: { when: '1', key: '[Order]', sums: { sum: '[Sum]', count: '1' }, firsts: { line: 'LINE_NUM()', rate: '[Rate]' } },
        input_schema: {
            $sum: "LOOKUP([Order], 'sum')", $count: "LOOKUP([Order], 'count')", $rate: "LOOKUP([Order], 'rate')",
            $first: "LOOKUP([Order], 'line') = LINE_NUM()",
        },
        output_schema: { a: '$sum', b: '$count', c: '$rate', d: '$first' }"#;
    let converted = convert(keys, "Order,Sum,Rate\nx,0.1,\n,5,\nx,0.2,1.5\n,6,\nx,,9\n");
    assert_eq!(
        converted.rows(),
        ["0.3,3,1.5,true", ",,,false", "0.3,3,1.5,false", ",,,false", "0.3,3,1.5,false"]
    );
}

#[test]
fn a_key_that_looks_like_a_number_finds_its_own_record() {
    let keys = r#"pre_pass: { when: '1', key: '[A]', values: { b: '[B]' } },
        input_schema: { $b: "LOOKUP([A], 'b')" }, output_schema: { b: '$b' }"#;
    assert_eq!(convert(keys, "A,B\n1.50,x\n").rows(), ["x"]);
}

#[test]
fn a_large_table_keeps_each_keys_last_value() {
    let keys = r#"pre_pass: { when: '1', key: '[A]', values: { b: '[B]' } },
        input_schema: { $b: "LOOKUP([A], 'b')" }, output_schema: { b: '$b' }"#;
    let value = |row: usize| format!("v{row}{}", "-".repeat(row / 300));
    let input: String = (0..40_000).map(|row| format!("k{},{}\n", row % 10_000, value(row))).collect();
    let expected: Vec<_> = (0..40_000).map(|row| value(30_000 + row % 10_000)).collect();
    assert!(convert(keys, format!("A,B\n{input}")).rows() == expected);
}

#[test]
fn a_rule_may_skip_with_a_reason_or_warn() {
    let keys = format!(
        r#"row_rules: [{{ when: "[A] = 'memo'", skip: 'no money moves' }},
            {{ when: '1', rows: [{{}}], warn: "IF([B] < 0, 'negative: ' & [B], '')" }}], {PAIR}"#
    );
    let converted = convert(&keys, "A,B\nmemo,1\nx,-2\ny,3\n");
    let messages: Vec<_> = converted.file.diagnostics.iter().map(|finding| finding.headline()).collect();
    assert_eq!(messages, ["'a.in', line 3: negative: -2", "'a.in': skipped on purpose: 1 (no money moves)"]);
    assert_eq!(converted.rows(), ["x,-2", "y,3"]);
}

#[test]
fn a_map_may_be_kept_in_a_file() {
    let keys = r#"maps: { m: 'm.csv' }, input_schema: { $a: "REMAP([A], 'm')" }, output_schema: { a: '$a' }"#;
    let with_map =
        |map: &str| convert_with(keys, &[("a.in", b"A\nx\ny\n"), ("m.csv", map.as_bytes())], |_| ());
    for map in ["x,X\n", "\u{feff}from;to\r\nx;X\r\n", "sep=;\nx;\"X\""] {
        assert_eq!(with_map(map).rows(), ["X", "y"]);
    }
    assert_eq!(with_map("x,X\nx,Z\n").findings(), [("map.unreadable", &[][..])]);
}

#[test]
fn money_takes_the_decimal_mark_that_the_file_shows() {
    let keys = "input_schema: { $a: 'MONEY([A])' }, output_schema: { a: '$a' }";
    assert_eq!(convert(keys, "A,B\n\"26,45\",\n\"1,250\",\n").rows(), ["26.45", "1.25"]);
    assert_eq!(convert(keys, "A,B\n26.45,\n\"1,250\",\n").rows(), ["26.45", "1250"]);
}

#[test]
fn money_under_a_decimal_comma_converts_each_text_once() {
    let keys = r#"csv_delimiter_in: ';', csv_decimal_separator_in: ',', output_schema: { a: '$a', b: '$b' },
        input_schema: { $a: "MONEY(COALESCE([A], '0'), ',')", $b: "MONEY(REGEX_EXTRACT([B], '[0-9.]+'), ',')" }"#;
    assert_eq!(convert(keys, "A;B\n1,234;Buy 1.000 shares\n").rows(), ["1.234,1000"]);
}

#[test]
fn a_variable_gives_money_the_cell_as_the_file_has_it() {
    let keys = r#"csv_delimiter_in: ';', csv_decimal_separator_in: ',', output_schema: { t: '$t', a: '$a', b: '$b' },
        pre_pass: { when: '1', key: '[A]', values: { b: '[B]' } },
        input_schema: { $t: '[A] & [B]', $a: 'MONEY($t)', $b: "MONEY(LOOKUP([A], 'b'), ',')" }"#;
    assert_eq!(convert(keys, "A;B\n-;1,234\n").rows(), ["-1.234,-1.234,1.234"]);
}

#[test]
fn unmatched_records_are_grouped_by_the_text_that_rules_test() {
    let keys = format!("row_rules: [{{ when: \"[A] = 'buy' AND [B] > 0\", rows: [{{}}] }}], {PAIR}");
    let unmatched = convert(&keys, "A,B\nfee,1\nbuy,1\nit's,2\nfee,3\n").file.unmatched;
    let groups: Vec<_> =
        unmatched.groups.iter().map(|group| (unmatched.condition(group), group.lines.count)).collect();
    assert_eq!(groups, [("[A] = 'fee'".to_owned(), 2), (r"[A] = 'it\'s'".to_owned(), 1)]);
}

#[test]
fn thousands_are_doubted_where_other_cells_prove_the_other_decimal_mark() {
    let run = |keys: &str, input: &str| {
        let schemas = "input_schema: { $a: 'ABS([A])', $b: '[B]' }, output_schema: { a: '$a', b: '$b' }";
        let converted = convert(&format!("csv_delimiter_in: ';', {keys} {schemas}"), input);
        converted.findings().into_iter().map(|(code, lines)| format!("{code} {lines:?}")).collect::<Vec<_>>()
    };
    let (comma, doubt) = ("csv_decimal_separator_in: ',',", ["input.other_decimal_separator [3]"]);
    assert_eq!(run("", "A;B\n7;12,50\n40,125;x\n"), doubt);
    assert_eq!(run(comma, "A;B\n1.5;x\n7;40.125\n"), doubt);
    for (keys, input) in [
        ("", "A;B\n7;12.50\n40,125;x\n"),
        ("", "A;B\n40,125;x\n"),
        ("", "A;B\n7;12,50\n8;40,125\n"),
        (comma, "A;B\n1,5;2.5\n40.125;x\n"),
    ] {
        assert!(run(keys, input).is_empty(), "{input}");
    }
}
