use bxp_values::diagnostic::{Span, closest};
use bxp_values::limits;
use bxp_values::number::NumberError;

use super::lexer::{self, Token, TokenKind};
use super::syntax::{Arithmetic, Call, Comparison, Expr, ExprKind, Logic};
use super::{ErrorKind, ExprError, catalog, stack};

type Parsed = Result<Expr, Box<ExprError>>;

/// The tree, and how deeply it nests.
pub fn parse(source: &str) -> Result<(Expr, usize), ExprError> {
    if source.is_empty() {
        return Ok((Expr { kind: ExprKind::Text(String::new()), span: Span::default() }, 1));
    }
    let mut parser = Parser { source, tokens: lexer::tokens(source), next: 0, depth: 0, deepest: 0 };
    let root = parser.expression().map_err(|error| *error)?;
    match parser.peek().kind {
        TokenKind::End => Ok((root, parser.deepest)),
        _ => Err(*parser.unexpected(ErrorKind::UnexpectedToken, "an operator or the end")),
    }
}

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
    deepest: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token {
        self.tokens[self.next]
    }

    fn text(&self, token: Token) -> &'a str {
        &self.source[token.span.range()]
    }

    fn eat(&mut self, kind: TokenKind) -> Option<Token> {
        let token = Some(self.peek()).filter(|token| token.kind == kind)?;
        self.next += 1;
        Some(token)
    }

    fn eat_one_of<T: Copy>(&mut self, choices: &[(TokenKind, T)]) -> Option<T> {
        choices.iter().find_map(|&(kind, meaning)| self.eat(kind).map(|_| meaning))
    }

    /// The error for the next token. A token that is broken in itself says so instead.
    fn unexpected(&self, kind: ErrorKind, wanted: &str) -> Box<ExprError> {
        let token = self.peek();
        let text = self.text(token);
        let error = |kind, detail: String| ExprError::new(kind, token.span, detail);
        let follows = |kind| self.next > 0 && self.tokens[self.next - 1].kind == kind;
        Box::new(match token.kind {
            TokenKind::Unknown => {
                let error = error(ErrorKind::UnexpectedChar, format!("unexpected character '{text}'"));
                match text {
                    "\"" | "‘" | "’" | "“" | "”" => {
                        error.with_hint("write text in straight single quotes: 'text'")
                    }
                    "." => error.with_hint("write a digit before the point: 0.5"),
                    ";" => error.with_hint("separate arguments with commas"),
                    _ => error,
                }
            }
            TokenKind::UnclosedText => {
                error(ErrorKind::UnexpectedEof, "this text has no closing quote".into())
                    .with_hint(r"end it with ', and write a quote inside it as \' and a backslash as \\")
            }
            TokenKind::UnclosedColumn => {
                error(ErrorKind::UnexpectedEof, "this column name has no closing bracket".into())
                    .with_hint("add ]")
            }
            TokenKind::End => error(kind, format!("the expression ends where {wanted} should follow")),
            _ => {
                let error = error(kind, format!("expected {wanted}, found `{text}`"));
                match token.kind {
                    TokenKind::Equal if follows(TokenKind::Equal) => {
                        error.with_hint("compare with a single =")
                    }
                    TokenKind::Text if follows(TokenKind::Text) => {
                        error.with_hint(r"write a quote inside text as \'")
                    }
                    _ => error,
                }
            }
        })
    }

    fn list(
        &mut self,
        separator: TokenKind,
        item: fn(&mut Self) -> Parsed,
        kind: fn(Vec<Expr>) -> ExprKind,
    ) -> Parsed {
        let mut items = vec![item(self)?];
        while self.eat(separator).is_some() {
            items.push(item(self)?);
        }
        let span = items[0].span.to(items[items.len() - 1].span);
        Ok(if items.len() == 1 { items.remove(0) } else { Expr { kind: kind(items), span } })
    }

    fn arithmetic(
        &mut self,
        operators: &[(TokenKind, Arithmetic)],
        operand: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.eat_one_of(operators) {
            rest.push((operator, operand(self)?));
        }
        Ok(match rest.last() {
            Some((_, last)) => {
                Expr { span: first.span.to(last.span), kind: ExprKind::Arithmetic(first.into(), rest) }
            }
            None => first,
        })
    }

    fn expression(&mut self) -> Parsed {
        if self.depth == limits::EXPRESSION_DEPTH {
            let detail = format!("expression nested too deeply (max {} levels)", limits::EXPRESSION_DEPTH);
            return Err(ExprError::new(ErrorKind::ExpressionTooDeep, self.peek().span, detail).into());
        }
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        let inner = stack::with_room(|| {
            self.list(TokenKind::Or, Self::and, |items| ExprKind::Logic(Logic::Or, items))
        });
        self.depth -= 1;
        inner
    }

    fn and(&mut self) -> Parsed {
        self.list(TokenKind::And, Self::not, |items| ExprKind::Logic(Logic::And, items))
    }

    fn not(&mut self) -> Parsed {
        let start = self.peek().span;
        let count = std::iter::from_fn(|| self.eat(TokenKind::Not)).count();
        let inner = self.comparison()?;
        // An even count leaves the value and its type untouched.
        Ok(if count % 2 == 0 {
            inner
        } else {
            Expr { span: start.to(inner.span), kind: ExprKind::Not(inner.into()) }
        })
    }

    fn comparison(&mut self) -> Parsed {
        let left = self.sum()?;
        let Some(comparison) = self.eat_one_of(&[
            (TokenKind::Equal, Comparison::Equal),
            (TokenKind::NotEqual, Comparison::NotEqual),
            (TokenKind::Less, Comparison::Less),
            (TokenKind::LessOrEqual, Comparison::LessOrEqual),
            (TokenKind::Greater, Comparison::Greater),
            (TokenKind::GreaterOrEqual, Comparison::GreaterOrEqual),
        ]) else {
            return Ok(left);
        };
        let right = self.sum()?;
        Ok(Expr {
            span: left.span.to(right.span),
            kind: ExprKind::Compare(comparison, Box::new([left, right])),
        })
    }

    fn sum(&mut self) -> Parsed {
        self.arithmetic(
            &[(TokenKind::Plus, Arithmetic::Add), (TokenKind::Minus, Arithmetic::Subtract)],
            Self::concat,
        )
    }

    fn concat(&mut self) -> Parsed {
        self.list(TokenKind::Ampersand, Self::product, ExprKind::Concat)
    }

    fn product(&mut self) -> Parsed {
        self.arithmetic(
            &[(TokenKind::Star, Arithmetic::Multiply), (TokenKind::Slash, Arithmetic::Divide)],
            Self::unary,
        )
    }

    fn unary(&mut self) -> Parsed {
        let start = self.peek().span;
        let count = std::iter::from_fn(|| self.eat(TokenKind::Minus)).count();
        if count == 1
            && let Some(digits) = self.eat(TokenKind::Number)
        {
            return number(&format!("-{}", self.text(digits)), start.to(digits.span));
        }
        // An even count still makes a number of the value, so two signs stand for any even count.
        let signs = if count == 0 { 0 } else { 2 - count % 2 };
        let negate =
            |inner: Expr, _| Expr { span: start.to(inner.span), kind: ExprKind::Negate(inner.into()) };
        self.primary().map(|inner| (0..signs).fold(inner, negate))
    }

    fn primary(&mut self) -> Parsed {
        let token = self.peek();
        let text = self.text(token);
        self.next += 1;
        let kind = match token.kind {
            TokenKind::OutputQuote => ExprKind::OutputQuote,
            TokenKind::Text => ExprKind::Text(lexer::unescape(text)),
            TokenKind::Column => ExprKind::Column(text[1..text.len() - 1].to_owned()),
            TokenKind::Variable => ExprKind::Variable(text.to_owned()),
            TokenKind::Number => return number(text, token.span),
            TokenKind::Name => return self.call(token),
            TokenKind::Open => {
                let inner = self.expression()?;
                let close = self
                    .eat(TokenKind::Close)
                    .ok_or_else(|| self.unexpected(ErrorKind::ExpectedRParen, "`)`"))?;
                return Ok(Expr {
                    span: token.span.to(close.span),
                    kind: ExprKind::Parenthesized(inner.into()),
                });
            }
            other => {
                self.next -= 1;
                let is_keyword = matches!(other, TokenKind::And | TokenKind::Or | TokenKind::Not);
                let kind = if is_keyword { ErrorKind::UnexpectedKeyword } else { ErrorKind::UnexpectedToken };
                return Err(self.unexpected(kind, "a value"));
            }
        };
        Ok(Expr { kind, span: token.span })
    }

    fn call(&mut self, name: Token) -> Parsed {
        let spelling = self.text(name);
        if self.eat(TokenKind::Open).is_none() {
            let error =
                ExprError::new(ErrorKind::ExpectedLParen, name.span, format!("`{spelling}` is not a value"));
            let hint =
                format!("write text as '{spelling}', a column as [{spelling}] and a call as {spelling}(…)");
            return Err(error.with_hint(hint).into());
        }
        let builtin = catalog::function(spelling).ok_or_else(|| unknown_function(spelling, name.span))?;
        let mut args = Vec::new();
        let close = loop {
            if let Some(close) = self.eat(TokenKind::Close) {
                break close;
            }
            args.push(self.expression()?);
            if self.eat(TokenKind::Comma).is_none() && self.peek().kind != TokenKind::Close {
                let at_end = self.peek().kind == TokenKind::End;
                let kind = if at_end { ErrorKind::ExpectedRParen } else { ErrorKind::ExpectedComma };
                return Err(self.unexpected(kind, "`,` or `)`"));
            }
        };
        if !builtin.arity.accepts(args.len()) {
            let detail = format!("{} takes {}, not {}", builtin.name, builtin.arity, args.len());
            let error = ExprError::new(ErrorKind::WrongArgCount, name.span, detail);
            return Err(error.with_hint(format!("write {}", builtin.signature)).into());
        }
        Ok(Expr {
            span: name.span.to(close.span),
            kind: ExprKind::Call(Call { builtin, name: name.span, args }),
        })
    }
}

fn number(text: &str, span: Span) -> Parsed {
    let (kind, detail) = match text.parse() {
        Ok(number) => return Ok(Expr { kind: ExprKind::Number(number), span }),
        Err(NumberError::NotANumber) => (ErrorKind::MalformedNumber, "malformed number literal"),
        Err(NumberError::OutOfRange) => (ErrorKind::NumberOutOfRange, "number out of range"),
    };
    Err(ExprError::new(kind, span, format!("{detail}: \"{text}\"")).into())
}

fn unknown_function(name: &str, span: Span) -> ExprError {
    let near = closest(name, catalog::functions().map(|builtin| builtin.name));
    ExprError {
        hint: near.map(|near| format!("did you mean '{near}'?")),
        ..ExprError::new(ErrorKind::UnknownFunction, span, format!("unknown function '{name}'"))
    }
}
