use std::fmt;

use bumpalo::Bump;

use super::{Decimal, DecimalMark};

const ONE: u64 = 10_u64.pow(Decimal::PLACES);
const MILLION: u64 = 1_000_000;
/// Room for the longest number, and for the words that are stored past its end.
pub const PRINTED_BYTES: usize = 48;

/// A decimal's text, on the stack: no exponent, grouping or trailing zeros.
pub struct Printed {
    bytes: [u8; PRINTED_BYTES],
    length: usize,
}

/// The three ASCII digits of a number below 1000, and a zero byte.
#[inline(always)]
pub(crate) fn three_digits(number: usize) -> [u8; 4] {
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

const EIGHT_ZEROS: u64 = u64::from_le_bytes(*b"00000000");
const SIX_ZEROS: u64 = u64::from_le_bytes(*b"000000\0\0");

/// Prints the whole part at `start`. Gives where it ends, and the fraction.
#[inline(never)]
fn print_large(magnitude: u128, bytes: &mut [u8; PRINTED_BYTES], start: usize) -> (usize, u64) {
    let mut buffer = itoa::Buffer::new();
    // Halving both sides twelve times lets billions be divided within one word.
    let (whole, digits) = match u64::try_from(magnitude >> Decimal::PLACES) {
        Ok(halved) => {
            let whole = halved / (ONE >> Decimal::PLACES);
            (whole.into(), buffer.format(whole))
        }
        Err(_) => (magnitude / u128::from(ONE), buffer.format(magnitude / u128::from(ONE))),
    };
    bytes[start..][..digits.len()].copy_from_slice(digits.as_bytes());
    (start + digits.len(), (magnitude - whole * u128::from(ONE)) as u64)
}

/// For bytes that this module has filled with digits, signs and points.
#[inline(always)]
#[expect(unsafe_code, reason = "validating what was just stored byte by byte stalls the processor")]
pub(super) fn as_text(printed: &[u8]) -> &str {
    debug_assert!(printed.is_ascii());
    // SAFETY: each caller starts from ASCII bytes, and stores only ASCII in them.
    unsafe { str::from_utf8_unchecked(printed) }
}

impl Decimal {
    /// Gives the length of the text. What follows it in `bytes` is arbitrary.
    #[inline(always)]
    pub fn print(self, mark: DecimalMark, bytes: &mut [u8; PRINTED_BYTES]) -> usize {
        let (point, places) = self.print_parts(mark, bytes);
        point + places + usize::from(places > 0)
    }

    /// Gives the offset of the mark, which is always written, and the count of places after it.
    #[inline(always)]
    fn print_parts(self, mark: DecimalMark, bytes: &mut [u8; PRINTED_BYTES]) -> (usize, usize) {
        let start = usize::from(self.is_negative());
        bytes[0] = b'-';
        let (point, fraction) = match self.short() {
            Some(units) => {
                let (whole, fraction) = ((units.unsigned_abs() / ONE) as u32, units.unsigned_abs() % ONE);
                let digits = u64::from(b'0' + (whole / MILLION as u32) as u8)
                    | six_digits(whole % MILLION as u32) << 8;
                let zeros = ((digits ^ EIGHT_ZEROS) | 1 << 48).trailing_zeros() as usize / 8;
                bytes[start..start + 8].copy_from_slice(&(digits >> (8 * zeros)).to_le_bytes());
                (start + 7 - zeros, fraction)
            }
            None => print_large(self.units().unsigned_abs(), bytes, start),
        };
        let rest = &mut bytes[point..point + 15];
        rest[0] = mark.0;
        let mut write_places = |at: usize, number: u64| {
            let digits = six_digits(number as u32);
            rest[at..at + 8].copy_from_slice(&digits.to_le_bytes());
            at + 7 - (digits ^ SIX_ZEROS).leading_zeros() as usize / 8
        };
        let mut places = write_places(1, fraction / MILLION);
        if fraction % MILLION != 0 {
            places = write_places(7, fraction % MILLION);
        }
        (point, places)
    }

    pub fn print_in(self, arena: &Bump) -> &str {
        let bytes = arena.alloc([0; PRINTED_BYTES]);
        let length = self.print(DecimalMark::POINT, bytes);
        as_text(&bytes[..length])
    }

    /// With zeros added, up to that many places. They may be 32 at most.
    pub fn print_padded_in(self, places: usize, arena: &Bump) -> &str {
        const MOST_PLACES: usize = 32;
        let bytes = arena.alloc([0; PRINTED_BYTES + MOST_PLACES]);
        let (point, own) =
            self.print_parts(DecimalMark::POINT, bytes.first_chunk_mut().expect("it is longer"));
        bytes[point + 1 + own..][..MOST_PLACES].fill(b'0');
        let places = places.max(own);
        as_text(&bytes[..point + places + usize::from(places > 0)])
    }
}

impl Printed {
    #[inline]
    pub fn new(number: Decimal) -> Self {
        let mut printed = Self { bytes: [0; PRINTED_BYTES], length: 0 };
        printed.length = number.print(DecimalMark::POINT, &mut printed.bytes);
        printed
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        as_text(&self.bytes[..self.length])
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
