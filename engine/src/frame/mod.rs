//! Cuts bytes into records, and knows what depends on their order.

mod columns;
mod record;

pub use columns::Columns;
pub use record::{NO_QUOTE, Record, RecordBuf};
