use std::num::NonZero;

use bxp_engine::csv::Dialect;
use bxp_engine::run::Verdict;
use proptest::prelude::*;

use super::{Converted, convert, convert_with};

fn cases(cases: u32) -> ProptestConfig {
    let cases =
        if std::env::var_os("PROPTEST_CASES").is_some() { ProptestConfig::default().cases } else { cases };
    ProptestConfig { cases, failure_persistence: None, ..ProptestConfig::default() }
}

fn pieces(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

fn tables() -> impl Strategy<Value = Vec<[String; 3]>> {
    const PIECES: &[&str] =
        &["a", "é", "😀", ",", "\"", "\n", "\r\n", "\r", ";", "\\", "x y", "twenty letters, or so"];
    let row = [(); 3].map(|()| pieces(PIECES, 5));
    prop::collection::vec(
        row.prop_filter("is a record", |row| row.iter().any(|cell| !cell.is_empty())),
        1..30,
    )
    .prop_map(|mut rows| {
        // A leading CR would draw the formula guard.
        rows.iter_mut().flatten().filter(|cell| cell.starts_with('\r')).for_each(|cell| cell.insert(0, '.'));
        rows
    })
}

fn written_by_the_csv_crate(table: &[[String; 3]], builder: &csv::WriterBuilder) -> String {
    let mut writer = builder.from_writer(Vec::new());
    table.iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

const COPY: &str =
    "input_schema: { $a: '[A]', $b: '[B]', $c: '[C]' }, output_schema: { A: '$a', B: '$b', C: '$c' }";

const BUSY: &str = r#"
    pre_pass: { when: '1', key: '[A]', values: { last: '[B]' }, sums: { count: '1' } },
    input_schema: {
        $n: "RECORD_NUM() & '@' & LINE_NUM()", $a: '[A]', $twice: '[B] * 2', $rand: 'RAND(4)',
        $seen: "LOOKUP([A], 'last') & LOOKUP([A], 'count')",
    },
    row_rules: [{ when: "[A] = 'a'", rows: [{}, { $a: '[C]' }] }, { when: "[A] = '1'", rows: [] }, { when: "[B] != ''", rows: [{}] }],
    output_schema: { n: '$n', a: '$a', twice: '$twice', seen: '$seen', rand: '$rand' }"#;

/// Some merged cash arrives, and some does not.
const GROUPED: &str = r#"
    kinds: { one: ['1'], word: ['A', 'e'] },
    pre_pass: { when: '1', key: '$kind', sums: { count: '1' } },
    groups: {
        down: { when: '1', key: '[A]', lead: "[B] != ''", sums: { cash: '$amount' }, shared: { b: '[B]' }, previous: { c: '[C]' } },
        near: {
            when: '1', key: '[A]', time: "DATEADD('2024-01-01', LEN([B] & [C]))", within: 86400, lead: "[C] = ''",
            previous: { n: 'RECORD_NUM()' },
        },
        up: {
            when: '1', key: "GROUP('down', 'count') & LOOKUP($kind, 'count')", newest_first: true,
            firsts: { b: '[B]' }, lasts: { n: 'RECORD_NUM()' }, previous: { n: 'RECORD_NUM()' },
        },
    },
    input_schema: {
        $kind: "KIND([A], 'start')", $amount: 'LEN([B]) + 1',
        $seen: "'.' & GROUP('near', 'event') & PREVIOUS('near', 'n') & GROUP('down', 'b') & PREVIOUS('down', 'c') & GROUP('up', 'b') & GROUP('up', 'n') & PREVIOUS('up', 'n')",
    },
    row_rules: [
        { when: "[C] = ''", merge_into: 'down' },
        { when: "[C] = 'x'", merge_into: 'up' },
        { when: "IS_LEAD('down')", rows: [{ $type: "'lead'", $amount: "GROUP('down', 'cash')" }] },
    ],
    output_schema: { type: '$type', amount: '$amount', seen: '$seen' }"#;

const LAYOUTS: [&str; 3] = [
    "",
    r#"continuation_when: "[A] = ''","#,
    r#"header_when: "FIELDS(2) = 'A'", footer_when: "[A] = 'é'", continuation_when: "[A] = ''","#,
];

fn paced(keys: &str, input: &[u8], threads: usize, block_bytes: usize) -> Converted {
    convert_with(keys, &[("a.in", input)], |run| {
        (run.pace.threads, run.pace.block_bytes) = (NonZero::new(threads), block_bytes);
        (run.keep_rows, run.clock.seed) = (true, 1);
    })
}

fn assert_pace_does_not_matter(keys: &str, input: &[u8], threads: usize, block_bytes: usize) {
    let (whole, cut) = (paced(keys, input, 1, 1 << 20), paced(keys, input, threads, block_bytes));
    assert_eq!(whole.output, cut.output);
    let Some(output) = &cut.output else {
        return assert_eq!(whole.file.diagnostics.last(), cut.file.diagnostics.last());
    };
    assert_eq!(whole.file.diagnostics, cut.file.diagnostics);
    assert_eq!((whole.file.counts, &whole.file.unmatched), (cut.file.counts, &cut.file.unmatched));

    let (counts, replay) = (cut.file.counts, cut.file.replay.unwrap());
    assert_eq!(
        counts.records,
        counts.written + counts.merged + counts.skipped + counts.unmatched + counts.outside_dates
    );
    let unmatched = replay.statuses().iter().filter(|status| status.verdict == Verdict::Unmatched).count();
    assert_eq!((replay.statuses().len() as u64, unmatched as u64), (counts.records, counts.unmatched));

    let details: Vec<_> =
        (0..replay.statuses().len()).map(|index| replay.detail(index).unwrap().unwrap()).collect();
    assert_eq!(details.iter().map(|detail| detail.status).collect::<Vec<_>>(), replay.statuses());
    let mut reader = csv::Reader::from_reader(output.as_bytes());
    let written: Vec<Vec<_>> =
        reader.records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect();
    assert_eq!(details.into_iter().flat_map(|detail| detail.outputs).collect::<Vec<_>>(), written);
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn the_index_agrees_with_the_csv_crate(table in tables(), quote_all: bool, crlf: bool) {
        let mut builder = csv::WriterBuilder::new();
        builder.quote_style(if quote_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary });
        builder.terminator(if crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') });
        prop_assert_eq!(Dialect::STANDARD.read_all(&written_by_the_csv_crate(&table, &builder)), table);
    }

    #[test]
    fn the_quick_index_agrees_with_the_careful_one_on_any_text(text in pieces(&["a", "bc d", " e", ",", "\"", "\"\"", ",\"", "\",", "\n", "\r"], 120)) {
        let (mut rest, mut rows) = (text.as_str(), Vec::new());
        while let Some((cells, length)) = Dialect::STANDARD.first_row(rest, true) {
            rows.extend(cells.iter().any(|cell| !cell.is_empty()).then_some(cells));
            rest = &rest[length..];
        }
        prop_assert_eq!(Dialect::STANDARD.read_all(&text), rows);
    }

    #[test]
    fn what_is_written_is_read_back(table in tables()) {
        let input = format!("A,B,C\n{}", written_by_the_csv_crate(&table, &csv::WriterBuilder::new()));
        prop_assert_eq!(convert(COPY, &input).output, Some(input.clone()));
        let json = convert(&format!("file_type_out: 'json', {COPY}"), &input).output.unwrap();
        prop_assert_eq!(convert(&format!("file_type_in: 'json', {COPY}"), json).output, Some(input));
    }

    #[test]
    fn a_cell_is_the_same_number_as_its_text(
        cells in prop::collection::vec("-?[0-9]{0,4}(\\.[0-9]{3}){0,3}([.,][0-9]{0,9})?|[-0-9., e]{0,10}", 40),
        mark in "[.,]",
        quote in "\"?",
    ) {
        // `'' &` keeps a value from being read straight from its cell.
        let run = |value: &str| {
            let keys = format!(r#"csv_delimiter_in: ';', csv_decimal_separator_in: '{mark}',
                input_schema: {{ $n: "IFERROR({value} * 1, 'no')", $low: "IFERROR({value} < 5, 'no')" }},
                output_schema: {{ n: '$n', low: '$low' }}"#);
            convert(&keys, format!("A;B\n{}", cells.iter().map(|cell| format!("{quote}{cell}{quote};x\n")).collect::<String>())).output.unwrap()
        };
        prop_assert_eq!(run("[A]"), run("('' & [A])"));
    }

    #[test]
    fn a_fixed_date_format_gives_what_a_computed_one_does(
        cells in prop::collection::vec("[0-3][0-9][./][01][0-9]\\.[012][09][0-9]{2} [0-2][0-9]:[0-6][0-9x]:[0-6][0-9]", 60),
        from in prop::sample::select(&["DD.MM.YYYY hh:mm:ss", "DD.MM.YYYY", "DD/MM.YYYY hh"][..]),
        to in prop::sample::select(&["YYYY-MM-DD hh:mm:ss", "YYYYMMDD", "hh:mm:ss"][..]),
    ) {
        let run = |from: &str| {
            let keys = format!(r#"input_schema: {{ $d: "DATE_CONVERT([A], {from}, '{to}')" }}, output_schema: {{ d: '$d' }}"#);
            convert(&keys, format!("A,B\n{},\n", cells.join(",\n"))).output.unwrap()
        };
        prop_assert_eq!(run(&format!("'{from}'")), run(&format!("[B] & '{from}'")));
    }

    #[test]
    fn csv_results_do_not_depend_on_threads_or_blocks(
        body in pieces(&["a", "1", "é", "😀😀😀", ",", ",", "\"", "\n", "\n", "\r\n", "\r", "\nB,A,C\n", "\na,1,x\n", "\n,more\n"], 150),
        layout in prop::sample::select(&LAYOUTS[..]),
        keys in prop::sample::select(&[BUSY, GROUPED][..]),
        utf16: bool,
        threads in 1..4_usize,
        block_bytes in 16..90_usize,
    ) {
        let text = format!("\u{feff}A,B,C\n{body}");
        let input = if utf16 { text.encode_utf16().flat_map(u16::to_le_bytes).collect() } else { text.into_bytes() };
        assert_pace_does_not_matter(&format!("{layout}{keys}"), &input, threads, block_bytes);
    }

    #[test]
    fn json_results_do_not_depend_on_threads_or_blocks(
        elements in prop::collection::vec(prop::sample::select(&[
            r#"{"A":"a","B":1.50,"C":"},"}"#, "{}", r#"{"B":-1e3,"A":1,"D":[{"x":1},{"y":2}]}"#, "12345.5e3", "null",
            "{\n \"A\": \"é\\n\",\n \"B\": true\n}", r#""text},""#,
        ][..]), 0..25),
        form in prop::sample::select(&[("[", ",", "]"), (" [\n", " ,\n", "\n]\n"), ("{}\n", "\n", ""), ("[", ",", ""), ("[", ",", "] [{},{}]")][..]),
        keys in prop::sample::select(&[BUSY, GROUPED][..]),
        threads in 1..4_usize,
        block_bytes in 16..90_usize,
    ) {
        let input = format!("{}{}{}", form.0, elements.join(form.1), form.2);
        assert_pace_does_not_matter(&format!("file_type_in: 'json', {keys}"), input.as_bytes(), threads, block_bytes);
    }
}
