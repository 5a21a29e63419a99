//! The CSV file that a target fills.

use std::fmt::{Display, Write};

use super::Output;
use crate::ledger::{Entry, Figure, Moment};
use crate::number::Printed;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Locale {
    /// `,` between cells and `.` before decimals.
    English,
    /// `;` and `,`.
    German,
}

pub(super) struct Sheet {
    bytes: Vec<u8>,
    rows: u64,
    locale: Locale,
    scratch: String,
}

impl Sheet {
    pub fn new(headers: &str, locale: Locale) -> Self {
        Self { bytes: format!("{headers}\n").into_bytes(), rows: 0, locale, scratch: String::new() }
    }

    fn delimiter(&self) -> u8 {
        if self.locale == Locale::German { b';' } else { b',' }
    }

    #[inline]
    fn cell(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self.bytes.push(self.delimiter());
        self
    }

    /// Text of our own, which needs neither quotes nor a guard.
    pub fn word(&mut self, word: &str) -> &mut Self {
        self.cell(word.as_bytes())
    }

    /// Text from the user's file.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let delimiter = self.delimiter();
        write_text(&mut self.bytes, text, delimiter);
        self.cell(b"")
    }

    pub fn formatted(&mut self, text: impl Display) -> &mut Self {
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.clear();
        write!(scratch, "{text}").expect("writing to a string cannot fail");
        self.text(&scratch);
        self.scratch = scratch;
        self
    }

    /// The note and the id. Trackers tell a re-imported row from an equal new one by its comment.
    pub fn comment(&mut self, entry: Entry) -> &mut Self {
        self.comment_on_part(entry, "")
    }

    /// For a further row that holds a `part` of the activity, such as its fee.
    pub fn comment_on_part(&mut self, entry: Entry, part: &str) -> &mut Self {
        let space = |text: &str| if text.is_empty() { "" } else { " " };
        let note = entry.note();
        self.formatted(format_args!("{note}{}[{}{}{part}]", space(note), entry.id(), space(part)))
    }

    pub fn number(&mut self, figure: Figure) -> &mut Self {
        let start = self.bytes.len();
        self.cell(Printed::new(figure.0).as_bytes());
        if self.locale == Locale::German {
            self.bytes[start..].iter_mut().filter(|byte| **byte == b'.').for_each(|point| *point = b',');
        }
        self
    }

    /// Empty for zero.
    pub fn stated(&mut self, figure: Figure) -> &mut Self {
        if figure.is_zero() { self.word("") } else { self.number(figure) }
    }

    pub fn day(&mut self, moment: Moment) -> &mut Self {
        self.cell(&moment.iso()[..10])
    }

    /// `hh:mm`, or empty.
    pub fn minute(&mut self, moment: Moment) -> &mut Self {
        if moment.has_time() { self.cell(&moment.iso()[11..16]) } else { self.word("") }
    }

    /// With no zone, since Ghostfolio refuses one after a `T`.
    pub fn moment(&mut self, moment: Moment) -> &mut Self {
        if moment.has_time() { self.cell(&moment.iso()) } else { self.day(moment) }
    }

    pub fn end(&mut self) {
        self.bytes.pop();
        self.bytes.push(b'\n');
        self.rows += 1;
    }

    pub fn into_output(self, suffix: &'static str) -> Output {
        Output { suffix, bytes: self.bytes, rows: self.rows }
    }
}

fn write_text(out: &mut Vec<u8>, text: &str, delimiter: u8) {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    if text.contains([char::from(delimiter), '"', '\r', '\n']) {
        out.extend(format!("\"{guard}{}\"", text.replace('"', "\"\"")).bytes());
    } else {
        out.extend(guard.bytes().chain(text.bytes()));
    }
}
