//! Each tracker's importer, as its documentation and source describe it. They refuse what the tracker would
//! refuse or misread, book the rest, and share no code with the writers.

use std::collections::{BTreeMap, HashMap, HashSet};

use bxp_engine::ledger::{Output, Target};
use regex::Regex;

pub type Sums = BTreeMap<String, f64>;

#[derive(Debug, Default)]
pub struct Books {
    pub cash: Sums,
    pub holdings: Sums,
}

impl Books {
    fn pay(&mut self, currency: &str, change: f64) {
        *self.cash.entry(currency.to_owned()).or_default() += change;
    }

    fn holding(&mut self, security: &str) -> &mut f64 {
        assert!(!security.is_empty(), "shares of no security");
        self.holdings.entry(security.to_owned()).or_default()
    }
}

#[derive(Debug)]
pub struct Row {
    cells: HashMap<String, String>,
    mark: char,
}

impl Row {
    pub fn text(&self, column: &str) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Empty is 0. Grouping, exponents and the other decimal mark are refused.
    pub fn signed(&self, column: &str) -> f64 {
        let text = self.text(column);
        let plain =
            text.trim_start_matches('-').chars().all(|digit| digit.is_ascii_digit() || digit == self.mark);
        assert!(plain, "{column} is no plain number: {self:?}");
        if text.is_empty() { 0.0 } else { text.replace(',', ".").parse().unwrap() }
    }

    pub fn number(&self, column: &str) -> f64 {
        assert!(!self.text(column).starts_with('-'), "the sign of {column} would be dropped: {self:?}");
        self.signed(column)
    }

    fn require(&self, holds: bool, rule: &str) {
        assert!(holds, "{rule}: {self:?}");
    }
}

pub fn rows(output: &Output, german: bool) -> Vec<Row> {
    let (delimiter, mark) = if german { (b';', ',') } else { (b',', '.') };
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).from_reader(std::io::Cursor::new(output.bytes()));
    let rows: Vec<_> = reader.deserialize().map(|cells| Row { cells: cells.unwrap(), mark }).collect();
    assert_eq!(rows.len() as u64, output.rows);
    for row in &rows {
        let is_formula =
            |cell: &String| cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
        row.require(!row.cells.values().any(is_formula), "a spreadsheet would run a cell");
    }
    rows
}

fn pattern(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u)^(?:{pattern})$")).unwrap()
}

const DAY: &str = r"\d{4}-\d\d-\d\d";

fn is_iso_currency(code: &str) -> bool {
    code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_uppercase()) && code != "GBX"
}

pub fn import(target: Target, outputs: &[Output]) -> Books {
    let mut books = Books::default();
    match target {
        Target::Wealthfolio => wealthfolio(&rows(&outputs[0], false), &mut books),
        Target::Ghostfolio => ghostfolio(&rows(&outputs[0], false), &mut books),
        Target::Brychtapp => brychtapp(&rows(&outputs[0], false), &mut books),
        Target::Activities => activities(&rows(&outputs[0], false), &mut books),
        Target::PortfolioPerformance | Target::PortfolioPerformanceDe => {
            for (index, output) in outputs.iter().enumerate() {
                portfolio_performance(
                    output,
                    target == Target::PortfolioPerformanceDe,
                    index > 0,
                    &mut books,
                );
            }
        }
    }
    books
}

fn wealthfolio(rows: &[Row], books: &mut Books) {
    let date = pattern(&format!(r"{DAY}(T\d\d:\d\d:\d\d)?"));
    let mut seen = HashSet::new();
    let mut positions = HashMap::<(&str, &str), f64>::new();
    for row in rows {
        let [quantity, price, fee, amount] =
            ["quantity", "unitPrice", "fee", "amount"].map(|name| row.number(name));
        let (kind, symbol, currency) = (row.text("activityType"), row.text("symbol"), row.text("currency"));
        row.require(date.is_match(row.text("date")), "only an ISO date is read right");
        row.require(is_iso_currency(currency), "a row needs a currency, and pounds for pence");
        row.require(row.text("fxRate").is_empty(), "a rate would move the cash to the account's currency");
        row.require(seen.insert(row.text("comment")), "a comment must be unique");
        let position = positions.entry((row.text("account"), symbol)).or_default();
        let (cash, shares) = match (kind, row.text("subtype")) {
            ("BUY" | "SELL", "") => {
                let sign = if kind == "BUY" { 1.0 } else { -1.0 };
                row.require(quantity > 0.0 && price > 0.0, "a trade needs a quantity and a price above 0");
                let old_version = quantity * price + sign * fee;
                row.require(
                    (old_version - amount).abs() < 0.0051,
                    "old and new versions would book other cash",
                );
                (-sign * amount, sign * quantity)
            }
            ("INTEREST", "STAKING_REWARD") => {
                row.require(
                    quantity > 0.0 && amount > 0.0,
                    "a staking reward needs a quantity and an amount",
                );
                (0.0, quantity)
            }
            ("TRANSFER_IN", "") if quantity > 0.0 => (0.0, quantity),
            ("TRANSFER_OUT", "") if quantity > 0.0 => (0.0, -quantity),
            ("SPLIT", "") => {
                row.require(amount > 0.0 && !symbol.is_empty(), "a split needs a symbol and a ratio");
                (0.0, *position * (amount - 1.0))
            }
            cash_kind => {
                row.require(amount > 0.0, "a cash row needs an amount");
                row.require(fee == 0.0 && quantity == 0.0 && price == 0.0, "a cash row has only an amount");
                row.require(symbol.is_empty() != (kind == "DIVIDEND"), "only a dividend names its asset");
                match cash_kind {
                    ("DIVIDEND" | "INTEREST" | "DEPOSIT" | "TRANSFER_IN", "") => (amount, 0.0),
                    ("CREDIT", "" | "BONUS" | "REBATE" | "REFUND") => (amount, 0.0),
                    ("WITHDRAWAL" | "FEE" | "TAX" | "TRANSFER_OUT", "") => (-amount, 0.0),
                    _ => panic!("unknown type: {row:?}"),
                }
            }
        };
        books.pay(currency, cash);
        if shares != 0.0 {
            *position += shares;
            *books.holding(symbol) += shares;
        }
    }
}

fn ghostfolio(rows: &[Row], books: &mut Books) {
    // A zone after a `T` makes its CSV reader hand over an object, which it refuses.
    let date = pattern(&format!(r"{DAY}(T\d\d:\d\d:\d\d)?"));
    let mut seen = HashSet::new();
    for row in rows {
        let [quantity, price, fee] = ["Quantity", "Price", "Fee"].map(|name| {
            row.require(!row.text(name).is_empty(), "an empty number is refused");
            row.number(name)
        });
        let (code, currency, note) = (row.text("Code"), row.text("Currency"), row.text("Note"));
        row.require(date.is_match(row.text("Date")) && row.text("Date") > "1971", "the date is refused");
        row.require(is_iso_currency(currency) || currency == "GBp", "the currency is refused");
        row.require(!code.is_empty() && !code.ends_with("-USD"), "the symbol is refused");
        row.require(["YAHOO", "MANUAL"].contains(&row.text("DataSource")), "the data source is refused");
        row.require(seen.insert(note) && note.parse::<f64>().is_err(), "a note must be unique text");
        match row.text("Action") {
            "buy" => *books.holding(code) += quantity,
            "sell" => *books.holding(code) -= quantity,
            "dividend" | "interest" => books.pay(currency, quantity * price - fee),
            "fee" => {
                row.require(quantity == 0.0 && price == 0.0 && fee > 0.0, "a fee's sum belongs under Fee");
                books.pay(currency, -fee);
            }
            _ => panic!("unknown type: {row:?}"),
        }
    }
}

const GERMAN: [(&str, &str); 28] = [
    ("Datum", "Date"),
    ("Uhrzeit", "Time"),
    ("Typ", "Type"),
    ("Wert", "Value"),
    ("Buchungswährung", "Transaction Currency"),
    ("Stück", "Shares"),
    ("Gebühren", "Fees"),
    ("Steuern", "Taxes"),
    ("ISIN", "ISIN"),
    ("Ticker-Symbol", "Ticker Symbol"),
    ("Wertpapiername", "Security Name"),
    ("Bruttobetrag", "Gross Amount"),
    ("Währung Bruttobetrag", "Currency Gross Amount"),
    ("Wechselkurs", "Exchange Rate"),
    ("Notiz", "Note"),
    ("Konto", "Cash Account"),
    ("Depot", "Securities Account"),
    ("Kauf", "Buy"),
    ("Verkauf", "Sell"),
    ("Einlage", "Deposit"),
    ("Entnahme", "Withdrawal"),
    ("Dividende", "Dividend"),
    ("Zinsen", "Interest"),
    ("Zinsbelastung", "Interest Charge"),
    ("Gebührenerstattung", "Fees Refund"),
    ("Steuerrückerstattung", "Tax Refund"),
    ("Einlieferung", "Delivery (Inbound)"),
    ("Auslieferung", "Delivery (Outbound)"),
];

fn in_english(german: &str) -> String {
    GERMAN
        .iter()
        .find(|(word, _)| *word == german)
        .unwrap_or_else(|| panic!("{german} is not German"))
        .1
        .to_owned()
}

fn portfolio_performance(output: &Output, german: bool, is_portfolio_file: bool, books: &mut Books) {
    let (day, time) = (pattern(DAY), pattern(r"(\d\d:\d\d)?"));
    let mut account_currencies = HashMap::new();
    for mut row in rows(output, german) {
        if german {
            row.cells = row.cells.into_iter().map(|(header, cell)| (in_english(&header), cell)).collect();
            row.cells.insert("Type".into(), in_english(row.text("Type")));
        }
        let [value, fees, taxes, gross] = ["Value", "Fees", "Taxes", "Gross Amount"].map(|name| {
            let cents = row.number(name) * 100.0;
            row.require((cents - cents.round()).abs() < 1e-4, "money would be rounded");
            row.number(name)
        });
        let (kind, currency, shares) =
            (row.text("Type"), row.text("Transaction Currency"), row.number("Shares"));
        let names = ["Ticker Symbol", "ISIN", "Security Name"].map(|name| row.text(name));
        let security = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
        row.require(day.is_match(row.text("Date")) && time.is_match(row.text("Time")), "the date is misread");
        row.require(
            is_iso_currency(currency) && !row.text("Value").is_empty(),
            "a row needs a value and a currency",
        );
        row.require(
            kind.starts_with("Delivery") == is_portfolio_file,
            "the type is of the other kind of import",
        );
        if !is_portfolio_file {
            let own =
                account_currencies.entry(row.text("Cash Account").to_owned()).or_insert(currency.to_owned());
            row.require(
                own == currency && value > 0.0,
                "the cash account has another currency, or nothing moves",
            );
        }
        let (cash, direction) = match kind {
            "Buy" => (-value, 1.0),
            "Sell" => (value, -1.0),
            "Delivery (Inbound)" => (0.0, 1.0),
            "Delivery (Outbound)" => (0.0, -1.0),
            "Dividend" | "Deposit" | "Interest" | "Fees Refund" | "Tax Refund" => (value, 0.0),
            "Withdrawal" | "Interest Charge" | "Fees" | "Taxes" => (-value, 0.0),
            _ => panic!("unknown type: {row:?}"),
        };
        let takes_charges = direction != 0.0 || kind == "Dividend";
        row.require(!takes_charges || !security.is_empty(), "the row needs a security");
        row.require(
            takes_charges || fees == 0.0 && (taxes == 0.0 || kind == "Interest"),
            "charges would be ignored",
        );
        let implied = if direction > 0.0 { value - fees - taxes } else { value + fees + taxes };
        row.require(implied >= 0.0, "fees and taxes are too high for the value");
        if !row.text("Exchange Rate").is_empty() {
            row.require(
                !["", currency].contains(&row.text("Currency Gross Amount")),
                "the rate needs its currency",
            );
            row.require(
                (gross * row.number("Exchange Rate") - implied).abs() < 0.005,
                "the gross value disagrees",
            );
        }
        books.pay(currency, cash);
        if direction != 0.0 {
            row.require(shares >= 1e-8, "the row needs shares");
            *books.holding(security) += direction * shares;
        }
    }
}

fn brychtapp(rows: &[Row], books: &mut Books) {
    let day = pattern(DAY);
    for row in rows {
        let currency = row.text("currency");
        row.require(day.is_match(row.text("date")), "the date has no time");
        row.require(
            row.number("quantity") > 0.0 && row.number("price") > 0.0,
            "a trade needs a quantity and a price",
        );
        row.require(
            row.number("fees") >= 0.0 && (is_iso_currency(currency) || currency == "GBp"),
            "pence are GBp",
        );
        *books.holding(row.text("ticker")) += match row.text("type") {
            "BUY" => row.number("quantity"),
            "SELL" => -row.number("quantity"),
            _ => panic!("unknown type: {row:?}"),
        };
    }
}

fn activities(rows: &[Row], books: &mut Books) {
    let mut seen = HashSet::new();
    for row in rows {
        row.require(seen.insert(row.text("id")), "an id must be unique");
        books.pay(row.text("currency"), row.signed("amount"));
        let security =
            ["symbol", "isin", "name"].map(|name| row.text(name)).into_iter().find(|name| !name.is_empty());
        match row.text("type") {
            "buy" | "transfer_in" | "reward" | "split" => {
                *books.holding(security.unwrap()) += row.signed("quantity")
            }
            "sell" | "transfer_out" => *books.holding(security.unwrap()) -= row.number("quantity"),
            _ => {}
        }
    }
}
