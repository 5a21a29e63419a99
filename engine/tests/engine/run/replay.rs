use bxp_engine::config;
use bxp_engine::expression::Expression;
use bxp_engine::frame::Pace;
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
fn a_filter_searches_the_whole_file() {
    let replay = numbered(None).file.replay.unwrap();
    let found = |filter| replay.filter(&filter, &Pace::default()).unwrap();
    assert_eq!(found(RowFilter { warned: true, ..RowFilter::default() }), [40]);
    assert_eq!(found(RowFilter { anywhere: "N/A".into(), ..RowFilter::default() }), [40]);
    let (verdicts, columns) = (vec![Verdict::Unmatched], vec![(1, "NAME49".into())]);
    assert_eq!(found(RowFilter { verdicts, columns, ..RowFilter::default() }), [49, 491, 493, 495, 497, 499]);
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
