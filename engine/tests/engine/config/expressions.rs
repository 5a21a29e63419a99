//! Expressions within a template: what they name, and what nothing uses.

use super::{assert_findings, brief, config_text, load};

const TABLES: &str = "pre_pass: { one: { when: '1', key: '[K]', values: { price: '[P]' } }, two: { when: '1', key: '[K]', sums: { n: '1' } } }";

/// The findings when `$a` is `source`, each as its code and the text that it points at.
fn findings(source: &str, keys: &str) -> Vec<(String, String)> {
    let keys = format!("input_schema: {{ $a: {source:?} }}, {keys}");
    let text = config_text(&keys);
    let found =
        load(&keys).diagnostics.into_iter().filter(|found| found.code.as_str() != "config.unused_pre_pass");
    found
        .map(|found| {
            (
                format!("{} {}", found.severity, found.code),
                text[found.position.unwrap().span.range()].to_owned(),
            )
        })
        .collect()
}

#[test]
fn every_branch_is_checked_and_the_token_is_pointed_at() {
    for (source, keys, finding, token) in [
        (r#"'"\\' & UPER([A])"#, "", "error expr.UnknownFunction", "UPER"),
        ("IF(1, 2, REMAP([A], 'tikers'))", "maps: { tickers: {} }", "error expr.MapUnknownName", "'tikers'"),
        ("IF(1, 2, LOOKUP('three', [K], 'n'))", TABLES, "error expr.LookupUnknownPrePass", "'three'"),
        ("LOOKUP([K], 'n')", TABLES, "error expr.LookupRequiresName", "LOOKUP"),
        ("LOOKUP('one', [K], 'prise')", TABLES, "note expr.LookupUnknownField", "'prise'"),
        ("LOOKUP([K], 'n')", "", "warning expr.LookupWithoutPrePass", "LOOKUP"),
        ("SPLIT_PART([A], '-', 0)", "", "error expr.SplitPartBadIndex", "0"),
        ("TRIM(DATE_CONVERT([A], 'YYYY-QQ', 'YYYY'))", "", "error expr.DateFormatBadToken", "'YYYY-QQ'"),
        ("1 + $b", "", "error expr.UnexpectedChar", "$b"),
        ("1 + $a", "", "error expr.VariableCycle", "$a"),
        ("[$a]", "", "note expr.VariableAsColumn", "[$a]"),
    ] {
        assert_eq!(findings(source, keys), [(finding.to_owned(), token.to_owned())], "{source}");
    }
    assert_eq!(findings("'x' & [A] + 1", "")[0].0, "note expr.ConcatPrecedence");
}

#[test]
fn nothing_is_refused_for_what_it_does_on_an_empty_row() {
    for source in
        ["", "YEAR([Y] & '-01-01')", "REMAP([A], [Map])", "REMAP([A], 'x', 'y')", "LOOKUP([T], [K], [F])"]
    {
        assert_eq!(findings(source, TABLES), [], "{source}");
    }
}

#[test]
fn what_runs_before_the_variables_or_the_tables_cannot_read_them() {
    let pre_pass = |key: &str| {
        format!(
            "input_schema: {{ $a: \"LOOKUP([K], 'v')\" }}, pre_pass: {{ when: '1', key: {key:?}, values: {{ v: '1' }} }}"
        )
    };
    assert_findings(&[
        (&pre_pass("$a"), "error expr.LookupTooEarly pre_pass.key", "a group"),
        (&pre_pass("[K"), "error expr.UnexpectedEof pre_pass.key", "]"),
        (&pre_pass("LOOKUP([K], 'v')"), "note expr.LookupTooEarly pre_pass.key", "input_schema"),
        ("footer_when: '$a'", "error expr.UnexpectedChar footer_when", "expression here"),
        ("header_when: 'LOOKUP(1, 2)'", "error expr.LookupTooEarly header_when", "input_schema"),
    ]);
}

#[test]
fn a_group_reads_no_group_that_reads_it_and_its_time_needs_a_lead() {
    let groups = |a: &str, b: &str| {
        format!(
            "groups: {{ a: {{ when: '1', {a} }}, b: {{ when: '1', {b} }} }}, input_schema: {{ $a: \"IS_LEAD('a') & IS_LEAD('b')\" }}"
        )
    };
    let reads = |name: &str| format!("key: \"LOOKUP('{name}', 1, 'count')\"");
    let plain = "key: '1'";
    assert_findings(&[
        (
            &groups(&reads("b"), &reads("a")),
            "error expr.LookupTooEarly groups.a.key",
            "a group that reads it",
        ),
        (&groups(plain, &reads("b")), "error expr.LookupTooEarly groups.b.key", "itself"),
        (&groups(plain, "key: '1', time: '[T]'"), "error config.conflict groups.b.time", "`lead`"),
        (
            &groups(plain, "key: \"GROUP([K], 'count')\""),
            "error expr.LookupTooEarly groups.b.key",
            "name out",
        ),
        (&groups(plain, "key: '1', within: 1"), "error config.conflict groups.b.within", "`time`"),
        (
            &groups(&reads("b"), "key: '1', time: '[T]', lead: '1'"),
            "error config.conflict groups.a.key",
            "GROUP",
        ),
    ]);
}

#[test]
fn each_member_of_a_cycle_is_named_and_its_readers_are_not() {
    let loaded = load("input_schema: { $a: '$b', $b: '$c & $d', $c: '1', $d: '$b' }");
    assert_eq!(
        brief(&loaded.diagnostics),
        ["error expr.VariableCycle input_schema.$b", "error expr.VariableCycle input_schema.$d"]
    );
}

#[test]
fn a_long_chain_of_variables_is_refused_once() {
    let chain = |length: usize, end: &str| {
        let links: String = (0..length).map(|link| format!("$v{link}: '$v{}', ", link + 1)).collect();
        load(&format!("input_schema: {{ $a: '$v0', {links} $v{length}: '{end}' }}")).diagnostics
    };
    assert_eq!(chain(500, "1"), []);
    assert_eq!(brief(&chain(20_000, "1")), ["error expr.ExpressionTooDeep input_schema.$v19488"]);
    let cycle = chain(20_000, "$a");
    assert_eq!(
        (cycle.len(), cycle.iter().filter(|found| found.code.as_str() == "config.more_findings").count()),
        (201, 1)
    );
}

#[test]
fn what_is_unset_unused_or_misspelt_is_reported() {
    let two_outputs = "output_schema: { a: '$a', b: '$fee' }";
    assert_findings(&[
        (two_outputs, "error config.unset_output output_schema.b", "add it"),
        (
            &format!("{two_outputs}, row_rules: [{{ when: '1', rows: [{{ $fee: '1' }}, {{}}] }}]"),
            "error config.unset_output output_schema.b",
            "add it",
        ),
        ("input_schema: { $a: '', $b: '' }", "warning config.unused_input_var input_schema.$b", "remove"),
        (
            "pre_pass: { when: '1', key: '1', values: { v: '1' } }",
            "warning config.unused_pre_pass pre_pass",
            "LOOKUP",
        ),
        (
            "row_rules: [{ when: '1', rows: [{ $withheld: '1' }] }]",
            "warning config.unused_override row_rules.0.rows.0.$withheld",
            "output_schema",
        ),
        (
            "row_rules: [{ when: '1', rows: [{ a: '1' }] }]",
            "warning config.unused_override row_rules.0.rows.0.a",
            "'$a'",
        ),
        (
            "input_schema: { $a: '$b', $b: '' }, row_rules: [{ when: '1', rows: [{ $b: '1' }] }]",
            "warning config.unused_override row_rules.0.rows.0.$b",
            "its input_schema value",
        ),
        (
            "input_schema: { $a: '[Amonut] & $b & $c', $b: '[Amount] & $d', $c: '[Amount]', $d: '[Amount]' }",
            "warning expr.UnknownField input_schema.$a",
            "did you mean 'Amount'?",
        ),
    ]);
}

#[test]
fn sound_templates_draw_no_finding() {
    let alike = |rare: &str, common: &str| {
        format!(
            "input_schema: {{ $a: '[{rare}] & $b & $c & $d', $b: '[{common}]', $c: '[{common}]', $d: '[{common}]' }}"
        )
    };
    for keys in [
        "date_filter_from_filename: true, input_schema: { $a: '', $date: '[Date]' }",
        "input_schema: { $a: '', $b: '', $c: '' }, row_rules: [{ when: '$b', skip: 'why', warn: '$c' }]",
        "output_schema: { a: '$a', b: '$b' }, row_rules: [{ when: '1', rows: [{ $b: '1' }] }, { when: '1', rows: [] }]",
        &alike("Rate", "Date"),
        &alike("Account", "Amount"),
        &alike("Fee2", "Fee1"),
    ] {
        assert_eq!(load(keys).diagnostics, [], "{keys}");
    }
}

#[test]
fn a_broken_expression_still_counts_as_a_use() {
    let loaded = load(&format!("{TABLES}, input_schema: {{ $a: 'LOOKUP($b', $b: '', $c: '' }}"));
    assert_eq!(
        brief(&loaded.diagnostics),
        ["error expr.ExpectedRParen input_schema.$a", "warning config.unused_input_var input_schema.$c"]
    );
}
