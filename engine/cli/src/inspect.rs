//! `bxp-cli inspect`: what is in a file, for whoever writes its template.

use std::path::PathBuf;

use bxp_engine::config::{Encoding, encoding_named};
use bxp_engine::diagnostic::Fallible;
use bxp_engine::library::{Options, Privacy, Profile, Settings};
use clap::Args;

use crate::console::{Console, harmless_json};
use crate::convert;
use crate::settings::as_flag;

#[derive(Args)]
pub struct InspectFlags {
    /// An export in any format that templates read, or a zip of them
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Replace names, account numbers and ids by made-up ones
    #[arg(long)]
    anonymize: bool,
    /// Print the profile as JSON
    #[arg(long, conflicts_with = "sample")]
    json: bool,
    /// Print only the sample, which is a valid file
    #[arg(long)]
    sample: bool,
    /// The file's encoding, such as windows-1252, if it is not UTF-8
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    encoding_named(label).ok_or("give a WHATWG label, such as windows-1252 or utf-16le")
}

pub fn run(flags: &InspectFlags, console: &Console) -> u8 {
    match text(flags) {
        Ok(text) => text.lines().for_each(|line| console.say(line)),
        Err(mut error) => {
            error.word_remedy(as_flag);
            console.report(&error, None);
            return 1;
        }
    }
    0
}

fn text(flags: &InspectFlags) -> Fallible<String> {
    let options = Options::from(Settings { encoding: flags.encoding, ..Settings::default() });
    let privacy = if flags.anonymize { Privacy::Replaced } else { Privacy::AsItIs };
    let profile = Profile::of(&convert::open(&flags.file)?, &options, privacy)?;
    Ok(match flags {
        InspectFlags { json: true, .. } => {
            harmless_json(&serde_json::json!(profile).to_string()).into_owned()
        }
        InspectFlags { sample: true, .. } => profile.sample,
        _ => profile.to_string(),
    })
}
