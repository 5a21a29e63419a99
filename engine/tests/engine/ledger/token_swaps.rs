use bxp_engine::ledger::Target::Activities;
use bxp_engine::ledger::Written;

use super::{columns, convert, findings};

/// Each file is `date type amount currency`, joined by `;`, where the type `?` is `airdrop_or_swap`.
/// Before them, 30 OLD were bought for 60, and 7 AGED for 70.
fn import(files: &[&str]) -> Written {
    let record = |record: &str| {
        let [date, kind, amount, currency] = record.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!()
        };
        let kind = kind.replace('?', "airdrop_or_swap");
        format!("2024-{date} {kind} instrument=crypto amount={amount} currency={currency}\n")
    };
    let files: Vec<String> = files.iter().map(|file| file.split(';').map(record).collect()).collect();
    let bought = "2024-01-02 buy instrument=crypto symbol=OLD quantity=30 amount=-60
        2024-01-02 buy instrument=crypto symbol=AGED quantity=7 amount=-70";
    convert(&Vec::from_iter([bought].into_iter().chain(files.iter().map(String::as_str))), Activities)
}

/// What arrives, with its cost for one coin.
fn arrivals(files: &[&str]) -> Vec<String> {
    let rows = columns(&import(files), "type,symbol,price").split_off(2);
    rows.into_iter().filter(|row| !row.starts_with("transfer_out")).collect()
}

#[test]
fn new_coins_get_the_cost_of_the_old_although_they_come_in_the_next_export() {
    let files = ["03-30 ? -30 OLD", "04-02 ? 300 NEW; 04-03 ? 8 GIFT"];
    assert_eq!(arrivals(&files), ["transfer_in|NEW|0.2", "reward|GIFT|"]);
    assert_eq!(findings(&import(&files)), ["note activity.token_swap [1]"]);
}

#[test]
fn coins_are_income_unless_as_many_have_just_left() {
    for leaving in ["03-20 conversion -30 OLD", "04-01 conversion -29 OLD", "04-01 withdrawal -30 OLD"] {
        assert_eq!(arrivals(&[leaving, "04-02 ? 300 NEW"]), ["reward|NEW|"], "{leaving}");
    }
    assert_eq!(findings(&import(&["04-01 ? -30 OLD; 04-02 ? 75 NEW"])), ["note activity.no_cost [1]"]);
}

#[test]
fn a_named_successor_comes_first_and_then_an_equal_sum() {
    for successor in ["conversion 60", "conversion 30", "? 30"] {
        let file = format!("04-01 ? -30 OLD; 04-01 ? 3 GIFT; 04-05 {successor} NEW");
        let price = if successor.ends_with("60") { 1 } else { 2 };
        assert_eq!(arrivals(&[&file]), ["reward|GIFT|", &format!("transfer_in|NEW|{price}")], "{file}");
    }
    let two_fit = import(&["04-01 ? -30 OLD; 04-02 ? 3 ONE; 04-03 ? 300 OTHER"]);
    assert_eq!(findings(&two_fit), ["warning activity.token_swap [2]"]);
}

#[test]
fn two_swaps_at_once_keep_their_own_costs() {
    for kind in ["?", "conversion"] {
        let file = format!("03-31 ? -30 OLD; 03-31 ? -7 AGED; 04-02 {kind} 0.7 FRESH; 04-02 {kind} 300 NEW");
        assert_eq!(arrivals(&[&file]), ["transfer_in|FRESH|100", "transfer_in|NEW|0.2"], "{kind}");
    }
}

#[test]
fn the_wallets_of_one_coin_count_together_and_a_sum_may_be_rounded() {
    let wallets = "04-01 ? -19 OLD; 04-01 ? -11 OLD; 04-03 ? 200 NEW; 04-03 ? 100 NEW";
    assert_eq!(arrivals(&[wallets]), ["transfer_in|NEW|0.2"; 2]);
    assert!(arrivals(&["04-01 ? -12.3456 OLD; 04-01 ? 0.00012346 NEW"])[0].starts_with("transfer_in"));
}

#[test]
fn money_that_is_swapped_one_for_one_is_no_gain_or_loss() {
    assert_eq!(arrivals(&["04-01 ? -30 OLD; 04-01 ? 30 EUR"]), ["exchange||"]);
    assert_eq!(arrivals(&["04-01 ? -30 OLD; 04-01 ? 3 EUR"]), ["adjustment||"]);
    assert_eq!(arrivals(&["04-01 ? -12 EUR; 04-01 ? 12 NEW"]), ["exchange||", "transfer_in|NEW|"]);
}
