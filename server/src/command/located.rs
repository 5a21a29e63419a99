//! Finding the row of a run that an agent names.

use std::sync::Arc;

use bxp_engine::diagnostic::quoted;
use bxp_engine::run::Replay;

use super::{Call, Refusal};
use crate::workspace::{Trace, TracedFile};

/// A row of a run.
pub struct Located {
    /// Among the run's files.
    pub position: usize,
    pub file: Arc<TracedFile>,
    pub replay: Arc<Replay>,
    pub index: usize,
}

pub fn locate(run: &Trace, file: Option<&str>, file_row: i64) -> Result<Located, Refusal> {
    let index = usize::try_from(file_row).ok().and_then(|row| row.checked_sub(1));
    let index = index.ok_or_else(|| Refusal::declined("`file_row` counts data rows from 1"))?;
    let name = file.filter(|name| !name.is_empty());
    let is_named = |file: &TracedFile| {
        name.is_none_or(|name| file.report.input.ends_with(name) || file.template == name)
    };
    let mut files = run.files().into_iter().enumerate().filter(|(_, file)| is_named(file)).peekable();
    if files.peek().is_none() {
        let which = name.map(|name| format!(" that matches {}", quoted(name))).unwrap_or_default();
        return Err(Refusal::declined(format!("the run read no file{which}")));
    }
    let found = files.take(if name.is_some() { 1 } else { usize::MAX }).find_map(|(position, file)| {
        let replay = file.report.replay.clone().filter(|replay| index < replay.statuses().len())?;
        Some(Located { position, file, replay, index })
    });
    found.ok_or_else(|| Refusal::declined(format!("there is no row {file_row}; `get_trace` has the counts")))
}

pub fn last_run(call: &Call) -> Result<Arc<Trace>, Refusal> {
    let run = call.app.workspace.snapshot().last_run.clone();
    run.ok_or_else(|| Refusal::bad_call("There has been no run yet. Call `dry_run` first."))
}
