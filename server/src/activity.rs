//! The log of what agents have asked for.

use std::collections::VecDeque;
use std::time::SystemTime;

use bxp_mcp::text::shortened;
use parking_lot::Mutex;
use serde::Serialize;

use crate::events::{Event, Events};

const KEPT: usize = 200;
const SUMMARY_CHARACTERS: usize = 160;
const REASON_CHARACTERS: usize = 400;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LoggedCall {
    pub time: SystemTime,
    pub tool: &'static str,
    /// The agent's own text: show it as text.
    pub summary: String,
    pub outcome: CallOutcome,
    /// Empty when all went well. It may quote the agent too.
    pub reason: String,
    /// The person would have been asked, but for auto-approve.
    pub auto_approved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CallOutcome {
    Ok,
    /// It had begun, and was stopped.
    Cancelled,
    /// By the person, or for want of an answer.
    Rejected,
    /// By the editor.
    Blocked,
    Error,
}

impl CallOutcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Cancelled => "cancelled",
            Self::Rejected => "rejected",
            Self::Blocked => "blocked",
            Self::Error => "error",
        }
    }
}

/// What the log has to say of a call, beyond what its answer shows.
#[derive(Default)]
pub struct Remarks {
    /// With its reason. The first to be given stands.
    pub outcome: Option<(CallOutcome, String)>,
    pub auto_approved: bool,
}

pub struct Activity {
    entries: Mutex<VecDeque<LoggedCall>>,
    events: Events,
}

impl Activity {
    pub fn new(events: Events) -> Self {
        Self { entries: Mutex::default(), events }
    }

    /// Newest first.
    pub fn entries(&self) -> Vec<LoggedCall> {
        self.entries.lock().iter().cloned().collect()
    }

    /// A call without an outcome is one that its agent did not wait for.
    pub fn record(&self, tool: &'static str, summary: &str, Remarks { outcome, auto_approved }: Remarks) {
        let (outcome, reason) =
            outcome.unwrap_or((CallOutcome::Cancelled, "the agent withdrew it".to_owned()));
        let (summary, reason) =
            (shortened(summary, SUMMARY_CHARACTERS), shortened(&reason, REASON_CHARACTERS));
        let mut entries = self.entries.lock();
        entries.push_front(LoggedCall {
            time: SystemTime::now(),
            tool,
            summary,
            outcome,
            reason,
            auto_approved,
        });
        entries.truncate(KEPT);
        self.events.send(Event::Activity);
    }

    pub fn clear(&self) {
        self.entries.lock().clear();
        self.events.send(Event::Activity);
    }
}
