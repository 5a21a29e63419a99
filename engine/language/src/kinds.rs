//! A template's `kinds`: the phrases by which `KIND` tells what kind of row a record is.

use std::sync::{Arc, OnceLock};

use bumpalo::Bump;
use indexmap::IndexMap;
use unicode_normalization::UnicodeNormalization;

use crate::functions::letters::{is_accent, spelt_out};
use crate::phrases::Phrases;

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
    /// Finds where they start. It is built when a phrase is first sought anywhere in a text.
    search: OnceLock<Option<Arc<Phrases>>>,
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

    /// The kind of the first phrase in the text, and of the longest where several start together.
    pub fn of(&self, text: &str, extent: Extent, arena: &Bump) -> Option<&str> {
        let text = &*if needs_only_small_letters(text) {
            let copy = arena.alloc_str(text);
            copy.make_ascii_lowercase();
            copy
        } else {
            arena.alloc_str(&Self::fold(text))
        };
        let longest_from = |start: usize| {
            let ends = (start + 1..=text.len().min(start + self.longest)).rev();
            ends.filter(|&end| parts_words(text, end)).find_map(|end| self.phrases.get(&text[start..end]))
        };
        let kind = match extent {
            Extent::Whole => self.phrases.get(text),
            Extent::Start => longest_from(0),
            Extent::Anywhere => {
                let mut found =
                    self.search()?.find_all(text).filter(|found| parts_words(text, found.start()));
                found.find_map(|found| {
                    let whole =
                        parts_words(text, found.end()).then(|| self.phrases.get(&text[found.range()]));
                    whole.unwrap_or_else(|| longest_from(found.start()))
                })
            }
        };
        kind.map(String::as_str)
    }

    fn search(&self) -> Option<&Phrases> {
        let phrases = self.phrases.keys().filter(|phrase| !phrase.is_empty());
        let build = || Phrases::shared(phrases.map(|phrase| phrase.as_bytes().to_vec()).collect());
        self.search.get_or_init(build).as_deref()
    }
}

/// Whether it is ASCII words with single spaces between them.
fn needs_only_small_letters(text: &str) -> bool {
    // Folds that never stop early take many bytes at a time.
    let bytes = text.as_bytes();
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    text.trim_ascii().len() == text.len()
        && bytes.iter().fold(true, |plain, byte| plain & (b' '..=b'~').contains(byte))
        && pairs.fold(true, |single, (one, next)| single & ((*one != b' ') | (*next != b' ')))
}

/// Whether a phrase may start or end here. Scripts without capitals may have no spaces either, so it always can.
fn parts_words(text: &str, at: usize) -> bool {
    text.split_at_checked(at).is_some_and(|(before, after)| {
        !(before.ends_with(char::is_lowercase) && after.starts_with(char::is_lowercase))
    })
}
