use bxp_engine::ledger::Target::{Activities, Ghostfolio};

use super::{activities, columns, convert, findings};

const HELD: &str = "2024-01-02 buy symbol=A quantity=6 price=10\n";

fn split(rows: &str) -> Vec<String> {
    activities(&format!("{HELD}{rows}"), "type,quantity,ratio").split_off(1)
}

#[test]
fn a_holding_that_is_proven_turns_added_shares_into_a_ratio() {
    let confirmed = |added: &str, held: &str| {
        split(&format!(
            "2024-02-01 split symbol=A quantity={added}\n- closing_position symbol=A quantity={held}"
        ))
    };
    assert_eq!(confirmed("18", "24"), ["split|18|4"]);
    assert_eq!(confirmed("3.00000001", "9"), ["split|3.00000001|1.5"]);
    assert_eq!(confirmed("-4.5", "1.5"), ["split|-4.5|0.25"]);
    let added = "2024-02-01 split symbol=A quantity=18\n";
    for proof in ["sell symbol=A quantity=24 price=3", "dividend symbol=A quantity=24 amount=1"] {
        assert_eq!(split(&format!("{added}2024-03-01 {proof}"))[0], "split|18|4");
    }
    let from_nothing = format!("2024-01-01 deposit amount=70 balance=70\n{HELD}{added}");
    assert_eq!(activities(&from_nothing, "ratio")[2], "4");
}

#[test]
fn a_ratio_gives_the_added_shares() {
    assert_eq!(split("2024-02-01 split symbol=A ratio=0.333333333333"), ["split|-4|0.333333333333"]);
}

#[test]
fn the_rows_of_a_split_pair_across_files_and_midnight() {
    let closed = format!("{HELD}2024-06-09T23:59:59 split symbol=A quantity=-6");
    let written = convert(&[&closed, "2024-06-10 split symbol=A quantity=60"], Activities);
    assert_eq!(columns(&written, "type,quantity,ratio")[1..], ["split|54|10"]);
}

#[test]
fn splits_of_two_securities_on_one_day_stay_apart() {
    let rows = "2024-02-01 split symbol=A quantity=-3\n2024-02-01 split symbol=B quantity=8";
    assert_eq!(split(rows), ["split|-3|", "split|8|"]);
}

#[test]
fn the_rows_of_one_day_are_one_split() {
    let pair =
        "2024-02-01T07:00:00 split symbol=A quantity=-6\n2024-02-01T07:00:01 split symbol=A quantity=60";
    assert_eq!(split(pair), ["split|54|10"]);
    assert_eq!(activities(pair, "ratio"), ["10"]);
    assert_eq!(split("2024-02-01 split symbol=A ratio=2\n2024-02-01 split symbol=A ratio=2"), ["split|6|2"]);
}

#[test]
fn without_proof_of_the_whole_holding_no_ratio_is_written() {
    let written = convert(&[&format!("{HELD}2024-02-01 split symbol=A quantity=12")], Activities);
    assert_eq!(columns(&written, "type,quantity,ratio")[1], "split|12|");
    assert_eq!(findings(&written), ["note activity.split_ratio [2]"]);
    let reverse = convert(&[&format!("{HELD}2024-02-01 split symbol=A quantity=-3")], Activities);
    assert_eq!(findings(&reverse), ["warning activity.split_ratio [2]"]);
}

#[test]
fn a_holding_whose_beginning_is_missing_gives_no_ratio() {
    let rows = "2024-02-01 split symbol=A quantity=9\n2024-03-01 sell symbol=A quantity=12 price=1";
    assert_eq!(
        activities(&format!("2024-01-01 sell symbol=A quantity=3 price=10\n{HELD}{rows}"), "ratio"),
        [""; 4]
    );
}

#[test]
fn a_ratio_without_a_holding_is_a_warning_where_the_tracker_takes_none() {
    let written = convert(&["2024-02-01 split symbol=A ratio=2"], Ghostfolio);
    assert_eq!(findings(&written), ["warning target.left_out [1]"]);
}
