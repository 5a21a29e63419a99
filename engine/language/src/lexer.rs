//! Splits any text into tokens, so that half-typed expressions still get colours and completion.

use bxp_values::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// `'''`
    OutputQuote,
    Text,
    UnclosedText,
    Column,
    UnclosedColumn,
    Number,
    Variable,
    Name,
    And,
    Or,
    Not,
    Open,
    Close,
    Comma,
    Plus,
    Minus,
    Star,
    Slash,
    Ampersand,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// A character that starts no token.
    Unknown,
    /// Empty, after the last token.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

/// All the tokens of `source`, ending in [`TokenKind::End`].
pub fn tokens(source: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = 0;
    loop {
        let rest = source[at..].trim_start_matches([' ', '\t', '\r', '\n']);
        let start = source.len() - rest.len();
        let (kind, length) = first_token(rest);
        at = start + length;
        tokens.push(Token { kind, span: Span::new(start, at) });
        if kind == TokenKind::End {
            return tokens;
        }
    }
}

fn first_token(text: &str) -> (TokenKind, usize) {
    use TokenKind::*;
    let run = |from: usize, part: fn(char) -> bool| {
        text[from..].find(|c| !part(c)).map_or(text.len(), |n| from + n)
    };
    match text.as_bytes() {
        [] => (End, 0),
        [b'\'', b'\'', b'\'', ..] => (OutputQuote, 3),
        [b'\'', ..] => text_length(text).map_or((UnclosedText, text.len()), |length| (Text, length)),
        [b'[', ..] => text.find(']').map_or((UnclosedColumn, text.len()), |end| (Column, end + 1)),
        [b'0'..=b'9', ..] => (Number, run(0, |c| c.is_ascii_digit() || c == '.')),
        [b'$', ..] => (Variable, run(1, |c| c.is_alphanumeric() || c == '_' || c == '$')),
        [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..] => {
            let length = run(0, |c| c.is_ascii_alphanumeric() || c == '_');
            let keyword = [("AND", And), ("OR", Or), ("NOT", Not)]
                .into_iter()
                .find(|(word, _)| word.eq_ignore_ascii_case(&text[..length]));
            (keyword.map_or(Name, |(_, kind)| kind), length)
        }
        [b'!', b'=', ..] | [b'<', b'>', ..] => (NotEqual, 2),
        [b'<', b'=', ..] => (LessOrEqual, 2),
        [b'>', b'=', ..] => (GreaterOrEqual, 2),
        [b'<', ..] => (Less, 1),
        [b'>', ..] => (Greater, 1),
        [b'=', ..] => (Equal, 1),
        [b'(', ..] => (Open, 1),
        [b')', ..] => (Close, 1),
        [b',', ..] => (Comma, 1),
        [b'+', ..] => (Plus, 1),
        [b'-', ..] => (Minus, 1),
        [b'*', ..] => (Star, 1),
        [b'/', ..] => (Slash, 1),
        [b'&', ..] => (Ampersand, 1),
        _ => (Unknown, text.ceil_char_boundary(1)),
    }
}

fn text_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (at, b'\'') => return Some(at + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

/// The value of a [`TokenKind::Text`] token. A backslash escapes only a quote or another backslash.
pub fn unescape(token: &str) -> String {
    let mut value = String::with_capacity(token.len());
    let mut characters = token[1..token.len() - 1].chars().peekable();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|&next| character == '\\' && matches!(next, '\'' | '\\'));
        value.push(escaped.unwrap_or(character));
    }
    value
}

/// The text literal whose value is `text`.
pub fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}
