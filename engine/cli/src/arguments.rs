//! Each flag, declared once. The help, the reference page, the man page and completions all come from here.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::book::{AddFlags, RemoveFlags, StatusFlags, SyncFlags};
use crate::convert::ConvertFlags;
use crate::generate::Generated;
use crate::inspect::InspectFlags;
use crate::library::LibraryFlags;

pub const EXIT_CODES: [(u8, &str); 3] = [
    (0, "Done. There may be notes. Finding no input is no error."),
    (1, "An error: a wrong flag or config, or a file that was not converted."),
    (2, "Done, with warnings. The outputs are complete, but check them."),
];

/// Stands for a flag that was given without `=value`. No real argument can hold it.
const NO_VALUE: &str = "\0";

/// Converts the exports of brokers and banks. Without a command, it runs the templates of a config.
#[derive(Parser)]
#[command(name = "bxp-cli", version, after_help = exit_codes())]
#[command(args_override_self = true, args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub struct Arguments {
    #[command(flatten)]
    pub run: RunFlags,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Convert brokers' exports for a tracker, with no config
    Convert(ConvertFlags),
    /// Keep exports in the book, which the first use creates
    Add(AddFlags),
    /// Take exports out of the book
    Remove(RemoveFlags),
    /// Write the book's activities that a tracker has not had yet, and remember that it has them
    Sync(SyncFlags),
    /// Show where each account of the book stands
    Status(StatusFlags),
    /// List the sources that `convert` knows, or print one as a config to edit
    Library(LibraryFlags),
    /// Describe a file: its columns, its kinds of record, and a small sample of them all
    Inspect(InspectFlags),
    /// Print a man page, shell completions or the reference of flags
    #[command(hide = true)]
    Generate { what: Generated },
}

#[derive(Args)]
pub struct RunFlags {
    /// The config file
    #[arg(long, value_name = "PATH", default_value = "bxp-cli.json")]
    pub config: PathBuf,
    /// Run only this template
    #[arg(long, value_name = "ID")]
    pub template: Option<String>,
    /// Use this folder as that template's data_dir
    #[arg(long, value_name = "PATH", requires = "template")]
    pub data: Option<PathBuf>,
    /// Skip inputs whose output exists
    #[arg(long)]
    pub fresh: bool,
    /// Convert and report, but write no output
    #[arg(long)]
    pub dry_run: bool,
    /// Print errors only
    #[arg(long, conflicts_with = "debug")]
    pub quiet: bool,
    /// Show failed expressions record by record; with =json, print the report as JSON
    #[arg(long, value_name = "json", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = NO_VALUE, value_parser = debug_form)]
    debug: Vec<DebugForm>,
    /// First check that the config's folders and files exist, for at most this long
    #[arg(long, value_name = "SECONDS", default_value_t = 0, hide_default_value = true)]
    pub check_fs: u8,
    /// Print a trace of every record as JSON lines, in place of progress
    #[arg(long, value_name = "bin", num_args = 0..=1, require_equals = true, conflicts_with = "debug")]
    #[arg(default_missing_value = "bin", value_parser = ["bin"], hide_possible_values = true)]
    trace: Option<String>,
    /// Write that trace to a file
    #[arg(long, value_name = "PATH")]
    pub trace_file: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum DebugForm {
    Lines,
    Json,
}

fn debug_form(value: &str) -> Result<DebugForm, &'static str> {
    match value {
        NO_VALUE => Ok(DebugForm::Lines),
        "json" => Ok(DebugForm::Json),
        _ => Err("write --debug or --debug=json"),
    }
}

impl RunFlags {
    pub fn debugs_lines(&self) -> bool {
        self.debug.contains(&DebugForm::Lines)
    }

    pub fn prints_json(&self) -> bool {
        self.debug.contains(&DebugForm::Json)
    }

    pub fn prints_trace(&self) -> bool {
        self.trace.is_some()
    }

    pub fn prints_progress(&self) -> bool {
        !(self.quiet || self.prints_json() || self.prints_trace())
    }
}

impl Arguments {
    /// After the help, the version or a usage error, gives the code to exit with.
    pub fn read() -> Result<Self, ExitCode> {
        let mut error = match Self::try_parse() {
            Ok(arguments) if arguments.run.debugs_lines() && arguments.run.prints_json() => Self::command()
                .error(ErrorKind::ArgumentConflict, "'--debug' cannot be used with '--debug=json'"),
            Ok(arguments) => return Ok(arguments),
            Err(error) => error,
        };
        if error.use_stderr() && error.get(ContextKind::Usage).is_none() {
            error.insert(ContextKind::Usage, ContextValue::StyledStr(Self::command().render_usage()));
        }
        // There is nobody left to tell that the help could not be printed.
        _ = error.print().and_then(|()| io::stdout().flush());
        // clap's own code for a usage error is 2, which here means "done, with warnings".
        Err(ExitCode::from(u8::from(error.use_stderr())))
    }
}

fn exit_codes() -> String {
    let lines = EXIT_CODES.map(|(code, meaning)| format!("\n  {code}  {meaning}"));
    format!("Exit codes:{}", lines.concat())
}
