use bxp_engine::ledger::Target::Activities;

use super::{activities, columns, convert, findings};

#[test]
fn a_missing_price_amount_or_rate_is_derived() {
    let records = "
        2024-01-02 buy symbol=A quantity=10 price=150 fee=-5
        2024-01-03 sell symbol=A quantity=-4 amount=595 fee=3 tax=2
        2024-01-04 buy symbol=A quantity=2 price=100 price_currency=USD amount=-161 fee=1
        2024-01-05 buy symbol=A quantity=2 price=100 price_currency=USD fx_rate=0.9";
    assert_eq!(
        activities(records, "quantity,price,fx_rate,fee,amount"),
        ["10|150||5|-1505", "4|150||3|595", "2|100|0.8|1|-161", "2|100|0.9||-180"]
    );
}

#[test]
fn pence_become_pounds() {
    let records = "
        2024-01-02 buy symbol=A quantity=100 price=425 price_currency=GBX currency=GBP
        2024-01-03 buy symbol=A quantity=100 price=425 price_currency=GBp fx_rate=0.012
        2024-01-04 buy symbol=A quantity=10 price=425 fee=100 currency=GBX";
    assert_eq!(
        activities(records, "price,price_currency,fx_rate,amount,currency"),
        ["4.25|GBP||-425|GBP", "4.25|GBP|1.2|-510|EUR", "4.25|GBP||-43.5|GBP"]
    );
}

#[test]
fn a_row_that_cannot_be_read_is_left_out_with_a_warning() {
    for (record, code) in [
        ("02/01/2024 deposit amount=5", "unreadable"),
        ("1970-01-01 deposit amount=5", "unreadable"),
        ("2024-01-02 gift amount=5", "unreadable"),
        ("2024-01-02 deposit amount=five", "unreadable"),
        ("2024-01-02 deposit amount=1e20", "unreadable"),
        ("2024-01-02 deposit amount=5 currency=CAN", "unreadable"),
        ("2024-01-02 deposit", "incomplete"),
        ("2024-01-02 buy symbol=A quantity=1 amount=! price=5", "failed"),
        ("2024-01-02 buy symbol=A quantity=1 amount=-5 fee=!", "failed"),
        ("2024-01-02 buy quantity=1 price=5", "incomplete"),
        ("2024-01-02 buy symbol=A price=5", "incomplete"),
        ("2024-01-02 buy symbol=A quantity=1", "incomplete"),
        ("2024-01-02 buy symbol=A quantity=1 price=5 price_currency=USD", "incomplete"),
        ("2024-01-02 buy symbol=A quantity=1 amount=5", "wrong_sign"),
        ("2024-01-02 buy symbol=A quantity=1e16 price=1e16", "too_large"),
        ("2024-01-02 transfer_in symbol=A quantity=1 fee=x", "unreadable"),
    ] {
        let written = convert(&[record], Activities);
        assert_eq!(findings(&written), [format!("warning activity.{code} [1]")], "{record}");
        assert_eq!(written.outputs[0].rows, 0, "{record}");
    }
}

#[test]
fn the_sign_of_the_amount_makes_a_reversal() {
    let records = "
        2024-01-02 dividend symbol=A amount=-85 tax=15
        2024-01-03 buy symbol=A quantity=-10 price=150 fee=5 amount=1505
        2024-01-04 sell symbol=A quantity=10 amount=-1495
        2024-01-05 withdrawal amount=20
        2024-01-06 deposit amount=-20";
    let written = convert(&[records], Activities);
    assert_eq!(
        columns(&written, "type,tax,amount"),
        ["dividend|-15|-85", "sell||1505", "buy||-1495", "deposit||20", "withdrawal||-20"]
    );
    assert_eq!(findings(&written), [1, 2, 3, 4].map(|line| format!("note activity.reversal [{line}]")));
}

#[test]
fn coins_that_are_paid_move_holdings_and_no_cash() {
    let of_coins = |record: &str| {
        activities(&format!("2024-01-02 {record} instrument=crypto"), "type,symbol,quantity,amount,currency")
    };
    let swap = "buy symbol=ETH quantity=10 amount=-0.6 currency=BTC";
    assert_eq!(of_coins(swap), ["transfer_out|BTC|0.6|0|", "transfer_in|ETH|10|0|"]);
    assert_eq!(
        of_coins(&format!("{swap} price=2000 price_currency=USD")),
        ["sell|BTC|0.6|20000|USD", "buy|ETH|10|-20000|USD"]
    );
    assert_eq!(
        of_coins("sell symbol=BTC quantity=0.5 amount=100 currency=USDT"),
        ["sell|BTC|0.5|100|USD", "buy|USDT|100|-100|USD"]
    );
    assert_eq!(
        of_coins("buy symbol=CZK quantity=5600 amount=-0.004 currency=BTC"),
        ["sell|BTC|0.004|5600|CZK"]
    );
    assert_eq!(
        of_coins("buy symbol=USD quantity=11 amount=-10"),
        ["exchange|||-10|EUR", "exchange|||11|USD"]
    );
    assert_eq!(of_coins("fee amount=-0.1 currency=BNB"), ["transfer_out|BNB|0.1|0|"]);
    assert_eq!(of_coins("interest amount=2 currency=MNT"), ["reward|MNT|2|0|"]);
}

#[test]
fn a_transfer_has_a_value_but_only_its_fee_is_cash() {
    let records = "2024-01-02 transfer_out symbol=A quantity=4 amount=100 fee=2";
    assert_eq!(activities(records, "type,price,amount"), ["transfer_out|25|0", "fee||-2"]);
}

#[test]
fn a_fee_in_the_coin_that_is_sold_for_money_is_valued_at_the_trade() {
    let record = "2024-01-02 buy symbol=EUR quantity=990 amount=-1 fee=0.01 currency=ETH instrument=crypto";
    assert_eq!(activities(record, "type,symbol,quantity,price,fee,amount"), ["sell|ETH|1|1000|10|990"]);
}

#[test]
fn large_figures_keep_every_digit_through_records_files_and_splits() {
    let files = [
        "2024-01-02 buy symbol=A quantity=99999999999999999.5 amount=-9223372.036854775807
         2024-01-03 deposit amount=9223372.036854775808
         2024-01-04 withdrawal amount=-9223371",
        "2024-01-05 buy symbol=B quantity=6000000 amount=-12345678901.25 fee=10000000
         2024-01-06 split symbol=B ratio=3",
    ];
    assert_eq!(
        columns(&convert(&files, Activities), "quantity,fee,amount"),
        [
            "99999999999999999.5||-9223372.036854775807",
            "||9223372.036854775808",
            "||-9223371",
            "6000000|10000000|-12345678901.25",
            "12000000||0"
        ]
    );
}

#[test]
fn a_market_quote_is_for_a_hundred_of_a_bond_and_for_one_share_of_an_option() {
    let records = "
        2024-01-02 buy symbol=A quantity=2 market_quote=3
        2024-01-03 buy symbol=B instrument=option quantity=2 market_quote=3
        2024-01-04 buy symbol=C instrument=bond quantity=1000 market_quote=98.5
        2024-01-05 buy name=D quantity=2 market_quote=3 fee=4 amount=-604
        2024-01-06 sell name=E quantity=1000 market_quote=98.5 amount=985
        2024-01-07 buy name=F quantity=100 market_quote=425 price_currency=GBX currency=GBP amount=-425";
    assert_eq!(
        activities(records, "instrument,price,amount"),
        ["|3|-6", "option|300|-600", "bond|0.985|-985", "option|300|-604", "bond|0.985|985", "|4.25|-425"]
    );
    let contract = "2024-01-02 buy symbol=A240621C00100000 quantity=2 market_quote=1.5";
    assert_eq!(activities(contract, "instrument,amount"), ["option|-300"]);
    let under_its_ticker =
        convert(&["2024-01-02 buy symbol=A quantity=2 market_quote=3 amount=-600"], Activities);
    assert_eq!(findings(&under_its_ticker), ["warning activity.cost_mismatch [1]"]);
}

#[test]
fn a_foreign_quote_is_used_only_if_the_row_shows_how_much_it_is_for() {
    let bond = "2024-01-02 buy quantity=1000 market_quote=98 price_currency=USD amount=-882";
    for (more, booked) in [
        ("name=A", "0.882|EUR|"),
        ("symbol=A", "0.882|EUR|"),
        ("name=A fx_rate=0.9", "0.98|USD|0.9"),
        ("name=A instrument=bond", "0.98|USD|0.9"),
    ] {
        assert_eq!(activities(&format!("{bond} {more}"), "price,price_currency,fx_rate"), [booked], "{more}");
    }
}
