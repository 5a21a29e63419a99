//! The nine tools. Each is the type of its arguments, whose doc comments become the schema's descriptions.

mod docs;
mod eval;
mod library;
mod simulate;
mod templates;
mod validate;

use std::sync::Arc;

use bxp_engine::run::Control;
use rmcp::model::{self, CallToolResult, ContentBlock, JsonObject, MetaObject};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use self::docs::{Docs, Reference};
use crate::arguments::{self, BadCall};
use crate::prompts::{self, Workflow};
use crate::schema;
use crate::stdio::{Order, Progress, Toolbox};

const LONGEST_ANSWER_CHARACTERS: usize = 200_000;

pub const TOOLS: &[Entry] = &[
    Entry::of::<validate::Validate>(),
    Entry::of::<eval::ValidateExpr>(),
    Entry::of::<eval::Eval>(),
    Entry::of::<eval::EvalBatch>(),
    Entry::of::<eval::EvalTrace>(),
    Entry::of::<docs::Docs>(),
    Entry::of::<templates::ListTemplates>(),
    Entry::of::<templates::FetchTemplate>(),
    Entry::of::<simulate::Simulate>(),
];

trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &'static str;
    const TITLE: &'static str;
    const DESCRIPTION: &'static str;
    const LAYOUT: Layout = Layout::Compact;
    type Answer: Serialize + JsonSchema;

    /// Runs on a thread of its own.
    fn run(self, call: &Call) -> Result<Self::Answer, BadCall>;
}

/// How the answer is written as text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Compact,
    Indented,
    /// The answer is a list, with one element to a line. It has no structured form.
    Lines,
}

struct Call {
    progress: Progress,
    control: Arc<Control>,
}

/// Stops the tool's thread when its call is dropped.
struct CancelOnDrop(Arc<Control>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

pub struct Entry {
    pub name: &'static str,
    pub title: &'static str,
    define: fn() -> model::Tool,
    run: fn(JsonObject, &Call) -> Result<CallToolResult, BadCall>,
}

impl Entry {
    const fn of<T: Tool>() -> Self {
        Self { name: T::NAME, title: T::TITLE, define: define::<T>, run: run::<T> }
    }

    async fn call(&self, arguments: JsonObject, progress: Progress) -> CallToolResult {
        let (run, guard) = (self.run, CancelOnDrop(Arc::default()));
        let call = Call { progress, control: Arc::clone(&guard.0) };
        let answer = tokio::task::spawn_blocking(move || run(arguments, &call)).await;
        let fault = |fault| Err(BadCall(format!("a fault in BXP stopped {}: {fault}", self.name)));
        answer.unwrap_or_else(fault).unwrap_or_else(Into::into)
    }
}

fn define<T: Tool>() -> model::Tool {
    let mut tool = schema::tool::<T>(T::NAME, T::TITLE, T::DESCRIPTION.to_owned(), schema::read_only());
    tool.output_schema = (T::LAYOUT != Layout::Lines).then(|| Arc::new(schema::output::<T::Answer>()));
    // Claude Code would move a longer answer than 50,000 characters to a file, and the whole reference is one.
    let mut meta = MetaObject::default();
    meta.insert("anthropic/maxResultSizeChars".to_owned(), json!(LONGEST_ANSWER_CHARACTERS));
    tool.with_meta(meta)
}

fn run<T: Tool>(arguments: JsonObject, call: &Call) -> Result<CallToolResult, BadCall> {
    Ok(lay_out(json!(arguments::decode::<T>(arguments)?.run(call)?), T::LAYOUT))
}

fn lay_out(answer: Value, layout: Layout) -> CallToolResult {
    let text = match layout {
        Layout::Compact => answer.to_string(),
        Layout::Indented => format!("{answer:#}"),
        Layout::Lines => answer.as_array().into_iter().flatten().map(|line| format!("{line}\n")).collect(),
    };
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.structured_content = Some(answer).filter(Value::is_object);
    result
}

/// The tools of `bxp-mcp`.
pub struct Authoring;

impl Toolbox for Authoring {
    const NAME: &'static str = "bxp-mcp";
    const ORDER: Order = Order::AsRequested;
    const WORKFLOWS: &'static [Workflow] = prompts::ON_TEXT;
    const INSTRUCTIONS: &'static str = "\
BXP converts CSV, Excel, JSON, XML, OFX and MT940 exports into import files, by templates in a JSON5 config. These tools take \
text, never a path; they touch no file and remember nothing. Work in this order:
1. bxp_list_templates with the export's first lines as `sample`. If a built-in template fits, get it with \
bxp_fetch_template.
2. Otherwise read bxp_docs: topic \"guide\" first, then \"index\" and the functions that you need.
3. Try expressions on real records with bxp_eval and bxp_eval_batch; debug with bxp_eval_trace; check one with \
bxp_validate_expr.
4. Check the config with bxp_validate.
5. Prove it with bxp_simulate on the real export, with echo: false and limit: 10: the status must be ok, and every record either written or \
skipped on purpose.";

    async fn list(&self) -> Vec<model::Tool> {
        TOOLS.iter().map(|entry| (entry.define)()).collect()
    }

    async fn call(&self, name: &str, arguments: JsonObject, progress: Progress) -> Option<CallToolResult> {
        Some(TOOLS.iter().find(|entry| entry.name == name)?.call(arguments, progress).await)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_is_an_error_answer() {
        let faulty = Entry { run: |_, _| panic!("on purpose"), ..TOOLS[0] };
        let result = json!(faulty.call(JsonObject::new(), Progress::unheard()).await);
        assert_eq!(result["isError"], true);
        assert!(result["content"][0]["text"].as_str().is_some_and(|text| text.contains("on purpose")));
    }
}
