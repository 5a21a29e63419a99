//! What every other layer speaks of: exact numbers, dates, records and findings.

pub mod cpu;
pub mod date;
pub mod diagnostic;
pub mod limits;
pub mod map;
pub mod number;
mod record;
mod records;
mod selection;
pub mod short_text;
mod value;

pub use record::{NO_QUOTE, Record, RecordBuf};
pub use records::{Records, RowSpan};
pub use selection::{CHUNK, Each, Selection};
pub use value::{Value, tidy};
