use std::process::ExitCode;

use bxp_gui::launch::Options;
use clap::Parser;

/// The BXP editor, with a server through which AI agents work on the same config.
#[derive(Parser)]
#[command(name = "bxp-gui", version)]
struct Flags {
    #[command(flatten)]
    options: Options,
    /// Speak MCP on stdio and forward to the running apps. Opens no window and no port
    #[arg(long, exclusive = true)]
    mcp: bool,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    if flags.mcp { bxp_gui::bridge::serve() } else { bxp_gui::launch::start(flags.options) }
}
