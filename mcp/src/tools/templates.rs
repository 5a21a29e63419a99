//! `bxp_list_templates` and `bxp_fetch_template`.

use bxp_engine::config::TEMPLATES;
use bxp_engine::document::{Document, Node};
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Call, Layout, Tool};
use crate::arguments::BadCall;

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum OrProblem<T> {
    Found(T),
    Problem {
        #[serde(rename = "$err_1")]
        problem: String,
    },
}

impl<T> From<Result<T, String>> for OrProblem<T> {
    fn from(result: Result<T, String>) -> Self {
        result.map_or_else(|problem| Self::Problem { problem }, Self::Found)
    }
}

pub fn parse(config: &str) -> Result<Document, String> {
    Document::parse(config).map_err(|error| {
        let place = error.position.map(|at| format!(" at {}:{}", at.line, at.column)).unwrap_or_default();
        format!("JSON5 parse error{place}: {}", error.message)
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct ListTemplates {
    /// The whole JSON5 text of a config file.
    config: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    templates: Vec<Listed>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Listed {
    Template {
        id: String,
        data_dir: Option<String>,
        file_pattern_in: Option<String>,
        file_pattern_out: Option<String>,
        file_type_in: String,
        file_type_out: String,
        description: Option<String>,
    },
    Malformed {
        id: String,
        error: String,
    },
}

impl Listed {
    fn of(id: &str, template: &Node) -> Self {
        let (id, text) = (id.to_owned(), |key| template.text_of(key).map(str::to_owned));
        if !template.is_object() {
            return Self::Malformed {
                id,
                error: format!("a template must be an object, not {}", template.described()),
            };
        }
        Self::Template {
            id,
            data_dir: text("data_dir"),
            file_pattern_in: text("file_pattern_in"),
            file_pattern_out: text("file_pattern_out"),
            file_type_in: text("file_type_in").unwrap_or_else(|| "csv".into()),
            file_type_out: text("file_type_out").unwrap_or_else(|| "csv".into()),
            description: text("description"),
        }
    }
}

impl Tool for ListTemplates {
    const NAME: &'static str = "bxp_list_templates";
    const TITLE: &'static str = "List templates";
    const DESCRIPTION: &'static str = "List a config's templates, without checking them.";
    const LAYOUT: Layout = Layout::Indented;
    type Answer = OrProblem<Listing>;

    fn run(self, _: &Call) -> Result<Self::Answer, BadCall> {
        let list = |document: Document| {
            let nodes = document.root().entries_of(TEMPLATES);
            Listing { templates: nodes.iter().map(|node| Listed::of(node.name(), node)).collect() }
        };
        Ok(parse(&self.config).map(list).into())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct FetchTemplate {
    /// The whole JSON5 text of a config file.
    config: String,
    /// An id from bxp_list_templates.
    id: String,
}

impl Tool for FetchTemplate {
    const NAME: &'static str = "bxp_fetch_template";
    const TITLE: &'static str = "Fetch one template";
    const DESCRIPTION: &'static str = "Get one template of a config as plain JSON.";
    const LAYOUT: Layout = Layout::Indented;
    type Answer = OrProblem<JsonObject>;

    fn run(self, _: &Call) -> Result<Self::Answer, BadCall> {
        Ok(parse(&self.config).and_then(|document| template(&document, &self.id)).into())
    }
}

fn template(document: &Document, id: &str) -> Result<JsonObject, String> {
    let templates = document.root().get(TEMPLATES).filter(|templates| templates.is_object());
    let templates =
        templates.ok_or_else(|| format!("the config is not an object with an object '{TEMPLATES}'"))?;
    match templates.get(id).map(Node::to_json) {
        Some(Value::Object(template)) => Ok(template),
        Some(_) => Err(format!("template '{id}' is not an object")),
        None => Err(format!("template id '{id}' not found")),
    }
}
