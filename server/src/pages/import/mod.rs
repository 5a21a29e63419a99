//! The IMPORT tab.

pub mod figures;
