//! The list of commands, with their types erased.

use bxp_mcp::{arguments, schema};
use futures_util::future::BoxFuture;
use rmcp::model::JsonObject;
use serde_json::json;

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
    Entry::of::<GetOutput>(),
    Entry::of::<FindRows>(),
    Entry::of::<ReadDocs>(),
    Entry::of::<NewConfig>(),
    Entry::of::<Inspect>(),
    Entry::of::<TryFile>(),
    Entry::of::<GetBook>(),
    Entry::of::<SetSource>(),
    Entry::of::<SetTickers>(),
    Entry::of::<NameAccount>(),
    Entry::of::<AskAssistant>(),
    Entry::of::<StopSharing>(),
    Entry::of::<StartRun>(),
    Entry::of::<AllowReading>(),
    Entry::of::<ReplaceText>(),
    Entry::of::<SetAside>(),
    Entry::of::<SetPlayground>(),
    Entry::of::<ApplyText>(),
    Entry::of::<DiscardUnapplied>(),
    Entry::of::<AddChild>(),
    Entry::of::<DuplicateNode>(),
    Entry::of::<AddComment>(),
    Entry::of::<StartRule>(),
    Entry::of::<StartFromHeader>(),
    Entry::of::<Reset>(),
    Entry::of::<SaveAs>(),
    Entry::of::<RestoreVersion>(),
    Entry::of::<RecoverDraft>(),
    Entry::of::<CreateDirectory>(),
    Entry::of::<CopyExamples>(),
    Entry::of::<ShowFile>(),
    Entry::of::<HandOver>(),
    Entry::of::<GetOverview>(),
    Entry::of::<Approve>(),
    Entry::of::<SetAgentControl>(),
    Entry::of::<SetAppearance>(),
    Entry::of::<PinFolder>(),
    Entry::of::<ClearActivity>(),
    Entry::of::<SetImportChoices>(),
    Entry::of::<RemoveImportFiles>(),
    Entry::of::<MapSymbol>(),
    Entry::of::<SetCategory>(),
    Entry::of::<SetFileChoices>(),
    Entry::of::<AllowLeavingOut>(),
    Entry::of::<UseBook>(),
    Entry::of::<KeepImportFiles>(),
    Entry::of::<RemoveExport>(),
    Entry::of::<SetAccount>(),
    Entry::of::<SayWhatTrackerHas>(),
    Entry::of::<SyncBook>(),
    Entry::of::<AcceptChanges>(),
    Entry::of::<UndoSync>(),
    Entry::of::<TeachKind>(),
    Entry::of::<ForgetRule>(),
    Entry::of::<MapFile>(),
    Entry::of::<ChangeMapping>(),
    Entry::of::<SaveMapping>(),
    Entry::of::<Customize>(),
    Entry::of::<OpenBookConfig>(),
];

pub fn offered_to(caller: Caller) -> impl Iterator<Item = &'static Entry> {
    COMMANDS.iter().filter(move |entry| entry.about.audience <= caller)
}

pub struct Entry {
    pub about: About,
    pub has_image: bool,
    pub argument_schema: fn() -> JsonObject,
    reply_schema: fn() -> JsonObject,
    execute: fn(&Call, JsonObject) -> BoxFuture<'_, Result<Answer, Refusal>>,
}

impl Entry {
    const fn of<C: Command>() -> Self {
        let (argument_schema, reply_schema) = (schema::input::<C>, schema::output::<C::Reply>);
        Self {
            about: C::ABOUT,
            has_image: C::HAS_IMAGE,
            argument_schema,
            reply_schema,
            execute: execute::<C>,
        }
    }

    /// Covers a refusal too, where that is an answer.
    pub fn result_schema(&self) -> JsonObject {
        let reply = (self.reply_schema)();
        let Some(verb) = self.about.verb else { return reply };
        let forms = json!([reply, Refusal::answer_schema(verb)]);
        JsonObject::from_iter([("type".to_owned(), json!("object")), ("anyOf".to_owned(), forms)])
    }

    pub(super) async fn execute(&self, call: &Call, arguments: JsonObject) -> Result<Answer, Refusal> {
        (self.execute)(call, arguments).await
    }
}

fn execute<C: Command>(call: &Call, arguments: JsonObject) -> BoxFuture<'_, Result<Answer, Refusal>> {
    Box::pin(async move {
        let command: C = arguments::decode(arguments)
            .map_err(|error| Refusal::bad_call(format!("Bad arguments for `{}`: {error}.", C::ABOUT.name)))?;
        let mut reply = call.execute(command).await?;
        let png = C::take_image(&mut reply);
        Ok(Answer { json: json!(reply), png })
    })
}
