//! Rounding to a multiple of a step.

use std::hint::select_unpredictable;
use std::num::NonZero;

use super::decimal::POWERS_OF_TEN;
use super::narrow::nearest;
use super::{Decimal, Narrow};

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
    /// Of the step, or 0 if that is too small or too large for [`Self::apply_narrow`].
    inverse: f64,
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
        let narrow_step = i64::try_from(step.get()).ok().filter(|step| (1 << 16..1 << 60).contains(step));
        Self { step, biases, inverse: narrow_step.map_or(0.0, |step| 1.0 / step as f64) }
    }

    /// `None` is out of range.
    #[inline(always)]
    pub fn apply(self, number: Decimal) -> Option<Decimal> {
        Some(match self.apply_narrow(Narrow::of(number)).get() {
            Some(rounded) => rounded,
            None => self.apply_wide(number)?,
        })
    }

    /// For a number below four million, and up to seven places.
    #[inline(always)]
    pub fn apply_narrow(&self, number: Narrow) -> Narrow {
        let (units, step) = (number.units(), self.step.get() as i64);
        let bias = select_unpredictable(units < 0, self.biases[1] as i64, self.biases[0] as i64);
        let raised = units.wrapping_abs().wrapping_add(bias);
        let near = nearest::<0>(raised as f64 * self.inverse).wrapping_mul(step);
        let magnitude = near.wrapping_sub(select_unpredictable(raised.wrapping_sub(near) < 0, step, 0));
        let is_narrow = (self.inverse != 0.0) & (units.unsigned_abs() < 1 << 62);
        Narrow::provided(is_narrow, select_unpredictable(units < 0, magnitude.wrapping_neg(), magnitude))
    }

    #[inline(never)]
    fn apply_wide(self, number: Decimal) -> Option<Decimal> {
        let raised =
            number.units().unsigned_abs().checked_add(self.biases[usize::from(number.is_negative())])?;
        Decimal::from_magnitude(number.is_negative(), raised - raised % self.step)
    }
}
