use std::collections::HashMap;
use std::sync::LazyLock;

use bxp_engine::ledger::Output;
use regex::Regex;

use super::{Books, DAY, Row, is_iso_currency, pattern, rows};

/// By the end of the target's name: the headers, and then the types.
const LANGUAGES: [(&str, &str); 6] = [
    (
        "",
        "Date|Time|Type|Value|Transaction Currency|Shares|Fees|Taxes|ISIN|Ticker Symbol|Security Name|\
         Gross Amount|Currency Gross Amount|Exchange Rate|Cash Account|Offset Account|Securities Account|\
         Note|Currency|Buy|Sell|Dividend|Transfer (Outbound)|Deposit|Withdrawal|Interest|Interest Charge|\
         Fees Refund|Fees|Tax Refund|Taxes|Delivery (Inbound)|Delivery (Outbound)",
    ),
    (
        "-de",
        "Datum|Uhrzeit|Typ|Wert|Buchungswährung|Stück|Gebühren|Steuern|ISIN|Ticker-Symbol|Wertpapiername|\
         Bruttobetrag|Währung Bruttobetrag|Wechselkurs|Konto|Gegenkonto|Depot|Notiz|Währung|Kauf|Verkauf|\
         Dividende|Umbuchung (Ausgang)|Einlage|Entnahme|Zinsen|Zinsbelastung|Gebührenerstattung|Gebühren|\
         Steuerrückerstattung|Steuern|Einlieferung|Auslieferung",
    ),
    (
        "-es",
        "Fecha|Hora|Tipo|Valor|Divisa de la transacción|Cantidad|Comisiones|Impuestos|ISIN|\
         Símbolo del ticker|Nombre del valor|Valor bruto|Divisa del importe bruto|Tipo de cambio|Cuenta|\
         Cuenta de contrapartida|Cuenta de valores|Nota|Divisa|Compra|Venta|Dividendo|\
         Transferencia (salida)|Depósito|Retirada|Intereses|Cargo por intereses|Reembolso de comisiones|\
         Comisiones|Devolución de impuestos|Impuestos|Entrega (entrante)|Entrega (saliente)",
    ),
    (
        "-fr",
        "Date|Heure|Type|Valeur|Devise de l'opération|Parts|Frais|Impôts / Taxes|ISIN|Symbole boursier|\
         Nom du titre|Montant brut|Montant brut en devise|Taux de change|Compte espèces|\
         Compte de compensation|Compte-titres|Note|Devise|Achat|Vente|Dividendes|Transfert (Sortant)|\
         Dépôt|Retrait|Intérêts|Frais d'Intérêts|Remboursement de Frais|Frais|\
         Remboursement Impôts / Taxes|Impôts / Taxes|Distribution (Entrante)|Distribution (Sortante)",
    ),
    (
        "-it",
        "Data|Ora|Tipo|Valore|Valuta Operazione|Azioni|Commissioni|Tasse|ISIN|Simbolo Titolo|Nome Titolo|\
         Importo Lordo|Importo lordo valuta|Tasso di cambio|Conto di cassa|Conto di compensazione|\
         Conto titoli|Note|Valuta|Compra|Vendi|Dividendo|Trasferimento (in uscita)|Deposito|Prelievo|\
         Interessi|Interessi passivi|Rimborso commissioni|Commissioni|Rimborso tasse|Tasse|\
         Trasferimento Titoli (in entrata)|Trasferimento Titoli (in uscita)",
    ),
    (
        "-nl",
        "Datum|Tijd|Transactietype|Waarde (netto)|Transactievaluta|Aantal|Kosten|Belasting|ISIN|\
         Tickersymbool|Effect|Waarde (bruto)|Valuta (bruto)|Wisselkoers|Rekening|Tegenrekening|\
         Effectenrekening|Opmerking|Valuta|Aankoop|Verkoop|Dividend|Uitgaande overboeking|Storting|\
         Onttrekking|Creditrente|Debetrente|Terugbetaling kosten|Kosten|Belastingteruggave|Belasting|\
         Inkomende levering|Uitgaande levering",
    ),
];

fn in_english(word: &str, language: &str) -> String {
    let words = LANGUAGES.iter().find(|(name, _)| *name == language).unwrap().1;
    let mut pairs = words.split('|').zip(LANGUAGES[0].1.split('|'));
    pairs.find(|(known, _)| *known == word).unwrap_or_else(|| panic!("{word} is not known")).1.to_owned()
}

static MOMENT: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{DAY} (\d\d:\d\d)?")));

struct Security {
    isin: String,
    ticker: String,
    name: String,
    currency: String,
}

#[derive(Default)]
struct Client {
    securities: Vec<Security>,
    /// Each cash account's currency.
    accounts: HashMap<String, String>,
}

pub fn import(outputs: &[Output], language: &str, books: &mut Books) {
    let mut client = Client::default();
    for suffix in ["_securities", "", "_deliveries"] {
        let output = outputs.iter().find(|output| output.suffix == suffix);
        for mut row in output.into_iter().flat_map(|output| rows(output, !language.is_empty())) {
            row.cells =
                row.cells.into_iter().map(|(header, cell)| (in_english(&header, language), cell)).collect();
            if suffix == "_securities" {
                client.security(&row, row.text("Currency"));
            } else {
                row.cells.insert("Type".into(), in_english(row.text("Type"), language));
                let is_delivery = row.text("Type").starts_with("Delivery");
                row.require(
                    is_delivery == (suffix == "_deliveries"),
                    "the type is of the other kind of import",
                );
                client.book(&row, books);
            }
        }
    }
}

impl Client {
    /// Finds it by its ISIN, its ticker on any exchange, or its name. Otherwise it is created in `currency`.
    fn security(&mut self, row: &Row, currency: &str) -> Option<&Security> {
        let [isin, ticker, name] = ["ISIN", "Ticker Symbol", "Security Name"].map(|name| row.text(name));
        if name.is_empty() {
            return None;
        }
        let root = |ticker: &str| ticker.split('.').next().unwrap().to_owned();
        let agree = |one: &str, other: &str| one.is_empty() || other.is_empty() || one == other;
        let find = |fits: &dyn Fn(&Security) -> bool| self.securities.iter().position(fits);
        let found = find(&|known| !isin.is_empty() && known.isin == isin)
            .or_else(|| find(&|known| !ticker.is_empty() && root(&known.ticker) == root(ticker)))
            .or_else(|| {
                find(&|known| known.name == name && agree(&known.isin, isin) && agree(&known.ticker, ticker))
            });
        let Some(found) = found else {
            let [isin, ticker, name, currency] = [isin, ticker, name, currency].map(str::to_owned);
            self.securities.push(Security { isin, ticker, name, currency });
            return self.securities.last();
        };
        let known = &self.securities[found];
        row.require(known.isin == isin && known.ticker == ticker, "it is taken for another security");
        Some(known)
    }

    fn pay(&mut self, row: &Row, account: &str, currency: &str, change: f64, books: &mut Books) {
        let own = self.accounts.entry(row.text(account).to_owned()).or_insert(currency.to_owned());
        row.require(
            own == currency && change != 0.0,
            "the cash account has another currency, or nothing moves",
        );
        books.pay(currency, change);
    }

    fn book(&mut self, row: &Row, books: &mut Books) {
        let [value, fees, taxes, gross] = ["Value", "Fees", "Taxes", "Gross Amount"].map(|name| {
            let cents = row.number(name) * 100.0;
            row.require((cents - cents.round()).abs() < 1e-4, "money would be rounded");
            row.number(name)
        });
        let [kind, currency, other_currency] =
            ["Type", "Transaction Currency", "Currency Gross Amount"].map(|name| row.text(name));
        let (shares, rate) = (row.number("Shares"), row.number("Exchange Rate"));
        let moment = format!("{} {}", row.text("Date"), row.text("Time"));
        row.require(MOMENT.is_match(&moment), "the date is misread");
        row.require(is_iso_currency(currency) && currency != "CNH", "it would take the base currency");
        row.require(!row.text("Value").is_empty() && shares < 92_233_720_368.0, "a figure is misread");
        let (cash, direction) = match kind {
            "Buy" => (-value, 1.0),
            "Sell" => (value, -1.0),
            "Delivery (Inbound)" => (0.0, 1.0),
            "Delivery (Outbound)" => (0.0, -1.0),
            "Dividend" | "Deposit" | "Interest" | "Fees Refund" | "Tax Refund" => (value, 0.0),
            "Withdrawal" | "Transfer (Outbound)" | "Interest Charge" | "Fees" | "Taxes" => (-value, 0.0),
            _ => panic!("unknown type: {row:?}"),
        };
        let is_delivery = kind.starts_with("Delivery");
        if !is_delivery {
            self.pay(row, "Cash Account", currency, cash, books);
        }
        if kind == "Transfer (Outbound)" {
            self.pay(row, "Offset Account", other_currency, gross, books);
        }
        let takes_charges = direction != 0.0 || kind == "Dividend";
        let has_no_charges = fees == 0.0 && (taxes == 0.0 || kind == "Interest");
        row.require(takes_charges || has_no_charges, "charges would be ignored");
        let implied = if direction > 0.0 { value - fees - taxes } else { value + fees + taxes };
        row.require(implied >= 0.0, "fees and taxes are too high for the value");
        row.require(gross == 0.0 || (gross * rate - implied).abs() < 0.005, "the gross value disagrees");

        let created_in = if is_delivery && !other_currency.is_empty() { other_currency } else { currency };
        let Some(security) = self.security(row, created_in) else {
            return row.require(!takes_charges, "the row needs a security");
        };
        if security.currency == currency {
            row.require(gross == 0.0, "a security in the row's currency takes no gross amount");
        } else {
            let is_converted = rate > 0.0 && (gross > 0.0 || direction != 0.0);
            row.require(
                is_converted && other_currency == security.currency,
                "the security has another currency",
            );
        }
        if direction != 0.0 {
            row.require(shares >= 1e-8, "the row needs shares");
            let names = [&security.ticker, &security.isin, &security.name];
            let name = names.into_iter().find(|name| !name.is_empty()).unwrap();
            books.trade(name, direction * shares, value);
        }
    }
}
