//! Which bracket lacks its partner. The parser only finds that one does, at the end; the indentation tells which.

use bxp_values::diagnostic::Span;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::position::LineIndex;

pub(super) struct Unclosed {
    pub opening: Span,
    pub closing: char,
    /// The start of the first token that is indented as if the bracket had been closed.
    pub before: usize,
}

/// Each bracket that is still open at a line which is indented no further than its own.
pub(super) fn suspects(text: &str, lines: &LineIndex) -> Vec<Unclosed> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut open, mut found) = (Vec::<(Span, char, usize)>::new(), Vec::<Unclosed>::new());
    let (mut line, mut indent) = (0, 0);
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            continue;
        }
        let (start, closes) =
            (scanner.token_start(), matches!(token, Token::CloseBrace | Token::CloseBracket));
        if std::mem::replace(&mut line, lines.line(start)) != line {
            indent = start - lines.start(start);
            if let Some(&(opening, closing, own_indent)) = open.last()
                && indent + usize::from(closes) <= own_indent
                && found.last().is_none_or(|last| last.opening != opening)
            {
                found.push(Unclosed { opening, closing, before: start });
            }
        }
        match token {
            Token::OpenBrace => open.push((Span::new(start, start + 1), '}', indent)),
            Token::OpenBracket => open.push((Span::new(start, start + 1), ']', indent)),
            _ if closes => _ = open.pop(),
            _ => {}
        }
    }
    found
}
