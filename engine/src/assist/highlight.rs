use serde::Serialize;

use crate::diagnostic::Span;
use crate::expression::lexer::{self, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Highlight {
    pub span: Span,
    pub class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Class {
    Function,
    Keyword,
    Column,
    Variable,
    Text,
    Number,
    Operator,
    Punctuation,
    Invalid,
}

impl From<Class> for &str {
    fn from(class: Class) -> Self {
        class.name()
    }
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Keyword => "keyword",
            Self::Column => "column",
            Self::Variable => "variable",
            Self::Text => "text",
            Self::Number => "number",
            Self::Operator => "operator",
            Self::Punctuation => "punctuation",
            Self::Invalid => "invalid",
        }
    }
}

/// The tokens of any text, in order. Only white space lies between them.
pub fn highlight(source: &str) -> Vec<Highlight> {
    use TokenKind::*;
    let highlights = lexer::tokens(source).into_iter().filter_map(|token| {
        let class = match token.kind {
            End => return None,
            Name => Class::Function,
            And | Or | Not => Class::Keyword,
            Column | UnclosedColumn => Class::Column,
            Variable => Class::Variable,
            Text | UnclosedText | OutputQuote => Class::Text,
            Number => Class::Number,
            Open | Close | Comma => Class::Punctuation,
            Unknown => Class::Invalid,
            _ => Class::Operator,
        };
        Some(Highlight { span: token.span, class })
    });
    highlights.collect()
}
