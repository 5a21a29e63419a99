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
                args.take(),
                #[inline(always)]
                |[value], scope| {
                    let value = value.value(scope)?;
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
        bind: |mut args| {
            Node::new(args.take(), |[text], scope| Ok((length(text.text(scope)?) as i64).into()))
        },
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
            Node::new(args.take(), |[text, count], scope| {
                Ok(split(text.text(scope)?, at_least_zero(count.integer(scope)?)).0.into())
            })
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
            Node::new(args.take(), |[text, count], scope| {
                let (text, count) = (text.text(scope)?, at_least_zero(count.integer(scope)?));
                Ok(split(text, length(text).saturating_sub(count)).1.into())
            })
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
        bind: |mut args| {
            Node::new(args.take(), |[text, start, count], scope| {
                let text = text.text(scope)?;
                let Some(start) = start.index(scope)? else {
                    return count.value(scope).map(|_| Value::EMPTY);
                };
                Ok(split(split(text, start).1, at_least_zero(count.integer(scope)?)).0.into())
            })
        },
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

fn padded(mut args: Arguments<'_>, on_left: bool) -> Node {
    Node::new(args.take(), move |[text, width, pad], scope| {
        let (text, width) = (text.text(scope)?, width.integer(scope)?.clamp(0, MAX_PADDED) as usize);
        let (text, pad) = (split(text, width).0, pad.text(scope)?);
        let gap = width - length(text);
        if gap == 0 || pad.is_empty() {
            return Ok(Value::Verbatim(text));
        }
        let (repeats, partial) = (gap / length(pad), split(pad, gap % length(pad)).0);
        let mut padded = scope.buffer(text.len() + repeats * pad.len() + partial.len())?;
        let (before, after) = if on_left { ("", text) } else { (text, "") };
        padded.push_str(before);
        padded.extend(pad.chars().cycle().take(gap));
        padded.push_str(after);
        Ok(Value::Verbatim(padded.into_bump_str()))
    })
}
