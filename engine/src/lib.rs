//! BXP's conversion: configs, the pass over a file, and the library of sources. It knows no async, HTTP, HTML,
//! MCP or terminal. The layers below it are crates of their own, of which it passes on what programs need.

pub mod assist;
pub mod book;
pub mod config;
mod frame;
pub mod library;
pub mod run;

/// Reading a small CSV text whole, as a conversion would.
pub mod csv {
    pub use crate::frame::DELIMITERS;
    pub use crate::frame::csv::Dialect;
}

pub use bxp_formats::{sink, source};
use bxp_language::table;
pub use bxp_values::{date, diagnostic, limits, map, number};
pub use {bxp_document as document, bxp_language as expression, bxp_ledger as ledger};
