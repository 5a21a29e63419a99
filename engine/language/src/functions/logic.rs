use crate::catalog::{Arguments, Arity, Builtin, Needs, ParamKind::Any};
use crate::operators::{equal, same, word};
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
        bind: |mut args| {
            Node::new(
                args.take(),
                #[inline(always)]
                |[condition, then, otherwise], scope| {
                    if condition.truth(scope)? { then } else { otherwise }.value(scope)
                },
            )
        },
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
        bind: |mut args| {
            Node::new(args.take(), |[value, fallback], scope| match scope.isolate(|| value.value(scope)) {
                (Err(failure), _) if !failure.kind.is_data() => Err(failure),
                (Ok(value), None) => Ok(value),
                _ => fallback.value(scope),
            })
        },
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
        bind: |mut args| {
            Node::new(args.take(), |[value, unwanted], scope| {
                let (value, unwanted) = (value.value(scope)?, scope.isolate(|| unwanted.value(scope)).0?);
                Ok(if equal(value, unwanted, scope) { Value::EMPTY } else { value.plain() })
            })
        },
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
        bind: |mut args| Node::test(args.take(), |[value], scope| Ok(value.value(scope)?.is_blank())),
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
            Node::test(args.take(), |[value], scope| {
                Ok(match value.value(scope)?.plain() {
                    Value::Bool(_) | Value::Text("") => false,
                    value => value.to_number(scope.decimal_mark).is_ok(),
                })
            })
        },
    },
];

fn case(mut args: Arguments<'_>) -> Node {
    let [subject] = args.take();
    let mark = args.environment.decimal_mark;
    let plain_word =
        |[candidate, _]: &[Node; 2]| word(candidate, mark).filter(|it| it.is_ascii()).map(str::to_owned);
    let words: Option<Vec<_>> = args.nodes.as_chunks().0.iter().map(plain_word).collect();
    Node::new((subject, args.nodes, words), |(subject, arms, words), scope| {
        let examine = |node| scope.isolate(|| Node::value(node, scope)).0;
        let subject = examine(subject)?;
        let (pairs, default) = arms.as_chunks();
        let words = words.as_ref().map(|words| (words, subject.to_text(scope.arena)));
        for (index, [candidate, result]) in pairs.iter().enumerate() {
            let matches = match words {
                Some((words, text)) => scope.finds_in(text, |text| same(text, &words[index])),
                None => equal(subject, examine(candidate)?, scope),
            };
            if matches {
                return result.value(scope);
            }
        }
        default.first().map_or(Ok(Value::EMPTY), |default| default.value(scope))
    })
}

/// Every argument is evaluated, so a failure in a later one is not hidden by an earlier one.
fn coalesce(args: Arguments<'_>) -> Node {
    Node::new(args.nodes, |candidates, scope| {
        let mut chosen = (Value::EMPTY, None);
        for candidate in candidates {
            let (value, blank) = scope.isolate(|| candidate.value(scope));
            let value = value?;
            if chosen.0.is_blank() {
                chosen = (value, blank);
            }
        }
        scope.pass_on(chosen.1);
        Ok(chosen.0)
    })
}

fn is_in(mut args: Arguments<'_>) -> Node {
    let [subject] = args.take();
    let mark = args.environment.decimal_mark;
    let words: Option<Vec<String>> =
        args.nodes.iter().map(|option| word(option, mark).map(str::to_owned)).collect();
    if let Some(words) = words {
        return Node::one_of(subject, words);
    }
    Node::test((subject, args.nodes), |(subject, options), scope| {
        let subject = subject.value(scope)?;
        options
            .iter()
            .try_fold(false, |found, option| Ok(equal(subject, option.value(scope)?, scope) || found))
    })
}
