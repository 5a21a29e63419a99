use bxp_engine::ledger::Target::{Ghostfolio, GhostfolioJson};
use bxp_engine::ledger::TargetOptions;
use serde_json::{Value, json};

use super::{REVERSED, counted, one, remarks, with_options};
use crate::ledger::{columns, convert_mapped, trackers};

#[test]
fn it_gets_a_withholding_as_the_fee_of_its_dividend() {
    let records = "2024-01-02 tax symbol=A amount=-15\n2024-01-02 dividend symbol=A amount=100";
    assert_eq!(columns(&one(records, Ghostfolio), "Action,Quantity,Price,Fee"), ["dividend|1|100|15"]);
}

#[test]
fn a_european_fund_in_dollars_is_not_taken_for_an_american_one() {
    let written =
        one("2024-01-02 buy symbol=MOSD isin=IE0000000010 quantity=1 price=5 currency=USD", Ghostfolio);
    assert_eq!(columns(&written, "Code"), ["IE0000000010"]);
    assert_eq!(written.summary.unmapped[0].symbol, "MOSD");
}

#[test]
fn it_gets_reversals_netted_and_other_gains_and_losses_as_interest_and_fees() {
    let records = format!(
        "{REVERSED}
        2024-01-06 deposit amount=5 fee=1
        2024-01-07 dividend symbol=A amount=-7
        2024-01-08 tax symbol=A amount=-8
        2024-01-09 adjustment amount=9"
    );
    let written = one(&records, Ghostfolio);
    assert_eq!(
        columns(&written, "Action,Code,Quantity,Price,Fee"),
        [
            "interest|Refund|1|3|0",
            "fee|Fee|0|0|2",
            "fee|Fee|0|0|1",
            "fee|Reversed dividend|0|0|7",
            "fee|Tax|0|0|8",
            "interest|Adjustment|1|9|0"
        ]
    );
    assert_eq!(counted(&written.summary.left_out), ["2 dividend", "1 deposit"]);
    assert_eq!(remarks(&written), ["note target.by_hand"]);
}

#[test]
fn no_odd_row_has_the_file_refused() {
    let records = "
        2024-01-02 buy symbol=TRUE quantity=1 price=5 currency=USD
        2024-01-03 buy symbol=BTC instrument=crypto quantity=1 price=5 currency=USD
        2024-01-04 buy symbol=GONE quantity=1 price=5 currency=USD
        2024-01-05 buy symbol=XAU instrument=metal quantity=1 price=5 currency=USD
        2024-01-06 interest amount=7 currency=CNH
        2024-01-07 interest amount=7 currency=HRK
        2024-01-08 buy symbol=DUST instrument=crypto quantity=10000000000000000 amount=-10000";
    let symbols =
        [("BTC", "BTC-USD"), ("GONE", "GF_GONE")].map(|(key, ticker)| (key.to_owned(), ticker.to_owned()));
    let written = convert_mapped(&[records], &symbols.into_iter().collect(), Ghostfolio);
    assert_eq!(
        columns(&written, "Code,DataSource,Currency"),
        ["True|YAHOO|USD", "BTCUSD|YAHOO|USD", "GF_GONE|MANUAL|USD", "XAU|MANUAL|USD", "Interest|MANUAL|CNY"]
    );
    assert_eq!(remarks(&written), ["warning target.left_out"; 2]);
}

#[test]
fn shares_that_leave_without_a_value_are_a_warning() {
    let records = "2024-01-02 buy symbol=A quantity=2 price=5\n2024-01-03 transfer_out symbol=A quantity=1";
    assert_eq!(remarks(&one(records, Ghostfolio)), ["warning target.by_hand"]);
}

#[test]
fn its_json_holds_the_accounts_with_their_cash() {
    let records = "
        2024-01-02 deposit amount=100
        2024-01-03 buy name=Fern_\"Fund\" quantity=2 price=5
        2024-01-04 deposit amount=7 currency=USD
        2024-01-05 reward symbol=A quantity=1 account=Other";
    let written = one(records, GhostfolioJson);
    let file: Value = serde_json::from_slice(&written.outputs[0].bytes()).unwrap();
    let accounts = file["accounts"].as_array().unwrap().iter();
    let accounts: Value = accounts.map(|account| json!([account["name"], account["currency"]])).collect();
    assert_eq!(accounts, json!([["Main", "EUR"], ["Main (USD)", "USD"], ["Other", "EUR"]]));
    assert_eq!(
        file["accounts"][0]["balances"][0],
        json!({ "date": "2024-01-02T00:00:00.000Z", "value": 100.0 })
    );
    let books = trackers::import(GhostfolioJson, &written.outputs);
    assert_eq!([books.cash["EUR"], books.cash["USD"], books.holdings["Fern \"Fund\""]], [90.0, 7.0, 2.0]);

    let by_name = TargetOptions { file_name: "mine.JSON".into(), ..TargetOptions::default() };
    assert_eq!(with_options(records, Ghostfolio, &by_name).outputs, written.outputs);
}

#[test]
fn an_account_with_only_cash_comes_with_a_fee_of_nothing_the_first_time() {
    let records = "2024-01-02 deposit amount=100\n2024-01-03 withdrawal amount=-30";
    let written = one(records, GhostfolioJson);
    assert_eq!(trackers::import(GhostfolioJson, &written.outputs).cash["EUR"], 70.0);
    assert_eq!((written.outputs[0].rows, remarks(&written).len()), (1, 0));

    let later = with_options(
        records,
        GhostfolioJson,
        &TargetOptions { only: Some(vec![1]), ..TargetOptions::default() },
    );
    assert_eq!(later.outputs[0].rows, 0);
    assert_eq!(remarks(&later), ["warning target.by_hand"]);
}
