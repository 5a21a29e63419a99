//! The records that are evaluated together, and what evaluation keeps for them.

use std::cell::{Cell, RefCell};
use std::fmt::{Display, Write};
use std::ops::Range;

use bumpalo::Bump;
use bumpalo::collections::String as ArenaString;
use bxp_values::diagnostic::Span;
use bxp_values::number::{DecimalMark, Grouped};
use bxp_values::{Record, Records, limits, short_text};

use crate::functions::LookedUp;
use crate::results::{Compute, Results};
use crate::shared::Remembered;
use crate::{CHUNK, CallValue, ErrorKind, Evaluated, Failure, Failures, Scope, Selection, Value};

/// A `[Name]` that the file lacks, in a place where the template does not provide for that.
#[derive(Debug)]
pub struct MissingColumn {
    pub name: String,
    /// Of the expression.
    pub path: Vec<String>,
    pub span: Span,
}

impl Compute for MissingColumn {
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let read = MissingRead { column: self, records: wanted, earlier: chunk.missing.get() };
        chunk.missing.set(Some(chunk.arena.alloc(read)));
        out.put_each(chunk, wanted, |_| Ok(Value::EMPTY))
    }
}

struct MissingRead<'a> {
    column: &'a MissingColumn,
    records: Selection,
    earlier: Option<&'a Self>,
}

/// Makes chunks, once binding is over.
#[derive(Clone, Copy)]
pub struct Scopes {
    pub(super) decimal_mark: DecimalMark,
    pub(super) matches_any_space: bool,
    pub(super) shared: usize,
}

impl Scopes {
    /// For up to [`CHUNK`] records.
    #[inline]
    pub fn chunk<'a>(&self, records: Records<'a>, arena: &'a Bump) -> &'a Chunk<'a> {
        arena.alloc(Chunk {
            records,
            arena,
            decimal_mark: self.decimal_mark,
            matches_any_space: self.matches_any_space,
            shared: arena.alloc_slice_fill_default(self.shared),
            blanks: Cell::default(),
            looked_up: Cell::default(),
            missing: Cell::default(),
            calls: Cell::default(),
            text_allowance: Cell::new(limits::BUILT_TEXT_BYTES),
            is_overspent: Cell::default(),
        })
    }

    /// A record in a chunk of its own.
    pub fn lone<'a>(&self, record: Record<'a>, arena: &'a Bump) -> &'a Chunk<'a> {
        self.chunk(Records::only(record, arena), arena)
    }
}

/// Cuts a range of records' indexes into those of chunks.
pub struct Cuts {
    rest: Range<usize>,
    /// Up to here, each record is taken alone.
    alone_until: usize,
}

impl Cuts {
    pub fn new(indexes: Range<usize>) -> Self {
        Self { rest: indexes, alone_until: 0 }
    }

    /// Whether the last chunk's results must be dropped, because its records come again one by one. Together
    /// they may build only as much text as each may alone.
    pub fn takes_back(&mut self, chunk: &Chunk<'_>) -> bool {
        let is_too_much = chunk.is_overspent.get() && chunk.records.count() > 1;
        if is_too_much {
            self.alone_until = self.rest.start;
            self.rest.start -= chunk.records.count();
        }
        is_too_much
    }
}

impl Iterator for Cuts {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let start = self.rest.start;
        self.rest.start = self.rest.end.min(start + if start < self.alone_until { 1 } else { CHUNK });
        Some(start..self.rest.start).filter(|cut| !cut.is_empty())
    }
}

/// What traced calls have returned, each with its record's place.
pub type Calls = RefCell<Vec<(usize, CallValue)>>;

pub struct Chunk<'a> {
    pub records: Records<'a>,
    pub arena: &'a Bump,
    pub decimal_mark: DecimalMark,
    pub(super) matches_any_space: bool,
    pub(super) shared: &'a [Cell<Option<&'a RefCell<Remembered<'a>>>>],
    /// The failures that gave `""` and that nothing has dealt with yet.
    pub(super) blanks: Cell<Failures<'a>>,
    pub(super) looked_up: Cell<Option<&'a RefCell<LookedUp<'a>>>>,
    /// The latest reading of a column that the file lacks.
    missing: Cell<Option<&'a MissingRead<'a>>>,
    pub(super) calls: Cell<Option<&'a Calls>>,
    pub(super) text_allowance: Cell<usize>,
    is_overspent: Cell<bool>,
}

impl<'a> Chunk<'a> {
    /// Has the calls of traced expressions recorded in `calls`.
    pub fn tracing(&'a self, calls: &'a Calls) -> &'a Self {
        self.calls.set(Some(calls));
        self
    }

    pub fn all(&self) -> Selection {
        Selection::first(self.records.count())
    }

    #[inline(always)]
    pub fn scope(&'a self, place: usize) -> Scope<'a> {
        Scope { chunk: self, place }
    }

    /// The value's text. That of a cell is made quicker here than by the value itself.
    #[inline(always)]
    pub fn text(&self, value: Value<'a>) -> &'a str {
        match value {
            Value::Numeral(numeral) => numeral.with_point(
                self.records.around(numeral.as_written().as_bytes(), Grouped::MARGIN),
                self.arena,
            ),
            other => other.to_text(self.arena),
        }
    }

    /// The loop in which every function runs.
    #[inline(always)]
    pub(crate) fn each(
        &'a self,
        wanted: Selection,
        mut work: impl FnMut(Scope<'a>) -> Evaluated<'a, ()>,
    ) -> Failures<'a> {
        let mut failures = Failures::NONE;
        for place in wanted {
            if let Err(failure) = work(self.scope(place)) {
                failures = failures.with(place, failure, self.arena);
            }
        }
        failures
    }

    /// Runs `evaluate` apart, and gives the blanks that it left instead of passing them on.
    #[inline(always)]
    pub fn isolate<T>(&self, evaluate: impl FnOnce() -> T) -> (T, Failures<'a>) {
        let outer = self.blanks.take();
        (evaluate(), self.blanks.replace(outer))
    }

    /// Passes on blanks that [`Self::isolate`] held back.
    #[inline(always)]
    pub(crate) fn pass_on(&self, blanks: Failures<'a>) {
        self.blanks.set(self.blanks.get().and(blanks, self.arena));
    }

    /// The missing columns that have been read as `''`, the latest first, and for which records.
    #[inline(always)]
    pub fn missing_columns(&self) -> impl Iterator<Item = (&'a MissingColumn, Selection)> + use<'a> {
        std::iter::successors(self.missing.get(), |read| read.earlier).map(|read| (read.column, read.records))
    }

    /// The enclosing call or operator adds the place.
    #[cold]
    pub(crate) fn fail(&self, kind: ErrorKind, detail: impl Display) -> &'a Failure<'a> {
        self.arena.alloc(Failure { kind, detail: self.format(detail), span: Span::default() })
    }

    /// Short text of a bounded length, in the arena.
    pub(crate) fn format(&self, text: impl Display) -> &'a str {
        let mut formatted = ArenaString::with_capacity_in(96, self.arena);
        write!(formatted, "{text}").expect("writing to a string cannot fail");
        formatted.into_bump_str()
    }

    /// Counts `bytes` of text that is about to be built against the limit.
    #[inline(always)]
    pub(crate) fn spend(&self, bytes: usize) -> Evaluated<'a, ()> {
        self.text_allowance
            .set(self.text_allowance.get().checked_sub(bytes).ok_or_else(|| self.overspend())?);
        Ok(())
    }

    #[cold]
    fn overspend(&self) -> &'a Failure<'a> {
        self.is_overspent.set(true);
        let mib = limits::BUILT_TEXT_BYTES >> 20;
        self.fail(
            ErrorKind::TextTooLong,
            format_args!("one record's expressions may build {mib} MiB of text"),
        )
    }

    /// Room in the arena for `bytes` of text. Whoever grows it further must [`Self::spend`] that too.
    #[inline(always)]
    pub(crate) fn buffer(&self, bytes: usize) -> Evaluated<'a, ArenaString<'a>> {
        self.spend(bytes)?;
        Ok(ArenaString::with_capacity_in(bytes, self.arena))
    }

    #[inline(always)]
    pub(crate) fn join<'p>(
        &self,
        parts: impl IntoIterator<Item = &'p str, IntoIter: Clone>,
    ) -> Evaluated<'a, &'a str> {
        let parts = parts.into_iter();
        let length = parts.clone().map(str::len).sum();
        self.spend(length)?;
        Ok(short_text::joined(parts, length, self.arena))
    }
}
