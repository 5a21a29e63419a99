//! Formats whose records stand within one another. A reader turns its format's text into a tree of named
//! elements. All the rest is shared: choosing the records, naming their fields, and keeping their places.

mod elements;
mod excerpt;
mod mt940;
mod ofx;
mod paths;
mod table;
mod xml;

use std::io::Read;

use bxp_values::diagnostic::{Code, Diagnostic, Fallible};
use bxp_values::limits;
use encoding_rs::{Encoding, UTF_8};

use self::elements::{Builder, Elements, Fault};
pub use self::table::{KIND, Table};
use crate::source::{Text, unreadable};

/// Every format, in the order in which a file is tried against them.
pub const FORMATS: &[&TreeFormat] = &[&ofx::FORMAT, &xml::FORMAT, &mt940::FORMAT];

#[derive(Debug)]
pub struct TreeFormat {
    /// The value of `file_type_in`.
    pub name: &'static str,
    /// What messages call a file of it.
    pub title: &'static str,
    /// By these its files are picked from an archive.
    pub extensions: &'static [&'static str],
    /// The paths of the records, for a template that names none.
    usual_records: &'static [&'static str],
    /// Whether a file that starts so has this format.
    starts: fn(&str) -> bool,
    /// The encoding that a file which starts so says that it has.
    declared_encoding: fn(&str) -> Option<&'static Encoding>,
    read: fn(&str, &mut Builder) -> Result<(), Fault>,
}

impl PartialEq for TreeFormat {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for TreeFormat {}

impl TreeFormat {
    pub(crate) fn of(start: &str) -> Option<&'static Self> {
        FORMATS.iter().copied().find(|format| (format.starts)(start))
    }

    /// Reads a whole file.
    pub fn read(&'static self, text: &Text) -> Fallible<Tree> {
        let source = self.decode(text)?;
        let mut builder = Builder::default();
        match (self.read)(&source, &mut builder).and_then(|()| builder.finish()) {
            Ok(elements) => Ok(Tree { format: self, source, start: text.file_offset(0), elements }),
            Err(Fault { cause, offset }) => {
                let message = format!("this cannot be read as {}: {cause}", self.title);
                let error = Diagnostic::error(Code::InputMalformed, message)
                    .with_hint("the file may be incomplete or changed: download or export it again");
                Err(error.on_line(1 + line_ends(source.as_bytes(), 0..offset)).into())
            }
        }
    }

    /// Writers declare an old encoding and write UTF-8 all the same, so valid UTF-8 is taken as that.
    fn decode(&self, text: &Text) -> Fallible<String> {
        let mut bytes = Vec::new();
        text.read_from(0)?.take(limits::TREE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        text.verify_unchanged()?;
        if bytes.len() > limits::TREE_BYTES {
            return Err(too_large(format!(
                "{} can have at most {} MiB",
                self.title,
                limits::TREE_BYTES >> 20
            )));
        }
        let Err(bad) = text.validate(&bytes) else {
            return Ok(String::from_utf8(bytes).expect("it has just been validated"));
        };
        let declared = (self.declared_encoding)(&String::from_utf8_lossy(&bytes[..bad.min(1 << 10)]));
        declared
            .filter(|declared| text.encoding == UTF_8 && declared.is_ascii_compatible())
            .and_then(|declared| declared.decode_without_bom_handling_and_without_replacement(&bytes))
            .map(String::from)
            .ok_or_else(|| text.undecodable().on_line(1 + line_ends(&bytes, 0..bad)).into())
    }
}

/// One file, in memory.
pub struct Tree {
    format: &'static TreeFormat,
    source: String,
    /// The offset in the file at which `source` starts.
    start: u64,
    elements: Elements,
}

fn too_large(message: String) -> Box<Diagnostic> {
    Diagnostic::error(Code::InputTooLarge, message).with_hint("export a shorter period at a time").into()
}

/// LF, CRLF and CR each end a line.
fn line_ends(text: &[u8], within: std::ops::Range<usize>) -> u64 {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.get(within.clone()).unwrap_or_default());
    ends.filter(|at| !text[within.start + at..].starts_with(b"\r\n")).count() as u64
}
