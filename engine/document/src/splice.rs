//! Changes to a document's text that leave every other byte alone.

use bxp_values::diagnostic::Span;

use super::style::{Style, escape};
use super::{Document, Edited, Node, Refusal};

pub struct Splices<'a> {
    pub(super) document: &'a Document,
    pub(super) style: Style<'a>,
    changes: Vec<(Span, String)>,
}

impl<'a> Splices<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, style: Style::of(document), changes: Vec::new() }
    }

    pub(super) fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.changes.push((span, text.into()));
    }

    /// Texts put at one offset keep the order in which they were put.
    pub(super) fn put(&mut self, offset: usize, text: impl Into<String>) {
        self.replace(Span::new(offset, offset), text);
    }

    pub(super) fn remove(&mut self, span: Span) {
        self.replace(self.document.with_its_space(span), "");
    }

    /// A line end, and the indent of the line at `offset`.
    pub(super) fn new_line_like(&self, offset: usize) -> String {
        self.style.new_line(self.document.indent_at(offset))
    }

    /// The same, if that line goes on after `offset`.
    pub(super) fn break_after(&self, offset: usize) -> String {
        if self.document.line_after(offset).is_some() { String::new() } else { self.new_line_like(offset) }
    }

    /// The same, if that line has text before `offset`.
    pub(super) fn break_before(&self, offset: usize) -> String {
        if self.document.starts_line(offset) { String::new() } else { self.new_line_like(offset) }
    }

    /// How `name` is written in place of the key of `entry`.
    pub(super) fn key_like(&self, entry: &Node, object: &Node, name: &str) -> String {
        let style = self.style.among(self.document, object);
        style.quoting(self.document.quote_at(entry.head().start)).key(name)
    }

    pub fn rename(&mut self, entry: &Node, object: &Node, name: &str) {
        self.replace(entry.head(), self.key_like(entry, object, name));
    }

    /// Replaces a span of a string's value.
    pub fn replace_token(&mut self, string: &Node, token: Span, text: &str) {
        let quote = self.document.quote_at(string.span.start).unwrap_or('"');
        self.replace(self.document.token_span(string, token), escape(text, quote));
    }

    /// `path` is where the node concerned now is.
    pub fn finish(mut self, path: Vec<String>) -> Result<Edited, Refusal> {
        let old = self.document.text();
        let (mut text, mut copied) = (String::with_capacity(old.len()), 0);
        self.changes.sort_by_key(|(span, _)| span.start);
        for (span, new) in &self.changes {
            // Neighbouring changes may claim the same white space.
            text.push_str(&old[copied..span.start.max(copied)]);
            text.push_str(new);
            copied = copied.max(span.end);
        }
        text.push_str(&old[copied..]);
        match Document::parse(&text) {
            Err(error) => Err(Refusal::new(format!("the result could not be loaded: {}", error.message))),
            Ok(_) if text == old => Err(Refusal::new("nothing would change")),
            Ok(_) => Ok(Edited { text, path }),
        }
    }
}
