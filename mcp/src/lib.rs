//! BXP's stateless MCP tools, and what every BXP server shares: schemas, argument decoding, stdio, the manual
//! and the proof of a conversion.

pub mod arguments;
pub mod manual;
pub mod prompts;
pub mod proof;
pub mod schema;
pub mod stdio;
pub mod text;
pub mod tools;

use rmcp::model::ProtocolVersion;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The revisions of MCP that BXP speaks, oldest first.
pub const REVISIONS: &[ProtocolVersion] =
    &[ProtocolVersion::V_2025_06_18, ProtocolVersion::V_2025_11_25, ProtocolVersion::V_2026_07_28];
