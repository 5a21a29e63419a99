use bxp_engine::ledger::Target::{PortfolioPerformance, PortfolioPerformanceDe};
use bxp_engine::ledger::{NumberFormat, TargetOptions, Written};

use super::{FOREIGN, REVERSED, counted, one, remarks, with_options};
use crate::ledger::{columns, trackers};

fn books(written: &Written) -> trackers::Books {
    trackers::import(PortfolioPerformance, &written.outputs)
}

#[test]
fn it_gets_foreign_securities_first_and_then_their_trades_with_a_rate() {
    let written = one(FOREIGN, PortfolioPerformance);
    assert_eq!(written.outputs[1].name("import.csv"), "import_securities.csv");
    assert_eq!(
        String::from_utf8(written.outputs[1].bytes()).unwrap(),
        "ISIN,Ticker Symbol,Security Name,Currency\nUS0000000010,ORCH,ORCH,USD\n,KILN.L,KILN,GBX\n"
    );
    assert_eq!(
        columns(&written, "Time,Value,Gross Amount,Currency Gross Amount,Exchange Rate"),
        ["14:30|1205||USD|1.25", "|427.5||GBX|100"]
    );
    // Without the securities, they are kept in the currency of the cash.
    let without = trackers::import(PortfolioPerformance, &written.outputs[..1]);
    assert_eq!(without.holdings, books(&written).holdings);
}

#[test]
fn it_gets_a_reversal_as_a_type_that_moves_cash_the_other_way() {
    assert_eq!(
        columns(&one(REVERSED, PortfolioPerformance), "Type,Value,Taxes"),
        ["Dividend|85|15", "Fees|100|", "Tax Refund|15|", "Tax Refund|3|", "Interest Charge|2|"]
    );
}

#[test]
fn its_number_format_is_apart_from_its_language() {
    let first_row = |target, number_format| {
        let options = TargetOptions { number_format, ..TargetOptions::default() };
        let written = with_options("2024-01-02 deposit amount=476.53", target, &options);
        String::from_utf8(written.outputs[0].bytes()).unwrap().lines().nth(1).unwrap()[..26].to_owned()
    };
    assert_eq!(first_row(PortfolioPerformanceDe, None), "2024-01-02;;Einlage;476,53");
    assert_eq!(first_row(PortfolioPerformanceDe, Some(NumberFormat::Swiss)), "2024-01-02;;Einlage;476.53");
    assert_eq!(first_row(PortfolioPerformance, None), "2024-01-02,,Deposit,476.53");
    assert_eq!(first_row(PortfolioPerformance, Some(NumberFormat::Comma)), "2024-01-02;;Deposit;476,53");
}

#[test]
fn it_gets_a_rate_for_a_foreign_dividend_that_states_none() {
    let written = one(&format!("{FOREIGN}\n2024-02-01 dividend symbol=ORCH amount=8"), PortfolioPerformance);
    assert_eq!(columns(&written, "Value,Gross Amount,Currency Gross Amount")[2], "8|10|USD");
    assert_eq!(counted(&written.summary.adapted), ["1 dividend"]);
}

#[test]
fn it_gets_deliveries_in_a_file_of_their_own() {
    assert_eq!(one(REVERSED, PortfolioPerformance).outputs.len(), 1);
    let records = "2024-01-02 transfer_in symbol=A quantity=3 price=2\n2024-01-03 interest amount=0.001";
    let written = one(records, PortfolioPerformance);
    assert_eq!(written.outputs[1].name("import.csv"), "import_deliveries.csv");
    assert_eq!(trackers::rows(&written.outputs[1], false)[0].text("Value"), "6");
    assert_eq!(counted(&written.summary.left_out), ["1 interest"]);
}

#[test]
fn every_row_of_a_foreign_security_has_a_rate() {
    let split = one(&format!("{FOREIGN}\n2024-06-10 split symbol=ORCH ratio=10"), PortfolioPerformance);
    assert_eq!(books(&split).holdings["ORCH"], 100.0);
    assert!(remarks(&split).is_empty());

    let trades = "
        2024-01-02 buy symbol=BTC instrument=crypto quantity=0.01 amount=-400
        2024-02-02 sell symbol=BTC instrument=crypto quantity=0.01 amount=500 currency=USD";
    assert_eq!(remarks(&one(trades, PortfolioPerformance)), ["warning target.by_hand"]);
    let exchange = "2024-03-02 exchange amount=-500 currency=USD + 2024-03-02 exchange amount=400";
    let with_exchange = one(&format!("{trades}\n{exchange}"), PortfolioPerformance);
    assert_eq!(columns(&with_exchange, "Exchange Rate")[1], "0.8");
    assert!(remarks(&with_exchange).is_empty());
}

#[test]
fn an_exchange_is_one_transfer_between_cash_accounts() {
    let records = "2024-01-02 exchange amount=110 currency=USD + 2024-01-02 exchange amount=-101 fee=1";
    assert_eq!(
        columns(&one(records, PortfolioPerformance), "Type,Value,Gross Amount,Cash Account,Offset Account"),
        ["Transfer (Outbound)|100|110|Main (EUR)|Main (USD)", "Fees|1||Main (EUR)|"]
    );
    assert_eq!(columns(&one("2024-01-02 exchange amount=-10", PortfolioPerformance), "Type"), ["Withdrawal"]);
}

#[test]
fn securities_with_one_ticker_on_two_exchanges_stay_two() {
    let records = "
        2024-01-02 buy symbol=SAN.MC isin=ES0000000010 quantity=1 price=4
        2024-01-03 buy symbol=SAN.PA isin=FR0000000010 quantity=2 price=90
        2024-01-04 buy symbol=BA name=Aero quantity=3 price=200 currency=USD
        2024-01-05 buy symbol=BA.L name=Aero quantity=4 price=10 currency=GBP
        2024-01-06 buy symbol=KILN.L isin=GB0000000010 quantity=5 price=10 currency=GBP";
    let written = one(records, PortfolioPerformance);
    assert_eq!(
        columns(&written, "Ticker Symbol,Security Name"),
        ["|SAN.MC", "|SAN.PA", "BA|Aero", "|Aero (BA.L)", "|KILN.L"]
    );
    assert_eq!(books(&written).holdings.len(), 5);
}

#[test]
fn what_it_would_misread_is_renamed_or_a_warning() {
    let records = "
        2024-01-02 deposit amount=700 currency=CNH
        2024-01-03 buy symbol=DUST instrument=crypto quantity=50000000000 amount=-5
        2024-01-04 buy symbol=DUST instrument=crypto quantity=50000000000 amount=-5";
    let written = one(records, PortfolioPerformance);
    assert_eq!(columns(&written, "Transaction Currency,Shares"), ["CNY|", "EUR|50000000000"]);
    assert_eq!(remarks(&written), ["warning target.left_out"]);
}

#[test]
fn a_row_that_it_may_take_for_a_duplicate_is_noted() {
    let twins_on = |day: &str| {
        let records = format!(
            "2024-01-02T10:00:00 buy symbol=A quantity=1 price=5\n{day}T15:00:00 buy symbol=A quantity=1 price=5"
        );
        remarks(&one(&records, PortfolioPerformance))
    };
    assert_eq!(twins_on("2024-01-02"), ["note target.duplicate"]);
    assert!(twins_on("2024-01-03").is_empty());
}
