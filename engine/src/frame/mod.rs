//! Cuts bytes into batches of whole records, and knows what depends on their order:
//! the header, sections, continuation lines and record numbers.

mod batch;
mod columns;
pub mod csv;
mod damage;
mod decimal_mark;
mod feed;
mod header;
mod json;
mod json_list;
mod layout;
mod open;
mod ordered;
mod record;
mod respelled;
mod rows;
mod sweep;

pub use batch::{Batch, Checkpoint, PerSection};
pub use columns::{Columns, loosely};
pub use damage::{holds_whole_row, second_header};
pub use header::{DELIMITERS, Head};
pub use open::Frame;
pub use record::{NO_QUOTE, Record, RecordBuf};
pub use rows::Irregularity;
pub use sweep::{Pace, Swept};
