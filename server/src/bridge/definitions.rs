//! The four tools. They are in a model's context in every conversation, so they are kept small.

use bxp_mcp::schema;
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::apps::{AppName, Survey};
use super::commands::Command;

const BUDGET_BYTES: usize = 5900;

#[derive(Deserialize, JsonSchema)]
pub struct ListApps {
    /// The id, port or pid of the app that later calls go to.
    pub select: Option<AppName>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Forward {
    /// Its name alone.
    pub command: String,
    /// The command's own, by name.
    pub arguments: Option<JsonObject>,
    /// An id from list_apps, if several run.
    pub app: Option<AppName>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Screenshot {
    /// An id from list_apps, if several run.
    pub app: Option<AppName>,
}

/// If the commands are too many for the budget, less is said about each.
pub fn tools(commands: &[Command]) -> Vec<Tool> {
    let forms: [fn(&Command) -> String; 2] = [
        |command| format!("{}: {}", command.signature, command.summary),
        |command| command.signature.clone(),
    ];
    let mut attempts = forms.into_iter().map(|form| describe(commands, form));
    let fitting = attempts.find(|tools| json!(tools).to_string().len() <= BUDGET_BYTES);
    fitting.unwrap_or_else(|| describe(commands, |command| command.name.clone()))
}

fn describe(commands: &[Command], form: fn(&Command) -> String) -> Vec<Tool> {
    let with_commands = |text: &str, only_reads: bool| {
        let lines = commands.iter().filter(|command| command.only_reads == only_reads).map(form);
        lines.fold(text.to_owned(), |text, line| format!("{text}\n{line}"))
    };
    let list_apps = "List the running BXP editors with their open configs. With several, `select` picks one.";
    let query = "Run a command that only reads in the BXP editor. Command `help` lists all commands, and with \
        arguments {command} gives one's schema.";
    let act = "Run a command that changes something in the BXP editor. A `path` is an array of keys from the \
        config's root, such as [\"conversion_templates\",\"shop\",\"row_rules\",\"0\",\"when\"].\n\
        start_app(): Starts the app, if none is running";
    let screenshot = "See what the person sees in the BXP editor now, as a PNG.";
    let destructive = ToolAnnotations::new().read_only(false).destructive(true);
    vec![
        schema::tool::<ListApps>("list_apps", "List apps", list_apps.into(), schema::read_only())
            .with_raw_output_schema(schema::output::<Survey>().into()),
        schema::tool::<Forward>("query", "Read", with_commands(query, true), schema::read_only()),
        schema::tool::<Forward>("act", "Change", with_commands(act, false), destructive),
        schema::tool::<Screenshot>("screenshot", "Screenshot", screenshot.into(), schema::read_only()),
    ]
}
