//! Every action, declared once. Buttons, `/mcp`, the bridge and the activity log all go through here.

mod additions;
mod book;
mod book_access;
mod book_edits;
mod book_status;
mod call;
mod editing;
mod eval;
mod files;
mod help;
mod history;
mod imports;
mod late;
mod located;
mod mapping;
mod nodes;
mod opening;
mod process;
mod registry;
mod row_detail;
mod rows;
mod run_changes;
mod runs;
mod saving;
mod screen;
mod settings;
mod sharing;
mod starter;
mod state;
mod teaching;
mod trace;
mod trial;
mod unapplied;

use std::time::Duration;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

pub use self::additions::*;
pub use self::book::*;
pub use self::book_edits::*;
pub use self::book_status::*;
pub use self::call::Call;
pub use self::editing::*;
pub use self::eval::*;
pub use self::files::*;
pub use self::help::*;
pub use self::history::*;
pub use self::imports::*;
pub use self::mapping::*;
pub use self::nodes::*;
pub use self::opening::*;
pub use self::process::*;
pub use self::registry::{Entry, offered_to};
pub use self::row_detail::*;
pub use self::rows::*;
pub use self::runs::*;
pub use self::saving::*;
pub use self::screen::*;
pub use self::settings::*;
pub use self::sharing::*;
pub use self::starter::*;
pub use self::state::*;
pub use self::teaching::*;
pub use self::trace::*;
pub use self::trial::*;
pub use self::unapplied::*;
pub use crate::answers::Answer;
use crate::caller::Caller;
use crate::refusal::Refusal;

/// The fields are the arguments, and their doc comments the schema's descriptions. A new command also
/// needs its line in the registry.
pub trait Command: DeserializeOwned + JsonSchema + Send + 'static {
    const ABOUT: About;
    type Reply: Serialize + JsonSchema + Send + 'static;

    /// Runs on a thread of its own, so it may block. It is dropped at an `await` if the caller goes away.
    fn run(self, call: &Call) -> impl Future<Output = Result<Self::Reply, Refusal>>;

    /// Whether [`Self::take_image`] gives one.
    const HAS_IMAGE: bool = false;

    /// A PNG that goes with the reply.
    fn take_image(_reply: &mut Self::Reply) -> Option<Vec<u8>> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Reads,
    Edits,
    /// An agent needs the person's approval for whatever would be lost or written.
    Destructive,
}

#[derive(Clone, Copy, Debug)]
pub struct About {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub effect: Effect,
    /// The least trusted caller who may use it.
    pub audience: Caller,
    pub time_limit: Duration,
    /// The key that is `false` in the answer to an agent whose call was declined or rejected.
    pub verb: Option<&'static str>,
}

impl About {
    const QUICK: Duration = Duration::from_secs(15);
    const PATIENT: Duration = Duration::from_secs(600);

    /// For the person alone, unless [`Self::offered_to`] says otherwise.
    pub const fn new(name: &'static str, effect: Effect, description: &'static str) -> Self {
        let time_limit = if matches!(effect, Effect::Destructive) { Self::PATIENT } else { Self::QUICK };
        Self { name, title: name, description, effect, audience: Caller::Person, time_limit, verb: None }
    }

    pub const fn offered_to(self, audience: Caller, title: &'static str) -> Self {
        Self { audience, title, ..self }
    }

    pub const fn verb(self, verb: &'static str) -> Self {
        Self { verb: Some(verb), ..self }
    }

    pub const fn within(self, seconds: u64) -> Self {
        Self { time_limit: Duration::from_secs(seconds), ..self }
    }

    /// It may wait for a run or for an answer.
    pub const fn patient(self) -> Self {
        Self { time_limit: Self::PATIENT, ..self }
    }
}

/// The reply of a command that has nothing to tell.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Done {}

/// Reads a path, whose array indexes may be numbers.
pub fn node_path<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a key or an array index")]
    enum Segment {
        Key(String),
        Index(serde_json::Number),
    }
    let segments = Vec::deserialize(deserializer)?.into_iter().map(|segment| match segment {
        Segment::Key(key) => key,
        Segment::Index(index) => index.to_string(),
    });
    Ok(segments.collect())
}

fn optional_path<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<String>>, D::Error> {
    #[derive(Deserialize)]
    struct Given(#[serde(deserialize_with = "node_path")] Vec<String>);
    Ok(Option::deserialize(from)?.map(|Given(path)| path))
}
