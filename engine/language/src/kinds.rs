//! A template's `kinds`: the phrases by which `KIND` tells what kind of row a record is.

use std::sync::{Arc, OnceLock};

use bumpalo::Bump;
use bxp_values::short_text::{Case, has_only_single_spaces, in_case};
use indexmap::IndexMap;
use unicode_normalization::UnicodeNormalization;

use crate::functions::letters::{is_accent, spelt_out};
use crate::phrases::{Found, Phrases};
use crate::{CHUNK, Each, Selection};

/// Where in a text a phrase must stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    Start,
    Anywhere,
}

#[derive(Clone, Debug, Default)]
pub struct Kinds {
    /// The kind of each folded phrase.
    phrases: IndexMap<String, String, foldhash::fast::RandomState>,
    /// The length of the longest of them.
    longest: usize,
    /// Finds those that are not empty, and has the index of each. It is built when a phrase is first sought anywhere in a text.
    search: OnceLock<Option<(Arc<Phrases>, Vec<usize>)>>,
}

impl Kinds {
    /// A phrase that another kind has already stays with it, and that kind is returned.
    pub fn add(&mut self, kind: &str, phrase: &str) -> Option<&str> {
        let folded = Self::fold(phrase);
        self.search.take();
        self.longest = self.longest.max(folded.len());
        let owner = self.phrases.entry(folded).or_insert_with(|| kind.to_owned());
        (owner != kind).then_some(owner)
    }

    /// The form in which phrases are compared: small letters without accents, and single plain spaces.
    pub fn fold(text: &str) -> String {
        let mut folded = String::with_capacity(text.len());
        let mut push = |character: char| match character {
            _ if character.is_whitespace() => {
                folded.extend((!folded.is_empty() && !folded.ends_with(' ')).then_some(' '));
            }
            _ if character.is_ascii() => folded.push(character.to_ascii_lowercase()),
            '\u{ad}' | '\u{200b}' | '\u{feff}' => {}
            '‘' | '’' => folded.push('\''),
            'ς' => folded.push('σ'),
            _ if is_accent(character) => {}
            _ => folded.push(character),
        };
        if text.is_ascii() {
            text.chars().for_each(&mut push);
        } else {
            for character in text.nfkd().flat_map(char::to_lowercase) {
                match spelt_out(character) {
                    Some(letters) => letters.chars().for_each(&mut push),
                    None => push(character),
                }
            }
        }
        folded.truncate(folded.trim_end().len());
        folded
    }

    /// Replaces each wanted text by the kind of the first phrase in it, and of the longest where several start
    /// together, or else by `""`.
    pub fn classify<'a>(
        &'a self,
        texts: &mut Each<&'a str>,
        wanted: Selection,
        extent: Extent,
        arena: &'a Bump,
    ) {
        wanted.into_iter().for_each(|place| texts[place] = Self::fold_in(texts[place], arena));
        let mut best = [None; CHUNK];
        if extent == Extent::Anywhere
            && !wanted.is_empty()
            && let Some((search, indexes)) = self.search()
        {
            search.find(texts, wanted, &mut |Found { place, phrase, end }| {
                let Some((phrase, kind)) = self.phrases.get_index(indexes[phrase]) else { return };
                let start = end - phrase.len();
                let is_better = best[place].is_none_or(|(earliest, _)| start <= earliest);
                if is_better && parts_words(texts[place], start) && parts_words(texts[place], end) {
                    best[place] = Some((start, kind));
                }
            });
        }
        for place in wanted {
            let text = texts[place];
            let kind = match extent {
                Extent::Whole => self.phrases.get(text),
                Extent::Start => {
                    let ends = (1..=text.len().min(self.longest)).rev();
                    ends.filter(|&end| parts_words(text, end)).find_map(|end| self.phrases.get(&text[..end]))
                }
                Extent::Anywhere => best[place].map(|(_, kind)| kind),
            };
            texts[place] = kind.map_or("", String::as_str);
        }
    }

    #[inline]
    fn fold_in<'a>(text: &str, arena: &'a Bump) -> &'a str {
        let small = in_case(text, Case::Lower, |_| None, arena).filter(|_| has_only_single_spaces(text));
        small.unwrap_or_else(|| arena.alloc_str(&Self::fold(text)))
    }

    fn search(&self) -> Option<&(Arc<Phrases>, Vec<usize>)> {
        let build = || {
            let phrases = self.phrases.keys().enumerate().filter(|(_, phrase)| !phrase.is_empty());
            let (indexes, list) = phrases.map(|(index, phrase)| (index, phrase.as_bytes().to_vec())).unzip();
            Some((Phrases::shared(list)?, indexes))
        };
        self.search.get_or_init(build).as_ref()
    }
}

/// Whether a phrase may start or end here. Scripts without capitals may have no spaces either, so it always can.
fn parts_words(text: &str, at: usize) -> bool {
    text.split_at_checked(at).is_some_and(|(before, after)| {
        !(before.ends_with(char::is_lowercase) && after.starts_with(char::is_lowercase))
    })
}
