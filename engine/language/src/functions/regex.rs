use super::builder::Splicer;
use super::prepared::Prepared;
use crate::argument::AsText;
use crate::catalog::ParamKind::{Pattern, Text};
use crate::catalog::{Arguments, Arity, Builtin, Needs};
use crate::pattern::Matcher;
use crate::{ErrorKind, Evaluated, Node, Scope};

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "REGEX_MATCH",
        signature: "REGEX_MATCH(text, pattern)",
        summary: "Whether the pattern, in RE2 syntax, matches anywhere in the text.",
        params: &[("text", Text), ("pattern", Pattern)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("REGEX_MATCH([Ticker], '^[A-Z]+$')", "true")],
        bind: |mut args| {
            Node::test(text_and_pattern(&mut args), |(text, pattern), scope| {
                let pattern = valid(&pattern, scope)?;
                Ok(scope.finds_in(text, |text| pattern.is_match(text)))
            })
        },
    },
    Builtin {
        name: "REGEX_EXTRACT",
        signature: "REGEX_EXTRACT(text, pattern)",
        summary: "What the pattern's first group captured in the first match, or the whole match if that group is \
                  absent or took no part. It is '' if nothing matches.",
        params: &[("text", Text), ("pattern", Pattern)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("REGEX_EXTRACT('Buy 12 @ 49.78', '@ ([0-9.]+)')", "49.78")],
        bind: |mut args| {
            Node::new(
                text_and_pattern(&mut args),
                #[inline(always)]
                |(text, pattern), scope| {
                    let pattern = valid(&pattern, scope)?;
                    let text = scope.searchable(text, |text| pattern.is_match(text));
                    Ok(pattern.extract(text).unwrap_or("").into())
                },
            )
        },
    },
    Builtin {
        name: "REGEX_REPLACE",
        signature: "REGEX_REPLACE(text, pattern, replacement)",
        summary: "The text with every match replaced. In the replacement, `$1`, `${1}` and `${name}` are \
                  groups and `$$` is a dollar sign.",
        params: &[("text", Text), ("pattern", Pattern), ("replacement", Text)],
        arity: Arity::Exactly(3),
        needs: Needs::Nothing,
        examples: &[("REGEX_REPLACE('NKE/USD', '(.+)/(.+)', '$2:$1')", "USD:NKE")],
        bind: replace,
    },
];

type Compiled = Result<Matcher, String>;

fn text_and_pattern(args: &mut Arguments<'_>) -> (AsText, Prepared<Compiled>) {
    (args.text(), Prepared::new(args.node(), Matcher::new))
}

#[inline]
fn valid<'m, 'a>(compiled: &'m Compiled, scope: Scope<'a>) -> Evaluated<'a, &'m Matcher> {
    compiled.as_ref().map_err(|detail| scope.fail(ErrorKind::BadRegexPattern, detail))
}

fn replace(mut args: Arguments<'_>) -> Node {
    Node::new(
        (text_and_pattern(&mut args), args.text()),
        #[inline(always)]
        |((text, pattern), replacement), scope| {
            let pattern = valid(&pattern, scope)?;
            let text = scope.searchable(text, |text| pattern.is_match(text));
            let mut spliced = Splicer::new(text, scope);
            pattern.each_match(text, replacement.contains('$'), |found, groups| {
                // Groups may be empty, so the work is bounded by what is read and not only by what is built.
                scope.spend(replacement.len() / 4)?;
                let built = spliced.cut(found)?;
                groups.expand(replacement).try_for_each(|piece| built.push_str(piece))
            })?;
            Ok(spliced.finish()?.into())
        },
    )
}
