//! The shapes of what is printed.

use serde_json::{Value, json};

use crate::support::{A, AB, Folder, convert, template};

/// The file's name gives a range, and its four records meet the four fates.
fn four_fates() -> Folder {
    let keys = "date_filter_from_filename: true, row_rules_debug_missing: false, row_rules: [
        { when: \"[Kind] = 'buy'\", rows: [{}, {}] }, { when: \"[Kind] = 'fee'\", rows: [] }]";
    let input = "Date,Kind\n2024-01-01,buy\n2024-01-02,fee\n2024-01-31,gift\n2024-02-01,buy\n";
    Folder::with(keys, &[("date", "[Date]")]).file("2024-01-01_2024-01-31.csv", input)
}

/// Checks the form of each time, and takes it out.
fn timeless(stdout: &str) -> String {
    let line = |line: &str| {
        let Some((figures, time)) = line.split_once(" time:") else { return line.replace('\\', "/") + "\n" };
        assert!(
            time.trim_start_matches(char::is_numeric).replace(char::is_numeric, "0") == ".000s",
            "{line}"
        );
        format!("{figures}\n")
    };
    stdout.lines().map(line).collect()
}

#[test]
fn the_normal_output_accounts_for_every_record() {
    let expected = "
=== template: t ===
processing './2024-01-01_2024-01-31.csv' with date range from 2024-01-01 to 2024-01-31
  wrote './2024-01-01_2024-01-31.out' (2 rows)
records: 4 read = 1 written + 1 skipped by a rule + 1 matched no rule + 1 outside the dates; 2 rows out
summary: errors:0 warnings:0

=== overall summary ===
errors:0 warnings:0
";
    assert_eq!(timeless(&four_fates().run(&[]).exits(0).stdout), expected);
}

#[test]
fn every_stage_has_its_section() {
    let keys = "zip_input: {}, xlsx_sheet: { name: 'S', header_row: 1, output_suffix: '.csv' }";
    let folder = Folder::with_templates(&[template("t", keys, A), template("u", "data_dir: 'absent'", A)]);
    let expected = "
=== unpacking zip archives ===
summary: errors:0 warnings:0

=== preparing work environment ===
summary: errors:0 warnings:0

=== template: t ===
No input files for template 't' in '.'
summary: errors:0 warnings:0

=== template: u ===
summary: errors:1 warnings:0

all records: 0 read = 0 written + 0 skipped by a rule + 0 matched no rule + 0 outside the dates; 0 rows out

=== overall summary ===
errors:1 warnings:0
";
    assert_eq!(
        timeless(&folder.run(&[]).exits(1).reports("error", &["absent", "data_dir"]).stdout),
        expected
    );
}

#[test]
fn a_config_error_shows_its_line_a_caret_and_a_hint() {
    let expected =
        "  |\n5 | /* ž */ combined_outptu: true },\n  |         ^^^^^^^^^^^^^^^\nhelp: did you mean";
    let ran = convert("/* ž */ combined_outptu: true", A, "");
    ran.exits(1).reports("error", &["bxp-cli.json:5:9", expected, "combined_output"]);
    assert_eq!(timeless(&ran.stdout), "\n=== overall summary ===\nerrors:1 warnings:0\n");
    for broken in ["", "{", "{\r\n  a: 'ž\r\n}", "\u{feff}{ a b }"] {
        Folder::empty().file("bxp-cli.json", broken).run(&[]).exits(1).reports("error", &["bxp-cli.json"]);
    }
}

#[test]
fn a_finding_in_the_data_names_both_places() {
    convert("", &[("a", "[A] * 2")], format!("A\n1\n{}", "n/a\n".repeat(7)))
        .exits(2)
        .reports(
            "warning",
            &["in.csv', lines 3, 4, 5, 6, 7 and 2 more", "\"n/a\"", "bxp-cli.json:3:24", "^^^", "help: "],
        )
        .prints("errors:0 warnings:1");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let steering = "\u{1b}[2J\u{9b}\u{7f}\u{202e}\u{7}";
    let keys = format!(
        "row_rules_debug_missing: true, row_rules: [{{ when: \"[A] != ''\", rows: [{{}}], warn: '[A]' }}] /*{steering}*/"
    );
    let name = if cfg!(unix) { format!("{steering}.csv") } else { "in.csv".to_owned() };
    let folder = Folder::with(&keys, &[("a", "[A] * 2")])
        .file(&name, format!("A,{steering}\n{steering},1\n,{steering}\n"));
    for flag in ["--dry-run", "--debug", "--debug=json", "--trace"] {
        let ran = folder.run(&[flag]);
        let printed = [&*ran.exits(2).stdout, &ran.stderr].concat();
        assert!(
            printed.contains("[2J") && !printed.contains(['\u{1b}', '\u{9b}', '\u{7f}', '\u{202e}', '\u{7}']),
            "{printed:?}"
        );
    }
}

#[test]
fn debug_shows_failures_and_unmatched_records_in_order() {
    let keys = "row_rules_debug_missing: true, pre_pass: { when: '1', key: '[A]', values: { v: '[B] * 3' } },
        row_rules: [{ when: '[A] * 1', rows: [] }, { when: \"[A] = 'x'\", rows: [{}, { $a: \"LOOKUP([A], 'v') & ABS([B])\" }] }]";
    let folder = Folder::with(keys, &[("a", "[B] * 2")]).file("in.csv", "A,B\n1,1\nx,1\n0, 2\nx,?\n");
    let when = "[row_rules when error] \"[A] * 1\": NotANumber (not a number: \"x\")\n";
    let expected = format!(
        "in.csv'\n{when}[t] unmatched row (no row_rules entry):\n{{\n  \"A\": \"0\",\n  \"B\": \"2\"\n}}\n{when}\
         [expr error] $a = \"[B] * 2\": NotANumber (not a number: \"?\")\n  fields: \"x\" \"?\"\n\
         [row_rules error] $a = \"LOOKUP([A], 'v') & ABS([B])\": NotANumber (not a number: \"?\")\n\
         [pre_pass _default error] values.v = \"[B] * 3\": NotANumber\n"
    );
    folder.run(&["--debug"]).exits(2).prints(&expected);
    assert!(!four_fates().run(&["--debug"]).stdout.contains("unmatched row"));
}

#[test]
fn debug_json_is_one_document_in_place_of_all_else() {
    let ran = four_fates().file("undated.csv", "Date,Kind\n2020-01-01,buy\n").run(&["--debug=json"]);
    assert!(
        ran.exits(2).stderr.is_empty()
            && ran.stdout.starts_with("{\n  \"fatal\": false,\n  \"templates\": [\n")
    );
    let mut document = ran.json();
    document["overall"]["time_ms"] = json!(0);
    let overall = json!({ "id": "*", "files": 2, "rows_in": 5, "rows_out": 4, "warnings": 1, "errors": 0, "time_ms": 0,
        "written": 2, "skipped": 1, "unmatched": 1, "outside_dates": 1, "notes": 1 });
    assert_eq!(document["overall"].to_string(), overall.to_string());
    assert_eq!(
        (&document["templates"][0]["id"], &document["templates"][0]["rows_out"]),
        (&json!("t"), &json!(4))
    );
    assert!(document["messages"][0].as_str().unwrap().starts_with("warning: "));
    assert!(document["notes"][0].as_str().unwrap().contains("gift"));
}

#[test]
fn debug_json_sums_up_the_activities_of_a_target_template() {
    let template = "t: { file_pattern_in: '.csv', file_pattern_out: '.out', target: 'activities', account: 'A', account_currency: 'EUR', \
        input_schema: { $date: '[Date]', $type: \"'deposit'\", $amount: '[Sum]' } }";
    let folder =
        Folder::with_templates(&[template.into()]).file("in.csv", "Date,Sum\n2024-01-02,5\n2024-01-03,7\n");
    let document = folder.run(&["--debug=json"]).exits(0).json();
    let summary = &document["templates"][0]["activities"][0]["summary"];
    assert_eq!((&summary["activities"], &summary["last_day"]), (&json!(2), &json!("2024-01-03")));
}

#[test]
fn debug_json_tells_an_early_stop_from_a_failed_template() {
    for (keys, arguments, fatal) in [
        ("oops", &["--debug=json"][..], true),
        ("", &["--debug=json", "--template=absent"], true),
        ("", &["--debug=json", "--config=absent"], true),
        ("data_dir: 'absent'", &["--debug=json"], false),
    ] {
        let document = Folder::with(keys, A).run(arguments).exits(1).json();
        assert_eq!((&document["fatal"], &document["overall"]["errors"]), (&json!(fatal), &json!(1)));
        assert_eq!(document["templates"] == json!([]), fatal);
        assert!(document["messages"][0].as_str().unwrap().starts_with("error: "));
    }
}

#[test]
fn the_trace_has_a_line_for_every_record() {
    let folder = four_fates();
    let ran = folder.run(&["--trace", "--trace-file", "trace.jsonl"]);
    assert_eq!(folder.read("trace.jsonl"), ran.exits(0).reports("note", &["gift"]).stdout);
    let lines: Vec<Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let events: Vec<_> = lines
        .iter()
        .map(|line| line["status"]["verdict"].as_str().or(line["event"].as_str()).unwrap())
        .collect();
    assert_eq!(
        events.join(" "),
        "template_started file_started written_several skipped unmatched outside_dates \
         file_finished finding template_finished finished"
    );
    assert_eq!(
        (&lines[2]["line"], &lines[2]["outputs"]),
        (&json!(2), &json!([["2024-01-01"], ["2024-01-01"]]))
    );
    assert_eq!(folder.read("2024-01-01_2024-01-31.out"), "date\n2024-01-01\n2024-01-01\n");

    assert_eq!(folder.run(&["--trace=bin"]).stdout, ran.stdout);
    folder.run(&["--trace-file=again.jsonl", "--debug"]).prints("overall summary");
    assert_eq!(folder.read("again.jsonl"), ran.stdout);
}

#[test]
fn the_trace_file_never_replaces_what_the_run_reads() {
    let folder = Folder::with("", AB).file("in.csv", "A,B\n1,2\n");
    for path in ["in.csv", "bxp-cli.json", "absent/trace"] {
        folder.run(&["--trace-file", path]).exits(1).wrote_nothing().reports("error", &[path]);
    }
    folder.run(&[]).wrote("a,b\n1,2\n");

    let broken = Folder::with("oops", AB).file("in.csv", "kept");
    broken.run(&["--trace-file", "in.csv"]).exits(1);
    assert_eq!(broken.read("in.csv"), "kept");
}
