//! Reading, multiplying and printing the numbers that fit in 64 bits, which nearly all do.
//!
//! Nothing here takes a branch or reads a table, so that [`Selection::map`](crate::Selection::map) can run it on
//! many numbers at a time. Vectors cannot divide integers, so floats estimate each quotient and integers correct it.

use std::hint::select_unpredictable as select;
use std::ops::Range;

use super::short::{repeated, spelt};
use super::{Decimal, DecimalMark};

const ONE: i64 = Decimal::ONE.units() as i64;
const MILLION: i64 = 1_000_000;

/// The units of a [`Decimal`] below nine million, or else a mark that the general code must take over.
#[derive(Clone, Copy, Debug, Default)]
pub struct Narrow(i64);

/// The nearest multiple of 2^`SHIFT`, for a float that is below 2^51 of those.
#[inline(always)]
pub(super) fn nearest<const SHIFT: u32>(number: f64) -> i64 {
    // The sum has no bits to spare for a smaller step.
    let counter = (3_u64 << (51 + SHIFT)) as f64;
    ((number + counter).to_bits().wrapping_sub(counter.to_bits()) << SHIFT) as i64
}

impl Narrow {
    pub const NONE: Self = Self(i64::MIN);

    #[inline(always)]
    pub(super) fn provided(holds: bool, units: i64) -> Self {
        select(holds, Self(units), Self::NONE)
    }

    #[inline(always)]
    pub fn of(Decimal { low, high }: Decimal) -> Self {
        Self::provided(low >> 63 == high, low)
    }

    #[inline(always)]
    pub(super) fn units(self) -> i64 {
        self.0
    }

    #[inline(always)]
    fn is_number(self) -> bool {
        self.0 != Self::NONE.0
    }

    #[inline(always)]
    pub fn get(self) -> Option<Decimal> {
        self.is_number().then(|| Decimal::from_units(self.0.into()))
    }

    /// For a product below four million.
    #[inline(always)]
    #[expect(clippy::should_implement_trait, reason = "an operator would hide that it may give no number")]
    pub fn mul(self, other: Self) -> Self {
        // Floats give the leading digits. What they miss is small, so arithmetic that wraps gets it exactly.
        let rough = self.0 as f64 * other.0 as f64 * (1.0 / ONE as f64);
        let missed = |estimate: i64| self.0.wrapping_mul(other.0).wrapping_sub(estimate.wrapping_mul(ONE));
        let estimate = nearest::<11>(rough);
        let estimate = estimate.wrapping_add(nearest::<0>(missed(estimate) as f64 * (1.0 / ONE as f64)));
        // A half is rounded away from zero.
        let rest = missed(estimate).wrapping_add(ONE / 2 + ((self.0 ^ other.0) >> 63));
        let product = estimate.wrapping_add(i64::from(rest >= ONE) - i64::from(rest < 0));
        Self::provided(self.is_number() & other.is_number() & (rough.abs() < 4e18), product)
    }

    /// For a number with up to six places.
    #[inline(always)]
    pub fn print(self, mark: DecimalMark) -> NarrowText {
        const ZEROS: u64 = repeated(b'0') >> 8;
        let magnitude = self.0.wrapping_abs();
        let millionths = nearest::<0>(magnitude as f64 * (1.0 / MILLION as f64));
        let whole = nearest::<0>((millionths as f64 - (MILLION as f64 - 1.0) / 2.0) * (1.0 / MILLION as f64));
        let fraction = millionths.wrapping_sub(whole.wrapping_mul(MILLION));
        // Seven digits each, of which the fraction's first is 0.
        let (whole, fraction) = (digits(whole as u64) >> 8, digits(fraction as u64) >> 8);

        let leading_zeros = (whole | 1 << 48).trailing_zeros() as u64 & !7;
        let (whole, whole_bits) = ((whole | ZEROS) >> leading_zeros, 56 - leading_zeros);
        let (whole, whole_bits) =
            select(self.0 < 0, (whole << 8 | u64::from(b'-'), whole_bits + 8), (whole, whole_bits));
        let fraction_bits = 64 - (u64::from(fraction.leading_zeros()) & !7);
        let fraction = fraction | (ZEROS & !0xFF) | u64::from(mark.0);
        let is_whole_text = self.is_number() & (millionths.wrapping_mul(MILLION) == magnitude);
        let length = select(is_whole_text, (whole_bits + fraction_bits) / 8, 0);
        NarrowText([
            whole | (fraction << 8) << (whole_bits - 8),
            fraction >> (64 - whole_bits) | length << 56,
        ])
    }
}

/// The values of the eight digits of a number, the first in the lowest byte.
#[inline(always)]
fn digits(number: u64) -> u64 {
    // Each step splits every part of the word in two, by a multiplication that stands for a division.
    let split = |parts: u64, quotients: u64, divisor: u64, bits: u32| {
        quotients | parts.wrapping_sub(quotients.wrapping_mul(divisor)) << bits
    };
    let number = number & 0x7FF_FFFF;
    let fours = split(number, (number * 109_951_163) >> 40, 10_000, 32);
    let twos = split(fours, fours.wrapping_mul(10_486) >> 20 & 0x7F_0000_007F, 100, 16);
    split(twos, twos.wrapping_mul(103) >> 10 & 0x000F_000F_000F_000F, 10, 8)
}

/// Up to 15 bytes of a printed number, and their count in the last.
#[derive(Clone, Copy, Debug, Default)]
pub struct NarrowText([u64; 2]);

impl NarrowText {
    pub const NONE: Self = Self([0; 2]);

    /// Gives the length of the text, unless the number needs the general code. What follows it is arbitrary.
    #[inline(always)]
    pub fn write(&self, room: &mut [u8; 16]) -> Option<usize> {
        room[..8].copy_from_slice(&self.0[0].to_le_bytes());
        room[8..].copy_from_slice(&self.0[1].to_le_bytes());
        Some((self.0[1] >> 56) as usize % 16).filter(|length| *length > 0)
    }
}

/// A cell of up to eight bytes after any minus.
#[derive(Clone, Copy, Debug)]
pub struct NarrowCell {
    /// The eight bytes with which it ends.
    word: u64,
    /// How many of their bits come before its digits. The sign is the cell's.
    unused_bits: i64,
}

impl NarrowCell {
    pub const NONE: Self = Self { word: 0, unused_bits: 0 };

    #[inline(always)]
    pub fn new(text: &[u8], cell: Range<usize>) -> Option<Self> {
        let negative = *text.get(cell.start)? == b'-';
        let unused =
            Some((cell.start + usize::from(negative) + 8).wrapping_sub(cell.end)).filter(|it| *it < 8)?;
        let word = u64::from_le_bytes(*text.get(..cell.end)?.last_chunk()?);
        Some(Self { word, unused_bits: (8 * unused as i64) | i64::from(negative) << 63 })
    }

    /// For digits with at most one point, which is not the last byte.
    #[inline(always)]
    pub fn read(self) -> Narrow {
        let loaded = (self.word ^ repeated(b'0')) & u64::MAX << (self.unused_bits & 63);
        let others = (loaded.wrapping_add(repeated(0x76)) | loaded) & repeated(0x80);
        let point = others >> 7;
        let digits = loaded ^ point.wrapping_mul(u64::from(b'.' ^ b'0'));
        let is_sound = (others & others.wrapping_sub(1) == 0)
            & (digits & point.wrapping_mul(0xFF) == 0)
            & (others >> 63 == 0);
        // The digits before the point move up a byte, into its place.
        let before = digits & point.saturating_sub(1);
        let magnitude = spelt(digits.wrapping_add(before.wrapping_mul(0xFF))) as i64;
        let places = others.leading_zeros() / 8 % 8;
        let factor = |bit: u32, factor: i64| select(places & bit == 0, factor, 1);
        let scale = (ONE / 10_000_000) * factor(1, 10) * factor(2, 100) * factor(4, 10_000);
        let fits = (magnitude < 9 * MILLION) | (places > 0);
        let units = magnitude.wrapping_mul(scale);
        Narrow::provided(is_sound & fits, select(self.unused_bits < 0, units.wrapping_neg(), units))
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;
    use proptest::prelude::*;

    use super::*;
    use crate::number::Plain;

    fn units() -> impl Strategy<Value = i64> {
        (any::<i64>(), 0..64_u32, 0..13_u32, 0..2_i64).prop_map(|(bits, shift, zeros, half)| {
            let step = 10_i64.pow(zeros);
            ((bits >> shift) / step * step).saturating_add(half * step / 2)
        })
    }

    fn read(cell: &str) -> Option<Decimal> {
        NarrowCell::new(format!("1.-,9,99{cell}.").as_bytes(), 8..8 + cell.len())?.read().get()
    }

    #[test]
    fn the_usual_forms_take_this_path() {
        for cell in ["0", "-12345.67", "8999999", "999999.9", ".1234567", "0.500"] {
            assert_eq!(read(cell), Some(cell.parse().unwrap()), "{cell}");
        }
        assert!(NarrowCell::NONE.read().get().is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(20_000))]

        #[test]
        fn a_cell_is_read_as_the_careful_reader_reads_it(cell in "-?[0-9]{0,9}\\.?[0-9]{0,4}|[-+0-9./ e,é]{0,8}") {
            if let Some(number) = read(&cell) {
                prop_assert_eq!(Some(number), Plain::split(&cell).and_then(|plain| plain.value()));
            }
        }

        #[test]
        fn a_product_is_exact(left in units(), right in units()) {
            let exact = BigInt::from(left) * right;
            let half = if exact < BigInt::ZERO { -ONE / 2 } else { ONE / 2 };
            let rounded = (exact + half) / ONE;
            match Narrow(left).mul(Narrow(right)).get() {
                Some(product) => prop_assert_eq!(BigInt::from(product.units()), rounded),
                None => prop_assert!(rounded.bits() > 61 || left.min(right) == i64::MIN),
            }
        }

        #[test]
        fn a_number_is_printed_as_the_general_code_prints_it(units in units()) {
            let mut room = [0; 16];
            let printed = Narrow(units).print(DecimalMark::POINT).write(&mut room).map(|length| &room[..length]);
            let general = Decimal::from_units(units.into()).to_string();
            prop_assert_eq!(printed, (units % MILLION == 0).then_some(general.as_bytes()));
        }
    }
}
