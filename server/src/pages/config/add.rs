//! The dialog that adds a child: the keys that are valid there and absent, or a name of the person's own.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::{Query, State};
use bxp_engine::config::schema::{self, Key, Shape};
use bxp_engine::config::{TEMPLATES, template_node};
use bxp_engine::document::Node;
use bxp_engine::ledger::Field;
use serde::Deserialize;
use serde_json::{Value, json};

use super::tree::variables_of;
use crate::pages::off_thread;
use crate::pages::parts::{icon, prose};
use crate::refusal::Refusal;
use crate::{App, preview};

#[derive(Deserialize)]
pub struct Parent {
    /// As JSON.
    path: String,
}

enum Offer {
    Keys { absent: Vec<&'static Key>, present: Vec<&'static str> },
    Name { prefix: &'static str, suggestions: Vec<String> },
    Element,
}

#[derive(Template, WebTemplate)]
#[template(path = "dialogs/add.html")]
pub struct AddDialog {
    path: Vec<String>,
    revision: u64,
    offer: Offer,
    /// What all children are, where they have no fixed keys.
    entry: Option<&'static Key>,
    /// What such a child starts as.
    starter: Value,
}

impl AddDialog {
    fn arguments(&self, key: Option<&Key>) -> String {
        let value = key.map_or_else(|| self.starter.clone(), Key::skeleton);
        json!({ "path": self.path, "key": key.map(|key| key.name), "value": value }).to_string()
    }
}

pub async fn dialog(State(app): State<App>, Query(parent): Query<Parent>) -> Result<AddDialog, Refusal> {
    let path: Vec<String> = serde_json::from_str(&parent.path).map_err(Refusal::bad_call)?;
    let snapshot = app.workspace.snapshot();
    let root = snapshot.document().map(|document| document.root());
    let found = root.and_then(|root| Some((root, root.at(&path)?)));
    let (root, node) = found.ok_or_else(|| Refusal::declined("that entry is no longer there"))?;
    let shape = schema::shape_at(root, &path);
    let offer = match shape {
        _ if node.is_array() => Offer::Element,
        Some(Shape::Record(keys)) => {
            let (absent, present): (_, Vec<_>) = keys.iter().partition(|key| node.get(key.name).is_none());
            Offer::Keys { absent, present: present.iter().map(|key| key.name).collect() }
        }
        _ => match template_node(root, &path).filter(|_| holds_variables(&path)) {
            Some(template) => Offer::Name { prefix: "$", suggestions: absent_variables(template, node) },
            None => Offer::Name { prefix: "", suggestions: Vec::new() },
        },
    };
    let (entry, folder) = (shape.and_then(Shape::entry), snapshot.folder().to_owned());
    let starter = if path == [TEMPLATES] {
        off_thread(move || preview::new_template(&folder)).await?
    } else {
        entry.map_or(Value::from(""), Key::skeleton)
    };
    Ok(AddDialog { revision: snapshot.revision, offer, entry, starter, path })
}

fn holds_variables(path: &[String]) -> bool {
    matches!(path.get(2).map(String::as_str), Some("input_schema" | "row_rules"))
}

fn absent_variables(template: &Node, parent: &Node) -> Vec<String> {
    let fields = Field::NAMES.iter().copied().filter(|_| template.get("target").is_some());
    let mut names: Vec<_> = variables_of(template).into_iter().chain(fields).collect();
    names.sort_unstable();
    names.dedup();
    names.into_iter().filter(|name| parent.get(name).is_none()).map(str::to_owned).collect()
}
