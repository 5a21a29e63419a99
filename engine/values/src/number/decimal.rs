use primitive_fixed_point_decimal::ConstScaleFpdec;

use super::{Narrow, Rounder, Rounding};

type Fixed = ConstScaleFpdec<i128, 12>;

/// A signed 128-bit count of 10⁻¹². Results are rounded half away from zero; `None` is out of range.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Decimal(i128);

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
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(10_i128.pow(Self::PLACES));

    /// The number that is `units` × 10⁻¹².
    pub const fn from_units(units: i128) -> Self {
        Self(units)
    }

    pub const fn units(self) -> i128 {
        self.0
    }

    #[inline]
    pub(super) fn from_magnitude(negative: bool, magnitude: u128) -> Option<Self> {
        if negative { 0_i128.checked_sub_unsigned(magnitude) } else { i128::try_from(magnitude).ok() }
            .map(Self)
    }

    pub const fn is_zero(self) -> bool {
        self.0 == 0
    }

    pub const fn is_negative(self) -> bool {
        self.0 < 0
    }

    pub const fn is_positive(self) -> bool {
        self.0 > 0
    }

    /// The whole part, held within the range of `i64`.
    #[inline]
    pub fn to_integer(self) -> i64 {
        match self.short() {
            Some(units) => units / Self::ONE.0 as i64,
            None => (self.0 / Self::ONE.0).clamp(i64::MIN.into(), i64::MAX.into()) as i64,
        }
    }

    #[inline]
    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }

    #[inline]
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.0.checked_sub(other.0).map(Self)
    }

    #[inline]
    pub fn checked_neg(self) -> Option<Self> {
        self.0.checked_neg().map(Self)
    }

    #[inline]
    pub fn checked_abs(self) -> Option<Self> {
        self.0.checked_abs().map(Self)
    }

    /// Its units, if they fit in a word, as they do up to nine million.
    #[inline(always)]
    pub(super) fn short(self) -> Option<i64> {
        Some(self.0 as i64).filter(|units| units >> 63 == (self.0 >> 64) as i64)
    }

    #[inline]
    pub fn checked_mul(self, other: Self) -> Option<Self> {
        let wide = || {
            let product: Fixed = Fixed::from_mantissa(self.0).checked_mul(Fixed::from_mantissa(other.0))?;
            Some(Self(product.mantissa()))
        };
        Narrow::of(self).mul(Narrow::of(other)).get().or_else(wide)
    }

    /// The quotient, if both are short and `other` is not zero.
    #[inline(always)]
    pub fn short_div(self, other: Self) -> Option<Self> {
        let (dividend, divisor) = (self.short()?, other.short().filter(|units| *units != 0)?);
        let scaled = u128::from(dividend.unsigned_abs()) * Self::ONE.0 as u128
            + u128::from(divisor.unsigned_abs() / 2);
        let magnitude = (scaled / u128::from(divisor.unsigned_abs())) as i128;
        Some(Self(if (dividend ^ divisor) < 0 { -magnitude } else { magnitude }))
    }

    /// Also `None` when `other` is zero.
    #[inline]
    pub fn checked_div(self, other: Self) -> Option<Self> {
        let wide = || {
            let quotient: Fixed = Fixed::from_mantissa(self.0).checked_div(Fixed::from_mantissa(other.0))?;
            Some(Self(quotient.mantissa()))
        };
        self.short_div(other).or_else(wide)
    }

    /// The remainder, with the sign of this number. `None` when `other` is zero.
    #[inline(always)]
    pub fn checked_rem(self, other: Self) -> Option<Self> {
        match self.short().zip(other.short()).and_then(|(dividend, divisor)| dividend.checked_rem(divisor)) {
            Some(rest) => Some(Self(rest.into())),
            None => (!other.is_zero()).then(|| Self(self.0.wrapping_rem(other.0))),
        }
    }

    /// The number to multiply by in place of dividing by this one, if that gives the very same results.
    pub fn exact_inverse(self) -> Option<Self> {
        const ONE_SQUARED: i128 = Decimal::ONE.0 * Decimal::ONE.0;
        (ONE_SQUARED.checked_rem(self.0)? == 0).then(|| Self(ONE_SQUARED / self.0))
    }

    /// Rounds to `places` decimals; negative places mean tens, hundreds and so on.
    #[inline]
    pub fn round(self, places: i32, rounding: Rounding) -> Option<Self> {
        Rounder::to_places(places, rounding).apply(self)
    }
}

impl From<i64> for Decimal {
    #[inline]
    fn from(integer: i64) -> Self {
        Self(i128::from(integer) * Self::ONE.0)
    }
}
