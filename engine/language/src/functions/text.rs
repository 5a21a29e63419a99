use std::iter::{once, repeat_n};

use crate::argument::{as_argument_failure, index};
use crate::catalog::ParamKind::{Any, Bounded, Integer, Position, Text};
use crate::catalog::{Arguments, Arity, Builtin, Needs};
use crate::{Node, Value};

const MAX_PADDED: i64 = 65_535;

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "TRIM",
        signature: "TRIM(text)",
        summary: "The text without the spaces, tabs and line breaks around it.",
        params: &[("text", Any)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("TRIM('  a b ')", "a b")],
        bind: |mut args| {
            Node::new(
                args.value(),
                #[inline(always)]
                |value, _| {
                    Ok(value
                        .as_text()
                        .map_or(value, |text| text.trim_matches([' ', '\t', '\r', '\n']).into()))
                },
            )
        },
    },
    Builtin {
        name: "LEN",
        signature: "LEN(text)",
        summary: "The number of characters.",
        params: &[("text", Text)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("LEN([Ticker])", "4"), ("LEN('čaj')", "3")],
        bind: |mut args| Node::new(args.text(), |text, _| Ok((length(text) as i64).into())),
    },
    Builtin {
        name: "LEFT",
        signature: "LEFT(text, count)",
        summary: "The first characters, or the whole text if it is shorter.",
        params: &[("text", Text), ("count", Integer)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("LEFT([Date], 4)", "2024")],
        bind: |mut args| {
            Node::new(
                (args.text(), args.integer()),
                #[inline(always)]
                |(text, count), _| Ok(split(text, at_least_zero(count)).0.into()),
            )
        },
    },
    Builtin {
        name: "RIGHT",
        signature: "RIGHT(text, count)",
        summary: "The last characters, or the whole text if it is shorter.",
        params: &[("text", Text), ("count", Integer)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("RIGHT([Ticker], 2)", "ME")],
        bind: |mut args| {
            Node::new(
                (args.text(), args.integer()),
                #[inline(always)]
                |(text, count), _| {
                    Ok(split(text, length(text).saturating_sub(at_least_zero(count))).1.into())
                },
            )
        },
    },
    Builtin {
        name: "SUBSTR",
        signature: "SUBSTR(text, start, count)",
        summary: "Up to `count` characters from position `start`, which counts from 1.",
        params: &[("text", Text), ("start", Position), ("count", Integer)],
        arity: Arity::Exactly(3),
        needs: Needs::Nothing,
        examples: &[("SUBSTR([Ticker], 2, 2)", "CM")],
        bind: substring,
    },
    Builtin {
        name: "LPAD",
        signature: "LPAD(text, width, pad)",
        summary: "The text, filled on the left with `pad` to that many characters. A longer text loses its \
                  end.",
        params: &[("text", Text), ("width", Bounded(0, MAX_PADDED)), ("pad", Text)],
        arity: Arity::Exactly(3),
        needs: Needs::Nothing,
        examples: &[("LPAD('37', 6, '0')", "000037")],
        bind: |args| padded(args, true),
    },
    Builtin {
        name: "RPAD",
        signature: "RPAD(text, width, pad)",
        summary: "The text, filled on the right with `pad` to that many characters. A longer text loses \
                  its end.",
        params: &[("text", Text), ("width", Bounded(0, MAX_PADDED)), ("pad", Text)],
        arity: Arity::Exactly(3),
        needs: Needs::Nothing,
        examples: &[("RPAD([Ticker], 6, '.')", "ACME..")],
        bind: |args| padded(args, false),
    },
];

/// In characters.
#[inline]
pub fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().count() }
}

fn at_least_zero(count: i64) -> usize {
    count.max(0).try_into().unwrap_or(usize::MAX)
}

/// The first `count` characters, and the rest.
#[inline]
fn split(text: &str, count: usize) -> (&str, &str) {
    text.split_at(match text.as_bytes().get(..count) {
        None => text.len(),
        Some(start) if start.is_ascii() => count,
        Some(_) => text.char_indices().nth(count).map_or(text.len(), |(at, _)| at),
    })
}

/// The count need be no number where the start is below 1.
fn substring(mut args: Arguments<'_>) -> Node {
    let span = args.nodes[2].span;
    Node::new((args.text(), args.integer(), args.value()), move |(text, start, count), scope| {
        let Some(start) = index(start) else { return Ok(Value::EMPTY) };
        let count = scope
            .number(count)
            .map_err(|failure| &*scope.arena.alloc(as_argument_failure(*failure, span)))?;
        Ok(split(split(text, start).1, at_least_zero(count.to_integer())).0.into())
    })
}

fn padded(mut args: Arguments<'_>, on_left: bool) -> Node {
    Node::new(
        (args.text(), args.integer(), args.text()),
        #[inline(always)]
        move |(text, width, pad), scope| {
            let width = width.clamp(0, MAX_PADDED) as usize;
            let text = split(text, width).0;
            let gap = width - length(text);
            if gap == 0 || pad.is_empty() {
                return Ok(Value::Verbatim(text));
            }
            let (repeats, partial) = (gap / length(pad), split(pad, gap % length(pad)).0);
            let (before, after) = if on_left { ("", text) } else { (text, "") };
            Ok(Value::Verbatim(
                scope.join(once(before).chain(repeat_n(pad, repeats)).chain([partial, after]))?,
            ))
        },
    )
}
