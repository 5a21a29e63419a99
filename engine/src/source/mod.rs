//! Where bytes come from: a folder, an archive, a workbook or memory.

mod content;
mod input;
mod pending;
mod text;

pub use content::{Content, Cursor};
pub use input::Input;
pub use pending::{Archive, Member, Workbook};
pub use text::{Bytes, Reader, Snapshot, Spill, Text, unreadable};
