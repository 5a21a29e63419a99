//! Where bytes come from: a folder, an archive, a workbook or memory.

mod content;

pub use content::{Content, Cursor};
