//! The commands and the language, as they describe themselves.

use bxp_mcp::tools::{Docs, Reference};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{About, Call, Caller, Command, Effect, Refusal, offered_to};

#[derive(Deserialize, JsonSchema)]
pub struct Help {
    /// The command whose schemas to give. Without it, all commands are listed.
    pub command: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Manual {
    pub commands: Vec<ManualEntry>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ManualEntry {
    pub name: &'static str,
    pub description: &'static str,
    pub effect: Effect,
    pub time_limit_seconds: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_schema: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_schema: Option<Map<String, Value>>,
}

impl Command for Help {
    const ABOUT: About =
        About::new("help", Effect::Reads, "Lists the commands, or gives the full schema of the one named.")
            .offered_to(Caller::TokenHolder, "Describe the commands");
    type Reply = Manual;

    async fn run(self, call: &Call) -> Result<Manual, Refusal> {
        let named = self.command.map(|name| call.find(&name)).transpose()?;
        let entries = named.map_or_else(|| offered_to(call.caller).collect(), |entry| vec![entry]);
        let commands = entries.into_iter().map(|entry| ManualEntry {
            name: entry.about.name,
            description: entry.about.description,
            effect: entry.about.effect,
            time_limit_seconds: entry.about.time_limit.as_secs(),
            input_schema: named.map(|entry| (entry.argument_schema)()),
            output_schema: named.map(|entry| entry.result_schema()),
        });
        Ok(Manual { commands: commands.collect() })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct ReadDocs(Docs);

impl Command for ReadDocs {
    const ABOUT: About = About::new(
        "docs",
        Effect::Reads,
        "The manual of the template language. Read topic `targets` before you write a source for a tracker, and \
         `index` for the functions. Without arguments it gives the `guide`.",
    )
    .offered_to(Caller::TokenHolder, "Read the language's manual");
    type Reply = Reference;

    async fn run(self, _: &Call) -> Result<Reference, Refusal> {
        self.0.or_guide().look_up().map_err(Refusal::bad_call)
    }
}
