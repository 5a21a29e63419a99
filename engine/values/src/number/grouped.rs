//! Reads the form that nearly all amounts have, `-1.234,56` or `-1,234.56`, within a few registers.
//! How many groups and places a cell has varies from row to row, so nothing here branches on that.

use std::hint::select_unpredictable;

use bumpalo::Bump;
use wide::u8x16;

use super::print::as_text;
use super::short::{repeated, spelt};
use super::{Decimal, DecimalMark};

/// By the decimal mark's offset, a bit for each separator that groups the digits before it.
const SEPARATORS: [u16; 16] = [0, 0, 0, 0, 0, 0x2, 0x4, 0x8, 0, 0x22, 0x44, 0x88, 0, 0, 0, 0];

/// A number with one to eight digits on either side of its decimal mark.
#[derive(Clone, Copy)]
pub struct Grouped {
    negative: bool,
    /// Digit values: those before the mark end in the top byte, and those after it start in the lowest.
    whole: u64,
    fraction: u64,
    whole_digits: usize,
    places: usize,
}

impl Grouped {
    /// Where the cell starts within the bytes around it. Words are loaded across both of its ends.
    pub const MARGIN: usize = 16;

    /// Like [`Self::read`], for text without known bytes around it.
    #[inline(always)]
    pub(super) fn of(text: &str, mark: DecimalMark) -> Option<Self> {
        let mut around = [0; 48];
        around[Self::MARGIN..].get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        Self::read(&around, text.len(), mark)
    }

    /// `mark` is a point or a comma. `None` for any other form, which may still be a number.
    #[inline(always)]
    pub fn read(around: &[u8; 48], length: usize, mark: DecimalMark) -> Option<Self> {
        let separator = if mark == DecimalMark::POINT { b',' } else { b'.' };
        let negative = around[Self::MARGIN] == b'-';
        let start = Self::MARGIN + usize::from(negative);
        let length = length.wrapping_sub(usize::from(negative));
        if !(1..=16).contains(&length) {
            return None;
        }
        let bytes = u8x16::from_array(*around[start..].first_chunk()?);
        let within = |flags: u8x16| flags.to_bitmask() & ((1 << length) - 1);
        let values = bytes - u8x16::splat(b'0');
        let others = within(!values.min(u8x16::splat(9)).simd_eq(values));
        let separators = within(bytes.simd_eq(u8x16::splat(separator)));
        let at_mark = (others | 1).ilog2() as usize % 16;
        if around[start + at_mark] != mark.0 || others != separators | 1 << at_mark {
            return None;
        }

        let is_grouped = separators != 0;
        let (whole_digits, places) =
            (at_mark - select_unpredictable(is_grouped, at_mark / 4, 0), length - at_mark - 1);
        let is_misgrouped =
            is_grouped & ((separators != u32::from(SEPARATORS[at_mark])) | (around[start] == b'0'));
        if is_misgrouped || !(1..=8).contains(&whole_digits) || !(1..=8).contains(&places) {
            return None;
        }

        let word = |at: usize| Some(u64::from_le_bytes(*around[at..].first_chunk()?));
        let last = word(start + at_mark - 8)?;
        let without_separators =
            last & 0xFFFF_FF00_0000_0000 | (last & 0xFFFF_FF00) << 8 | word(start + at_mark - 10)? & 0xFFFF;
        let whole = select_unpredictable(is_grouped, without_separators, last);
        Some(Self {
            negative,
            whole: whole & repeated(0xF) << (64 - 8 * whole_digits),
            fraction: word(start + at_mark + 1)? & repeated(0xF) >> (64 - 8 * places),
            whole_digits,
            places,
        })
    }

    #[inline(always)]
    pub fn value(self) -> Decimal {
        let magnitude = (spelt(self.whole) * 100_000_000 + spelt(self.fraction)) as i64;
        let signed = if self.negative { -magnitude } else { magnitude };
        Decimal::from_units(i128::from(signed) * 10_i128.pow(Decimal::PLACES - 8))
    }

    /// The same digits, with a point and no grouping.
    #[inline(always)]
    pub fn plain(self, arena: &Bump) -> &str {
        const POINT: usize = 9;
        let text = arena.alloc([b'.'; POINT + 9]);
        text[POINT - 8..POINT].copy_from_slice(&(self.whole | repeated(b'0')).to_le_bytes());
        text[POINT + 1..].copy_from_slice(&(self.fraction | repeated(b'0')).to_le_bytes());
        let start = POINT - self.whole_digits;
        text[start - 1] = b'-';
        as_text(&text[start - usize::from(self.negative)..=POINT + self.places])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::number::regroup;

    fn read(cell: &str, filler: u8, mark: DecimalMark) -> Option<Grouped> {
        let mut around = [filler; 48];
        around[Grouped::MARGIN..][..cell.len()].copy_from_slice(cell.as_bytes());
        Grouped::read(&around, cell.len(), mark)
    }

    #[test]
    fn the_usual_forms_take_this_path() {
        for cell in ["0,5", "-0,00", "1.234,00", "12.345.678,9", "12345678,5", "-1,23456789", "007,50"] {
            assert!(read(cell, b';', DecimalMark::COMMA).is_some(), "{cell}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(3_000))]

        #[test]
        fn it_agrees_with_the_careful_reader(
            cell in "-?[0-9]{0,4}(\\.[0-9]{3}){0,3}(,[0-9]{0,9})?|[-0-9.,]{0,8}|-?[0-9]{0,9}[.,e ][0-9.]{0,9}",
            filler in prop::sample::select(b"19.,-;\xC3".to_vec()),
        ) {
            let swapped = cell.replace(',', "_").replace('.', ",").replace('_', ".");
            for (cell, mark) in [(cell, DecimalMark::COMMA), (swapped, DecimalMark::POINT)] {
                let Some(quick) = read(&cell, filler, mark) else { continue };
                let mut room = [0; 32];
                let careful = regroup(&cell, mark, &mut room);
                let arena = Bump::new();
                prop_assert_eq!(Some(quick.plain(&arena)), careful);
                prop_assert_eq!(Ok(quick.value()), careful.unwrap().parse());
            }
        }
    }
}
