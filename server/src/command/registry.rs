//! The list of commands, with their types erased.

use futures_util::future::BoxFuture;
use schemars::generate::{Contract, SchemaSettings};
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value, json};

use super::*;

/// In the order of `tools/list`.
static COMMANDS: &[Entry] = &[
    Entry::of::<GetState>(),
    Entry::of::<EditNode>(),
    Entry::of::<Save>(),
    Entry::of::<OpenConfig>(),
    Entry::of::<Reload>(),
    Entry::of::<DryRun>(),
    Entry::of::<FullRun>(),
    Entry::of::<DeleteNode>(),
    Entry::of::<InsertNode>(),
    Entry::of::<RenameKey>(),
    Entry::of::<MoveNode>(),
    Entry::of::<SetTemplate>(),
    Entry::of::<GetRowDetail>(),
    Entry::of::<GetTrace>(),
    Entry::of::<Exit>(),
    Entry::of::<Help>(),
    Entry::of::<Undo>(),
    Entry::of::<Redo>(),
    Entry::of::<Validate>(),
    Entry::of::<CancelRun>(),
    Entry::of::<Eval>(),
    Entry::of::<Reveal>(),
    Entry::of::<Screenshot>(),
    Entry::of::<StartRun>(),
    Entry::of::<AllowReading>(),
    Entry::of::<ReplaceText>(),
    Entry::of::<AddChild>(),
    Entry::of::<DuplicateNode>(),
    Entry::of::<AddComment>(),
    Entry::of::<Reset>(),
    Entry::of::<NewConfig>(),
    Entry::of::<SaveAs>(),
    Entry::of::<RestoreVersion>(),
    Entry::of::<RecoverDraft>(),
    Entry::of::<CreateDirectory>(),
    Entry::of::<CopyExamples>(),
    Entry::of::<ShowFile>(),
    Entry::of::<HandOver>(),
    Entry::of::<Approve>(),
    Entry::of::<SetAgentControl>(),
    Entry::of::<SetAppearance>(),
    Entry::of::<PinFolder>(),
    Entry::of::<ClearActivity>(),
];

pub fn offered_to(caller: Caller) -> impl Iterator<Item = &'static Entry> {
    COMMANDS.iter().filter(move |entry| entry.about.audience <= caller)
}

pub struct Answer {
    pub json: Value,
    pub png: Option<Vec<u8>>,
}

pub struct Entry {
    pub about: About,
    arguments: fn(Contract) -> Schema,
    reply: fn(Contract) -> Schema,
    execute: fn(&Call, Value) -> BoxFuture<'_, Result<Answer, Refusal>>,
}

impl Entry {
    const fn of<C: Command>() -> Self {
        Self { about: C::ABOUT, arguments: schema::<C>, reply: schema::<C::Reply>, execute: execute::<C> }
    }

    pub fn argument_schema(&self) -> Map<String, Value> {
        let mut schema = (self.arguments)(Contract::Deserialize);
        // Some hosts refuse a tool whose schema has no `properties`.
        schema.ensure_object().entry("properties").or_insert(json!({}));
        std::mem::take(schema.ensure_object())
    }

    pub fn result_schema(&self) -> Map<String, Value> {
        let mut schema = (self.reply)(Contract::Serialize);
        if let Some(verb) = self.about.verb {
            schema =
                schemars::json_schema!({ "type": "object", "anyOf": [schema, Refusal::answer_schema(verb)] });
        }
        std::mem::take(schema.ensure_object())
    }

    pub(super) async fn execute(&self, call: &Call, arguments: Value) -> Result<Answer, Refusal> {
        (self.execute)(call, arguments).await
    }
}

fn schema<T: JsonSchema>(contract: Contract) -> Schema {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.contract = contract;
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema
}

fn execute<C: Command>(call: &Call, arguments: Value) -> BoxFuture<'_, Result<Answer, Refusal>> {
    Box::pin(async move {
        let command: C = serde_path_to_error::deserialize(arguments)
            .map_err(|error| Refusal::bad_call(format!("Bad arguments for `{}`: {error}.", C::ABOUT.name)))?;
        let mut reply = call.execute(command).await?;
        let png = C::take_image(&mut reply);
        Ok(Answer { json: json!(reply), png })
    })
}
