//! One line of the tree, and how a value is shown and edited in it.

use bxp_engine::config::schema::{Key, Presence, Shape};
use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::document::{Document, Node, Value};

use crate::pages::parts::counted;

pub struct Line<'a> {
    /// As JSON. That of findings or a pager names no node.
    pub path: String,
    /// From 1.
    pub level: usize,
    /// The actions that apply, separated by spaces.
    pub can: String,
    pub content: Content<'a>,
    /// The comments at its end, each with its path.
    pub remarks: Vec<(String, &'a str)>,
}

pub enum Content<'a> {
    Entry(Entry<'a>),
    Comment(&'a str),
    Findings {
        shown: Vec<&'a Diagnostic>,
        others: usize,
        /// A `data_dir` that can be created, as arguments of that command.
        missing_folder: Option<String>,
    },
    /// Counts from 1. `earlier` and `later` are the children that the neighbouring pages start with.
    Pager {
        first: usize,
        last: usize,
        total: usize,
        earlier: Option<String>,
        later: Option<String>,
    },
}

pub struct Entry<'a> {
    pub label: String,
    pub label_class: &'static str,
    pub help: String,
    pub shown: Shown<'a>,
    /// `None` for what cannot be folded.
    pub is_open: Option<bool>,
    /// The gravest finding that is out of sight inside it.
    pub hidden_finding: Option<&'a Diagnostic>,
    /// It has text that is typed and not applied, or hides some that has.
    pub has_unapplied: bool,
    /// Its words, colour and explanation.
    pub badge: Option<(String, &'static str, &'static str)>,
}

pub enum Shown<'a> {
    Expression(&'a str),
    /// The text to edit, and `text`, `character` or `number`.
    Plain(String, &'static str),
    Boolean(bool),
    Choice(&'a str, Vec<&'a str>),
    Container(String),
    /// A folded rule: its condition, and what comes of it.
    Rule(&'a str, String),
}

impl<'a> Shown<'a> {
    /// A value of the wrong type gets the editor of the right one.
    pub fn scalar(
        document: &'a Document,
        node: &'a Node,
        key: Option<&'static Key>,
        variables: &[&'a str],
    ) -> Self {
        let text = node.as_str().unwrap_or(&document.text()[node.span.range()]);
        let shape = key.map(|key| key.shape.form_of(node).unwrap_or(&key.shape.forms()[0]));
        let choice = |choices: &[&'a str]| {
            let other = (!choices.contains(&text)).then_some(text);
            Self::Choice(text, other.into_iter().chain(choices.iter().copied()).collect())
        };
        match (shape, &node.value) {
            (Some(Shape::Expression), _) => Self::Expression(text),
            (Some(Shape::Variable), _) => choice(variables),
            (Some(Shape::Boolean), _) | (None, Value::Boolean(_)) => {
                Self::Boolean(node.as_bool() == Some(true))
            }
            (Some(Shape::Integer(_)), _) | (None, Value::Number(_)) => Self::Plain(text.to_owned(), "number"),
            (Some(Shape::Character), _) => Self::Plain(text.replace('\t', "\\t"), "character"),
            _ => shape.and_then(Shape::choices).map_or_else(|| Self::Plain(text.to_owned(), "text"), choice),
        }
    }

    pub fn container(node: &'a Node, is_open: bool) -> Self {
        let size = node.children().len();
        Self::Container(match node.text_of("description") {
            _ if node.is_array() => counted(size, "item"),
            _ if size == 0 => "empty".to_owned(),
            _ if is_open => String::new(),
            Some(description) if !description.is_empty() => description.to_owned(),
            _ => counted(size, "key"),
        })
    }

    pub fn rule(node: &'a Node) -> Option<Self> {
        let rows = node.get("rows").map_or(&[][..], Node::elements);
        let first_value = |row: &'a Node| row.get("$type").or(row.entries().first()).and_then(Node::as_str);
        let result = match (node.text_of("skip"), rows.iter().map(first_value).collect::<Option<Vec<_>>>()) {
            (Some(reason), _) => format!("skip: {reason}"),
            _ if rows.is_empty() => {
                node.text_of("merge_into").map_or("skip".to_owned(), |group| format!("merge into {group}"))
            }
            (_, Some(values)) => values.join(", "),
            (_, None) => format!("write {}", counted(rows.len(), "row")),
        };
        Some(Self::Rule(node.text_of("when")?, result))
    }

    /// How the page edits it.
    pub fn editor(&self) -> &'static str {
        match self {
            Self::Expression(_) => "expression",
            Self::Plain(_, kind) => kind,
            Self::Boolean(_) => "boolean",
            Self::Choice(..) => "choice",
            Self::Container(_) | Self::Rule(..) => "",
        }
    }
}

/// What hovering a key tells.
pub fn help(key: &Key) -> String {
    let default = key.default.map(|default| format!(" · default {default}")).unwrap_or_default();
    let required = if key.presence == Presence::Required { " · required" } else { "" };
    format!("{}\n{}{required}{default}", key.description.replace('`', ""), key.shape.type_name())
}

/// Those of `input_schema`, then those that only rules set.
pub fn variables_of(template: &Node) -> Vec<&str> {
    let rules = template.get("row_rules").map_or(&[][..], Node::elements);
    let rows = rules.iter().filter_map(|rule| rule.get("rows")).flat_map(Node::elements);
    let all = template.entries_of("input_schema").iter().chain(rows.flat_map(Node::entries));
    let mut seen = std::collections::HashSet::new();
    all.map(Node::name).filter(|name| seen.insert(*name)).collect()
}
