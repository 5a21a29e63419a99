//! Searching a text for many phrases at once.

use std::sync::Arc;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, Match, MatchKind};

use crate::recent::RecentCache;

#[derive(Debug)]
pub struct Phrases {
    list: Vec<Vec<u8>>,
    automaton: AhoCorasick,
}

impl Phrases {
    /// No phrase may be empty. `None` if there are too many.
    pub fn shared(list: Vec<Vec<u8>>) -> Option<Arc<Self>> {
        static BUILT: RecentCache<Phrases> = RecentCache::new(|built| built.automaton.memory_usage());
        let build = || {
            // The quickest kind takes up to a kilobyte for each byte of the phrases.
            let is_large = list.iter().map(Vec::len).sum::<usize>() > 4096;
            let automaton = AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .kind(is_large.then_some(AhoCorasickKind::ContiguousNFA))
                .build(&list);
            automaton.map(|automaton| Self { list: list.clone(), automaton })
        };
        BUILT.find_or_build(|built| built.list == list, build).ok()
    }

    /// The longest phrase at each place where any starts, from the left.
    #[inline]
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Match> + 'a {
        let mut from = 0;
        std::iter::from_fn(move || {
            let found = self.automaton.find(Input::new(text).range(from..))?;
            from = found.start() + 1;
            Some(found)
        })
    }
}
