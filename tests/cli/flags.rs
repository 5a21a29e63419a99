//! Each flag's effect.

use crate::support::{A, BINARY, Folder, template};

const INPUT: &str = "A\n1\n";

#[test]
fn help_and_version_need_no_config() {
    let folder = Folder::empty();
    assert_eq!(
        folder.run(&["--version"]).is_clean().stdout,
        format!("bxp-cli {}\n", env!("CARGO_PKG_VERSION"))
    );
    folder
        .run(&["--help", "--bogus"])
        .is_clean()
        .prints("Usage: bxp-cli")
        .prints("--check-fs")
        .prints("Exit codes");
}

#[test]
fn usage_errors_exit_1_and_convert_nothing() {
    let folder = Folder::with("", A).file("in.csv", INPUT);
    for arguments in [
        "--bogus",
        "stray",
        "--config",
        "--template",
        "--data .",
        "--debug=text",
        "--debug=",
        "--trace=json",
        "--trace-file=",
        "--check-fs 256",
        "--check-fs=-1",
        "--quiet --debug",
        "--quiet --debug=json",
        "--trace --debug",
        "--debug=json --trace=bin",
        "--debug --debug=json",
    ] {
        let ran = folder.run(&Vec::from_iter(arguments.split(' ')));
        ran.exits(1).wrote_nothing().reports("error", &[]);
        assert!(ran.stdout.is_empty() && ran.stderr.contains("Usage:"), "{arguments}: {ran:?}");
    }
}

#[test]
fn the_last_of_a_repeated_flag_wins() {
    let arguments = "--config absent --config=bxp-cli.json --template=x --template t --quiet --quiet";
    Folder::with("", A)
        .file("in.csv", INPUT)
        .run(&Vec::from_iter(arguments.split(' ')))
        .is_clean()
        .wrote("a\n1\n");
}

#[test]
fn a_config_that_cannot_be_read_is_an_error() {
    Folder::empty()
        .run(&[])
        .exits(1)
        .reports("error", &["bxp-cli.json", "--config"])
        .prints("errors:1 warnings:0");
    Folder::empty().file("bxp-cli.json", b"{ \xE9 }").run(&[]).exits(1).reports("error", &["UTF-8"]);
}

#[test]
fn data_dir_starts_from_the_config_and_data_from_the_working_directory() {
    let config = Folder::with("data_dir: 'data'", A).read("bxp-cli.json");
    let folder = Folder::empty()
        .file("a; b/c.json", config)
        .file("a; b/data/x.csv", INPUT)
        .file("Export (1)/y.csv", INPUT);
    folder.run(&["--config", "a; b/c.json"]).is_clean();
    assert_eq!(folder.read("a; b/data/x.out"), "a\n1\n");
    folder.run(&["--config", "a; b/c.json", "--template", "t", "--data", "Export (1)"]).is_clean();
    assert_eq!(folder.read("Export (1)/y.out"), "a\n1\n");
}

#[test]
fn template_selects_what_runs_and_whose_warnings_count() {
    let untidy = template("untidy", "file_pattern_out: '.other'", A)
        .replace("input_schema: {", "input_schema: { $idle: '1',");
    let folder = Folder::with_templates(&[template("tidy", "", A), untidy]).file("in.csv", INPUT);
    folder
        .run(&["--template", "tidi"])
        .exits(1)
        .reports("error", &["did you mean 'tidy'"])
        .prints("errors:1");
    folder.run(&["--template", "tidy"]).is_clean();
    assert_eq!(folder.names(), ["in.csv", "in.out"]);
    folder.run(&[]).exits(2).reports("warning", &["$idle"]);
}

#[test]
fn an_error_in_any_template_stops_the_run() {
    let folder = Folder::with_templates(&[template("good", "", A), template("bad", "", &[("a", "ABS(")])]);
    folder.file("in.csv", INPUT).run(&["--template", "good"]).exits(1).wrote_nothing();
}

#[test]
fn fresh_skips_inputs_whose_output_exists() {
    let folder =
        |keys| Folder::with(keys, A).file("in.csv", INPUT).file("in.out", "old").file("new.csv", "A\n2\n");
    let plain = folder("");
    plain.run(&["--fresh"]).is_clean().wrote("old").prints("in.csv' (output exists)\n");
    assert_eq!(plain.read("new.out"), "a\n2\n");
    assert_eq!(plain.run(&["--fresh", "--debug=json"]).json()["overall"]["files"], 0);

    let combined = folder("combined_output: true");
    combined.run(&["--fresh"]).wrote("old").prints("in.csv' (exists; combined still being built)\n");
    assert_eq!(combined.read("1-t-combined.out"), "a\n1\n2\n");
}

#[test]
fn a_dry_run_writes_nothing_and_still_feeds_later_templates() {
    let second = template(
        "second",
        "file_pattern_in: '.out', file_pattern_out: '.end', output_dir: 'new'",
        &[("b", "[a]")],
    );
    let folder = Folder::with_templates(&[template("first", "", A), second]).file("in.csv", INPUT);
    folder.run(&["--dry-run"]).is_clean().prints("would write").prints("in.end' (1 row)");
    assert_eq!(folder.names(), ["in.csv"]);
}

#[test]
fn quiet_prints_errors_only() {
    let folder = Folder::with("", &[("a", "[A] * 2")]).file("in.csv", "A\nx\n");
    let warned = folder.run(&["--quiet"]);
    assert_eq!((warned.code, &*warned.stdout, &*warned.stderr), (Some(2), "", ""));
    assert_eq!(
        folder.file("in.csv", b"A\n\xFF\n").run(&["--quiet"]).exits(1).reports("error", &["in.csv"]).stdout,
        ""
    );
}

#[test]
fn check_fs_counts_its_errors_and_not_its_warnings() {
    Folder::with("", A)
        .run(&["--check-fs", "200"])
        .exits(0)
        .reports("warning", &["no file"])
        .prints("warnings:0");

    let folder = Folder::with_templates(&[template("t", "", A), template("u", "data_dir: 'absent'", A)])
        .file("in.csv", INPUT);
    folder.run(&["--template=t", "--check-fs=200"]).exits(1).wrote_nothing().reports("error", &["absent"]);
    folder.run(&["--template=t", "--check-fs=0"]).is_clean();
}

#[test]
fn metrics_end_a_run_that_got_to_its_end() {
    let measured = |folder: Folder, value| {
        folder.run_command(folder.command(BINARY).arg("--quiet").env("BXP_METRICS", value)).stderr
    };
    let line = measured(Folder::with("", A), "1");
    let (time, memory) =
        line.strip_prefix("bxp-metrics wall_ms=").unwrap().split_once(" peak_rss_kb=").unwrap();
    assert!(time.parse::<u64>().is_ok() && memory.trim_end().parse::<u64>().is_ok(), "{line}");
    assert_eq!(measured(Folder::with("", A), ""), "");
    assert!(!measured(Folder::empty(), "1").contains("bxp-metrics"));
}
