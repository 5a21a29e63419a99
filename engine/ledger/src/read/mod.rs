//! Turns a template's row into activities. A row that does not make sense is refused, and reported.

mod cells;
mod coins;
mod money;
mod quotes;

use cells::{Cells, Reading, Refusal};
pub use cells::{Defaults, YieldedRow};

use super::activity::{Particulars, Role, Security};
use super::batch::{Labels, Statement};
use super::currency::Unit;
use super::positions::StatedPosition;
use super::{Activity, Batch, Day, Field, Figure, Instrument, Kind};
use bxp_values::diagnostic::{Code, Diagnostic, Remedy, Severity, quoted};

/// A row on its way into a batch.
struct Reader<'a> {
    batch: &'a mut Batch,
    cells: Cells<'a>,
    /// The type, date, account and currency of what the row yields.
    head: Activity,
    labels: Labels<'a>,
    unit: Unit<'a>,
    /// Nothing shows how much `$market_quote` is for, so the price is derived from the cash.
    ignores_quote: bool,
}

impl Batch {
    /// How many of the rows that it has read were no activities.
    pub fn refused(&self) -> u64 {
        self.refused
    }

    /// Counts records that never became rows, and that have been reported.
    pub fn note_refused(&mut self, count: u64) {
        self.refused += count;
    }

    pub fn read(&mut self, row: &YieldedRow, defaults: &Defaults) {
        let count = self.activities.len();
        if let Err(refusal) = Reader::start(self, Cells { row, defaults }).and_then(Reader::read) {
            self.activities.truncate(count);
            self.refused += 1;
            self.findings.add(refusal.topic, row.line as u32, |_| refusal.into_diagnostic());
        }
    }
}

/// Such as `1.23E+17`.
fn is_rounded_id(id: &str) -> bool {
    matches!(id.as_bytes(), [b'1'..=b'9', middle @ .., b'E', b'+', b'1'..=b'9', b'0'..=b'9']
        if middle.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',')))
}

/// A short hash that is never zero.
fn mark(bytes: &[u8]) -> u32 {
    (xxhash_rust::xxh3::xxh3_64(bytes) as u32).max(1)
}

impl<'a> Reader<'a> {
    fn start(batch: &'a mut Batch, cells: Cells<'a>) -> Reading<Self> {
        let kind = cells.kind()?;
        let moment = if kind.is_check() { Default::default() } else { cells.moment()? };
        let security = cells.security()?;
        let coins_expected = security.instrument == Some(Instrument::Crypto);
        let usual = match cells.defaults.currency {
            "" => cells.remark(Field::LikelyCurrency),
            stated => stated,
        };
        let unit = cells.unit(Field::Currency, usual, coins_expected)?;
        let head = Activity {
            currency: unit.currency(),
            price_currency: unit.currency(),
            account: batch.account(
                cells.text_or(Field::Account, cells.defaults.account)?,
                cells.text(Field::AccountNumber)?,
            ),
            event: Some(cells.text(Field::Event)?)
                .filter(|event| !event.is_empty())
                .map_or(0, |event| mark(event.as_bytes())),
            record: cells.row.record as u32,
            line: cells.row.line as u32,
            ..Activity::new(kind, moment)
        };
        let mut id = cells.text(Field::Id)?;
        if is_rounded_id(id) {
            batch.findings.add((Code::ActivityRoundedId, ""), head.line, |code| {
                Diagnostic::warning(
                    code,
                    format!("a spreadsheet has rounded the id to {}, so it is not used", quoted(id)),
                )
                .with_hint(
                    "records that belong together may be mixed up: use the file as the broker exports it",
                )
            });
            id = "";
        }
        let [note, payee, memo, category, other_account] =
            [Field::Note, Field::Payee, Field::Memo, Field::Category, Field::OtherAccount]
                .map(|field| cells.remark(field));
        let labels =
            Labels { security, id, note, particulars: Particulars { payee, memo, category, other_account } };
        Ok(Self { batch, cells, head, labels, unit, ignores_quote: false })
    }

    fn read(mut self) -> Reading<()> {
        let kind = self.head.kind;
        if matches!(kind, Kind::OpeningPosition | Kind::ClosingPosition) {
            return self.position();
        }
        if kind == Kind::Revaluation {
            self.money(Field::Balance)?
                .into_iter()
                .for_each(|sum| self.state(Some(kind), sum, Day::default()));
            return Ok(());
        }
        if kind.is_check() {
            let amount = self.money(Field::Amount)?.ok_or_else(|| Refusal::missing(kind, "$amount"))?;
            self.state(Some(kind), amount, Day::default());
            return Ok(());
        }
        let balance = self.money(Field::Balance)?;
        self.head.balance = balance.map_or(0, |balance| mark(&balance.0.units().to_le_bytes()));
        self.recognise_contract()?;
        match (kind, self.unit) {
            (Kind::AirdropOrSwap, _) => self.swap_leg(),
            (Kind::Conversion, _) if self.changes_its_currency() => self.swap_leg(),
            (Kind::Conversion, _) => self.movement_as(Role::Conversion),
            (Kind::SpinOff, _) => self.movement_as(Role::SpinOff),
            (Kind::Close, _) => self.closing(),
            (Kind::Split, _) => self.split(),
            (Kind::TransferIn | Kind::TransferOut | Kind::Reward, _) => self.movement(),
            (Kind::Buy | Kind::Sell, _) if let Some(money) = self.traded_money() => self.money_trade(money),
            (Kind::Buy | Kind::Sell, Unit::Coin(coin)) => self.coin_trade(coin),
            (Kind::Buy | Kind::Sell, _) => self.trade(),
            (_, Unit::Coin(coin)) => self.coin_payment(coin),
            _ => self.payment(),
        }?;
        balance.into_iter().for_each(|balance| self.state(None, balance, self.head.moment.day));
        Ok(())
    }

    fn state(&mut self, kind: Option<Kind>, amount: Figure, day: Day) {
        let Activity { currency, account, record, line, .. } = self.head;
        // All the rows of a record see its `$balance`, whichever currency they are in.
        let repeats = |last: &Statement| (last.kind, last.record, last.amount) == (kind, record, amount);
        if matches!(self.unit, Unit::Money(_) | Unit::Pence)
            && !self.batch.statements.last().is_some_and(repeats)
        {
            self.batch.statements.push(Statement { kind, amount, currency, account, day, record, line });
        }
    }

    /// A sum in `$currency`, in pounds if that is pence.
    fn money(&self, field: Field) -> Reading<Option<Figure>> {
        Ok(self.cells.number(field)?.map(|sum| sum / self.unit.scale()))
    }

    fn charge(&self, field: Field) -> Reading<Figure> {
        Ok(self.money(field)?.unwrap_or_default().abs())
    }

    fn charges(&self) -> Reading<Figure> {
        Ok(self.charge(Field::Fee)? + self.charge(Field::Tax)?)
    }

    /// The quantity, as signed in the file, of a row that must move a named security.
    fn quantity(&self) -> Reading<Figure> {
        self.need_security()?;
        let quantity = self.cells.number(Field::Quantity)?.and_then(Figure::stated);
        quantity.ok_or_else(|| Refusal::missing(self.head.kind, "$quantity"))
    }

    fn need_security(&self) -> Reading<()> {
        match self.labels.security.is_unnamed() {
            true => Err(Refusal::missing(self.head.kind, "$symbol, $isin or $name")),
            false => Ok(()),
        }
    }

    fn need_currency(&self) -> Reading<()> {
        if self.unit != Unit::Unstated {
            return Ok(());
        }
        let mut refusal = Refusal::new(
            (Code::ActivityNoCurrency, ""),
            "the file does not say which currency its money is in",
            Remedy::GiveCurrency.as_key(),
        );
        (refusal.severity, refusal.remedy) = (Severity::Error, Some(Remedy::GiveCurrency));
        Err(refusal)
    }

    fn push(&mut self, activity: Activity, security: Security<&str>) -> Reading<()> {
        if ![activity.amount, activity.price, activity.rate].into_iter().all(Figure::is_in_range) {
            let cause = "its figures multiply to more than 10^17";
            return Err(Refusal::new((Code::ActivityTooLarge, ""), cause, "check $quantity and $price"));
        }
        self.batch.push(activity, Labels { security, ..self.labels });
        Ok(())
    }

    fn position(&mut self) -> Reading<()> {
        self.need_security()?;
        let quantity = self
            .cells
            .number(Field::Quantity)?
            .ok_or_else(|| Refusal::missing(self.head.kind, "$quantity"))?;
        let (security, is_opening) =
            (self.batch.security(self.labels.security), self.head.kind == Kind::OpeningPosition);
        self.batch.positions.push(StatedPosition {
            file: 0,
            account: self.head.account,
            security,
            quantity,
            is_opening,
        });
        Ok(())
    }

    fn movement_as(&mut self, role: Role) -> Reading<()> {
        (self.head.kind, self.head.role) = (Kind::TransferIn, role);
        self.movement()
    }

    /// Until the holding is known, its cash or else its sign says which way it goes.
    fn closing(&mut self) -> Reading<()> {
        self.need_security()?;
        let quantity = self.cells.number(Field::Quantity)?.unwrap_or_default();
        let (fee, tax) = (self.charge(Field::Fee)?, self.charge(Field::Tax)?);
        let amount = self.money(Field::Amount)?.unwrap_or(-fee - tax);
        if !amount.is_zero() {
            self.need_currency()?;
        }
        let kind = match amount + fee + tax {
            Figure::ZERO if quantity.is_negative() => Kind::TransferOut,
            Figure::ZERO => Kind::TransferIn,
            gross if gross.is_positive() => Kind::Sell,
            _ => Kind::Buy,
        };
        let closing =
            Activity { kind, role: Role::Closing, quantity: quantity.abs(), fee, tax, amount, ..self.head };
        self.push(closing, self.labels.security)
    }

    fn split(&mut self) -> Reading<()> {
        self.need_security()?;
        let rate = self.cells.magnitude(Field::Ratio)?;
        let quantity = self.cells.number(Field::Quantity)?.unwrap_or_default();
        if rate.is_zero() && quantity.is_zero() {
            return Err(Refusal::missing(Kind::Split, "$ratio or $quantity"));
        }
        self.push(Activity { rate, quantity, ..self.head }, self.labels.security)
    }
}

impl Kind {
    /// Whether it states a sum to check against, and is no activity.
    pub const fn is_check(self) -> bool {
        matches!(
            self,
            Self::Total
                | Self::OpeningBalance
                | Self::ClosingBalance
                | Self::Balance
                | Self::Hold
                | Self::Revaluation
                | Self::OpeningPosition
                | Self::ClosingPosition
        )
    }
}
