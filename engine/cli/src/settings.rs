//! The flags for what an export may not say about itself. Each is for all files, or for the one that it names.

use std::path::{Path, PathBuf};

use bxp_engine::config::encoding_named;
use bxp_engine::date::Order;
use bxp_engine::diagnostic::{Code, Diagnostic, Fallible, Remedy, quoted};
use bxp_engine::library::Settings;
use clap::Args;
use clap::builder::NonEmptyStringValueParser;

#[derive(Args)]
pub struct SettingFlags {
    /// The files' encoding, such as windows-1252, if it is not the source's usual one
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    encoding: Vec<String>,
    /// How the files write dates such as 03/06/2024, if a spreadsheet has changed that: DMY, MDY or YMD
    #[arg(long, value_name = "ORDER", value_parser = date_order)]
    date_order: Vec<String>,
    /// The account's name in the tracker. It defaults to the name of the source
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    account: Vec<String>,
    /// The account's currency, for files that do not state it
    #[arg(long, value_name = "CODE")]
    account_currency: Vec<String>,
}

fn without_file(given: &str) -> &str {
    given.rsplit('=').next().unwrap_or(given)
}

fn encoding(given: &str) -> Result<String, &'static str> {
    let known = encoding_named(without_file(given));
    known.map(|_| given.to_owned()).ok_or("give a WHATWG label, such as windows-1252 or utf-16le")
}

fn date_order(given: &str) -> Result<String, &'static str> {
    Order::from_name(without_file(given)).map(|_| given.to_owned()).ok_or("give DMY, MDY or YMD")
}

/// The file among `files` that `FILE=VALUE` names, if it does, and the value.
fn split<'a>(given: &'a str, files: &'a [PathBuf]) -> Fallible<(Option<&'a Path>, &'a str)> {
    let splits = || given.match_indices('=').map(|(at, _)| (Path::new(&given[..at]), &given[at + 1..]));
    if let Some((file, value)) = splits().find(|(named, _)| files.iter().any(|file| file == named)) {
        return Ok((Some(file), value));
    }
    // An account's name may hold the sign too.
    if splits().any(|(named, _)| named.extension().is_some()) {
        let error =
            Diagnostic::error(Code::InputUnreadable, format!("{} names none of the files", quoted(given)));
        return Err(error.with_hint("write the file before the = just as among the files").into());
    }
    Ok((None, given))
}

impl SettingFlags {
    /// Those for `file`, which is one of `files`, or else those for all. `sources` are the values of `--source`.
    pub fn settings(&self, file: Option<&Path>, files: &[PathBuf], sources: &[String]) -> Fallible<Settings> {
        let last = |values: &[String]| {
            values.iter().try_fold(None, |last, given| -> Fallible<_> {
                let (named, value) = split(given, files)?;
                Ok(if named == file { Some(value.to_owned()) } else { last })
            })
        };
        Ok(Settings {
            source: last(sources)?,
            layout: None,
            encoding: last(&self.encoding)?.and_then(|label| encoding_named(without_file(&label))),
            date_order: last(&self.date_order)?.and_then(|name| Order::from_name(without_file(&name))),
            account: last(&self.account)?,
            account_currency: last(&self.account_currency)?,
        })
    }
}

/// A remedy, for someone who has no config.
pub fn as_flag(remedy: Remedy) -> Option<&'static str> {
    Some(match remedy {
        Remedy::GiveCurrency => "name the account's currency, as in --account-currency EUR",
        Remedy::GiveEncoding => {
            "name the file's encoding, as in --encoding windows-1252, or save it as UTF-8"
        }
        Remedy::GiveDateOrder => {
            "if all its dates have one order, name it, as in --date-order DMY; or use the file as it was exported"
        }
        Remedy::GiveSource => "name its source, with --source",
        Remedy::GiveAccount => "name its account, with --account",
        Remedy::GiveTicker => {
            "a symbol map can supply them, with --symbols; without one, check that the tracker finds the right security"
        }
        Remedy::TeachKind => {
            "enter them in the tracker, or customise the source's template to teach it this kind of record"
        }
        Remedy::DraftTemplate => {
            "start a template from `bxp-cli library --draft FILE`; if it is from a built-in source, export it again \
             with all its columns"
        }
        Remedy::ChangeTemplate => "check that line of the file, or customise the source's template",
        Remedy::SayWhatTrackerHas => {
            "add --has-nothing if it is empty, or --has-up-to with the last day that you have imported"
        }
        Remedy::AcceptChanges => {
            "make the listed changes in the tracker, and then sync with --accept-changes"
        }
        Remedy::ExportAgain => remedy.as_key(),
    })
}
