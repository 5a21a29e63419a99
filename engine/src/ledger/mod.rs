//! Neutral activities: read from a template's rows, then merged, sorted, checked and written for a tracker.

mod vocabulary;

pub use vocabulary::{Field, Instrument, Kind, Target};
