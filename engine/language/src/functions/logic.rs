use bxp_values::short_text::same;

use super::branches::{Case, If, IfError};
use crate::argument::{Apart, AsValue};
use crate::catalog::{Arguments, Arity, Builtin, Needs, ParamKind::Any};
use crate::operators::equal;
use crate::words::{OneOf, word};
use crate::{Node, Value};

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "IF",
        signature: "IF(condition, then, otherwise)",
        summary: "`then` if the condition holds, else `otherwise`. Any non-empty text holds, even '0' and 'false'.",
        params: &[("condition", Any), ("then", Any), ("otherwise", Any)],
        arity: Arity::Exactly(3),
        needs: Needs::Nothing,
        examples: &[("IF([Amount] < 0, 'out', 'in')", "out")],
        bind: |mut args| Node::of(If { condition: args.node(), then: args.node(), otherwise: args.node() }),
    },
    Builtin {
        name: "CASE",
        signature: "CASE(value, match, result, …[, default])",
        summary: "The result after the first match that equals the value, else the default, else ''.",
        params: &[("value", Any), ("match", Any), ("result", Any)],
        arity: Arity::AtLeast(3),
        needs: Needs::Nothing,
        examples: &[("CASE('S', 'B', 'BUY', 'S', 'SELL', 'OTHER')", "SELL"), ("CASE('X', 'B', 'BUY')", "")],
        bind: case,
    },
    Builtin {
        name: "IFERROR",
        signature: "IFERROR(value, fallback)",
        summary: "The value, or the fallback if the record's data makes it fail, as text that is not a number, an \
                  unreadable date or a division by zero does. Mistakes in the expression itself are not caught.",
        params: &[("value", Any), ("fallback", Any)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("IFERROR([Ticker] * 2, 0)", "0"), ("IFERROR(1 / 0, 'none')", "none")],
        bind: |mut args| Node::of(IfError { value: args.node(), fallback: args.node() }),
    },
    Builtin {
        name: "COALESCE",
        signature: "COALESCE(value, …)",
        summary: "The first value that is not blank, else the last. 0 and false are not blank.",
        params: &[("value", Any)],
        arity: Arity::AtLeast(1),
        needs: Needs::Nothing,
        examples: &[("COALESCE([Note], [Ticker], 'none')", "ACME")],
        bind: coalesce,
    },
    Builtin {
        name: "NULLIF",
        signature: "NULLIF(value, unwanted)",
        summary: "'' if the two are equal, else the value.",
        params: &[("value", Any), ("unwanted", Any)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("NULLIF([Ticker], 'n/a')", "ACME"), ("NULLIF('0.00', 0)", "")],
        bind: null_if,
    },
    Builtin {
        name: "IN",
        signature: "IN(value, option, …)",
        summary: "Whether the value equals one of the options.",
        params: &[("value", Any), ("option", Any)],
        arity: Arity::AtLeast(2),
        needs: Needs::Nothing,
        examples: &[("IN([Ticker], 'ACME', 'BOLT')", "true")],
        bind: is_in,
    },
    Builtin {
        name: "ISEMPTY",
        signature: "ISEMPTY(value)",
        summary: "Whether the value is empty or only white space.",
        params: &[("value", Any)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("ISEMPTY([Note])", "true"), ("ISEMPTY(0)", "false")],
        bind: |mut args| Node::test(args.value(), |value, _| Ok(value.is_blank())),
    },
    Builtin {
        name: "IS_NUMERIC",
        signature: "IS_NUMERIC(value)",
        summary: "Whether the value is a number, or text that reads as one. '' is not.",
        params: &[("value", Any)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("IS_NUMERIC([Amount])", "true"), ("IS_NUMERIC('n/a')", "false")],
        bind: |mut args| {
            Node::test(args.value(), |value, scope| {
                Ok(match value.plain() {
                    Value::Bool(_) | Value::Text("") => false,
                    value => value.to_number(scope.decimal_mark).is_ok(),
                })
            })
        },
    },
];

fn case(mut args: Arguments<'_>) -> Node {
    let (subject, arms, mark) = (args.node(), args.pairs(), args.environment.decimal_mark);
    let has_only_words = arms.iter().all(|(candidate, _)| word(candidate, mark).is_some_and(str::is_ascii));
    Node::of(Case { subject, arms, has_only_words, default: args.optional("") })
}

/// Every argument is evaluated, so a failure in a later one is not hidden by an earlier one.
fn coalesce(mut args: Arguments<'_>) -> Node {
    Node::new(
        args.rest(|candidate| Apart(AsValue(candidate))),
        #[inline(always)]
        |candidates, scope| {
            let mut chosen = (Value::EMPTY, None);
            for candidate in candidates.iter() {
                chosen = candidate;
                if !chosen.0.is_blank() {
                    break;
                }
            }
            scope.leave_blank(chosen.1);
            Ok(chosen.0)
        },
    )
}

fn is_in(mut args: Arguments<'_>) -> Node {
    let (subject, mark) = (args.node(), args.environment.decimal_mark);
    let words: Option<Vec<String>> =
        args.nodes.iter().map(|option| word(option, mark).map(str::to_owned)).collect();
    if let Some(words) = words {
        return Node::of_test(OneOf { subject, words });
    }
    Node::test((AsValue(subject), args.rest(AsValue)), |(subject, options), scope| {
        Ok(options.iter().any(|option| equal(subject, option, scope)))
    })
}

fn null_if(mut args: Arguments<'_>) -> Node {
    let (value, unwanted) = (args.value(), args.node());
    if let Some(word) =
        word(&unwanted, args.environment.decimal_mark).filter(|word| word.is_ascii()).map(str::to_owned)
    {
        return Node::new(
            value,
            #[inline(always)]
            move |value, scope| {
                let is_unwanted = scope.finds_in(scope.text(value), |text| same(text, &word));
                Ok(if is_unwanted { Value::EMPTY } else { value.plain() })
            },
        );
    }
    Node::new((value, Apart(AsValue(unwanted))), |(value, (unwanted, _)), scope| {
        Ok(if equal(value, unwanted, scope) { Value::EMPTY } else { value.plain() })
    })
}
