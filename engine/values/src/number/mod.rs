//! Exact decimals, and the ways that text becomes one.

pub mod currency;
mod decimal;
mod grouped;
pub mod money;
mod narrow;
mod numeral;
mod powers;
mod print;
mod read;
mod rounding;
mod short;

pub use decimal::Decimal;
pub use grouped::Grouped;
pub use narrow::{Narrow, NarrowCell, NarrowText};
pub use numeral::Numeral;
pub(crate) use print::three_digits;
pub use print::{PRINTED_BYTES, Printed};
use read::regroup;
pub use read::{DecimalMark, NumberError, Plain, is_nan, read, ungrouped};
pub use rounding::{Rounder, Rounding};
pub use short::read_short;
