//! What agents are told, and the answers that they are still owed because the person took their time.

use parking_lot::Mutex;
use rmcp::model::JsonObject;
use serde_json::Value;
use tokio::sync::watch;

use crate::refusal::Refusal;

const MOST_OWED: usize = 16;

#[derive(Clone)]
pub struct Answer {
    pub json: Value,
    pub png: Option<Vec<u8>>,
}

/// A call that goes on after its agent was told to come back.
pub struct OwedAnswer {
    pub command: &'static str,
    pub arguments: JsonObject,
    pub ending: watch::Receiver<Option<Result<Answer, Refusal>>>,
}

#[derive(Default)]
pub struct OwedAnswers(Mutex<Vec<OwedAnswer>>);

impl OwedAnswers {
    pub fn add(&self, owed: OwedAnswer) {
        let mut all = self.0.lock();
        all.push(owed);
        if all.len() > MOST_OWED {
            all.remove(0);
        }
    }

    /// That of the same call, whether or not it has ended.
    pub fn take(&self, command: &str, arguments: &JsonObject) -> Option<OwedAnswer> {
        self.0.lock().extract_if(.., |owed| owed.command == command && owed.arguments == *arguments).next()
    }

    pub fn take_ended(&self) -> Vec<OwedAnswer> {
        self.0.lock().extract_if(.., |owed| owed.ending.borrow().is_some()).collect()
    }
}
