//! Double-entry journals. hledger and Beancount get the same transactions, each in its own syntax.

mod balances;
mod booking;
mod lots;
mod names;
mod state;
mod syntax;

use bxp_values::diagnostic::{Code, Diagnostic};
use xxhash_rust::xxh3::xxh3_64;

use super::{Declaration, Output, Tickers, Writing};
use crate::summary::some_of;
use crate::{Currency, Day, Entry, Figure};
use booking::Booking;
use lots::Lot;
use names::Names;
pub use state::{Continuation, JournalState};
use syntax::{Syntax, Text};

pub(super) const HLEDGER: Declaration = Declaration {
    name: "hledger",
    title: "hledger",
    description: "A journal for hledger, with costs, gains and balance assertions.",
    extension: "journal",
    further_files: &[],
    further_header: "",
    other_file_type: None,
    number_format: None,
    tickers: Tickers::PassedOn,
    does_not_track: &[],
    write: |writing| write(writing, Syntax::Hledger),
    steps: |writing, outputs| steps(writing, outputs, "Run 'hledger check' on the journal."),
};

pub(super) const BEANCOUNT: Declaration = Declaration {
    name: "beancount",
    title: "Beancount",
    description: "A journal for Beancount 3, with lots, gains and balance assertions.",
    extension: "beancount",
    write: |writing| write(writing, Syntax::Beancount),
    steps: |writing, outputs| {
        let check = "Run 'bean-check' on the journal. If you have opened one of the accounts yourself, delete one \
                     of its two 'open' lines.";
        steps(writing, outputs, check)
    },
    ..HLEDGER
};

const FIRST_LINE: &str = "; Written by BXP, checksum ";

/// Where an activity stands with the journal.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    New,
    /// An earlier file of ours has it.
    Delivered,
    /// The person says that the journal has it from before the book.
    Had,
}

struct Transaction<'a> {
    day: Day,
    payee: &'a str,
    narration: String,
    tags: Vec<(&'static str, String)>,
    postings: Vec<Posting>,
}

struct Posting {
    /// Its usual name, which [`Names`] turns into the person's.
    account: String,
    amount: Amount,
}

type Money = (Figure, Currency);

enum Amount {
    Money(Money),
    /// The first was bought for the second.
    Exchanged(Money, Money),
    /// A new lot of a commodity.
    Opens(usize, Lot),
    /// What is taken from its oldest lots, and at which price.
    Closes(usize, Vec<Lot>, Option<Money>),
    /// Takes back a lot that [`Amount::Opens`] wrote at no cost.
    Revokes(usize, Lot),
    /// What balances closed lots. Beancount works it out itself, from the lots that it takes.
    Rest(Vec<Money>),
}

/// What an account holds when `day` ends.
struct Assertion {
    day: Day,
    account: String,
    commodity: String,
    amount: Figure,
    /// The broker's figure, which may be rounded.
    stated: Figure,
}

/// What goes between the activities, at the start of its day.
enum Insertion {
    Assertion(Assertion),
    Transaction(Transaction<'static>),
}

impl Insertion {
    /// Assertions come first, so that no later file can put a row of that day before them.
    fn place(&self) -> (Day, bool) {
        match self {
            Self::Assertion(assertion) => (assertion.day.next(), false),
            Self::Transaction(transaction) => (transaction.day, true),
        }
    }
}

impl<'a> Transaction<'a> {
    fn new(day: Day, narration: impl Into<String>) -> Self {
        Self { day, payee: "", narration: narration.into(), tags: Vec::new(), postings: Vec::new() }
    }

    fn post(&mut self, account: &str, amount: Amount) {
        if !matches!(amount, Amount::Money((Figure::ZERO, _))) {
            self.postings.push(Posting { account: account.to_owned(), amount });
        }
    }

    /// Gives `account` whatever makes the postings add up to zero.
    fn balance_with(&mut self, account: &str) {
        let (mut rest, mut closes_lots) = (Vec::<Money>::new(), false);
        let mut weigh = |(sum, currency): Money| match rest.iter_mut().find(|known| known.1 == currency) {
            Some(known) => known.0 += -sum,
            None => rest.push((-sum, currency)),
        };
        for posting in &self.postings {
            match &posting.amount {
                Amount::Money(money) | Amount::Exchanged(_, money) => weigh(*money),
                Amount::Opens(_, lot) | Amount::Revokes(_, lot) => weigh((lot.cost, lot.currency)),
                Amount::Closes(_, lots, _) => {
                    closes_lots = true;
                    lots.iter().for_each(|lot| weigh((-lot.cost, lot.currency)));
                }
                Amount::Rest(sums) => sums.iter().copied().for_each(&mut weigh),
            }
        }
        rest.retain(|(sum, _)| !sum.is_zero());
        match closes_lots {
            true => self.post(account, Amount::Rest(rest)),
            false => rest.into_iter().for_each(|money| self.post(account, Amount::Money(money))),
        }
    }
}

/// By the index of an activity.
fn standings(writing: &Writing) -> Vec<Standing> {
    let mut standings = vec![Standing::Delivered; writing.ledger.batch.activities.len()];
    writing.whole().entries().for_each(|entry| standings[entry.index as usize] = Standing::New);
    for &place in &writing.continuation.had {
        standings[writing.ledger.order[place] as usize] = Standing::Had;
    }
    standings
}

fn write(writing: &mut Writing, syntax: Syntax) -> Vec<Output> {
    let (ledger, standings) = (writing.ledger, standings(writing));
    let standing = |entry: &Entry| standings[entry.index as usize];
    let Writing { continuation, losses, .. } = writing;
    let state = &mut continuation.journal;
    let names = Names::new(ledger, syntax, &continuation.account_keys, state);
    let mut text = Text::new(syntax, &names);

    let balances::Balances { mut insertions, opening_lots } =
        balances::settle(ledger, &names, &standing, state, losses);
    insertions.sort_by_key(|(insertion, _)| insertion.place());
    let mut insertions = insertions.into_iter().peekable();
    let mut booking = Booking::new(&names, &standing, opening_lots);
    for day in Vec::from_iter(ledger.entries()).chunk_by(|one, next| one.moment.day == next.moment.day) {
        while let Some((insertion, standing)) =
            insertions.next_if(|(it, _)| it.place().0 <= day[0].moment.day)
        {
            text.insert(&insertion, standing);
        }
        booking.book_day(day, losses, |transaction, standing| text.transaction(transaction, standing));
    }
    insertions.for_each(|(insertion, standing)| text.insert(&insertion, standing));

    let (body, rows, renamed) = text.finish(state);
    if let Some(renamed) = some_of(renamed.iter()) {
        let message = format!("accounts have other names than in the earlier files: {renamed}");
        losses.add(Diagnostic::warning(Code::TargetByHand, message).with_hint("rename them in the journal"));
    }
    let first_line = format!("{FIRST_LINE}{:016x}\n", xxh3_64(body.as_bytes()));
    vec![Output { suffix: String::new(), pieces: vec![first_line.into_bytes(), body.into_bytes()], rows }]
}

impl Output {
    /// Whether it is a journal, and so must not replace one that the person keeps.
    pub fn is_journal(&self) -> bool {
        self.pieces.first().is_some_and(|start| start.starts_with(FIRST_LINE.as_bytes()))
    }
}

/// Whether a file is a journal of ours, with nothing added or changed.
pub fn is_untouched_journal(file: &[u8]) -> bool {
    let parts = file.strip_prefix(FIRST_LINE.as_bytes()).and_then(|rest| rest.split_at_checked(17));
    parts.is_some_and(|(checksum, body)| checksum == format!("{:016x}\n", xxh3_64(body)).as_bytes())
}

fn steps(writing: &Writing, outputs: &[Output], check: &str) -> Vec<String> {
    let (file, accounts) = (writing.file(&outputs[0]), writing.survey().accounts_in_words());
    vec![
        format!("Add the text of {file} to the end of your journal. It is about {accounts}."),
        check.to_owned(),
    ]
}
