use bxp_engine::ledger::Target::{Activities, Ghostfolio};

use super::{activities, columns, convert, findings};

const HELD: &str = "2024-01-02 buy symbol=A quantity=6 price=10\n";

fn split(rows: &str) -> Vec<String> {
    activities(&format!("{HELD}{rows}"), "type,quantity,ratio").split_off(1)
}

#[test]
fn the_holding_turns_added_shares_into_a_ratio_and_back() {
    assert_eq!(split("2024-02-01 split symbol=A quantity=18"), ["split|18|4"]);
    assert_eq!(split("2024-02-01 split symbol=A quantity=3.00000001"), ["split|3.00000001|1.5"]);
    assert_eq!(split("2024-02-01 split symbol=A quantity=-4.5"), ["split|-4.5|0.25"]);
    assert_eq!(split("2024-02-01 split symbol=A ratio=0.333333333333"), ["split|-4|0.333333333333"]);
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
fn added_shares_without_their_history_are_a_transfer_and_a_warning() {
    for (history, line) in [("", 1), (HELD, 2)] {
        let written =
            convert(&[&format!("{history}2024-02-01 split symbol=A quantity=0.16431924")], Activities);
        assert_eq!(findings(&written), [format!("warning activity.split_ratio [{line}]")]);
        assert_eq!(columns(&written, "type,quantity").last().unwrap(), "transfer_in|0.16431924");
    }
}

#[test]
fn a_holding_whose_beginning_is_missing_gives_no_ratio() {
    let records =
        format!("2024-01-01 sell symbol=A quantity=3 price=10\n{HELD}2024-02-01 split symbol=A quantity=9");
    assert_eq!(findings(&convert(&[&records], Activities)), ["warning activity.split_ratio [3]"]);
}

#[test]
fn a_ratio_without_a_holding_is_a_warning_where_the_tracker_takes_none() {
    let written = convert(&["2024-02-01 split symbol=A ratio=2"], Ghostfolio);
    assert_eq!(findings(&written), ["warning target.left_out [1]"]);
}
