//! Evaluating one expression outside a conversion.

use std::cell::RefCell;

use bumpalo::Bump;
use bxp_values::RecordBuf;
use bxp_values::diagnostic::Span;
use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Binder, CallValue, Chunk, Environment, ErrorKind, ExprError, Expression, NO_VALUES, Node, Value,
};
use crate::Columns;

/// An expression's result on one record, with the calls that led to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Evaluation {
    /// The final text.
    pub result: Result<String, ExprError>,
    /// Why the result is, or holds, a blank: a division by zero, say, or an unreadable date.
    pub blank: Option<ExprError>,
    /// Whether it holds as a condition.
    pub truthy: bool,
    /// The calls that completed, inner ones first.
    pub calls: Vec<CallValue>,
}

impl Evaluation {
    /// Evaluates a [traced](Binder::traced) node on each record of a [tracing](Chunk::tracing) chunk.
    pub fn of_each<'a>(node: &'a Node, chunk: &'a Chunk<'a>) -> Vec<Self> {
        let mut values = NO_VALUES;
        let (failures, blanks) = chunk.isolate(|| node.evaluate(chunk, chunk.all(), &mut values));
        let evaluation = |place| {
            let outcome = failures.get(place).map_or(Ok(values[place]), Err);
            Self {
                result: outcome
                    .map(|value| value.to_final_text(chunk.arena).to_owned())
                    .map_err(ExprError::from),
                blank: blanks.get(place).map(ExprError::from),
                truthy: outcome.is_ok_and(Value::is_truthy),
                calls: Vec::new(),
            }
        };
        let mut all: Vec<_> = chunk.all().into_iter().map(evaluation).collect();
        for (place, call) in chunk.calls.get().map(RefCell::take).unwrap_or_default() {
            all[place].calls.push(call);
        }
        all
    }

    /// The same, for a chunk of one record.
    pub fn of<'a>(node: &'a Node, chunk: &'a Chunk<'a>) -> Self {
        Self::of_each(node, chunk).swap_remove(0)
    }

    /// Where in `source`, which was evaluated, the innermost call stands that the error came from.
    pub fn failed_call(&self, source: &str) -> Option<Span> {
        let place = self.result.as_ref().err()?.span;
        let expression = Expression::parse(source).ok().filter(|_| !place.is_empty())?;
        let calls = expression.calls().map(|(_, span)| span);
        let unfinished = calls.filter(|span| self.calls.iter().all(|call| call.span != *span));
        unfinished
            .filter(|span| span.start <= place.start && place.end <= span.end)
            .max_by_key(|span| span.start)
    }

    pub fn failed(error: ExprError) -> Self {
        Self { result: Err(error), blank: None, truthy: false, calls: Vec::new() }
    }
}

/// One row and its surroundings. The lengths of `headers` and `fields` may differ.
#[derive(Clone, Debug, Default)]
pub struct Standalone {
    pub headers: Vec<String>,
    pub fields: Vec<String>,
    pub environment: Environment,
}

impl Standalone {
    /// Parses an expression that stands outside any template, and so can read no `$variable`.
    pub fn parse(source: &str) -> Result<Expression, ExprError> {
        let expression = Expression::parse(source)?;
        let unknown = expression.variables().next().map(|(name, span)| {
            ExprError::new(ErrorKind::UnexpectedChar, span, format!("there is no variable {name}"))
                .with_hint("variables can be read only inside a template")
        });
        unknown.map_or(Ok(expression), Err)
    }

    pub fn evaluate(&self, source: &str) -> Evaluation {
        let expression = match Self::parse(source) {
            Ok(expression) => expression,
            Err(error) => return Evaluation::failed(error),
        };
        let (columns, variables) = (self.columns(&expression), IndexMap::new());
        let mut binder = Binder::new(&self.environment, &columns, &variables);
        let node = binder.traced(&expression, &[source.to_owned()]);
        let (row, arena, calls) = (RecordBuf::from_iter(&self.fields), Bump::new(), RefCell::default());
        Evaluation::of(&node, binder.finish().lone(row.record(), &arena).tracing(&calls))
    }

    /// The columns that the expression names and the row lacks.
    pub fn missing_columns(&self, source: &str) -> Vec<String> {
        let Ok(expression) = Expression::parse(source) else { return Vec::new() };
        let columns = self.columns(&expression);
        named(&expression).into_iter().filter(|name| columns.index(name).is_none()).collect()
    }

    fn columns(&self, expression: &Expression) -> Columns {
        Columns::find(self.headers.clone(), &named(expression), &IndexMap::new())
    }
}

fn named(expression: &Expression) -> IndexSet<String> {
    expression.columns().map(|(name, _)| name.to_owned()).collect()
}
