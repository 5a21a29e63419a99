//! A node as plain JSON.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Node, Value};

impl Node {
    /// Keys keep their order. To keep the digits of numbers too, serialize the node itself to text.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

/// Of repeated keys the last value is written. A number that JSON lacks, such as `NaN`, is `null`.
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => serializer.serialize_unit(),
            Value::Boolean(value) => value.serialize(serializer),
            Value::Number(text) => Some(plain_number(text))
                .filter(|text| serde_json::from_str::<serde_json::Number>(text).is_ok())
                .and_then(|text| RawValue::from_string(text).ok())
                .serialize(serializer),
            Value::Text(text) => text.serialize(serializer),
            Value::Array(elements) => elements.serialize(serializer),
            Value::Object(entries) => serializer
                .collect_map(entries.iter().map(|entry| (entry.name(), entry)).collect::<IndexMap<_, _>>()),
        }
    }
}

/// Respells JSON5's `+1`, `.5`, `5.` and `0xFF`.
pub(super) fn plain_number(text: &str) -> String {
    let sign = if text.starts_with('-') { "-" } else { "" };
    let digits = text.trim_start_matches(['+', '-']).to_owned();
    let hexadecimal = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
    if let Some(value) = hexadecimal.and_then(|digits| u128::from_str_radix(digits, 16).ok()) {
        return format!("{sign}{value}");
    }
    match digits.split_once('.') {
        Some(("", fraction)) => format!("{sign}0.{fraction}"),
        Some((whole, rest)) if !rest.starts_with(|c: char| c.is_ascii_digit()) => {
            format!("{sign}{whole}.0{rest}")
        }
        _ => format!("{sign}{digits}"),
    }
}
