//! Each key of a config is declared once. The checks, the editor, `bxp_docs` and the manual all read this.

mod keys;
mod listing;

pub use keys::{ROOT, TEMPLATE};
pub use listing::{Listed, listing};

use crate::document::{Node, Value};

#[derive(Clone, Copy, Debug)]
pub struct Key {
    /// `*` where the user chooses the name, and for an array's elements.
    pub name: &'static str,
    pub shape: Shape,
    pub presence: Presence,
    /// Whether an empty string, object or array is refused.
    pub filled: bool,
    /// What leaving it out means, in JSON5.
    pub default: Option<&'static str>,
    /// What a new one starts as, in JSON5, where that is not its default.
    pub starter: Option<&'static str>,
    pub description: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Optional,
    Required,
    /// Required unless one of these keys is beside it.
    Unless(&'static [&'static str]),
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Text,
    /// The path of a file.
    File,
    /// A string of one ASCII character.
    Character,
    Choice(&'static [&'static str]),
    Encoding,
    Expression,
    /// The name of a `$variable`.
    Variable,
    Boolean,
    /// From this number to `u32::MAX`.
    Integer(u32),
    /// An object with fixed keys.
    Record(&'static [Key]),
    /// An object whose keys the user chooses.
    Named {
        entry: &'static Key,
        names: Naming,
        ordered: bool,
    },
    List(&'static Key),
    /// Whichever of these the value is written as.
    Either(&'static [Shape]),
}

/// What the keys of a [`Shape::Named`] object must look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    Free,
    NotEmpty,
    /// They start with `$`.
    Variables,
    /// They can be written between `[` and `]`.
    Columns,
    PrePasses,
}

impl Key {
    /// Whether the object `parent` must have it.
    pub fn is_required_in(&self, parent: &Node) -> bool {
        match self.presence {
            Presence::Optional => false,
            Presence::Required => true,
            Presence::Unless(others) => others.iter().all(|other| parent.get(other).is_none()),
        }
    }

    pub fn default_value(&self) -> Option<serde_json::Value> {
        self.default.map(json)
    }

    /// The value that a new entry starts with.
    pub fn skeleton(&self) -> serde_json::Value {
        json(self.starter.or(self.default).unwrap_or(match self.shape.forms()[0] {
            Shape::Record(_) | Shape::Named { .. } => "{}",
            Shape::List(_) => "[]",
            _ => "''",
        }))
    }
}

fn json(text: &str) -> serde_json::Value {
    crate::document::Document::parse(text).map(|document| document.to_json()).unwrap_or_default()
}

impl Shape {
    pub fn forms(&self) -> &[Shape] {
        match self {
            Self::Either(forms) => forms,
            _ => std::slice::from_ref(self),
        }
    }

    /// The form that `node` is written in. `None` if it has the wrong type.
    pub fn form_of(&self, node: &Node) -> Option<&Shape> {
        let mut fitting = self.forms().iter().filter(|form| form.has_type_of(node));
        fitting.clone().find(|form| form.recognises(node)).or(fitting.next_back())
    }

    fn has_type_of(&self, node: &Node) -> bool {
        match self {
            Self::Boolean => matches!(node.value, Value::Boolean(_)),
            Self::Integer(_) => node.as_integer().is_some(),
            Self::Record(_) | Self::Named { .. } => node.is_object(),
            Self::List(_) => node.is_array(),
            _ => node.as_str().is_some(),
        }
    }

    /// Tells one record from an object of named records, whatever their names.
    fn recognises(&self, node: &Node) -> bool {
        let Self::Record(keys) = self else { return true };
        let is_record = |node: &Node| {
            keys.iter().all(|key| key.presence != Presence::Required || node.get(key.name).is_some())
        };
        node.entries().iter().any(|entry| self.child(entry.name()).is_some() && !is_record(entry))
    }

    /// The declaration of the child with this key or index.
    pub fn child(&self, segment: &str) -> Option<&'static Key> {
        match *self {
            Self::Record(keys) => keys.iter().find(|key| key.name == segment),
            _ => self.entry(),
        }
    }

    /// The declaration that all children share, where the user names or counts them.
    pub fn entry(&self) -> Option<&'static Key> {
        match *self {
            Self::Named { entry, .. } | Self::List(entry) => Some(entry),
            _ => None,
        }
    }

    /// Its fixed keys, in their usual order.
    pub fn keys(&self) -> &'static [Key] {
        if let Self::Record(keys) = self { keys } else { &[] }
    }

    /// Whether the order of its children matters.
    pub fn is_ordered(&self) -> bool {
        matches!(self, Self::List(_) | Self::Named { ordered: true, .. })
    }

    /// The values to offer. An encoding may also be any other label.
    pub fn choices(&self) -> Option<&'static [&'static str]> {
        match self {
            Self::Choice(choices) => Some(choices),
            Self::Encoding => Some(bxp_formats::encoding::COMMON),
            _ => None,
        }
    }

    pub fn type_name(&self) -> String {
        let mut names: Vec<_> = (self.forms().iter())
            .map(|form| match form {
                Self::Expression => "expression",
                Self::Boolean => "boolean",
                Self::Integer(_) => "integer",
                Self::Record(_) | Self::Named { .. } => "object",
                Self::List(_) => "array",
                _ => "string",
            })
            .collect();
        names.dedup();
        names.join(" or ").replacen(" or ", ", ", names.len().saturating_sub(2))
    }

    /// The index at which a new child of `parent` belongs: fixed keys keep their order, others go last.
    pub fn insert_index(&self, parent: &Node, name: &str) -> usize {
        let rank = |name: &str| self.keys().iter().position(|key| key.name == name);
        let Some(own) = rank(name) else { return parent.children().len() };
        let comes_before = |entry: &Node| rank(entry.name()).is_some_and(|other| other < own);
        parent.entries().iter().rposition(comes_before).map_or(0, |index| index + 1)
    }
}

/// The declaration for `path` in the config `root`. Its last step need not exist yet.
pub fn key_at<S: AsRef<str>>(root: &Node, path: &[S]) -> Option<&'static Key> {
    let Some((last, parent)) = path.split_last() else { return Some(&ROOT) };
    shape_at(root, parent)?.child(last.as_ref())
}

/// The form of the node at `path`, if it is declared and has the right type.
pub fn shape_at<S: AsRef<str>>(root: &Node, path: &[S]) -> Option<&'static Shape> {
    let (mut node, mut shape) = (root, ROOT.shape.form_of(root)?);
    for segment in path {
        node = node.get(segment.as_ref())?;
        shape = shape.child(segment.as_ref())?.shape.form_of(node)?;
    }
    Some(shape)
}

/// Whether the config needs the key at `path`, which so cannot be deleted.
pub fn is_required<S: AsRef<str>>(root: &Node, path: &[S]) -> bool {
    let parent = path.split_last().and_then(|(_, parent)| root.at(parent));
    key_at(root, path).zip(parent).is_some_and(|(key, parent)| key.is_required_in(parent))
}
