//! Exact decimals, and the ways that text becomes one.

pub mod currency;
mod decimal;
mod grouped;
pub mod money;
mod numeral;
mod powers;
mod print;
mod read;
mod short;

pub use decimal::{Decimal, Rounding};
pub use grouped::Grouped;
pub use numeral::Numeral;
pub(crate) use print::three_digits;
pub use print::{PRINTED_BYTES, Printed};
use read::regroup;
pub use read::{DecimalMark, NumberError, Plain, is_nan, read, ungrouped};
pub use short::{read_short, read_shortest};
