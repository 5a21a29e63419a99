//! Lets a space in a template's phrase find a no-break space, or any other that typesetting uses.
//!
//! The text as it is comes first, since such a space may be meant: it groups the digits of `1 046 EUR`, and it
//! is a part of names from which row ids are made.

use crate::Chunk;

fn is_typeset_space(character: char) -> bool {
    !character.is_ascii() && character.is_whitespace()
}

pub fn with_plain_spaces(text: &str) -> String {
    text.replace(is_typeset_space, " ")
}

impl<'a> Chunk<'a> {
    /// Whether a search may have to try the text with other spaces.
    #[inline(always)]
    pub(crate) fn may_respace(&self, text: &str) -> bool {
        self.matches_any_space && !text.is_ascii()
    }

    /// The text to search: with plain spaces if `finds` succeeds only then, and else as it is.
    #[inline(always)]
    pub(crate) fn searchable(&self, text: &'a str, finds: impl Fn(&str) -> bool) -> &'a str {
        if self.may_respace(text) { self.respaced(text, &finds).unwrap_or(text) } else { text }
    }

    #[inline(never)]
    fn respaced(&self, text: &str, finds: &dyn Fn(&str) -> bool) -> Option<&'a str> {
        if !text.contains(is_typeset_space) || finds(text) {
            return None;
        }
        let plain = with_plain_spaces(text);
        // A cell loses the plain spaces around it.
        let found = [&plain, plain.trim_matches(' ')].into_iter().find(|text| finds(text))?;
        self.join([found]).ok()
    }

    /// Whether `finds` succeeds on the text, or on its [searchable](Self::searchable) form.
    #[inline(always)]
    pub(crate) fn finds_in(&self, text: &'a str, finds: impl Fn(&str) -> bool) -> bool {
        finds(self.searchable(text, &finds))
    }
}
