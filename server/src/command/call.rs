//! One use of a command: who asks, and what the command may ask of the person in turn.

use std::sync::Arc;

use parking_lot::Mutex;
use rmcp::model::JsonObject;
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use super::{Answer, Caller, Command, Entry, Refusal, offered_to};
use crate::App;
use crate::activity::{CallOutcome, Remarks};
use crate::approvals::{Asker, PATIENCE, Question};
use crate::events::{Event, Place};
use crate::screen::WindowRequest;
use crate::workspace::Snapshot;

#[derive(Clone)]
pub struct Call {
    pub app: App,
    pub caller: Caller,
    /// The revision that the caller's page was showing.
    pub revision: Option<u64>,
    pub started: Instant,
    /// Cancelled once the caller can no longer hear the answer.
    pub hung_up: CancellationToken,
    /// Cancelled once it has put a question to the person.
    pub(super) has_asked: CancellationToken,
    remarks: Arc<Mutex<Remarks>>,
}

impl App {
    /// Runs a command as the person.
    pub async fn execute<C: Command>(&self, command: C) -> Result<C::Reply, Refusal> {
        Call::new(self.clone(), Caller::Person, None).execute(command).await
    }
}

impl Call {
    pub fn new(app: App, caller: Caller, revision: Option<u64>) -> Self {
        let (hung_up, has_asked, remarks) = Default::default();
        Self { app, caller, revision, started: Instant::now(), hung_up, has_asked, remarks }
    }

    pub fn is_agent(&self) -> bool {
        self.caller != Caller::Person
    }

    pub fn find(&self, name: &str) -> Result<&'static Entry, Refusal> {
        offered_to(self.caller).find(|entry| entry.about.name == name).ok_or_else(|| {
            let names: Vec<_> = offered_to(self.caller).map(|entry| entry.about.name).collect();
            let name = bxp_engine::diagnostic::quoted(name);
            Refusal::bad_call(format!("There is no command {name}. There are: {}.", names.join(", ")))
        })
    }

    /// An agent's call is logged, and a refusal other than a bad call is an answer to it.
    pub async fn execute_named(&self, name: &str, arguments: JsonObject) -> Result<Answer, Refusal> {
        let entry = self.find(name)?;
        if !self.is_agent() {
            return entry.execute(self, arguments).await;
        }
        let _log = LogEntry { call: self, tool: entry.about.name, summary: summarise(&arguments) };
        let result = entry.execute(self, arguments).await;
        let (outcome, reason) = match result.as_ref().map(|answer| answer.json["error"].as_str()) {
            Ok(None) => (CallOutcome::Ok, String::new()),
            Ok(Some(error)) => (CallOutcome::Error, error.to_owned()),
            Err(refusal) => refusal.outcome(),
        };
        self.log_as(outcome, reason);
        result.or_else(|refusal| Ok(Answer { json: refusal.into_answer(entry.about.verb)?, png: None }))
    }

    /// For a command whose reply is an answer, though its work came to nothing or drew warnings.
    pub fn log_as(&self, outcome: CallOutcome, reason: impl ToString) {
        self.remarks.lock().outcome.get_or_insert_with(|| (outcome, reason.to_string()));
    }

    pub(super) async fn execute<C: Command>(&self, command: C) -> Result<C::Reply, Refusal> {
        let (call, name, limit) = (self.clone(), C::ABOUT.name, C::ABOUT.time_limit);
        let abandoned = CancellationToken::new();
        let _abandon_when_dropped = abandoned.clone().drop_guard();
        let work = tokio::task::spawn_blocking(move || {
            Handle::current().block_on(abandoned.run_until_cancelled(command.run(&call)))
        });
        match timeout(limit, work).await {
            Ok(Ok(Some(result))) => result,
            Ok(_) => {
                Err(Refusal::bad_call(format!("`{name}` met a fault in the app. The draft is unharmed.")))
            }
            Err(_) => Err(Refusal::bad_call(format!(
                "`{name}` has not ended in {} s, so the app is busy. It may still take effect.",
                limit.as_secs()
            ))),
        }
    }

    /// What a call that takes long is waiting for.
    pub fn status(&self) -> &'static str {
        let asking = self.app.approvals.waiting().iter().any(|question| question.asker == Asker::Agent);
        if asking { "waiting for the person's approval" } else { "working" }
    }

    /// Shows the person where an agent is at work.
    pub fn reveal(&self, place: Place) {
        if self.is_agent() {
            self.app.events.send(Event::Reveal(place));
        }
    }

    /// The workspace, when a config is open.
    pub fn open_config(&self) -> Result<Arc<Snapshot>, Refusal> {
        let snapshot = self.app.workspace.snapshot();
        let advice = "No config is open. Open one first, with `open_config`.";
        snapshot.path.is_some().then_some(snapshot).ok_or_else(|| Refusal::bad_call(advice))
    }

    /// A question about this call. `action` goes on from "An agent wants to", and `label` is the
    /// button when the person is the caller.
    pub fn question(&self, action: &str, label: &'static str, text: impl Into<String>) -> Question {
        if self.is_agent() {
            return Question::new(Asker::Agent, format!("An agent wants to {action}"), text);
        }
        let (first, rest) = action.split_at_checked(1).unwrap_or(("", action));
        let title = format!("{}{rest}?", first.to_uppercase());
        Question { allow_label: label, ..Question::new(Asker::Editor, title, text) }
    }

    pub fn is_auto_approved(&self) -> bool {
        self.is_agent() && self.app.agent_control().auto_approve
    }

    /// For the moment at which the person would be asked. The activity log tells that they were not.
    pub fn skips_approval(&self) -> bool {
        let skips = self.is_auto_approved();
        self.remarks.lock().auto_approved |= skips;
        skips
    }

    /// Asks about the draft as `shown`. False means that the draft has changed before an answer came, so
    /// that the caller has to look again: what is approved is what is done.
    pub async fn confirm(&self, shown: &Snapshot, question: Question) -> Result<bool, Refusal> {
        if self.skips_approval() {
            return Ok(true);
        }
        tokio::select! {
            () = self.app.workspace.changed_since(shown) => Ok(false),
            verdict = self.ask(question) => verdict.map(|()| true),
        }
    }

    /// Whatever auto-approve says.
    pub(super) async fn ask(&self, question: Question) -> Result<(), Refusal> {
        self.app.screen.tell_window(WindowRequest::Attention);
        self.has_asked.cancel();
        tokio::select! {
            () = self.hung_up.cancelled() => {
                self.log_as(CallOutcome::Cancelled, "the agent left before you answered");
                Err(Refusal::bad_call("The connection was lost before the person answered, so nothing was done."))
            }
            verdict = self.app.approvals.ask(question, self.started + PATIENCE) => Ok(verdict?),
        }
    }
}

/// Written when dropped, so that a call which its agent cancels is logged too.
struct LogEntry<'a> {
    call: &'a Call,
    tool: &'static str,
    summary: String,
}

impl Drop for LogEntry<'_> {
    fn drop(&mut self) {
        let remarks = std::mem::take(&mut *self.call.remarks.lock());
        self.call.app.activity.record(self.tool, &self.summary, remarks);
    }
}

fn summarise(arguments: &JsonObject) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let parts = arguments.iter().map(|(name, value)| match (name.as_str(), value) {
        ("path", Value::Array(segments)) => segments.iter().map(plain).collect::<Vec<_>>().join("."),
        ("path", _) => plain(value),
        _ => format!("{name}: {value}"),
    });
    parts.collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::command::{About, Done, Effect, NewConfig, ReplaceText, Undo};

    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Faulty {}

    impl Command for Faulty {
        const ABOUT: About = About::new("faulty", Effect::Edits, "Panics in the middle of an edit.");
        type Reply = Done;

        async fn run(self, call: &Call) -> Result<Done, Refusal> {
            call.edit_with(&[], |_, _| panic!("a fault")).map(|_| Done {})
        }
    }

    #[tokio::test]
    async fn a_panic_in_a_command_leaves_the_draft_and_its_history() -> Result<(), Refusal> {
        let home = tempfile::tempdir()?;
        let app = App::new(home.path().join("private"), None)?;
        app.execute(NewConfig { path: home.path().join("config.json") }).await?;
        app.execute(ReplaceText { text: "{}".to_owned(), or_set_aside: None }).await?;

        assert!(app.execute(Faulty {}).await.unwrap_err().to_string().contains("fault in the app"));
        assert_eq!(&*app.workspace.snapshot().draft.text, "{}");
        assert!(!app.execute(Undo {}).await?.now.is_dirty);
        Ok(())
    }
}
