//! What the expressions around a part do with its value, which decides how a column there is read.

use std::collections::HashSet;

use bxp_values::number::DecimalMark;

use crate::argument::AsValue;
use crate::catalog::{Needs, ParamKind};
use crate::{Call, Expr, ExprKind, Formulas, Node, Value};

/// It is handed down to the parts whose text goes into the value, also through `$variables`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Usage {
    /// `MONEY` will read the text by this mark, so cells must stay as the file has them.
    pub amount_mark: Option<DecimalMark>,
    /// `COALESCE` or `ISEMPTY` will deal with a blank.
    pub expects_blank: bool,
}

impl Usage {
    /// For the argument at `index`, by the nature of the function alone.
    pub fn of_argument(self, call: &Call, index: usize) -> Self {
        let (name, count) = (call.builtin.name, call.args.len());
        let is_only_examined = match name {
            "IF" => index == 0,
            "CASE" => index == 0 || (index % 2 == 1 && index + 1 < count),
            "NULLIF" => index == 1,
            _ => false,
        };
        let is_text = matches!(
            call.builtin.param_kind(index, count),
            ParamKind::Any | ParamKind::Text | ParamKind::Date
        );
        if is_only_examined || !is_text {
            return Self::default();
        }
        Self { amount_mark: self.amount_mark.filter(|_| passes_text_on(call)), ..self }
    }

    /// For a part that is about to be turned into text: a number gets the mark that it will be read by.
    pub fn spell(self, part: Node) -> Node {
        let is_text = part.as_constant().is_some_and(|value| value.as_text().is_some());
        if self.amount_mark != Some(DecimalMark::COMMA) || is_text {
            return part;
        }
        Node::new(AsValue(part), |part, scope| match part {
            Value::Number(number) => Ok(match number.print_in(scope.arena).split_once('.') {
                Some((whole, fraction)) => scope.join([whole, ",", fraction])?.into(),
                None => number.into(),
            }),
            other => Ok(other),
        })
    }

    /// For the result of a call. What `FIXED` prints or a pre-pass stores has a point under any mark.
    pub fn unspell(self, call: &Call, result: Node) -> Node {
        if self.amount_mark.is_none() || passes_text_on(call) {
            return result;
        }
        Node::new(AsValue(result), |value, _| {
            let number = value.as_text().filter(|text| text.contains('.')).and_then(|text| text.parse().ok());
            Ok(number.map_or(value, Value::Number))
        })
    }
}

/// Whether the function's result is made of the file's own text.
fn passes_text_on(call: &Call) -> bool {
    match call.builtin.needs {
        Needs::Nothing => matches!(call.builtin.params, [(_, ParamKind::Any | ParamKind::Text), ..]),
        needs => matches!(needs, Needs::Fields | Needs::Source),
    }
}

/// Whether the expression sees to the decimal point by hand, as `REPLACE([Price], ',', '.')` does.
pub fn writes_point(expr: &Expr, variables: &Formulas) -> bool {
    let is_point = |part: &Expr| part.literal() == Some(".");
    let swaps_mark = |[old, new]: &[Expr; 2]| old.literal() == Some(",") || is_point(new);
    let (mut pending, mut seen) = (vec![expr], HashSet::new());
    while let Some(expr) = pending.pop() {
        for part in expr.parts() {
            match &part.kind {
                ExprKind::Concat(parts) if parts.iter().any(is_point) => return true,
                ExprKind::Call(Call { builtin, args, .. })
                    if builtin.name.ends_with("REPLACE")
                        && args[1..].as_chunks().0.iter().any(swaps_mark) =>
                {
                    return true;
                }
                ExprKind::Variable(name) if seen.insert(name) => {
                    pending.extend(variables.get(name).map(|formula| &formula.expression.root));
                }
                _ => {}
            }
        }
    }
    false
}

/// Whether the expression asks `ISEMPTY([column])` anywhere.
pub fn tests_for_blank(expr: &Expr, column: &str) -> bool {
    expr.parts().any(|part| {
        matches!(&part.kind, ExprKind::Call(call) if call.builtin.name == "ISEMPTY"
            && matches!(&call.args[0].kind, ExprKind::Column(name) if name == column))
    })
}
