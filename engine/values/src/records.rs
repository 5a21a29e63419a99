//! Records that follow one another in one text.

use std::ops::Range;

use bumpalo::Bump;
use wide::u8x32;

use crate::Record;

/// Where a record is in a block of text.
#[derive(Clone, Copy, Debug)]
pub struct RowSpan {
    /// Its bounds are `first..=last`.
    pub first: u32,
    pub last: u32,
    /// The line ends and the bytes before it in the block.
    pub line: u32,
    pub offset: u32,
}

/// See [`Record`] for the fields that they share.
#[derive(Clone, Copy)]
pub struct Records<'a> {
    pub text: &'a str,
    pub bounds: &'a [u32],
    pub spans: &'a [RowSpan],
    pub quote: u8,
    pub quotes_are_simple: bool,
    /// That of the first record. If it is 0, so are all.
    pub first_number: u64,
    /// The line on which the block starts.
    pub first_line: u64,
}

impl<'a> Records<'a> {
    pub fn only(record: Record<'a>, arena: &'a Bump) -> Self {
        let Record { text, bounds, quote, quotes_are_simple, number, line } = record;
        let spans = arena.alloc([RowSpan { first: 0, last: record.width() as u32, line: 0, offset: 0 }]);
        Self { text, bounds, spans, quote, quotes_are_simple, first_number: number, first_line: line }
    }

    pub fn part(self, places: Range<usize>) -> Self {
        Self { first_number: self.number(places.start), spans: &self.spans[places], ..self }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.spans.len()
    }

    #[inline(always)]
    pub fn number(&self, place: usize) -> u64 {
        if self.first_number == 0 { 0 } else { self.first_number + place as u64 }
    }

    #[inline(always)]
    pub fn line(&self, place: usize) -> u64 {
        self.first_line + u64::from(self.spans[place].line)
    }

    #[inline(always)]
    pub fn width(&self, place: usize) -> usize {
        (self.spans[place].last - self.spans[place].first) as usize
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> Record<'a> {
        Record { number: self.number(place), line: self.line(place), ..self.unnumbered(self.spans[place]) }
    }

    /// The record at `span`, with its number and line left at 0.
    #[inline(always)]
    pub fn unnumbered(&self, span: RowSpan) -> Record<'a> {
        let Self { text, quote, quotes_are_simple, .. } = *self;
        let bounds = &self.bounds[span.first as usize..=span.last as usize];
        Record { text, bounds, quote, quotes_are_simple, number: 0, line: 0 }
    }

    /// Where a field is in the text, within any quotes. `None` if the record lacks it, or if its quotes need care.
    /// It takes no branch on whether there are any.
    #[inline(always)]
    pub fn cell(&self, place: usize, index: u32) -> Option<Range<usize>> {
        let span = self.spans.get(place)?;
        let at = Some(span.first as usize + index as usize).filter(|at| *at < span.last as usize)?;
        let &[before, end] = self.bounds.get(at..at + 2)? else { return None };
        let start = before.wrapping_add(1) as usize;
        let quotes = usize::from(*self.text.as_bytes().get(start)? == self.quote);
        (quotes <= usize::from(self.quotes_are_simple))
            .then(|| start + quotes..(end as usize).wrapping_sub(quotes))
    }

    /// [`Record::field`], if that is just the [`Self::cell`].
    #[inline(always)]
    pub fn plain_field(&self, place: usize, index: u32) -> Option<&'a str> {
        let (cell, bytes) = (self.cell(place, index)?, self.text.as_bytes());
        if *bytes.get(cell.start)? == b' ' || *bytes.get(cell.end.wrapping_sub(1))? == b' ' {
            return None;
        }
        self.text.get(cell)
    }

    /// The `N` bytes from `before` ahead of `part` on, if `part` is in the text and not at its edge. Words of a fixed
    /// size can be loaded from them, whatever its length.
    #[inline(always)]
    pub fn around<const N: usize>(&self, part: &[u8], before: usize) -> Option<&'a [u8; N]> {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr()).wrapping_sub(before);
        self.text.as_bytes().get(offset..)?.first_chunk()
    }

    /// The offset of the first `byte` in `text`, which is found quickest in a short part of a field.
    #[inline(always)]
    pub fn find(&self, byte: u8, text: &[u8]) -> Option<usize> {
        match self.around::<32>(text, 0) {
            Some(window) if text.len() <= window.len() => {
                let found = u8x32::from_array(*window).simd_eq(u8x32::splat(byte)).to_bitmask();
                Some(found.trailing_zeros() as usize).filter(|at| *at < text.len())
            }
            _ => memchr::memchr(byte, text),
        }
    }
}
