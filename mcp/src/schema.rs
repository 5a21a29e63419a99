//! Tool definitions, generated from the types of arguments and answers.

use std::borrow::Cow;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

/// A tool whose arguments are `A`. It reaches nothing beyond this machine.
pub fn tool<A: JsonSchema>(
    name: &'static str,
    title: &str,
    description: String,
    hints: ToolAnnotations,
) -> Tool {
    let mut hints = hints.open_world(false);
    hints.title = Some(title.to_owned());
    Tool::new(name, description, input::<A>()).with_title(title).with_annotations(hints)
}

/// The schema of an argument that is any JSON. Claude Code sends one that declares no type as a string.
pub struct AnyValue;

impl JsonSchema for AnyValue {
    fn schema_name() -> Cow<'static, str> {
        "AnyValue".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["object", "array", "string", "number", "boolean"], "items": {} })
    }
}

pub fn read_only() -> ToolAnnotations {
    ToolAnnotations::new().read_only(true).destructive(false).idempotent(true)
}

/// Arguments cost a model's context, and hosts support little of JSON Schema, so this is the plainest
/// form: no references, and an optional argument has one type. Decoding still takes `null` for it.
pub fn input<A: JsonSchema>() -> JsonObject {
    let mut schema =
        generate::<A>(SchemaSettings::draft2020_12().with_transform(RecursiveTransform(forbid_null)));
    schema.entry("properties").or_insert_with(|| JsonObject::new().into());
    schema
}

pub fn output<R: JsonSchema>() -> JsonObject {
    generate::<R>(SchemaSettings::draft2020_12().for_serialize())
}

fn generate<T: JsonSchema>(mut settings: SchemaSettings) -> JsonObject {
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    let generator = settings.with_transform(RecursiveTransform(tidy)).into_generator();
    let mut schema = std::mem::take(generator.into_root_schema_for::<T>().ensure_object());
    schema.retain(|key, _| !matches!(key.as_str(), "title" | "description"));
    schema.insert("type".into(), "object".into());
    schema
}

fn tidy(schema: &mut Schema) {
    // Validators warn about Rust's number formats, such as `uint64`.
    schema.remove("format");
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}

fn forbid_null(schema: &mut Schema) {
    let is_blank = |value: &Value| {
        value.is_null()
            || value == ""
            || value.as_array().is_some_and(Vec::is_empty)
            || value.as_object().is_some_and(JsonObject::is_empty)
    };
    if schema.get("default").is_some_and(is_blank) {
        schema.remove("default");
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(kind) = schema.get_mut("type")
        && let Some([only, null]) = kind.as_array().map(Vec::as_slice)
        && null == "null"
    {
        *kind = only.clone();
    }
}
