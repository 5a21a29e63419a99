//! Where bytes come from: a folder, an archive, a workbook or memory.

mod archive;
mod container;
mod content;
mod input;
mod text;
mod workbook;

pub use archive::{Archive, Member};
pub use container::Container;
pub use content::{Content, Cursor};
pub use input::Input;
pub use text::{Bytes, Reader, Snapshot, Spill, Text, unreadable};
pub use workbook::Workbook;
