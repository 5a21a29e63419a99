//! `bxp-gui --mcp`: MCP on stdio, forwarded to the running apps.

pub fn serve() -> std::process::ExitCode {
    std::process::ExitCode::FAILURE
}
