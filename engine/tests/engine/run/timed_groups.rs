//! Groups whose events are told apart by their times.

use super::{convert, convert_with};

/// `records` are `key,time,kind`, where the kind `L` may lead. Gives the line of each record's lead, or `-`.
fn leads(within: &str, records: &str) -> String {
    let keys = format!(
        r#"groups: {{ g: {{ when: '1', key: '[K]', time: "'2024-01-31 23:' & [T]", {within} lead: "[Kind] = 'L'" }} }},
        input_schema: {{ $a: "COALESCE(GROUP('g', 'line'), '-')" }}, output_schema: {{ a: '$a' }}"#
    );
    let file = format!("K,T,Kind\n{}\n", records.replace(' ', "\n"));
    let [whole, cut] = [1 << 16, 16].map(|block_bytes| {
        let converted =
            convert_with(&keys, &[("a.in", file.as_bytes())], |run| run.pace.block_bytes = block_bytes);
        assert_eq!(converted.findings(), []);
        converted.rows().join(" ")
    });
    assert_eq!(whole, cut);
    whole
}

#[test]
fn a_record_joins_the_lead_of_its_time_or_the_latest_before_it_or_the_first() {
    let records = "a,09:00,x a,10:00,L a,14:59,x a,15:00,x a,15:00,L a,15:00,L a,59:00,x b,10:00,x";
    assert_eq!(leads("", records), "3 3 3 6 6 6 6 -");
    let newest_first = "a,59:00,x a,15:00,L a,14:59,x a,10:00,L a,09:00,x";
    assert_eq!(leads("", newest_first), "3 3 5 5 5");
}

#[test]
fn within_pairs_two_times_only_if_nothing_else_can_be_meant() {
    for (records, expected, what) in [
        ("a,09:59,x a,09:59,x a,10:00,L", "4 4 4", "a second before, in another minute"),
        ("a,10:00,L a,10:01,x", "2 2", "a second after"),
        ("a,10:00,L a,10:02,x", "2 -", "too far"),
        ("a,10:00,L b,10:01,x", "2 -", "another key"),
        ("a,10:00,L a,10:00,x a,10:01,x", "2 2 -", "the lead has a counterpart of its own time"),
        ("a,09:59,x a,10:00,L a,10:01,x", "- 3 -", "two counterparts"),
        ("a,09:59,L a,10:00,x a,10:01,L", "2 - 4", "two leads"),
        ("a,10:00,L a,10:00,x a,10:01,L a,10:01,x", "2 2 4 4", "whole events next to each other"),
    ] {
        assert_eq!(leads("within: 1,", records), expected, "{what}");
    }
}

#[test]
fn joined_records_count_in_the_fields_in_the_order_of_the_file() {
    let keys = r#"groups: { g: { when: '1', key: '[K]', time: '[T]', lead: '[V] > 0',
            sums: { sum: '[V]' }, firsts: { first: '[V]' }, previous: { before: '[V]' } } },
        input_schema: { $a: "GROUP('g', 'event') & '/' & GROUP('g', 'sum') & '/' & GROUP('g', 'first') & '/' & PREVIOUS('g', 'before')" },
        output_schema: { a: '$a' }"#;
    let converted = convert(keys, "K,T,V\na,2024-02-01,-1\na,2024-03-01,7\na,2024-01-31,5\na,,9\na,soon,9\n");
    assert_eq!(converted.rows(), ["1/4/-1/", "2/7/7/", "1/4/-1/-1", "///", "///"]);
    assert_eq!(converted.findings(), [("expr.InvalidDate", &[6][..])]);
}
