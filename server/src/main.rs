use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::LazyLock;

use bxp_gui::launch::Options;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;

/// The BXP editor, with a server through which AI agents work on the same config.
#[derive(Parser)]
#[command(name = "bxp-gui", version)]
struct Flags {
    #[command(flatten)]
    options: Options,
    /// Speak MCP on stdio and forward to the running apps. Opens no window and no port
    #[arg(long, exclusive = true)]
    mcp: bool,
    /// Print the completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true, hide = true)]
    completions: Option<Shell>,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    if let Some(shell) = flags.completions {
        // The generator would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Flags::command(), "bxp-gui", &mut script);
        return io::stdout().write_all(&script).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    LazyLock::force(&bxp_gui::program::PROGRAM);
    if flags.mcp { bxp_gui::bridge::serve() } else { bxp_gui::launch::start(flags.options) }
}
