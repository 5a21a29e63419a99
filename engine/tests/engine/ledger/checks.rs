use bxp_engine::ledger::Target::Activities;

use super::{activities, convert, findings};

fn problems(records: &str) -> Vec<String> {
    findings(&convert(&[records], Activities))
}

#[test]
fn a_running_balance_shows_where_a_row_is_missing() {
    let records = "
        2024-01-02 deposit amount=100 balance=150
        2024-01-03 fee amount=-5 balance=145
        2024-01-05 fee amount=-5 balance=120
        2024-01-06 fee amount=-5 balance=115";
    let written = convert(&[records], Activities);
    assert_eq!(findings(&written), ["warning activity.balance_mismatch [3]"]);
    assert!(written.diagnostics[0].message.ends_with("120 EUR, but its records give 140"));
    assert!(!written.summary.checks[0].passed);
}

#[test]
fn a_balance_counts_at_the_end_of_its_record_and_day() {
    let records = "
        2024-01-02 deposit amount=100 balance=100
        2024-01-03 fee amount=-5 balance=90
        2024-01-03 fee amount=-5 balance=90
        2024-01-04 exchange amount=-10 balance=80 + 2024-01-04 exchange amount=11 currency=USD balance=80
        2024-01-05 fee amount=-1 currency=USD balance=10";
    assert_eq!(problems(records), [""; 0]);
}

#[test]
fn a_running_balance_is_checked_while_money_is_on_hold() {
    let records = "
        2024-01-02 deposit amount=100 balance=100
        - hold amount=500
        2024-01-03 fee amount=-5 balance=595
        - hold amount=-500
        2024-01-04 deposit amount=500 balance=595";
    assert_eq!(problems(records), [""; 0]);
    assert_eq!(problems(&records.replace("=-5 ", "=-4 ")), ["warning activity.balance_mismatch [3]"]);
}

#[test]
fn a_hold_that_spans_two_files_is_neither_a_gap_nor_an_opening_balance() {
    let begins = "2024-01-02 deposit amount=100 balance=100\n- hold amount=500";
    let ends = "- hold amount=-500\n2024-01-04 deposit amount=500 balance=600";
    let written = convert(&[begins, ends, "2024-01-09 fee amount=-5 balance=595"], Activities);
    assert_eq!(findings(&written), ["warning activity.open_hold [2]", "warning activity.open_hold [1]"]);
    let balance = written.summary.cash[0].balance.unwrap();
    assert!(balance.opening.is_zero() && balance.agrees, "{balance:?}");
}

#[test]
fn a_balance_that_depends_on_an_unknown_order_or_value_shows_no_gap() {
    let (first, last) = ("2024-01-02 deposit amount=100 balance=100", "2024-03-05 fee amount=-5 balance=65");
    let short = last.replace("65", "50");
    for between in [
        "- hold amount=30\n2024-02-05 withdrawal amount=-30 balance=40\n- hold amount=-30",
        "- hold amount=-30\n2024-02-05 withdrawal amount=-30 balance=40\n- hold amount=30",
        "- revaluation balance=90\n2024-02-05 withdrawal amount=-20 balance=70\n2024-02-06 fee amount=-10 balance=60\n\
         - revaluation balance=60",
    ] {
        let problems = |last| findings(&convert(&[first, between, last], Activities));
        assert_eq!(problems(last), [""; 0], "{between}");
        assert_eq!(problems(&short), ["warning activity.gap []"], "{between}");
    }
}

#[test]
fn what_the_balance_gains_or_loses_without_a_record_is_added_up() {
    let records = "
        2024-01-02 deposit amount=100 balance=100
        - revaluation balance=90
        2024-01-03 fee amount=-5 balance=84.99
        - revaluation balance=94.96
        2024-01-04 fee amount=-5 balance=89.95";
    let written = convert(&[records], Activities);
    assert_eq!(findings(&written), ["note activity.balance_drift [2, 3, 4, 5]"]);
    assert_eq!(
        written.diagnostics[0].message,
        "the running balance changes by -0.05 EUR that no record books: -0.02 in steps of at most a cent, as from \
         rounding, and -0.03 where the cash is valued anew, as in a fund"
    );
    let lasting = "2024-01-02 deposit amount=100 balance=100\n- revaluation balance=90";
    assert_eq!(problems(lasting), ["warning activity.balance_drift [2]"]);
}

#[test]
fn totals_and_closing_balances_are_checked() {
    let rows = "2024-01-02 deposit amount=100\n2024-01-03 fee amount=-5\n";
    assert_eq!(problems(&format!("{rows}- total amount=95")), [""; 0]);
    assert_eq!(problems(&format!("{rows}- total amount=96")), ["warning activity.balance_mismatch [3]"]);
    assert_eq!(
        problems(&format!("{rows}- closing_balance amount=105\n- opening_balance amount=10")),
        [""; 0]
    );
    assert_eq!(problems("2024-01-02 deposit amount=5 balance=15\n- closing_balance amount=15"), [""; 0]);
    assert_eq!(
        problems(&format!("{rows}- closing_balance amount=105")),
        ["warning activity.balance_mismatch [3]"]
    );
}

#[test]
fn quantity_times_price_must_come_to_the_cash_but_for_rounding() {
    assert_eq!(problems("2024-01-02 buy symbol=A quantity=1000 price=0.12 amount=-124.5"), [""; 0]);
    let unnamed_fee = "2024-01-02 buy symbol=A quantity=10 price=40 amount=-409.95";
    assert_eq!(problems(unnamed_fee), ["warning activity.cost_mismatch [1]"]);
    let inverted =
        "2024-01-02 buy symbol=A quantity=10 price=150 price_currency=USD fx_rate=1.25 amount=-1200";
    assert_eq!(problems(inverted), ["warning activity.cost_mismatch [1]"]);
}

#[test]
fn a_newest_first_file_keeps_the_order_within_its_days_and_records() {
    let records = "
        2024-01-03 fee amount=-4
        2024-01-02 fee amount=-2 + 2024-01-02 fee amount=-3
        2024-01-02 fee amount=-1";
    assert_eq!(activities(records, "amount"), ["-1", "-2", "-3", "-4"]);
}

#[test]
fn one_day_is_ordered_by_its_times_or_else_its_balances() {
    let timed = "2024-01-02T09:00 fee amount=-1\n2024-01-02T11:00 fee amount=-3\n2024-01-02 fee amount=-4
        2024-01-02T10:00:00.5Z fee amount=-2\n2024-01-03 fee amount=-5";
    assert_eq!(activities(timed, "amount"), ["-1", "-2", "-3", "-4", "-5"]);
    let balanced = "2024-01-02 fee amount=-2 balance=7\n2024-01-02 fee amount=-1 balance=9";
    assert_eq!(activities(balanced, "amount"), ["-1", "-2"]);
}
