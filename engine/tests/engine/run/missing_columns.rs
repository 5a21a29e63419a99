use bxp_engine::diagnostic::Severity::{self, Note, Warning};

use super::convert;

const INPUT: &str = "Type,Total,Commission\nBuy,100,5\nSell,50,5\n";

/// The severity and lines of each finding about `[Fee]`.
fn about_fee(net: &str, keys: &str) -> Vec<(Severity, Vec<u64>)> {
    let template = format!(
        "input_schema: {{ $type: '[Type]', $total: '[Total]', $fee: '[Fee]', $net: \"{net}\" }},
         output_schema: {{ net: '$net' }}, {keys}"
    );
    let findings = convert(&template, INPUT).file.diagnostics;
    let about_fee = findings.into_iter().filter(|finding| finding.message.contains("no column [Fee]"));
    about_fee.map(|finding| (finding.severity, finding.lines.first.to_vec())).collect()
}

#[test]
fn a_blank_that_is_written_is_a_warning() {
    for net in
        ["[Total] - [Fee]", "[Total] - $fee", "COALESCE([Total] - [Fee], 0)", "COALESCE([Fee], [Charge])"]
    {
        assert_eq!(about_fee(net, ""), [(Warning, vec![2, 3])], "{net}");
    }
    assert_eq!(about_fee("IF([Type] = 'Sell', $fee & [Fee], 0)", ""), [(Warning, vec![3])]);
}

#[test]
fn a_blank_in_a_rule_or_a_pre_pass_is_a_warning() {
    let rules = "row_rules: [{ when: '[Fee] > 0', rows: [] }, { when: '1', rows: [{}] }]";
    assert_eq!(about_fee("1", rules), [(Warning, vec![2, 3])]);
    let pre_pass = r#"pre_pass: { when: "[Type] = 'Buy'", key: '[Type]', sums: { fee: '[Fee]' } }"#;
    assert_eq!(about_fee("LOOKUP([Type], 'fee')", pre_pass), [(Warning, vec![2])]);
}

#[test]
fn a_blank_that_is_provided_for_or_never_used_is_a_note() {
    for net in [
        "[Total]",
        "IF([Type] = 'Gift', [Fee], 0)",
        "[Total] - COALESCE([Commission], [Fee])",
        "[Total] - COALESCE(MONEY($fee), 0)",
        "NOT ISEMPTY([Fee]) AND [Fee] > 0",
        "IF(ISEMPTY($fee), 0, $fee)",
    ] {
        assert_eq!(about_fee(net, ""), [(Note, vec![])], "{net}");
    }
    assert_eq!(about_fee("[Total] - [Fee]", "columns: { Fee: { optional: true } }"), []);
}

#[test]
fn a_close_header_is_named_once() {
    let converted = convert("input_schema: { $a: '[Type] & [Totl]' }, output_schema: { a: '$a' }", INPUT);
    assert_eq!(converted.findings(), [("input.unknown_column", &[2, 3][..])]);
}
