//! An argument that is searched for.

use memchr::memmem::{self, Finder};

use crate::argument::{Argument, AsText};
use crate::{Chunk, Each, Failures, Node, Scope, Selection};

pub struct Needle {
    text: AsText,
    /// If it is constant.
    finder: Option<Finder<'static>>,
}

/// A needle's text on one record.
#[derive(Clone, Copy)]
pub struct NeedleText<'a> {
    pub text: &'a str,
    finder: Option<&'a Finder<'static>>,
}

impl Needle {
    pub fn new(node: Node) -> Self {
        Self { finder: node.constant_text().map(|text| Finder::new(text).into_owned()), text: AsText(node) }
    }
}

impl Argument for Needle {
    type Item<'a> = NeedleText<'a>;
    type Known<'a> = Each<&'a str>;

    #[inline(always)]
    fn room(&self) -> Self::Known<'_> {
        self.text.room()
    }

    #[inline(always)]
    fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        known: &mut Self::Known<'a>,
    ) -> Failures<'a> {
        self.text.evaluate(chunk, wanted, known)
    }

    #[inline(always)]
    fn get<'a>(&'a self, known: &Self::Known<'a>, place: usize) -> NeedleText<'a> {
        NeedleText { text: known[place], finder: self.finder.as_ref() }
    }
}

impl NeedleText<'_> {
    #[inline(always)]
    pub fn searchable<'a>(self, haystack: &'a str, scope: Scope<'a>) -> &'a str {
        scope.searchable(haystack, |haystack| haystack.contains(self.text))
    }

    /// The byte offset of its first occurrence.
    #[inline(always)]
    pub fn find(self, haystack: &str, scope: Scope<'_>) -> Option<usize> {
        let haystack = haystack.as_bytes();
        match (self.text.as_bytes(), self.finder) {
            (&[only], _) => scope.records.find(only, haystack),
            (_, Some(finder)) => finder.find(haystack),
            (needle, None) => memmem::find(haystack, needle),
        }
    }
}
