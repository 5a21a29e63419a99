//! The ways in which a command ends without doing its work.

use std::{fmt, io};

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::activity::CallOutcome;
use crate::approvals::Rejection;

#[derive(Clone, Debug)]
pub struct Refusal {
    kind: Kind,
    message: String,
    /// Further keys of the answer to an agent.
    facts: Box<Map<String, Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    BadCall,
    Declined,
    Failed,
    Rejected(Rejection),
}

impl Refusal {
    fn new(kind: Kind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string(), facts: Box::default() }
    }

    /// The call itself is wrong.
    pub fn bad_call(sentence: impl ToString) -> Self {
        Self::new(Kind::BadCall, sentence)
    }

    /// The call is sound, but the editor will not do it as things stand.
    pub fn declined(reason: impl ToString) -> Self {
        Self::new(Kind::Declined, reason)
    }

    /// It was tried and went wrong.
    pub fn failed(error: impl ToString) -> Self {
        Self::new(Kind::Failed, error)
    }

    pub fn with(mut self, key: &str, fact: impl Serialize) -> Self {
        self.facts.insert(key.to_owned(), json!(fact));
        self
    }

    /// For the activity log, with the reason.
    pub fn outcome(&self) -> (CallOutcome, String) {
        let outcome = match self.kind {
            Kind::BadCall | Kind::Failed => CallOutcome::Error,
            Kind::Declined => CallOutcome::Blocked,
            Kind::Rejected(Rejection::Declined) => return (CallOutcome::Rejected, "you said no".to_owned()),
            Kind::Rejected(_) => CallOutcome::Rejected,
        };
        (outcome, self.message.clone())
    }

    /// What an agent is told, unless it is a bad call.
    pub fn into_answer(self, verb: Option<&str>) -> Result<Value, Self> {
        let Some(verb) = verb else { return Err(self) };
        let mut answer = match self.kind {
            Kind::BadCall => return Err(self),
            Kind::Declined => json!({ verb: false, "reason": self.message }),
            Kind::Failed => json!({ verb: false, "error": self.message }),
            Kind::Rejected(Rejection::Declined) => json!({ verb: false, "rejected": true }),
            Kind::Rejected(_) => json!({ verb: false, "rejected": true, "reason": self.message }),
        };
        for (key, fact) in *self.facts {
            answer[key] = fact;
        }
        Ok(answer)
    }

    /// The schema of [`Self::into_answer`].
    pub fn answer_schema(verb: &str) -> Value {
        json!({
            "description": "Nothing was done.",
            "properties": {
                verb: { "const": false },
                "reason": { "type": "string" },
                "error": { "type": "string" },
                "rejected": { "type": "boolean" },
                "pending": { "type": "boolean" },
            },
            "required": [verb],
        })
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}

impl From<Rejection> for Refusal {
    fn from(rejection: Rejection) -> Self {
        Self::new(Kind::Rejected(rejection), rejection.reason().unwrap_or("cancelled"))
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::failed(error)
    }
}
