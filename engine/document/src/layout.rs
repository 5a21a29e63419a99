//! How a container's entries, commas and comments lie in the text.

use bxp_values::diagnostic::Span;

use super::{Document, Node};

/// An object or an array; or the whole text, whose one child is the root.
#[derive(Clone, Copy)]
pub struct Container<'a> {
    pub document: &'a Document,
    pub children: &'a [Node],
    /// Between the brackets.
    pub inner: Span,
}

/// An entry with all that belongs to it.
#[derive(Clone, Copy)]
pub struct Extent {
    /// From the comments directly above it to the end of its value, or of a comment before its comma.
    pub body: Span,
    pub comma: Option<Span>,
    /// The comments that end its line, with the spaces before them; else empty, where they would be.
    pub trail: Span,
}

impl Extent {
    pub fn whole(self) -> Span {
        self.body.to(self.trail)
    }

    /// Its comma, if that is on a later line.
    pub fn distant_comma(self) -> Option<Span> {
        self.comma.filter(|comma| comma.start >= self.trail.end)
    }
}

impl<'a> Container<'a> {
    pub fn of(document: &'a Document, node: &'a Node) -> Self {
        Self { document, children: node.children(), inner: Span::new(node.span.start + 1, node.span.end - 1) }
    }

    pub fn outermost(document: &'a Document) -> Self {
        Self {
            document,
            children: std::slice::from_ref(&document.root),
            inner: Span::new(0, document.text.len()),
        }
    }

    /// What lies before the child at `index`, or after the last.
    pub fn gap(&self, index: usize) -> Span {
        Span::new(
            index.checked_sub(1).map_or(self.inner.start, |before| self.children[before].span.end),
            self.children.get(index).map_or(self.inner.end, |child| child.entry_span().start),
        )
    }

    pub fn comma_after(&self, index: usize) -> Option<Span> {
        let gap = self.gap(index + 1);
        let comments = self.document.comments_within(gap).iter().copied();
        let mut start = gap.start;
        comments.chain([Span::new(gap.end, gap.end)]).find_map(|comment| {
            let from = std::mem::replace(&mut start, comment.end);
            self.document.text[from..comment.start].find(',').map(|at| Span::new(from + at, from + at + 1))
        })
    }

    /// The body's end, the comma and the trail of the child at `index`.
    fn ending(&self, index: usize) -> (usize, Option<Span>, Span) {
        let (document, gap, comma) = (self.document, self.gap(index + 1), self.comma_after(index));
        let comments = document.comments_within(gap);
        let (mut body_end, mut trail) = (gap.start, Span::new(gap.start, gap.start));
        if let Some(comma) = comma.filter(|comma| document.on_one_line(gap.start, comma.start)) {
            body_end =
                comments.iter().rfind(|comment| comment.end <= comma.start).map_or(body_end, |last| last.end);
            trail = Span::new(comma.end, comma.end);
        }
        let next_is_on_this_line =
            index + 1 < self.children.len() && document.on_one_line(gap.start, gap.end);
        let end = comma.filter(|comma| comma.start >= trail.start).map_or(gap.end, |distant| distant.start);
        for comment in document.comments_within(Span::new(trail.start, end)) {
            if !next_is_on_this_line && document.on_one_line(trail.end, comment.start) {
                trail.end = comment.end;
            }
        }
        (body_end, comma, trail)
    }

    pub fn extent(&self, index: usize) -> Extent {
        let (document, gap) = (self.document, self.gap(index));
        let free_from = match index.checked_sub(1).map(|before| self.ending(before)) {
            Some((_, comma, trail)) => trail.end.max(comma.map_or(0, |comma| comma.end)),
            None => gap.start,
        };
        let mut start = gap.end;
        for comment in document.comments_within(Span::new(free_from, gap.end)).iter().rev() {
            let is_adjacent = document.lines.line(start) - document.lines.line(comment.end) <= 1;
            let is_on_opening_line = index == 0
                && document.on_one_line(gap.start, comment.start)
                && !document.on_one_line(gap.start, gap.end);
            if !is_adjacent || is_on_opening_line {
                break;
            }
            start = comment.start;
        }
        let (body_end, comma, trail) = self.ending(index);
        Extent { body: Span::new(start, body_end), comma, trail }
    }
}

impl Document {
    pub(super) fn comments_within(&self, span: Span) -> &[Span] {
        let from = &self.comments[self.comments.partition_point(|comment| comment.start < span.start)..];
        &from[..from.partition_point(|comment| comment.start < span.end)]
    }

    pub(super) fn on_one_line(&self, first: usize, second: usize) -> bool {
        self.lines.line(first) == self.lines.line(second)
    }

    /// The white space that begins the line of `offset`.
    pub(super) fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text[self.lines.start(offset)..offset];
        &line[..line.len() - line.trim_start_matches(BLANKS).len()]
    }

    pub(super) fn starts_line(&self, offset: usize) -> bool {
        self.lines.start(offset) + self.indent_at(offset).len() == offset
    }

    /// Where the next line starts, if only white space follows `offset` on its own.
    pub(super) fn line_after(&self, offset: usize) -> Option<usize> {
        let rest = self.text[offset..].trim_start_matches(BLANKS);
        let next = ["\r\n", "\n", "\r"].into_iter().find_map(|end| rest.strip_prefix(end));
        next.or(rest.is_empty().then_some(rest)).map(|next| self.text.len() - next.len())
    }

    /// Whether `span` ends with a `//` comment, which would swallow anything put after it.
    pub(super) fn ends_in_line_comment(&self, span: Span) -> bool {
        let last = self.comments_within(span).last();
        last.is_some_and(|last| last.end == span.end && self.text[last.start..].starts_with("//"))
    }

    /// `span` with the white space that should go when it goes.
    pub(super) fn with_its_space(&self, span: Span) -> Span {
        let (before, after) = (&self.text[..span.start], &self.text[span.end..]);
        let left = before.trim_end_matches(BLANKS).len();
        let right = self.text.len() - after.trim_start_matches(BLANKS).len();
        match (self.starts_line(span.start), self.line_after(span.end)) {
            (true, Some(next)) => {
                let above = self.lines.start(left.saturating_sub(1));
                let is_set_apart = self.line_after(above) == Some(left)
                    && (self.line_after(next).is_some() || after.trim_start().starts_with(['}', ']']));
                Span::new(if is_set_apart { above } else { left }, next)
            }
            (false, _) if left < span.start => Span::new(left, span.end),
            _ => Span::new(span.start, right),
        }
    }
}

const BLANKS: [char; 2] = [' ', '\t'];
