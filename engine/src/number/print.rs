use std::fmt;
use std::ops::Range;

use bumpalo::Bump;

use super::Decimal;

const ONE: u64 = 10_u64.pow(Decimal::PLACES);
const MILLION: u64 = 1_000_000;
const POINT: usize = 28;

const ROOM: usize = POINT + 20;

/// A decimal's text, on the stack: no exponent, grouping or trailing zeros.
pub struct Printed {
    bytes: [u8; ROOM],
    place: Range<usize>,
}

/// The three ASCII digits of a number below 1000, and a zero byte.
#[inline(always)]
pub fn three_digits(number: usize) -> [u8; 4] {
    static DIGITS: [[u8; 4]; 1024] = {
        let (mut all, mut number) = ([[0; 4]; 1024], 0);
        while number < 1000 {
            all[number] =
                [b'0' + (number / 100) as u8, b'0' + (number / 10 % 10) as u8, b'0' + (number % 10) as u8, 0];
            number += 1;
        }
        all
    };
    DIGITS[number % 1024]
}

/// The six ASCII digits of a number below a million, the first in the lowest byte.
#[inline(always)]
fn six_digits(number: u32) -> u64 {
    let three = |number: u32| u64::from(u32::from_le_bytes(three_digits(number as usize)));
    three(number / 1000) | three(number % 1000) << 24
}

const SIX_ZEROS: u64 = u64::from_le_bytes(*b"000000\0\0");

/// Gives the place of the text in `bytes`.
#[inline(always)]
fn print(number: Decimal, bytes: &mut [u8; ROOM]) -> Range<usize> {
    let magnitude = number.units().unsigned_abs();
    let (length, millionths, rest) = if magnitude < u128::from(ONE * MILLION) {
        let (magnitude, whole) = (magnitude as u64, magnitude as u64 / ONE);
        let digits = six_digits(whole as u32);
        bytes[POINT - 6..POINT + 2].copy_from_slice(&digits.to_le_bytes());
        let zeros = ((digits ^ SIX_ZEROS) | 1 << 40).trailing_zeros() as usize / 8;
        (6 - zeros, magnitude / MILLION - whole * MILLION, magnitude % MILLION)
    } else {
        print_large(magnitude, bytes)
    };
    bytes[POINT - length - 1] = b'-';
    bytes[POINT] = b'.';
    let mut write_places = |at: usize, number: u64| {
        let digits = six_digits(number as u32);
        bytes[at..at + 8].copy_from_slice(&digits.to_le_bytes());
        at + 8 - (digits ^ SIX_ZEROS).leading_zeros() as usize / 8
    };
    let mut end = write_places(POINT + 1, millionths);
    if rest != 0 {
        end = write_places(POINT + 7, rest);
    }
    POINT - length - usize::from(number.is_negative())..end - usize::from(end == POINT + 1)
}

/// Prints the whole part. Gives its length, and the two halves of the fraction.
fn print_large(magnitude: u128, bytes: &mut [u8; ROOM]) -> (usize, u64, u64) {
    let (mut buffer, whole) = (itoa::Buffer::new(), magnitude / u128::from(ONE));
    let (digits, fraction) = (buffer.format(whole), (magnitude - whole * u128::from(ONE)) as u64);
    bytes[POINT - digits.len()..POINT].copy_from_slice(digits.as_bytes());
    (digits.len(), fraction / MILLION, fraction % MILLION)
}

#[inline(always)]
#[expect(unsafe_code, reason = "validating what was just stored byte by byte stalls the processor")]
fn as_text(printed: &[u8]) -> &str {
    debug_assert!(printed.is_ascii());
    // SAFETY: the bytes start as zeros, and `print` stores only ASCII in them.
    unsafe { str::from_utf8_unchecked(printed) }
}

impl Decimal {
    pub fn print_in(self, arena: &Bump) -> &str {
        let bytes = arena.alloc([0; ROOM]);
        let place = print(self, bytes);
        as_text(&bytes[place])
    }
}

impl Printed {
    #[inline]
    pub fn new(number: Decimal) -> Self {
        let mut printed = Self { bytes: [0; ROOM], place: 0..0 };
        printed.place = print(number, &mut printed.bytes);
        printed
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[self.place.clone()]
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        as_text(self.as_bytes())
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Printed::new(*self).as_str())
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
