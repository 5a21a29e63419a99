use bxp_engine::ledger::Target::Wealthfolio;

use super::{FOREIGN, REVERSED, counted, one, remarks};
use crate::ledger::{columns, convert_mapped, trackers};

fn rows(records: &str, names: &str) -> Vec<String> {
    columns(&one(records, Wealthfolio), names)
}

#[test]
fn it_gets_trades_in_the_currency_of_their_cash() {
    assert_eq!(
        columns(&one(FOREIGN, Wealthfolio), "date,symbol,unitPrice,fee,tax,amount,currency"),
        ["2024-01-02T14:30:00|US0000000010|120|4|1|1205|EUR", "2024-01-03|KILN.L|4.25||2.5|427.5|GBP"]
    );
}

#[test]
fn it_gets_a_reversal_as_a_type_that_moves_cash_the_other_way() {
    assert_eq!(
        columns(&one(REVERSED, Wealthfolio), "activityType,subtype,amount"),
        ["DIVIDEND||100", "TAX||15", "FEE||100", "CREDIT|REFUND|15", "CREDIT|REFUND|3", "FEE||2"]
    );
}

#[test]
fn it_gets_no_row_that_it_would_refuse() {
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
fn an_option_is_priced_by_the_share_and_expires_in_either_direction() {
    let records = "
        2024-01-11 buy symbol=ORCH240315C00120000 instrument=option quantity=2 amount=-151.3 fee=1.3
        2024-01-12 sell symbol=ORCH__240315P00090000 quantity=1 amount=40
        2024-03-15 sell symbol=ORCH240315C00120000 quantity=2 amount=0
        2024-03-15 buy symbol=ORCH__240315P00090000 quantity=1 amount=0";
    assert_eq!(
        rows(records, "activityType,subtype,symbol,instrumentType,unitPrice,amount"),
        [
            "BUY||ORCH240315C00120000|OPTION|0.75|151.3",
            "SELL||ORCH240315P00090000|OPTION|0.4|40",
            "ADJUSTMENT|OPTION_EXPIRY|ORCH240315C00120000|OPTION||",
            "ADJUSTMENT|OPTION_EXPIRY|ORCH240315P00090000|OPTION||"
        ]
    );
}

#[test]
fn a_bond_with_charges_has_no_amount_for_them_to_be_added_to() {
    let records = "
        2024-05-15 buy symbol=OFN28 instrument=bond quantity=1000 fee=10 amount=-1005
        2028-05-15 sell symbol=OFN28 quantity=1000 amount=1000";
    assert_eq!(rows(records, "instrumentType,unitPrice,fee,amount"), ["BOND|0.995|10|", "BOND|1||1000"]);
}

#[test]
fn a_share_is_not_left_to_be_taken_for_a_coin() {
    let records =
        "2024-01-02 buy symbol=LTC quantity=1 price=5\n2024-01-03 buy symbol=ETH-EUR quantity=1 price=5";
    assert_eq!(rows(records, "symbol,instrumentType"), ["LTC|EQUITY", "ETH-EUR|"]);
}

#[test]
fn a_ticker_that_the_currency_would_send_to_another_exchange_gives_way_to_the_isin() {
    for (row, symbol) in [
        ("isin=US0000000010 price_currency=USD amount=-4", "US0000000010"),
        ("isin=US0000000010", "US0000000010"),
        ("isin=FR0000000010", "FR0000000010"),
        ("isin=IE0000000010 currency=USD", "IE0000000010"),
        ("isin=US0000000010 currency=USD", "ORCH"),
        ("isin=DE0000000010", "ORCH"),
        ("isin=IE0000000010", "ORCH"),
        ("isin=CA0000000010 currency=CAD", "ORCH"),
        ("isin=GB0000000010 price_currency=GBX amount=-0.06", "ORCH.L"),
    ] {
        assert_eq!(
            rows(&format!("2024-01-02 buy symbol=ORCH quantity=1 price=5 {row}"), "symbol"),
            [symbol],
            "{row}"
        );
    }
}

const BOUGHT_ABROAD: &str =
    "2024-01-02 buy symbol=ORCH quantity=10 price=150 price_currency=USD amount=-1205 fee=4 tax=1";

fn searches(records: &str) -> Vec<String> {
    trackers::import(Wealthfolio, &one(records, Wealthfolio).outputs).searches.into_iter().collect()
}

#[test]
fn without_an_isin_a_foreign_share_is_booked_in_its_own_currency_with_an_exchange() {
    let records = format!(
        "{BOUGHT_ABROAD}
        2024-02-02 split symbol=ORCH ratio=2
        2024-03-02 dividend symbol=ORCH amount=3.4 tax=0.6
        2024-04-02 sell symbol=ORCH quantity=2 price=100 price_currency=USD amount=178.2 fee=1.8
        2024-05-02 transfer_in symbol=ORCH quantity=1 price=90"
    );
    let written = one(&records, Wealthfolio);
    assert_eq!(
        columns(&written, "activityType,unitPrice,fee,tax,amount,currency"),
        [
            "BUY|150|5|1.25|1506.25|USD",
            "FX_EXCHANGE||||-1205|EUR",
            "FX_EXCHANGE||||1506.25|USD",
            "SPLIT||||2|USD",
            "DIVIDEND||||5|USD",
            "FX_EXCHANGE||||-5|USD",
            "FX_EXCHANGE||||4|EUR",
            "TAX||||0.6|EUR",
            "SELL|100|2||198|USD",
            "FX_EXCHANGE||||-198|USD",
            "FX_EXCHANGE||||178.2|EUR",
            "TRANSFER_IN|100||||USD"
        ]
    );
    let books = trackers::import(Wealthfolio, &written.outputs);
    assert!((books.cash["EUR"] + 1023.4).abs() < 1e-9 && books.cash["USD"] == 0.0, "{books:?}");
    assert_eq!(searches(&records), ["ORCH"]);
    assert!(remarks(&written).is_empty());
    assert!(written.summary.steps.iter().any(|step| step.contains("FX_EXCHANGE")));
}

#[test]
fn a_foreign_shares_rows_are_the_same_in_a_longer_or_a_later_export() {
    let dividend = "2024-03-02 dividend symbol=ORCH amount=4 price_currency=USD";
    let other = "2024-02-02 buy symbol=KILN quantity=1 price=10 price_currency=USD amount=-9";
    let all = |records: &[&str]| rows(&records.join("\n"), "activityType,symbol,amount,currency,comment");
    let whole = all(&[BOUGHT_ABROAD, other, dividend]);
    let later = "2024-04-02 deposit amount=1 currency=GBP
        2024-04-03 buy symbol=ORCH quantity=1 price=10 price_currency=USD amount=-7";
    assert_eq!(all(&[BOUGHT_ABROAD, other, dividend, later])[..9], whole);
    assert_eq!(all(&[other, dividend]), whole[3..]);
}

#[test]
fn a_foreign_dividend_without_an_earlier_rate_stays_as_it_is_with_a_warning() {
    for records in [
        "2023-12-02 dividend symbol=ORCH amount=4 price_currency=USD".to_owned(),
        format!("2023-12-02 dividend symbol=ORCH amount=4\n{BOUGHT_ABROAD}"),
    ] {
        let written = one(&records, Wealthfolio);
        assert_eq!(columns(&written, "amount,currency")[0], "4|EUR");
        assert_eq!(remarks(&written), ["warning target.security"]);
    }
}

#[test]
fn a_dividend_in_another_currency_names_the_exchange_of_its_shares() {
    let in_toronto = "2024-01-02 buy symbol=MAPL quantity=1 price=5 currency=CAD
        2024-03-02 dividend symbol=MAPL amount=4 currency=USD";
    assert_eq!(rows(in_toronto, "symbol,amount,currency"), ["MAPL|5|CAD", "MAPL.TO|4|USD"]);
    assert_eq!(searches(in_toronto), ["MAPL.TO"]);
    let in_pence = "2024-03-02 dividend symbol=MOSS isin=IE0000000010 quantity=10 price=20 price_currency=GBX amount=2.3";
    assert_eq!(searches(in_pence), ["MOSS.L"]);
}

#[test]
fn a_name_becomes_a_symbol_that_it_accepts() {
    let records = "
        2024-01-02 buy name=Fern_Fund_-_Acc. quantity=1 price=5
        2024-01-03 buy name=松 quantity=1 price=5
        2024-01-04 buy name=竹 quantity=1 price=5
        2024-01-05 buy symbol=OFN_4_1/4 isin=US0000000010 instrument=bond quantity=1 price=5";
    let symbols = rows(records, "symbol");
    assert_eq!([&symbols[0], &symbols[3]], ["FERN_FUND_ACC", "US0000000010"]);
    assert_ne!(symbols[1], symbols[2]);
}

#[test]
fn a_coin_that_is_mapped_for_ghostfolio_is_found_too() {
    let symbols = [("XBT".to_owned(), "BTCUSD".to_owned())].into_iter().collect();
    let records = "2024-01-02 buy symbol=XBT instrument=crypto quantity=1 price=5";
    assert_eq!(columns(&convert_mapped(&[records], &symbols, Wealthfolio), "symbol"), ["BTC-USD"]);
}

#[test]
fn only_a_sale_that_is_bought_back_exactly_is_marked_as_short() {
    let with_purchase_of = |quantity: u32| {
        let records = format!(
            "2024-01-02 sell symbol=A quantity=10 price=200
             2024-01-05 buy symbol=A quantity=4 price=190
             2024-01-06 buy symbol=A quantity={quantity} price=190"
        );
        let written = one(&records, Wealthfolio);
        assert_eq!(remarks(&written), ["note target.short"]);
        columns(&written, "subtype")
    };
    assert_eq!(with_purchase_of(6), ["POSITION_OPEN", "POSITION_CLOSE", "POSITION_CLOSE"]);
    assert_eq!(with_purchase_of(5), ["", "", ""]);
    assert_eq!(with_purchase_of(7), ["", "", ""]);
}

#[test]
fn a_reverse_split_without_a_proven_ratio_keeps_the_cost() {
    let records = "2024-01-02 buy symbol=A quantity=300 price=10\n2024-02-02 split symbol=A quantity=-200";
    assert_eq!(
        rows(records, "activityType,quantity,unitPrice")[1..],
        ["TRANSFER_OUT|200|", "TRANSFER_OUT|100|30", "TRANSFER_IN|100|30"]
    );
}

#[test]
fn both_legs_of_an_exchange_are_signed() {
    let written = one(
        "2024-01-02 exchange amount=-101 fee=1 + 2024-01-02 exchange amount=110 currency=USD",
        Wealthfolio,
    );
    assert_eq!(columns(&written, "activityType,amount"), ["FX_EXCHANGE|-100", "FEE|1", "FX_EXCHANGE|110"]);
    assert!(written.summary.steps.iter().any(|step| step.contains("FX_EXCHANGE")));
}
