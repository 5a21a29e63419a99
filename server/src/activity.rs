//! The log of what agents have asked for.

use std::collections::VecDeque;
use std::time::SystemTime;

use bxp_mcp::text::shortened;
use parking_lot::Mutex;
use serde::Serialize;

use crate::events::{Event, Events};

const KEPT: usize = 200;
const SUMMARY_CHARACTERS: usize = 160;

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub time: SystemTime,
    pub tool: &'static str,
    /// The agent's own text: show it as text.
    pub summary: String,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Ok,
    /// By the person, or for want of an answer.
    Rejected,
    /// By the editor, with a reason.
    Blocked,
    Error,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Rejected => "rejected",
            Self::Blocked => "blocked",
            Self::Error => "error",
        }
    }
}

pub struct Activity {
    entries: Mutex<VecDeque<Entry>>,
    events: Events,
}

impl Activity {
    pub fn new(events: Events) -> Self {
        Self { entries: Mutex::default(), events }
    }

    /// Newest first.
    pub fn entries(&self) -> Vec<Entry> {
        self.entries.lock().iter().cloned().collect()
    }

    pub fn record(&self, tool: &'static str, summary: &str, outcome: Outcome) {
        let summary = shortened(summary, SUMMARY_CHARACTERS);
        let mut entries = self.entries.lock();
        entries.push_front(Entry { time: SystemTime::now(), tool, summary, outcome });
        entries.truncate(KEPT);
        self.events.send(Event::Activity);
    }

    pub fn clear(&self) {
        self.entries.lock().clear();
        self.events.send(Event::Activity);
    }
}
