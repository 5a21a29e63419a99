//! What the sums of the fixtures cannot show: days, accounts, kinds and costs.

use bxp_engine::ledger::Target::Activities;
use bxp_engine::library::{self, Options};

use super::{fixture, input};
use crate::ledger::columns;

/// The named columns of the activities of one type.
fn rows(path: &str, kind: &str, names: &str) -> Vec<String> {
    let written = library::import(&[fixture(path)], &Options::default()).write(Activities);
    let rows = columns(&written, &format!("type,{names}"));
    rows.iter().filter_map(|row| row.strip_prefix(&format!("{kind}|"))).map(str::to_owned).collect()
}

#[test]
fn trade_republic_keeps_its_own_day_and_its_accounts_apart() {
    assert_eq!(
        rows("trade-republic/two-accounts.csv", "deposit", "date,account")[..2],
        ["2025-02-01|Trade Republic", "2025-02-03T10:00:00|Trade Republic Junior"]
    );
}

#[test]
fn avanza_keeps_its_accounts_apart() {
    assert_eq!(
        rows("avanza/transaktioner.csv", "deposit", "account,amount"),
        ["Avanza ISK|5000", "Avanza KF|300"]
    );
}

#[test]
fn trades_of_two_users_at_binance_in_one_second_are_two_trades() {
    assert_eq!(
        rows("binance/two-users.csv", "buy", "account,amount"),
        ["Binance 11|-400", "Binance 22|-200"]
    );
}

#[test]
fn degiro_tells_an_option_and_a_bond_by_their_cash() {
    assert_eq!(rows("degiro/option-and-bond.csv", "buy", "instrument,price"), ["option|150", "bond|0.985"]);
}

#[test]
fn a_takeover_with_its_shares_and_its_cash_on_two_rows_is_one_sale() {
    assert_eq!(rows("trade-republic/two-accounts.csv", "sell", "quantity,amount"), ["4|245"]);
    assert_eq!(rows("revolut-stocks/mergers.csv", "sell", "symbol,quantity,amount")[0], "ORCH|10|250");
    assert_eq!(rows("nordnet/norwegian.csv", "sell", "quantity,amount")[1], "3|3700");
}

#[test]
fn a_maturity_and_a_knock_out_are_sales() {
    assert_eq!(
        rows("scalable-capital/actions.csv", "sell", "quantity,amount"),
        ["30|0.03", "10|1040", "10|200"]
    );
}

#[test]
fn shares_that_leave_and_come_back_keep_their_cost_by_staying() {
    for path in
        ["scalable-capital/actions.csv", "trade-republic/migration.csv", "bitpanda/staked-by-transfers.csv"]
    {
        assert_eq!(rows(path, "transfer_out", "quantity"), [""; 0], "{path}");
    }
    assert_eq!(rows("schwab/from-td-ameritrade.csv", "transfer_out", "symbol"), ["MOSS"]);
}

#[test]
fn a_fee_and_a_tax_are_booked_as_what_they_are() {
    assert_eq!(rows("robinhood/instant-transfer.csv", "fee", "amount"), ["-1.75"]);
    assert_eq!(rows("revolut-bank/taxed-interest.csv", "interest", "fee,tax"), ["|0.2"]);
}

#[test]
fn new_shares_get_the_cost_of_the_old() {
    // 201 / 4, 61 / 2 and 2029 / 80
    assert_eq!(rows("trade-republic/two-accounts.csv", "transfer_in", "price"), ["50.25"]);
    assert_eq!(rows("trade-republic/pytr-actions.csv", "transfer_in", "price")[1], "30.5");
    assert_eq!(rows("nordnet/norwegian.csv", "transfer_in", "price"), ["25.3625"]);
    // 81 / 2, although a part of the merger is paid in cash.
    assert_eq!(rows("ibkr/merger.xml", "transfer_in", "price"), ["40.5"]);
    assert_eq!(rows("ibkr/activity-merger.csv", "transfer_in", "price"), ["40.5"]);
    // 322 / 6, although a fraction is paid out, and 159 × 30 / 31 / 3, although the last share is delisted that day.
    assert_eq!(rows("degiro/account-it.csv", "transfer_in", "price"), ["53.666666666667", "51.290322580645"]);
}

#[test]
fn an_unknown_kind_is_one_kind_on_any_day() {
    let file = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount\n\
                03/01/2024,Loyalty Gift,,THANKS,,,,$5.00\n04/01/2024,Loyalty Gift,,THANKS,,,,$6.00\n";
    let written = library::import(&[input("schwab.csv", file)], &Options::default()).write(Activities);
    let message = &written.diagnostics[0].message;
    assert!(message.ends_with(r#"2 with [Action] = "Loyalty Gift""#), "{message}");
}

#[test]
fn an_unknown_kind_at_coinbase_pro_is_named_by_its_cell() {
    let file =
        "type,time,amount,balance,amount/balance unit,trade id\ngift,2021-03-06T09:00:00.000Z,5,5,EUR,\n";
    let written = library::import(&[input("account.csv", file)], &Options::default()).write(Activities);
    let message = &written.diagnostics[0].message;
    assert!(message.ends_with(r#"1 with [Type] = "gift""#), "{message}");
}

#[test]
fn charges_without_a_column_are_what_the_cash_has_beyond_the_price() {
    assert_eq!(rows("hargreaves-lansdown/summary.csv", "buy", "price,fee"), ["1.205|17.98"]);
    assert_eq!(rows("interactive-investor/pounds.csv", "buy", "symbol,fee"), ["KILN|9.98", "B000002|"]);
}
