//! Finding the row of a run that an agent names.

use std::sync::Arc;
use std::time::Duration;

use bxp_engine::diagnostic::quoted;
use bxp_engine::run::Replay;

use super::{Call, Refusal};
use crate::workspace::{Trace, TracedFile};

/// How long a call waits for a run that is under way. It is within a quick command's time limit.
const WAIT_FOR_RUN: Duration = Duration::from_secs(10);

/// A record of a run.
pub struct Located {
    /// Among the run's files.
    pub position: usize,
    pub file: Arc<TracedFile>,
    pub replay: Arc<Replay>,
    pub index: usize,
}

/// By the end of its path, or by its template. Without a name, every file is.
pub fn is_named(file: &TracedFile, name: Option<&str>) -> bool {
    name.is_none_or(|name| file.report.input.ends_with(name) || file.template == name)
}

pub fn locate(run: &Trace, file: Option<&str>, file_row: i64) -> Result<Located, Refusal> {
    let index = usize::try_from(file_row).ok().and_then(|row| row.checked_sub(1));
    let index = index.ok_or_else(|| Refusal::declined("`file_row` counts records from 1"))?;
    let name = file.filter(|name| !name.is_empty());
    let mut files = run.files().into_iter().enumerate().filter(|(_, file)| is_named(file, name)).peekable();
    let not_yet = || {
        Refusal::declined("a run is under way, and has not come to that record; ask again when it has ended")
    };
    if files.peek().is_none() {
        run.report().ok_or_else(not_yet)?;
        let which = name.map(|name| format!(" that matches {}", quoted(name))).unwrap_or_default();
        return Err(Refusal::declined(format!("the run read no file{which}")));
    }
    let found = files.take(if name.is_some() { 1 } else { usize::MAX }).find_map(|(position, file)| {
        let replay = file.report.replay.clone().filter(|replay| index < replay.statuses().len())?;
        Some(Located { position, file, replay, index })
    });
    found.ok_or_else(|| match run.report() {
        Some(_) => Refusal::declined(format!("there is no record {file_row}; `get_trace` has the counts")),
        None => not_yet(),
    })
}

pub fn last_run(call: &Call) -> Result<Arc<Trace>, Refusal> {
    let run = call.app.workspace.snapshot().last_run_for(call.caller)?.cloned();
    run.ok_or_else(|| Refusal::bad_call("There has been no run yet. Call `dry_run` first."))
}

/// If that run is under way and has not come to the record, this waits a while for it to end.
pub async fn locate_in_last_run(call: &Call, file: Option<&str>, file_row: i64) -> Result<Located, Refusal> {
    let run = last_run(call)?;
    if let Ok(located) = locate(&run, file, file_row) {
        return Ok(located);
    }
    let _ = tokio::time::timeout(WAIT_FOR_RUN, call.app.workspace.ending_of(&run)).await;
    locate(&run, file, file_row)
}
