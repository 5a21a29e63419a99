//! The workflows that a host offers to the person as MCP prompts, each in the words of one server's tools.

use rmcp::model::{GetPromptResult, JsonObject, Prompt, PromptArgument, PromptMessage, Role};

const DETAILS: &str = "details";
const RULES: &str = include_str!("rules.md");

pub struct Workflow {
    name: &'static str,
    title: &'static str,
    description: &'static str,
    /// What the person may add.
    details: &'static str,
    steps: &'static str,
}

pub const NEW_SOURCE: Workflow = Workflow {
    name: "new_source",
    title: "Teach BXP a new export",
    description: "Write a source for an export that BXP does not know, or extend one, and prove it on every record.",
    details: "The broker or bank, and anything that the file does not say, such as its currency.",
    steps: include_str!("app/new_source.md"),
};

pub const WRONG_VALUE: Workflow = Workflow {
    name: "wrong_value",
    title: "Find why a value is wrong",
    description: "Trace a wrong or missing value to its rule, mend that, and check what else changes.",
    details: "Which value is wrong, and what it should be.",
    steps: include_str!("app/wrong_value.md"),
};

pub const MONTHLY_IMPORT: Workflow = Workflow {
    name: "monthly_import",
    title: "Check this month's import",
    description: "Go through the new exports: unknown records, balances, gaps and tickers.",
    details: "The tracker, and the balances that your statements show.",
    steps: include_str!("app/monthly_import.md"),
};

pub const IN_THE_APP: &[Workflow] = &[NEW_SOURCE, WRONG_VALUE, MONTHLY_IMPORT];

pub const ON_TEXT: &[Workflow] = &[
    Workflow { steps: include_str!("text/new_source.md"), ..NEW_SOURCE },
    Workflow { steps: include_str!("text/wrong_value.md"), ..WRONG_VALUE },
    Workflow { steps: include_str!("text/monthly_import.md"), ..MONTHLY_IMPORT },
];

impl Workflow {
    pub fn text(&self, details: &str) -> String {
        format!("{}\n{RULES}\n{details}", self.steps).trim_end().to_owned()
    }

    pub(crate) fn describe(&self) -> Prompt {
        let details = PromptArgument::new(DETAILS).with_description(self.details).with_required(false);
        Prompt::new(self.name, Some(self.description), Some(vec![details])).with_title(self.title)
    }
}

pub(crate) fn get(
    workflows: &[Workflow],
    name: &str,
    arguments: Option<&JsonObject>,
) -> Option<GetPromptResult> {
    let workflow = workflows.iter().find(|workflow| workflow.name == name)?;
    let details = arguments.and_then(|given| given.get(DETAILS)?.as_str()).unwrap_or_default();
    let message = PromptMessage::new_text(Role::User, workflow.text(details));
    Some(GetPromptResult::new(vec![message]).with_description(workflow.description))
}
