//! The Settings inspector and the About dialog.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use serde_json::json;

use super::parts::{count, icon, time};
use super::shortcuts::SHORTCUTS;
use super::status;
use crate::activity::{CallOutcome, LoggedCall};
use crate::preferences::{self, AgentControl, Stored};
use crate::program::PROGRAM;
use crate::workspace::Snapshot;
use crate::{App, VERSION, listener};

/// Our three programs, which are installed side by side.
struct Binaries {
    gui: PathBuf,
    cli: PathBuf,
    mcp: PathBuf,
}

impl Binaries {
    fn find() -> Self {
        let gui = PROGRAM.clone();
        let beside = |name| gui.with_file_name(format!("{name}{}", env::consts::EXE_SUFFIX));
        Self { cli: beside("bxp-cli"), mcp: beside("bxp-mcp"), gui }
    }

    fn all(&self) -> [(&'static str, &PathBuf); 3] {
        [("bxp-gui", &self.gui), ("bxp-cli", &self.cli), ("bxp-mcp", &self.mcp)]
    }

    /// For each kind of agent host, what to paste.
    fn registrations(&self) -> [(&'static str, String); 4] {
        let (mcp, gui) = (self.mcp.to_string_lossy(), self.gui.to_string_lossy());
        let commands = |add: &str| {
            let (mcp, gui) = (shell_word(&mcp), shell_word(&gui));
            format!("{add} bxp-mcp -- {mcp}\n{add} bxp-gui -- {gui} --mcp")
        };
        let servers =
            json!({ "bxp-mcp": { "command": mcp }, "bxp-gui": { "command": gui, "args": ["--mcp"] } });
        [
            ("Claude Code", commands("claude mcp add --scope user")),
            ("Codex", commands("codex mcp add")),
            ("Claude Desktop and Cursor", format!("{:#}", json!({ "mcpServers": servers }))),
            ("VS Code", format!("{:#}", json!({ "servers": servers }))),
        ]
    }
}

/// A path as one word of a command line.
fn shell_word(path: &str) -> String {
    if cfg!(windows) {
        format!("\"{path}\"")
    } else if path.chars().all(|character| character.is_alphanumeric() || "/._-".contains(character)) {
        path.to_owned()
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}

#[derive(Template, WebTemplate)]
#[template(path = "shell/settings.html")]
pub struct Inspector {
    binaries: Binaries,
    snapshot: Arc<Snapshot>,
    control: AgentControl,
    listener: listener::Status,
    token: String,
    activity: Vec<LoggedCall>,
    stored: Stored,
    preferences_file: PathBuf,
}

impl Inspector {
    fn yes_or_no(holds: bool) -> &'static str {
        if holds { "yes" } else { "no" }
    }

    fn tone(outcome: CallOutcome) -> &'static str {
        match outcome {
            CallOutcome::Ok => "ok",
            CallOutcome::Cancelled | CallOutcome::Rejected | CallOutcome::Blocked => "warning",
            CallOutcome::Error => "error",
        }
    }

    /// A dropped file's path is only a name for it, within the private folder.
    fn shared_name(&self, path: &Path) -> String {
        let is_dropped = self.preferences_file.parent().is_some_and(|private| path.starts_with(private));
        path.file_name().filter(|_| is_dropped).unwrap_or(path.as_os_str()).display().to_string()
    }

    fn naming(path: &Path) -> String {
        json!({ "path": path.to_string_lossy() }).to_string()
    }

    fn traced_rows(&self) -> u64 {
        self.snapshot.last_run.iter().flat_map(|run| run.files()).map(|file| file.report.counts.records).sum()
    }
}

pub async fn inspector(State(app): State<App>) -> Inspector {
    Inspector {
        binaries: Binaries::find(),
        snapshot: app.workspace.snapshot(),
        control: app.agent_control(),
        listener: app.listener.status(),
        token: app.secrets.agent_token().to_owned(),
        activity: app.activity.entries(),
        stored: app.preferences.get(),
        preferences_file: app.preferences.file.clone(),
    }
}

#[derive(Template, WebTemplate)]
#[template(path = "dialogs/about.html")]
pub struct AboutDialog {
    binaries: Binaries,
}

pub async fn about() -> AboutDialog {
    AboutDialog { binaries: Binaries::find() }
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn a_path_stays_one_word_of_a_command() {
        assert_eq!(
            ["/opt/bxp-mcp", "/a b/it's $x"].map(super::shell_word),
            ["/opt/bxp-mcp", r"'/a b/it'\''s $x'"]
        );
    }
}
