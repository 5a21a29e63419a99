//! A cell such as `1.234,50`, in a file whose decimal mark is no point.

use bumpalo::Bump;

use super::{Decimal, DecimalMark, Grouped, NumberError, read, regroup};

/// The cell's own text. It is read by its file's mark, under which `1.234` is thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeral<'a> {
    text: &'a str,
    mark: DecimalMark,
}

impl<'a> Numeral<'a> {
    /// `None` for a cell that means the same under a decimal point. Only its ends are looked at.
    #[inline(always)]
    pub fn new(text: &'a str, mark: DecimalMark) -> Option<Self> {
        const MINUS_SIGN_LEAD: u8 = "\u{2212}".as_bytes()[0];
        if mark == DecimalMark::POINT
            || !matches!(text.as_bytes().first(), Some(&(b'0'..=b'9' | b'-' | MINUS_SIGN_LEAD)))
        {
            return None;
        }
        // Spaces alone make no number: the cell may be a phone number.
        let (digits, last_mark) = text.bytes().rev().enumerate().find(|(_, byte)| !byte.is_ascii_digit())?;
        (last_mark == mark.0 || (digits, last_mark) == (3, b'.')).then_some(Self { text, mark })
    }

    #[inline(always)]
    pub fn as_written(self) -> &'a str {
        self.text
    }

    pub fn value(self) -> Result<Decimal, NumberError> {
        if let Some(usual) = self.grouped(None) {
            return Ok(usual.value());
        }
        let mut room = [0; 96];
        let plain = room.get_mut(..self.text.len()).and_then(|room| regroup(self.text, self.mark, room));
        plain.map_or_else(|| read(self.text, self.mark), str::parse)
    }

    /// The same digits with a point and no grouping, as text functions see them. What is no number after all
    /// stays as it is. `around` spares a copy: it holds the text from [`Grouped::MARGIN`] on.
    #[inline(never)]
    pub fn with_point(self, around: Option<&[u8; 48]>, arena: &'a Bump) -> &'a str {
        match self.grouped(around) {
            Some(usual) => usual.plain(arena),
            None => regroup(self.text, self.mark, arena.alloc_slice_fill_copy(self.text.len(), 0))
                .unwrap_or(self.text),
        }
    }

    #[inline(always)]
    fn grouped(self, around: Option<&[u8; 48]>) -> Option<Grouped> {
        match around {
            _ if self.mark != DecimalMark::COMMA => None,
            Some(around) => Grouped::read(around, self.text.len(), DecimalMark::COMMA),
            None => Grouped::of(self.text, DecimalMark::COMMA),
        }
    }
}
