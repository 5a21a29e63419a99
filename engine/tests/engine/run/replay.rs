use bxp_engine::config;
use bxp_engine::expression::Expression;
use bxp_engine::run::Pace;
use bxp_engine::run::{RowFilter, Run, Storage, Verdict};

use super::{Converted, convert_with};

const KEYS: &str = r#"input_schema: { $name: 'UPPER(TRIM([Name]))', $twice: '[N] * 2' },
    row_rules: [{ when: 'MOD([Id], 2) = 0', rows: [{}] }], output_schema: { name: '$name', twice: '$twice' }"#;

fn numbered(sample: Option<usize>) -> Converted {
    let rows: String =
        (0..500).map(|id| format!("{id},name{id},{}\n", if id == 40 { "n/a" } else { "3" })).collect();
    convert_with(KEYS, &[("a.in", format!("Id,Name,N\n{rows}").as_bytes())], |run| {
        (run.keep_rows, run.pace.block_bytes, run.sample) = (true, 256, sample);
    })
}

#[test]
fn any_rows_can_be_looked_at_again() {
    let replay = numbered(None).file.replay.unwrap();
    let rows = replay.rows([498, 1, 500]).unwrap();
    assert_eq!((rows.len(), rows[0].line, &rows[1].fields[1]), (2, 500, &"name1".to_owned()));
    assert_eq!(rows[0].outputs, [["NAME498", "6"]]);

    let detail = replay.detail(40).unwrap().unwrap();
    let calls: Vec<_> =
        detail.variables[0].evaluation.calls.iter().map(|call| (&*call.name, &*call.value)).collect();
    assert_eq!(calls, [("TRIM", "name40"), ("UPPER", "NAME40")]);
    assert_eq!(detail.failures[0].error.detail, "not a number: \"n/a\"");

    let value = &replay.evaluate(&Expression::parse("$twice + [Id]").unwrap(), &[], [10]).unwrap()[0];
    assert_eq!(value.evaluation.result, Ok("16".to_owned()));
}

#[test]
fn an_expression_gives_each_record_what_it_gives_it_alone() {
    let replay = numbered(None).file.replay.unwrap();
    let expression = Expression::parse("IF(MOD([Id], 3) = 0, LEN([Name]), $twice)").unwrap();
    let indexes = (0..200).chain([7, 300, 301]);
    let alone = indexes.clone().flat_map(|index| replay.evaluate(&expression, &[], [index]).unwrap());
    let together = replay.evaluate(&expression, &[], indexes.clone()).unwrap();
    assert_eq!(together, Vec::from_iter(alone));
    let rules = replay.rows(indexes).unwrap().into_iter().map(|row| row.matched_rule);
    assert!(together.iter().map(|value| value.matched_rule).eq(rules));
}

#[test]
fn a_filter_searches_the_whole_file() {
    let replay = numbered(None).file.replay.unwrap();
    let found = |filter| replay.filter(&filter, &Pace::default()).unwrap();
    assert_eq!(found(RowFilter { warned: true, ..RowFilter::default() }), [40]);
    assert_eq!(found(RowFilter { anywhere: "N/A".into(), ..RowFilter::default() }), [40]);
    assert_eq!(
        found(RowFilter { in_output: "name49".into(), ..RowFilter::default() }),
        [490, 492, 494, 496, 498]
    );
    let (verdicts, columns) = (vec![Verdict::Unmatched], vec![(1, "NAME49".into())]);
    assert_eq!(found(RowFilter { verdicts, columns, ..RowFilter::default() }), [49, 491, 493, 495, 497, 499]);
}

#[test]
fn rows_are_shown_and_searched_as_the_writer_writes_them() {
    let keys = "csv_decimal_separator_out: ',', csv_output_encoding: 'windows-1252',
        input_schema: { $n: '[N] * 1', $text: '[Text]' }, output_schema: { n: '$n', 'Łąka': '$text' }";
    let input = "N,Text\n1234.5,=SUM(A1)\n2,Łódź\n3,\"say \"\"a, b\"\"\"\n";
    let keys = format!("csv_delimiter_out: ';', {keys}");
    let loaded = config::load(&format!(
        "{{ conversion_templates: {{ t: {{ file_pattern_in: '.in', file_pattern_out: '.out', {keys} }} }} }}"
    ));
    let files = Storage::Memory(vec![("a.in".to_owned(), input.as_bytes().to_vec().into())]);
    let report = Run { keep_rows: true, ..Run::new(&loaded.config, "".as_ref(), files) }.execute();
    let replay = report.templates[0].files[0].replay.clone().unwrap();
    let shown: Vec<_> = replay.rows(0..3).unwrap().into_iter().flat_map(|row| row.outputs).collect();
    assert_eq!(shown, [["1234,5", "'=SUM(A1)"], ["2", "?ód?"], ["3", "say \"a, b\""]]);
    assert_eq!(replay.output_headers(), ["n", "??ka"]);
    let filter = RowFilter { in_output: "4,5".into(), ..RowFilter::default() };
    assert_eq!(replay.filter(&filter, &Pace::default()).unwrap(), [0]);
}

#[test]
fn a_failed_file_keeps_every_row_up_to_its_fault() {
    const KEYS: &str = "date_filter_from_filename: true, input_schema: { $date: '[Day]', $n: '[N] * 2' },
        output_schema: { day: '$date', n: '$n' }";
    for (sound, block_bytes) in [(0, 1 << 18), (3, 1 << 18), (400, 256), (400, 1000)] {
        let rows: String = (0..sound).map(|n| format!("2026-01-02,{n}\n")).collect();
        for (faulty, can_be_read) in [(&b"soon,1\n"[..], true), (b"2026-01-02,\xff\n", false)] {
            let input = [b"Day,N\n", rows.as_bytes(), faulty, b"2026-01-03,1\n"].concat();
            let Converted { output, file } =
                convert_with(KEYS, &[("a_2026-01-01_2026-01-31.in", &input)], |run| {
                    (run.keep_rows, run.pace.block_bytes) = (true, block_bytes);
                });
            assert_eq!((output, file.failed(), file.counts.records), (None, true, sound as u64));
            let replay = file.replay.unwrap();
            let shown = replay.rows(0..1000).unwrap();
            let lines: Vec<_> = shown.iter().map(|row| row.line as usize).collect();
            assert_eq!(lines, Vec::from_iter(2..2 + sound + usize::from(can_be_read)));
            let filter = RowFilter { anywhere: "01-0".into(), ..RowFilter::default() };
            assert_eq!(replay.filter(&filter, &Pace::default()).unwrap(), Vec::from_iter(0..sound));
            if can_be_read {
                let detail = replay.detail(sound).unwrap().unwrap();
                assert_eq!((detail.status.verdict, &*detail.fields[0]), (Verdict::Failed, "soon"));
                assert_eq!(detail.diagnostics[0].code.as_str(), "rows.date_not_iso");
            }
        }
    }
}

#[test]
fn a_sample_is_the_start_of_the_whole_and_says_so() {
    let (sample, whole) = (numbered(Some(1000)), numbered(Some(1 << 20)));
    assert_eq!((sample.file.is_partial, whole.file.is_partial), (true, false));
    assert!((20..60).contains(&sample.rows().len()) && whole.rows().starts_with(&sample.rows()));
}

#[test]
fn a_changed_input_is_not_shown_as_if_it_had_been_run() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!(
        "{{ conversion_templates: {{ t: {{ file_pattern_in: '.in', file_pattern_out: '.out', {KEYS} }} }} }}"
    );
    std::fs::write(folder.path().join("a.in"), "Id,Name,N\n2,x,1\n").unwrap();
    let loaded = config::load(&text);
    let run = Run { keep_rows: true, ..Run::new(&loaded.config, folder.path(), Storage::DryRun) };
    assert_eq!(run.planned_outputs(), [folder.path().join("a.out")]);
    let replay = run.execute().templates[0].files[0].replay.clone().unwrap();
    std::fs::write(folder.path().join("a.in"), "Id,Name,N\n2,other,1\n").unwrap();
    assert_eq!(replay.detail(0).unwrap_err().code.as_str(), "input.changed");
}
