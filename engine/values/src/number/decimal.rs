use primitive_fixed_point_decimal::ConstScaleFpdec;

type Fixed = ConstScaleFpdec<i128, 12>;

/// A signed 128-bit count of 10⁻¹². Results are rounded half away from zero; `None` is out of range.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Decimal(i128);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    HalfAwayFromZero,
    TowardZero,
    Floor,
    Ceiling,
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
        match i64::try_from(self.0) {
            Ok(units) => units / Self::ONE.0 as i64,
            Err(_) => (self.0 / Self::ONE.0).clamp(i64::MIN.into(), i64::MAX.into()) as i64,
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

    #[inline(always)]
    pub fn checked_mul(self, other: Self) -> Option<Self> {
        /// 10¹² is this, doubled twelve times.
        const FIVES: u64 = 5_u64.pow(Decimal::PLACES);
        let (Ok(left), Ok(right)) = (i64::try_from(self.0), i64::try_from(other.0)) else {
            return self.wide_mul(other);
        };
        let product = u128::from(left.unsigned_abs()) * u128::from(right.unsigned_abs());
        let halved = (product + Self::ONE.0 as u128 / 2) >> Self::PLACES;
        // Most products can be scaled back by long division in two words.
        let Ok(high) = u64::try_from(halved >> 32) else { return self.wide_mul(other) };
        let low = (high % FIVES) << 32 | u64::from(halved as u32);
        let magnitude = (i128::from(high / FIVES) << 32) + i128::from(low / FIVES);
        Some(Self(if (left ^ right) < 0 { -magnitude } else { magnitude }))
    }

    #[inline(never)]
    fn wide_mul(self, other: Self) -> Option<Self> {
        let product: Fixed = Fixed::from_mantissa(self.0).checked_mul(Fixed::from_mantissa(other.0))?;
        Some(Self(product.mantissa()))
    }

    /// Also `None` when `other` is zero.
    #[inline]
    pub fn checked_div(self, other: Self) -> Option<Self> {
        // Most operands fit in a word each, and then one division is enough.
        if let (Ok(dividend), Ok(divisor @ 1..)) =
            (u64::try_from(self.0.unsigned_abs()), u64::try_from(other.0.unsigned_abs()))
        {
            let scaled = u128::from(dividend) * Self::ONE.0 as u128 + u128::from(divisor / 2);
            let magnitude = (scaled / u128::from(divisor)) as i128;
            return Some(Self(if (self.0 ^ other.0) < 0 { -magnitude } else { magnitude }));
        }
        let quotient: Fixed = Fixed::from_mantissa(self.0).checked_div(Fixed::from_mantissa(other.0))?;
        Some(Self(quotient.mantissa()))
    }

    /// The number to multiply by in place of dividing by this one, if that gives the very same results.
    pub fn exact_inverse(self) -> Option<Self> {
        const ONE_SQUARED: i128 = Decimal::ONE.0 * Decimal::ONE.0;
        (ONE_SQUARED.checked_rem(self.0)? == 0).then(|| Self(ONE_SQUARED / self.0))
    }

    /// Rounds to `places` decimals; negative places mean tens, hundreds and so on.
    #[inline]
    pub fn round(self, places: i32, rounding: Rounding) -> Option<Self> {
        let Ok(dropped) = usize::try_from(i64::from(Self::PLACES) - i64::from(places)) else {
            return Some(self);
        };
        match POWERS_OF_TEN.get(dropped) {
            Some(&step) => self.round_to_step(step, rounding),
            None => Some(Self::ZERO),
        }
    }

    /// Rounds to a multiple of `step` units, which must not be zero.
    #[inline]
    pub fn round_to_step(self, step: u128, rounding: Rounding) -> Option<Self> {
        let magnitude = self.0.unsigned_abs();
        let rest = match (u64::try_from(magnitude), u64::try_from(step)) {
            (Ok(magnitude), Ok(step)) => u128::from(magnitude % step),
            _ => magnitude % step,
        };
        let away = match rounding {
            Rounding::HalfAwayFromZero => rest >= step - rest,
            Rounding::TowardZero => false,
            Rounding::Floor => rest != 0 && self.is_negative(),
            Rounding::Ceiling => rest != 0 && !self.is_negative(),
        };
        Self::from_magnitude(self.is_negative(), (magnitude - rest).checked_add(step * u128::from(away))?)
    }
}

impl From<i64> for Decimal {
    #[inline]
    fn from(integer: i64) -> Self {
        Self(i128::from(integer) * Self::ONE.0)
    }
}
