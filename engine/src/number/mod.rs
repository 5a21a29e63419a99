//! Exact decimals, and the ways that text becomes one.

mod decimal;
mod print;
mod read;

pub use decimal::{Decimal, Rounding};
pub use print::Printed;
pub use read::{DecimalMark, NumberError, Plain, is_nan, read, regroup, ungrouped};
