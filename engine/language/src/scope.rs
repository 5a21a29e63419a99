//! What evaluation needs and keeps for the length of one record.

use std::cell::{Cell, RefCell};
use std::fmt::{Display, Write};

use bumpalo::Bump;
use bumpalo::collections::String as ArenaString;
use bxp_values::Record;
use bxp_values::diagnostic::{Span, quoted};
use bxp_values::limits;
use bxp_values::number::{self, Decimal, DecimalMark, NumberError};
use schemars::JsonSchema;
use serde::Serialize;

use super::{ErrorKind, Evaluated, Failure, Node, Scopes, Value};
use crate::table::Stored;

/// What one call returned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct CallValue {
    /// As the source spells it.
    pub name: String,
    /// From the name to just past the `)`.
    pub span: Span,
    pub value: String,
}

/// A `[Name]` that the file lacks, in a place where the template does not provide for that.
#[derive(Debug)]
pub struct MissingColumn {
    pub name: String,
    /// Of the expression.
    pub path: Vec<String>,
    pub span: Span,
}

struct MissingRead<'a> {
    column: &'a MissingColumn,
    earlier: Option<&'a Self>,
}

/// A typed column's or a `$variable`'s result, and the failure behind any blank in it.
pub(super) type SharedResult<'a> = (Evaluated<'a, Value<'a>>, Option<&'a Failure<'a>>);

pub struct Scope<'a> {
    pub record: Record<'a>,
    pub arena: &'a Bump,
    pub decimal_mark: DecimalMark,
    pub(super) matches_any_space: bool,
    pub(super) variables: &'a [Cell<Option<&'a SharedResult<'a>>>],
    /// A failure that gave `""` and that nothing has dealt with yet.
    pub(super) blank: Cell<Option<&'a Failure<'a>>>,
    /// The last table row that `LOOKUP` found, since a record usually reads several of its fields.
    pub(super) looked_up: Cell<Option<(usize, &'a str, Option<Stored<'a>>)>>,
    /// The latest reading of a column that the file lacks.
    missing: Cell<Option<&'a MissingRead<'a>>>,
    /// The column that was last read as a number, under a decimal comma.
    pub(super) last_number: (Cell<usize>, Cell<Decimal>),
    pub(super) calls: Option<&'a RefCell<Vec<CallValue>>>,
    /// Why the node just called has no result.
    pub(super) failure: Cell<Option<&'a Failure<'a>>>,
    pub(super) text_allowance: Cell<usize>,
}

impl<'a> Scope<'a> {
    #[inline]
    pub(super) fn new(record: Record<'a>, arena: &'a Bump, settled: Scopes) -> Self {
        let Scopes { decimal_mark, matches_any_space, variables } = settled;
        Self {
            record,
            arena,
            decimal_mark,
            matches_any_space,
            variables: if variables == 0 { &[] } else { arena.alloc_slice_fill_default(variables) },
            blank: Cell::new(None),
            looked_up: Cell::new(None),
            missing: Cell::new(None),
            last_number: (Cell::new(usize::MAX), Cell::default()),
            calls: None,
            failure: Cell::new(None),
            text_allowance: Cell::new(limits::BUILT_TEXT_BYTES),
        }
    }

    /// Has the calls of traced expressions recorded in `calls`.
    pub fn tracing(self, calls: &'a RefCell<Vec<CallValue>>) -> Self {
        Self { calls: Some(calls), ..self }
    }

    /// The enclosing call or operator adds the place.
    #[cold]
    pub(crate) fn fail(&self, kind: ErrorKind, detail: impl Display) -> &'a Failure<'a> {
        self.arena.alloc(Failure { kind, detail: self.format(detail), span: Span::default() })
    }

    #[cold]
    pub(super) fn locate(&self, failure: &'a Failure<'a>, span: Span) -> &'a Failure<'a> {
        if failure.span.is_empty() { self.arena.alloc(Failure { span, ..*failure }) } else { failure }
    }

    /// Gives `""` for a failure that is no error, but that an enclosing `IFERROR` catches.
    #[cold]
    pub(crate) fn blank(&self, kind: ErrorKind, detail: impl Display) -> Value<'a> {
        // An unreadable date is the one kind that gets reported, so it is never displaced.
        if self.blank.get().is_none_or(|earlier| earlier.kind != ErrorKind::InvalidDate) {
            self.blank.set(Some(self.fail(kind, detail)));
        }
        Value::EMPTY
    }

    /// Runs `evaluate` apart, and gives the blank that it left instead of passing it on.
    #[inline(always)]
    pub fn isolate<T>(&self, evaluate: impl FnOnce() -> T) -> (T, Option<&'a Failure<'a>>) {
        let outer = self.blank.take();
        (evaluate(), self.blank.replace(outer))
    }

    #[inline(always)]
    pub fn has_blank(&self) -> bool {
        self.blank.get().is_some()
    }

    /// The blank that the expressions since the last call have left.
    #[inline(always)]
    pub fn take_blank(&self) -> Option<&'a Failure<'a>> {
        self.blank.take()
    }

    /// Passes on a blank that [`Self::isolate`] held back.
    #[inline]
    pub(crate) fn pass_on(&self, blank: Option<&'a Failure<'a>>) {
        if blank.is_some() {
            self.blank.set(blank);
        }
    }

    /// Computes what belongs in the slot.
    #[inline(never)]
    pub(super) fn remember(&self, slot: usize, definition: &'a Node) -> &'a SharedResult<'a> {
        let remembered = &*self.arena.alloc_with(|| self.isolate(|| definition.value(self)));
        self.variables[slot].set(Some(remembered));
        remembered
    }

    pub(super) fn note_missing(&self, column: &'a MissingColumn) {
        self.missing.set(Some(self.arena.alloc(MissingRead { column, earlier: self.missing.get() })));
    }

    /// The missing columns that have been read as `''` for this record, the latest first.
    #[inline(always)]
    pub fn missing_columns(&self) -> impl Iterator<Item = &'a MissingColumn> + use<'a> {
        std::iter::successors(self.missing.get(), |read| read.earlier).map(|read| read.column)
    }

    /// `None` is a result beyond the range of a number.
    #[inline]
    pub(crate) fn in_range(&self, result: Option<Decimal>) -> Evaluated<'a, Decimal> {
        result.ok_or_else(|| self.fail(ErrorKind::NumberOverflow, "the result is too large for a number"))
    }

    /// The value as arithmetic reads it.
    #[inline(always)]
    pub fn number(&self, value: Value<'a>) -> Evaluated<'a, Decimal> {
        value
            .to_number(self.decimal_mark)
            .or_else(|error| self.unreadable_number(value.to_text(self.arena), error))
    }

    #[cold]
    fn unreadable_number(&self, text: &str, error: NumberError) -> Evaluated<'a, Decimal> {
        let (kind, what) = match error {
            NumberError::NotANumber if number::is_nan(text) => return Ok(Decimal::ZERO),
            NumberError::NotANumber => (ErrorKind::NotANumber, "not a number"),
            NumberError::OutOfRange => (ErrorKind::NumberOutOfRange, "number out of range"),
        };
        Err(self.fail(kind, format_args!("{what}: {}", quoted(text))))
    }

    /// Short text of a bounded length, in the arena.
    pub(crate) fn format(&self, text: impl Display) -> &'a str {
        let mut formatted = ArenaString::with_capacity_in(96, self.arena);
        write!(formatted, "{text}").expect("writing to a string cannot fail");
        formatted.into_bump_str()
    }

    /// Counts `bytes` of text that is about to be built against the record's limit.
    #[inline]
    pub(crate) fn spend(&self, bytes: usize) -> Evaluated<'a, ()> {
        let left = self.text_allowance.get().checked_sub(bytes).ok_or_else(|| {
            let mib = limits::BUILT_TEXT_BYTES >> 20;
            self.fail(
                ErrorKind::TextTooLong,
                format_args!("one record's expressions may build {mib} MiB of text"),
            )
        })?;
        self.text_allowance.set(left);
        Ok(())
    }

    /// Room in the arena for `bytes` of text. Whoever grows it further must [`Self::spend`] that too.
    #[inline]
    pub(crate) fn buffer(&self, bytes: usize) -> Evaluated<'a, ArenaString<'a>> {
        self.spend(bytes)?;
        Ok(ArenaString::with_capacity_in(bytes, self.arena))
    }

    #[inline]
    pub(crate) fn join(&self, parts: &[&str]) -> Evaluated<'a, &'a str> {
        let mut joined = self.buffer(parts.iter().map(|part| part.len()).sum())?;
        parts.iter().filter(|part| !part.is_empty()).for_each(|part| joined.push_str(part));
        Ok(joined.into_bump_str())
    }
}
