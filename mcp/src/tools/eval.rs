//! The four tools that check or evaluate an expression outside any template.

use std::collections::BTreeMap;
use std::sync::Arc;

use bxp_engine::diagnostic::quoted;
use bxp_engine::expression::catalog::ParamKind;
use bxp_engine::expression::table::Table;
use bxp_engine::expression::{CallValue, Environment, ErrorKind, ExprError, Expression, Standalone, lint};
use bxp_engine::map::Map;
use bxp_engine::number::DecimalMark;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{Call, Layout, Tool};
use crate::arguments::{BadCall, or_default};

#[derive(Serialize, JsonSchema)]
pub struct Judged {
    ok: bool,
    #[serde(flatten)]
    outcome: ValueOrFailure,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct ValueOrFailure {
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    /// The failure's name, such as UnknownFunction or NotANumber.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    /// Where the token at fault starts, in bytes of the expression from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    off: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    len: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    /// Columns that the expression names and the record lacks. They read as ''.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    missing_columns: Vec<String>,
    /// Why the value is blank, and what looks like a mistake.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

impl From<ExprError> for ValueOrFailure {
    fn from(error: ExprError) -> Self {
        let token = Some(error.span).filter(|span| !span.is_empty());
        Self {
            error: Some(error.kind.to_string()),
            detail: Some(error.detail),
            off: token.map(|span| span.start),
            len: token.map(|span| span.len()),
            hint: error.hint,
            ..Self::default()
        }
    }
}

impl From<ValueOrFailure> for Judged {
    fn from(outcome: ValueOrFailure) -> Self {
        Self { ok: outcome.error.is_none(), outcome }
    }
}

fn note(finding: ExprError) -> String {
    let hint = finding.hint.map(|hint| format!(" ({hint})")).unwrap_or_default();
    format!("{}: {}{hint}", finding.kind, finding.detail)
}

/// In a template these are errors. Here the call merely finds nothing.
fn names_not_given(expression: &Expression, given: &Environment) -> impl Iterator<Item = ExprError> {
    let check = |kind, name: &str| match kind {
        ParamKind::MapName if !given.maps.contains_key(name) => Some((ErrorKind::MapUnknownName, "maps")),
        ParamKind::TableName if !given.tables.iter().any(|table| table.name == name) => {
            Some((ErrorKind::LookupUnknownPrePass, "lookups"))
        }
        _ => None,
    };
    lint::arguments(expression).filter_map(move |(_, kind, argument)| {
        let name = argument.literal()?;
        let (kind, place) = check(kind, name)?;
        Some(ExprError::new(
            kind,
            argument.span,
            format!("{} is not among the call's `{place}`", quoted(name)),
        ))
    })
}

fn evaluate(row: &Standalone, source: &str) -> (Vec<CallValue>, ValueOrFailure) {
    let evaluation = row.evaluate(source);
    let outcome = match evaluation.result {
        Ok(value) => {
            let parsed = Standalone::parse(source).ok();
            let doubts = parsed.iter().flat_map(|parsed| {
                lint::findings(parsed).into_iter().chain(names_not_given(parsed, &row.environment))
            });
            let notes = evaluation.blank.into_iter().chain(doubts).map(note).collect();
            ValueOrFailure { value: Some(value), notes, ..ValueOrFailure::default() }
        }
        Err(error) => error.into(),
    };
    (evaluation.calls, ValueOrFailure { missing_columns: row.missing_columns(source), ..outcome })
}

fn tables(lookups: &BTreeMap<String, String>) -> Vec<Arc<Table>> {
    let mut entries = BTreeMap::<_, Vec<_>>::new();
    for (place, value) in lookups {
        let mut parts = place.splitn(3, '\0');
        let [table, key, field] = std::array::from_fn(|_| parts.next().unwrap_or_default());
        entries.entry(table).or_default().push((key, field, value.as_str()));
    }
    entries.iter().map(|(name, entries)| Arc::new(Table::from_entries(name, entries))).collect()
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
enum Separator {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

/// Declares arguments that have `headers` and `fields`, and end with what a template would supply.
/// With `#[serde(flatten)]`, a bad call could not name the argument at fault.
macro_rules! with_a_row {
    (pub struct $name:ident { $($own:tt)* }) => {
        #[derive(Deserialize, JsonSchema)]
        pub struct $name {
            $($own)*
            /// Named maps for REMAP and REPLACE: {"iso": {"Kc": "CZK"}}.
            #[serde(default, deserialize_with = "or_default")]
            #[schemars(with = "Option<BTreeMap<String, BTreeMap<String, String>>>")]
            maps: IndexMap<String, Map>,
            /// Values for LOOKUP. Each key is pre-pass name, key and field, joined by U+0000:
            /// {"orders\u000017\u0000price": "9.5"}.
            #[serde(default, deserialize_with = "or_default")]
            lookups: BTreeMap<String, String>,
            /// The pre-pass that a two-argument LOOKUP reads.
            #[serde(default, deserialize_with = "or_default")]
            single_prepass_name: String,
            /// As the template's key: "," reads a cell such as 1.250,50 as a number.
            csv_decimal_separator_in: Option<Separator>,
        }

        impl $name {
            fn row(self) -> Standalone {
                let environment = Environment {
                    decimal_mark: match self.csv_decimal_separator_in {
                        Some(Separator::Comma) => DecimalMark::COMMA,
                        Some(Separator::Point) | None => DecimalMark::POINT,
                    },
                    maps: self.maps.into_iter().map(|(name, map)| (name, Arc::new(map))).collect(),
                    tables: tables(&self.lookups),
                    default_table: Some(self.single_prepass_name).filter(|name| !name.is_empty()),
                    ..Environment::default()
                };
                Standalone { headers: self.headers, fields: self.fields, environment }
            }
        }
    };
}

/// Also takes `null`, and a string that holds the array.
fn cells<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let cells = match Value::deserialize(deserializer)? {
        Value::String(text) => serde_json::from_str(&text),
        value => or_default(value),
    };
    cells.map_err(D::Error::custom)
}

#[derive(Deserialize, JsonSchema)]
pub struct ValidateExpr {
    /// One expression, such as ROUND([Price] * [Qty], 2).
    expr: String,
}

impl Tool for ValidateExpr {
    const NAME: &'static str = "bxp_validate_expr";
    const TITLE: &'static str = "Check one expression";
    const DESCRIPTION: &'static str = "Check one expression without a record: syntax, function names, argument counts, \
        and literal date formats, patterns and time zones. Answers ok, or the first error and its place. \
        An expression that reads a $variable needs its template: use bxp_validate.";
    type Answer = Judged;

    fn run(self, _: &Call) -> Result<Judged, BadCall> {
        let findings =
            Standalone::parse(&self.expr).map_or_else(|error| vec![error], |parsed| lint::findings(&parsed));
        let (advice, errors): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|finding| finding.kind == ErrorKind::ConcatPrecedence);
        let outcome = errors.into_iter().next().map(ValueOrFailure::from).unwrap_or_default();
        Ok(ValueOrFailure { notes: advice.into_iter().map(note).collect(), ..outcome }.into())
    }
}

with_a_row! {
    pub struct Eval {
        /// One expression, such as ROUND([Price] * [Qty], 2).
        expr: String,
        /// The record's column names.
        #[serde(default, deserialize_with = "cells")]
        headers: Vec<String>,
        /// The record's cells as text, in the order of `headers`.
        #[serde(default, deserialize_with = "cells")]
        fields: Vec<String>,
    }
}

impl Eval {
    fn evaluate(mut self) -> (Vec<CallValue>, ValueOrFailure) {
        let source = std::mem::take(&mut self.expr);
        evaluate(&self.row(), &source)
    }
}

impl Tool for Eval {
    const NAME: &'static str = "bxp_eval";
    const TITLE: &'static str = "Evaluate an expression on one record";
    const DESCRIPTION: &'static str = "Evaluate one expression on one record. [Name] reads a column, 'text' is in single \
        quotes. Answers the value as text, or the error and its place, and names any column that the record lacks.";
    type Answer = Judged;

    fn run(self, _: &Call) -> Result<Judged, BadCall> {
        Ok(self.evaluate().1.into())
    }
}

with_a_row! {
    pub struct EvalBatch {
        /// The record's column names.
        headers: Vec<String>,
        /// The record's cells as text, in the order of `headers`.
        fields: Vec<String>,
        /// The expressions.
        #[schemars(with = "Vec<String>")]
        exprs: Vec<Value>,
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Judgeds {
    /// One for each of `exprs`, in order.
    results: Vec<Judged>,
}

impl Tool for EvalBatch {
    const NAME: &'static str = "bxp_eval_batch";
    const TITLE: &'static str = "Evaluate many expressions on one record";
    const DESCRIPTION: &'static str = "Evaluate many expressions on one record, such as all of a template's input_schema. \
        Answers one bxp_eval result for each; one failure does not stop the rest.";
    type Answer = Judgeds;

    fn run(mut self, _: &Call) -> Result<Judgeds, BadCall> {
        let (sources, row) = (std::mem::take(&mut self.exprs), self.row());
        let outcome = |source: &Value| match source.as_str() {
            Some(source) => evaluate(&row, source).1,
            None => ValueOrFailure {
                error: Some("BadInput".into()),
                detail: Some("an expression must be a string".into()),
                ..ValueOrFailure::default()
            },
        };
        Ok(Judgeds { results: sources.iter().map(|source| outcome(source).into()).collect() })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct EvalTrace(Eval);

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum TraceLine {
    Call {
        r#fn: String,
        src_start: usize,
        src_end: usize,
        value: String,
    },
    Closing {
        t: &'static str,
        #[serde(flatten)]
        outcome: ValueOrFailure,
    },
}

impl Tool for EvalTrace {
    const NAME: &'static str = "bxp_eval_trace";
    const TITLE: &'static str = "Trace an expression's calls";
    const DESCRIPTION: &'static str = "Find where a nested expression goes wrong. Like bxp_eval, but answers in JSON \
        lines: {fn, src_start, src_end, value} for each call, inner ones first, then {t: \"final\", value} or \
        {t: \"error\", error, detail}.";
    const LAYOUT: Layout = Layout::Lines;
    type Answer = Vec<TraceLine>;

    fn run(self, _: &Call) -> Result<Vec<TraceLine>, BadCall> {
        let (calls, outcome) = self.0.evaluate();
        let calls = calls.into_iter().map(|CallValue { name, span, value }| TraceLine::Call {
            r#fn: name,
            src_start: span.start,
            src_end: span.end,
            value,
        });
        let t = if outcome.error.is_some() { "error" } else { "final" };
        Ok(calls.chain([TraceLine::Closing { t, outcome }]).collect())
    }
}
