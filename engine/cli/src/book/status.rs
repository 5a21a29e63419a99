use bxp_engine::book::{AccountStatus, Book, Status};
use bxp_engine::diagnostic::{Code, Diagnostic, Fallible, Remedy, exit_code};
use bxp_engine::ledger::{BrokerBalance, Cash, Gap, Unmapped};
use clap::Args;

use super::{BookFlag, counted, finish, worded};
use crate::console::{Console, harmless_json};

#[derive(Args)]
pub struct StatusFlags {
    /// Print it as one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    book: BookFlag,
}

pub fn status(flags: &StatusFlags, console: &Console) -> u8 {
    let mut status = match read(flags) {
        Ok(status) => status,
        Err(error) if flags.json => Status {
            accounts: Vec::new(),
            trackers: Vec::new(),
            unmapped: Vec::new(),
            findings: vec![*error],
        },
        Err(error) => return finish(Err(error), console),
    };
    for tracker in status.trackers.iter().filter(|tracker| !tracker.changes.is_empty()) {
        let message = format!("activities have changed since {} got them", tracker.target.title());
        status
            .findings
            .push(Diagnostic::warning(Code::BookChanged, message).with_remedy(Remedy::AcceptChanges));
    }
    for finding in
        status.accounts.iter_mut().flat_map(|account| &mut account.findings).chain(&mut status.findings)
    {
        *finding = worded(finding.clone());
    }
    if flags.json {
        let json = serde_json::to_string_pretty(&status).expect("it holds only numbers and strings") + "\n";
        console.write(harmless_json(&json).as_bytes());
    } else {
        print(&status, console);
    }
    exit_code(status.all_findings())
}

fn read(flags: &StatusFlags) -> Fallible<Status> {
    let book = Book::open(&flags.book.folder()?)?;
    book.status(&book.history()?)
}

fn print(status: &Status, console: &Console) {
    if status.accounts.is_empty() {
        console.say("the book has no exports");
    }
    for account in &status.accounts {
        let (exports, activities) = (
            counted(account.exports.len(), "export", "exports"),
            counted(account.activities, "activity", "activities"),
        );
        console.say(format_args!("{}: {exports}, {activities}", account.name));
        lines(account).iter().for_each(|line| console.say(format_args!("  {line}")));
        account.findings.iter().for_each(|finding| console.say(format_args!("  {finding}")));
    }
    if !status.unmapped.is_empty() {
        console.say("without a ticker, which you can enter under maps.symbols in the book's config:");
        for Unmapped { key, name, .. } in &status.unmapped {
            console.say(format!("  {key} {name}").trim_end());
        }
    }
    for tracker in &status.trackers {
        let date = tracker.deliveries.last().map_or("", |last| &last.date);
        let waiting = counted(tracker.waiting, "activity waits", "activities wait");
        console.say(format_args!("{}: last sync on {date}, {waiting}", tracker.target.title()));
        tracker.changes.iter().for_each(|change| super::sync::show(change, false, console));
    }
    status.findings.iter().for_each(|finding| console.say(finding));
}

fn lines(account: &AccountStatus) -> Vec<String> {
    let listed = |label: &str, items: Vec<String>| {
        (!items.is_empty()).then(|| format!("{label}: {}", items.join(", ")))
    };
    let periods = account.periods.iter().map(|days| format!("{} to {}", days.first, days.last));
    let holdings =
        account.holdings.iter().map(|holding| format!("{} {}", holding.quantity, holding.security));
    let waiting = account.waiting.iter().map(|(tracker, count)| format!("{count} for {tracker}"));
    (listed("covers", periods.collect()).into_iter())
        .chain(account.gaps.iter().map(gap))
        .chain(account.cash.iter().map(cash))
        .chain(listed("holdings", holdings.collect()))
        .chain(listed("waiting", waiting.collect()))
        .collect()
}

fn gap(Gap { days, missing, currency }: &Gap) -> String {
    let proof = missing
        .map_or("no export has these days".into(), |sum| format!("{} {currency} is missing", sum.as_money()));
    format!("gap: {} to {}, where {proof}", days.first, days.last)
}

fn cash(Cash { currency, net, balance, .. }: &Cash) -> String {
    let Some(BrokerBalance { opening, closing, agrees }) = *balance else {
        return format!("cash: {} {currency}", net.as_money());
    };
    let start = if opening.is_zero() {
        String::new()
    } else {
        format!(" (from an opening balance of {})", opening.as_money())
    };
    let verdict = if agrees { "which agrees" } else { "which does NOT agree" };
    format!(
        "cash: {} {currency}{start}, {verdict} with the broker's balance of {}",
        (opening + *net).as_money(),
        closing.as_money()
    )
}
