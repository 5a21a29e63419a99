//! Records that would be read wrongly: below a second header, or where JSON nests a value.

use bxp_engine::diagnostic::Severity::{self, Error, Note, Warning};

use super::{Converted, convert, convert_with};

const NET: &str =
    "input_schema: { $who: '[Name]', $net: '[Total] - [Fee]' }, output_schema: { who: '$who', net: '$net' }";
const FIRST: &str = "Name,Total,Fee,Note\nAnn,100,5,x\n";

fn about(code: &str, converted: &Converted) -> Vec<(Severity, Vec<u64>)> {
    let findings = converted.file.diagnostics.iter().filter(|finding| finding.code.as_str() == code);
    findings.map(|finding| (finding.severity, finding.lines.first.to_vec())).collect()
}

fn headers(converted: &Converted) -> Vec<(Severity, Vec<u64>)> {
    about("input.second_header", converted)
}

#[test]
fn records_are_read_by_the_header_above_them() {
    for second in [
        "Name,Fee,Total,Note\nBob,2,50,y\n",
        "Name,Total,Fee,Note\nBob,50,2,y\n",
        "\u{feff}\"FEE\",\"name\",\"Total\"\n2,Bob,50\n",
        "Desk,Fee,Name,Total,Note\n7,2,Bob,50,y\n",
    ] {
        let file = format!("{FIRST}{second}{FIRST}");
        for block_bytes in [8, 30, 1 << 16] {
            let converted =
                convert_with(NET, &[("a.in", file.as_bytes())], |run| run.pace.block_bytes = block_bytes);
            assert_eq!(converted.rows(), ["Ann,95", "Bob,48", "Ann,95"], "{second}");
            assert_eq!(converted.findings(), [("input.second_header", &[3, 5][..])]);
            assert_eq!(headers(&converted)[0].0, Note);
        }
    }
}

#[test]
fn a_header_that_cannot_be_read_by_is_named_once_a_record_below_it_is_written() {
    let rules = |when: &str| {
        format!(r#"{NET}, row_rules: [{{ when: "{when}", rows: [{{}}] }}, {{ when: '1', skip: 'other' }}]"#)
    };
    let (moved, renamed) = ("Name,Tax,Total,Note\nBob,2,50,y\n", "Name,Total,Tax,Note\nBob,50,2,y\n");
    for block_bytes in [8, 1 << 16] {
        let run = |when: &str, second: &str| {
            let file = format!("{FIRST}{second}");
            convert_with(&rules(when), &[("a.in", file.as_bytes())], |run| run.pace.block_bytes = block_bytes)
        };
        let refused = run("[Name] != 'Name'", moved);
        assert_eq!((headers(&refused), refused.output), (vec![(Error, vec![3])], None));
        assert_eq!(headers(&run("[Name] != 'Name'", renamed)), [(Warning, vec![4])]);
        let another_table = run("[Name] = 'Ann'", moved);
        assert_eq!((headers(&another_table), another_table.rows()), (vec![], vec!["Ann,95"]));
    }
}

#[test]
fn a_rule_that_skips_the_second_header_does_not_hide_it_from_a_target() {
    let keys = r#"target: 'activities', account_currency: 'EUR',
        input_schema: { $date: '[Day]', $type: "'deposit'", $amount: '[Total]' },
        row_rules: [{ when: "[Day] = 'Day'", skip: 'a remark' }, { when: '1', rows: [{}] }]"#;
    let converted = convert(keys, "Day,Total,Fee\n2025-01-02,100,5\nDay,Fee,Total\n2025-01-03,2,50\n");
    assert_eq!(headers(&converted), [(Error, vec![3])]);
}

#[test]
fn text_that_only_has_some_names_of_columns_is_a_record() {
    let keys = "input_schema: { $a: '[From] & [To]' }, output_schema: { a: '$a' }";
    let converted = convert(keys, "From,To,Via,Note,By\nTo,From,bus,late,Ann\n");
    assert_eq!((converted.rows(), converted.findings()), (vec!["ToFrom"], vec![]));
}

#[test]
fn a_nested_value_that_is_written_is_a_warning() {
    let file = "{\"Total\":9,\"Fee\":1}\n{\"Total\":9,\"Fee\":{\"amount\":2}}\n{\"Total\":9,\"Fee\":[3]}\n{\"Total\":9,\"Fee\":[]}\n";
    let warned = |net: &str, keys: &str| {
        let keys = format!(
            "file_type_in: 'json', input_schema: {{ $fee: '[Fee]', $net: \"{net}\" }}, output_schema: {{ net: '$net' }}, {keys}"
        );
        let findings = about("input.nested_value", &convert(&keys, file)).into_iter();
        findings.filter(|(severity, _)| *severity == Warning).flat_map(|(_, lines)| lines).collect::<Vec<_>>()
    };
    for net in ["[Fee]", "[Total] - $fee", "COALESCE([Fee], 0)"] {
        assert_eq!(warned(net, ""), [2, 3], "{net}");
    }
    assert_eq!(warned("1", "row_rules: [{ when: '1', rows: [{ $net: '[Fee]' }] }]"), [2, 3]);
    assert_eq!(
        warned("LOOKUP('all', 'fee')", r#"pre_pass: { when: '1', key: "'all'", sums: { fee: '$fee' } }"#),
        [2, 3]
    );

    assert_eq!(warned("COALESCE([Fee.amount], [Fee.1], [Fee])", ""), [0; 0]);
    assert_eq!(warned("[Total]", ""), [0; 0]);
    assert_eq!(
        warned("$fee", "row_rules: [{ when: '[Fee] > 0', rows: [{}] }, { when: '1', rows: [] }]"),
        [0; 0]
    );
}
