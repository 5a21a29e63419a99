//! `bxp-cli add`, `remove`, `sync` and `status`: the commands of the book.

mod status;
mod sync;

use std::path::PathBuf;

use bxp_engine::book::{self, Addition, Book, NewExport, Placement, RememberedTickers};
use bxp_engine::diagnostic::{Diagnostic, Fallible, Remedy, Severity, exit_code};
use clap::Args;
pub use status::{StatusFlags, status};
pub use sync::{SyncFlags, sync};

use crate::console::Console;
use crate::convert::{FOR_ONE_FILE, open};
use crate::settings::{SettingFlags, as_flag};

#[derive(Args)]
pub struct BookFlag {
    /// The book's folder, if it is not BXP/book in your home folder
    #[arg(long, value_name = "DIR")]
    book: Option<PathBuf>,
}

impl BookFlag {
    fn folder(&self) -> Fallible<PathBuf> {
        self.book.clone().map_or_else(book::default_folder, Ok)
    }
}

#[derive(Args)]
#[command(after_help = FOR_ONE_FILE)]
pub struct AddFlags {
    /// The exports, as the broker gives them. Adding one again is harmless, and with --account moves it to that account
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Read the files as this source, if their columns fit several. `bxp-cli library` lists the ids
    #[arg(long, value_name = "ID")]
    source: Vec<String>,
    #[command(flatten)]
    settings: SettingFlags,
    /// Say that you have only one account at this source, so that its later exports need no --account
    #[arg(long)]
    only_account: bool,
    #[command(flatten)]
    book: BookFlag,
}

#[derive(Args)]
pub struct RemoveFlags {
    /// The exports to take out. Give each one's path or name in the book, or the path of a copy of it
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    book: BookFlag,
}

/// A remedy, for someone who has a book.
fn worded(mut finding: Diagnostic) -> Diagnostic {
    finding.word_remedy(|remedy| match remedy {
        Remedy::GiveAccount => {
            Some("name its account with --account, or add --only-account if you have only one account there")
        }
        Remedy::GiveTicker => {
            Some("enter them on the IMPORT tab of bxp-gui, or under maps.symbols in the book's config")
        }
        Remedy::TeachKind => Some(
            "teach the book this kind of record, on the IMPORT tab of bxp-gui or with `extends` in its config",
        ),
        Remedy::DraftTemplate => Some(
            "drop it on bxp-gui and press Map its columns, or copy the template that `bxp-cli library --draft FILE` \
             prints into the book's config; if it is from a built-in source, export it again with all its columns",
        ),
        _ => as_flag(remedy),
    });
    finding
}

/// Reports the findings, or the error that stopped the command, and gives the exit code.
fn finish(findings: Fallible<Vec<Diagnostic>>, console: &Console) -> u8 {
    let findings: Vec<_> = findings.unwrap_or_else(|error| vec![*error]).into_iter().map(worded).collect();
    findings.iter().for_each(|finding| console.report(finding, None));
    exit_code(&findings)
}

fn counted(count: impl TryInto<u64>, one: &str, many: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Gives the book the tickers that were entered in the app without one, unless it has had them.
fn take_remembered_tickers(book: &mut Book, console: &Console) -> Fallible<()> {
    let Some(private_folder) = book::private_folder() else { return Ok(()) };
    let remembered = RememberedTickers::in_folder(&private_folder);
    let tickers = remembered.not_in(book.folder())?;
    if tickers.is_empty() {
        return Ok(());
    }
    book.change_config(|text| book::with_tickers(text, &tickers))?;
    let count = counted(tickers.len(), "ticker", "tickers");
    console.say(format_args!("copied to the book: {count} that bxp-gui had remembered"));
    remembered.note_moved(book.folder())
}

pub fn add(flags: &AddFlags, console: &Console) -> u8 {
    let add = || {
        let settings = |file| flags.settings.settings(file, &flags.files, &flags.source);
        let new = flags.files.iter().map(|path| {
            let settings = settings(Some(path))?.or(&settings(None)?);
            Ok(NewExport { input: open(path)?, settings, is_only_account: flags.only_account })
        });
        let new = new.collect::<Fallible<Vec<_>>>()?;
        let folder = flags.book.folder()?;
        let is_new = !book::exists(&folder);
        let mut book = Book::open_or_create(&folder)?;
        if is_new {
            console.say(format_args!("created the book in '{}'", folder.display()));
        }
        let (mut findings, mut paths) = (Vec::new(), Vec::new());
        if let Err(problem) = take_remembered_tickers(&mut book, console) {
            findings.push(Diagnostic { severity: Severity::Warning, ..*problem });
        }
        for (new, Addition { placement, findings: own, .. }) in new.iter().zip(book.add(&new)?) {
            let Some(Placement { path, accounts, earlier_path }) = placement else {
                console.say(format_args!("not added: '{}'", new.input.label));
                findings.extend(own.into_iter().filter(|finding| finding.severity != Severity::Note));
                continue;
            };
            let done = match earlier_path {
                None => "added",
                Some(earlier) if earlier == path => "in the book already:",
                Some(_) => "moved",
            };
            console.say(format_args!(
                "{done} '{}' as '{path}', for {}",
                new.input.label,
                accounts.join(", ")
            ));
            paths.push(path);
        }
        // Only the whole history shows a gap or a disagreement.
        let is_theirs = |file: &String| {
            paths.iter().any(|path| {
                file.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with(" > "))
            })
        };
        if !paths.is_empty() {
            let history = book.history()?;
            let theirs = history
                .findings()
                .filter(|it| it.severity != Severity::Note && it.file.as_ref().is_some_and(is_theirs));
            findings.extend(theirs.cloned());
        }
        Ok(findings)
    };
    finish(add(), console)
}

pub fn remove(flags: &RemoveFlags, console: &Console) -> u8 {
    let remove = || {
        let removed = Book::open_to_change(&flags.book.folder()?)?.remove(&flags.files)?;
        removed.iter().for_each(|path| console.say(format_args!("removed '{path}'")));
        Ok(Vec::new())
    };
    finish(remove(), console)
}
