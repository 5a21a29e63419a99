//! The language's sample cases, through each way in which an expression can be bound.

use bumpalo::Bump;
use bxp_engine::config::Formula;
use bxp_engine::expression::lexer::{self, TokenKind};
use bxp_engine::expression::{Binder, Evaluation, Standalone};
use bxp_language::Columns;
use bxp_values::RecordBuf;
use serde::Deserialize;

use super::shown;

#[derive(Deserialize)]
struct Case {
    expr: String,
    #[serde(default)]
    headers: Vec<String>,
    #[serde(default)]
    fields: Vec<String>,
    value: Option<String>,
    error: Option<String>,
}

/// Which of these names a malformed expression gets is not promised.
fn merge_syntax_errors(result: String) -> String {
    let is_syntax = ["!Unexpected", "!Expected", "!MalformedNumber", "!WrongArgCount"];
    if is_syntax.iter().any(|name| result.starts_with(name)) { "!syntax".to_owned() } else { result }
}

fn run_cases(evaluate: impl Fn(&Standalone, &str) -> Evaluation) {
    let mut wrong = Vec::new();
    for line in include_str!("cases.jsonl").lines() {
        let Case { expr, headers, fields, value, error } = serde_json::from_str(line).unwrap();
        let expected = value.unwrap_or_else(|| format!("!{}", error.unwrap()));
        let found = shown(evaluate(&Standalone { headers, fields, ..Standalone::default() }, &expr));
        if merge_syntax_errors(found.clone()) != merge_syntax_errors(expected) {
            wrong.push(format!("{line} gave {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// As a conversion binds it: untraced, so that constant calls are folded.
pub fn folded(row: &Standalone, source: &str) -> Evaluation {
    let expression = match Standalone::parse(source) {
        Ok(expression) => expression,
        Err(error) => return Evaluation::failed(error),
    };
    let named = expression.columns().map(|(name, _)| name.to_owned()).collect();
    let (columns, variables) =
        (Columns::find(row.headers.clone(), &named, &Default::default()), Default::default());
    let mut binder = Binder::new(&row.environment, &columns, &variables);
    let node = binder.formula(&Formula { expression: expression.into(), path: Vec::new() });
    let (record, arena) = (RecordBuf::from_iter(&row.fields), Bump::new());
    Evaluation::of(&node, binder.finish().lone(record.record(), &arena))
}

/// With every non-empty text literal inside a traced call, so that no function can settle it beforehand.
pub fn computed(row: &Standalone, source: &str) -> Evaluation {
    let mut wrapped = source.to_owned();
    for token in lexer::tokens(source).iter().rev() {
        if token.kind == TokenKind::Text && token.span.len() > 2 {
            wrapped.replace_range(token.span.range(), &format!("COALESCE({})", &source[token.span.range()]));
        }
    }
    row.evaluate(&wrapped)
}

#[test]
fn cases_hold_when_traced() {
    run_cases(Standalone::evaluate);
}

#[test]
fn cases_hold_when_folded() {
    run_cases(folded);
}

#[test]
fn cases_hold_with_computed_arguments() {
    run_cases(computed);
}
