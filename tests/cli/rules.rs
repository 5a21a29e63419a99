//! Rules, variables, pre-passes, the date filter, and what becomes of failures.

use crate::support::{A, AB, Folder, convert};

#[test]
fn unmatched_records_are_a_warning_or_on_request_a_note() {
    let rules = "row_rules: [{ when: \"[A] = 'buy'\", rows: [{}] }],";
    let input = "A,B\nbuy,1\ngift,2\ntax,3\ngift,4\n";
    let groups = ["lines 3, 4, 5", "2 with [A] = \"gift\"", "1 with [A] = \"tax\""];
    convert(rules, A, input).exits(2).wrote("a\nbuy\n").reports("warning", &groups);
    convert(&format!("{rules} row_rules_debug_missing: false"), A, input).exits(0).reports("note", &groups);
}

#[test]
fn without_rules_each_record_writes_a_row() {
    for keys in ["", "row_rules: []"] {
        convert(keys, A, "A\n1\n2\n").is_clean().wrote("a\n1\n2\n");
    }
    convert("row_rules: [{ when: '1' }]", A, "A\n1\n").exits(1).wrote_nothing().reports("error", &["rows"]);
}

#[test]
fn a_failure_in_a_written_value_or_a_pre_pass_is_a_warning() {
    let input = "A,B\nx,1\n";
    convert("", &[("a", "ABS([A])"), AB[1]], input).exits(2).wrote("a,b\n,1\n");
    convert("row_rules: [{ when: '1', rows: [{ $a: 'ABS([A])' }] }]", AB, input).exits(2).wrote("a,b\n,1\n");
    for block in
        ["when: 'ABS([A])', key: '1', values: { v: '1' }", "when: '1', key: '1', values: { v: 'ABS([A])' }"]
    {
        convert(&format!("pre_pass: {{ {block} }}"), &[("a", "LOOKUP('1', 'v')"), AB[1]], input)
            .exits(2)
            .wrote("a,b\n,1\n")
            .reports("warning", &["line 2", "\"x\""]);
    }
}

#[test]
fn a_failing_condition_is_a_warning_only_if_no_rule_then_matches() {
    let failing = "{ when: 'ABS([A])', rows: [] }";
    convert(&format!("row_rules: [{failing}]"), A, "A\nx\n").exits(2).wrote("a\n");
    convert(&format!("row_rules: [{failing}, {{ when: '1', rows: [{{}}] }}]"), A, "A\nx\n")
        .exits(0)
        .wrote("a\nx\n");
}

#[test]
fn variables_that_no_written_row_needs_cannot_fail() {
    let rules = "row_rules_debug_missing: false,
        row_rules: [{ when: \"[A] = 'x'\", rows: [] }, { when: \"[A] = 'y'\", rows: [{ $a: '7' }] }]";
    convert(rules, &[("a", "ABS([A])")], "A\nx\ny\nz\n").exits(0).wrote("a\n7\n");
}

#[test]
fn a_variable_stands_for_its_expression() {
    let rules = "row_rules_debug_missing: false,
        row_rules: [{ when: '$net > 1', rows: [{ $gross: '$gross + $net' }] }]";
    convert(rules, &[("gross", "$net * 2"), ("net", "[A] + 0")], "A\n1\n3\n")
        .exits(0)
        .wrote("gross,net\n9,3\n");
    convert("", &[A[0], ("b", "$a & 'x'")], "A\n1.50\n").is_clean().wrote("a,b\n1.5,1.50x\n");
    let drawn_once = convert("", &[("a", "RAND(20)"), ("b", "$a = $a")], "A\n1\n");
    assert!(drawn_once.output.unwrap().ends_with(b",true\n"));
    convert("", &[("a", "ABS([A])"), ("b", "IFERROR($a, 'failed')")], "A\nx\n")
        .exits(2)
        .wrote("a,b\n,failed\n");
}

#[test]
fn a_variable_that_another_reads_is_in_use() {
    let folder = Folder::with("", &[("a", "$half * 2")]).file("in.csv", "A\n4\n");
    let config = folder.read("bxp-cli.json").replace("input_schema: {", "input_schema: { $half: '[A] / 2',");
    folder.file("bxp-cli.json", config).run(&[]).is_clean().wrote("a\n4\n");
}

#[test]
fn a_cycle_or_an_unknown_variable_is_a_load_error() {
    convert("", &[("a", "$b"), ("b", "$a")], "A\n1\n")
        .exits(1)
        .wrote_nothing()
        .reports("error", &["$a", "$b"]);
    convert("", &[("a", "$absent")], "A\n1\n").exits(1).wrote_nothing().reports("error", &["$absent"]);
}

#[test]
fn a_decimal_comma_is_read_wherever_the_text_came_from() {
    let keys = "csv_delimiter_in: ';', csv_decimal_separator_in: ','";
    let input = "A\n-1.234,56\n1 234,50\n0.125\n420 777 123\n";
    convert(keys, A, input).is_clean().wrote("a\n-1234.56\n1234.5\n0.125\n420 777 123\n");
    let cells = [("a", "FIELDS(1) * 2"), ("b", "SPLIT_PART([B], ' ', 1) * 2")];
    convert(keys, &cells, "A;B\n1,5;2,25 EUR\n").is_clean().wrote("a,b\n3,4.5\n");
    convert("", &[("a", "[A] * 1")], "A\n\"0,125\"\n").exits(2).wrote("a\n\n");
}

#[test]
fn a_date_that_cannot_be_read_is_a_warning_unless_it_is_dealt_with() {
    let date = "DATE_CONVERT([A], 'DD.MM.YYYY', 'YYYY-MM-DD')";
    let input = "A,B\n31.01.2024,1\n,2\nsoon,3\n";
    convert("", &[("a", date)], input)
        .exits(2)
        .wrote("a\n2024-01-31\n\n\n")
        .reports("warning", &["line 4:", "soon"]);
    convert("", &[("a", &format!("IFERROR({date}, '?')"))], input).is_clean().wrote("a\n2024-01-31\n\n?\n");
    convert("", &[("a", &format!("COALESCE({date}, '?')"))], input).is_clean().wrote("a\n2024-01-31\n?\n?\n");
    convert("", &[("a", "[B] / 0"), ("b", "IFERROR([B] / 0, '?')")], "B\n1\n").is_clean().wrote("a,b\n,?\n");
}

#[test]
fn the_last_record_of_a_key_wins_however_long_the_file() {
    let keys = "pre_pass: { when: \"[B] != ''\", key: '[A]', values: { v: '[B]' } }, row_rules: [
        { when: 'RECORD_NUM() = 1', rows: [{}] }, { when: '1', rows: [] }]";
    let input: String = (1..=3000).map(|number| format!("k,{number},{:1000}\n", "")).collect();
    let cells = [("a", "LOOKUP([A], 'v')")];
    convert(keys, &cells, format!("A,B,C\n{input}")).exits(0).wrote("a\n3000\n").reports("note", &["key"]);
    convert(keys, &cells, "A,B\nk,1\nk,1\n").is_clean().wrote("a\n1\n");
}

#[test]
fn a_date_that_the_filter_cannot_judge_is_an_error_for_its_file() {
    let keys = "date_filter_from_filename: true, row_rules: [{ when: \"[B] = 'total'\", rows: [] }, { when: '1', rows: [{}] }]";
    let folder = Folder::with(keys, &[("date", "[A]")])
        .file("a_2024-01-01_2024-12-31.csv", "A,B\n2024-03-15,x\n15.03.2024,x\n")
        .file("b_2024-01-01_2024-12-31.csv", "A,B\n,x\n")
        .file("c_2024-01-01_2024-12-31.csv", "A,B\n2024-12-31T23:59:59,x\n,total\n");
    folder
        .run(&[])
        .exits(1)
        .reports("error", &["a_2024", "line 3", "15.03.2024"])
        .reports("error", &["b_2024", "line 2"]);
    assert_eq!(folder.names().len(), 4);
    assert_eq!(folder.read("c_2024-01-01_2024-12-31.out"), "date\n2024-12-31T23:59:59\n");
}

#[test]
fn now_and_rand_work() {
    let ran = convert("", &[("a", "YEAR(NOW()) > 2020"), ("b", "RAND(20)")], "A\n1\n2\n");
    let output = String::from_utf8(ran.is_clean().output.clone().unwrap()).unwrap();
    let rows: Vec<_> = output.lines().collect();
    assert!(rows[1].starts_with("true,") && rows[1] != rows[2], "{output}");
}
