//! Building text whose length is not known beforehand, within the record's limit.

use std::ops::Range;

use bumpalo::collections::String as ArenaString;

use crate::{Evaluated, Scope};

pub struct Builder<'a> {
    scope: Scope<'a>,
    text: ArenaString<'a>,
}

impl<'a> Builder<'a> {
    #[inline]
    pub fn new(scope: Scope<'a>, expected_bytes: usize) -> Evaluated<'a, Self> {
        Ok(Self { scope, text: scope.buffer(expected_bytes)? })
    }

    #[inline]
    fn reserve(&mut self, bytes: usize) -> Evaluated<'a, ()> {
        if bytes > self.text.capacity() - self.text.len() { self.grow(bytes) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, bytes: usize) -> Evaluated<'a, ()> {
        let more = bytes.max(self.text.capacity() / 2);
        self.scope.spend(more)?;
        self.text.reserve_exact(self.text.capacity() - self.text.len() + more);
        Ok(())
    }

    #[inline(always)]
    pub fn push(&mut self, character: char) -> Evaluated<'a, ()> {
        self.reserve(character.len_utf8())?;
        self.text.push(character);
        Ok(())
    }

    #[inline]
    pub fn push_str(&mut self, part: &str) -> Evaluated<'a, ()> {
        self.reserve(part.len())?;
        self.text.push_str(part);
        Ok(())
    }

    #[inline]
    pub fn finish(self) -> &'a str {
        self.text.into_bump_str()
    }
}

/// A text in which parts are replaced from left to right. Nothing is copied until one is.
pub struct Splicer<'a> {
    scope: Scope<'a>,
    text: &'a str,
    built: Option<Builder<'a>>,
    /// Where the last part that was cut out ended.
    pub position: usize,
}

impl<'a> Splicer<'a> {
    #[inline]
    pub fn new(text: &'a str, scope: Scope<'a>) -> Self {
        Self { scope, text, built: None, position: 0 }
    }

    /// Cuts a part out. What is pushed next takes its place.
    #[inline(always)]
    pub fn cut(&mut self, part: Range<usize>) -> Evaluated<'a, &mut Builder<'a>> {
        const USUAL_GROWTH: usize = 16;
        let built = match &mut self.built {
            Some(built) => built,
            none => none.insert(Builder::new(self.scope, self.text.len() + USUAL_GROWTH)?),
        };
        built.push_str(&self.text[self.position..part.start])?;
        self.position = part.end;
        Ok(built)
    }

    #[inline(always)]
    pub fn finish(self) -> Evaluated<'a, &'a str> {
        let Some(mut built) = self.built else { return Ok(self.text) };
        built.push_str(&self.text[self.position..])?;
        Ok(built.finish())
    }
}
