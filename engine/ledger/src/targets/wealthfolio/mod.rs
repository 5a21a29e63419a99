//! Wealthfolio ignores signs, and its versions disagree on `amount`. So the type carries the direction, a
//! trade's figures agree with each other, and a cash row's charges are rows of their own.

mod assets;
mod shorts;

use bxp_values::diagnostic::{Code, Diagnostic};

use super::losses::{Losses, MOVES_NOTHING, described};
use super::restatement::restatements;
use super::sheet::Sheet;
use super::survey::Survey;
use super::{Declaration, Output, Tickers, Writing};
use crate::{Currency, Entry, Figure, Instrument, Kind, Moment, NumberFormat};
use assets::Asset;

pub(super) const TARGET: Declaration = Declaration {
    name: "wealthfolio",
    title: "Wealthfolio",
    description: "Wealthfolio's activity import.",
    extension: "csv",
    further_files: &[],
    further_header: "",
    other_file_type: None,
    number_format: None,
    tickers: Tickers::LookedUp,
    does_not_track: &[],
    write,
    steps,
};

const HEADERS: &str = "date,activityType,subtype,symbol,isin,instrumentType,quantity,unitPrice,fee,tax,amount,currency,fxRate,account,comment";

const EXCHANGE: &str = "FX_EXCHANGE";

/// The shares that Wealthfolio takes any option to be for.
const CONTRACT_SIZE: Figure = Figure::HUNDRED;

fn steps(writing: &Writing, outputs: &[Output]) -> Vec<String> {
    let survey = writing.survey();
    let mut mapping = "Under Mapping, pick your account for each name in the file.".to_owned();
    if writing.ledger.entries().any(|entry| entry.kind == Kind::Exchange && entry.other_leg().is_some()) {
        mapping += &format!(" Map {EXCHANGE} to Transfer In; it then goes by each row's sign.");
    }
    let mut steps = vec![
        format!("Wealthfolio, in version 3.6 or later, needs {}.", survey.accounts_in_words()),
        format!("Under Activities, choose Import from CSV and {}.", writing.file(&outputs[0])),
        mapping,
    ];
    if survey.securities.iter().any(|security| !security.currencies.is_empty()) {
        steps.push(
            "Under Review Assets, check the names, and press Mark Custom for what it cannot find.".into(),
        );
    }
    steps
}

#[derive(Clone, Copy, Default)]
struct ImportRow {
    kind: &'static str,
    subtype: &'static str,
    names_security: bool,
    quantity: Figure,
    price: Figure,
    fee: Figure,
    tax: Figure,
    amount: Figure,
    /// If they are not the activity's own.
    moment: Option<Moment>,
    currency: Option<Currency>,
    /// With one, a trade's cash is booked in the currency of the Wealthfolio account.
    rate: Figure,
}

impl ImportRow {
    fn cash(kind: &'static str, amount: Figure) -> Self {
        Self { kind, amount: amount.abs(), ..Self::default() }
    }

    /// A fee or tax that is paid, or refunded when negative.
    fn charge(kind: &'static str, paid: Figure) -> Self {
        if paid.is_negative() {
            Self { subtype: "REFUND", ..Self::cash("CREDIT", paid) }
        } else {
            Self::cash(kind, paid)
        }
    }

    /// A trade at its quoted price, with the rate that gives exactly its cash.
    fn at_quoted_price(self, entry: Entry) -> Self {
        let gross = self.quantity * entry.price;
        let rate = entry.value() / gross;
        let [fee, tax] = [self.fee, self.tax].map(|charge| (charge / rate).round(8));
        let amount = if entry.kind == Kind::Buy { gross + fee + tax } else { gross - fee - tax };
        Self { price: entry.price, fee, tax, amount, currency: Some(entry.price_currency), rate, ..self }
    }
}

struct Writer<'a> {
    sheet: Sheet,
    /// By the index that activities hold.
    assets: &'a [Asset],
    survey: &'a Survey<'a>,
    losses: &'a mut Losses,
}

fn write(writing: &mut Writing) -> Vec<Output> {
    let (ledger, survey) = (writing.ledger, &*writing.survey());
    let listings = ledger.listings.iter().zip(&survey.securities);
    let assets: &Vec<_> = &listings.map(|(listing, usage)| Asset::of(listing, usage)).collect();
    let shorts = shorts::short_trades(ledger, assets, &mut writing.losses);
    writing.write(|stretch, losses| {
        let mut writer = Writer { sheet: Sheet::new(HEADERS, NumberFormat::Point), assets, survey, losses };
        for (place, entry) in stretch.placed_entries() {
            match entry.ratio() {
                Some(ratio) => {
                    writer.row(entry, ImportRow { names_security: true, ..ImportRow::cash("SPLIT", ratio) })
                }
                None if !entry.shares().is_zero() => writer.shares(entry, shorts.contains(&place)),
                None if entry.amount.is_zero() && entry.charges().is_zero() => {
                    writer.losses.leave_out(entry, MOVES_NOTHING)
                }
                None => writer.payment(entry),
            }
        }
        [writer.sheet.into_output("")]
    })
}

impl Writer<'_> {
    fn shares(&mut self, entry: Entry, is_short: bool) {
        let instrument = self.assets[entry.security as usize].instrument;
        let is_option = instrument == Some(Instrument::Option);
        let price = entry.unit_value() / if is_option { CONTRACT_SIZE } else { Figure::ONE };
        let row =
            ImportRow { names_security: true, quantity: entry.shares().abs(), price, ..ImportRow::default() };
        let is_trade = matches!(entry.kind, Kind::Buy | Kind::Sell);
        if is_trade && price.is_positive() {
            let (kind, subtype) =
                if entry.kind == Kind::Buy { ("BUY", "POSITION_CLOSE") } else { ("SELL", "POSITION_OPEN") };
            let trade = ImportRow { kind, subtype: if is_short { subtype } else { "" }, ..row };
            if entry.kind == Kind::Buy || entry.amount.is_positive() {
                // Before 3.8 a bond's charges are added to its amount. All versions derive an empty one.
                let is_derived = instrument == Some(Instrument::Bond) && !entry.charges().is_zero();
                let amount = if is_derived { Figure::ZERO } else { entry.amount.abs() };
                return self.row(entry, ImportRow { fee: entry.fee, tax: entry.tax, amount, ..trade });
            }
            // The charges eat up the proceeds, which an unsigned amount cannot say.
            self.row(entry, ImportRow { amount: entry.value(), ..trade });
        } else if is_trade && is_option {
            self.row(entry, ImportRow { kind: "ADJUSTMENT", subtype: "OPTION_EXPIRY", ..row });
        } else if entry.kind == Kind::Reward && entry.listing().is_coin() && entry.value().is_positive() {
            self.row(
                entry,
                ImportRow { kind: "INTEREST", subtype: "STAKING_REWARD", amount: entry.value(), ..row },
            );
        } else {
            match entry.kind {
                Kind::Split => self.losses.adapt(entry, "a transfer of the shares that it adds or removes"),
                _ if is_trade => self.losses.adapt(entry, "a transfer, since its price is 0"),
                _ => {}
            }
            let kind = if entry.shares().is_positive() { "TRANSFER_IN" } else { "TRANSFER_OUT" };
            self.row(entry, ImportRow { kind, ..row });
            self.restate_cost(entry);
        }
        self.charges(entry);
    }

    fn restate_cost(&mut self, entry: Entry) {
        for further in restatements(entry, self.losses) {
            let kind = if further.shares.is_positive() { "TRANSFER_IN" } else { "TRANSFER_OUT" };
            let (quantity, moment) = (further.shares.abs(), Some(further.moment));
            let mut row = ImportRow { kind, names_security: true, quantity, moment, ..ImportRow::default() };
            (row.price, row.currency) = (further.cost / quantity, Some(further.currency));
            // In another currency, the rows would be about another security.
            if self.assets[entry.security as usize].found_in.is_none_or(|quoted| quoted == further.currency) {
                self.cells(entry, row).comment_on_part(entry, further.part).end();
            }
        }
    }

    fn payment(&mut self, entry: Entry) {
        let gross = entry.gross();
        let by_sign = |comes, goes| ImportRow::cash(if gross.is_positive() { comes } else { goes }, gross);
        let row = match entry.kind {
            Kind::Dividend if gross.is_negative() => {
                self.losses.adapt(entry, "a fee, which takes back a reversed dividend");
                ImportRow::cash("FEE", gross)
            }
            Kind::Dividend if entry.has_security() => {
                ImportRow { names_security: true, ..ImportRow::cash("DIVIDEND", gross) }
            }
            Kind::Dividend => {
                self.losses.adapt(entry, "a credit, since it names no security");
                ImportRow::cash("CREDIT", gross)
            }
            Kind::Interest => by_sign("INTEREST", "FEE"),
            Kind::Fee => ImportRow::charge("FEE", -gross),
            Kind::Tax => ImportRow::charge("TAX", -gross),
            Kind::Deposit | Kind::Withdrawal => by_sign("DEPOSIT", "WITHDRAWAL"),
            // The one type whose sign it reads. It then links both legs, as money that stays in the account.
            Kind::Exchange if entry.other_leg().is_some() => {
                ImportRow { kind: EXCHANGE, amount: gross, ..ImportRow::default() }
            }
            Kind::Exchange => by_sign("TRANSFER_IN", "TRANSFER_OUT"),
            _ => by_sign("CREDIT", "FEE"),
        };
        if !gross.is_zero() {
            self.row(entry, row);
        }
        self.charges(entry);
    }

    /// Beside a `tax` cell, version 3.8 wants a net amount, and earlier ones the gross.
    fn charges(&mut self, entry: Entry) {
        for (kind, paid, part) in [("FEE", entry.fee, "fee"), ("TAX", entry.tax, "tax")] {
            if !paid.is_zero() {
                self.cells(entry, ImportRow::charge(kind, paid)).comment_on_part(entry, part).end();
            }
        }
    }

    fn row(&mut self, entry: Entry, row: ImportRow) {
        let row = match self.assets[entry.security as usize].found_in {
            Some(quoted) if row.names_security && quoted != entry.currency_or_usual() => {
                self.in_currency(quoted, entry, row)
            }
            _ => row,
        };
        self.cells(entry, row).comment(entry).end();
    }

    /// The row in the currency that finds its security, where that leaves its cash as it is.
    fn in_currency(&mut self, quoted: Currency, entry: Entry, row: ImportRow) -> ImportRow {
        let is_priced = entry.price_currency == quoted && entry.price.is_positive();
        let has_one_currency = self.survey.cash_of(entry.activity.account).len() == 1;
        match entry.kind {
            Kind::Dividend => {}
            _ if entry.value().is_zero() => return ImportRow { currency: Some(quoted), ..row },
            Kind::Buy | Kind::Sell if is_priced && has_one_currency => return row.at_quoted_price(entry),
            Kind::Buy | Kind::Sell => {}
            _ if is_priced => return ImportRow { price: entry.price, currency: Some(quoted), ..row },
            _ => {}
        }
        let hint = match entry.kind {
            Kind::Dividend => "under Review Assets, pick the security that pays it",
            _ => "under Review Assets, pick the security that you traded",
        };
        self.losses.report(entry, hint, || {
            let (what, cash) = (described(entry), entry.currency);
            let message = format!("for {what}, Wealthfolio looks for that ticker in {cash} before {quoted}");
            Diagnostic::warning(Code::TargetSecurity, message)
        });
        row
    }

    /// All but the comment.
    fn cells(&mut self, entry: Entry, row: ImportRow) -> &mut Sheet {
        let (sheet, asset) = (&mut self.sheet, &self.assets[entry.security as usize]);
        sheet.moment(row.moment.unwrap_or(entry.moment)).word(row.kind).word(row.subtype);
        if row.names_security {
            sheet.text(&asset.symbol).word(&entry.listing().isin).word(asset.instrument_type());
        } else {
            sheet.word("").word("").word("");
        }
        sheet.stated(row.quantity).stated(row.price).stated(row.fee).stated(row.tax).stated(row.amount);
        let currency = row.currency.unwrap_or_else(|| entry.currency_or_usual());
        sheet.word(currency.code()).stated(row.rate).text(entry.account())
    }
}
