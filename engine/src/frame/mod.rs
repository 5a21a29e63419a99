//! Cuts bytes into batches of whole records, and knows what depends on their order:
//! the header, sections, continuation lines and record numbers.

mod batch;
pub mod csv;
mod damage;
mod decimal_mark;
mod error_cells;
mod feed;
mod header;
mod json;
mod json_list;
mod layout;
mod open;
mod ordered;
mod pasted;
mod respelled;
mod rows;
mod sweep;
mod tree;

pub use batch::{Batch, Checkpoint, PerSection};
pub use bxp_language::{Columns, loosely};
pub use bxp_values::{NO_QUOTE, Record};
pub use damage::{holds_whole_row, other_columns, second_header};
pub use header::{DELIMITERS, Head};
pub use open::Frame;
pub use pasted::OtherHeader;
pub use rows::{Doubt, Irregularity};
pub use sweep::Pace;
