//! Comments: which entry each belongs to, and edits of them.

use bxp_values::diagnostic::Span;

use super::edit::{EditResult, child_path};
use super::layout::Container;
use super::{Direction, Document, Edit, Node, Refusal, Splices};

const SEGMENT: &str = "$comm_";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comment<'a> {
    /// Its rank in the file, from 1.
    pub number: usize,
    pub span: Span,
    /// Without its marks and the white space around it.
    pub text: &'a str,
    pub is_block: bool,
    /// The index of the child that it is beside. After the last child, their count.
    pub child: usize,
    pub side: Side,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Above,
    LineEnd,
}

impl Comment<'_> {
    /// The last step of a path to it.
    pub fn segment(&self) -> String {
        segment(self.number)
    }
}

fn segment(number: usize) -> String {
    format!("{SEGMENT}{number}")
}

pub(super) fn is_comment(segment: &str) -> bool {
    segment.starts_with(SEGMENT)
}

impl Document {
    pub(super) fn comment_texts(&self) -> impl Iterator<Item = &str> {
        self.comments.iter().map(|span| &self.text[span.range()])
    }

    /// The comments among the children of an object or array, and not those deeper down.
    pub fn comments_in(&self, node: &Node) -> Vec<Comment<'_>> {
        if node.is_object() || node.is_array() {
            self.comments_of(Container::of(self, node))
        } else {
            Vec::new()
        }
    }

    /// The comments before and after the root, which counts as child 0.
    pub fn outer_comments(&self) -> Vec<Comment<'_>> {
        self.comments_of(Container::outermost(self))
    }

    fn comments_of(&self, container: Container<'_>) -> Vec<Comment<'_>> {
        let (children, mut found) = (container.children, Vec::new());
        for index in 0..=children.len() {
            let end = children.get(index).map_or(container.inner.end, |child| child.span.start);
            let spans = self.comments_within(Span::new(container.gap(index).start, end));
            let trail_end =
                if index == 0 || spans.is_empty() { 0 } else { container.extent(index - 1).trail.end };
            found.extend(spans.iter().map(|&span| {
                let (child, side) =
                    if span.end <= trail_end { (index - 1, Side::LineEnd) } else { (index, Side::Above) };
                let is_block = self.text[span.start..].starts_with("/*");
                let text = self.text[span.start + 2..span.end - if is_block { 2 } else { 0 }].trim();
                Comment { number: self.comments_before(span.start) + 1, span, text, is_block, child, side }
            }));
        }
        found
    }

    fn comments_before(&self, offset: usize) -> usize {
        self.comments.partition_point(|comment| comment.start < offset)
    }

    /// The N of a path that ends in `$comm_N`, unless that is a real key.
    pub(super) fn comment_number(&self, path: &[String]) -> Option<usize> {
        path.last()?.strip_prefix(SEGMENT)?.parse().ok().filter(|_| self.node(path).is_none())
    }

    /// The innermost container around `offset`, and its path.
    fn container_at(&self, offset: usize) -> (Container<'_>, Vec<String>) {
        let holds = |node: &Node| node.span.range().contains(&offset);
        if !holds(&self.root) {
            return (Container::outermost(self), Vec::new());
        }
        let (mut node, mut path) = (&self.root, Vec::new());
        while let Some(index) = node.children().iter().position(holds) {
            node = &node.children()[index];
            path.push(node.segment(index));
        }
        (Container::of(self, node), path)
    }
}

/// `text` as a comment that it cannot break out of.
fn written(text: &str, is_block: bool) -> Result<String, Refusal> {
    let is_line_end = |c| matches!(c, '\r' | '\n');
    let is_unfit = |c: char| {
        (c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')) && c != '\t' && !(is_block && is_line_end(c))
    };
    match text.split(is_unfit).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ").trim() {
        "" => Err(Refusal::new("a comment needs some text")),
        text if is_block => Ok(format!("/* {} */", text.replace("*/", "* /"))),
        text => Ok(format!("// {text}")),
    }
}

impl Splices<'_> {
    fn put_above(&mut self, offset: usize, comment: &str) {
        self.put(offset, format!("{}{comment}{}", self.break_before(offset), self.new_line_like(offset)));
    }

    /// Below `span`, at the indent of its first line.
    fn put_below(&mut self, span: Span, comment: &str) {
        self.put(
            span.end,
            format!("{}{comment}{}", self.new_line_like(span.start), self.break_after(span.end)),
        );
    }

    pub(super) fn add_comment(mut self, path: &[String], text: &str, side: Side) -> EditResult {
        let (document, comment) = (self.document, written(text, false)?);
        let (container, index, parent_path) = match path {
            [] => (Container::outermost(document), 0, path),
            _ => document.target(path).map(|target| (target.container, target.index, target.parent_path))?,
        };
        let (start, trail) = (container.children[index].entry_span().start, container.extent(index).trail);
        let offset = if side == Side::Above { start } else { trail.end };
        match side {
            Side::Above => self.put_above(offset, &comment),
            Side::LineEnd if document.ends_in_line_comment(trail) => {
                return Err(Refusal::new("its line already ends in a comment"));
            }
            Side::LineEnd => self.put(offset, format!(" {comment}{}", self.break_after(offset))),
        }
        self.finish(child_path(parent_path, segment(document.comments_before(offset) + 1)))
    }

    pub(super) fn edit_comment(mut self, number: usize, edit: &Edit) -> EditResult {
        let document = self.document;
        let missing = || {
            Refusal::new(format!("there is no comment {number}: the config has {}", document.comments.len()))
        };
        let span =
            *number.checked_sub(1).and_then(|index| document.comments.get(index)).ok_or_else(missing)?;
        let (container, parent_path) = document.container_at(span.start);
        let siblings = document.comments_of(container);
        let comment = *siblings.iter().find(|comment| comment.number == number).ok_or_else(missing)?;
        let new_number = match edit {
            Edit::Set { value, .. } => {
                let text =
                    value.as_str().ok_or_else(|| Refusal::new("a comment's value must be a string"))?;
                if text.trim() == comment.text {
                    return Err(Refusal::new("the comment already has that text"));
                }
                self.replace(span, written(text, comment.is_block)?);
                number
            }
            Edit::Duplicate { .. } => {
                self.put_below(span, &document.text[span.range()]);
                number + 1
            }
            Edit::Move { direction, .. } => self.move_comment(comment, container, &siblings, *direction)?,
            Edit::Delete { .. } => {
                self.remove(span);
                return self.finish(parent_path);
            }
            _ => return Err(Refusal::new("a comment can only be edited, moved, duplicated or deleted")),
        };
        self.finish(child_path(&parent_path, segment(new_number)))
    }

    /// Past one entry or comment, or off the end of its line. Gives its new number.
    fn move_comment(
        &mut self,
        comment: Comment<'_>,
        container: Container<'_>,
        siblings: &[Comment<'_>],
        direction: Direction,
    ) -> Result<usize, Refusal> {
        let (document, span) = (self.document, comment.span);
        let entries = (container.children.iter().enumerate())
            .map(|(index, child)| child.entry_span().to(container.extent(index).trail));
        let others = siblings.iter().filter(|other| other.side == Side::Above && other.span != span);
        let rows = entries.chain(others.map(|other| other.span));
        let neighbour = match direction {
            Direction::Up => rows.filter(|row| row.start < span.start).max_by_key(|row| row.start),
            Direction::Down => rows.filter(|row| row.end >= span.end).min_by_key(|row| row.end),
        };
        let (neighbour, text) =
            (neighbour.ok_or(Refusal::at_the_end(direction))?, &document.text[span.range()]);
        self.remove(span);
        if direction == Direction::Up {
            self.put_above(neighbour.start, text);
            Ok(document.comments_before(neighbour.start) + 1)
        } else {
            self.put_below(neighbour, text);
            Ok(document.comments_before(neighbour.end))
        }
    }
}
