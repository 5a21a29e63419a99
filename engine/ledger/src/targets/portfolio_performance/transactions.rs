//! Portfolio Performance rounds money to cents and then checks that the figures agree, so all of them are
//! derived from rounded ones.

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::HashSet;

use super::securities::Security;
use super::words::{Type, Words};
use super::{DELIVERIES, currency_code, push_cash_account, unit_code};
use crate::targets::losses::{Losses, described};
use crate::targets::rates::{Rates, own_rate};
use crate::targets::restatement::restatements;
use crate::targets::sheet::Sheet;
use crate::targets::survey::Survey;
use crate::targets::{Output, Writing};
use crate::{Currency, Day, Entry, Figure, Kind, Moment};

/// The type for what comes in, and that for what goes out.
type Pair = [Type; 2];

const DELIVERY: Pair = [Type::DeliveryIn, Type::DeliveryOut];
const FUNDING: Pair = [Type::Deposit, Type::Withdrawal];
const INTEREST: Pair = [Type::Interest, Type::InterestCharge];
const FEES: Pair = [Type::FeesRefund, Type::Fees];
const TAXES: Pair = [Type::TaxRefund, Type::Taxes];

const ROUNDS_TO_NOTHING: &str = "it is nothing when rounded as the tracker does";

#[derive(Clone, Copy, Default)]
struct ImportRow {
    kind: Type,
    value: Figure,
    shares: Figure,
    fees: Figure,
    taxes: Figure,
    names_security: bool,
    /// The value before fees and taxes.
    gross: Figure,
    /// If they are not the activity's own.
    moment: Option<Moment>,
    currency: Option<Currency>,
}

impl ImportRow {
    fn by_sign(pair: Pair, change: Figure) -> Self {
        Self { kind: pair[usize::from(change.is_negative())], value: change.abs(), ..Self::default() }
    }
}

/// The cells about another currency: a security's, or the one that a transfer goes to.
#[derive(Clone, Copy, Default)]
struct Foreign {
    gross: Figure,
    currency: Currency,
    in_pence: bool,
    rate: Figure,
}

/// All that the tracker compares to find a duplicate on one day: the type, account, security, currency, value
/// and shares.
type Likeness = (Type, u32, Option<u32>, Currency, Figure, Figure);

struct Writer<'a> {
    transactions: Sheet,
    deliveries: Sheet,
    words: &'static Words,
    /// By the index that activities hold.
    securities: &'a [Security<'a>],
    survey: &'a Survey<'a>,
    rates: &'a Rates<'a>,
    /// Of the activity that is being written, in the ledger.
    place: usize,
    day: Day,
    rows_of_day: HashSet<Likeness>,
    losses: &'a mut Losses,
}

/// The account transactions, and the deliveries.
pub(super) fn write(writing: &mut Writing, words: &'static Words, securities: &[Security]) -> Vec<Output> {
    let (ledger, format, survey) = (writing.ledger, writing.number_format, &*writing.survey());
    let rates = &Rates::of(ledger);
    writing.write(|stretch, losses| {
        let mut writer = Writer {
            transactions: Sheet::new(words.headers, format),
            deliveries: Sheet::new(words.headers, format),
            words,
            securities,
            survey,
            rates,
            place: 0,
            day: Day::default(),
            rows_of_day: HashSet::default(),
            losses,
        };
        for (place, entry) in stretch.placed_entries() {
            writer.place = place;
            match entry.kind {
                Kind::Split if entry.quantity().is_zero() => writer.losses.leave_out_split(entry),
                _ if entry.shares().is_zero() => writer.payment(entry),
                _ if writer.security(entry).overflows_at.is_some_and(|first| first <= place) => writer.losses.refuse(
                    entry,
                    "the tracker cannot count more than 92 billion units of a security",
                    "enter it in Portfolio Performance for a security of which one unit is a million of these",
                ),
                _ => writer.shares(entry),
            }
        }
        [writer.transactions.into_output(""), writer.deliveries.into_output(DELIVERIES)]
    })
}

/// The final cash, the fee and the tax.
fn rounded(entry: Entry) -> [Figure; 3] {
    [entry.amount(), entry.fee(), entry.tax()].map(|sum| sum.round(2))
}

/// What comes in by the exchange that this is a leg of, if both legs can be one transfer.
fn received(leg: Entry) -> Option<(Figure, Currency)> {
    let other = leg.other_leg()?;
    let mut legs = [leg, other].map(|leg| (rounded(leg).into_iter().sum::<Figure>(), leg.currency));
    legs.sort();
    let [(goes, from), (comes, to)] = legs;
    (goes.is_negative() && comes.is_positive() && currency_code(&from) != currency_code(&to))
        .then_some((comes, to))
}

impl<'a> Writer<'a> {
    fn security(&self, entry: Entry) -> &'a Security<'a> {
        &self.securities[entry.security as usize]
    }

    fn shares(&mut self, entry: Entry) {
        let shares = entry.shares().round(8);
        let [amount, fees, taxes] = rounded(entry);
        if shares.is_zero() {
            self.losses.leave_out(entry, ROUNDS_TO_NOTHING);
            return self.charge(entry, FEES, -amount, "cash");
        }
        let cash = amount + fees + taxes;
        let row = ImportRow { shares: shares.abs(), names_security: true, ..ImportRow::default() };
        let (kind, gross) = if shares.is_positive() { (Type::Buy, -cash) } else { (Type::Sell, cash) };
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
            let (kind, value) = (ImportRow::by_sign(DELIVERY, shares).kind, entry.value().round(2));
            self.row(entry, ImportRow { kind, value, gross: value, ..row });
            self.charge(entry, FEES, -amount, "fee");
            self.restate_cost(entry);
        } else if kind == Type::Buy || amount.is_positive() {
            self.row(entry, ImportRow { kind, value: amount.abs(), fees, taxes, gross, ..row });
        } else {
            self.row(entry, ImportRow { kind, value: gross, gross, ..row });
            self.charges(entry, fees, taxes);
        }
    }

    fn restate_cost(&mut self, entry: Entry) {
        for further in restatements(entry, self.losses) {
            let (value, shares) = (further.cost.round(2), further.shares.abs().round(8));
            let (moment, currency) = (Some(further.moment), Some(further.currency));
            let delivery = ImportRow {
                names_security: true,
                moment,
                currency,
                ..ImportRow::by_sign(DELIVERY, further.shares)
            };
            let row = ImportRow { value, gross: value, shares, ..delivery };
            self.cells(entry, row).comment_on_part(entry, further.part).end();
        }
    }

    fn payment(&mut self, entry: Entry) {
        let [amount, fees, taxes] = rounded(entry);
        let gross = amount + fees + taxes;
        // A charge can name a security in another currency only with a rate, which it does not have.
        let names_security = entry.listing().quoted_in == entry.currency && !entry.listing().in_pence;
        let row = match entry.kind {
            _ if amount.is_zero() && gross.is_zero() => {
                return self.losses.leave_out(entry, ROUNDS_TO_NOTHING);
            }
            Kind::Dividend if amount.is_positive() && entry.has_security() => {
                let (kind, shares) = (Type::Dividend, entry.quantity().round(8));
                let row = ImportRow {
                    kind,
                    value: amount,
                    shares,
                    fees,
                    taxes,
                    names_security: true,
                    gross,
                    ..ImportRow::default()
                };
                return self.row(entry, row);
            }
            Kind::Interest if amount.is_positive() => {
                self.row(entry, ImportRow { taxes, ..ImportRow::by_sign(INTEREST, amount + fees) });
                return self.charges(entry, fees, Figure::ZERO);
            }
            Kind::Dividend if gross.is_negative() => {
                self.losses.adapt(entry, "a fee, which takes back a reversed dividend");
                ImportRow::by_sign(FEES, gross)
            }
            Kind::Dividend => {
                self.losses.adapt(entry, "interest, since it names no security or nothing is left of it");
                ImportRow::by_sign(INTEREST, gross)
            }
            Kind::Fee => ImportRow { names_security, ..ImportRow::by_sign(FEES, gross) },
            Kind::Tax => ImportRow { names_security, ..ImportRow::by_sign(TAXES, gross) },
            // One transfer, written with the leg that goes out, books both.
            Kind::Exchange if received(entry).is_some() && gross.is_positive() => {
                return self.charges(entry, fees, taxes);
            }
            Kind::Exchange if received(entry).is_some() => {
                ImportRow { kind: Type::Transfer, value: -gross, ..ImportRow::default() }
            }
            Kind::Exchange => {
                self.losses.adapt(entry, "a withdrawal or a deposit, since it has no other leg to go with");
                ImportRow::by_sign(FUNDING, gross)
            }
            Kind::Deposit | Kind::Withdrawal => ImportRow::by_sign(FUNDING, gross),
            _ => ImportRow::by_sign(INTEREST, gross),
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
            self.cells(entry, ImportRow::by_sign(pair, -paid)).comment_on_part(entry, part).end();
        }
    }

    fn row(&mut self, entry: Entry, row: ImportRow) {
        self.cells(entry, row).comment(entry).end();
    }

    fn foreign(&mut self, entry: Entry, row: ImportRow, cash: Currency) -> Foreign {
        if row.kind == Type::Transfer {
            let (gross, currency) = received(entry).unwrap_or_default();
            return Foreign { gross, currency, in_pence: false, rate: row.value / gross };
        }
        let security = self.security(entry);
        if !row.names_security || security.is_kept_in(cash) {
            return Foreign::default();
        }
        let Security { currency, in_pence, .. } = *security;
        let scale = if in_pence { Figure::HUNDRED } else { Figure::ONE };
        let rate = self.rate(entry, row, [currency, cash]);
        if row.kind == Type::Dividend {
            let gross = (row.gross * scale / rate).round(2).max(Figure::CENT);
            return Foreign { gross, currency, in_pence, rate: (row.gross / gross).round(10) };
        }
        // Without a gross amount the rate goes the other way, and the row also suits someone who keeps the
        // security in the currency of the cash. A dividend has no such form.
        Foreign { gross: Figure::ZERO, currency, in_pence, rate: (scale / rate).round(10) }
    }

    /// Units of `cash` for one of `quoted`.
    fn rate(&mut self, entry: Entry, row: ImportRow, [quoted, cash]: [Currency; 2]) -> Figure {
        if let Some(rate) = own_rate(entry, (quoted, cash)).or((quoted == cash).then_some(Figure::ONE)) {
            return rate;
        }
        match self.rates.near(self.place, (quoted, cash)) {
            rate if row.gross.is_zero() => rate.unwrap_or(Figure::ONE),
            Some(rate) => {
                self.losses
                    .adapt(entry, "a foreign one at the latest rate in the files, with its cash unchanged");
                rate
            }
            None => {
                let hint = "its cash and shares are right; enter that day's rate in Portfolio Performance";
                self.losses.report(entry, hint, || {
                    let what = described(entry);
                    let message = format!("{what} gets a rate of 1, since the files give none for {quoted}");
                    Diagnostic::warning(Code::TargetByHand, message)
                });
                Figure::ONE
            }
        }
    }

    /// It compares neither time nor note, so a row is lost if an earlier import ended between it and its twin.
    fn note_twin(&mut self, entry: Entry, row: ImportRow) {
        if std::mem::replace(&mut self.day, entry.moment.day) != entry.moment.day {
            self.rows_of_day.clear();
        }
        let security = row.names_security.then_some(entry.security);
        let likeness = (row.kind, entry.activity.account, security, entry.currency, row.value, row.shares);
        if !self.rows_of_day.insert(likeness) {
            let hint = "if your last import ended within that day, have Portfolio Performance import it all the same";
            self.losses.report(entry, hint, || {
                let message = format!("{} may be taken for a duplicate of an equal row", described(entry));
                Diagnostic::note(Code::TargetDuplicate, message)
            });
        }
    }

    /// All but the note.
    fn cells(&mut self, entry: Entry, row: ImportRow) -> &mut Sheet {
        self.note_twin(entry, row);
        let (moment, currency) =
            (row.moment.unwrap_or(entry.moment), row.currency.unwrap_or_else(|| entry.currency_or_usual()));
        let (foreign, security) = (self.foreign(entry, row, currency), self.security(entry));
        let sheet = if DELIVERY.contains(&row.kind) { &mut self.deliveries } else { &mut self.transactions };
        sheet.day(moment).minute(moment).word(self.words.of(row.kind));
        sheet.number(row.value).word(currency_code(&currency));
        sheet.stated(row.shares).stated(row.fees).stated(row.taxes);
        if row.names_security {
            security.name_in(sheet);
        } else {
            sheet.word("").word("").word("");
        }
        sheet.stated(foreign.gross).word(unit_code(&foreign.currency, foreign.in_pence)).stated(foreign.rate);
        let has_several = self.survey.cash_of(entry.activity.account).len() > 1;
        sheet.composed(|name| push_cash_account(entry.account(), has_several, currency, name));
        if row.kind == Type::Transfer {
            sheet.composed(|name| push_cash_account(entry.account(), has_several, foreign.currency, name));
        } else {
            sheet.word("");
        }
        sheet.text(entry.account())
    }
}
