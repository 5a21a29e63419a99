use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostic::Span;

/// The name of what went wrong. Agents and scripts match on these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub enum ErrorKind {
    UnexpectedChar,
    UnexpectedToken,
    UnexpectedKeyword,
    UnexpectedEof,
    ExpectedLParen,
    ExpectedRParen,
    ExpectedComma,
    MalformedNumber,
    ExpressionTooDeep,
    UnknownFunction,
    WrongArgCount,
    BadRegexPattern,
    BadDateUnit,
    /// An argument that is none of the words that the function offers.
    BadChoice,
    UnknownZone,
    LookupRequiresName,
    LookupUnknownPrePass,
    MapUnknownName,
    TooManyTokens,
    TextTooLong,
    SplitPartBadIndex,
    DateFormatBadToken,
    ConcatPrecedence,
    NotANumber,
    NumberOutOfRange,
    NumberOverflow,
    InvalidDate,
    StringComparisonUnsupported,
    /// A division by zero, or an argument for which a function has no result.
    NoResult,
}

impl ErrorKind {
    /// Whether the row is at fault, and not the expression. `IFERROR` catches these.
    pub fn is_data(self) -> bool {
        use ErrorKind::*;
        matches!(
            self,
            NotANumber
                | NumberOutOfRange
                | NumberOverflow
                | InvalidDate
                | StringComparisonUnsupported
                | NoResult
        )
    }
}

impl std::fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, f)
    }
}

/// A mistake in an expression, or a [`Failure`] that is kept beyond its record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct ExprError {
    pub kind: ErrorKind,
    pub detail: String,
    /// Empty when there is no token to point at.
    pub span: Span,
    pub hint: Option<String>,
}

impl ExprError {
    pub fn new(kind: ErrorKind, span: Span, detail: impl Into<String>) -> Self {
        Self { kind, detail: detail.into(), span, hint: None }
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

/// What went wrong on one record. It lives in that record's arena.
#[derive(Clone, Copy, Debug)]
pub struct Failure<'a> {
    pub kind: ErrorKind,
    pub detail: &'a str,
    /// Empty until the node that it came through adds its own.
    pub span: Span,
}

impl From<&Failure<'_>> for ExprError {
    fn from(failure: &Failure<'_>) -> Self {
        Self::new(failure.kind, failure.span, failure.detail)
    }
}

pub type Outcome<'a, T> = Result<T, &'a Failure<'a>>;
