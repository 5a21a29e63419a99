//! Halves the room that figures take in a history, which may hold millions of them.

use bxp_values::number::Decimal;

use crate::{Activity, Figure};

/// An activity as a [`Batch`](super::Batch) keeps it.
pub type Stored = Activity<Slim>;

/// The units of a figure of up to nine million, which nearly all are, or else its place among the [`LargeFigures`].
#[derive(Clone, Copy, Debug)]
pub struct Slim(i64);

/// The numbers below this count places, from `i64::MIN` on.
const FEWEST_UNITS: i64 = i64::MIN + (1 << 40);

#[derive(Clone, Debug, Default)]
pub(super) struct LargeFigures(Vec<Figure>);

impl LargeFigures {
    #[inline]
    pub fn store(&mut self, activity: Activity) -> Stored {
        activity.map_figures(|figure| match i64::try_from(figure.0.units()) {
            Ok(units @ FEWEST_UNITS..) => Slim(units),
            _ => {
                let place = self.0.len();
                self.0.push(figure);
                Slim(i64::MIN + place as i64)
            }
        })
    }

    /// Nothing in it can panic, so the compiler leaves out the figures that the caller does not use.
    #[inline(always)]
    pub fn restore(&self, activity: &Stored) -> Activity {
        activity.map_figures(|Slim(number)| match number {
            FEWEST_UNITS.. => Figure(Decimal::from_units(number.into())),
            _ => self.0.get(number.abs_diff(i64::MIN) as usize).copied().unwrap_or_default(),
        })
    }
}
