//! The typed config, and the checks on it.

mod model;

pub use model::*;
