//! The one command that is the bridge's own: starting an app when none runs.

use std::process::{self, Stdio};
use std::time::Duration;

use bxp_mcp::arguments::BadCall;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::discovery;
use crate::launch::has_display;
use crate::program::PROGRAM;

pub const START_APP: &str = "start_app";
const STARTING_TIME: Duration = Duration::from_secs(30);
const UNSEEN: &str =
    "this host gave the bridge no display, so the person sees the app only once they run `bxp-gui`";

pub async fn start_app() -> Result<Value, BadCall> {
    if !discovery::list().is_empty() {
        return Ok(json!({ "started": false, "reason": "an app is running already" }));
    }
    let cannot = |cause: &dyn std::fmt::Display| {
        BadCall(format!("the app did not start: {cause}; ask the person to run `{}`", PROGRAM.display()))
    };
    let mut command = process::Command::new(&*PROGRAM);
    // What it prints is the link that lets the person in, which no agent may have.
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // It holds the person's edits, so it has to outlive the host.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn().map_err(|error| cannot(&error))?;
    let reaper = std::thread::spawn(move || child.wait());
    let deadline = Instant::now() + STARTING_TIME;
    loop {
        let has_ended = reaper.is_finished();
        if let Some(app) = discovery::list().first() {
            let mut answer = json!({ "started": true, "id": app.id });
            if !has_display() {
                answer["hint"] = UNSEEN.into();
            }
            return Ok(answer);
        } else if has_ended || Instant::now() > deadline {
            return Err(cannot(&if has_ended { "it ended at once" } else { "it takes too long" }));
        }
        sleep(Duration::from_millis(50)).await;
    }
}
