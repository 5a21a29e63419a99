//! Files as bytes and text: archives, workbooks, statements and encodings on the way in, CSV and JSON on the
//! way out. It knows no template and no expression.

pub mod encoding;
mod settings;
pub mod sink;
pub mod source;
pub mod tree;

pub use settings::{FileType, InputFormat, OutputFormat, Quoting, ZipInput};
