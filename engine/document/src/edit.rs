//! Edits of values and entries. Each changes only its own bytes.

use std::fmt;

use bxp_values::diagnostic::{Span, closest, quoted};
use serde_json::Value as Json;

use super::layout::{Container, Extent};
use super::{Document, Node, Side, Splices};

/// With a path that ends in `$comm_N`, `Set`, `Move`, `Duplicate` and `Delete` act on the Nth comment.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Set {
        path: Vec<String>,
        value: Json,
    },
    /// `path` is the container. An object needs a `key`.
    Insert {
        path: Vec<String>,
        key: Option<String>,
        slot: Slot,
        value: Json,
    },
    Rename {
        path: Vec<String>,
        key: String,
    },
    /// Swaps an entry with its neighbour. Each keeps its comments.
    Move {
        path: Vec<String>,
        direction: Direction,
    },
    Duplicate {
        path: Vec<String>,
    },
    /// Takes the comments directly above the entry and at the end of its line.
    Delete {
        path: Vec<String>,
    },
    AddComment {
        path: Vec<String>,
        text: String,
        side: Side,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Last,
    /// Past the end, an array takes it last and an object refuses it.
    Index(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edited {
    pub text: String,
    /// Where the node or comment is now. After a deletion, its parent.
    pub path: Vec<String>,
}

/// Why an edit changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub reason: String,
}

impl Refusal {
    pub fn required(path: &[String]) -> Self {
        Self::new(format!("{} is required", shown(path)))
    }

    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into() }
    }

    pub(super) fn at_the_end(direction: Direction) -> Self {
        Self::new(if direction == Direction::Up { "it is already first" } else { "it is already last" })
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl std::error::Error for Refusal {}

pub(super) type EditResult = Result<Edited, Refusal>;

/// A child, found by its path.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub parent_path: &'a [String],
    pub parent: &'a Node,
    pub container: Container<'a>,
    pub index: usize,
    pub node: &'a Node,
}

pub(super) fn child_path(parent: &[String], segment: impl ToString) -> Vec<String> {
    [parent, &[segment.to_string()]].concat()
}

fn shown(path: &[String]) -> String {
    if path.is_empty() { "the config".to_owned() } else { path.join(".") }
}

impl Edit {
    pub fn path(&self) -> &[String] {
        match self {
            Self::Set { path, .. }
            | Self::Insert { path, .. }
            | Self::Rename { path, .. }
            | Self::Move { path, .. }
            | Self::Duplicate { path }
            | Self::Delete { path }
            | Self::AddComment { path, .. } => path,
        }
    }
}

impl Document {
    pub fn apply(&self, edit: &Edit) -> Result<Edited, Refusal> {
        let splices = Splices::new(self);
        if let Some(number) = self.comment_number(edit.path()) {
            return splices.edit_comment(number, edit);
        }
        match edit {
            Edit::Set { path, value } => splices.set(path, value),
            Edit::Insert { path, key, slot, value } => splices.insert(path, key.as_deref(), *slot, value),
            Edit::Rename { path, key } => self.rename_and(path, key, |_| Ok(())),
            Edit::Move { path, direction } => splices.swap(self.target(path)?, *direction),
            Edit::Duplicate { path } => splices.duplicate(self.target(path)?),
            Edit::Delete { path } => splices.delete(self.target(path)?),
            Edit::AddComment { path, text, side } => splices.add_comment(path, text, *side),
        }
    }

    /// Renames the key at `path`, in one change with whatever `more` adds.
    pub fn rename_and(
        &self,
        path: &[String],
        key: &str,
        more: impl FnOnce(&mut Splices<'_>) -> Result<(), Refusal>,
    ) -> EditResult {
        let Target { parent_path, parent, node, .. } = self.target(path)?;
        if !parent.is_object() {
            return Err(Refusal::new("an array's element has no key"));
        }
        if node.name() == key {
            return Err(Refusal::new(format!("it is already named {}", quoted(key))));
        }
        check_new_key(parent, parent_path, key)?;
        let mut splices = Splices::new(self);
        splices.rename(node, parent, key);
        more(&mut splices)?;
        splices.finish(child_path(parent_path, key))
    }

    fn find(&self, path: &[String]) -> Result<&Node, Refusal> {
        path.iter().enumerate().try_fold(&self.root, |node, (depth, segment)| {
            node.get(segment).ok_or_else(|| {
                let near = closest(segment, node.entries().iter().map(Node::name));
                let guess = near.map(|near| format!("; did you mean '{near}'?")).unwrap_or_default();
                Refusal::new(format!("{} has no {}{guess}", shown(&path[..depth]), quoted(segment)))
            })
        })
    }

    pub(super) fn target<'a>(&'a self, path: &'a [String]) -> Result<Target<'a>, Refusal> {
        let node = self.find(path)?;
        let (last, parent_path) = path.split_last().ok_or_else(|| Refusal::new("the root is no entry"))?;
        let parent = self.find(parent_path)?;
        let index = parent.index_of(last).unwrap_or_default();
        Ok(Target { parent_path, parent, container: Container::of(self, parent), index, node })
    }

    /// The indent of an entry that has its line to itself.
    fn own_indent(&self, node: &Node) -> Option<&str> {
        let start = node.entry_span().start;
        self.starts_line(start).then(|| self.indent_at(start))
    }
}

fn check_new_key(object: &Node, path: &[String], key: &str) -> Result<(), Refusal> {
    match object.get(key) {
        Some(_) => Err(Refusal::new(format!("{} already has {}", shown(path), quoted(key)))),
        None if key.is_empty() => Err(Refusal::new("a key cannot be empty")),
        None => Ok(()),
    }
}

impl Splices<'_> {
    fn set(mut self, path: &[String], value: &Json) -> EditResult {
        let node = self.document.find(path)?;
        // Compared as text, since the order of keys matters.
        if serde_json::to_string(&node.to_json()).ok() == serde_json::to_string(value).ok() {
            return Err(Refusal::new(format!("{} already has that value", shown(path))));
        }
        let style = self.style.quoting(self.document.quote_at(node.span.start));
        self.replace(node.span, style.value(value, node.key.is_some(), self.document.own_indent(node)));
        self.finish(path.to_vec())
    }

    fn insert(mut self, path: &[String], key: Option<&str>, slot: Slot, value: &Json) -> EditResult {
        let (document, parent) = (self.document, self.document.find(path)?);
        let (key, count) = (key.filter(|_| parent.is_object()), parent.children().len());
        match key {
            Some(key) => check_new_key(parent, path, key)?,
            None if parent.is_array() => {}
            None if parent.is_object() => return Err(Refusal::new("an entry of an object needs a key")),
            None => {
                return Err(Refusal::new(format!(
                    "{} is {}, which has no entries",
                    shown(path),
                    parent.described()
                )));
            }
        }
        let index = match slot {
            Slot::Index(index) if index > count && parent.is_object() => {
                return Err(Refusal::new(format!("the index must be from 0 to {count}")));
            }
            Slot::Index(index) => index.min(count),
            Slot::Last => count,
        };
        let style = self.style.among(document, parent);
        match parent.children().get(index.saturating_sub(1)) {
            Some(neighbour) => {
                let entry = style.entry(key, value, document.own_indent(neighbour));
                self.put_entry(Container::of(document, parent), index, &entry, Span::default());
            }
            None => self.put_only_entry(parent, |indent| style.entry(key, value, indent)),
        }
        self.finish(child_path(path, key.map_or_else(|| index.to_string(), str::to_owned)))
    }

    fn put_only_entry(&mut self, parent: &Node, entry: impl Fn(Option<&str>) -> String) {
        let (document, style) = (self.document, self.style);
        let inner = Container::of(document, parent).inner;
        let last_comment = document.comments_within(inner).last();
        if last_comment.is_none() && document.own_indent(parent).is_none() {
            let padding = if parent.is_object() { style.space } else { "" };
            return self.replace(inner, format!("{padding}{}{padding}", entry(None)));
        }
        let outer = document.indent_at(parent.span.start);
        let indent = format!("{outer}{}", style.indent);
        let comma = if style.trailing_commas { "," } else { "" };
        self.replace(
            Span::new(last_comment.map_or(inner.start, |comment| comment.end), inner.end),
            format!("{}{}{comma}{}", style.new_line(&indent), entry(Some(&indent)), style.new_line(outer)),
        );
    }

    /// Puts `entry`, and a copy of the comments in `trail`, among the children that `container` has.
    fn put_entry(&mut self, container: Container<'_>, index: usize, entry: &str, trail: Span) {
        let (document, neighbour) = (self.document, index.saturating_sub(1));
        let (extent, start) = (container.extent(neighbour), container.children[neighbour].entry_span().start);
        let mut separator = match document.starts_line(start) || document.ends_in_line_comment(extent.trail) {
            true => self.new_line_like(start),
            false => self.style.space.to_owned(),
        };
        if entry.contains(['\r', '\n']) && document.starts_line(start) && is_airy(container) {
            separator.insert_str(0, &self.style.new_line(""));
        }
        if index == 0 {
            return self.put(extent.body.start, format!("{entry},{separator}"));
        }
        if extent.comma.is_none() {
            self.put(extent.body.end, ",");
        }
        let at = extent.distant_comma().map_or(extent.trail.end, |comma| comma.end);
        let comma = if extent.comma.is_some() { "," } else { "" };
        self.put(at, format!("{separator}{entry}{comma}{}", self.trail_for(trail, at)));
    }

    /// The comments in `trail`, made safe to put before what is at `offset`.
    fn trail_for(&self, trail: Span, offset: usize) -> String {
        let end =
            if self.document.ends_in_line_comment(trail) { self.break_after(offset) } else { String::new() };
        format!("{}{end}", &self.document.text[trail.range()])
    }

    fn swap(mut self, target: Target<'_>, direction: Direction) -> EditResult {
        let Target { container, index, .. } = target;
        let other = match direction {
            Direction::Up => index.checked_sub(1),
            Direction::Down => Some(index + 1).filter(|next| *next < container.children.len()),
        };
        let other = other.ok_or(Refusal::at_the_end(direction))?;
        self.put_over(container.extent(index.min(other)), container, index.max(other));
        self.put_over(container.extent(index.max(other)), container, index.min(other));
        self.finish(child_path(target.parent_path, target.node.segment(other)))
    }

    /// Puts the child at `index` in the place of another, whose comma stays.
    fn put_over(&mut self, place: Extent, container: Container<'_>, index: usize) {
        let (moved, start) = (container.extent(index), container.children[index].entry_span().start);
        let has_lines_above = !self.document.on_one_line(moved.body.start, start);
        let own_line = if has_lines_above { self.break_before(place.body.start) } else { String::new() };
        self.replace(place.body, own_line + &self.document.text[moved.body.range()]);
        self.replace(place.trail, self.trail_for(moved.trail, place.trail.end));
    }

    fn duplicate(mut self, target: Target<'_>) -> EditResult {
        let Target { parent, container, index, node, .. } = target;
        let (text, extent) = (self.document.text(), container.extent(index));
        let (segment, entry) = match &node.key {
            None => ((index + 1).to_string(), text[node.span.start..extent.body.end].to_owned()),
            Some(key) => {
                let taken: foldhash::HashSet<_> = parent.entries().iter().map(Node::name).collect();
                let numbers =
                    [String::new()].into_iter().chain((2..).map(|number: usize| number.to_string()));
                let mut names = numbers.map(|number| format!("{}_copy{number}", key.name));
                let name = names.find(|name| !taken.contains(name.as_str())).unwrap_or_default();
                let entry = self.key_like(node, parent, &name) + &text[key.span.end..extent.body.end];
                (name, entry)
            }
        };
        self.put_entry(container, index + 1, &entry, extent.trail);
        self.finish(child_path(target.parent_path, segment))
    }

    fn delete(mut self, target: Target<'_>) -> EditResult {
        let Target { container, index, .. } = target;
        let extent = container.extent(index);
        let comments_in = |span| self.document.comments_within(span).len();
        if container.children.len() == 1 && comments_in(container.inner) == comments_in(extent.whole()) {
            self.replace(container.inner, "");
        } else {
            self.remove(extent.whole());
            let spare_comma = match extent.comma {
                Some(_) => extent.distant_comma(),
                None => index.checked_sub(1).and_then(|before| container.comma_after(before)),
            };
            spare_comma.into_iter().for_each(|comma| self.replace(comma, ""));
        }
        self.finish(target.parent_path.to_vec())
    }
}

/// Whether blank lines set its entries apart.
fn is_airy(container: Container<'_>) -> bool {
    let line = |offset| container.document.lines.line(offset);
    container.children.len() > 1
        && line(container.extent(1).body.start) > line(container.extent(0).trail.end) + 1
}
