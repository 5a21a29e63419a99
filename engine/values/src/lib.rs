//! What every other layer speaks of: exact numbers, dates, records and findings.

pub mod cpu;
pub mod date;
pub mod diagnostic;
pub mod limits;
pub mod map;
pub mod number;
mod record;
mod value;

pub use record::{NO_QUOTE, Record, RecordBuf};
pub use value::{Output, Typed, Value, tidy};
