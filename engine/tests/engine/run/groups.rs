//! Groups, kinds, and variables in pre-passes.

use bxp_engine::diagnostic::Severity;

use super::{convert, convert_with};

/// `amount` is what a purchase books.
fn orders(amount: &str) -> String {
    format!(
        r#"groups: {{ order: {{ when: '1', key: '[Id]', lead: "[Kind] != 'fee'", sums: {{ cash: '$amount' }} }} }},
        input_schema: {{ $type: '[Kind]', $amount: '[Sum]', $currency: '[In]' }},
        row_rules: [
            {{ when: "[Kind] = 'fee'", merge_into: 'order' }},
            {{ when: "[Kind] = 'buy'", rows: [{{ $amount: "{amount}" }}] }},
            {{ when: "[Kind] = 'fee'", rows: [{{}}] }},
            {{ when: "[Kind] = 'void'", skip: 'cancelled' }},
        ],
        output_schema: {{ type: '$type', amount: '$amount' }}"#
    )
}

const WHOLE: &str = "GROUP('order', 'cash')";

#[test]
fn a_merged_record_names_the_line_of_its_lead() {
    let input = b"Id,Kind,Sum,In\na,fee,-2,EUR\nb,fee,-5,EUR\na,buy,-300,EUR\n";
    let converted = convert_with(&orders(WHOLE), &[("a.in", input)], |run| run.keep_rows = true);
    assert_eq!((converted.rows(), converted.findings()), (vec!["fee,-5", "buy,-302"], vec![]));
    assert!(converted.file.counts.to_string().contains("3 read = 2 written + 1 merged + 0 skipped"));
    let detail = converted.file.replay.unwrap().detail(0).unwrap().unwrap();
    assert_eq!((detail.merged_into, &*detail.groups[0].fields[0].value), (Some(4), "-302"));
}

#[test]
fn merged_cash_that_does_not_arrive_is_a_warning() {
    for (amount, lead, words) in [
        ("$amount", "buy,-300,EUR", "the records come to -302 EUR, and their rows to -300 EUR"),
        (WHOLE, "buy,-300,USD", "the records come to -2 EUR, and their rows to 0 EUR"),
        (WHOLE, "void,0,EUR", "merged into line 3, which was not written"),
    ] {
        let converted = convert(&orders(amount), format!("Id,Kind,Sum,In\na,fee,-2,EUR\na,{lead}\n"));
        let finding = &converted.file.diagnostics[0];
        assert_eq!(converted.findings()[0], ("rows.merged_cash_lost", &[2][..]));
        assert!(finding.severity == Severity::Warning && finding.message.contains(words), "{finding:?}");
    }
}

#[test]
fn a_running_balance_counts_merged_cash_at_its_own_record() {
    let keys = r#"target: 'activities', account_currency: 'EUR',
        groups: { order: { when: "[Id] != ''", key: '[Id]', lead: "[Kind] = 'deposit'", sums: { cash: '$amount' } } },
        input_schema: { $date: '[Day]', $type: '[Kind]', $amount: '[Sum]', $balance: '[Balance]' },
        row_rules: [
            { when: '1', merge_into: 'order' },
            { when: '1', rows: [{ $amount: "COALESCE(GROUP('order', 'cash'), $amount)" }] },
        ]"#;
    let oldest_first = [
        "2024-01-02,a,fee,-1,99",
        "2024-01-02,,interest,5,104",
        "2024-01-03,a,deposit,50,154",
        "2024-01-04,b,deposit,20,174",
        "2024-01-04,,tax,-3,171",
        "2024-01-05,b,fee,-2,169",
        "2024-01-06,,interest,1,170",
    ];
    for records in [oldest_first.to_vec(), oldest_first.into_iter().rev().collect()] {
        let file = format!("Day,Id,Kind,Sum,Balance\n{}\n", records.join("\n"));
        for block_bytes in [32, 1 << 16] {
            let codes = |file: &str| {
                let converted = convert_with(keys, &[("a.in", file.as_bytes())], |run| {
                    run.pace.block_bytes = block_bytes
                });
                Vec::from_iter(converted.findings().iter().map(|(code, _)| code.to_string()))
            };
            assert_eq!(codes(&file), [""; 0]);
            assert_eq!(codes(&file.replace("fee,-2", "fee,-4")), ["activity.balance_mismatch"]);
        }
    }
}

#[test]
fn a_record_with_too_many_cells_is_neither_booked_nor_merged() {
    let keys = r#"target: 'activities', account_currency: 'EUR',
        groups: { order: { when: '1', key: '[Id]', sums: { cash: '$amount' } } },
        input_schema: { $date: '[Day]', $type: "'deposit'", $amount: '[Sum]' },
        row_rules: [{ when: '1', merge_into: 'order' }, { when: '1', rows: [{ $amount: "GROUP('order', 'cash')" }] }]"#;
    let converted =
        convert(keys, "Day,Id,Sum\n2024-01-02,a,70,\n2024-01-02,a,1,200.00\n2024-01-03,b,3,400.00\n");
    assert_eq!(converted.findings(), [("input.extra_fields", &[3, 4][..])]);
    assert!(converted.file.diagnostics[0].message.starts_with("left out"));
    let summary = converted.file.summary.unwrap();
    assert_eq!((summary.cash[0].net.to_string(), summary.unreadable), ("70".into(), 2));
}

#[test]
fn a_leg_in_a_coin_arrives_as_a_quantity() {
    let run = |quantity: &str| {
        let keys = format!(
            r#"groups: {{ trade: {{ when: '1', key: '[Id]', lasts: {{ coin: '$currency', count_of_coins: '$amount' }} }} }},
            input_schema: {{ $amount: '[Sum]', $currency: '[In]' }},
            row_rules: [
                {{ when: '1', merge_into: 'trade' }},
                {{ when: '1', rows: [{{ $type: "'buy'", $symbol: "GROUP('trade', 'coin')", $quantity: "{quantity}" }}] }},
            ],
            output_schema: {{ symbol: '$symbol', quantity: '$quantity' }}"#
        );
        convert(&keys, "Id,Sum,In\na,-100,EUR\na,0.5,BTC\n").findings().len()
    };
    assert_eq!((run("GROUP('trade', 'count_of_coins')"), run("1")), (0, 1));
}

#[test]
fn a_group_keeps_firsts_lasts_shared_and_previous_values_in_either_order() {
    let run = |newest_first: bool| {
        let keys = format!(
            r#"groups: {{ g: {{ when: "[K] != 'x'", key: '[K]', newest_first: {newest_first}, firsts: {{ f: '[V]' }},
                lasts: {{ l: '[V]' }}, shared: {{ s: '[V]' }}, previous: {{ p: '[V]' }} }} }},
            input_schema: {{ $a: "GROUP('g', 'f') & GROUP('g', 'l') & '/' & GROUP('g', 's') & '/' & PREVIOUS('g', 'p') \
                & '/' & GROUP('g', 'count') & '/' & GROUP('g', 'line') & IF(IS_LEAD('g'), '!', '')" }},
            output_schema: {{ a: '$a' }}"#
        );
        convert(&keys, "K,V\na,p\nb,r\nx,x\na,q\nb,\na,p2\n").rows().join(" ")
    };
    assert_eq!(run(false), "pp2///3/2! rr/r//2/3! //// pp2//p/3/2 rr/r/r/2/3 pp2//q/3/2");
    assert_eq!(run(true), "p2p//q/3/7 rr/r//2/6 //// p2p//p2/3/7 rr/r//2/6! p2p///3/7!");
}

#[test]
fn a_group_reads_variables_pre_passes_and_groups_in_any_order() {
    let keys = r#"pre_pass: { when: '1', key: '$key', sums: { total: '$value' } },
        groups: {
            second: { when: '1', key: "GROUP('first', 'count')", sums: { total: '$value' } },
            first: { when: '1', key: "LOOKUP($key, 'total')" },
        },
        input_schema: { $key: 'UPPER([K])', $value: '[V] * 2', $a: "GROUP('second', 'total')" },
        output_schema: { a: '$a' }"#;
    assert_eq!(convert(keys, "K,V\na,1\nA,2\nb,3\nc,4\n").rows(), ["12", "12", "12", "8"]);
}

#[test]
fn a_number_stays_one_in_a_group_under_a_decimal_comma() {
    let keys = r#"csv_delimiter_in: ';', csv_decimal_separator_in: ',',
        groups: { g: { when: '1', key: '[K]', firsts: { f: '[V] * 1' }, previous: { p: '[V] * 1' } } },
        input_schema: { $a: "GROUP('g', 'f') + PREVIOUS('g', 'p')" }, output_schema: { a: '$a' }"#;
    assert_eq!(convert(keys, "K;V\na;1,234\na;2\n").rows(), ["1.234", "2.468"]);
}

#[test]
fn phrases_are_compared_without_case_accents_or_the_kind_of_space() {
    let run = |extent: &str| {
        let keys = format!(
            r#"kinds: {{ fee: ['Opłata za  konto', 'Fee'], refund: ['fee refund'] }},
            input_schema: {{ $kind: "KIND([Text], '{extent}')", $line: 'LINE_NUM()' }},
            output_schema: {{ line: '$line', type: '$type' }}"#
        );
        convert(&keys, "Text\nOPLATA\u{a0}ZA KONTO\nFee refund 12\nFeed\nCard fee\n")
    };
    assert_eq!(run("whole").rows(), ["2,fee"]);
    assert_eq!(run("start").rows(), ["2,fee", "3,refund"]);
    let anywhere = run("anywhere");
    assert_eq!(anywhere.rows(), ["2,fee", "3,refund", "5,fee"]);
    assert!(anywhere.file.diagnostics[0].message.ends_with("1 with [Text] = \"Feed\""));
}

#[test]
fn a_record_that_no_rule_takes_is_a_warning_unless_the_template_accepts_that() {
    let severity = |key: &str| {
        let keys =
            "input_schema: { $a: '[A]' }, row_rules: [{ when: '0', rows: [{}] }], output_schema: { a: '$a' }";
        convert(&format!("{key}{keys}"), "A\n1\n").file.diagnostics[0].severity
    };
    assert_eq!(
        (severity(""), severity("row_rules_debug_missing: false,")),
        (Severity::Warning, Severity::Note)
    );
}
