//! Copies a short text to its place in a CSV row, in the quickest way that the processor has.

use wide::u8x16;

use super::buffer::{OVERRUN, copy_if_plain};

/// The longest text that is short.
const SHORT: usize = 64;

/// Where one cell is written. What follows the cell there is arbitrary.
pub type Room = [u8; SHORT + OVERRUN];

/// By a cell's first byte, the highest byte that calls for a closer look: always the controls, and after
/// a sign also `!` and `(`, which make a formula of it. A branch on the sign would be mispredicted.
static SUSPECT_UP_TO: [[u8; 16]; 256] = {
    let mut all = [[b'\r'; 16]; 256];
    all[b'=' as usize] = [u8::MAX; 16];
    all[b'+' as usize] = [b'('; 16];
    all[b'-' as usize] = all[b'+' as usize];
    all[b'@' as usize] = all[b'+' as usize];
    all
};

#[derive(Clone, Copy, Debug)]
pub struct Marks {
    pub delimiter: u8,
    pub quote: u8,
}

impl Marks {
    /// Flags the bytes of this cell that may need quotes or the formula guard.
    #[inline(always)]
    pub fn finder(self, cell: &[u8]) -> impl Fn(u8x16) -> u8x16 + use<> {
        let suspect = u8x16::from_array(SUSPECT_UP_TO[usize::from(cell.first().copied().unwrap_or(0))]);
        let (delimiters, quotes) = (u8x16::splat(self.delimiter), u8x16::splat(self.quote));
        move |bytes| bytes.min(suspect).simd_eq(bytes) | bytes.simd_eq(delimiters) | bytes.simd_eq(quotes)
    }
}

pub trait Copier: Copy {
    /// Gives the length of what it has written. `None` leaves the cell to the careful writer.
    fn copy(self, cell: &[u8], room: &mut Room, marks: Marks) -> Option<usize>;
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Copier for Portable {
    #[inline(always)]
    fn copy(self, cell: &[u8], room: &mut Room, marks: Marks) -> Option<usize> {
        (cell.len() <= SHORT && copy_if_plain(cell, room, marks.finder(cell))).then_some(cell.len())
    }
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "vector instructions, behind proof that the processor has them")]
mod x86 {
    use std::arch::x86_64::*;
    use std::hint::select_unpredictable;

    use bxp_values::cpu::Avx512;

    use super::{Copier, Marks, Room, SHORT};

    /// By a cell's first byte, all bits or none.
    static MAY_START_FORMULA: [i8; 256] = {
        let mut all = [0; 256];
        (all[b'=' as usize], all[b'+' as usize], all[b'-' as usize], all[b'@' as usize]) = (-1, -1, -1, -1);
        all
    };

    /// It takes no branch on the cell's length, nor on whether a delimiter in it calls for quotes.
    impl Copier for Avx512 {
        #[inline(always)]
        fn copy(self, cell: &[u8], room: &mut Room, Marks { delimiter, quote }: Marks) -> Option<usize> {
            if cell.len() > SHORT {
                return None;
            }
            // An empty text may point nowhere, and even a load of nothing from there is slow.
            let start = select_unpredictable(cell.is_empty(), c"".as_ptr().cast(), cell.as_ptr());
            // SAFETY: `self` proves that AVX-512 is there. `start` has a byte, the mask lets only the cell's bytes be
            // loaded, and the room has more than the 65 that may be stored.
            unsafe {
                let within = _bzhi_u64(u64::MAX, cell.len() as u32);
                let bytes = _mm512_maskz_loadu_epi8(within, start.cast());
                let equal =
                    |byte: u8| _mm512_mask_cmpeq_epi8_mask(within, bytes, _mm512_set1_epi8(byte as i8));
                let controls = _mm512_mask_cmple_epu8_mask(within, bytes, _mm512_set1_epi8(b'\r' as i8));
                let formula =
                    (equal(b'=') | equal(b'(') | equal(b'|')) & MAY_START_FORMULA[usize::from(*start)] as u64;
                if controls | equal(quote) | formula != 0 {
                    return None;
                }
                let quotes = usize::from(equal(delimiter) != 0);
                room[0] = quote;
                _mm512_storeu_si512(room[quotes..].as_mut_ptr().cast(), bytes);
                room[quotes + cell.len()] = quote;
                Some(cell.len() + 2 * quotes)
            }
        }
    }
}
