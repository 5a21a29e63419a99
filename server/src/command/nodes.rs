//! The edits of one node that agents can make too.

use bxp_engine::config::schema::{self, Shape};
use bxp_engine::document::{Direction, Document, Edit, Edited, Node, Slot};
use bxp_mcp::schema::AnyValue;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{About, Applied, Call, Caller, Command, Effect, Refusal, editable, node_path};
use crate::approvals::Detail;
use crate::events::Place;
use crate::workspace::{Snapshot, explained};

fn not_the_root(path: &[String]) -> Result<(), Refusal> {
    let advice = r#"`path` is empty. Name a node, such as ["conversion_templates", "shop", "data_dir"]."#;
    if path.is_empty() { Err(Refusal::bad_call(advice)) } else { Ok(()) }
}

/// Some hosts send an object as its JSON text, which would be stored as a string. A person sees what they store.
fn of_right_shape(call: &Call, edited: Edited) -> Result<Edited, Refusal> {
    let Some(document) = call.is_agent().then(|| Document::parse(&edited.text).ok()).flatten() else {
        return Ok(edited);
    };
    let Some((key, node)) = schema::key_at(document.root(), &edited.path).zip(document.node(&edited.path))
    else {
        return Ok(edited);
    };
    let takes_object = key
        .shape
        .forms()
        .iter()
        .any(|form| matches!(form, Shape::Record(_) | Shape::Named { .. } | Shape::List(_)));
    let is_quoted = takes_object
        && node
            .as_str()
            .and_then(|text| Document::parse(text).ok())
            .is_some_and(|inner| inner.root().is_object() || inner.root().is_array());
    if key.shape.form_of(node).is_some() && !is_quoted {
        return Ok(edited);
    }
    let advice = if is_quoted { "; pass the JSON itself, not its text" } else { "" };
    let (place, wanted) = (edited.path.join("."), key.shape.type_name());
    Err(Refusal::declined(format!(
        "`value` is {}, and the type of {place} is {wanted}{advice}",
        node.described()
    )))
}

/// The messages of the errors that the node has, numbered among all findings.
fn errors_at(snapshot: &Snapshot, path: &[String], caller: Caller) -> Map<String, Value> {
    (snapshot.findings_for(caller).iter().zip(1..))
        .filter(|(finding, _)| finding.is_error() && finding.path.starts_with(path))
        .map(|(finding, number)| (format!("$err_{number}"), explained(finding).into()))
        .collect()
}

#[derive(Deserialize, JsonSchema)]
pub struct EditNode {
    /// Keys and array indexes from the root, such as ["conversion_templates","shop","row_rules","0","when"].
    #[serde(deserialize_with = "node_path")]
    pub path: Vec<String>,
    /// The new value: any JSON. An expression is a string.
    #[schemars(with = "AnyValue")]
    pub value: Value,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodeEdited {
    /// The path.
    pub edited: Vec<String>,
    /// As given.
    pub value: Value,
    pub is_dirty: bool,
    /// The messages of the errors that the node now has.
    pub errors_at_path: Map<String, Value>,
}

impl Command for EditNode {
    const ABOUT: About = About::new(
        "edit_node",
        Effect::Edits,
        "Replaces the value at `path` in the draft, keeping its comments. A value of the wrong type is declined; \
         any other edit that brings in an error is still made, and `errorsAtPath` tells. To add a key, use `insert_node`.",
    )
    .offered_to(Caller::Agent, "Change a value")
    .verb("edited");
    type Reply = NodeEdited;

    async fn run(self, call: &Call) -> Result<NodeEdited, Refusal> {
        not_the_root(&self.path)?;
        let Applied { snapshot, path } = call.edit_with(&self.path, |document, path| {
            of_right_shape(call, document.apply(&Edit::Set { path, value: self.value.clone() })?)
        })?;
        let errors_at_path = errors_at(&snapshot, &path, call.caller);
        Ok(NodeEdited { edited: path, value: self.value, is_dirty: snapshot.is_dirty(), errors_at_path })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct InsertNode {
    /// The object or array to add to. `[]` is the root.
    #[serde(deserialize_with = "node_path")]
    pub path: Vec<String>,
    /// Any JSON, such as a whole template or rule.
    #[schemars(with = "AnyValue")]
    pub value: Value,
    /// The new key, for an object.
    pub key: Option<String>,
    /// The position from 0. Without it, the entry goes last.
    pub index: Option<i64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Inserted {
    pub inserted: bool,
    /// The container's.
    pub path: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    pub is_dirty: bool,
    /// The new node's.
    pub new_path: Vec<String>,
    /// The messages of the errors that it has.
    #[serde(skip_serializing_if = "Map::is_empty")]
    #[schemars(default)]
    pub errors_at_path: Map<String, Value>,
}

impl Command for InsertNode {
    const ABOUT: About = About::new(
        "insert_node",
        Effect::Edits,
        "Adds an entry to the object (give `key`) or array at `path` in the draft. \
         `errorsAtPath` tells if it has errors.",
    )
    .offered_to(Caller::Agent, "Add an entry")
    .verb("inserted");
    type Reply = Inserted;

    async fn run(self, call: &Call) -> Result<Inserted, Refusal> {
        let Self { path, value, key, index } = self;
        let applied = call.edit_with(&path, |document, path| {
            let slot = match index.map(usize::try_from) {
                None => Slot::Last,
                Some(Ok(index)) => Slot::Index(index),
                Some(Err(_)) if document.node(&path).is_some_and(Node::is_object) => {
                    return Err(Refusal::declined("`index` counts from 0"));
                }
                Some(Err(_)) => Slot::Index(0),
            };
            of_right_shape(call, document.apply(&Edit::Insert { path, key: key.clone(), slot, value })?)
        })?;
        Ok(Inserted {
            inserted: true,
            path,
            key,
            is_dirty: applied.snapshot.is_dirty(),
            errors_at_path: errors_at(&applied.snapshot, &applied.path, call.caller),
            new_path: applied.path,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RenameKey {
    /// The entry to rename.
    #[serde(deserialize_with = "node_path")]
    pub path: Vec<String>,
    pub new_key: String,
    /// For a variable, map or pre-pass: also rename it wherever it is used.
    #[serde(default)]
    pub update_uses: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Renamed {
    pub renamed: bool,
    /// The new one.
    pub path: Vec<String>,
    pub is_dirty: bool,
}

impl Command for RenameKey {
    const ABOUT: About = About::new(
        "rename_key",
        Effect::Edits,
        "Renames the key at `path` in the draft. The entry keeps its place and value. \
         Its uses are left as they are, unless `update_uses` is true.",
    )
    .offered_to(Caller::Agent, "Rename a key")
    .verb("renamed");
    type Reply = Renamed;

    async fn run(self, call: &Call) -> Result<Renamed, Refusal> {
        let Self { path, new_key: key, update_uses } = self;
        not_the_root(&path)?;
        if key.is_empty() {
            return Err(Refusal::bad_call("`new_key` is empty. Give the new name."));
        }
        let applied = if update_uses {
            call.edit_with(&path, |document, path| Ok(bxp_engine::assist::rename(document, &path, &key)?))?
        } else {
            call.apply(&path, |path| Edit::Rename { path, key })?
        };
        Ok(Renamed { renamed: true, path: applied.path, is_dirty: applied.snapshot.is_dirty() })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct MoveNode {
    /// The entry to move.
    #[serde(deserialize_with = "node_path")]
    pub path: Vec<String>,
    /// -1 is up, 1 is down.
    pub delta: i64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Moved {
    pub moved: bool,
    /// As given.
    pub path: Vec<String>,
    pub is_dirty: bool,
    pub new_path: Vec<String>,
}

impl Command for MoveNode {
    const ABOUT: About = About::new(
        "move_node",
        Effect::Edits,
        "Swaps the entry at `path` with its neighbour in the draft. Order matters for rules, templates \
         and output columns.",
    )
    .offered_to(Caller::Agent, "Move an entry")
    .verb("moved");
    type Reply = Moved;

    async fn run(self, call: &Call) -> Result<Moved, Refusal> {
        let Self { path, delta } = self;
        not_the_root(&path)?;
        if delta == 0 {
            return Err(Refusal::bad_call("`delta` is 0. Give -1 for up or 1 for down."));
        }
        let applied = call.edit_with(&path, |document, path| {
            let direction = match delta {
                -1 => Direction::Up,
                1 => Direction::Down,
                _ => return Err(Refusal::declined("an entry moves one place at a time: `delta` is -1 or 1")),
            };
            Ok(document.apply(&Edit::Move { path, direction })?)
        })?;
        Ok(Moved { moved: true, path, is_dirty: applied.snapshot.is_dirty(), new_path: applied.path })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct DeleteNode {
    /// The entry to delete.
    #[serde(deserialize_with = "node_path")]
    pub path: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Deleted {
    pub deleted: bool,
    pub path: Vec<String>,
    pub is_dirty: bool,
}

impl DeleteNode {
    /// Asks only if the deletion could be made. If the draft changes meanwhile, it asks again.
    async fn approved(&self, call: &Call, edit: &Edit) -> Result<Applied, Refusal> {
        let first_seen = call.app.workspace.snapshot().revision;
        loop {
            let shown = call.app.workspace.snapshot();
            let document = editable(&shown, call.caller);
            let after = document.and_then(|document| Ok(bxp_engine::config::apply(document, edit)?));
            let after = after.map_err(|refusal| call.left_alone(refusal, &self.path))?;
            let is_new = if shown.revision == first_seen {
                ""
            } else {
                " The config has changed since it first asked."
            };
            let text = format!("{} will be deleted from {}.{is_new}", self.path.join("."), shown.path_text());
            let question = call.question("delete an entry", "Delete", text);
            call.reveal(Place::Node(self.path.clone()));
            if call.confirm(&shown, question.showing(Detail::diff(&shown.draft.text, &after.text))).await? {
                let as_shown = call.made_on(&shown);
                let rewrite = |now: &Snapshot| as_shown.place_to_edit(now, &[]).map(|_| after.text);
                // The only refusal left is that the draft has moved on.
                if let Ok(snapshot) = call.app.workspace.edit(call.caller, rewrite) {
                    return Ok(Applied { snapshot, path: after.path });
                }
            }
        }
    }
}

impl Command for DeleteNode {
    const ABOUT: About = About::new(
        "delete_node",
        Effect::Destructive,
        "Deletes the entry at `path` from the draft, with its comments, once the person has allowed it. \
         A key that the config needs cannot be deleted.",
    )
    .offered_to(Caller::Agent, "Delete an entry")
    .verb("deleted");
    type Reply = Deleted;

    async fn run(self, call: &Call) -> Result<Deleted, Refusal> {
        not_the_root(&self.path)?;
        let edit = |path| Edit::Delete { path };
        let asks = call.is_agent() && !call.skips_approval();
        let applied = if asks {
            self.approved(call, &edit(self.path.clone())).await?
        } else {
            call.apply(&self.path, edit)?
        };
        Ok(Deleted { deleted: true, path: self.path, is_dirty: applied.snapshot.is_dirty() })
    }
}
