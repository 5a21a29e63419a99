use bxp_values::diagnostic::{Code, Diagnostic, Span};
use bxp_values::limits;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{
    CollectOptions, CommentCollectionStrategy, ParseOptions, ParseResult, ParseStringErrorKind, ast,
};

use super::position::LineIndex;
use super::unclosed::{Unclosed, suspects};
use super::{Key, Node, Value};

type Parsed<T> = Result<T, (Span, Box<Diagnostic>)>;

/// The tree, and the comments in order.
pub fn parse(text: &str) -> Parsed<(Node, Vec<Span>)> {
    if text.len() > limits::CONFIG_BYTES {
        let message = format!("the config is larger than {} MiB", limits::CONFIG_BYTES >> 20);
        return Err(refusal(Span::default(), message, "move long maps to CSV files"));
    }
    let parsed = to_ast(text).map_err(|error| unclosed(text).unwrap_or_else(|| explain(text, &error)))?;
    let root = parsed.value.ok_or_else(|| {
        refusal(Span::default(), "the config is empty", "start with { conversion_templates: { … } }")
    })?;
    let comments = parsed.comments.iter().flat_map(|map| map.all_comments());
    Ok((node(None, root, 0)?, comments.map(|comment| span(comment.range())).collect()))
}

fn to_ast(text: &str) -> Result<ParseResult<'_>, ParseError> {
    let collect = CollectOptions { comments: CommentCollectionStrategy::Separate, tokens: false };
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    jsonc_parser::parse_to_ast(text, &collect, &options)
}

/// The bracket whose closing, where the indentation calls for it, would mend the text.
fn unclosed(text: &str) -> Option<(Span, Box<Diagnostic>)> {
    const MOST_TRIED: usize = 4;
    let lines = LineIndex::new(text);
    let mends = |Unclosed { closing, before, .. }: &Unclosed| {
        to_ast(&format!("{}{closing},{}", &text[..*before], &text[*before..])).is_ok()
    };
    let Unclosed { opening, closing, before } =
        suspects(text, &lines).into_iter().take(MOST_TRIED).find(mends)?;
    let hint = format!("add the closing {closing} before line {}", lines.line(before));
    Some(refusal(opening, format!("this {} is not closed", &text[opening.range()]), &hint))
}

fn node(key: Option<Key>, value: ast::Value<'_>, depth: usize) -> Parsed<Node> {
    let whole = span(value.range());
    if depth > limits::CONFIG_DEPTH {
        return Err(too_deep(Span::new(whole.start, whole.start)));
    }
    let value = match value {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(literal) => Value::Boolean(literal.value),
        ast::Value::NumberLit(literal) => Value::Number(literal.value.to_owned()),
        ast::Value::StringLit(literal) => Value::Text(literal.value.into_owned()),
        ast::Value::Array(array) => Value::Array(
            array
                .elements
                .into_iter()
                .map(|element| node(None, element, depth + 1))
                .collect::<Parsed<_>>()?,
        ),
        ast::Value::Object(object) => {
            let entries = object.properties.into_iter().map(|property| {
                let key = Key { span: span(property.name.range()), name: property.name.into_string() };
                node(Some(key), property.value, depth + 1)
            });
            Value::Object(entries.collect::<Parsed<_>>()?)
        }
    };
    Ok(Node { key, span: whole, value })
}

fn span(range: Range) -> Span {
    Span::new(range.start, range.end)
}

fn refusal(span: Span, message: impl Into<String>, hint: &str) -> (Span, Box<Diagnostic>) {
    (span, Diagnostic::error(Code::Json5ParseError, message).with_hint(hint).into())
}

fn too_deep(span: Span) -> (Span, Box<Diagnostic>) {
    let message = format!("values are nested more than {} levels deep", limits::CONFIG_DEPTH);
    refusal(span, message, "look for brackets that are not closed")
}

fn explain(text: &str, error: &ParseError) -> (Span, Box<Diagnostic>) {
    use {ParseErrorKind as Kind, ParseStringErrorKind as InString};
    let range = error.range();
    let start = text.floor_char_boundary(range.start);
    let end = text.ceil_char_boundary(range.end).max(start);
    let span = Span::new(start, text[start..end].find(['\r', '\n']).map_or(end, |length| start + length));
    let hint = match error.kind() {
        Kind::NestingDepthExceeded => return too_deep(span),
        Kind::String(InString::UnexpectedControlCharacter) if text[start..].starts_with(['\r', '\n']) => {
            return refusal(span, "this string is not closed on its line", "add the closing quote");
        }
        Kind::String(InString::UnexpectedControlCharacter) => r"write it as an escape, such as \u001f",
        Kind::String(InString::UnterminatedStringLiteral) => "add the closing quote",
        Kind::String(_) => r"write a backslash as \\",
        Kind::ExpectedComma => r#"put a comma between entries, and write a quote inside a string as \""#,
        Kind::UnterminatedObject => "add the closing }",
        Kind::UnterminatedArray => "add the closing ]",
        Kind::UnterminatedCommentBlock => "end the comment with */",
        Kind::MultipleRootJsonValues => "look for a } that comes too early",
        Kind::UnexpectedWord => "put text in quotes",
        Kind::ExpectedColonAfterObjectKey | Kind::UnexpectedToken => {
            "write `key: value`, with straight quotes around text and around a key that is not a plain word"
        }
        _ => "check the brackets, commas and quotes here",
    };
    let mut message = error.kind().to_string();
    if let Some(initial) = message.get_mut(..1) {
        initial.make_ascii_lowercase();
    }
    refusal(span, message, hint)
}
