//! Corporate actions, settled over the merged history: only there are the holding and its cost known.

mod lots;
mod pairing;
mod splits;
mod token_swaps;

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::{HashMap, HashSet};

use crate::activity::Role;
use crate::findings::Findings;
use crate::{Activity, Currency, Figure, Kind, Ledger, Listing};
use lots::Lots;
use splits::UnprovenSplit;

/// An account, and the index of a listing.
pub(crate) type Position = (u32, u32);

impl<F> Activity<F> {
    pub(crate) fn position(&self) -> Position {
        (self.account, self.security)
    }
}

impl Activity {
    /// Makes it a transfer that changes the holding by `change`.
    fn transfer(&mut self, change: Figure) {
        self.kind = if change.is_negative() { Kind::TransferOut } else { Kind::TransferIn };
        self.quantity = change.abs();
    }
}

/// A holding as the files show it so far.
#[derive(Default)]
struct Held {
    quantity: Figure,
    lots: Lots,
    /// More has gone out than came in, so the files lack its beginning.
    is_partial: bool,
    /// A figure of the broker's agrees with the quantity, so they lack nothing.
    is_confirmed: bool,
    unproven: Vec<UnprovenSplit>,
}

struct Walk<'a> {
    ledger: &'a mut Ledger,
    held: HashMap<Position, Held>,
    /// By file.
    findings: std::collections::BTreeMap<u32, Findings>,
    /// The rows that another row of their event stands for.
    absorbed: HashSet<u32>,
    /// Each listing that became another.
    successors: Vec<(u32, u32)>,
}

impl Ledger {
    pub(crate) fn settle_actions(&mut self) -> Vec<(u32, u32)> {
        if self.batch.activities.iter().any(|row| row.role == Role::PossibleSwap) {
            self.find_token_swaps();
        }
        let is_code: Vec<_> = self.listings.iter().map(Listing::is_only_a_code).collect();
        let needs_walk = |row: Activity| {
            row.kind == Kind::Split
                || row.role != Role::Plain
                || row.shares().is_negative() && is_code[row.security as usize]
        };
        if !self.batch.activities.iter().any(|row| needs_walk(self.batch.large.restore(row))) {
            return Vec::new();
        }
        let mut events = pairing::events(self);
        let mut order = std::mem::take(&mut self.order);
        let mut walk = Walk {
            ledger: self,
            held: HashMap::default(),
            findings: Default::default(),
            absorbed: HashSet::default(),
            successors: Vec::new(),
        };
        for &index in &order {
            if let Some(legs) = events.remove(&index) {
                walk.settle_event(&legs);
            }
            if !walk.absorbed.contains(&index) {
                walk.book(index);
            }
        }
        order.retain(|index| !walk.absorbed.contains(index));
        walk.ledger.order = order;
        walk.prove_ratios();
        let Walk { findings, successors, .. } = walk;
        for (file, findings) in findings {
            let file = &self.origins[file as usize].file;
            self.diagnostics.extend(findings.into_diagnostics().map(|finding| finding.in_file(file)));
        }
        successors
    }
}

impl Walk<'_> {
    fn row(&self, index: u32) -> Activity {
        self.ledger.batch.activity(index)
    }

    fn change(&mut self, index: u32, change: impl FnOnce(&mut Activity)) {
        let mut row = self.row(index);
        change(&mut row);
        self.ledger.batch.replace(index, row);
    }

    fn label(&self, row: &Activity) -> &str {
        self.ledger.listings[row.security as usize].label()
    }

    fn quantity_held(&self, position: Position) -> Figure {
        self.held.get(&position).map_or(Figure::ZERO, |held| held.quantity)
    }

    /// Findings with one code and `topic` in one file fold into the first.
    fn report(&mut self, row: &Activity, topic: &'static str, finding: Diagnostic) {
        self.findings.entry(row.file).or_default().add((finding.code, topic), row.line, |_| finding);
    }

    fn book(&mut self, index: u32) {
        let role = self.row(index).role;
        if role == Role::Closing
            || matches!(role, Role::Plain | Role::HalfConversion) && self.row(index).shares().is_negative()
        {
            self.find_holding(index);
        }
        match role {
            Role::Closing => self.close(index),
            Role::SpinOff => self.spin_off(index),
            Role::Plain | Role::Conversion | Role::HalfConversion | Role::PossibleSwap => {}
        }
        let row = self.row(index);
        let held = self.held.entry(row.position()).or_default();
        held.lots.book(&row, held.quantity);
        held.quantity += row.shares();
        held.is_partial |= held.quantity < -Figure::DUST;
        held.is_confirmed |= match row.kind {
            Kind::Dividend => row.quantity.is_positive() && row.quantity == held.quantity,
            Kind::Split => false,
            _ => {
                !held.unproven.is_empty() && row.shares().is_negative() && held.quantity.abs() < Figure::DUST
            }
        };
    }

    /// Shares that were bought under a ticker may leave under their CUSIP. Whether the row has its holding.
    fn find_holding(&mut self, index: u32) -> bool {
        let row = self.row(index);
        let listing = &self.ledger.listings[row.security as usize];
        if !listing.is_only_a_code() || !self.quantity_held(row.position()).is_zero() {
            return true;
        }
        let mut namesakes = self.held.iter().filter(|((account, security), held)| {
            let other = &self.ledger.listings[*security as usize];
            *account == row.account
                && !other.is_only_a_code()
                && match listing.shared_words(other) {
                    0 => false,
                    1 => held.quantity == row.quantity.abs(),
                    _ => held.quantity >= row.quantity.abs() && held.quantity.is_positive(),
                }
        });
        let (Some((&(_, security), _)), None) = (namesakes.next(), namesakes.next()) else { return false };
        self.change(index, |row| row.security = security);
        true
    }

    /// An expiry, an assignment or a maturity goes against the holding.
    fn close(&mut self, index: u32) {
        let row = self.row(index);
        let held = self.quantity_held(row.position());
        if held.is_zero() {
            let outcome = match row.quantity.is_zero() {
                true => "only its cash is booked",
                false => "it is booked as its sign suggests",
            };
            let message = format!(
                "it closes a position in {}, which the files do not show; {outcome}",
                self.label(&row)
            );
            let hint = "add the export in which the position was opened, or check it in the tracker";
            let is_sure = !row.quantity.is_zero() && !row.gross().is_zero();
            let finding = if is_sure { Diagnostic::note } else { Diagnostic::warning };
            self.report(&row, outcome, finding(Code::ActivityNotHeld, message).with_hint(hint));
        }
        let quantity = row.quantity.stated().unwrap_or(held.abs());
        let sells = if held.is_zero() || !row.gross().is_zero() {
            matches!(row.kind, Kind::Sell | Kind::TransferOut)
        } else {
            held.is_positive()
        };
        let kind = if quantity.is_zero() {
            Kind::Adjustment
        } else if sells {
            Kind::Sell
        } else {
            Kind::Buy
        };
        let currency = match row.currency {
            Currency::NONE => self.ledger.listings[row.security as usize].usual_currency,
            stated => stated,
        };
        let price = row.gross().abs() / quantity;
        let trade =
            Activity { kind, quantity, price, currency, price_currency: currency, rate: Figure::ONE, ..row };
        self.ledger.batch.replace(index, trade);
    }

    fn spin_off(&mut self, index: u32) {
        let row = self.row(index);
        if row.kind == Kind::TransferIn && row.price.is_zero() {
            let message = format!(
                "the file gives no cost for the spin-off of {}, so it arrives at none",
                self.label(&row)
            );
            let hint = "for tax purposes, move a part of the parent's cost to it in the tracker";
            self.report(&row, "", Diagnostic::note(Code::ActivityNoCost, message).with_hint(hint));
        }
    }

    /// The rows of one split or conversion, when the first of them is reached.
    fn settle_event(&mut self, legs: &[u32]) {
        let (leaving, arriving): (Vec<u32>, Vec<u32>) =
            legs.iter().partition(|&&leg| self.row(leg).shares().is_negative());
        let is_split = self.row(legs[0]).kind == Kind::Split;
        for &leg in &leaving {
            let row = self.row(leg);
            match (self.find_holding(leg), arriving.first()) {
                (true, _) => {}
                // Only the code of the shares changes in a split.
                (false, Some(&new)) if is_split => {
                    let security = self.row(new).security;
                    self.change(leg, |row| row.security = security);
                }
                (false, _) => {
                    let message = format!(
                        "shares leave under the code {}, which nothing in the files was bought under",
                        self.label(&row)
                    );
                    let hint =
                        "add the earlier exports, or give that code their old ticker in the symbol map";
                    self.report(
                        &row,
                        "code",
                        Diagnostic::warning(Code::ActivityNotHeld, message).with_hint(hint),
                    );
                }
            }
        }
        let security = self.row(legs[0]).security;
        let is_one_security = legs.iter().all(|&leg| self.row(leg).security == security);
        if is_one_security && (is_split || !leaving.is_empty() && !arriving.is_empty()) {
            self.split(legs);
        } else {
            self.convert(&leaving, &arriving);
        }
    }

    /// Gives the new shares the cost of the old ones.
    fn convert(&mut self, leaving: &[u32], arriving: &[u32]) {
        for &leg in leaving.iter().chain(arriving) {
            let mut row = self.row(leg);
            row.transfer(row.shares());
            row.role = if leaving.is_empty() || arriving.is_empty() {
                Role::HalfConversion
            } else {
                Role::Conversion
            };
            if row.price.is_zero() {
                row.rate = Figure::ONE;
            }
            self.ledger.batch.replace(leg, row);
        }
        let mut costs = Vec::new();
        for &leg in leaving {
            let row = self.row(leg);
            let cost = self.held.get(&row.position()).and_then(|held| held.lots.cost_of(row.quantity));
            cost.inspect(|&(cost, currency)| self.change(leg, |row| row.set_value(cost, currency)));
            costs.push(cost);
            let successors: Vec<_> =
                arriving.iter().map(|&new| (row.security, self.row(new).security)).collect();
            self.successors.extend(successors);
        }
        let Some(&first) = arriving.first() else {
            let row = self.row(leaving[0]);
            let message = format!(
                "the files show nothing that came for {}, so its cost leaves with it",
                self.label(&row)
            );
            let hint = "add the next export, or move its cost to what replaced it in the tracker";
            return self.report(
                &row,
                "lone",
                Diagnostic::note(Code::ActivityNoCost, message).with_hint(hint),
            );
        };
        let Some((cost, currency)) = costs.into_iter().reduce(lots::add).flatten() else {
            let row = self.row(first);
            let outcome =
                if row.price.is_zero() { "at no cost" } else { "at the value that the file states" };
            let message = format!(
                "the files do not show what was paid for the shares that became {}, so it arrives {outcome}",
                self.label(&row)
            );
            let hint = "add the earlier exports of this account, or enter its cost in the tracker";
            return self.report(
                &row,
                outcome,
                Diagnostic::note(Code::ActivityNoCost, message).with_hint(hint),
            );
        };
        // Several new securities share the cost by their values, or else by their numbers.
        let rows: Vec<_> = arriving.iter().map(|&leg| self.row(leg)).collect();
        let are_valued = rows.iter().all(|row| row.value().is_positive());
        let weight = |row: &Activity| if are_valued { row.value() } else { row.quantity };
        let whole: Figure = rows.iter().map(weight).sum();
        for (&leg, row) in arriving.iter().zip(&rows) {
            self.change(leg, |new| new.set_value(cost * weight(row) / whole, currency));
        }
    }
}

impl Activity {
    fn set_value(&mut self, value: Figure, currency: Currency) {
        (self.price, self.rate, self.in_pence) = (value / self.quantity, Figure::ONE, false);
        (self.currency, self.price_currency) = (currency, currency);
    }
}
