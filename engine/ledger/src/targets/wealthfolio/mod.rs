//! Wealthfolio ignores signs, and its versions disagree on `amount`. So the type carries the direction, a
//! trade's figures agree with each other, and a cash row's charges are rows of their own.

mod assets;
mod foreign;
mod shorts;

use super::losses::{Losses, MOVES_NOTHING};
use super::rates::Rates;
use super::restatement::restatements;
use super::sheet::Sheet;
use super::survey::opening_step;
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

/// `fxRate` stays empty. With one, a trade's cash goes to the currency of the Wealthfolio account, whichever that is.
const HEADERS: &str = "date,activityType,subtype,symbol,isin,instrumentType,quantity,unitPrice,fee,tax,amount,currency,fxRate,account,comment";

const EXCHANGE: &str = "FX_EXCHANGE";

/// The shares that Wealthfolio takes any option to be for.
const CONTRACT_SIZE: Figure = Figure::HUNDRED;

fn steps(writing: &Writing, outputs: &[Output]) -> Vec<String> {
    let survey = writing.survey();
    let mut mapping = "Under Mapping, pick your account for each name in the file.".to_owned();
    let has_added_exchanges = foreign::WITH_EXCHANGE.iter().any(|how| writing.losses.has_adapted(how));
    if has_added_exchanges || !writing.ledger.partners.is_empty() {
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
    steps.extend(opening_step(writing.ledger));
    steps
}

#[derive(Clone, Copy, Default)]
struct ImportRow {
    kind: &'static str,
    subtype: &'static str,
    names_security: bool,
    /// It does so by [`Asset::with_exchange`].
    names_exchange: bool,
    quantity: Figure,
    price: Figure,
    fee: Figure,
    tax: Figure,
    amount: Figure,
    /// If they are not the activity's own.
    moment: Option<Moment>,
    currency: Option<Currency>,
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
}

struct Writer<'a> {
    sheet: Sheet,
    /// By the index that activities hold.
    assets: &'a [Asset],
    rates: &'a Rates<'a>,
    /// Of the activity that is being written, in the ledger.
    place: usize,
    losses: &'a mut Losses,
}

fn write(writing: &mut Writing) -> Vec<Output> {
    let (ledger, survey) = (writing.ledger, &*writing.survey());
    let listings = ledger.listings.iter().zip(&survey.securities);
    let assets: &Vec<_> = &listings.map(|(listing, usage)| Asset::of(listing, usage)).collect();
    let shorts = shorts::short_trades(ledger, assets, &mut writing.losses);
    let rates = &Rates::of(ledger);
    writing.write(|stretch, losses| {
        let sheet = Sheet::new(HEADERS, NumberFormat::Point);
        let mut writer = Writer { sheet, assets, rates, place: 0, losses };
        for (place, entry) in stretch.placed_entries() {
            writer.place = place;
            match entry.ratio() {
                Some(ratio) => {
                    writer.row(entry, ImportRow { names_security: true, ..ImportRow::cash("SPLIT", ratio) })
                }
                None if !entry.shares().is_zero() => writer.shares(entry, shorts.contains(&place)),
                None if entry.amount().is_zero() && entry.charges().is_zero() => {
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
            if entry.kind == Kind::Buy || entry.amount().is_positive() {
                // Before 3.8 a bond's charges are added to its amount. All versions derive an empty one.
                let is_derived = instrument == Some(Instrument::Bond) && !entry.charges().is_zero();
                let amount = if is_derived { Figure::ZERO } else { entry.amount().abs() };
                return self.row(entry, ImportRow { fee: entry.fee(), tax: entry.tax(), amount, ..trade });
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
        for (kind, paid, part) in [("FEE", entry.fee(), "fee"), ("TAX", entry.tax(), "tax")] {
            if !paid.is_zero() {
                self.cells(entry, ImportRow::charge(kind, paid)).comment_on_part(entry, part).end();
            }
        }
    }

    fn row(&mut self, entry: Entry, row: ImportRow) {
        match self.assets[entry.security as usize].found_in {
            Some(quoted) if row.names_security && quoted != entry.currency_or_usual() => {
                self.foreign_row(entry, row, quoted);
            }
            _ => self.cells(entry, row).comment(entry).end(),
        }
    }

    /// All but the comment.
    fn cells(&mut self, entry: Entry, row: ImportRow) -> &mut Sheet {
        let (sheet, asset) = (&mut self.sheet, &self.assets[entry.security as usize]);
        sheet.moment(row.moment.unwrap_or(entry.moment)).word(row.kind).word(row.subtype);
        if row.names_security {
            let symbol = asset.with_exchange.as_ref().filter(|_| row.names_exchange).unwrap_or(&asset.symbol);
            sheet.text(symbol).word(&entry.listing().isin).word(asset.instrument_type());
        } else {
            sheet.word("").word("").word("");
        }
        sheet.stated(row.quantity).stated(row.price).stated(row.fee).stated(row.tax).stated(row.amount);
        let currency = row.currency.unwrap_or_else(|| entry.currency_or_usual());
        sheet.word(currency.code()).word("").text(entry.account())
    }
}
