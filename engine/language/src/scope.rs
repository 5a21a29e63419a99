//! One record of a chunk, as a function sees it.

use std::fmt::Display;
use std::ops::Deref;

use bxp_values::Record;
use bxp_values::diagnostic::{Span, quoted};
use bxp_values::number::{self, Decimal, NumberError};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Chunk, ErrorKind, Evaluated, Failure, Value};

/// What one call returned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct CallValue {
    /// As the source spells it.
    pub name: String,
    /// From the name to just past the `)`.
    pub span: Span,
    pub value: String,
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub chunk: &'a Chunk<'a>,
    pub place: usize,
}

impl<'a> Deref for Scope<'a> {
    type Target = Chunk<'a>;

    #[inline(always)]
    fn deref(&self) -> &Chunk<'a> {
        self.chunk
    }
}

impl<'a> Scope<'a> {
    #[inline(always)]
    pub fn record(self) -> Record<'a> {
        self.records.get(self.place)
    }

    #[inline(always)]
    pub fn record_number(self) -> u64 {
        self.records.number(self.place)
    }

    #[inline(always)]
    pub fn line(self) -> u64 {
        self.records.line(self.place)
    }

    /// The record's field without its quotes and surrounding spaces.
    #[inline(never)]
    pub(crate) fn field(self, index: usize) -> &'a str {
        self.record().field(index, self.arena)
    }

    /// Gives `""` for a failure that is no error, but that an enclosing `IFERROR` catches.
    #[inline(always)]
    pub(crate) fn blank(self, kind: ErrorKind, detail: impl Display) -> Value<'a> {
        // An unreadable date matters most, so it is never displaced.
        if self.blanks.get().get(self.place).is_none_or(|earlier| earlier.kind != ErrorKind::InvalidDate) {
            self.leave_blank(Some(self.fail(kind, detail)));
        }
        Value::EMPTY
    }

    /// Passes on a blank that was held back.
    #[inline(always)]
    pub(crate) fn leave_blank(self, blank: Option<&'a Failure<'a>>) {
        if let Some(blank) = blank {
            self.blanks.set(self.blanks.get().with(self.place, blank, self.arena));
        }
    }

    /// `None` is a result beyond the range of a number.
    #[inline(always)]
    pub(crate) fn in_range(self, result: Option<Decimal>) -> Evaluated<'a, Decimal> {
        result.ok_or_else(|| self.fail(ErrorKind::NumberOverflow, "the result is too large for a number"))
    }

    /// The value as arithmetic reads it.
    #[inline(always)]
    pub fn number(self, value: Value<'a>) -> Evaluated<'a, Decimal> {
        match value {
            Value::Number(number) => Ok(number),
            other => self.read_number(other),
        }
    }

    #[inline(never)]
    fn read_number(self, value: Value<'a>) -> Evaluated<'a, Decimal> {
        value.to_number(self.decimal_mark).or_else(|error| {
            let text = value.to_text(self.arena);
            let (kind, what) = match error {
                NumberError::NotANumber if number::is_nan(text) => return Ok(Decimal::ZERO),
                NumberError::NotANumber => (ErrorKind::NotANumber, "not a number"),
                NumberError::OutOfRange => (ErrorKind::NumberOutOfRange, "number out of range"),
            };
            Err(self.fail(kind, format_args!("{what}: {}", quoted(text))))
        })
    }
}
