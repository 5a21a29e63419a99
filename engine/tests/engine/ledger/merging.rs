use bxp_engine::ledger::Target::Activities;

use super::{activities, columns, convert, findings};

/// Fees of January, each as `day:amount` and perhaps `:id`.
fn fees(rows: &str) -> String {
    let record = |row: &str| {
        let parts: Vec<_> = row.split(':').chain([""]).collect();
        format!("2024-01-0{} fee amount=-{} id={}\n", parts[0], parts[1], parts[2])
    };
    rows.split(' ').map(record).collect()
}

/// The amounts that remain, and the warnings.
fn merged(files: &[&str]) -> (String, Vec<String>) {
    let files: Vec<_> = files.iter().map(|rows| fees(rows)).collect();
    let written = convert(&files.iter().map(String::as_str).collect::<Vec<_>>(), Activities);
    let warnings = findings(&written).into_iter().filter(|finding| finding.starts_with("warning"));
    (columns(&written, "amount").join("").replace('-', ""), warnings.collect())
}

#[test]
fn files_that_agree_merge_and_equal_rows_survive() {
    assert_eq!(merged(&["1:1 2:2 3:3 3:3 4:4", "2:2 3:3 3:3 4:4 5:5"]), ("123345".into(), vec![]));
    assert_eq!(merged(&["3:3 4:4", "1:1 2:2 3:3 4:4", "2:2 3:3 4:4 5:5"]), ("12345".into(), vec![]));
    assert_eq!(merged(&["1:1 1:1", "1:1 1:1"]), ("11".into(), vec![]));
}

#[test]
fn a_file_may_begin_or_end_in_the_middle_of_a_day() {
    assert_eq!(merged(&["1:1 2:2 2:3 3:4", "2:3 3:4 3:4 4:5"]), ("123445".into(), vec![]));
    assert_eq!(merged(&["1:1 2:2", "2:3 3:4"]), ("1234".into(), vec![]));
}

#[test]
fn files_that_differ_on_a_whole_day_keep_all_their_rows_without_ids() {
    let warned = vec!["warning activity.overlap []".to_owned()];
    assert_eq!(merged(&["1:1 2:2 3:3", "1:1 2:9 3:3"]), ("112933".into(), warned.clone()));
    assert_eq!(merged(&["1:1 2:2 3:3", "1:1 3:3"]), ("11233".into(), warned.clone()));
    assert_eq!(merged(&["1:1 2:2:a 3:3:b", "1:1 2:2:c 3:3:b"]), ("11223".into(), warned));
}

#[test]
fn ids_decide_where_the_broker_gives_them() {
    assert_eq!(merged(&["1:1:a 2:2:b 3:3:c", "1:1:a 2:2:d 3:3:c"]), ("1223".into(), vec![]));
    assert_eq!(merged(&["1:1:a 1:1:a", "1:1:a 1:1:a 2:2:a"]), ("112".into(), vec![]));
    assert_eq!(merged(&["1:1:a", "1:2:a"]), ("12".into(), vec!["warning activity.amended [1]".into()]));
}

#[test]
fn accounts_never_merge() {
    let written =
        convert(&["2024-01-02 fee amount=-1 account=A", "2024-01-02 fee amount=-1 account=B"], Activities);
    assert_eq!((written.outputs[0].rows, findings(&written)), (2, vec![]));
}

#[test]
fn what_was_merged_is_reported() {
    let written = convert(&[&fees("1:1 2:2 3:3"), &fees("2:2 3:3 4:4")], Activities);
    assert_eq!(findings(&written), ["note activity.merged [1, 2]"]);
    let merged = &written.summary.merged[0];
    assert_eq!((merged.file.as_str(), merged.with.as_str(), merged.rows), ("2.csv", "1.csv", 2));
}

#[test]
fn an_id_is_the_same_in_every_export_and_version() {
    let alone = activities(&fees("2:2 2:2 3:3:a"), "id");
    let among_others = activities(&fees("4:4 3:3:a 2:2 2:2 1:1"), "id");
    assert_eq!(alone, among_others[1..4]);
    // Trackers remember these, so other values would double every row that users import again.
    assert_eq!(alone, ["x24d3fff884d9a21a", "x24d3fff884d9a21a-2", "a-x8d135ad1"]);
}
