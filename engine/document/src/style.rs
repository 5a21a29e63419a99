//! Writes new text the way the document is already written.

use serde_json::Value as Json;

use super::layout::Container;
use super::{Document, Node};

/// An array, or an object in one, stays on one line up to this length.
const INLINE_BYTES: usize = 80;

#[derive(Clone, Copy)]
pub struct Style<'a> {
    line_end: &'static str,
    pub indent: &'a str,
    /// After a colon or a comma.
    pub space: &'static str,
    quote: char,
    bare_keys: bool,
    pub trailing_commas: bool,
}

/// How much more often the document makes each choice than its opposite.
#[derive(Default)]
struct Votes {
    single_quotes: isize,
    bare_keys: isize,
    trailing_commas: isize,
}

fn vote(yes: bool) -> isize {
    if yes { 1 } else { -1 }
}

impl Votes {
    fn count(&mut self, document: &Document, node: &Node) {
        if node.as_str().is_some() {
            self.single_quotes += vote(document.quote_at(node.span.start) == Some('\''));
        }
        let Some(last) = node.children().len().checked_sub(1) else { return };
        self.bare_keys += bare_key_votes(document, node);
        if document.starts_line(node.span.end - 1) {
            self.trailing_commas += vote(Container::of(document, node).comma_after(last).is_some());
        }
        node.children().iter().for_each(|child| self.count(document, child));
    }
}

fn bare_key_votes(document: &Document, object: &Node) -> isize {
    let keys = object.entries().iter().filter(|entry| can_be_bare(entry.name()));
    keys.map(|entry| vote(document.quote_at(entry.head().start).is_none())).sum()
}

fn can_be_bare(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'))
        && !matches!(name, "true" | "false" | "null" | "NaN" | "Infinity")
}

impl Document {
    /// The quote of the string or key that starts at `offset`.
    pub(super) fn quote_at(&self, offset: usize) -> Option<char> {
        self.text[offset..].chars().next().filter(|first| matches!(first, '"' | '\''))
    }
}

/// `text` as it is written between two of `quote`.
pub fn escape(text: &str, quote: char) -> String {
    let json = Json::from(text).to_string();
    let body = &json[1..json.len() - 1];
    if quote == '"' { body.to_owned() } else { body.replace("\\\"", "\"").replace('\'', "\\'") }
}

impl<'a> Style<'a> {
    pub fn of(document: &'a Document) -> Self {
        let (text, mut votes) = (document.text(), Votes::default());
        votes.count(document, &document.root);
        let first = document.root.children().first();
        let rest = text.find(['\r', '\n']).map_or("", |at| &text[at..]);
        let is_compact = first.is_some_and(|first| first.head().end + 1 == first.span.start);
        Self {
            line_end: ["\r\n", "\r"].into_iter().find(|end| rest.starts_with(end)).unwrap_or("\n"),
            indent: (first.map(|first| document.indent_at(first.head().start)))
                .filter(|indent| !indent.is_empty())
                .unwrap_or("  "),
            space: if is_compact { "" } else { " " },
            quote: if votes.single_quotes > 0 { '\'' } else { '"' },
            bare_keys: votes.bare_keys >= 0,
            trailing_commas: votes.trailing_commas > 0,
        }
    }

    /// For a new key of `object`, whose other keys count for more than the rest of the document.
    pub fn among(self, document: &Document, object: &Node) -> Self {
        let votes = bare_key_votes(document, object);
        Self { bare_keys: if votes == 0 { self.bare_keys } else { votes > 0 }, ..self }
    }

    /// For what takes the place of a string written with `quote`.
    pub fn quoting(self, quote: Option<char>) -> Self {
        Self { quote: quote.unwrap_or(self.quote), ..self }
    }

    pub fn new_line(&self, indent: &str) -> String {
        format!("{}{indent}", self.line_end)
    }

    pub fn text(&self, text: &str) -> String {
        let quote = if text.contains('\'') { '"' } else { self.quote };
        format!("{quote}{}{quote}", escape(text, quote))
    }

    pub fn key(&self, name: &str) -> String {
        if self.bare_keys && can_be_bare(name) { name.to_owned() } else { self.text(name) }
    }

    /// `indent` is that of the entry's line, if it has one to itself and so may take more.
    pub fn entry(&self, key: Option<&str>, value: &Json, indent: Option<&str>) -> String {
        let value = self.value(value, key.is_some(), indent);
        key.map_or_else(|| value.clone(), |key| format!("{}:{}{value}", self.key(key), self.space))
    }

    pub fn value(&self, value: &Json, has_key: bool, indent: Option<&str>) -> String {
        let (open, close, children): (_, _, Vec<_>) = match value {
            Json::String(text) => return self.text(text),
            Json::Array(elements) => ('[', ']', elements.iter().map(|element| (None, element)).collect()),
            Json::Object(map) => {
                ('{', '}', map.iter().map(|(key, value)| (Some(key.as_str()), value)).collect())
            }
            scalar => return scalar.to_string(),
        };
        let entries =
            |indent| children.iter().map(|(key, value)| self.entry(*key, value, indent)).collect::<Vec<_>>();
        let padding = if value.is_object() && !children.is_empty() { self.space } else { "" };
        let inline =
            format!("{open}{padding}{}{padding}{close}", entries(None).join(&format!(",{}", self.space)));
        let fits = children.is_empty() || (inline.len() <= INLINE_BYTES && !(has_key && value.is_object()));
        let Some(indent) = indent.filter(|_| !fits) else { return inline };
        let inner = format!("{indent}{}", self.indent);
        let line = self.new_line(&inner);
        let comma = if self.trailing_commas { "," } else { "" };
        format!(
            "{open}{line}{}{comma}{}{close}",
            entries(Some(&inner)).join(&format!(",{line}")),
            self.new_line(indent)
        )
    }
}
