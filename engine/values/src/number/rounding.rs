//! Rounding to a multiple of a step.

use std::hint::select_unpredictable;
use std::num::NonZero;

use super::Decimal;
use super::decimal::POWERS_OF_TEN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    HalfAwayFromZero,
    TowardZero,
    Floor,
    Ceiling,
}

/// It adds a bias to a number's magnitude, and cuts the sum down to a multiple of the step. All are in units.
#[derive(Clone, Copy, Debug)]
pub struct Rounder {
    step: NonZero<u128>,
    /// For a positive number, and for a negative one.
    biases: [u128; 2],
}

impl Rounder {
    /// Negative places mean tens, hundreds and so on.
    #[inline]
    pub fn to_places(places: i32, rounding: Rounding) -> Self {
        let dropped = (i64::from(Decimal::PLACES) - i64::from(places)).max(0) as usize;
        match POWERS_OF_TEN.get(dropped).copied().and_then(NonZero::new) {
            Some(step) => Self::new(step, rounding),
            None => Self::new(NonZero::<u128>::MAX, Rounding::TowardZero),
        }
    }

    /// `None` for a step of zero. Its sign does not matter.
    #[inline]
    pub fn to_step(step: Decimal, rounding: Rounding) -> Option<Self> {
        Some(Self::new(NonZero::new(step.units().unsigned_abs())?, rounding))
    }

    #[inline]
    fn new(step: NonZero<u128>, rounding: Rounding) -> Self {
        let biases = match rounding {
            Rounding::HalfAwayFromZero => [step.get() / 2; 2],
            Rounding::TowardZero => [0, 0],
            Rounding::Floor => [0, step.get() - 1],
            Rounding::Ceiling => [step.get() - 1, 0],
        };
        Self { step, biases }
    }

    /// `None` is out of range.
    #[inline(always)]
    pub fn apply(self, number: Decimal) -> Option<Decimal> {
        Some(match self.apply_short(number) {
            Some(units) => Decimal::from_units(units.into()),
            None => self.apply_wide(number)?,
        })
    }

    #[inline(always)]
    fn apply_short(self, number: Decimal) -> Option<i64> {
        let (units, step) = (number.short()?, NonZero::<u64>::try_from(self.step).ok()?);
        let bias = select_unpredictable(units < 0, self.biases[1] as u64, self.biases[0] as u64);
        let raised = units.unsigned_abs().checked_add(bias)?;
        let magnitude = i64::try_from(raised - raised % step).ok()?;
        Some(select_unpredictable(units < 0, -magnitude, magnitude))
    }

    #[inline(never)]
    fn apply_wide(self, number: Decimal) -> Option<Decimal> {
        let raised =
            number.units().unsigned_abs().checked_add(self.biases[usize::from(number.is_negative())])?;
        Decimal::from_magnitude(number.is_negative(), raised - raised % self.step)
    }
}
