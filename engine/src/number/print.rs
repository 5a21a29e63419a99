use std::fmt;
use std::ops::Range;

use bumpalo::Bump;

use super::Decimal;

const ONE: u64 = 10_u64.pow(Decimal::PLACES);
const POINT: usize = 28;

const ROOM: usize = POINT + 20;

/// A decimal's text, on the stack: no exponent, grouping or trailing zeros.
pub struct Printed {
    bytes: [u8; ROOM],
    place: Range<usize>,
}

/// The eight ASCII digits of `number`, most significant first, computed in one register.
#[inline]
fn eight_digits(number: u32) -> [u8; 8] {
    let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7F_0000_007F;
    let twos = hundreds | (fours - hundreds * 100) << 16;
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    ((tens | (twos - tens * 10) << 8) | ZEROS).to_le_bytes()
}

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// Gives the place of the text in `bytes`.
#[inline(always)]
fn print(number: Decimal, bytes: &mut [u8; ROOM]) -> Range<usize> {
    let magnitude = number.units().unsigned_abs();
    let (whole, fraction) = match u64::try_from(magnitude) {
        Ok(small) => (u128::from(small / ONE), small % ONE),
        Err(_) => (magnitude / u128::from(ONE), (magnitude % u128::from(ONE)) as u64),
    };

    let length = if whole < 100_000_000 {
        let digits = eight_digits(whole as u32);
        bytes[POINT - 8..POINT].copy_from_slice(&digits);
        8 - ((u64::from_le_bytes(digits) ^ ZEROS) | 1 << 56).trailing_zeros() as usize / 8
    } else {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(whole);
        bytes[POINT - digits.len()..POINT].copy_from_slice(digits.as_bytes());
        digits.len()
    };
    bytes[POINT - length - 1] = b'-';

    let (high, low) = ((fraction / 10_000) as u32, (fraction % 10_000) as u32);
    let mut write_places = |at: usize, number: u32| {
        let digits = eight_digits(number);
        bytes[at..at + 8].copy_from_slice(&digits);
        at + 8 - (u64::from_le_bytes(digits) ^ ZEROS).leading_zeros() as usize / 8
    };
    let mut end = write_places(POINT + 1, high);
    if low != 0 {
        end = write_places(POINT + 9, low * 10_000);
    }
    bytes[POINT] = b'.';
    POINT - length - usize::from(number.is_negative())..if fraction == 0 { POINT } else { end }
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
