//! `bxp-cli library`: the built-in sources, and configs to start from.

use std::path::PathBuf;

use bxp_engine::config::built_in;
use bxp_engine::diagnostic::Fallible;
use bxp_engine::ledger::Target;
use bxp_engine::library::{self, Catalog, Options, Tailoring};
use clap::Args;

use crate::console::Console;
use crate::convert;
use crate::number_format::NumberFormatFlag;
use crate::settings::{SettingFlags, as_flag};

#[derive(Args)]
pub struct LibraryFlags {
    /// Print this source, or this one of its layouts, as a config
    #[arg(value_name = "ID")]
    id: Option<String>,
    /// Print a config that is drafted from this file's values
    #[arg(long, value_name = "FILE", conflicts_with = "id")]
    draft: Option<PathBuf>,
    /// The tracker that the config writes for
    #[arg(long, value_name = "TARGET", value_parser = convert::target())]
    to: Option<Target>,
    #[command(flatten)]
    format: NumberFormatFlag,
    #[command(flatten)]
    settings: SettingFlags,
}

pub fn run(flags: &LibraryFlags, console: &Console) -> u8 {
    match config(flags) {
        Ok(Some(text)) => text.lines().for_each(|line| console.say(line)),
        Ok(None) => list(console),
        Err(mut error) => {
            error.word_remedy(as_flag);
            console.report(&error, None);
            return 1;
        }
    }
    0
}

fn config(flags: &LibraryFlags) -> Fallible<Option<String>> {
    let options = Options::from(flags.settings.settings(None, &[], &[])?);
    let number_format = flags.format.for_target(flags.to)?;
    let tailoring = Tailoring { target: flags.to, number_format, ..options.settings.tailoring() };
    if let Some(path) = &flags.draft {
        return library::draft(&convert::open(path)?, &options, tailoring).map(Some);
    }
    if let Some(base) = flags.id.as_deref().and_then(built_in::base) {
        return Ok(Some(base.text.clone()));
    }
    let layouts = flags.id.as_deref().map(|id| options.catalog.select(id)).transpose()?;
    Ok(layouts.map(|layouts| layouts[0].source.config(&layouts, tailoring)))
}

fn list(console: &Console) {
    let catalog = Catalog::default();
    let width = catalog.layouts().iter().map(|layout| layout.template.id.len() + 2).max().unwrap_or_default();
    for source in catalog.sources() {
        let (id, title) = (&source.id, source.title());
        match &source.loaded().config.templates[..] {
            [only] => console.say(format_args!("{id:width$}  {title}: {}", only.description)),
            templates => {
                console.say(format_args!("{id:width$}  {title}"));
                for template in templates {
                    console.say(format_args!(
                        "{:width$}  {}",
                        format!("  {}", template.id),
                        template.description
                    ));
                }
            }
        }
    }
}
