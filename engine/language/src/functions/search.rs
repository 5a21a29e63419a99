use super::needle::{Needle, NeedleText};
use super::text::length;
use crate::argument::index;
use crate::catalog::ParamKind::{Position, Text};
use crate::catalog::{Arity, Builtin, Needs};
use crate::{Node, Scope};

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "CONTAINS",
        signature: "CONTAINS(text, part)",
        summary: "Whether the part is anywhere in the text. Case matters.",
        params: &[("text", Text), ("part", Text)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("CONTAINS([Ticker], 'CM')", "true")],
        bind: |mut args| {
            Node::test((args.text(), Needle::new(args.node())), |(text, part), scope| {
                Ok(part.find(part.searchable(text, scope), scope).is_some())
            })
        },
    },
    Builtin {
        name: "STARTS_WITH",
        signature: "STARTS_WITH(text, part)",
        summary: "Whether the text starts with the part. Case matters.",
        params: &[("text", Text), ("part", Text)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("STARTS_WITH([Amount], '-')", "true")],
        bind: |mut args| {
            Node::test((args.text(), args.text()), |(text, part), scope| {
                Ok(scope.finds_in(text, |text| text.starts_with(part)))
            })
        },
    },
    Builtin {
        name: "ENDS_WITH",
        signature: "ENDS_WITH(text, part)",
        summary: "Whether the text ends with the part. Case matters.",
        params: &[("text", Text), ("part", Text)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("ENDS_WITH('VWRL.L', '.L')", "true")],
        bind: |mut args| {
            Node::test((args.text(), args.text()), |(text, part), scope| {
                Ok(scope.finds_in(text, |text| text.ends_with(part)))
            })
        },
    },
    Builtin {
        name: "POSITION",
        signature: "POSITION(part, text)",
        summary: "The position, from 1, at which the part first stands in the text, or 0.",
        params: &[("part", Text), ("text", Text)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("POSITION('-', [Date])", "5"), ("POSITION('x', [Date])", "0")],
        bind: |mut args| {
            Node::new((Needle::new(args.node()), args.text()), |(part, text), scope| {
                let text = part.searchable(text, scope);
                Ok(part.find(text, scope).map_or(0, |at| length(&text[..at]) as i64 + 1).into())
            })
        },
    },
    Builtin {
        name: "SPLIT_PART",
        signature: "SPLIT_PART(text, separator, position)",
        summary: "The piece at that position, from 1, after splitting at each separator; '' if there is \
                  none.",
        params: &[("text", Text), ("separator", Text), ("position", Position)],
        arity: Arity::Exactly(3),
        needs: Needs::Nothing,
        examples: &[("SPLIT_PART('NKE/USD', '/', 2)", "USD")],
        bind: |mut args| {
            Node::new(
                (args.text(), Needle::new(args.node()), args.integer()),
                #[inline(always)]
                |(text, separator, position), scope| {
                    let found = index(position)
                        .and_then(|index| piece(separator.searchable(text, scope), separator, index, scope));
                    Ok(found.unwrap_or("").into())
                },
            )
        },
    },
];

#[inline]
fn piece<'a>(
    mut text: &'a str,
    separator: NeedleText<'_>,
    index: usize,
    scope: Scope<'_>,
) -> Option<&'a str> {
    if separator.text.is_empty() {
        return None;
    }
    for _ in 0..index {
        text = &text[separator.find(text, scope)? + separator.text.len()..];
    }
    Some(separator.find(text, scope).map_or(text, |end| &text[..end]))
}
