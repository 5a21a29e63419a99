//! The person's ways to add to the tree: a child, a copy, a comment or a rule.

use bxp_engine::config::{self, TEMPLATES};
use bxp_engine::document::{Edit, Node, Side, Slot};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{About, Call, Changed, Command, Effect, Refusal};

#[derive(Deserialize, JsonSchema)]
pub struct AddChild {
    pub path: Vec<String>,
    pub key: Option<String>,
    pub value: Value,
}

impl Command for AddChild {
    const ABOUT: About =
        About::new("add_child", Effect::Edits, "Adds an entry where the schema's order puts it.");
    type Reply = Changed;

    async fn run(self, call: &Call) -> Result<Changed, Refusal> {
        let Self { path, key, value } = self;
        let applied = call.edit_with(&path, |document, path| {
            let slot = config::usual_slot(document, &path, key.as_deref().unwrap_or_default());
            Ok(document.apply(&Edit::Insert { path, key, slot, value })?)
        });
        Ok(applied?.into())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct DuplicateNode {
    pub path: Vec<String>,
}

impl Command for DuplicateNode {
    const ABOUT: About =
        About::new("duplicate_node", Effect::Edits, "Puts a copy of an entry or a comment right after it.");
    type Reply = Changed;

    async fn run(self, call: &Call) -> Result<Changed, Refusal> {
        Ok(call.apply(&self.path, |path| Edit::Duplicate { path })?.into())
    }
}

/// A comment is then edited, moved and deleted like a node, by a path that ends in `$comm_<N>`.
#[derive(Deserialize, JsonSchema)]
pub struct AddComment {
    pub path: Vec<String>,
    pub text: String,
    /// Otherwise at the end of the entry's line.
    pub above: bool,
}

impl Command for AddComment {
    const ABOUT: About = About::new("add_comment", Effect::Edits, "Adds a comment to an entry.");
    type Reply = Changed;

    async fn run(self, call: &Call) -> Result<Changed, Refusal> {
        let side = if self.above { Side::Above } else { Side::LineEnd };
        Ok(call.apply(&self.path, |path| Edit::AddComment { path, text: self.text, side })?.into())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct StartRule {
    pub template: String,
    pub when: String,
    /// Leave the records out, in place of writing them.
    pub skip: bool,
}

/// The variables that every rule sets in its first row, and that a new rule is so expected to set.
fn always_set(rules: &[Node]) -> Vec<&str> {
    let rows: Vec<_> = rules.iter().filter_map(|rule| rule.at(&["rows", "0"])).collect();
    let names = rows.first().into_iter().flat_map(|row| row.entries()).map(Node::name);
    names.filter(|name| rows.iter().all(|row| row.get(name).is_some())).collect()
}

impl Command for StartRule {
    const ABOUT: About = About::new(
        "start_rule",
        Effect::Edits,
        "Adds a rule after the others, and gives the path of what is to be filled in first.",
    );
    type Reply = Changed;

    async fn run(self, call: &Call) -> Result<Changed, Refusal> {
        let path = [TEMPLATES, &self.template, "row_rules"].map(str::to_owned).to_vec();
        let applied = call.edit_with(&path, |document, path| {
            let variables = always_set(document.node(&path).map_or(&[], Node::elements));
            let row: Map<_, _> =
                variables.iter().map(|name| ((*name).to_owned(), Value::from("''"))).collect();
            let (value, first_blank) = match variables.first() {
                _ if self.skip => (json!({ "when": self.when, "skip": "not needed" }), vec!["skip"]),
                Some(name) => (json!({ "when": self.when, "rows": [row] }), vec!["rows", "0", name]),
                None => (json!({ "when": self.when, "rows": [row] }), vec!["when"]),
            };
            // A template may have only inherited rules so far, or those of its kinds.
            let is_first = document.node(&path).is_none();
            let insert = if is_first {
                let slot = bxp_engine::config::usual_slot(document, &path[..2], &path[2]);
                Edit::Insert {
                    path: path[..2].to_vec(),
                    key: Some(path[2].clone()),
                    slot,
                    value: json!([value]),
                }
            } else {
                Edit::Insert { path, key: None, slot: Slot::Last, value }
            };
            let mut edited = document.apply(&insert)?;
            edited.path.extend(is_first.then(|| "0".to_owned()));
            edited.path.extend(first_blank.into_iter().map(str::to_owned));
            Ok(edited)
        })?;
        Ok(applied.into())
    }
}
