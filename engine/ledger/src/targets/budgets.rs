//! Actual Budget and YNAB. Both take OFX without a mapping, and only OFX gives a payment an id.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::losses::{MOVES_NOTHING, NOT_TRACKED};
use super::{Declaration, Losses, Output, Tickers, Writing};
use crate::{Currency, Day, Entry, Figure, Kind};

pub(super) const ACTUAL: Declaration = Declaration {
    name: "actual",
    title: "Actual Budget",
    description: "Actual Budget's file import: the cash of each account, as OFX.",
    extension: "ofx",
    further_files: &[],
    further_header: "",
    other_file_type: None,
    number_format: None,
    tickers: Tickers::NotNeeded,
    does_not_track: &[Kind::TransferIn, Kind::TransferOut, Kind::Reward, Kind::Split],
    write: |writing| write(writing, usize::MAX, usize::MAX),
    steps: |writing, outputs| steps(writing, outputs, "Import"),
};

pub(super) const YNAB: Declaration = Declaration {
    name: "ynab",
    title: "YNAB",
    description: "YNAB's file import: the cash of each account, as OFX.",
    // The lengths that OFX allows, since we do not know what YNAB does with more.
    write: |writing| write(writing, 32, 255),
    steps: |writing, outputs| steps(writing, outputs, "File Import"),
    ..ACTUAL
};

/// No bank's file starts so, by which an earlier import is told from an export.
const FIRST_LINE: &str = concat!(
    r#"<?xml version="1.0" encoding="UTF-8"?>"#,
    r#"<?OFX OFXHEADER="200" VERSION="211" SECURITY="NONE" OLDFILEUID="NONE" NEWFILEUID="BXP"?>"#,
    "\n"
);
const FINE: &str = "<STATUS><CODE>0</CODE><SEVERITY>INFO</SEVERITY></STATUS>";

/// One account's cash in one currency. An import goes to one account, so each is a file.
#[derive(Default)]
struct Statement {
    /// Of all its activities so far, whether they are written or not.
    sum: Figure,
    days: Option<(Day, Day)>,
    transactions: String,
    rows: u64,
}

fn escaped(text: &str, most_letters: usize) -> String {
    let letters = text
        .trim()
        .chars()
        .map(|it| if it.is_control() || matches!(it, '\u{FFFE}' | '\u{FFFF}') { ' ' } else { it });
    let text: String = letters.take(most_letters).collect();
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// At noon, so that it is the same day in most time zones.
fn time(day: Day) -> String {
    format!("{}120000", day.0)
}

fn payee_and_memo(entry: Entry<'_>) -> (String, &str) {
    let particulars = entry.particulars();
    let memo = if particulars.payee.is_empty() { entry.note() } else { particulars.memo };
    let payee = match entry.other_own_account() {
        Some(account) => {
            format!("Transfer {} {account}", if entry.amount().is_negative() { "to" } else { "from" })
        }
        None if !particulars.payee.is_empty() => particulars.payee.to_owned(),
        None if matches!(entry.kind, Kind::Deposit | Kind::Withdrawal) && !memo.is_empty() => memo.to_owned(),
        None => format!("{} {}", entry.kind, entry.listing().label()),
    };
    (payee, memo)
}

impl Statement {
    fn add(&mut self, entry: Entry, amount: Figure, (longest_name, longest_memo): (usize, usize)) {
        let (day, mut id, (payee, memo)) = (entry.moment.day, String::new(), payee_and_memo(entry));
        entry.push_id(&mut id);
        let is_cut = payee.chars().count() > longest_name && payee != memo;
        let memo = escaped(&if is_cut { format!("{payee} {memo}") } else { memo.to_owned() }, longest_memo);
        _ = writeln!(
            self.transactions,
            "<STMTTRN><TRNTYPE>{}</TRNTYPE><DTPOSTED>{}</DTPOSTED><TRNAMT>{}</TRNAMT><FITID>{}</FITID><NAME>{}</NAME>{}</STMTTRN>",
            if amount.is_negative() { "DEBIT" } else { "CREDIT" },
            time(day),
            amount.as_money(),
            escaped(&id, usize::MAX),
            escaped(&payee, longest_name),
            if memo.is_empty() { memo } else { format!("<MEMO>{memo}</MEMO>") },
        );
        self.days = Some((self.days.map_or(day, |(first, _)| first), day));
        self.rows += 1;
    }

    fn into_output(self, (account, currency): (&str, Currency), suffix: String, writing: &Writing) -> Output {
        let (first, last) = self.days.unwrap_or_default();
        let as_of = time(writing.ledger.entries().next_back().map_or(last, |entry| entry.moment.day));
        let (first, last, account_id) = (time(first), time(last), escaped(account, 22));
        let balance = (opening(writing, account, currency) + self.sum).round(2).as_money();
        let start = format!(
            "{FIRST_LINE}<OFX>\n\
             <SIGNONMSGSRSV1><SONRS>{FINE}<DTSERVER>{as_of}</DTSERVER><LANGUAGE>ENG</LANGUAGE></SONRS></SIGNONMSGSRSV1>\n\
             <BANKMSGSRSV1><STMTTRNRS><TRNUID>0</TRNUID>{FINE}<STMTRS><CURDEF>{currency}</CURDEF>\n\
             <BANKACCTFROM><BANKID>BXP</BANKID><ACCTID>{account_id}</ACCTID><ACCTTYPE>CHECKING</ACCTTYPE></BANKACCTFROM>\n\
             <BANKTRANLIST><DTSTART>{first}</DTSTART><DTEND>{last}</DTEND>\n"
        );
        let end = format!(
            "</BANKTRANLIST>\n<LEDGERBAL><BALAMT>{balance}</BALAMT><DTASOF>{as_of}</DTASOF></LEDGERBAL>\n\
             </STMTRS></STMTTRNRS></BANKMSGSRSV1>\n</OFX>\n"
        );
        let pieces = [start, self.transactions, end].map(String::into_bytes).into();
        Output { suffix, pieces, rows: self.rows }
    }
}

fn opening(writing: &Writing, account: &str, currency: Currency) -> Figure {
    let cash = writing.ledger.summary.cash_of(account).find(|cash| cash.currency == currency.code());
    cash.and_then(|cash| cash.balance).map_or(Figure::ZERO, |balance| balance.opening)
}

/// With several statements in the ledger every file says which it is, so that none goes to the wrong account.
fn suffixes<'a>(writing: &Writing<'a>) -> BTreeMap<(&'a str, Currency), String> {
    let (cash, mut suffixes) = (&writing.ledger.summary.cash, BTreeMap::<_, String>::new());
    for (own, count) in cash.iter().zip(1..) {
        let words =
            own.account.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let name: String = words.collect::<Vec<_>>().join("-").chars().take(60).collect();
        let suffix = match format!("_{name}-{}", own.currency) {
            _ if cash.len() == 1 => String::new(),
            suffix if suffixes.values().any(|taken| taken.eq_ignore_ascii_case(&suffix)) => {
                format!("{suffix}-{count}")
            }
            suffix => suffix,
        };
        suffixes
            .insert((own.account.as_str(), Currency::from_code(&own.currency).unwrap_or_default()), suffix);
    }
    suffixes
}

fn write(writing: &mut Writing, longest_name: usize, longest_memo: usize) -> Vec<Output> {
    let (mut statements, mut losses) = (BTreeMap::<_, Statement>::new(), Losses::default());
    let mut chosen = writing.whole().entries().map(|entry| entry.index).peekable();
    for entry in writing.ledger.entries() {
        let statement = statements.entry((entry.account(), entry.currency)).or_default();
        // Rounding the running sum keeps the balance right, where a broker counts parts of a cent.
        let amount = (statement.sum + entry.amount()).round(2) - statement.sum.round(2);
        statement.sum += entry.amount();
        match chosen.next_if_eq(&entry.index) {
            None => {}
            Some(_) if writing.target.does_not_track.contains(&entry.kind) => {
                losses.leave_out(entry, NOT_TRACKED)
            }
            Some(_) if entry.amount().is_zero() && entry.shares().is_zero() => {
                losses.leave_out(entry, MOVES_NOTHING)
            }
            Some(_) if amount.is_zero() => losses.leave_out(entry, "it moves less than a cent"),
            Some(_) => statement.add(entry, amount, (longest_name, longest_memo)),
        }
    }
    writing.losses.append(losses);
    let mut suffixes = suffixes(writing);
    statements.retain(|_, statement| statement.rows > 0);
    let output = |(purse, statement): (_, Statement)| {
        statement.into_output(purse, suffixes.remove(&purse).unwrap_or_default(), writing)
    };
    let mut outputs: Vec<_> = statements.into_iter().map(output).collect();
    if outputs.is_empty() {
        outputs.push(Output {
            suffix: String::new(),
            pieces: vec![format!("{FIRST_LINE}<OFX></OFX>\n").into_bytes()],
            rows: 0,
        });
    }
    outputs
}

fn steps(writing: &Writing, outputs: &[Output], button: &str) -> Vec<String> {
    let step = |((account, currency), suffix): ((&str, Currency), String)| {
        let file = writing.file(outputs.iter().find(|output| output.suffix == suffix)?);
        let start = opening(writing, account, currency).round(2).stated();
        let start = start.map(|sum| {
            format!(" If the account is new there, give it a starting balance of {}.", sum.as_money())
        });
        Some(format!(
            "In {}, open the account for '{account}' in {currency}, choose {button}, and pick {file}.{}",
            writing.target.title,
            start.unwrap_or_default()
        ))
    };
    suffixes(writing).into_iter().filter_map(step).collect()
}
