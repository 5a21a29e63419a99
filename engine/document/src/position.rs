//! From paths and tokens to lines and columns.

use bxp_values::diagnostic::{Diagnostic, Position, Span};

use super::{Document, Node};

/// Where each line starts. LF, CRLF and CR end lines.
#[derive(Clone, Debug)]
pub struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
        let starts = ends.filter(|&at| !text[at..].starts_with("\r\n")).map(|at| at + 1);
        let first = text.len() - text.strip_prefix('\u{FEFF}').unwrap_or(text).len();
        Self([first].into_iter().chain(starts).collect())
    }

    /// From 1.
    pub fn line(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset).max(1)
    }

    pub fn start(&self, offset: usize) -> usize {
        self.0[self.line(offset) - 1].min(offset)
    }

    pub fn position(&self, text: &str, span: Span) -> Position {
        let before = text.get(self.start(span.start)..span.start).unwrap_or_default();
        Position { span, line: self.line(span.start), column: before.chars().count() + 1 }
    }
}

/// Where a finding is in the config. One that was made during a run has only a path.
pub fn position_of(finding: &Diagnostic, document: Option<&Document>) -> Option<Position> {
    let document = document.filter(|_| !finding.path.is_empty());
    finding.position.or_else(|| Some(document?.locate(&finding.path, finding.token)))
}

impl Document {
    pub fn position(&self, span: Span) -> Position {
        self.lines.position(&self.text, span)
    }

    /// The place of a token within the string at `path`; else of that value; else of the nearest node above.
    pub fn locate<S: AsRef<str>>(&self, path: &[S], token: Option<Span>) -> Position {
        let mut node = &self.root;
        for segment in path {
            match node.get(segment.as_ref()) {
                Some(child) => node = child,
                None => return self.position(node.head()),
            }
        }
        self.position(match token {
            Some(token) if node.as_str().is_some() => self.token_span(node, token),
            _ if node.is_object() || node.is_array() => node.head(),
            _ => node.span,
        })
    }

    /// Gives a position to a finding that has only a path.
    pub fn place(&self, diagnostic: &mut Diagnostic) {
        if diagnostic.position.is_none() && !diagnostic.path.is_empty() {
            diagnostic.position = Some(self.locate(&diagnostic.path, diagnostic.token));
        }
    }

    /// Where a span of a string's value is in the text, in which escapes take more room.
    pub fn token_span(&self, string: &Node, token: Span) -> Span {
        let start = string.span.start + 1;
        let written = &self.text[start..string.span.end - 1];
        let end = written_offset(written, token.end, false);
        Span::new(start + written_offset(written, token.start, true).min(end), start + end)
    }
}

impl Node {
    /// What to point at for the node as a whole: its key, or else how it begins.
    pub fn head(&self) -> Span {
        match &self.key {
            Some(key) => key.span,
            None if self.is_object() || self.is_array() => Span::new(self.span.start, self.span.start + 1),
            None => self.span,
        }
    }
}

/// A backslash and a line end stand for nothing, so a token starts after them and ends before them.
fn written_offset(written: &str, offset: usize, is_start: bool) -> usize {
    let (mut at, mut meant) = (0, 0);
    while at < written.len() {
        let (taken, given) = first_character(&written[at..]);
        if meant >= offset && !(is_start && given == 0) {
            break;
        }
        at += taken;
        meant += given;
    }
    at
}

/// The bytes that the first character of a well-formed string takes as written, and in the value.
fn first_character(written: &str) -> (usize, usize) {
    let coded = |digits: usize| {
        let code = written.get(2..2 + digits).and_then(|hex| u32::from_str_radix(hex, 16).ok());
        // What is no character is the first half of a surrogate pair.
        code.and_then(char::from_u32).map_or((12, 4), |character| (2 + digits, character.len_utf8()))
    };
    let mut characters = written.chars();
    match (characters.next(), characters.next()) {
        (Some('\\'), Some('u')) => coded(4),
        (Some('\\'), Some('x')) => coded(2),
        (Some('\\'), Some('\r')) if characters.next() == Some('\n') => (3, 0),
        (Some('\\'), Some(end @ ('\r' | '\n' | '\u{2028}' | '\u{2029}'))) => (1 + end.len_utf8(), 0),
        (Some('\\'), Some(escaped)) => (1 + escaped.len_utf8(), escaped.len_utf8()),
        _ => (written.ceil_char_boundary(1), written.ceil_char_boundary(1)),
    }
}
