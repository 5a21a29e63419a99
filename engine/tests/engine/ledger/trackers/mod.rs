//! Each tracker's importer, as running it showed it to be. They refuse what the tracker would refuse or misread,
//! book the rest, and share no code with the writers.

mod ghostfolio;
mod portfolio_performance;
mod wealthfolio;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use bxp_engine::ledger::{Output, Target};
use regex::Regex;

pub type Sums = BTreeMap<String, f64>;

#[derive(Debug, Default)]
pub struct Books {
    pub cash: Sums,
    pub holdings: Sums,
    /// What each holding cost, where the tracker's way of working that out matters.
    pub costs: Sums,
    /// What it looks up at Yahoo, where that is not just the symbol.
    pub searches: BTreeSet<String>,
}

impl Books {
    fn pay(&mut self, currency: &str, change: f64) {
        *self.cash.entry(currency.to_owned()).or_default() += change;
    }

    /// At the average cost: shares that go take their part of it with them, whatever they fetch.
    fn trade(&mut self, security: &str, shares: f64, value: f64) {
        let held = *self.holding(security);
        let cost = self.costs.entry(security.to_owned()).or_default();
        *cost += if shares > 0.0 || held <= 0.0 { value } else { *cost * shares / held };
        *self.holding(security) += shares;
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

/// The real programs check the journals and the OFX files, in `tests/ledgers`.
pub fn modelled() -> impl Iterator<Item = Target> {
    use Target::{Actual, Beancount, Hledger, Ynab};
    Target::ALL.iter().copied().filter(|target| !matches!(target, Hledger | Beancount | Actual | Ynab))
}

pub fn import(target: Target, outputs: &[Output]) -> Books {
    let mut books = Books::default();
    match target.name().split_once("portfolio-performance") {
        Some((_, language)) => portfolio_performance::import(outputs, language, &mut books),
        None => match target {
            Target::Wealthfolio => wealthfolio::import(&rows(&outputs[0], false), &mut books),
            Target::Ghostfolio => ghostfolio::import_csv(&rows(&outputs[0], false), &mut books),
            Target::GhostfolioJson => ghostfolio::import_json(&outputs[0], &mut books),
            Target::Brychtapp => brychtapp(&rows(&outputs[0], false), &mut books),
            Target::Activities => activities(&rows(&outputs[0], false), &mut books),
            _ => panic!("{target} has no importer here"),
        },
    }
    books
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
