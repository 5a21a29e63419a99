//! What an app says about its commands. The bridge knows none of them by itself.

use std::time::Duration;

use bxp_engine::diagnostic::{closest, quoted};
use bxp_mcp::arguments::BadCall;
use serde_json::Value;

const LONGEST_SECONDS: u64 = 600;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    pub name: String,
    /// With its arguments, the optional ones marked: `edit_node(path, value)`.
    pub signature: String,
    /// The first clause of its description.
    pub summary: String,
    pub only_reads: bool,
    pub time_limit: Duration,
}

impl Command {
    /// From an entry of `tools/list`. Whatever does not say that it only reads is taken to write.
    pub fn read(tool: &Value) -> Option<Self> {
        let (name, schema, meta) = (tool["name"].as_str()?, &tool["inputSchema"], &tool["_meta"]);
        let is_required =
            |key: &str| schema["required"].as_array().is_some_and(|all| all.iter().any(|it| it == key));
        let keys = schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys());
        let arguments: Vec<_> =
            keys.map(|key| if is_required(key) { key.clone() } else { format!("{key}?") }).collect();
        let description = tool["description"].as_str().unwrap_or_default();
        let seconds = meta["bxp/timeLimitSeconds"].as_u64().unwrap_or(LONGEST_SECONDS);
        Some(Self {
            name: name.to_owned(),
            signature: format!("{name}({})", arguments.join(", ")),
            summary: description.split(['.', ',', ':']).next()?.to_owned(),
            only_reads: meta["bxp/effect"] == "reads",
            time_limit: Duration::from_secs(seconds.min(LONGEST_SECONDS)),
        })
    }
}

pub fn find<'a>(commands: &'a [Command], name: &str) -> Result<&'a Command, BadCall> {
    commands.iter().find(|command| command.name == name).ok_or_else(|| {
        let names: Vec<_> = commands.iter().map(|command| command.name.as_str()).collect();
        let near = closest(name, names.iter().copied());
        let way_out = near
            .map_or_else(|| format!("it has {}", names.join(", ")), |near| format!("did you mean {near}?"));
        BadCall(format!("the app has no command {}; {way_out}", quoted(name)))
    })
}
