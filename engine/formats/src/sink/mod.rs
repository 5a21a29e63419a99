//! Where rows go: into bytes, and those to an atomic file, memory or nowhere.

mod buffer;
mod csv;
mod destination;
mod json;
mod rows;
mod text;

pub use buffer::Buffer;
pub use csv::CsvWriter;
pub use destination::{Destination, clear_leftovers, is_temporary, name_identity, remove_if_abandoned};
pub use rows::{ChunkRows, Column, RowPlace, RowTier};
pub use text::{TextEncoder, TextRows};
