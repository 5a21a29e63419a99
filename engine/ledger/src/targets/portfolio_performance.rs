//! Portfolio Performance imports cash and trades from one file, and deliveries from another. It rounds money
//! to cents and then checks that the figures agree, so all of them are derived from rounded ones.

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::{HashMap, HashSet};

use super::sheet::{Locale, Sheet};
use super::stretch::Stretches;
use super::{Losses, Output};
use crate::{Activity, Currency, Entry, Figure, Kind, Ledger};

/// In English and in German.
type Word = [&'static str; 2];

const HEADERS: Word = [
    "Date,Time,Type,Value,Transaction Currency,Shares,Fees,Taxes,ISIN,Ticker Symbol,Security Name,\
     Gross Amount,Currency Gross Amount,Exchange Rate,Cash Account,Securities Account,Note",
    "Datum;Uhrzeit;Typ;Wert;Buchungswährung;Stück;Gebühren;Steuern;ISIN;Ticker-Symbol;Wertpapiername;\
     Bruttobetrag;Währung Bruttobetrag;Wechselkurs;Konto;Depot;Notiz",
];

const BUY: Word = ["Buy", "Kauf"];
const SELL: Word = ["Sell", "Verkauf"];
const DIVIDEND: Word = ["Dividend", "Dividende"];

/// The type for what comes in, and that for what goes out.
type Pair = [Word; 2];

const DELIVERY: Pair = [["Delivery (Inbound)", "Einlieferung"], ["Delivery (Outbound)", "Auslieferung"]];
const FUNDING: Pair = [["Deposit", "Einlage"], ["Withdrawal", "Entnahme"]];
const INTEREST: Pair = [["Interest", "Zinsen"], ["Interest Charge", "Zinsbelastung"]];
const FEES: Pair = [["Fees Refund", "Gebührenerstattung"], ["Fees", "Gebühren"]];
const TAXES: Pair = [["Tax Refund", "Steuerrückerstattung"], ["Taxes", "Steuern"]];

pub(super) const DELIVERIES: &str = "_deliveries";
const ROUNDS_TO_NOTHING: &str = "it is nothing when rounded as the tracker does";

#[derive(Clone, Copy, Default)]
struct Row {
    kind: Word,
    value: Figure,
    shares: Figure,
    fees: Figure,
    taxes: Figure,
    names_security: bool,
    /// The value before fees and taxes, which it needs for a security in another currency.
    gross: Figure,
}

impl Row {
    fn by_sign(pair: Pair, change: Figure) -> Self {
        Self { kind: pair[usize::from(change.is_negative())], value: change.abs(), ..Self::default() }
    }

    /// A charge can name a security in another currency only with a rate, which it does not have.
    fn about(self, entry: Entry) -> Self {
        let listing = entry.listing();
        Self { names_security: listing.quoted_in == entry.currency && !listing.in_pence, ..self }
    }
}

struct Writer<'a> {
    transactions: Sheet,
    deliveries: Sheet,
    language: usize,
    tickers: &'a [String],
    /// The accounts whose cash is in several currencies.
    mixed: &'a HashSet<u32>,
    /// The latest rate from a price's currency to that of the cash, or else the first to come.
    rates: HashMap<(Currency, Currency), Figure>,
    losses: &'a mut Losses,
}

fn rate(activity: &Activity) -> Option<((Currency, Currency), Figure)> {
    Some(((activity.price_currency, activity.currency), activity.fx_rate()?.stated()?))
}

pub(super) fn write(stretches: &mut Stretches, locale: Locale) -> Vec<Output> {
    let ledger = stretches.ledger;
    let language = usize::from(locale == Locale::German);
    let sheet = || Sheet::new(HEADERS[language], locale);
    let mixed = &mixed_accounts(ledger);
    if !mixed.is_empty() {
        let message =
            "the cash is in several currencies, and Portfolio Performance needs a cash account for each";
        let hint = "create them under the names that the output gives, before you import it";
        stretches.losses.note(Diagnostic::note(Code::TargetCurrencies, message).with_hint(hint));
    }
    let tickers = &ledger.tickers();
    let mut outputs = stretches.write(|stretch, losses| {
        let rates = rates_before(ledger, stretch.places.start);
        let mut writer =
            Writer { transactions: sheet(), deliveries: sheet(), language, tickers, mixed, rates, losses };
        for entry in stretch.entries() {
            writer.rates.extend(rate(&entry));
            match entry.kind {
                Kind::Split if entry.quantity.is_zero() => writer.losses.leave_out_split(entry),
                _ if entry.shares().is_zero() => writer.payment(entry),
                _ => writer.shares(entry),
            }
        }
        [writer.transactions.into_output(""), writer.deliveries.into_output(DELIVERIES)]
    });
    outputs.retain(|output| output.suffix != DELIVERIES || output.rows > 0);
    outputs
}

fn rates_before(ledger: &Ledger, place: usize) -> HashMap<(Currency, Currency), Figure> {
    let mut rates = HashMap::default();
    for (at, activity) in ledger.activities().enumerate() {
        if let Some((currencies, rate)) = rate(activity) {
            let known = rates.entry(currencies).or_insert(rate);
            *known = if at < place { rate } else { *known };
        }
    }
    rates
}

fn mixed_accounts(ledger: &Ledger) -> HashSet<u32> {
    let mut first = HashMap::<u32, Currency>::default();
    (ledger.activities().filter(|activity| !activity.amount.is_zero()))
        .filter(|activity| *first.entry(activity.account).or_insert(activity.currency) != activity.currency)
        .map(|activity| activity.account)
        .collect()
}

/// The final cash, the fee and the tax.
fn rounded(entry: Entry) -> [Figure; 3] {
    [entry.amount, entry.fee, entry.tax].map(|sum| sum.round(2))
}

impl Writer<'_> {
    fn shares(&mut self, entry: Entry) {
        let shares = entry.shares().round(8);
        let [amount, fees, taxes] = rounded(entry);
        if shares.is_zero() {
            self.losses.leave_out(entry, ROUNDS_TO_NOTHING);
            return self.charge(entry, FEES, -amount, "cash");
        }
        let cash = amount + fees + taxes;
        let row = Row { shares: shares.abs(), names_security: true, ..Row::default() };
        let (kind, gross) = if shares.is_positive() { (BUY, -cash) } else { (SELL, cash) };
        if !gross.is_positive() {
            match entry.kind {
                Kind::Split => {
                    self.losses.adapt(entry, "a delivery, at no cost, of the shares that it adds or removes")
                }
                Kind::Buy | Kind::Sell => {
                    self.losses.adapt(entry, "a delivery, since it is worth less than a cent")
                }
                _ => {}
            }
            let (kind, value) = (Row::by_sign(DELIVERY, shares).kind, entry.value().round(2));
            self.row(entry, Row { kind, value, gross: value, ..row });
            self.charge(entry, FEES, -amount, "fee");
        } else if kind == BUY || amount.is_positive() {
            self.row(entry, Row { kind, value: amount.abs(), fees, taxes, gross, ..row });
        } else {
            self.row(entry, Row { kind, value: gross, gross, ..row });
            self.charges(entry, fees, taxes);
        }
    }

    fn payment(&mut self, entry: Entry) {
        let [amount, fees, taxes] = rounded(entry);
        let gross = amount + fees + taxes;
        let names_security = entry.has_security();
        let row = match entry.kind {
            _ if amount.is_zero() && gross.is_zero() => {
                return self.losses.leave_out(entry, ROUNDS_TO_NOTHING);
            }
            Kind::Dividend if amount.is_positive() && names_security => {
                let shares = entry.quantity.round(8);
                let row = Row { kind: DIVIDEND, value: amount, shares, fees, taxes, names_security, gross };
                return self.row(entry, row);
            }
            Kind::Interest if amount.is_positive() => {
                self.row(entry, Row { taxes, ..Row::by_sign(INTEREST, amount + fees) });
                return self.charges(entry, fees, Figure::ZERO);
            }
            Kind::Dividend if gross.is_negative() => {
                self.losses.adapt(entry, "a fee, which takes back a reversed dividend");
                Row::by_sign(FEES, gross)
            }
            Kind::Dividend => {
                self.losses.adapt(entry, "interest, since it names no security or nothing is left of it");
                Row::by_sign(INTEREST, gross)
            }
            Kind::Fee => Row::by_sign(FEES, gross).about(entry),
            Kind::Tax => Row::by_sign(TAXES, gross).about(entry),
            Kind::Exchange => {
                self.losses.adapt(entry, "a withdrawal in one currency and a deposit in the other");
                Row::by_sign(FUNDING, gross)
            }
            Kind::Deposit | Kind::Withdrawal => Row::by_sign(FUNDING, gross),
            _ => Row::by_sign(INTEREST, gross),
        };
        if !gross.is_zero() {
            self.row(entry, row);
        }
        self.charges(entry, fees, taxes);
    }

    fn charges(&mut self, entry: Entry, fees: Figure, taxes: Figure) {
        self.charge(entry, FEES, fees, "fee");
        self.charge(entry, TAXES, taxes, "tax");
    }

    fn charge(&mut self, entry: Entry, pair: Pair, paid: Figure, part: &str) {
        if !paid.is_zero() {
            self.cells(entry, Row::by_sign(pair, -paid)).comment_on_part(entry, part).end();
        }
    }

    fn row(&mut self, entry: Entry, row: Row) {
        self.cells(entry, row).comment(entry).end();
    }

    /// The row's gross value in the currency that its security is quoted in, if that is another.
    fn foreign_gross(&mut self, entry: Entry, gross: Figure) -> Option<(Figure, Currency)> {
        let listing = entry.listing();
        let quoted =
            if listing.quoted_in == Currency::NONE { entry.price_currency } else { listing.quoted_in };
        let in_pence = listing.in_pence && quoted == Currency::GBP;
        if gross.is_zero() || quoted == entry.currency && !in_pence {
            return None;
        }
        let rate = match self.rates.get(&(quoted, entry.currency)) {
            _ if quoted == entry.currency => Figure::ONE,
            _ if quoted == entry.price_currency => entry.rate,
            Some(&rate) => {
                self.losses
                    .adapt(entry, "a foreign one at the latest rate in the files, with its cash unchanged");
                rate
            }
            None => {
                self.losses.adapt(
                    entry,
                    "one that needs an exchange rate, which the tracker will ask for or refuse",
                );
                return None;
            }
        };
        let scale = if in_pence { Figure::HUNDRED } else { Figure::ONE };
        Some(((gross * scale / rate).round(2).max(Figure::CENT), quoted))
    }

    /// All but the note.
    fn cells(&mut self, entry: Entry, row: Row) -> &mut Sheet {
        let foreign = self.foreign_gross(entry, row.gross);
        let sheet = if DELIVERY.contains(&row.kind) { &mut self.deliveries } else { &mut self.transactions };
        let (listing, currency) = (entry.listing(), entry.currency_or_usual());
        sheet.day(entry.moment).minute(entry.moment).word(row.kind[self.language]);
        sheet.number(row.value).word(currency.code()).stated(row.shares).stated(row.fees).stated(row.taxes);
        if row.names_security {
            let ticker = if listing.symbol.is_empty() { "" } else { &self.tickers[entry.security as usize] };
            let name = if listing.name.is_empty() { listing.label() } else { &listing.name };
            sheet.word(&listing.isin).text(ticker).text(name);
        } else {
            sheet.word("").word("").word("");
        }

        if let Some((gross, currency)) = foreign {
            sheet.number(gross).word(if listing.in_pence && currency == Currency::GBP {
                "GBX"
            } else {
                currency.code()
            });
            sheet.number((row.gross / gross).round(10));
        } else {
            sheet.word("").word("").word("");
        }

        if self.mixed.contains(&entry.activity.account) {
            sheet.composed(|name| name.extend([entry.account(), " (", currency.code(), ")"]));
        } else {
            sheet.text(entry.account());
        }
        sheet.text(entry.account())
    }
}
