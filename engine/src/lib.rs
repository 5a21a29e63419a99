//! BXP's template language and conversion. It knows no async, HTTP, HTML, MCP or terminal.

pub mod assist;
pub mod config;
mod cpu;
pub mod date;
pub mod diagnostic;
pub mod document;
pub mod expression;
pub mod frame;
pub mod ledger;
pub mod library;
pub mod limits;
pub mod map;
pub mod number;
pub mod run;
pub mod sink;
pub mod source;
pub mod table;
