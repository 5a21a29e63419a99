//! The schema as a flat list.

use serde::Serialize;

use super::{Key, Naming, Presence, ROOT, Shape};

/// An entry of `bxp_docs`' `config_schema`.
#[derive(Clone, Debug, Serialize)]
pub struct Listed {
    /// Dotted, with `*` for any one name or index.
    pub key: String,
    pub type_name: String,
    /// On a path that ends in `*`: the value must not be empty.
    pub required: bool,
    pub default: Option<serde_json::Value>,
    pub description: &'static str,
    pub enum_values: Option<&'static [&'static str]>,
    pub ordered: bool,
    pub insert_order: Option<&'static str>,
    pub insert_template: Option<serde_json::Value>,
    pub validator: &'static str,
    pub autocomplete: &'static str,
}

/// Every key at every depth, parents first.
pub fn listing() -> Vec<Listed> {
    let mut listed = Vec::new();
    list_children("", &ROOT, &mut listed);
    listed
}

fn list_children(prefix: &str, parent: &'static Key, listed: &mut Vec<Listed>) {
    for key in parent.shape.forms().iter().flat_map(|form| form.keys().iter().chain(form.entry())) {
        let path = format!("{prefix}{}", key.name);
        listed.push(describe(path.clone(), key));
        list_children(&format!("{path}."), key, listed);
    }
}

fn describe(path: String, key: &Key) -> Listed {
    let form = key.shape.forms()[0];
    Listed {
        key: path,
        type_name: key.shape.type_name(),
        required: if key.name == "*" { key.filled } else { key.presence != Presence::Optional },
        default: key.default_value(),
        description: key.description,
        enum_values: form.choices(),
        ordered: form.is_ordered(),
        insert_order: match form {
            Shape::Record(_) => Some("schema"),
            _ => form.entry().map(|_| "append"),
        },
        insert_template: key.starter.map(|_| key.skeleton()),
        validator: match form {
            Shape::Expression => "expr_string",
            Shape::Variable | Shape::Named { names: Naming::Variables, .. } => "starts_with_dollar",
            _ => "none",
        },
        autocomplete: if matches!(form, Shape::Variable) { "input_schema_keys" } else { "none" },
    }
}
