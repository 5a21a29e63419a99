use std::borrow::Cow;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use bxp_values::number::{Decimal, Rounding};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

/// A sum of money, a quantity or a rate. Arithmetic saturates, far beyond what an activity may hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Figure(pub Decimal);

impl Figure {
    pub const ZERO: Self = Self(Decimal::ZERO);
    pub const ONE: Self = Self(Decimal::ONE);
    pub const HUNDRED: Self = Self::scaled(100, 0);
    pub const CENT: Self = Self::scaled(1, 2);
    /// Less of a share than this is left over from rounding.
    pub const DUST: Self = Self::scaled(1, 6);
    const LIMIT: Self = Self::scaled(10_i128.pow(17), 0);
    const SATURATED: Decimal = Decimal::from_units(i128::MAX);

    /// `digits` × 10^-`places`.
    pub const fn scaled(digits: i128, places: u32) -> Self {
        Self(Decimal::from_units(digits * 10_i128.pow(Decimal::PLACES - places)))
    }

    pub const fn is_zero(self) -> bool {
        self.0.is_zero()
    }

    pub const fn is_negative(self) -> bool {
        self.0.is_negative()
    }

    pub const fn is_positive(self) -> bool {
        self.0.is_positive()
    }

    /// Whether it is small enough for any number of its like to be added up.
    pub fn is_in_range(self) -> bool {
        self.abs() < Self::LIMIT
    }

    pub fn abs(self) -> Self {
        Self(Decimal::from_units(self.0.units().saturating_abs()))
    }

    pub fn round(self, places: i32) -> Self {
        self.0.round(places, Rounding::HalfAwayFromZero).map_or(self, Self)
    }

    /// With two to six decimals.
    pub fn as_money(self) -> String {
        let text = self.round(6).to_string();
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        format!("{whole}.{fraction:0<2}")
    }

    /// `None` for zero, which stands for "not stated" in most of an activity's figures.
    pub fn stated(self) -> Option<Self> {
        (!self.is_zero()).then_some(self)
    }

    /// How far off it may be if it was rounded to the places that it shows, and to at least `places`.
    pub fn rounding_error(self, places: u32) -> Self {
        let shown = (places..Decimal::PLACES - 1).find(|&places| self.round(places as i32) == self);
        Self::scaled(5, shown.map_or(Decimal::PLACES, |places| places + 1))
    }
}

impl Add for Figure {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(Decimal::from_units(self.0.units().saturating_add(other.0.units())))
    }
}

impl AddAssign for Figure {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Figure {
    fn sum<I: Iterator<Item = Self>>(figures: I) -> Self {
        figures.fold(Self::ZERO, Add::add)
    }
}

impl Neg for Figure {
    type Output = Self;
    fn neg(self) -> Self {
        Self(Decimal::from_units(self.0.units().saturating_neg()))
    }
}

impl Sub for Figure {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Figure {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        if other == Self::ONE { self } else { Self(self.0.checked_mul(other.0).unwrap_or(Self::SATURATED)) }
    }
}

/// Division by zero gives zero: nothing can be derived from a figure that is not stated.
impl Div for Figure {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        match other {
            Self::ZERO => Self::ZERO,
            Self::ONE => self,
            _ => Self(self.0.checked_div(other.0).unwrap_or(Self::SATURATED)),
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// As text, so that no digit is lost on the way.
impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl JsonSchema for Figure {
    fn schema_name() -> Cow<'static, str> {
        "Figure".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
