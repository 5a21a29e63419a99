use std::collections::HashSet;

use bxp_engine::ledger::Output;
use serde_json::Value;

use super::{Books, DAY, Row, is_iso_currency, pattern};

/// The CSV's columns, and the JSON's names for them.
const FIELDS: [(&str, &str); 9] = [
    ("Date", "date"),
    ("Action", "type"),
    ("Code", "symbol"),
    ("DataSource", "dataSource"),
    ("Currency", "currency"),
    ("Quantity", "quantity"),
    ("Price", "unitPrice"),
    ("Fee", "fee"),
    ("Note", "comment"),
];

fn knows(currency: &str) -> bool {
    let is_unknown = ["CNH", "HRK", "LTL", "LVL", "XCG", "ZWG"].contains(&currency);
    is_iso_currency(currency) && !is_unknown || currency == "GBp"
}

/// The cash is what it shows as income, less its fees.
pub fn import_csv(rows: &[Row], books: &mut Books) {
    for row in rows {
        row.require(!["TRUE", "true", "FALSE", "false"].contains(&row.text("Code")), "the symbol is no text");
    }
    book(rows, books);
}

/// The cash is the last balance of each account. A file without an activity is not imported.
pub fn import_json(output: &Output, books: &mut Books) {
    let file: Value = serde_json::from_slice(&output.bytes()).unwrap();
    let all = |name: &str| file[name].as_array().unwrap().iter();
    let uuid = pattern(r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}|GF_\w*");
    let row = |activity: &Value| {
        assert!(
            all("accounts").any(|account| account["id"] == activity["accountId"]),
            "no account: {activity}"
        );
        let profile = all("assetProfiles").find(|profile| profile["symbol"] == activity["symbol"]);
        assert_eq!(profile.is_some(), activity["dataSource"] == "MANUAL", "{activity}");
        assert!(profile.is_none() || uuid.is_match(activity["symbol"].as_str().unwrap()), "{activity}");
        let cells = FIELDS.map(|(column, name)| {
            let value =
                profile.filter(|_| name == "symbol").map_or(&activity[name], |profile| &profile["name"]);
            let number = || value.as_f64().unwrap().to_string();
            (column.to_owned(), value.as_str().map_or_else(number, str::to_owned))
        });
        Row { cells: cells.into(), mark: '.' }
    };
    let rows: Vec<_> = all("activities").map(row).collect();
    assert_eq!(rows.len() as u64, output.rows);
    book(&rows, books);
    books.cash.clear();
    if rows.is_empty() {
        return;
    }
    for account in all("accounts") {
        let currency = account["currency"].as_str().unwrap();
        assert!(knows(currency) && account["platformId"].is_null(), "{account}");
        let last = account["balances"].as_array().unwrap().last();
        books.pay(currency, last.map_or(0.0, |balance| balance["value"].as_f64().unwrap()));
    }
}

fn book(rows: &[Row], books: &mut Books) {
    // A zone after a `T` makes its CSV reader hand over an object, which it refuses.
    let date = pattern(&format!(r"{DAY}(T\d\d:\d\d:\d\d)?"));
    let mut seen = HashSet::new();
    // Rows with one time come in the order of their random ids, and so may well come backwards.
    for row in
        rows.chunk_by(|one, next| one.text("Date") == next.text("Date")).flat_map(|tied| tied.iter().rev())
    {
        let [quantity, price, fee] = ["Quantity", "Price", "Fee"].map(|name| {
            row.require(!row.text(name).is_empty() && row.number(name) < 9e15, "the number is refused");
            row.number(name)
        });
        let (code, currency, note) = (row.text("Code"), row.text("Currency"), row.text("Note"));
        row.require(date.is_match(row.text("Date")) && row.text("Date") > "1971", "the date is refused");
        row.require(knows(currency), "the currency is refused");
        row.require(!code.is_empty() && !code.ends_with("-USD"), "the symbol is refused");
        let is_known = match row.text("DataSource") {
            "YAHOO" => !code.contains([' ', '_']),
            source => source == "MANUAL",
        };
        row.require(is_known, "the data source does not have it");
        row.require(seen.insert(note) && note.parse::<f64>().is_err(), "a note must be unique text");
        match row.text("Action").to_lowercase().as_str() {
            "buy" => books.trade(code, quantity, quantity * price),
            "sell" => books.trade(code, -quantity, quantity * price),
            "dividend" | "interest" => books.pay(currency, quantity * price - fee),
            "fee" => {
                row.require(quantity == 0.0 && price == 0.0, "a fee's sum belongs under Fee");
                books.pay(currency, -fee);
            }
            _ => panic!("unknown type: {row:?}"),
        }
    }
}
