use std::cmp::Ordering;

use primitive_fixed_point_decimal::ConstScaleFpdec;

use super::{Narrow, Rounder, Rounding};

type Fixed = ConstScaleFpdec<i128, 12>;

/// A signed 128-bit count of 10⁻¹². Results are rounded half away from zero; `None` is out of range.
// In two words, which the compiler can load into vectors.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Decimal {
    pub(super) low: i64,
    pub(super) high: i64,
}

pub(super) static POWERS_OF_TEN: [u128; 39] = {
    let mut powers = [1; 39];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

impl Decimal {
    pub const PLACES: u32 = 12;
    pub const ZERO: Self = Self::from_units(0);
    pub const ONE: Self = Self::from_units(10_i128.pow(Self::PLACES));

    /// The number that is `units` × 10⁻¹².
    #[inline(always)]
    pub const fn from_units(units: i128) -> Self {
        Self { low: units as i64, high: (units >> 64) as i64 }
    }

    #[inline(always)]
    pub const fn units(self) -> i128 {
        (self.high as i128) << 64 | self.low as u64 as i128
    }

    #[inline]
    pub(super) fn from_magnitude(negative: bool, magnitude: u128) -> Option<Self> {
        if negative { 0_i128.checked_sub_unsigned(magnitude) } else { i128::try_from(magnitude).ok() }
            .map(Self::from_units)
    }

    #[inline(always)]
    pub const fn is_zero(self) -> bool {
        self.units() == 0
    }

    #[inline(always)]
    pub const fn is_negative(self) -> bool {
        self.units() < 0
    }

    #[inline(always)]
    pub const fn is_positive(self) -> bool {
        self.units() > 0
    }

    /// The whole part, held within the range of `i64`.
    #[inline]
    pub fn to_integer(self) -> i64 {
        match self.short() {
            Some(units) => units / Self::ONE.units() as i64,
            None => (self.units() / Self::ONE.units()).clamp(i64::MIN.into(), i64::MAX.into()) as i64,
        }
    }

    #[inline]
    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.units().checked_add(other.units()).map(Self::from_units)
    }

    #[inline]
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.units().checked_sub(other.units()).map(Self::from_units)
    }

    #[inline]
    pub fn checked_neg(self) -> Option<Self> {
        self.units().checked_neg().map(Self::from_units)
    }

    #[inline]
    pub fn checked_abs(self) -> Option<Self> {
        self.units().checked_abs().map(Self::from_units)
    }

    /// Its units, if they fit in a word, as they do up to nine million.
    #[inline(always)]
    pub(super) fn short(self) -> Option<i64> {
        (self.low >> 63 == self.high).then_some(self.low)
    }

    #[inline]
    pub fn checked_mul(self, other: Self) -> Option<Self> {
        let wide = || {
            let product: Fixed =
                Fixed::from_mantissa(self.units()).checked_mul(Fixed::from_mantissa(other.units()))?;
            Some(Self::from_units(product.mantissa()))
        };
        Narrow::of(self).mul(Narrow::of(other)).get().or_else(wide)
    }

    /// The quotient, if both are short and `other` is not zero.
    #[inline(always)]
    pub fn short_div(self, other: Self) -> Option<Self> {
        let (dividend, divisor) = (self.short()?, other.short().filter(|units| *units != 0)?);
        let scaled = u128::from(dividend.unsigned_abs()) * Self::ONE.units() as u128
            + u128::from(divisor.unsigned_abs() / 2);
        let magnitude = (scaled / u128::from(divisor.unsigned_abs())) as i128;
        Some(Self::from_units(if (dividend ^ divisor) < 0 { -magnitude } else { magnitude }))
    }

    /// Also `None` when `other` is zero.
    #[inline]
    pub fn checked_div(self, other: Self) -> Option<Self> {
        let wide = || {
            let quotient: Fixed =
                Fixed::from_mantissa(self.units()).checked_div(Fixed::from_mantissa(other.units()))?;
            Some(Self::from_units(quotient.mantissa()))
        };
        self.short_div(other).or_else(wide)
    }

    /// Rounds to `places` decimals; negative places mean tens, hundreds and so on.
    #[inline]
    pub fn round(self, places: i32, rounding: Rounding) -> Option<Self> {
        Rounder::to_places(places, rounding).apply(self)
    }
}

impl Ord for Decimal {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.units().cmp(&other.units())
    }
}

impl PartialOrd for Decimal {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<i64> for Decimal {
    #[inline]
    fn from(integer: i64) -> Self {
        Self::from_units(i128::from(integer) * Self::ONE.units())
    }
}
