//! JSON5 with spans and comments. The text is the truth; the tree says where things are in it.

mod changes;
mod comments;
mod edit;
mod json;
mod layout;
mod node;
mod parse;
mod position;
mod splice;
mod style;
mod tabs;
mod unclosed;

pub use changes::{Changes, Followed};
pub use comments::{Comment, Side};
pub use edit::{Direction, Edit, Edited, Refusal, Slot};
pub use node::{Key, Node, Value};
pub use position::position_of;
pub use splice::Splices;

use bxp_values::diagnostic::{Code, Diagnostic, Fallible, Span, quoted};

/// Finding a column reads the line, which may be the whole config.
const MOST_DUPLICATES: usize = 1000;

#[derive(Clone, Debug)]
pub struct Document {
    text: String,
    root: Node,
    comments: Vec<Span>,
    lines: position::LineIndex,
}

impl Document {
    /// A syntax error comes with its position. Repeated keys pass: see [`Self::duplicate_keys`].
    pub fn parse(text: &str) -> Fallible<Self> {
        let lines = position::LineIndex::new(text);
        match tabs::parse(text) {
            Ok((root, comments)) => Ok(Self { text: text.to_owned(), root, comments, lines }),
            Err((span, mut error)) => {
                error.position = Some(lines.position(text, span));
                Err(error)
            }
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// A value as it is written.
    pub fn text_at(&self, node: &Node) -> &str {
        &self.text[node.span.range()]
    }

    pub fn root(&self) -> &Node {
        &self.root
    }

    /// Array indexes are decimal, and count values only.
    pub fn node<S: AsRef<str>>(&self, path: &[S]) -> Option<&Node> {
        self.root.at(path)
    }

    pub fn to_json(&self) -> serde_json::Value {
        self.root.to_json()
    }

    /// An error at each key that its object already has.
    pub fn duplicate_keys(&self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        self.find_duplicates(&self.root, &mut Vec::new(), &mut found);
        found
    }

    fn find_duplicates(&self, node: &Node, path: &mut Vec<String>, found: &mut Vec<Diagnostic>) {
        let mut seen = foldhash::HashMap::default();
        for (index, child) in node.children().iter().enumerate() {
            if let Some(key) = &child.key {
                let first = *seen.entry(key.name.as_str()).or_insert(key.span);
                if first != key.span && found.len() < MOST_DUPLICATES {
                    let (other, own) = (self.position(first), self.position(key.span));
                    let column = if other.line == own.line {
                        format!(", column {}", other.column)
                    } else {
                        String::new()
                    };
                    let message = format!("the key {} is written twice", quoted(&key.name));
                    let mut error = Diagnostic::error(Code::Json5DuplicateKey, message)
                        .with_hint(format!(
                            "rename or remove this one, or the one on line {}{column}",
                            other.line
                        ))
                        .at_path(path.iter().chain([&key.name]));
                    error.position = Some(own);
                    found.push(error);
                }
            }
            if !child.children().is_empty() {
                path.push(child.segment(index));
                self.find_duplicates(child, path, found);
                path.pop();
            }
        }
    }
}
