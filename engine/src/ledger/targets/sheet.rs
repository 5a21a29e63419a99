//! The CSV file that a target fills.

use std::fmt::{Display, Write};

use super::Output;
use crate::config::OutputFormat;
use crate::ledger::{Entry, Figure, Moment};
use crate::number::DecimalMark;
use crate::number::Printed;
use crate::sink::{Buffer, CsvWriter};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Locale {
    /// `,` between cells and `.` before decimals.
    English,
    /// `;` and `,`.
    German,
}

pub(super) struct Sheet {
    bytes: Buffer,
    rows: u64,
    csv: CsvWriter,
    scratch: String,
}

impl Sheet {
    pub fn new(headers: &str, locale: Locale) -> Self {
        let format = match locale {
            Locale::English => OutputFormat::default(),
            Locale::German => {
                OutputFormat { delimiter: b';', decimal_mark: DecimalMark::COMMA, ..Default::default() }
            }
        };
        let mut sheet =
            Self { bytes: Buffer::default(), rows: 0, csv: CsvWriter::new(&format), scratch: String::new() };
        sheet.word(headers).end();
        Self { rows: 0, ..sheet }
    }

    #[inline]
    fn cell(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend(bytes);
        self.next()
    }

    #[inline]
    fn next(&mut self) -> &mut Self {
        self.bytes.push(self.csv.delimiter);
        self
    }

    /// Text of our own, which needs neither quotes nor a guard.
    #[inline]
    pub fn word(&mut self, word: &str) -> &mut Self {
        self.cell(word.as_bytes())
    }

    /// Text from the user's file.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.csv.text(&mut self.bytes, text);
        self.next()
    }

    pub fn formatted(&mut self, text: impl Display) -> &mut Self {
        self.scratch.clear();
        write!(self.scratch, "{text}").expect("writing to a string cannot fail");
        self.csv.text(&mut self.bytes, &self.scratch);
        self.next()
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
        self.csv.value(&mut self.bytes, Printed::new(figure.0).as_str());
        self.next()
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
        self.bytes.truncate(self.bytes.len() - 1);
        self.bytes.push(b'\n');
        self.rows += 1;
    }

    pub fn into_output(self, suffix: &'static str) -> Output {
        Output { suffix, bytes: self.bytes.into_bytes(), rows: self.rows }
    }
}
