//! Reads a call's arguments, or says which one is wrong and what it should be.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{CallToolResult, ContentBlock, JsonObject};
use schemars::JsonSchema;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::schema;
use crate::text::shortened;

const MISSING: &str = "missing";
/// serde quotes the whole of an offending string, which may be a file.
const CAUSE_CHARACTERS: usize = 200;

/// A call that the tool cannot make sense of, as opposed to one whose answer is bad news.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadCall(pub String);

impl BadCall {
    pub fn missing(name: &str) -> Self {
        Self(format!("missing '{name}'"))
    }
}

impl fmt::Display for BadCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl From<BadCall> for CallToolResult {
    fn from(bad: BadCall) -> Self {
        Self::error(vec![ContentBlock::text(format!("error: {bad}"))])
    }
}

/// Nothing is coerced, and unknown arguments are ignored. A required string of another type is missing.
pub fn decode<A: DeserializeOwned + JsonSchema>(arguments: JsonObject) -> Result<A, BadCall> {
    let arguments = Value::Object(arguments);
    serde_path_to_error::deserialize(&arguments).map_err(|error| {
        let schema = Value::Object(schema::input::<A>());
        let is_missing = |name: &&str| match arguments.get(name) {
            Some(value) => schema["properties"][name]["type"] == "string" && !value.is_string(),
            None => true,
        };
        let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        if let Some(name) = required.find(is_missing) {
            return BadCall::missing(name);
        }
        let cause = shortened(&error.inner().to_string(), CAUSE_CHARACTERS);
        match error.path().iter().next() {
            Some(Segment::Map { key }) if cause == MISSING => BadCall::missing(key),
            Some(Segment::Map { key }) => {
                let wanted = shape(&schema["properties"][key], false);
                BadCall(format!("'{key}' must be {wanted} (at {}: {cause})", error.path()))
            }
            _ => BadCall(cause),
        }
    })
}

fn shape(schema: &Value, plural: bool) -> String {
    if let Some(choices) = schema.get("enum") {
        return format!("one of {choices}");
    }
    let kind = schema["type"].as_str().unwrap_or("value");
    let noun = match (plural, kind.starts_with(['a', 'i', 'o'])) {
        (true, _) => format!("{kind}s"),
        (false, true) => format!("an {kind}"),
        (false, false) => format!("a {kind}"),
    };
    let inner = schema.get("items").or(schema.get("additionalProperties")).filter(|inner| inner.is_object());
    inner.map_or(noun.clone(), |inner| format!("{noun} of {}", shape(inner, true)))
}

/// For a string that most calls need: it may be left out, but a value of another type is missing.
pub(crate) fn usual_string<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Option::deserialize(deserializer).map_err(|_| D::Error::custom(MISSING))
}

/// Reads `null` like an argument that was left out.
pub(crate) fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// `what` names it in the error. Line breaks, as the `base64` command writes them, are fine.
pub(crate) fn base64(what: &str, text: &str) -> Result<Vec<u8>, BadCall> {
    let packed: String = text.split_ascii_whitespace().collect();
    BASE64_STANDARD.decode(packed).map_err(|error| BadCall(format!("'{what}' is not valid base64: {error}")))
}
