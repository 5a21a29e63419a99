//! Questions that wait for the person's answer.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep, timeout_at};

use crate::events::{Event, Events};

/// How long a question waits.
pub const PATIENCE: Duration = Duration::from_secs(5 * 60);

#[derive(Clone, Debug, Serialize)]
pub struct Question {
    pub id: u64,
    pub asker: Asker,
    pub title: String,
    /// What will happen. It may quote an agent: show it as text.
    pub text: String,
    pub detail: Detail,
    /// The button beside `Cancel`.
    pub allow_label: &'static str,
}

impl Question {
    pub fn new(asker: Asker, title: impl Into<String>, text: impl Into<String>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { id, asker, title: title.into(), text: text.into(), detail: Detail::None, allow_label: "Allow" }
    }

    pub fn showing(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Asker {
    Agent,
    /// The editor, before one of the person's own actions loses something.
    Editor,
    /// A browser without the editor key.
    Browser,
}

impl Asker {
    /// Each asker has its own limit, so that a flood from one cannot shut out another.
    fn most_waiting(self) -> usize {
        match self {
            Self::Agent | Self::Editor => 8,
            Self::Browser => 1,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub enum Detail {
    None,
    /// A unified diff, without file headers.
    Diff(String),
    /// What the asking browser shows too.
    Code(String),
    Files(Vec<TouchedFile>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TouchedFile {
    pub path: PathBuf,
    /// `read`, `create` or `replace`.
    pub action: &'static str,
}

impl Detail {
    pub fn diff(old: &str, new: &str) -> Self {
        Self::Diff(unified_diff(old, new))
    }
}

pub fn unified_diff(old: &str, new: &str) -> String {
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    diff.unified_diff().missing_newline_hint(false).to_string()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    Declined,
    NobodyToAsk,
    NoAnswer,
    TooManyWaiting,
}

impl Rejection {
    /// The person's own no needs none.
    pub fn reason(self) -> Option<&'static str> {
        match self {
            Self::Declined => None,
            Self::NobodyToAsk => Some(
                "there is nobody to ask: no window or browser tab of the editor is open; \
                 `bxp-gui --browser` opens one",
            ),
            Self::NoAnswer => Some("the person gave no answer in five minutes"),
            Self::TooManyWaiting => Some("too many requests are already waiting for the person's answer"),
        }
    }
}

pub struct Approvals {
    waiting: Mutex<Vec<(Arc<Question>, oneshot::Sender<bool>)>>,
    events: Events,
}

impl Approvals {
    pub fn new(events: Events) -> Self {
        Self { waiting: Mutex::default(), events }
    }

    /// Oldest first.
    pub fn waiting(&self) -> Vec<Arc<Question>> {
        self.waiting.lock().iter().map(|(question, _)| Arc::clone(question)).collect()
    }

    /// False when the question is no longer open.
    pub fn answer(&self, id: u64, allow: bool) -> bool {
        self.withdraw(id).is_some_and(|asker| asker.send(allow).is_ok())
    }

    /// Dropping the future closes the dialog.
    pub async fn ask(&self, question: Question, deadline: Instant) -> Result<(), Rejection> {
        let (_open, answer) = self.open(question)?;
        let deserted = async {
            while self.events.has_audience() {
                sleep(Duration::from_millis(250)).await;
            }
        };
        tokio::select! {
            biased;
            answer = timeout_at(deadline, answer) => match answer {
                Ok(Ok(true)) => Ok(()),
                Ok(_) => Err(Rejection::Declined),
                Err(_) => Err(Rejection::NoAnswer),
            },
            () = deserted => Err(Rejection::NobodyToAsk),
        }
    }

    fn open(&self, question: Question) -> Result<(Open<'_>, oneshot::Receiver<bool>), Rejection> {
        let mut waiting = self.waiting.lock();
        let Question { id, asker, .. } = question;
        if waiting.iter().filter(|(other, _)| other.asker == asker).count() >= asker.most_waiting() {
            return Err(Rejection::TooManyWaiting);
        }
        let (sender, receiver) = oneshot::channel();
        waiting.push((Arc::new(question), sender));
        self.events.send(Event::Questions);
        Ok((Open { approvals: self, id }, receiver))
    }

    fn withdraw(&self, id: u64) -> Option<oneshot::Sender<bool>> {
        let (_, asker) = self.waiting.lock().extract_if(.., |(question, _)| question.id == id).next()?;
        self.events.send(Event::Questions);
        Some(asker)
    }
}

struct Open<'a> {
    approvals: &'a Approvals,
    id: u64,
}

impl Drop for Open<'_> {
    fn drop(&mut self) {
        self.approvals.withdraw(self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_unanswered_question_is_rejected_and_closed_at_its_deadline() {
        let events = Events::default();
        let _page = events.watch();
        let approvals = Approvals::new(events);
        let verdict = approvals.ask(Question::new(Asker::Agent, "Save", ""), Instant::now()).await;
        assert_eq!(verdict, Err(Rejection::NoAnswer));
        assert!(approvals.waiting().is_empty());
    }
}
