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
fn files_that_differ_on_a_whole_day_keep_the_rows_that_differ_and_say_so() {
    let warned = vec!["warning activity.overlap []".to_owned()];
    assert_eq!(merged(&["1:1 2:2 3:3", "1:1 2:9 3:3"]), ("1293".into(), warned.clone()));
    assert_eq!(merged(&["1:1 2:2 3:3", "1:1 3:3"]), ("123".into(), warned));
}

#[test]
fn files_that_share_little_are_not_merged() {
    let (amounts, warnings) = merged(&["1:1 2:2 3:3 5:5", "1:1 2:7 3:8 4:9 6:6"]);
    assert_eq!((amounts.as_str(), warnings), ("112738956", vec!["warning activity.overlap []".to_owned()]));
}

#[test]
fn times_to_the_second_prove_one_account_however_much_else_differs() {
    let fee = |day: u8| format!("2024-01-{day:02}T10:00:07 fee amount=-{day}\n");
    // The first file has an order that was filled long after the others.
    let (first, second) = ([1, 2, 3, 4, 20].map(fee).concat(), String::from_iter((2..15).map(fee)));
    let written = convert(&[&first, &second], Activities);
    assert_eq!(columns(&written, "amount").len(), 15);
}

#[test]
fn the_later_export_corrects_a_row() {
    let (amounts, warnings) = merged(&["1:1:a 2:2:b 3:3:c", "1:1:a 2:9:b 3:3:c 4:4:d"]);
    assert_eq!((amounts.as_str(), warnings), ("1934", vec!["warning activity.amended [2]".to_owned()]));
}

#[test]
fn the_note_or_the_balance_tells_twins_apart_where_two_files_meet() {
    let rows = |first: &str, second: &str| {
        let first = format!("2024-01-02 deposit amount=900\n2024-01-03 withdrawal amount=-50 {first}");
        let second = format!("2024-01-03 withdrawal amount=-50 {second}\n2024-01-09 fee amount=-1");
        let written = convert(&[&first, &second], Activities);
        assert!(findings(&written).iter().all(|found| found.starts_with("note")));
        written.outputs[0].rows
    };
    assert_eq!(rows("note=Landlord", "note=Broker"), 4);
    assert_eq!(rows("note=Café", "note=CAF?"), 3);
    assert_eq!(rows("balance=850", "balance=800"), 4);
    assert_eq!(rows("balance=850 note=Rent", "balance=850 note=Miete"), 3);
}

#[test]
fn an_export_of_one_currency_says_nothing_about_another() {
    let euros = "2024-01-02 deposit amount=9\n2024-01-20 fee amount=-1";
    let dollars = "2024-01-05 deposit amount=9 currency=USD\n2024-01-09 fee amount=-1 currency=USD";
    assert_eq!(findings(&convert(&[euros, dollars], Activities)), [""; 0]);
}

#[test]
fn two_reports_of_one_account_merge_or_say_that_they_overlap() {
    let order = "statement> 2024-01-10T10:00 buy symbol=A quantity=10 price=5 fee=1";
    let fills = |last: &str| {
        format!(
            "fills> 2024-01-10 buy symbol=A quantity=6 price=5 fee=0.6\n2024-01-10 buy symbol=A quantity={last} price=5 fee=0.4"
        )
    };
    let written = convert(&[order, &fills("4")], Activities);
    assert_eq!(
        (written.summary.holdings[0].quantity.to_string(), findings(&written).len()),
        ("10".into(), 1)
    );
    assert_eq!(findings(&convert(&[order, &fills("5")], Activities)), ["warning activity.overlap []"]);
    let cash = "cash> 2024-01-09 deposit amount=99\n2024-01-11 dividend symbol=A amount=1";
    assert_eq!(findings(&convert(&[order, cash], Activities)), [""; 0]);
    let (started, ended) =
        ("one> 2024-01-09 withdrawal amount=-5 id=T1", "other> 2024-01-11 withdrawal amount=-5 id=T1");
    assert_eq!(convert(&[started, ended], Activities).outputs[0].rows, 1);
}

#[test]
fn hundreds_of_overlapping_files_take_a_few_lines() {
    let row = |day: usize| format!("{}-{:02}-01 fee amount=-{day}\n", 1980 + day / 12, day % 12 + 1);
    let files: Vec<String> = (1..=500).map(|first| (first..first + 9).map(row).collect()).collect();
    let written = convert(&Vec::from_iter(files.iter().map(String::as_str)), Activities);
    assert_eq!(
        (written.outputs[0].rows, findings(&written)),
        (508, vec!["note activity.merged []".to_owned()])
    );
    assert!(written.summary.lines().len() < 8);
}

#[test]
fn ids_decide_where_the_broker_gives_them() {
    assert_eq!(merged(&["1:1:a 2:2:b 3:3:c", "1:1:a 2:2:d 3:3:c"]), ("1223".into(), vec![]));
    assert_eq!(merged(&["1:1:a 1:1:a 2:2:a", "1:1:a 1:1:a 2:2:a 3:3:b"]), ("1123".into(), vec![]));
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
