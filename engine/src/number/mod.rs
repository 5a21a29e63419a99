//! Exact decimals, and the ways that text becomes one.

pub mod currency;
mod decimal;
pub mod money;
mod powers;
mod print;
mod read;
mod short;

pub use decimal::{Decimal, Rounding};
pub use print::{Printed, three_digits};
pub use read::{DecimalMark, NumberError, Plain, is_nan, read, regroup, ungrouped};
