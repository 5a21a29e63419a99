//! `bxp_docs`: the language as the engine declares it, whole or by topic.

mod function;
mod keys;

use bxp_engine::config::schema::{self, Listed};
use bxp_engine::diagnostic::{closest, quoted};
use bxp_engine::expression::catalog::{self, Family};
use bxp_engine::expression::grammar::{self, DateToken, Keyword, Operator, Precedence, TokenForm};
use bxp_engine::ledger::{Field, Instrument, Kind, Target};
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::function::Function;
use super::{Call, Layout, Tool};
use crate::arguments::BadCall;

const GUIDE: &str = include_str!("guide.md");
const TARGET_GUIDE: &str = include_str!("targets.md");

const TOPICS: &[(&str, &str)] = &[
    ("guide", "How to write a template, with a complete example. Start here."),
    ("targets", "Writing for a portfolio tracker: the activity variables and types, with an example."),
    ("index", "These topics, and every function's signature."),
    ("syntax", "The forms, operators and precedence of expressions."),
    ("dates", "The tokens of date formats."),
    ("config", "The keys of a template. A key's name, such as pre_pass, is a topic too."),
];

#[derive(Deserialize, JsonSchema)]
pub struct Docs {
    /// guide, targets, index, syntax, dates, config, a template's key, or a family of functions from the index.
    topic: Option<String>,
    /// One or more function names, such as "MONEY, PARSE_DATE". Answers with examples and their results.
    function: Option<String>,
}

/// Only the parts that were asked for are there.
#[derive(Default, Serialize, JsonSchema)]
pub struct Reference {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    functions: Vec<Function>,
    #[serde(flatten)]
    syntax: Option<Syntax>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    #[schemars(with = "Vec<JsonObject>")]
    date_tokens: &'static [DateToken],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    #[schemars(with = "Vec<JsonObject>")]
    precedence: &'static [Precedence],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<JsonObject>")]
    config_schema: Vec<Listed>,
    /// Markdown.
    #[serde(skip_serializing_if = "str::is_empty")]
    guide: &'static str,
    #[serde(skip_serializing_if = "JsonObject::is_empty")]
    topics: JsonObject,
    /// By family.
    #[serde(skip_serializing_if = "JsonObject::is_empty")]
    signatures: JsonObject,
    /// Keys by their path within a template.
    #[serde(skip_serializing_if = "JsonObject::is_empty")]
    keys: JsonObject,
    /// The words of a template with a target.
    #[serde(skip_serializing_if = "JsonObject::is_empty")]
    activities: JsonObject,
    /// It is last, since a host that cuts a long answer keeps its end.
    #[serde(skip_serializing_if = "str::is_empty")]
    hint: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct Syntax {
    #[schemars(with = "Vec<JsonObject>")]
    keywords: &'static [Keyword],
    #[schemars(with = "Vec<JsonObject>")]
    operators: &'static [Operator],
    #[schemars(with = "Vec<JsonObject>")]
    tokens: &'static [TokenForm],
}

const SYNTAX: Syntax =
    Syntax { keywords: grammar::KEYWORDS, operators: grammar::OPERATORS, tokens: grammar::TOKENS };

impl Tool for Docs {
    const NAME: &'static str = "bxp_docs";
    const TITLE: &'static str = "Read the template language's manual";
    const DESCRIPTION: &'static str = "The manual of the template language. Start with topic \"guide\" (a complete example), \
        then \"targets\" if the output is for a portfolio tracker, and \"index\" for all function signatures; ask for \
        details by `function`. With no arguments it gives the whole reference, which is very long.";
    const LAYOUT: Layout = Layout::Indented;
    type Answer = Reference;

    fn run(self, _: &Call) -> Result<Reference, BadCall> {
        self.look_up()
    }
}

impl Docs {
    pub fn or_guide(mut self) -> Self {
        if [&self.topic, &self.function].into_iter().flatten().all(|text| text.trim().is_empty()) {
            self.topic = Some("guide".to_owned());
        }
        self
    }

    pub fn look_up(self) -> Result<Reference, BadCall> {
        let [topic, names] =
            [self.topic, self.function].map(|text| text.filter(|text| !text.trim().is_empty()));
        let mut reference = match (topic, &names) {
            (None, None) => everything(),
            (None, Some(_)) => Reference::default(),
            (Some(topic), _) => about(&topic.trim().to_lowercase())?,
        };
        for name in names.iter().flat_map(|names| names.split([',', ' '])).filter(|name| !name.is_empty()) {
            let names = || catalog::functions().map(|builtin| builtin.name);
            let builtin =
                catalog::function(name).ok_or_else(|| unknown("function", name, closest(name, names())))?;
            reference.functions.push(Function::with_examples(builtin));
        }
        Ok(reference)
    }
}

fn everything() -> Reference {
    Reference {
        functions: catalog::functions().map(Function::of).collect(),
        syntax: Some(SYNTAX),
        date_tokens: grammar::DATE_TOKENS,
        precedence: grammar::PRECEDENCE,
        config_schema: schema::listing(),
        guide: GUIDE,
        activities: activities(),
        hint: "If this answer was cut, ask for its parts by `topic`: guide, targets, index, syntax, dates, config.",
        ..Reference::default()
    }
}

/// The names of the whole reference's parts are topics too.
fn about(topic: &str) -> Result<Reference, BadCall> {
    let nothing = Reference::default();
    let family = catalog::families().iter().find(|family| family.name.eq_ignore_ascii_case(topic));
    Ok(match topic {
        "guide" => Reference { guide: GUIDE, ..nothing },
        "targets" | "target" | "activities" => {
            Reference { guide: TARGET_GUIDE, activities: activities(), ..nothing }
        }
        "index" | "functions" => Reference {
            topics: TOPICS.iter().map(|(name, summary)| ((*name).to_owned(), json!(summary))).collect(),
            signatures: catalog::families().iter().map(signatures).collect(),
            ..nothing
        },
        "syntax" | "keywords" | "operators" | "tokens" | "precedence" => {
            Reference { syntax: Some(SYNTAX), precedence: grammar::PRECEDENCE, ..nothing }
        }
        "dates" | "date_tokens" => Reference { date_tokens: grammar::DATE_TOKENS, ..nothing },
        "config" | "config_schema" => Reference { keys: keys::of_a_template(), ..nothing },
        _ => {
            let builtins = family
                .map_or(catalog::function(topic).map_or(&[][..], std::slice::from_ref), |it| it.functions);
            let describe = if family.is_some() { Function::of } else { Function::with_examples };
            let (functions, keys) = (builtins.iter().map(describe).collect::<Vec<_>>(), keys::under(topic));
            if functions.is_empty() && keys.is_empty() {
                return Err(unknown("topic", topic, closest(topic, TOPICS.iter().map(|(name, _)| *name))));
            }
            Reference { functions, keys, ..nothing }
        }
    })
}

fn unknown(what: &str, name: &str, near: Option<&str>) -> BadCall {
    let way_out =
        near.map_or("topic \"index\" lists them".to_owned(), |near| format!("did you mean {near}?"));
    BadCall(format!("there is no {what} {}; {way_out}", quoted(name)))
}

fn signatures(family: &Family) -> (String, serde_json::Value) {
    let signatures: Vec<_> = family.functions.iter().map(|builtin| builtin.signature).collect();
    (family.name.to_owned(), signatures.join("; ").into())
}

fn activities() -> JsonObject {
    macro_rules! glossary {
        ($set:ident) => {
            $set::ALL.iter().map(|word| (word.name(), word.description())).collect()
        };
    }
    let parts = [
        ("targets", glossary!(Target)),
        ("variables", glossary!(Field)),
        ("types", glossary!(Kind)),
        ("instruments", json!(Instrument::NAMES)),
    ];
    parts.into_iter().map(|(name, words)| (name.to_owned(), words)).collect()
}
