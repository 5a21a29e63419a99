//! An argument that is searched for.

use memchr::memmem::{self, Finder};

use crate::{Evaluated, Node, Scope};

pub enum Needle {
    Constant(String, Box<Finder<'static>>),
    Computed(Node),
}

/// A needle's text on one record.
#[derive(Clone, Copy)]
pub struct NeedleText<'a> {
    pub text: &'a str,
    finder: Option<&'a Finder<'static>>,
}

impl Needle {
    pub fn new(node: Node) -> Self {
        match node.constant_text() {
            Some(text) => Self::Constant(text.to_owned(), Box::new(Finder::new(text).into_owned())),
            None => Self::Computed(node),
        }
    }

    #[inline(always)]
    pub fn get<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, NeedleText<'a>> {
        Ok(match self {
            Self::Constant(text, finder) => NeedleText { text, finder: Some(finder) },
            Self::Computed(node) => NeedleText { text: node.text(scope)?, finder: None },
        })
    }
}

impl NeedleText<'_> {
    #[inline(always)]
    pub fn searchable<'a>(self, haystack: &'a str, scope: &Scope<'a>) -> &'a str {
        scope.searchable(haystack, |haystack| haystack.contains(self.text))
    }

    /// The byte offset of its first occurrence.
    #[inline(always)]
    pub fn find(self, haystack: &str, scope: &Scope<'_>) -> Option<usize> {
        let haystack = haystack.as_bytes();
        match (self.text.as_bytes(), self.finder) {
            (&[only], _) => scope.record.find(only, haystack),
            (_, Some(finder)) => finder.find(haystack),
            (needle, None) => memmem::find(haystack, needle),
        }
    }
}
