use bxp_engine::ledger::Target::Activities;

use super::{activities, columns, convert, convert_mapped, findings};

const BOEING: &str = "2024-01-02 buy symbol=BA isin=US0970231058 quantity=1 price=250 currency=USD";
const ENERGY: &str = "schwab> 2024-01-02 buy symbol=DTE quantity=2 price=130 currency=USD";
const TELEKOM: &str = "revolut> 2024-01-03 buy symbol=DTE quantity=3 price=20";

fn mapped(files: &[&str], key: &str, ticker: &str) -> Vec<String> {
    let symbols = [(key.to_owned(), ticker.to_owned())].into_iter().collect();
    columns(&convert_mapped(files, &symbols, Activities), "symbol")
}

#[test]
fn two_isins_never_share_a_ticker() {
    let other = |currency: &str| {
        format!(
            "{BOEING}\n2024-01-03 buy symbol=BA isin=GB0002634946 quantity=10 price=11 currency={currency}"
        )
    };
    assert_eq!(activities(&other("GBX"), "symbol"), ["BA", "BA.L"]);
    assert_eq!(activities(&other("EUR"), "symbol,isin"), ["BA|US0970231058", "|GB0002634946"]);
    assert_eq!(convert(&[&other("EUR")], Activities).summary.holdings.len(), 2);
}

#[test]
fn one_isin_goes_by_its_latest_ticker() {
    let rows = "2024-01-02 buy symbol=FB isin=US30303M1027 quantity=1 price=1
        2024-02-02 buy symbol=META isin=US30303M1027 quantity=1 price=1
        2024-03-02 sell symbol=30303M102 quantity=1 price=1
        2024-04-02 dividend symbol=FB amount=1";
    assert_eq!(activities(rows, "symbol"), ["META"; 4].map(String::from));
}

#[test]
fn a_yield_after_a_symbol_makes_no_second_security() {
    let rows = "2024-01-02 buy symbol=912797ZZ1_5.3% quantity=1 price=1\n2024-02-02 sell symbol=912797ZZ1 quantity=1 price=1";
    assert!(convert(&[rows], Activities).summary.holdings.is_empty());
}

#[test]
fn a_ticker_never_lands_on_another_security() {
    assert_eq!(mapped(&[ENERGY, TELEKOM], "DTE", "DTE.DE"), ["DTE", "DTE.DE"]);
    assert_eq!(mapped(&[ENERGY], "DTE", "DTE.DE"), ["DTE"]);
    assert_eq!(mapped(&[ENERGY, TELEKOM], "DTE@revolut:EUR", "DTE.F"), ["DTE", "DTE.F"]);
    assert_eq!(mapped(&[ENERGY], "DTE@schwab:USD", "DTE.DE"), ["DTE.DE"]);
    assert_eq!(convert(&[TELEKOM], Activities).summary.unmapped[0].key, "DTE@revolut:EUR");
    assert_eq!(findings(&convert(&[ENERGY, TELEKOM], Activities)), ["warning activity.shared_ticker []"]);
}

#[test]
fn another_source_lends_its_isin_only_in_the_same_currency() {
    let isins = |currency: &str| {
        let other = format!("other> 2024-01-03 buy symbol=BA quantity=1 price=9 currency={currency}");
        columns(&convert(&[BOEING, &other], Activities), "isin")
    };
    assert_eq!(isins("USD"), ["US0970231058"; 2]);
    assert_eq!(isins("GBX"), ["US0970231058", ""]);
}

#[test]
fn decomposed_text_is_the_same_as_composed() {
    let records = |letter: &str| {
        format!(
            "2024-01-02 buy name=Caf{letter} quantity=1 price=5 id={letter}1 note={letter} account={letter}"
        )
    };
    let [composed, decomposed] = ["\u{e9}", "e\u{301}"].map(records);
    assert_eq!(activities(&decomposed, "name,note,id"), ["Caf\u{e9}|\u{e9}|\u{e9}1-x0507cc6f"]);
    assert_eq!(
        convert(&[&composed, &decomposed], Activities).outputs,
        convert(&[&composed], Activities).outputs
    );
    assert_eq!(mapped(&[&composed], "Cafe\u{301}", "CAFE.PA"), ["CAFE.PA"]);
    assert_eq!(mapped(&[&decomposed], "Cafe\u{301}", "CAFE.PA"), ["CAFE.PA"]);
}
