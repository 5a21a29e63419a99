use std::sync::Arc;

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError, MatchKind};
use bxp_values::map::Map;

use super::builder::Splicer;
use super::needle::Needle;
use super::prepared::Prepared;
use crate::argument::{Apart, AsText, Settled};
use crate::catalog::ParamKind::{MapName, Text};
use crate::catalog::{Arguments, Arity, Builtin, Needs};
use crate::recent::RecentCache;
use crate::{ErrorKind, Evaluated, Node, Scope};

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "REMAP",
        signature: "REMAP(text, 'map') or REMAP(text, key, value, …)",
        summary: "If the whole text is exactly one of the keys, that key's value, and otherwise the text itself. \
                  Name a map, or list the keys and values in the call.",
        params: &[("text", Text), ("map", MapName)],
        arity: Arity::MapOrPairs,
        needs: Needs::Nothing,
        examples: &[("REMAP([Ticker], 'ACME', 'ACME.DE', 'BOLT', 'BOLT.L')", "ACME.DE")],
        bind: remap,
    },
    Builtin {
        name: "REPLACE",
        signature: "REPLACE(text, 'map') or REPLACE(text, from, to, …)",
        summary: "The text with each `from` replaced by its `to`. It is read once from the left, and at each \
                  place the first pair that fits wins. Name a map, or list the pairs in the call.",
        params: &[("text", Text), ("map", MapName)],
        arity: Arity::MapOrPairs,
        needs: Needs::Nothing,
        examples: &[("REPLACE('1.234,50 EUR', '.', '', ',', '.')", "1234.50 EUR")],
        bind: replace,
    },
];

/// The map that a call names, or that its constant pairs make, after `prepare`. Computed pairs come back.
fn settle<T: 'static>(
    mut args: Arguments<'_>,
    prepare: fn(Arc<Map>) -> T,
) -> Result<Prepared<T>, Vec<(Node, Node)>> {
    if args.nodes.len() == 1 {
        let (name, maps) = (args.node(), args.environment.maps.clone());
        return Ok(Prepared::new(name, move |name| prepare(maps.get(name).cloned().unwrap_or_default())));
    }
    let mut map = Map::default();
    for [key, value] in args.nodes.as_chunks().0 {
        let Some((key, value)) = key.constant_text().zip(value.constant_text()) else {
            return Err(args.pairs());
        };
        map.entry(key.to_owned()).or_insert_with(|| value.to_owned());
    }
    Ok(Prepared::Constant(prepare(Arc::new(map)).into()))
}

fn remap(mut args: Arguments<'_>) -> Node {
    let text = args.text();
    match settle(args, |map| map) {
        Ok(Prepared::Constant(map)) => Node::new(
            (text, Settled(Arc::clone(&map))),
            #[inline(always)]
            |(text, map), scope| {
                let text = scope.searchable(text, |text| map.contains_key(text));
                Ok(map.get(text).map_or(text, String::as_str).into())
            },
        ),
        Ok(map) => Node::new((text, map), |(text, map), scope| {
            let text = scope.searchable(text, |text| map.contains_key(text));
            Ok(map.get(text).map_or(Ok(text), |value| scope.join([value.as_str()]))?.into())
        }),
        Err(pairs) => {
            let pairs: Vec<_> =
                pairs.into_iter().map(|(key, value)| (AsText(key), Apart(AsText(value)))).collect();
            Node::new((text, pairs), |(text, pairs), scope| {
                let chosen = pairs.iter().find(|(key, _)| scope.finds_in(text, |text| *key == text));
                let (value, blank) = chosen.map_or((text, None), |(_, value)| value);
                scope.leave_blank(blank);
                Ok(value.into())
            })
        }
    }
}

fn replace(mut args: Arguments<'_>) -> Node {
    let text = args.text();
    if args.nodes.len() == 2 {
        return replace_one(text, Needle::new(args.node()), args.text());
    }
    match settle(args, Replacer::shared) {
        Ok(replacer) => Node::new((text, replacer), |(text, replacer), scope| match &*replacer {
            Ok(replacer) => Ok(replacer.apply(text, scope)?.into()),
            Err(_) => Err(scope.fail(ErrorKind::TextTooLong, "the map is too large for REPLACE")),
        }),
        Err(pairs) => replace_computed(text, pairs),
    }
}

fn replace_one(text: AsText, from: Needle, to: AsText) -> Node {
    Node::new(
        (text, from, to),
        #[inline(always)]
        |(text, from, to), scope| {
            let text = from.searchable(text, scope);
            let mut spliced = Splicer::new(text, scope);
            while let Some(found) =
                from.find(&text[spliced.position..], scope).filter(|_| !from.text.is_empty())
            {
                let start = spliced.position + found;
                spliced.cut(start..start + from.text.len())?.push_str(to)?;
            }
            Ok(spliced.finish()?.into())
        },
    )
}

fn replace_computed(text: AsText, pairs: Vec<(Node, Node)>) -> Node {
    let pairs: Vec<_> = pairs.into_iter().map(|(from, to)| (Needle::new(from), AsText(to))).collect();
    Node::new((text, pairs), |(text, pairs), scope| {
        // Each pair keeps the place where it next fits, so that no text is searched twice for it.
        let pairs = pairs
            .iter()
            .map(|(from, to)| (from.find(text, scope).filter(|_| !from.text.is_empty()), from, to));
        let pairs = scope.arena.alloc_slice_fill_iter(pairs);
        let mut spliced = Splicer::new(text, scope);
        while let Some((start, from, to)) =
            pairs.iter().filter_map(|&(next, from, to)| Some((next?, from, to))).min_by_key(|pair| pair.0)
        {
            let end = start + from.text.len();
            spliced.cut(start..end)?.push_str(to)?;
            for (next, from, _) in pairs.iter_mut().filter(|pair| pair.0.is_some_and(|next| next < end)) {
                *next = from.find(&text[end..], scope).map(|found| end + found);
            }
        }
        Ok(spliced.finish()?.into())
    })
}

struct Replacer {
    map: Arc<Map>,
    automaton: AhoCorasick,
    /// For each of the automaton's patterns, its index in the map. An empty key has no pattern.
    entries: Vec<usize>,
}

impl Replacer {
    fn shared(map: Arc<Map>) -> Result<Arc<Self>, BuildError> {
        static BUILT: RecentCache<Replacer> = RecentCache::new(|built| {
            built.automaton.memory_usage() + built.map.values().map(String::len).sum::<usize>()
        });
        let is_same = |built: &Self| Arc::ptr_eq(&built.map, &map) || built.map.iter().eq(map.iter());
        BUILT.find_or_build(is_same, || {
            let (entries, keys): (Vec<_>, Vec<_>) =
                map.keys().enumerate().filter(|(_, key)| !key.is_empty()).unzip();
            // The quickest kind takes up to a kilobyte for each byte of the keys.
            let is_large = keys.iter().map(|key| key.len()).sum::<usize>() > 4096;
            let automaton = AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostFirst)
                .kind(is_large.then_some(AhoCorasickKind::ContiguousNFA))
                .build(keys)?;
            Ok(Self { map: map.clone(), automaton, entries })
        })
    }

    fn apply<'a>(&self, text: &'a str, scope: Scope<'a>) -> Evaluated<'a, &'a str> {
        // A single word may well be found where the phrase that holds it is not.
        let has_phrase =
            |text: &str| self.automaton.find_iter(text).any(|found| text[found.range()].contains(' '));
        let text = scope.searchable(text, has_phrase);
        let mut spliced = Splicer::new(text, scope);
        for found in self.automaton.find_iter(text) {
            spliced.cut(found.range())?.push_str(&self.map[self.entries[found.pattern().as_usize()]])?;
        }
        spliced.finish()
    }
}
