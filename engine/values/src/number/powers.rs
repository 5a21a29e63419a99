//! Powers and roots, computed exactly and rounded once.

use num_bigint::BigUint;

use super::Decimal;
use super::decimal::POWERS_OF_TEN;

const ONE: u128 = Decimal::ONE.units().unsigned_abs();

impl Decimal {
    /// `None` is out of range.
    pub fn checked_pow(self, exponent: u16) -> Option<Self> {
        // Without its trailing zeros, the power of an everyday number fits in 128 bits.
        let (digits, places) = match self.short() {
            Some(units) => {
                let (mut digits, mut places) = (units.unsigned_abs(), Self::PLACES);
                for (zeros, step) in [(6, 1_000_000), (3, 1000), (2, 100), (1, 10)] {
                    if digits % step == 0 {
                        (digits, places) = (digits / step, places - zeros);
                    }
                }
                (u128::from(digits), places)
            }
            None => (self.units().unsigned_abs(), Self::PLACES),
        };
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
    #[inline(always)]
    pub fn sqrt(self) -> Option<Self> {
        // Twice the root, cut off, tells which way the root itself rounds.
        let Some(units @ 0..) = self.short() else {
            return self.wide_sqrt();
        };
        let square = units as u128 * (4 * ONE);
        // A float is off by two at most.
        let mut doubled = (units as f64 * (4 * ONE) as f64).sqrt() as i64 as u64;
        while u128::from(doubled).pow(2) > square {
            doubled -= 1;
        }
        while u128::from(doubled + 1).pow(2) <= square {
            doubled += 1;
        }
        Some(Self::from_units(doubled.div_ceil(2).into()))
    }

    fn wide_sqrt(self) -> Option<Self> {
        let units = u128::try_from(self.units()).ok()?;
        let doubled = match units.checked_mul(4 * ONE) {
            Some(square) => square.isqrt(),
            None => (BigUint::from(units) * (4 * ONE)).sqrt().try_into().ok()?,
        };
        Self::from_magnitude(false, doubled.div_ceil(2))
    }
}
