//! Turns activities into balanced transactions.

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::{HashMap, HashSet};

use super::lots::{self, Lot, Lots};
use super::names::{CONVERSION, FEES, GAINS, GAINS_WITHOUT_COST, Names, TAXES, TRANSFERS};
use super::{Amount, Posting, Standing, Transaction};
use crate::activity::Role;
use crate::categories::Purpose;
use crate::targets::losses::{Losses, described};
use crate::{Entry, Figure, Kind};

/// An account's usual name, and a commodity.
pub(super) type Holding<'a> = (&'a str, usize);

/// The lots of shares that have left in a conversion, until the new shares arrive.
#[derive(Default)]
struct Converted {
    lots: Vec<Lot>,
    /// What the ledger values them at. The arriving shares have their part of that.
    value: Figure,
}

pub(super) struct Booking<'a> {
    names: &'a Names<'a>,
    standing: &'a dyn Fn(&Entry) -> Standing,
    holdings: HashMap<Holding<'a>, Lots>,
    /// Those from which a new activity has taken lots.
    reduced: HashSet<Holding<'a>>,
    converted: HashMap<usize, Converted>,
}

fn id(entry: Entry) -> String {
    let mut id = String::new();
    entry.push_id(&mut id);
    id
}

impl<'a> Booking<'a> {
    pub fn new(
        names: &'a Names<'a>,
        standing: &'a dyn Fn(&Entry) -> Standing,
        opening_lots: Vec<(Holding<'a>, Lot)>,
    ) -> Self {
        let mut holdings = HashMap::<_, Lots>::default();
        opening_lots.into_iter().for_each(|(holding, lot)| holdings.entry(holding).or_default().add(lot));
        Self { names, standing, holdings, reduced: HashSet::default(), converted: HashMap::default() }
    }

    pub fn book_day(
        &mut self,
        entries: &[Entry],
        losses: &mut Losses,
        mut write: impl FnMut(&Transaction, Standing),
    ) {
        let mut done = HashSet::default();
        for (place, &entry) in entries.iter().enumerate() {
            // The old shares of a conversion go first, to hand their lots on.
            let is_conversion = |leg: &Entry, kind| leg.role == Role::Conversion && leg.kind == kind;
            let later = entries[place..].iter().take_while(|_| is_conversion(&entry, Kind::TransferIn));
            let leaving =
                later.filter(|leg| is_conversion(leg, Kind::TransferOut) && leg.account() == entry.account());
            for &entry in leaving.chain([&entry]) {
                if done.insert(entry.index) {
                    let standing = (self.standing)(&entry);
                    let partner = entry.other_leg().or_else(|| entry.other_side());
                    let partner = partner
                        .filter(|it| it.moment.day == entry.moment.day && (self.standing)(it) == standing);
                    done.extend(partner.map(|partner| partner.index));
                    self.book(entry, partner, losses)
                        .iter()
                        .for_each(|transaction| write(transaction, standing));
                }
            }
        }
    }

    fn book<'e>(
        &mut self,
        entry: Entry<'e>,
        partner: Option<Entry<'e>>,
        losses: &mut Losses,
    ) -> Vec<Transaction<'e>> {
        let mut transaction = heading(entry);
        if let Some(partner) = partner {
            transaction.tags.push(("other_id", id(partner)));
            self.post_pair(entry, partner, &mut transaction);
            return vec![transaction];
        }
        transaction.tags.extend(entry.other_side().map(|side| ("transfer", id(side))));
        if entry.kind == Kind::Split && entry.shares().is_zero() {
            if (self.standing)(&entry) == Standing::New {
                losses.leave_out_split(entry);
            }
            return Vec::new();
        }
        if !entry.shares().is_zero() {
            return self.move_shares(entry, transaction, losses);
        }
        self.post_cash(entry, &mut transaction);
        transaction.balance_with(self.other_account(entry));
        if transaction.postings.is_empty() {
            let amount = Amount::Money((Figure::ZERO, self.names.currency(entry)));
            transaction
                .postings
                .push(Posting { account: self.names.cash(entry.account_index()).into(), amount });
        }
        vec![transaction]
    }

    fn post_cash(&self, entry: Entry, transaction: &mut Transaction) {
        self.post_with_charges(entry, entry.amount(), transaction);
    }

    fn post_with_charges(&self, entry: Entry, cash: Figure, transaction: &mut Transaction) {
        let currency = self.names.currency(entry);
        for (account, sum) in
            [(self.names.cash(entry.account_index()), cash), (FEES, entry.fee()), (TAXES, entry.tax())]
        {
            transaction.post(account, Amount::Money((sum, currency)));
        }
    }

    /// Both legs of an exchange, or both sides of a transfer.
    fn post_pair(&self, one: Entry, other: Entry, transaction: &mut Transaction) {
        let (out, arrival) = if one.amount().is_negative() { (one, other) } else { (other, one) };
        self.post_cash(out, transaction);
        if out.currency != arrival.currency && out.gross().is_negative() && arrival.gross().is_positive() {
            let amount = Amount::Exchanged((arrival.gross(), arrival.currency), (-out.gross(), out.currency));
            transaction.post(self.names.cash(arrival.account_index()), amount);
            self.post_with_charges(arrival, -arrival.charges(), transaction);
        } else {
            self.post_cash(arrival, transaction);
        }
        transaction.balance_with(self.other_account(one));
    }

    fn other_account(&self, entry: Entry) -> &'a str {
        match (entry.purpose(), entry.kind) {
            (Purpose::Category(category), _) => self.names.category(category),
            (Purpose::Transfer, _) => TRANSFERS,
            (_, Kind::Deposit) => "Income:Uncategorised",
            (_, Kind::Withdrawal) => "Expenses:Uncategorised",
            (_, Kind::Dividend) => "Income:Dividends",
            (_, Kind::Interest) if entry.gross().is_negative() => "Expenses:Interest",
            (_, Kind::Interest) => "Income:Interest",
            (_, Kind::Fee) => FEES,
            (_, Kind::Tax) => TAXES,
            (_, Kind::Reward) => "Income:Rewards",
            (_, Kind::Buy | Kind::Sell) => GAINS,
            // The other half may come with the next export, and must cancel this one.
            _ if entry.role == Role::HalfConversion => CONVERSION,
            (_, Kind::TransferIn | Kind::TransferOut) if !entry.is_internal() => TRANSFERS,
            (_, Kind::TransferIn | Kind::TransferOut | Kind::Split | Kind::Exchange) => CONVERSION,
            _ => "Income:Other",
        }
    }

    fn move_shares<'e>(
        &mut self,
        entry: Entry<'e>,
        mut transaction: Transaction<'e>,
        losses: &mut Losses,
    ) -> Vec<Transaction<'e>> {
        let holding @ (account, commodity) =
            (self.names.securities(entry.account_index()), self.names.commodity(entry.listing_index()));
        let (change, is_trade) = (entry.shares(), matches!(entry.kind, Kind::Buy | Kind::Sell));
        let lots = self.holdings.entry(holding).or_default();
        let (before, after) = (lots.held(), lots.held() + change);
        let is_restated = entry.kind == Kind::Split
            && (before.is_positive() && after.is_positive() || before.is_negative() && after.is_negative());
        let closed = lots.close(if is_restated { -before } else { change });
        let opened = match (after - lots.held()).stated() {
            None => Vec::new(),
            Some(_) if is_restated => lots::restated(&closed, after),
            Some(quantity) => self.new_lots(entry, quantity),
        };
        opened.iter().for_each(|&lot| self.holdings.entry(holding).or_default().add(lot));
        self.check_order(entry, holding, &closed, losses);
        if entry.role == Role::Conversion && entry.kind == Kind::TransferOut && opened.is_empty() {
            let converted = self.converted.entry(entry.account_index()).or_default();
            converted.lots.extend(&closed);
            converted.value += entry.value();
        }

        let lacks_cost = is_trade && closed.iter().any(|lot| !lot.is_cost_known);
        // Beancount would match the new lot against the old ones, so going through zero takes two transactions.
        let mut sequel = (!is_restated && !closed.is_empty() && !opened.is_empty()).then(|| heading(entry));
        if !closed.is_empty() {
            let price = is_trade.then(|| (entry.unit_value().round(8), entry.currency));
            transaction.post(account, Amount::Closes(commodity, closed, price));
        }
        for lot in opened {
            if sequel.is_some() {
                transaction.post(CONVERSION, Amount::Money((lot.cost, lot.currency)));
            }
            sequel.as_mut().unwrap_or(&mut transaction).post(account, Amount::Opens(commodity, lot));
        }
        self.post_cash(entry, &mut transaction);
        transaction.balance_with(if lacks_cost { GAINS_WITHOUT_COST } else { self.other_account(entry) });
        sequel.iter_mut().for_each(|sequel| sequel.balance_with(CONVERSION));
        [transaction].into_iter().chain(sequel).collect()
    }

    fn new_lots(&mut self, entry: Entry, quantity: Figure) -> Vec<Lot> {
        let (value, is_new) = (entry.value(), (self.standing)(&entry) == Standing::New);
        let inherits = entry.role == Role::Conversion && quantity == entry.quantity();
        if let Some(old) =
            self.converted.get_mut(&entry.account_index()).filter(|old| inherits && !old.lots.is_empty())
        {
            let is_last = value + Figure::CENT >= old.value;
            let mut lots = old.lots.clone();
            for (lot, rest) in lots.iter_mut().zip(&mut old.lots).filter(|_| !is_last) {
                lot.cost = lots::share(lot.cost, value, old.value);
                rest.cost = rest.cost - lot.cost;
            }
            old.value = old.value - value;
            if is_last {
                *old = Converted::default();
            }
            if lots.iter().all(|lot| lot.is_cost_known) || value.is_zero() {
                return lots::restated(&lots, quantity);
            }
        }
        let is_priced = matches!(entry.kind, Kind::Buy | Kind::Sell);
        // A product of quantity and price has more places than money does.
        let value = if is_priced { value } else { value.round(if value < Figure::ONE { 8 } else { 2 }) };
        let cost = lots::share(value, quantity.abs(), entry.shares().abs());
        vec![Lot {
            day: entry.moment.day,
            quantity,
            cost: if quantity.is_negative() { -cost } else { cost },
            currency: self.names.currency(entry),
            is_cost_known: is_priced
                || !value.is_zero()
                || entry.kind == Kind::Reward
                || entry.role == Role::SpinOff,
            is_new,
        }]
    }

    /// A backdated trade changes which lots the journal's later activities should have closed.
    fn check_order(&mut self, entry: Entry, holding: Holding<'a>, closed: &[Lot], losses: &mut Losses) {
        if (self.standing)(&entry) == Standing::New {
            self.reduced.extend((!closed.is_empty()).then_some(holding));
        } else if closed.iter().any(|lot| lot.is_new) || !closed.is_empty() && self.reduced.contains(&holding)
        {
            let hint = "correct the lots of that transaction in the journal; a new journal of the whole book has them right";
            losses.report(entry, hint, || {
                let message = format!(
                    "{} was written without earlier shares that this file adds or removes",
                    described(entry)
                );
                Diagnostic::warning(Code::TargetByHand, message)
            });
        }
    }
}

fn heading(entry: Entry) -> Transaction {
    let particulars = entry.particulars();
    let narration = if particulars.payee.is_empty() && particulars.memo.is_empty() {
        let shares = entry.shares().abs().stated().filter(|_| entry.kind != Kind::Split);
        let what = match entry.role {
            Role::Conversion | Role::HalfConversion => "conversion".to_owned(),
            Role::SpinOff => "spin-off".to_owned(),
            Role::Plain | Role::PossibleSwap | Role::Closing => entry.kind.in_words(),
        };
        let (shares, label) = (shares.map(|it| it.to_string()).unwrap_or_default(), entry.listing().label());
        let what = format!("{}{} {shares} {label}", what[..1].to_uppercase(), &what[1..]);
        if entry.note().is_empty() { what } else { format!("{}: {}", what.trim_end(), entry.note()) }
    } else {
        particulars.memo.to_owned()
    };
    Transaction {
        payee: particulars.payee,
        tags: vec![("id", id(entry))],
        ..Transaction::new(entry.moment.day, narration)
    }
}
