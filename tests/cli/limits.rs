//! Input past a limit is refused, under a cap on memory and processor time.

use crate::support::{AB, BINARY, Cells, Folder, Ran};

const MIB: usize = 1 << 20;

fn capped(folder: &Folder) -> Ran {
    folder.run_command(folder.command("sh").args([
        "-c",
        "ulimit -d 2000000; ulimit -t 300; exec \"$0\"",
        BINARY,
    ]))
}

#[track_caller]
fn assert_refused(keys: &str, cells: Cells<'_>, input: impl AsRef<[u8]>, cause: &[&str]) {
    capped(&Folder::with(keys, cells).file("in.csv", input)).exits(1).wrote_nothing().reports("error", cause);
}

#[test]
fn a_config_may_be_only_so_large_and_deep() {
    let with = |config: String| capped(&Folder::empty().file("bxp-cli.json", config));
    with(format!("{{ /* {} */ }}", " ".repeat(16 * MIB))).exits(1).reports("error", &["16 MiB"]);
    with("[".repeat(100_000)).exits(1).reports("error", &["nest"]);
}

#[test]
fn an_expression_may_be_only_so_deep_and_a_pattern_so_large() {
    assert_refused("", &[("a", &"(".repeat(100_000))], "A\n1\n", &["256"]);
    assert_refused("", &[("a", "REGEX_MATCH([A], '(\\pL{30}){30}')")], "A\n1\n", &["too large"]);
}

#[test]
fn a_record_may_be_only_so_long() {
    let long = "x".repeat(40 * MIB);
    assert_refused("", AB, format!("A,B\n1,2\n{long}"), &["line 3", "16 MiB"]);
    assert_refused("", AB, &long, &["line 1", "16 MiB"]);
    assert_refused("file_type_in: 'json'", AB, format!("[{{\"A\":1,\"B\":\"{long}"), &["16 MiB"]);
}

#[test]
fn a_file_may_have_only_so_many_columns() {
    let keys: Vec<_> = (0..20_000).map(|index| format!("\"k{index}\"")).collect();
    assert_refused("", AB, format!("A,B,{}\n", keys.join(",")), &["16384 columns"]);
    assert_refused("file_type_in: 'json'", AB, format!("{{{}:1}}", keys.join(":1,")), &["16384 columns"]);
}

#[test]
fn nested_calls_cannot_fill_the_memory() {
    let thousandfold = |text: String| format!("REPLACE({text}, 'x', RPAD('', 1000, 'x'))");
    let blown_up = (0..4).fold("[A]".to_owned(), |text, _| thousandfold(text));
    capped(&Folder::with("", &[("a", &blown_up)]).file("in.csv", "A\nx\n"))
        .exits(2)
        .reports("warning", &["64 MiB"]);
}

#[test]
fn tiny_records_cannot_fill_the_memory_with_huge_rows() {
    let keys = format!("row_rules: [{{ when: '1', rows: [{}] }}]", "{},".repeat(8));
    assert_refused(
        &keys,
        &[("a", &format!("'{}'", "x".repeat(MIB))), ("b", "[A]")],
        format!("A\n{}", "1\n".repeat(9999)),
        &["512 MiB"],
    );
}

#[test]
fn the_end_of_memory_is_an_error_and_no_abort() {
    let rows = String::from_iter((0..250).map(|key| format!("{key},{}\n", "x".repeat(MIB))));
    let folder = Folder::with(
        "pre_pass: { when: '1 = 1', key: '[A]', values: { b: '[B]' } }",
        &[("a", "LOOKUP([A], 'b')")],
    )
    .file("in.csv", format!("A,B\n{rows}"));
    let ran = folder.run_command(folder.command("sh").args(["-c", "ulimit -d 200000; exec \"$0\"", BINARY]));
    ran.exits(1).wrote_nothing().reports("error", &["not enough memory"]);
}
