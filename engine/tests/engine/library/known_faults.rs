//! Ways in which other templates for these brokers misbook money.

use bxp_engine::ledger::Target::{self, Activities, Wealthfolio};
use bxp_engine::library::{self, Options, Settings};

use super::{fixture, input, problems};
use crate::ledger::columns;

/// The rows whose first listed column is `kind`.
fn rows(path: &str, target: Target, kind: &str, names: &str) -> Vec<String> {
    let rows = columns(&library::import(&[fixture(path)], &Options::default()).write(target), names);
    rows.iter().filter_map(|row| row.strip_prefix(&format!("{kind}|"))).map(str::to_owned).collect()
}

const TRADING212: &str = "trading212/history.csv";

#[test]
fn trading212_books_every_kind_of_order_and_quotes_the_kinds_that_it_does_not_know() {
    assert_eq!(rows(TRADING212, Activities, "sell", "type,symbol"), ["ORCH", "KILN"]);
    assert_eq!(rows(TRADING212, Activities, "transfer_out", "type,quantity,amount"), ["40|0"]);
    assert_eq!(rows(TRADING212, Activities, "dividend", "type,tax,amount"), ["1.8|10.2"]);
    let novel =
        input("novel.csv", "Action,Time,Total (EUR)\nDeposit,2024-01-02,5\nLottery win,2024-01-03,7\n");
    let warnings = problems(&library::import(&[novel], &Options::default()).write(Activities).diagnostics);
    assert!(
        matches!(&warnings[..], [only] if only.contains("line 3") && only.contains("\"Lottery win\"")),
        "{warnings:?}"
    );
}

#[test]
fn trading212_adds_the_conversion_fee_back_on_a_sale() {
    assert_eq!(
        rows(TRADING212, Wealthfolio, "SELL", "activityType,unitPrice,fee,amount")[0],
        "100|0.79|499.21"
    );
}

#[test]
fn trading212_pairs_split_rows_that_are_milliseconds_apart() {
    assert_eq!(rows(TRADING212, Wealthfolio, "SPLIT", "activityType,isin,amount"), ["US0000000010|4"]);
}

#[test]
fn xtb_corrections_keep_their_sign() {
    assert_eq!(rows("xtb/old.xlsx", Activities, "dividend", "type,amount"), ["23.1", "-23.1"]);
    assert_eq!(rows("xtb/old.xlsx", Wealthfolio, "CREDIT", "activityType,subtype,amount"), ["REFUND|6.01"]);
}

#[test]
fn xtb_books_withdrawals_and_whole_proceeds_in_the_currency_of_the_account() {
    assert_eq!(rows("xtb/old.xlsx", Activities, "withdrawal", "type,amount,currency"), ["-500|USD"]);
    assert_eq!(rows("xtb/old.xlsx", Activities, "sell", "type,date,amount"), ["2024-02-08T12:00:01|528"]);
}

#[test]
fn xtb_asks_for_a_currency_that_the_file_does_not_show() {
    let file =
        [input("cash.csv", "ID;Type;Time;Symbol;Comment;Amount\n1;Deposit;01.03.2024 09:00:00;;;400\n")];
    let written = library::import(&file, &Options::default()).write(Activities);
    assert!(written.outputs.is_empty() && problems(&written.diagnostics)[0].contains("account_currency"));
    let options = Options::from(Settings { account_currency: Some("HUF".into()), ..Settings::default() });
    assert_eq!(columns(&library::import(&file, &options).write(Activities), "amount,currency"), ["400|HUF"]);
    let only_suggested = library::import(&[fixture("xtb/cash-operations.csv")], &options).write(Activities);
    assert_eq!(only_suggested.summary.cash[0].currency, "HUF");
}

#[test]
fn rewards_withdrawals_and_sales_of_coins_change_the_holdings() {
    assert_eq!(rows("revolut-crypto/statement.csv", Activities, "reward", "type,symbol"), ["ETH", "DOT"]);
    let anycoin = |kind| rows("anycoin/transactions.csv", Activities, kind, "type,symbol,quantity,amount");
    assert_eq!(anycoin("sell"), ["BTC|0.004|5600"]);
    assert_eq!(anycoin("transfer_out"), ["BTC|0.002|0", "BTC|0.01|0"]);
}
