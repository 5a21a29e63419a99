//! The call that the caret is in, found from tokens so that it need not be finished.

use serde::Serialize;

use crate::expression::catalog::{self, Builtin, ParamKind};
use crate::expression::lexer::{self, TokenKind};

pub struct OpenCall {
    pub builtin: &'static Builtin,
    /// The index of the argument at the caret.
    pub argument: usize,
    /// The first argument, if it is a text literal that the caret has passed.
    pub first_literal: Option<String>,
}

/// `before` is the text up to the caret.
pub fn innermost(before: &str) -> Option<OpenCall> {
    let tokens = lexer::tokens(before);
    // For each open parenthesis, its token's index and the commas since.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match (token.kind, open.last_mut()) {
            (TokenKind::Open, _) => open.push((index, 0)),
            (TokenKind::Close, _) => _ = open.pop(),
            (TokenKind::Comma, Some((_, commas))) => *commas += 1,
            _ => {}
        }
    }
    open.into_iter().rev().find_map(|(index, argument)| {
        let builtin = catalog::function(&before[tokens[index.checked_sub(1)?].span.range()])?;
        let first_literal = match tokens[index + 1..] {
            [first, next, ..] if (first.kind, next.kind) == (TokenKind::Text, TokenKind::Comma) => {
                Some(lexer::unescape(&before[first.span.range()]))
            }
            _ => None,
        };
        Some(OpenCall { builtin, argument, first_literal })
    })
}

impl OpenCall {
    /// The index of the parameter at the caret. A table's name is taken as left out unless it is a literal.
    pub fn parameter(&self) -> usize {
        let skips_table = matches!(self.builtin.params, [(_, ParamKind::TableName), ..])
            && self.first_literal.is_none()
            && self.argument > 0;
        (self.argument + usize::from(skips_table)).min(self.builtin.params.len().saturating_sub(1))
    }

    pub fn kind(&self) -> ParamKind {
        match self.builtin.params.get(self.parameter()) {
            Some((_, ParamKind::MapName)) if self.argument > 1 => ParamKind::Text,
            Some((_, kind)) => *kind,
            None => ParamKind::Any,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Signature {
    pub name: &'static str,
    pub signature: &'static str,
    pub summary: &'static str,
    /// The index of the argument at the caret.
    pub argument: usize,
    /// That argument's name, if the function takes any.
    pub parameter: Option<&'static str>,
}

/// Help on the innermost call around `caret`, which is a byte offset.
pub fn signature(source: &str, caret: usize) -> Option<Signature> {
    let call = innermost(&source[..source.floor_char_boundary(caret)])?;
    let Builtin { name, signature, summary, params, .. } = *call.builtin;
    let parameter = params.get(call.parameter()).map(|(name, _)| *name);
    Some(Signature { name, signature, summary, argument: call.argument, parameter })
}
