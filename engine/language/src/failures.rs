//! What went wrong on which of a chunk's records.

use std::cell::Cell;

use bumpalo::Bump;

use crate::{CHUNK, Each, Failure, Selection};

/// It is usually empty, and is passed in registers. Copies share their causes, so only the latest may be changed.
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Failures<'a> {
    pub records: Selection,
    causes: Option<&'a Each<Cell<Option<&'a Failure<'a>>>>>,
}

impl<'a> Failures<'a> {
    pub const NONE: Self = Self { records: Selection::NONE, causes: None };

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.records.is_empty()
    }

    #[inline(always)]
    pub fn get(self, place: usize) -> Option<&'a Failure<'a>> {
        if self.records.contains(place) { self.causes?[place].get() } else { None }
    }

    /// Each with its record's place.
    pub fn iter(self) -> impl Iterator<Item = (usize, &'a Failure<'a>)> {
        self.records.into_iter().filter_map(move |place| Some((place, self.get(place)?)))
    }

    /// It replaces any that the record has.
    #[cold]
    pub fn with(self, place: usize, failure: &'a Failure<'a>, arena: &'a Bump) -> Self {
        let causes = self.causes.unwrap_or_else(|| arena.alloc([const { Cell::new(None) }; CHUNK]));
        causes[place].set(Some(failure));
        Self { records: self.records | Selection::only(place), causes: Some(causes) }
    }

    /// With a copy of each of the others.
    #[inline(always)]
    pub fn and(self, others: Self, arena: &'a Bump) -> Self {
        if others.is_empty() { self } else { self.and_any(others, arena) }
    }

    #[cold]
    fn and_any(self, others: Self, arena: &'a Bump) -> Self {
        others.iter().fold(self, |all, (place, failure)| all.with(place, failure, arena))
    }

    #[inline(always)]
    pub fn among(self, records: Selection) -> Self {
        Self { records: self.records & records, ..self }
    }

    /// Puts another failure in place of each for which `change` gives one.
    #[inline(always)]
    pub(crate) fn amended(
        self,
        arena: &'a Bump,
        change: impl Fn(Failure<'a>) -> Option<Failure<'a>>,
    ) -> Self {
        if self.is_empty() { self } else { self.amend_any(arena, &change) }
    }

    #[cold]
    fn amend_any(self, arena: &'a Bump, change: &dyn Fn(Failure<'a>) -> Option<Failure<'a>>) -> Self {
        let changed =
            self.iter().filter_map(|(place, failure)| Some((place, &*arena.alloc(change(*failure)?))));
        changed.fold(self, |all, (place, failure)| all.with(place, failure, arena))
    }
}
