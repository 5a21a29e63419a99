use std::path::PathBuf;

use bxp_engine::book::{Book, Change, Figures, History, Holds, Plan, SyncRequest};
use bxp_engine::diagnostic::{Diagnostic, Fallible};
use bxp_engine::ledger::{Day, Target};
use clap::Args;

use super::{BookFlag, counted, finish};
use crate::console::Console;
use crate::convert::target;
use crate::number_format::NumberFormatFlag;

#[derive(Args)]
pub struct SyncFlags {
    /// The tracker to write for
    #[arg(long, value_name = "TARGET", value_parser = target())]
    to: Target,
    /// Write to this file, or into this folder. The book keeps a copy in imports/ either way
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: NumberFormatFlag,
    /// Say that the tracker has none of the book's activities. The first sync needs this or --has-up-to
    #[arg(long, conflicts_with = "has_up_to")]
    has_nothing: bool,
    /// Say that the tracker has the book's activities up to and including this day, as in 2026-12-31
    #[arg(long, value_name = "DATE", value_parser = day)]
    has_up_to: Option<Day>,
    /// Show what would be written, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Forget the last sync to this tracker, so that its activities are new again
    #[arg(long, conflicts_with_all = ["output", "has_nothing", "has_up_to", "dry_run", "accept_changes"])]
    undo: bool,
    /// Say that you have made the listed changes in the tracker, so that they are not listed again
    #[arg(long)]
    accept_changes: bool,
    #[command(flatten)]
    book: BookFlag,
}

fn day(text: &str) -> Result<Day, &'static str> {
    Day::read(text).ok_or("write the day as in 2026-12-31")
}

pub fn sync(flags: &SyncFlags, console: &Console) -> u8 {
    finish(if flags.undo { undo(flags, console) } else { deliver(flags, console) }, console)
}

fn undo(flags: &SyncFlags, console: &Console) -> Fallible<Vec<Diagnostic>> {
    let title = flags.to.title();
    match Book::open_to_change(&flags.book.folder()?)?.undo(flags.to)? {
        None => console.say(format_args!("there has been no sync to {title}")),
        Some(last) => console.say(format_args!(
            "forgot the sync of {} to {title}, with its {}; if the tracker has them, delete them there",
            last.date,
            counted(last.activities, "activity", "activities")
        )),
    }
    Ok(Vec::new())
}

fn deliver(flags: &SyncFlags, console: &Console) -> Fallible<Vec<Diagnostic>> {
    let folder = flags.book.folder()?;
    let mut book = if flags.dry_run { Book::open(&folder) } else { Book::open_to_change(&folder) }?;
    let history = book.history()?;
    if history.import.failed() {
        return Ok(history.findings().filter(|finding| finding.is_error()).cloned().collect());
    }
    let request = SyncRequest {
        target: flags.to,
        number_format: flags.format.for_target(Some(flags.to))?,
        holds: flags.has_up_to.map(Holds::UpTo).or(flags.has_nothing.then_some(Holds::Nothing)),
        accepts_changes: flags.accept_changes,
        out: flags.output.clone(),
    };
    let (plan, files) = match flags.dry_run {
        true => (book.plan(&history, &request)?, Vec::new()),
        false => book.sync(&history, &request).map(|synced| (synced.plan, synced.files))?,
    };

    if plan.had > 0 {
        console.say(format_args!(
            "taken to be in {} already: {}",
            flags.to.title(),
            counted(plan.had, "activity", "activities")
        ));
    }
    new_by_account(&plan, &history).iter().for_each(|line| console.say(line));
    for entry in
        plan.new.iter().filter(|_| flags.dry_run).filter_map(|&place| history.import.ledger.entry_at(place))
    {
        console.say(format_args!("  {}", Figures::of(entry)));
    }
    for (path, rows) in &files {
        console.say(format_args!("wrote '{}' ({})", path.display(), counted(*rows, "row", "rows")));
    }
    match (plan.written.outputs.is_empty(), flags.dry_run) {
        (true, _) => {
            console.say(format_args!("nothing is new for {}, so no file is written", flags.to.title()))
        }
        (false, true) => console.say("this was a dry run, so no file is written"),
        (false, false) => plan.summary().import_lines().iter().for_each(|line| console.say(line)),
    }
    plan.changes.iter().for_each(|change| show(change, flags.accept_changes && !flags.dry_run, console));
    Ok(plan.written.diagnostics)
}

fn new_by_account(plan: &Plan, history: &History) -> Vec<String> {
    let mut accounts = std::collections::BTreeMap::<&str, Vec<Day>>::new();
    for entry in plan.new.iter().filter_map(|&place| history.import.ledger.entry_at(place)) {
        accounts.entry(entry.account()).or_default().push(entry.moment.day);
    }
    let line = |(name, days): (&str, Vec<Day>)| {
        format!(
            "new in {name}: {}, {} to {}",
            counted(days.len(), "activity", "activities"),
            days[0],
            days[days.len() - 1]
        )
    };
    accounts.into_iter().map(line).collect()
}

pub(super) fn show(change: &Change, is_accepted: bool, console: &Console) {
    console.say(format_args!("{}: {}", if is_accepted { "accepted" } else { "changed" }, change.advice));
    change.before.iter().for_each(|figures| console.say(format_args!("  before: {figures}")));
    change.after.iter().for_each(|figures| console.say(format_args!("  after:  {figures}")));
}
