//! Reading and printing dates.

mod iso;

pub use iso::read_iso;
