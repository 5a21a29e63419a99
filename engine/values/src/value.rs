use bumpalo::Bump;
use jiff::civil::DateTime;

use crate::date::{DateValue, read_iso};
use crate::number::{self, Decimal, DecimalMark, NumberError, Numeral, Plain};

/// What expressions compute with. A number or a date stays one until something asks for its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// A tag of a whole word is copied in one piece.
#[repr(u64)]
pub enum Value<'a> {
    Number(Decimal),
    Text(&'a str),
    /// Text that was formatted on purpose, and is written without being [tidied](tidy).
    Verbatim(&'a str),
    /// Text too, which is a number only by its file's decimal mark.
    Numeral(Numeral<'a>),
    Date(DateValue),
    Bool(bool),
}

impl<'a> Value<'a> {
    pub const EMPTY: Self = Self::Text("");

    /// Its text, if that needs no printing.
    #[inline]
    pub fn as_text(self) -> Option<&'a str> {
        match self {
            Self::Text(text) | Self::Verbatim(text) => Some(text),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn to_text(self, arena: &'a Bump) -> &'a str {
        match self {
            Self::Text(text) | Self::Verbatim(text) => text,
            Self::Numeral(numeral) => numeral.with_point(None, arena),
            Self::Number(number) => number.print_in(arena),
            Self::Date(date) => date.print_in(arena),
            Self::Bool(true) => "true",
            Self::Bool(false) => "false",
        }
    }

    /// The text that it has as the result of a whole expression.
    #[inline(always)]
    pub fn to_final_text(self, arena: &'a Bump) -> &'a str {
        match self {
            Self::Text(_) | Self::Numeral(_) => tidy(self.to_text(arena), arena),
            other => other.to_text(arena),
        }
    }

    /// The empty text is 0.
    #[inline(always)]
    pub fn to_number(self, mark: DecimalMark) -> Result<Decimal, NumberError> {
        match self {
            Self::Text("") | Self::Verbatim("") => Ok(Decimal::ZERO),
            Self::Text(text) | Self::Verbatim(text) => number::read(text, mark),
            Self::Numeral(numeral) => numeral.value(),
            Self::Number(number) => Ok(number),
            Self::Date(_) => Err(NumberError::NotANumber),
            Self::Bool(truth) => Ok(i64::from(truth).into()),
        }
    }

    /// A date, or text that is one in ISO form.
    #[inline(always)]
    pub fn to_datetime(self) -> Option<DateTime> {
        match self {
            Self::Date(date) => Some(date.datetime()),
            other => read_iso(other.as_text()?),
        }
    }

    #[inline]
    pub fn is_truthy(self) -> bool {
        match self {
            Self::Text(text) | Self::Verbatim(text) => !text.is_empty(),
            Self::Numeral(_) | Self::Date(_) => true,
            Self::Number(number) => !number.is_zero(),
            Self::Bool(truth) => truth,
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.as_text().is_some_and(str::is_empty)
    }

    /// Whether it is text that is empty or only spaces, tabs and line breaks.
    #[inline]
    pub fn is_blank(self) -> bool {
        self.as_text()
            .is_some_and(|text| text.bytes().all(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n')))
    }

    /// The same value, no longer exempt from tidying.
    #[inline]
    pub fn plain(self) -> Self {
        self.as_text().map_or(self, Self::Text)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl From<Decimal> for Value<'_> {
    #[inline]
    fn from(number: Decimal) -> Self {
        Self::Number(number)
    }
}

impl From<i64> for Value<'_> {
    #[inline]
    fn from(integer: i64) -> Self {
        Self::Number(integer.into())
    }
}

impl From<bool> for Value<'_> {
    #[inline]
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

/// Text that is a plain number loses its trailing zeros and its exponent. Codes such as `007.50` stay.
#[inline(always)]
pub fn tidy<'a>(text: &'a str, arena: &'a Bump) -> &'a str {
    match text.as_bytes() {
        bytes @ [first @ ..=b'9', second, ..]
            if may_be_untidy(bytes) && !(*first == b'0' && second.is_ascii_digit()) =>
        {
            tidy_number(text, arena)
        }
        _ => text,
    }
}

/// Whether it ends in a zero or a point, or has a letter where an exponent's could be.
#[inline(always)]
fn may_be_untidy(text: &[u8]) -> bool {
    const LETTER_BITS: u32 = 0x4040_4040;
    let word = |back| {
        text[text.len().saturating_sub(back)..].first_chunk().map_or(0, |word| u32::from_le_bytes(*word))
    };
    matches!(text.last(), Some(b'0' | b'.')) | ((word(4) | word(6)) & LETTER_BITS != 0)
}

fn tidy_number<'a>(text: &'a str, arena: &'a Bump) -> &'a str {
    let Some(plain) = Plain::split(text) else { return text };
    match (plain.fraction, plain.exponent) {
        (None, None) => text,
        // Without a point or a sign, 45E4 may be a code.
        (None, Some(exponent)) if !exponent.starts_with(['+', '-']) => text,
        (_, Some(_)) => plain.value().map_or(text, |number| number.print_in(arena)),
        (Some(_), None) if text.len() > 26 && plain.value().is_none() => text,
        (Some(fraction), None) => match fraction.bytes().rev().take_while(|&digit| digit == b'0').count() {
            zeros if zeros < fraction.len() => &text[..text.len() - zeros],
            _ if plain.whole.bytes().all(|digit| digit == b'0') => "0",
            zeros => &text[..text.len() - zeros - 1],
        },
    }
}
