use std::collections::{HashMap, HashSet};

use super::{Books, DAY, Row, is_iso_currency, pattern};

pub fn import(rows: &[Row], books: &mut Books) {
    let date = pattern(&format!(r"{DAY}(T\d\d:\d\d:\d\d)?"));
    let accepted = pattern(r"(\w+([.-]\w+){0,2})?");
    let mut seen = HashSet::new();
    let mut positions = HashMap::<(&str, &str), f64>::new();
    for row in rows {
        let (symbol, currency) = (row.text("symbol"), row.text("currency"));
        row.require(date.is_match(row.text("date")), "only an ISO date is read right");
        row.require(is_iso_currency(currency), "a row needs a currency, and pounds for pence");
        row.require(accepted.is_match(symbol), "the symbol holds up the mapping step");
        row.require(seen.insert(row.text("comment")), "a comment must be unique");
        let position = positions.entry((row.text("account"), symbol)).or_default();
        let (cash, shares) = effect(row, *position);
        row.require(row.text("fxRate").is_empty(), "a rate moves the cash to the account's currency");
        books.pay(currency, cash);
        books.searches.extend((!symbol.is_empty()).then(|| search(row)));
        if shares != 0.0 {
            *position += shares;
            *books.holding(symbol) += shares;
        }
    }
}

/// A bare ticker is first tried on the main exchange of the row's currency, whatever assets it already has.
fn search(row: &Row) -> String {
    let symbol = row.text("symbol");
    let is_bare =
        row.text("instrumentType") == "EQUITY" && !symbol.contains('.') && symbol != row.text("isin");
    let exchanges = [("EUR", ".DE"), ("GBP", ".L"), ("CAD", ".TO"), ("CHF", ".SW"), ("PLN", ".WA")];
    let exchange = exchanges.into_iter().find(|(currency, _)| is_bare && *currency == row.text("currency"));
    [symbol, exchange.map_or("", |(_, suffix)| suffix)].concat()
}

/// The change of cash and of the holding.
fn effect(row: &Row, held: f64) -> (f64, f64) {
    let (kind, subtype) = (row.text("activityType"), row.text("subtype"));
    if kind == "FX_EXCHANGE" {
        return (row.signed("amount"), 0.0);
    }
    let [quantity, price, fee, tax, amount] =
        ["quantity", "unitPrice", "fee", "tax", "amount"].map(|name| row.number(name));
    match (kind, subtype) {
        ("BUY" | "SELL", _) => trade(row, held),
        ("ADJUSTMENT", "OPTION_EXPIRY") => (0.0, if held < 0.0 { quantity } else { -quantity }),
        ("INTEREST", "STAKING_REWARD") => {
            row.require(quantity > 0.0 && amount > 0.0, "a staking reward needs a quantity and an amount");
            (0.0, quantity)
        }
        ("TRANSFER_IN", "") if quantity > 0.0 => (0.0, quantity),
        ("TRANSFER_OUT", "") if quantity > 0.0 => (0.0, -quantity),
        ("SPLIT", "") => {
            row.require(amount > 0.0 && !row.text("symbol").is_empty(), "a split needs a symbol and a ratio");
            (0.0, held * (amount - 1.0))
        }
        _ => {
            row.require(amount > 0.0, "a cash row needs an amount");
            row.require(
                fee + tax + quantity + price == 0.0,
                "versions disagree on more than a cash row's amount",
            );
            row.require(
                row.text("symbol").is_empty() != (kind == "DIVIDEND"),
                "only a dividend names its asset",
            );
            match (kind, subtype) {
                ("DIVIDEND" | "INTEREST" | "DEPOSIT" | "TRANSFER_IN", "") => (amount, 0.0),
                ("CREDIT", "" | "BONUS" | "REBATE" | "REFUND") => (amount, 0.0),
                ("WITHDRAWAL" | "FEE" | "TAX" | "TRANSFER_OUT", "") => (-amount, 0.0),
                _ => panic!("unknown type: {row:?}"),
            }
        }
    }
}

fn trade(row: &Row, held: f64) -> (f64, f64) {
    let [quantity, price, fee, tax, amount] =
        ["quantity", "unitPrice", "fee", "tax", "amount"].map(|name| row.number(name));
    let sign = if row.text("activityType") == "BUY" { 1.0 } else { -1.0 };
    row.require(quantity > 0.0 && price > 0.0, "a trade needs a quantity and a price above 0");
    let gross = match row.text("instrumentType") {
        "OPTION" => quantity * price * 100.0,
        "BOND" if amount > 0.0 => amount,
        _ => quantity * price,
    };
    // From version 3.8 on, an amount is the final cash.
    let cash = gross + sign * (fee + tax);
    row.require(
        amount == 0.0 || (cash - amount).abs() < 0.0051,
        "old and new versions would book other cash",
    );
    match (sign > 0.0, row.text("subtype")) {
        (true, "POSITION_CLOSE") => row.require(quantity <= -held + 1e-9, "it covers more than is short"),
        (false, "POSITION_OPEN") => row.require(held <= 1e-9, "a short sale of what is held is skipped"),
        (_, subtype) => row.require(subtype.is_empty(), "the subtype is not known"),
    }
    (-sign * if amount > 0.0 { amount } else { cash }, sign * quantity)
}
