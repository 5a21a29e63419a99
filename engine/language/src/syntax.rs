//! The parsed form of an expression.

use bxp_values::diagnostic::Span;
use bxp_values::number::Decimal;

use super::catalog::{Builtin, ParamKind};
use super::{ExprError, lint, parser};

/// An expression that is well formed in every branch.
#[derive(Debug)]
pub struct Expression {
    pub source: String,
    pub root: Expr,
    /// How deeply it nests, from 1.
    pub depth: usize,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// Runs of operators of one level are flat, so that a long sum does not make a deep tree.
#[derive(Debug)]
pub enum ExprKind {
    Text(String),
    OutputQuote,
    Number(Decimal),
    Column(String),
    /// With its `$`.
    Variable(String),
    Call(Call),
    Parenthesized(Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Concat(Vec<Expr>),
    Compare(Comparison, Box<[Expr; 2]>),
    Logic(Logic, Vec<Expr>),
}

#[derive(Debug)]
pub struct Call {
    pub builtin: &'static Builtin,
    pub name: Span,
    pub args: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
}

impl Expression {
    /// Stops at the first mistake. For help with half-typed text, use the lexer's tokens.
    pub fn parse(source: &str) -> Result<Self, ExprError> {
        let (root, depth) = parser::parse(source)?;
        let expression = Self { source: source.to_owned(), root, depth };
        lint::refusal(&expression).map_or(Ok(expression), Err)
    }

    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        self.root.parts()
    }

    /// The columns that it names as `[Name]`.
    pub fn columns(&self) -> impl Iterator<Item = (&str, Span)> {
        self.parts().filter_map(|part| match &part.kind {
            ExprKind::Column(name) => Some((name.as_str(), part.span)),
            _ => None,
        })
    }

    pub fn variables(&self) -> impl Iterator<Item = (&str, Span)> {
        self.parts().filter_map(|part| match &part.kind {
            ExprKind::Variable(name) => Some((name.as_str(), part.span)),
            _ => None,
        })
    }

    pub fn calls(&self) -> impl Iterator<Item = (&Call, Span)> {
        self.parts().filter_map(|part| match &part.kind {
            ExprKind::Call(call) => Some((call, part.span)),
            _ => None,
        })
    }

    /// Whether any part of it reads a value as a number.
    pub fn calculates(&self) -> bool {
        self.parts().any(|part| match &part.kind {
            ExprKind::Negate(_) | ExprKind::Arithmetic(..) => true,
            ExprKind::Call(call) => call.argument_for(ParamKind::Number).is_some(),
            _ => false,
        })
    }
}

impl Call {
    /// Its first argument of that kind.
    pub fn argument_for(&self, kind: ParamKind) -> Option<&Expr> {
        let index =
            (0..self.args.len()).find(|&index| self.builtin.param_kind(index, self.args.len()) == kind);
        index.map(|index| &self.args[index])
    }

    /// The same, if it is a lone text literal.
    pub fn literal_for(&self, kind: ParamKind) -> Option<(&str, Span)> {
        self.argument_for(kind).and_then(|argument| Some((argument.literal()?, argument.span)))
    }
}

impl Expr {
    /// Itself and every part, outer ones first and then from left to right.
    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let part = pending.pop()?;
            match &part.kind {
                ExprKind::Call(Call { args: list, .. })
                | ExprKind::Concat(list)
                | ExprKind::Logic(_, list) => {
                    pending.extend(list.iter().rev());
                }
                ExprKind::Parenthesized(inner) | ExprKind::Negate(inner) | ExprKind::Not(inner) => {
                    pending.push(inner)
                }
                ExprKind::Arithmetic(first, rest) => {
                    pending.extend(rest.iter().rev().map(|(_, operand)| operand).chain([&**first]));
                }
                ExprKind::Compare(_, sides) => pending.extend(sides.iter().rev()),
                _ => {}
            }
            Some(part)
        })
    }

    /// Its value, if it is a lone text literal.
    pub fn literal(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Text(text) => Some(text),
            _ => None,
        }
    }
}
