use bxp_engine::ledger::Target::Activities;

use super::{activities, columns, convert, findings};

fn deposit(number: &str) -> String {
    format!("2024-01-02 deposit amount=7000 account_number={number}")
}

#[test]
fn accounts_with_two_numbers_are_never_merged_or_added_up() {
    let written = convert(&[&deposit("001"), &deposit("002")], Activities);
    assert_eq!(columns(&written, "account,amount"), ["Main 001|7000", "Main 002|7000"]);
    let ids = columns(&written, "id");
    assert_ne!(ids[0], ids[1]);
    let lines = written.summary.lines();
    let expected =
        ["account 'Main 001': 1 activity", "  net cash: 7000.00 EUR", "account 'Main 002': 1 activity"];
    assert_eq!(lines[2..5], expected);
}

#[test]
fn a_lone_account_keeps_its_name_and_its_ids() {
    assert_eq!(activities(&deposit("001"), "account,id"), activities(&deposit(""), "account,id"));
    assert_eq!(convert(&[&deposit("001"), &deposit("")], Activities).outputs[0].rows, 1);
}

#[test]
fn a_name_gets_its_number_once() {
    let named =
        |name: &str| bxp_engine::ledger::Account { name: name.into(), number: "77".into() }.with_number();
    assert_eq!(["Bank", "Bank 77", "Bank 177"].map(named), ["Bank 77", "Bank 77", "Bank 177 77"]);
}

#[test]
fn a_file_without_a_number_needs_proof_of_its_account() {
    let files =
        |id: &str| [deposit("001") + " id=a", deposit("002") + " id=b", format!("{} id={id}", deposit(""))];
    let convert = |id| convert(&files(id).each_ref().map(String::as_str), Activities);
    assert_eq!(columns(&convert("b"), "account"), ["Main 001", "Main 002"]);
    assert_eq!(findings(&convert("c")), ["warning activity.no_account []"]);
}

#[test]
fn a_closing_balance_that_is_not_the_next_opening_is_a_gap() {
    let january = "2024-01-02 deposit amount=100 balance=100\n2024-01-03 fee amount=-1 balance=99";
    let march = |balance: u32| format!("2024-03-02 fee amount=-10 balance={balance}");
    let written = convert(&[january, &march(20)], Activities);
    assert_eq!(findings(&written), ["warning activity.gap []"]);
    assert!(written.diagnostics[0].message.contains("from 2024-01-03 to 2024-03-02"));
    assert_eq!(written.summary.accounts[0].gaps[0].missing.unwrap().to_string(), "-69");
    assert!(!written.summary.cash[0].balance.unwrap().agrees);

    let written = convert(&[january, &march(89)], Activities);
    assert_eq!((findings(&written).len(), written.summary.accounts[0].periods.len()), (0, 1));
    assert!(written.summary.cash[0].balance.unwrap().agrees);
}

#[test]
fn a_balance_alone_is_checked_against_the_next_file() {
    let file = |day: &str, balance: u32| format!("{day} fee amount=-1\n- balance amount={balance}");
    assert_eq!(findings(&convert(&[&file("2024-01-02", 50), &file("2024-02-02", 49)], Activities)), [""; 0]);
    let written = convert(&[&file("2024-01-02", 50), &file("2024-02-02", 40)], Activities);
    assert_eq!(findings(&written), ["warning activity.gap []"]);
}

#[test]
fn stated_holdings_are_checked() {
    let check = |stated: &str| {
        findings(&convert(&[&format!("2024-01-02 buy symbol=A quantity=5 price=1\n{stated}")], Activities))
    };
    assert_eq!(check("- closing_position symbol=A quantity=5"), [""; 0]);
    assert_eq!(check("- closing_position symbol=A quantity=8"), ["note activity.earlier_holdings []"]);
    assert_eq!(check("- closing_position symbol=A quantity=3"), ["warning activity.position_mismatch []"]);
    let both = "- opening_position symbol=A quantity=2\n- closing_position symbol=A quantity=8";
    assert_eq!(check(both), ["note activity.earlier_holdings []", "warning activity.position_mismatch []"]);
}

#[test]
fn shares_that_arrive_in_two_accounts_and_leave_neither_are_a_warning() {
    let vested = "plan> 2024-01-02 transfer_in symbol=A quantity=7 account=Plan";
    let received = "2024-01-04 transfer_in symbol=A quantity=7";
    assert_eq!(findings(&convert(&[vested, received], Activities)), ["warning activity.arrived_twice [1]"]);
    let passed_on = format!("{vested}\n2024-01-03 transfer_out symbol=A quantity=7 account=Plan");
    assert_eq!(findings(&convert(&[&passed_on, received], Activities)), [""; 0]);
}
