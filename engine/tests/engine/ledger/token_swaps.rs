use bxp_engine::ledger::Target::Activities;

use super::{columns, convert};

/// Each file is `date type amount currency`, joined by `;`. 30 OLD were bought for 60 before.
fn booked(files: &[&str]) -> Vec<String> {
    let record = |record: &str| {
        let [date, kind, amount, currency] = record.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!()
        };
        format!("2024-{date} {kind} instrument=crypto amount={amount} currency={currency}\n")
    };
    let files: Vec<String> = files.iter().map(|file| file.split(';').map(record).collect()).collect();
    let bought = "2024-01-02 buy instrument=crypto symbol=OLD quantity=30 amount=-60";
    let written =
        convert(&Vec::from_iter([bought].into_iter().chain(files.iter().map(String::as_str))), Activities);
    columns(&written, "type,symbol,quantity,price,amount").split_off(1)
}

#[test]
fn new_coins_get_the_cost_of_the_old_although_they_come_in_the_next_export() {
    assert_eq!(
        booked(&[
            "03-30 airdrop_or_swap -30 OLD",
            "04-02 airdrop_or_swap 300 NEW; 04-03 airdrop_or_swap 7 GIFT"
        ]),
        ["transfer_out|OLD|30|2|0", "transfer_in|NEW|300|0.2|0", "reward|GIFT|7||0"]
    );
}

#[test]
fn coins_are_income_unless_as_many_have_just_left() {
    for (leaving, what) in
        [("03-20 conversion -30 OLD", "13 days before"), ("04-01 conversion -29 OLD", "other digits")]
    {
        assert_eq!(booked(&[leaving, "04-02 airdrop_or_swap 300 NEW"])[1], "reward|NEW|300||0", "{what}");
    }
    assert_eq!(booked(&["04-01 withdrawal -30 OLD; 04-02 airdrop_or_swap 30 NEW"])[1], "reward|NEW|30||0");
}

#[test]
fn old_coins_have_one_successor() {
    assert_eq!(
        booked(&["04-01 conversion -30 OLD; 04-01 airdrop_or_swap 30 GIFT; 04-05 conversion 30 NEW"])[1..],
        ["reward|GIFT|30||0", "transfer_in|NEW|30|2|0"]
    );
}

#[test]
fn money_that_is_swapped_is_no_gain_or_loss() {
    assert_eq!(
        booked(&["04-01 conversion -30 OLD; 04-01 airdrop_or_swap 30 EUR; 04-02 airdrop_or_swap 5 EUR"])[1..],
        ["exchange||||30", "adjustment||||5"]
    );
    assert_eq!(
        booked(&["04-01 airdrop_or_swap -12 EUR; 04-01 airdrop_or_swap 12 NEW"]),
        ["exchange||||-12", "transfer_in|NEW|12||0"]
    );
}
