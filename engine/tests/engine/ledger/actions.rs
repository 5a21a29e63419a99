use bxp_engine::ledger::Target::Activities;

use super::{activities, columns, convert, findings};

const BOUGHT: &str = "2024-01-02 buy symbol=OLD name=Alder_Capital quantity=8 price=10 fee=1\n";

fn after_purchase(rows: &str) -> Vec<String> {
    activities(&format!("{BOUGHT}{rows}"), "type,symbol,quantity,price").split_off(1)
}

#[test]
fn a_conversion_carries_the_cost_of_the_oldest_shares() {
    let legs = "2024-03-01 conversion symbol=NEW quantity=4\n2024-03-01 conversion symbol=OLD quantity=-8";
    assert_eq!(after_purchase(legs), ["transfer_out|OLD|8|10.125", "transfer_in|NEW|4|20.25"]);
    let traded = format!(
        "2024-01-03 buy symbol=OLD quantity=8 price=20\n2024-01-04 sell symbol=OLD quantity=8 price=30\n{legs}"
    );
    assert_eq!(after_purchase(&traded)[3], "transfer_in|NEW|4|40");
}

#[test]
fn legs_pair_across_files_and_days() {
    let written = convert(
        &[
            BOUGHT,
            "2024-03-01 conversion symbol=OLD quantity=-8",
            "2024-03-04 conversion symbol=NEW quantity=81",
        ],
        Activities,
    );
    assert_eq!(columns(&written, "type,price")[2], "transfer_in|1");
}

#[test]
fn two_conversions_on_one_day_keep_their_own_costs() {
    let rows = "2024-01-03 buy symbol=B quantity=2 price=5
        2024-03-01 conversion symbol=OLD quantity=-8 event=one
        2024-03-01 conversion symbol=B quantity=-2 event=other
        2024-03-01 conversion symbol=C quantity=1 event=other
        2024-03-01 conversion symbol=NEW quantity=1 event=one";
    assert_eq!(after_purchase(rows)[3..], ["transfer_in|C|1|10", "transfer_in|NEW|1|81"]);
}

#[test]
fn shares_that_leave_under_a_cusip_are_found_by_their_name() {
    let merger = |name: &str| {
        format!(
            "{BOUGHT}2024-03-01 conversion symbol=NEW quantity=8\n2024-03-01 conversion symbol=000777102 name={name} quantity=-8"
        )
    };
    assert_eq!(
        activities(&merger("ALDER_CAPITAL_XXXMERGER"), "symbol,price")[1..],
        ["OLD|10.125", "NEW|10.125"]
    );
    let unknown = findings(&convert(&[&merger("Birch")], Activities));
    assert!(unknown.contains(&"warning activity.not_held [3]".to_owned()), "{unknown:?}");
}

#[test]
fn a_cost_that_the_files_do_not_show_is_noted() {
    let written = convert(&["2024-03-01 spin_off symbol=NEW quantity=4"], Activities);
    assert_eq!(findings(&written), ["note activity.no_cost [1]"]);
    assert_eq!(
        activities("2024-03-01 spin_off symbol=NEW quantity=4 amount=10", "type,price"),
        ["transfer_in|2.5"]
    );
}

#[test]
fn a_position_is_closed_whichever_way_it_goes() {
    assert_eq!(after_purchase("2024-03-01 close symbol=OLD quantity=8"), ["sell|OLD|8|"]);
    assert_eq!(after_purchase("2024-03-01 close symbol=OLD amount=96"), ["sell|OLD|8|12"]);
    let short = "2024-01-02 sell symbol=PUT quantity=2 price=1\n2024-03-01 close symbol=PUT quantity=-2";
    assert_eq!(activities(short, "type,quantity")[1], "buy|2");
    let unheld = convert(&["2024-03-01 close symbol=PUT quantity=2"], Activities);
    assert_eq!(findings(&unheld), ["warning activity.not_held [1]"]);
}

#[test]
fn shares_that_leave_twice_are_a_warning() {
    let rows = "2024-03-01 sell symbol=OLD quantity=8 price=1\n2024-03-01 transfer_out symbol=OLD quantity=8";
    assert_eq!(
        findings(&convert(&[&format!("{BOUGHT}{rows}")], Activities)),
        ["warning activity.removed_twice [3]"]
    );
    let short_sale =
        "2024-03-01 sell symbol=OLD quantity=8 price=1\n2024-04-02 sell symbol=OLD quantity=8 price=2";
    assert_eq!(
        findings(&convert(&[&format!("{BOUGHT}{short_sale}")], Activities)),
        ["note activity.short []"]
    );
}

#[test]
fn a_purchase_comes_before_its_sale_in_the_same_second() {
    let rows = "2024-03-01T10:00:00 sell symbol=A quantity=1 price=2\n2024-03-01T10:00:00 buy symbol=A quantity=1 price=1";
    assert_eq!(activities(rows, "type"), ["buy", "sell"]);
}
