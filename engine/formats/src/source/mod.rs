//! Where bytes come from: a folder, an archive, a workbook or memory.

mod archive;
mod container;
mod content;
mod foreign;
mod input;
mod text;
mod workbook;

pub use archive::{Archive, Member};
pub use container::Container;
pub use content::{Content, Cursor};
pub use input::Input;
pub use text::{Bytes, Place, Reader, Snapshot, Spill, Text, unreadable};
pub(crate) use workbook::push_field;
pub use workbook::{NO_STORED_VALUE, Workbook, is_error_cell};

/// How the names of the files that can be read end, in lower case.
pub fn extensions() -> impl Iterator<Item = &'static str> {
    let trees = crate::tree::FORMATS.iter().flat_map(|format| format.extensions);
    [".csv", ".tsv", ".txt", ".json", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"].iter().chain(trees).copied()
}
