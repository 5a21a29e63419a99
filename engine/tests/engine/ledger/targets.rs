use bxp_engine::ledger::Target::{self, *};
use bxp_engine::ledger::{Ledger, Tally, Written};

use super::{columns, convert, convert_mapped, export, findings, trackers};

const FOREIGN: &str = "
    2024-01-02T14:30:00Z buy symbol=ORCH quantity=10 price=150 price_currency=USD amount=-1205 fee=4 tax=1
    2024-01-03 buy symbol=KILN quantity=100 price=425 price_currency=GBX amount=-427.5 tax=2.5 currency=GBP";

const REVERSED: &str = "
    2024-01-02 dividend symbol=A amount=85 tax=15
    2024-01-03 dividend symbol=A amount=-85 tax=15
    2024-01-04 tax amount=3
    2024-01-05 interest amount=-2";

fn counted(tallies: &[Tally]) -> Vec<String> {
    tallies.iter().map(|tally| format!("{} {}", tally.count, tally.kind)).collect()
}

fn one(records: &str, target: Target) -> Written {
    convert(&[records], target)
}

#[test]
fn wealthfolio_gets_trades_in_the_currency_of_their_cash() {
    assert_eq!(
        columns(&one(FOREIGN, Wealthfolio), "date,symbol,unitPrice,fee,amount,currency"),
        ["2024-01-02T14:30:00|ORCH|120|5|1205|EUR", "2024-01-03|KILN.L|4.25|2.5|427.5|GBP"]
    );
}

#[test]
fn wealthfolio_gets_a_reversal_as_a_type_that_moves_cash_the_other_way() {
    assert_eq!(
        columns(&one(REVERSED, Wealthfolio), "activityType,subtype,amount"),
        ["DIVIDEND||100", "TAX||15", "FEE||100", "CREDIT|REFUND|15", "CREDIT|REFUND|3", "FEE||2"]
    );
}

#[test]
fn wealthfolio_gets_no_row_that_it_would_refuse() {
    let records = "
        2024-01-02 buy symbol=A quantity=2 amount=0
        2024-01-03 sell symbol=A quantity=1 price=0.5 fee=2
        2024-01-04 reward symbol=ETH quantity=0.5 price=10 instrument=crypto
        2024-01-05 interest amount=0
        2024-01-06 exchange amount=-10.5 fee=0.5";
    let written = one(records, Wealthfolio);
    assert_eq!(
        columns(&written, "activityType,symbol,amount"),
        ["TRANSFER_IN|A|", "SELL|A|0.5", "FEE||2", "INTEREST|ETH-USD|5", "TRANSFER_OUT||10", "FEE||0.5"]
    );
    assert_eq!(counted(&written.summary.left_out), ["1 interest"]);
}

#[test]
fn ghostfolio_and_brychtapp_get_prices_as_they_are_quoted() {
    assert_eq!(
        columns(&one(FOREIGN, Ghostfolio), "Code,Price,Fee,Currency"),
        ["ORCH|150|6.25|USD", "KILN.L|425|250|GBp"]
    );
    assert_eq!(
        columns(&one(FOREIGN, Brychtapp), "date,ticker,price,fees,currency"),
        ["2024-01-02|ORCH|150|6.25|USD", "2024-01-03|KILN.L|425|250|GBp"]
    );
    assert_eq!(
        columns(&one("2024-01-02 reward symbol=A quantity=1", Brychtapp), "type,price"),
        ["BUY|0.00000001"]
    );
}

#[test]
fn ghostfolio_nets_reversals_and_counts_what_it_cannot_hold() {
    let written = one(&format!("{REVERSED}\n2024-01-06 deposit amount=5"), Ghostfolio);
    assert_eq!(columns(&written, "Action,Quantity,Price,Fee"), ["fee|0|0|2"]);
    assert_eq!(counted(&written.summary.left_out), ["2 dividend", "1 tax", "1 deposit"]);
    let unmatched = one("2024-01-03 dividend symbol=A amount=-85", Ghostfolio);
    assert_eq!(findings(&unmatched).last().unwrap(), "warning target.left_out [1]");
}

#[test]
fn ghostfolio_gets_a_withholding_as_the_fee_of_its_dividend() {
    let records = "2024-01-02 tax symbol=A amount=-15\n2024-01-02 dividend symbol=A amount=100";
    assert_eq!(columns(&one(records, Ghostfolio), "Action,Quantity,Price,Fee"), ["dividend|1|100|15"]);
}

#[test]
fn a_symbol_map_settles_tickers_and_the_rest_are_listed() {
    let records = "
        2024-01-02 buy isin=IE0000000010 quantity=1 price=5
        2024-01-03 buy isin=IE0000000020 quantity=1 price=5
        2024-01-04 buy name=Some_Fund quantity=1 price=5
        2024-01-05 buy symbol=BTC quantity=1 price=5 instrument=crypto
        2024-01-06 buy symbol=REN quantity=1 price=5
        2024-01-07 buy symbol=DIV isin=CA0000000030 quantity=1 price=5 currency=CAD
        2024-01-08 buy symbol=ORCH.B quantity=1 price=5 currency=USD
        2024-01-09 buy symbol=123456AB7 quantity=1 price=5 currency=USD";
    let symbols = [("IE0000000010".to_owned(), "MOSS.AS".to_owned())].into_iter().collect();
    let written = convert_mapped(&[records], &symbols, Ghostfolio);
    assert_eq!(
        columns(&written, "Code,DataSource"),
        [
            "MOSS.AS|YAHOO",
            "IE0000000020|YAHOO",
            "Some Fund|MANUAL",
            "BTCUSD|YAHOO",
            "REN|YAHOO",
            "CA0000000030|YAHOO",
            "ORCH-B|YAHOO",
            "123456AB7|MANUAL"
        ]
    );
    let unmapped: Vec<_> = written.summary.unmapped.iter().map(|security| security.key.as_str()).collect();
    assert_eq!(unmapped, ["123456AB7", "CA0000000030", "IE0000000020", "REN@broker:EUR", "Some Fund"]);
}

#[test]
fn portfolio_performance_gets_the_rate_from_the_gross_currency() {
    assert_eq!(
        columns(
            &one(FOREIGN, PortfolioPerformance),
            "Time,Value,Gross Amount,Currency Gross Amount,Exchange Rate"
        ),
        ["14:30|1205|1500|USD|0.8", "|427.5|42500|GBX|0.01"]
    );
    assert_eq!(columns(&one(FOREIGN, PortfolioPerformanceDe), "Typ,Wert,Konto")[1], "Kauf|427,5|Main (GBP)");
    assert_eq!(
        columns(&one(REVERSED, PortfolioPerformance), "Type,Value,Taxes"),
        ["Dividend|85|15", "Fees|100|", "Tax Refund|15|", "Tax Refund|3|", "Interest Charge|2|"]
    );
}

#[test]
fn portfolio_performance_gets_a_rate_for_a_foreign_dividend_that_states_none() {
    let written = one(&format!("{FOREIGN}\n2024-02-01 dividend symbol=ORCH amount=8"), PortfolioPerformance);
    assert_eq!(columns(&written, "Value,Gross Amount,Currency Gross Amount")[2], "8|10|USD");
    assert_eq!(counted(&written.summary.adapted), ["1 dividend"]);
}

#[test]
fn portfolio_performance_gets_deliveries_in_a_second_file() {
    assert_eq!(one(FOREIGN, PortfolioPerformance).outputs.len(), 1);
    let records = "2024-01-02 transfer_in symbol=A quantity=3 price=2\n2024-01-03 interest amount=0.001";
    let written = one(records, PortfolioPerformance);
    assert_eq!(written.outputs[1].name("import.csv"), "import_deliveries.csv");
    assert_eq!(trackers::rows(&written.outputs[1], false)[0].text("Value"), "6");
    assert_eq!(counted(&written.summary.left_out), ["1 interest"]);
}

#[test]
fn text_from_the_file_stays_text_in_a_spreadsheet() {
    let record =
        "2024-01-02 buy symbol=@A(1) name=+B(1),\"C\" quantity=1 price=5 account=-D(1);E note==SUM(1) id==1";
    for &target in Target::ALL {
        assert_eq!(one(record, target).outputs[0].rows, 1);
    }
    assert_eq!(columns(&one(record, Activities), "name,note"), ["'+B(1),\"C\"|'=SUM(1)"]);
}

#[test]
fn a_european_fund_in_dollars_is_not_taken_for_an_american_one() {
    let written =
        one("2024-01-02 buy symbol=MOSD isin=IE0000000010 quantity=1 price=5 currency=USD", Ghostfolio);
    assert_eq!(columns(&written, "Code"), ["IE0000000010"]);
    assert_eq!(written.summary.unmapped[0].symbol, "MOSD");
}

#[test]
fn a_ledger_is_written_the_same_in_any_number_of_stretches() {
    let records = format!(
        "{FOREIGN}{REVERSED}
        2024-01-06 dividend symbol=ORCH amount=10
        2024-01-06 deposit amount=1
        2024-01-06 tax symbol=ORCH amount=-1.5
        2024-01-07 buy symbol=ORCH quantity=1 price=150 price_currency=USD amount=-140
        2024-01-08 dividend symbol=B amount=-3
        2024-01-09 transfer_in symbol=ORCH quantity=2
        2024-01-10 dividend symbol=ORCH amount=7
        2024-01-11 dividend symbol=B amount=-4"
    );
    let ledger = Ledger::new(vec![export("1.csv", &records).0], &Default::default());
    assert_eq!(ledger.entries().len(), 14);
    for (&target, count) in Target::ALL.iter().flat_map(|target| (2..17).map(move |count| (target, count))) {
        let [whole, cut] = [1, count].map(|count| {
            let Written { outputs, summary, diagnostics } = ledger.write_in_stretches(target, count);
            let files: Vec<_> = outputs.iter().map(|file| (file.suffix, file.rows, file.bytes())).collect();
            (files, summary.lines(), diagnostics)
        });
        assert_eq!(whole, cut, "{target} in {count}");
    }
}
