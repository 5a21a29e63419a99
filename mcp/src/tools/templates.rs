//! `bxp_list_templates` and `bxp_fetch_template`.

use bxp_engine::config::{TEMPLATES, inherited_text};
use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::document::{Document, Node};
use bxp_engine::ledger::Target;
use bxp_engine::library::Profile;
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::library::{self, BuiltIn, Ranking};
use super::{Call, Layout, Tool};
use crate::arguments::{self, BadCall, usual_string};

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

fn parse(config: &str) -> Result<Document, String> {
    Document::parse(config).map_err(|error| syntax_error(&error))
}

pub fn syntax_error(error: &Diagnostic) -> String {
    let place = error.position.map(|at| format!(" at line {}, column {}", at.line, at.column));
    format!("the config is not JSON5{}: {}", place.unwrap_or_default(), error.message)
}

#[derive(Deserialize, JsonSchema)]
pub struct ListTemplates {
    /// The whole JSON5 text of a config file. Leave it out for the built-in library.
    #[serde(default, deserialize_with = "usual_string")]
    config: Option<String>,
    /// For the library: an export's text, or its first lines with the header.
    sample: Option<String>,
    /// In place of `sample`: a whole file in base64, such as a workbook or an archive.
    sample_base64: Option<String>,
    /// The encoding of a text in `sample_base64`, if it is not UTF-8: "windows-1252", say.
    csv_input_encoding: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    templates: Vec<Listed>,
    /// If no built-in template fits the sample: a config to start from, made from its form.
    #[serde(skip_serializing_if = "Option::is_none")]
    draft: Option<String>,
    /// What is in the sample. Its own `sample` is a small file with every kind of record, for `bxp_simulate`.
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<Profile>,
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
    BuiltIn(BuiltIn),
    Malformed {
        id: String,
        error: String,
    },
}

impl Listed {
    fn of(root: &Node, template: &Node) -> Self {
        let id = template.name().to_owned();
        let text = |key| inherited_text(root, template, key).map(str::to_owned);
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
    const DESCRIPTION: &'static str = "List the templates of a config, without checking them; or, with no `config`, the built-in \
        ones for brokers and exchanges. With a `sample` of an export, only those that fit it or come near, best \
        first; if none fits, `draft` is a config to start from. `profile` describes its columns and kinds of \
        record, with a small sample of them all.";
    const LAYOUT: Layout = Layout::Indented;
    type Answer = OrProblem<Listing>;

    fn run(self, _: &Call) -> Result<Self::Answer, BadCall> {
        let sample = self.sample_base64.map(|text| arguments::base64("sample_base64", &text)).transpose()?;
        let of_config = |document: Document| {
            let nodes = document.root().entries_of(TEMPLATES);
            Listing {
                templates: nodes.iter().map(|node| Listed::of(document.root(), node)).collect(),
                draft: None,
                profile: None,
            }
        };
        let of_library = |Ranking { templates, draft, profile }| Listing {
            templates: templates.into_iter().map(Listed::BuiltIn).collect(),
            draft,
            profile,
        };
        let listing = match (self.config, sample.or(self.sample.map(library::decoded))) {
            (Some(config), _) => parse(&config).map(of_config),
            (None, Some(sample)) => library::rank(sample, self.csv_input_encoding.as_deref()).map(of_library),
            (None, None) => Ok(of_library(Ranking { templates: library::all(), ..Ranking::default() })),
        };
        Ok(listing.into())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct FetchTemplate {
    /// The whole JSON5 text of a config file. Leave it out for the built-in library.
    #[serde(default, deserialize_with = "usual_string")]
    config: Option<String>,
    /// An id from bxp_list_templates.
    id: String,
    /// For the library: true answers {config}, the commented text of a whole config, ready to save or simulate.
    as_config: Option<bool>,
    /// For the library: the tracker to write for. Default wealthfolio.
    #[schemars(with = "Option<String>", extend("enum" = Target::NAMES))]
    target: Option<Target>,
}

impl Tool for FetchTemplate {
    const NAME: &'static str = "bxp_fetch_template";
    const TITLE: &'static str = "Fetch one template";
    const DESCRIPTION: &'static str = "Get one template as plain JSON, from a config or, with no `config`, from the built-in \
        library. To use or adapt a built-in one, pass as_config: true.";
    const LAYOUT: Layout = Layout::Indented;
    type Answer = OrProblem<JsonObject>;

    fn run(self, _: &Call) -> Result<Self::Answer, BadCall> {
        let fetched = match (self.config, self.as_config) {
            (Some(config), _) => parse(&config).and_then(|document| template(&document, &self.id)),
            (None, as_config) => {
                library::config(&self.id, self.target).and_then(|(id, text)| match as_config {
                    Some(true) => Ok(JsonObject::from_iter([("config".to_owned(), text.into())])),
                    _ => self_contained(&parse(&text)?, &id),
                })
            }
        };
        Ok(fetched.into())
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

/// With the config's shared maps as its own, so that it works in any other config.
fn self_contained(document: &Document, id: &str) -> Result<JsonObject, String> {
    let mut template = template(document, id)?;
    for shared in document.root().entries_of("maps") {
        let own = &mut template.entry("maps").or_insert(Value::Null)[shared.name()];
        if own.is_null() {
            *own = shared.to_json();
        }
    }
    Ok(template)
}
