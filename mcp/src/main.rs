use std::io::Write;
use std::process::ExitCode;

use bxp_mcp::tools::{Authoring, TOOLS};
use bxp_mcp::{VERSION, stdio};

fn main() -> ExitCode {
    // Hosts pass arguments of their own, so any other one still starts the server.
    let text = match std::env::args_os().nth(1).as_ref().and_then(|argument| argument.to_str()) {
        Some("--version") => format!("bxp-mcp {VERSION}\n"),
        Some("--help" | "-h") => help(),
        _ => return stdio::serve(Authoring),
    };
    // A reader that stops early, such as `head`, is no failure.
    let _ = std::io::stdout().write_all(text.as_bytes());
    ExitCode::SUCCESS
}

fn help() -> String {
    let tools: String = TOOLS.iter().map(|tool| format!("  {:<20}{}\n", tool.name, tool.title)).collect();
    format!(
        "An MCP server for writing BXP templates. It reads JSON-RPC on stdin, one message to a line,\n\
         answers on stdout, and touches no file.\n\
         \n\
         Usage: bxp-mcp [--help | --version]\n\
         \n\
         Options:\n  -h, --help          Print this text\n      --version       Print the version\n\
         \n\
         Tools:\n{tools}"
    )
}
