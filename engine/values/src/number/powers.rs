//! Powers and roots, computed exactly and rounded once.

use num_bigint::BigUint;

use super::Decimal;
use super::decimal::POWERS_OF_TEN;

const ONE: u128 = Decimal::ONE.units().unsigned_abs();

impl Decimal {
    /// `None` is out of range.
    pub fn checked_pow(self, exponent: u16) -> Option<Self> {
        // Without its trailing zeros, the power of an everyday number fits in 128 bits.
        let (mut digits, mut places) = (self.units().unsigned_abs(), Self::PLACES);
        for (zeros, step) in [(6, 1_000_000), (3, 1000), (2, 100), (1, 10)] {
            let fewer =
                u64::try_from(digits).map_or_else(|_| digits / u128::from(step), |it| (it / step).into());
            if fewer * u128::from(step) == digits {
                (digits, places) = (fewer, places - zeros);
            }
        }
        let (exponent, places) = (u32::from(exponent), places * u32::from(exponent));
        let narrow = || {
            let power = digits.checked_pow(exponent)?;
            match places.checked_sub(Self::PLACES) {
                None => power.checked_mul(POWERS_OF_TEN[(Self::PLACES - places) as usize]),
                Some(extra) => {
                    let divisor = POWERS_OF_TEN.get(extra as usize)?;
                    Some(power.checked_add(divisor / 2)? / divisor)
                }
            }
        };
        let wide = || {
            let divisor = BigUint::from(10_u8).pow(places);
            ((BigUint::from(digits).pow(exponent) * ONE + &divisor / 2_u8) / divisor).try_into().ok()
        };
        Self::from_magnitude(self.is_negative() && exponent % 2 == 1, narrow().or_else(wide)?)
    }

    /// `None` for a negative number.
    pub fn sqrt(self) -> Option<Self> {
        let units = u128::try_from(self.units()).ok()?;
        // Twice the root, cut off, tells which way the root itself rounds.
        let doubled = match units.checked_mul(4 * ONE) {
            Some(square) => square.isqrt(),
            None => (BigUint::from(units) * (4 * ONE)).sqrt().try_into().ok()?,
        };
        Self::from_magnitude(false, doubled.div_ceil(2))
    }
}
