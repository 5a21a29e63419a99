//! The text of a journal.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::lots::Lot;
use super::names::Names;
use super::{Amount, Assertion, Insertion, JournalState, Money, Standing, Transaction};
use crate::{Currency, Figure};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Hledger,
    Beancount,
}

/// Before any day that an activity can have, so that no backdated row finds its account unopened.
const EPOCH: &str = "1970-01-01";

/// What the whole history uses, each with whether the journal has it from before the book.
#[derive(Default)]
struct Uses {
    accounts: BTreeMap<String, bool>,
    currencies: BTreeMap<Currency, bool>,
    commodities: BTreeMap<usize, bool>,
}

pub(super) struct Text<'a> {
    syntax: Syntax,
    names: &'a Names<'a>,
    body: String,
    transactions: u64,
    uses: Uses,
}

/// On one line, with single spaces.
fn plain(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", plain(text).replace('\\', "\\\\").replace('"', "\\\""))
}

/// With at least two decimals, from which Beancount takes its tolerance.
fn money((sum, currency): Money) -> String {
    let digits = sum.to_string();
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    format!("{whole}.{fraction:0<2} {currency}")
}

impl Syntax {
    fn commodity(self, name: &str) -> String {
        let needs_quotes = self == Self::Hledger && !name.bytes().all(|letter| letter.is_ascii_alphabetic());
        if needs_quotes { format!("\"{name}\"") } else { name.to_owned() }
    }

    fn shares(self, quantity: Figure, name: &str) -> String {
        format!("{quantity} {}", self.commodity(name))
    }

    /// One text for each line that a posting takes.
    fn amounts(self, amount: &Amount, names: &Names) -> Vec<String> {
        let shares = |commodity: &usize, quantity| self.shares(quantity, &names.commodities[*commodity].name);
        let remark = |lot: &Lot| if lot.is_cost_known { "" } else { ", cost unknown" };
        let at_cost = |commodity, quantity, lot: &Lot| {
            let cost = money((lot.cost.abs(), lot.currency));
            format!("{} @@ {cost}  ; lot: {}{}", shares(commodity, quantity), lot.day, remark(lot))
        };
        match (self, amount) {
            (_, Amount::Money(sum)) => vec![money(*sum)],
            (_, Amount::Exchanged(bought, paid)) => vec![format!("{} @@ {}", money(*bought), money(*paid))],
            (Self::Hledger, Amount::Rest(sums)) => sums.iter().copied().map(money).collect(),
            (Self::Hledger, Amount::Opens(commodity, lot) | Amount::Revokes(commodity, lot)) => {
                vec![at_cost(commodity, lot.quantity, lot)]
            }
            (Self::Hledger, Amount::Closes(commodity, lots, _)) => {
                lots.iter().map(|lot| at_cost(commodity, -lot.quantity, lot)).collect()
            }
            (Self::Beancount, Amount::Rest(_)) => vec![String::new()],
            (Self::Beancount, Amount::Opens(commodity, lot) | Amount::Revokes(commodity, lot)) => {
                let each = (lot.cost / lot.quantity).round(4);
                let is_exact = each * lot.quantity == lot.cost && lot.quantity.round(8) == lot.quantity;
                let (open, cost, close) =
                    if is_exact { ("{", each, "}") } else { ("{{", lot.cost.abs(), "}}") };
                let remark = if lot.is_cost_known { "" } else { "  ; cost unknown" };
                let (shares, cost) = (shares(commodity, lot.quantity), money((cost, lot.currency)));
                vec![format!("{shares} {open}{cost}, {}{close}{remark}", lot.day)]
            }
            (Self::Beancount, Amount::Closes(commodity, lots, price)) => {
                let mut by_currency = BTreeMap::<Currency, Figure>::new();
                lots.iter().for_each(|lot| *by_currency.entry(lot.currency).or_default() += -lot.quantity);
                let line = |(currency, quantity)| {
                    // It takes a price only in the currency of the cost.
                    let price =
                        price.filter(|price| price.1 == currency).map(|price| format!(" @ {}", money(price)));
                    format!("{} {{{currency}}}{}", shares(commodity, quantity), price.unwrap_or_default())
                };
                by_currency.into_iter().map(line).collect()
            }
        }
    }

    fn heading(self, text: &mut String, transaction: &Transaction) -> fmt::Result {
        let Transaction { day, payee, narration, tags, .. } = transaction;
        if self == Self::Beancount {
            let payee = if payee.is_empty() { String::new() } else { quoted(payee) + " " };
            writeln!(text, "\n{day} * {payee}{}", quoted(narration))?;
            return tags.iter().try_for_each(|(name, value)| writeln!(text, "    {name}: {}", quoted(value)));
        }
        // hledger has no escapes: a semicolon starts a comment, a bar ends the payee, and a comma ends a tag.
        let parts = [payee, narration.as_str()].map(|part| plain(part).replace(';', ",").replace('|', "/"));
        let description = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" | ");
        let empty_code = if description.starts_with('(') { "() " } else { "" };
        writeln!(text, "\n{day} * {empty_code}{description}")?;
        tags.iter()
            .try_for_each(|(name, value)| writeln!(text, "    ; {name}: {}", plain(value).replace(',', "_")))
    }
}

impl Uses {
    fn note(&mut self, transaction: &Transaction, is_had: bool) {
        for posting in &transaction.postings {
            match self.accounts.get_mut(&posting.account) {
                Some(known) => *known |= is_had,
                None => _ = self.accounts.insert(posting.account.clone(), is_had),
            }
            let mut currency = |currency: Currency| *self.currencies.entry(currency).or_default() |= is_had;
            match &posting.amount {
                Amount::Money(sum) | Amount::Exchanged(sum, _) => currency(sum.1),
                Amount::Opens(commodity, lot) | Amount::Revokes(commodity, lot) => {
                    currency(lot.currency);
                    *self.commodities.entry(*commodity).or_default() |= is_had;
                }
                Amount::Closes(..) | Amount::Rest(_) => {}
            }
        }
    }
}

impl<'a> Text<'a> {
    pub fn new(syntax: Syntax, names: &'a Names<'a>) -> Self {
        Self { syntax, names, body: String::new(), transactions: 0, uses: Uses::default() }
    }

    pub fn insert(&mut self, insertion: &Insertion, standing: Standing) {
        match insertion {
            Insertion::Assertion(assertion) => self.assertion(assertion),
            Insertion::Transaction(transaction) => self.transaction(transaction, standing),
        }
    }

    pub fn transaction(&mut self, transaction: &Transaction, standing: Standing) {
        self.uses.note(transaction, standing == Standing::Had);
        if standing != Standing::New {
            return;
        }
        self.transactions += 1;
        _ = self.syntax.heading(&mut self.body, transaction);
        for posting in &transaction.postings {
            for amount in self.syntax.amounts(&posting.amount, self.names) {
                self.posting(&posting.account, &amount);
            }
        }
    }

    fn posting(&mut self, account: &str, amount: &str) {
        let (number, rest) = amount.split_once(' ').unwrap_or_default();
        let line = format!("    {:<36}  {number:>12} {rest}", self.names.written(account));
        self.body.extend([line.trim_end(), "\n"]);
    }

    fn assertion(&mut self, Assertion { day, account, commodity, amount, stated }: &Assertion) {
        self.uses.accounts.entry(account.clone()).or_default();
        let (balance, unit) = match Currency::from_code(commodity) {
            Some(currency) => {
                self.uses.currencies.entry(currency).or_default();
                (money((*amount, currency)), commodity.clone())
            }
            None => {
                let place = self.names.commodities.iter().position(|known| known.name == *commodity);
                place.into_iter().for_each(|place| _ = self.uses.commodities.entry(place).or_default());
                (self.syntax.shares(*amount, commodity), self.syntax.commodity(commodity))
            }
        };
        let remark = if amount == stated { String::new() } else { format!("  ; stated as {stated}") };
        match self.syntax {
            Syntax::Beancount => {
                _ = writeln!(
                    self.body,
                    "\n{} balance {}  {balance}{remark}",
                    day.next(),
                    self.names.written(account)
                );
            }
            Syntax::Hledger => {
                _ = writeln!(self.body, "\n{} * Stated balance of {day}", day.next());
                self.posting(account, &format!("0 {unit} = {balance}{remark}"));
            }
        }
    }

    /// Declares what the journal lacks, also for delivered activities whose category has changed. Gives the
    /// text, its count of transactions or else of declarations, and the accounts that have been renamed.
    pub fn finish(self, state: &mut JournalState) -> (String, u64, Vec<String>) {
        let (mut declarations, mut renamed) = (Vec::new(), Vec::new());
        let is_hledger = self.syntax == Syntax::Hledger;
        let currencies = self
            .uses
            .currencies
            .iter()
            .map(|(it, is_had)| (format!("currency {it}"), it.code(), None, is_had));
        let securities = self.uses.commodities.iter().map(|(&place, is_had)| {
            let commodity = &self.names.commodities[place];
            (commodity.listing.key.clone(), commodity.name.as_str(), Some(commodity.listing), is_had)
        });
        for (key, name, listing, is_had) in currencies.chain(securities) {
            let has_name = state.commodities.values().any(|known| known == name);
            // After a change of ticker, the person renames the declaration with the rest.
            if state.commodities.insert(key, name.to_owned()).is_some() || has_name || *is_had {
                continue;
            }
            let facts =
                listing.into_iter().flat_map(|listing| [("name", &listing.name), ("isin", &listing.isin)]);
            let facts = facts.filter(|(_, value)| !value.is_empty()).map(|(key, value)| match is_hledger {
                true => format!("; {key}: {}\n", plain(value)),
                false => format!("    {key}: {}\n", quoted(value)),
            });
            let (facts, name): (String, _) = (facts.collect(), self.syntax.commodity(name));
            declarations.push(match is_hledger {
                true => format!("{facts}commodity {name}\n"),
                false => format!("{EPOCH} commodity {name}\n{facts}"),
            });
        }
        let written = |usual: &String| self.names.written(usual).into_owned();
        for (usual, earlier) in &mut state.accounts {
            let earlier = std::mem::replace(earlier, written(usual));
            renamed
                .extend((earlier != written(usual)).then(|| format!("{earlier} is now {}", written(usual))));
        }
        let (had, others): (Vec<_>, Vec<_>) = self.uses.accounts.iter().partition(|(_, is_had)| **is_had);
        for (usual, is_had) in had.into_iter().chain(others) {
            let name = written(usual);
            if !is_had && state.accounts.values().all(|known| *known != name) {
                // The person may keep cash and securities in one account.
                let sibling = usual.strip_suffix(":Cash").map(|start| format!("{start}:Securities"));
                let has_lots =
                    self.names.holds_securities(usual) || sibling.is_some_and(|it| written(&it) == name);
                declarations.push(match is_hledger {
                    true => format!("account {name}\n"),
                    false => format!("{EPOCH} open {name}{}\n", if has_lots { " \"FIFO\"" } else { "" }),
                });
            }
            state.accounts.insert(usual.clone(), name);
        }
        let rows = if self.transactions > 0 { self.transactions } else { declarations.len() as u64 };
        // The person's journal may declare a decimal comma.
        let start = if is_hledger { "decimal-mark .\n" } else { "" };
        let gap = if declarations.is_empty() { "" } else { "\n" };
        ([start, gap, &declarations.concat(), &self.body, "\n"].concat(), rows, renamed)
    }
}
