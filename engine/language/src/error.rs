use bxp_values::diagnostic::{ErrorKind, Span};
use schemars::JsonSchema;
use serde::Serialize;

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

/// What went wrong on one record. It lives in the arena of that record's chunk.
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

/// What an expression gives on one record.
pub type Evaluated<'a, T> = Result<T, &'a Failure<'a>>;
