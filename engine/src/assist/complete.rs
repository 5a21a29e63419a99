use indexmap::IndexSet;
use serde::Serialize;

use super::Context;
use super::call::{self, OpenCall};
use crate::config::{DEFAULT_PRE_PASS, KIND, Names, Place, template_node};
use crate::date::zone;
use crate::diagnostic::Span;
use crate::expression::ColumnType;
use crate::expression::catalog::{self, Builtin, ParamKind};
use crate::expression::grammar::KEYWORDS;
use crate::expression::lexer::{self, Token, TokenKind};

const USUAL_DATE_FORMATS: [&str; 8] = [
    "YYYY-MM-DD",
    "YYYY-MM-DD hh:mm:ss",
    "YYYY-MM-DD[T]hh:mm:ss",
    "DD.MM.YYYY",
    "DD.MM.YYYY hh:mm:ss",
    "DD/MM/YYYY",
    "MM/DD/YYYY",
    "YYYYMMDD",
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Completions {
    /// What the chosen one takes the place of.
    pub replace: Span,
    /// Those that fit what is typed, best first.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completion {
    pub kind: CompletionKind,
    pub label: String,
    /// Plain text, with its quotes or brackets.
    pub insert: String,
    /// For a function, a fuller call with `${placeholders}`.
    pub snippet: Option<String>,
    /// For a function, its signature. For a column, its type.
    pub detail: &'static str,
    pub description: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CompletionKind {
    Function,
    Keyword,
    Column,
    Variable,
    Map,
    PrePass,
    Field,
    /// A zone, a date format or one of a function's fixed words.
    Value,
}

impl Completion {
    fn new(kind: CompletionKind, label: &str, insert: String) -> Self {
        Self { kind, label: label.to_owned(), insert, snippet: None, detail: "", description: "" }
    }
}

impl Context<'_> {
    /// What can be written at `caret`, which is a byte offset.
    pub fn complete(&self, source: &str, caret: usize) -> Completions {
        let caret = source.floor_char_boundary(caret);
        let (before, names) = (&source[..caret], self.names());
        let tokens = lexer::tokens(before);
        let last = tokens.iter().rev().nth(1).copied();
        let literals = || match call::innermost(before) {
            _ if tests_kind(before, &tokens) => quoted(CompletionKind::Value, &names.kinds),
            call => call.map(|call| literals(&call, &names)).unwrap_or_default(),
        };
        let Some(word) = last.filter(|last| last.span.end == caret && can_go_on(last.kind)) else {
            let items = match last.map(|last| last.kind).is_some_and(ends_operand) {
                // A word would run into the operand.
                true if last.is_some_and(|last| last.span.end == caret) => Vec::new(),
                true => keywords().filter(|keyword| keyword.label != "NOT").collect(),
                false => {
                    let negation = keywords().filter(|keyword| keyword.label == "NOT");
                    (literals().into_iter().chain(self.columns(&names)).chain(self.variables(&names)))
                        .chain(functions(&names, true).chain(negation))
                        .collect()
                }
            };
            return Completions { replace: Span::new(caret, caret), items };
        };
        let (typed, end) = (&before[word.span.range()], word_end(source, word));
        let items = match word.kind {
            TokenKind::UnclosedColumn => holding(&typed[1..], self.columns(&names)),
            TokenKind::UnclosedText => holding(&typed[1..], literals()),
            TokenKind::Variable => holding(&typed[1..], self.variables(&names)),
            _ => {
                let needs_arguments = !source[end..].trim_start().starts_with('(');
                let (words, typed) =
                    (keywords().chain(functions(&names, needs_arguments)), typed.to_uppercase());
                let follows_operand =
                    tokens.iter().rev().nth(2).is_some_and(|token| ends_operand(token.kind));
                words
                    .filter(|word| word.label.starts_with(&typed))
                    .filter(|word| follows_operand == matches!(word.label.as_str(), "AND" | "OR"))
                    .collect()
            }
        };
        Completions { replace: Span::new(word.span.start, end), items }
    }

    fn columns(&self, names: &Names<'_>) -> Vec<Completion> {
        let all: IndexSet<_> =
            names.aliases.iter().copied().chain(self.headers.iter().map(String::as_str)).collect();
        (all.into_iter().filter(|name| !name.is_empty() && !name.contains(']')))
            .map(|name| Completion {
                detail: self.column_type(name).map_or("", ColumnType::name),
                ..Completion::new(CompletionKind::Column, name, format!("[{name}]"))
            })
            .collect()
    }

    fn column_type(&self, name: &str) -> Option<ColumnType> {
        let template = template_node(self.document?.root(), self.path)?;
        ColumnType::from_name(template.get("columns")?.get(name)?.text_of("type")?)
    }

    fn variables(&self, names: &Names<'_>) -> Vec<Completion> {
        let is_own =
            |name: &str| matches!(self.path, [_, _, group, own] if group == "input_schema" && own == name);
        (names.variables.iter())
            .filter(|name| Place::of(self.path) != Place::Layout && is_readable(name) && !is_own(name))
            .map(|name| Completion::new(CompletionKind::Variable, name, name.to_string()))
            .collect()
    }
}

/// Whether an expression can name the variable.
pub fn is_readable(variable: &str) -> bool {
    lexer::tokens(variable)[0] == Token { kind: TokenKind::Variable, span: Span::new(0, variable.len()) }
}

fn can_go_on(kind: TokenKind) -> bool {
    use TokenKind::*;
    matches!(kind, UnclosedColumn | UnclosedText | Variable | Name | And | Or | Not)
}

fn ends_operand(kind: TokenKind) -> bool {
    use TokenKind::*;
    matches!(kind, Text | OutputQuote | Column | Number | Variable | Close)
}

/// Where the word that the caret cuts short ends. A closing mark that belongs to a later word is not taken.
fn word_end(source: &str, word: Token) -> usize {
    let tokens = lexer::tokens(&source[word.span.start..]);
    let end = word.span.start + tokens[0].span.end;
    let is_whole = match tokens[0].kind {
        TokenKind::Column => !source[word.span.end..end].contains('['),
        TokenKind::Text => tokens.iter().all(|token| token.kind != TokenKind::UnclosedText),
        kind => !matches!(kind, TokenKind::UnclosedColumn | TokenKind::UnclosedText),
    };
    if is_whole { end } else { word.span.end }
}

/// Those whose label holds `typed` in any case, the earlier the better.
fn holding(typed: &str, items: Vec<Completion>) -> Vec<Completion> {
    let typed = typed.to_lowercase();
    let mut ranked: Vec<_> =
        items.into_iter().filter_map(|item| Some((item.label.to_lowercase().find(&typed)?, item))).collect();
    ranked.sort_by_key(|(at, _)| *at);
    ranked.into_iter().map(|(_, item)| item).collect()
}

fn keywords() -> impl Iterator<Item = Completion> {
    KEYWORDS.iter().map(|keyword| Completion {
        description: keyword.description,
        ..Completion::new(CompletionKind::Keyword, keyword.name, format!("{} ", keyword.name))
    })
}

fn functions(names: &Names<'_>, needs_arguments: bool) -> impl Iterator<Item = Completion> {
    let mut all: Vec<_> = catalog::functions().collect();
    all.sort_by_key(|builtin| builtin.name);
    all.into_iter().map(move |builtin| Completion {
        snippet: needs_arguments.then(|| snippet(builtin, names)),
        detail: builtin.signature,
        description: builtin.summary,
        ..Completion::new(CompletionKind::Function, builtin.name, builtin.name.to_owned())
    })
}

fn snippet(builtin: &Builtin, names: &Names<'_>) -> String {
    use ParamKind::*;
    let takes_table = matches!(builtin.params, [(_, TableName), ..]);
    let count = if takes_table { builtin.params.len() } else { builtin.arity.bounds().0 };
    let params =
        (0..count).filter_map(|index| builtin.params.get(index).or(builtin.params.last()).zip(Some(index)));
    let arguments = params.filter_map(|(&(name, kind), index)| {
        // Placeholders of one name would be edited together.
        let name =
            if index < builtin.params.len() { name.to_owned() } else { format!("{name}{}", index + 1) };
        Some(match (kind, names.only_table().filter(|_| builtin.name == "LOOKUP")) {
            (TableName, Some(table)) if table == DEFAULT_PRE_PASS || table.contains(['{', '}', '\\']) => {
                return None;
            }
            (TableName, Some(table)) => lexer::literal(table),
            (
                TableName | TableField | MapName | DateFormat | Zone | ZoneOrOffset | Pattern | Choice(_),
                _,
            ) => {
                format!("'${{{name}}}'")
            }
            _ => format!("${{{name}}}"),
        })
    });
    format!("{}({})", builtin.name, arguments.collect::<Vec<_>>().join(", "))
}

fn quoted<S: AsRef<str>>(kind: CompletionKind, labels: impl IntoIterator<Item = S>) -> Vec<Completion> {
    labels
        .into_iter()
        .map(|label| Completion::new(kind, label.as_ref(), lexer::literal(label.as_ref())))
        .collect()
}

/// Whether the caret is where a kind belongs: after `$kind =`, or in the list of `IN($kind, …`.
fn tests_kind(before: &str, tokens: &[Token]) -> bool {
    let words = tokens.iter().rev().skip(1).skip_while(|token| token.kind == TokenKind::UnclosedText);
    let mut words = words.map(|token| (token.kind, &before[token.span.range()]));
    match words.next() {
        Some((_, "=" | "!=")) => words.next().is_some_and(|(_, word)| word == KIND),
        Some((TokenKind::Comma, _)) => {
            let mut opening =
                words.skip_while(|(kind, _)| matches!(kind, TokenKind::Text | TokenKind::Comma));
            [KIND, "(", "IN"]
                .iter()
                .all(|it| opening.next().is_some_and(|(_, word)| word.eq_ignore_ascii_case(it)))
        }
        _ => false,
    }
}

/// The text literals that the argument at the caret is known to take.
fn literals(call: &OpenCall, names: &Names<'_>) -> Vec<Completion> {
    match call.kind() {
        ParamKind::MapName => quoted(CompletionKind::Map, &names.maps),
        ParamKind::TableName => {
            let tables = names.readable_by(call.builtin.name).map(|(name, _)| name);
            quoted(CompletionKind::PrePass, tables.filter(|name| *name != DEFAULT_PRE_PASS))
        }
        ParamKind::TableField => {
            let table = call.first_literal.as_deref().or(names.only_table());
            quoted(
                CompletionKind::Field,
                names
                    .readable_by(call.builtin.name)
                    .filter(|(name, _)| Some(*name) == table)
                    .flat_map(|(_, fields)| fields),
            )
        }
        ParamKind::Zone | ParamKind::ZoneOrOffset => quoted(CompletionKind::Value, zone::names()),
        ParamKind::DateFormat => quoted(CompletionKind::Value, USUAL_DATE_FORMATS),
        ParamKind::Choice(words) => quoted(CompletionKind::Value, words),
        _ => Vec::new(),
    }
}
