//! Findings as data. The terminal, the page and MCP each render the same ones.

mod code;
mod remedy;

use std::fmt;
use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::code::{Code, ErrorKind};
pub use self::remedy::Remedy;

/// A range of bytes in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub const fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }

    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub const fn len(self) -> usize {
        self.end - self.start
    }

    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// Ordered from the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Exit 1: the output concerned is not written.
    Error,
    /// Exit 2.
    Warning,
    /// Leaves the exit code alone.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

/// A place in the config's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Position {
    pub span: Span,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
}

/// The lines of an input that a finding is about. Repeats are folded into a count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Lines {
    /// The first few, from 1.
    pub first: Vec<u64>,
    pub count: u64,
}

impl Lines {
    const KEPT: usize = 5;

    pub fn push(&mut self, line: u64) {
        self.count += 1;
        self.list(line);
    }

    /// Adds lines that come later in the file.
    pub fn append(&mut self, later: &Self) {
        self.count += later.count;
        later.first.iter().for_each(|&line| self.list(line));
    }

    /// JSON records may share a line.
    fn list(&mut self, line: u64) {
        if self.first.len() < Self::KEPT && self.first.last() != Some(&line) {
            self.first.push(line);
        }
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed: Vec<_> = self.first.iter().map(u64::to_string).collect();
        write!(f, "line{} {}", if listed.len() == 1 { "" } else { "s" }, listed.join(", "))?;
        match self.count - self.first.len() as u64 {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Stable and dotted, such as `config.unknown_key` or `expr.UnknownFunction`.
    pub code: Code,
    /// The cause, without the place.
    pub message: String,
    /// The way out.
    pub hint: Option<String>,
    /// The way out as data, where it is one that a program can offer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Remedy>,
    /// The config node concerned, from the root. Empty for the whole config.
    pub path: Vec<String>,
    /// The token, within the expression at `path`.
    pub token: Option<Span>,
    pub position: Option<Position>,
    /// The input or output file concerned.
    pub file: Option<String>,
    pub lines: Lines,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        Self {
            severity,
            code,
            message: message.into(),
            hint: None,
            remedy: None,
            path: Vec::new(),
            token: None,
            position: None,
            file: None,
            lines: Lines::default(),
        }
    }

    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub fn note(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// A hint that it has stays, as the more exact wording for a config.
    pub fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.hint.get_or_insert_with(|| remedy.as_key().to_owned());
        self.remedy = Some(remedy);
        self
    }

    /// Puts its remedy into a program's own words, where that has any.
    pub fn word_remedy(&mut self, wording: fn(Remedy) -> Option<&'static str>) {
        if let Some(hint) = self.remedy.and_then(wording) {
            self.hint = Some(hint.to_owned());
        }
    }

    pub fn at_path<S: ToString>(mut self, path: impl IntoIterator<Item = S>) -> Self {
        self.path = path.into_iter().map(|segment| segment.to_string()).collect();
        self
    }

    pub fn at_token(mut self, token: Span) -> Self {
        self.token = Some(token);
        self
    }

    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.file = Some(file.into());
        self
    }

    pub fn on_line(mut self, line: u64) -> Self {
        self.lines.push(line);
        self
    }

    /// Whether rows of an export are missing from the result because of it.
    pub fn leaves_rows_out(&self) -> bool {
        use Code::*;
        let is_refusal = matches!(
            self.code,
            ActivityFailed | ActivityIncomplete | ActivityTooLarge | ActivityUnreadable | ActivityWrongSign
        );
        self.severity != Severity::Note
            && (is_refusal || matches!(self.code, RowsUnmatched | LibraryUnknownFile | BookExportMissing))
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The cause and the way out, and then its `position` in the config called `name`.
    pub fn one_line(&self, name: &str, position: Option<Position>) -> String {
        match position {
            Some(Position { line, column, .. }) => format!("{self} [{name}:{line}:{column}]"),
            None => self.to_string(),
        }
    }

    /// The message behind the file and lines that it is about.
    pub fn headline(&self) -> String {
        match (&self.file, self.lines.count) {
            (None, 0) => self.message.clone(),
            (None, _) => format!("{}: {}", self.lines, self.message),
            (Some(file), 0) => format!("'{file}': {}", self.message),
            (Some(file), _) => format!("'{file}', {}: {}", self.lines, self.message),
        }
    }
}

/// One line: severity, place, cause and the way out.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.severity, self.headline())?;
        self.hint.iter().try_for_each(|hint| write!(f, " ({hint})"))
    }
}

pub fn count<'a>(findings: impl IntoIterator<Item = &'a Diagnostic>, severity: Severity) -> usize {
    findings.into_iter().filter(|finding| finding.severity == severity).count()
}

/// 1 after an error, else 2 after a warning, else 0.
pub fn exit_code<'a>(findings: impl IntoIterator<Item = &'a Diagnostic>) -> u8 {
    match findings.into_iter().map(|finding| finding.severity).min() {
        Some(Severity::Error) => 1,
        Some(Severity::Warning) => 2,
        _ => 0,
    }
}

/// The result of work that stops at its first error.
pub type Fallible<T> = Result<T, Box<Diagnostic>>;

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let length = name.chars().count();
    let allowed = if length < 6 { 1 } else { 2 };
    candidates
        .into_iter()
        .filter(|candidate| length <= 256 && candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Users' text as a message shows it: quoted, on one line and cut short.
pub fn quoted(text: &str) -> impl fmt::Display {
    const SHOWN: usize = 120;
    fmt::from_fn(move |f| {
        f.write_str("\"")?;
        // A template that tries several date formats quotes a cell on most rows.
        if text.len() <= SHOWN && !text.contains(char::is_control) {
            return f.write_str(text).and_then(|()| f.write_str("\""));
        }
        for character in text.chars().take(SHOWN) {
            if character.is_control() {
                write!(f, "{}", character.escape_default())?;
            } else {
                write!(f, "{character}")?;
            }
        }
        f.write_str(if text.chars().nth(SHOWN).is_some() { "…\"" } else { "\"" })
    })
}
