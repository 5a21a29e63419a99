//! The CSV file that a target fills.

use bxp_formats::OutputFormat;
use bxp_formats::sink::{Buffer, CsvWriter};
use bxp_values::number::DecimalMark;

use super::Output;
use crate::{Entry, Figure, Moment, NumberFormat};

pub(super) struct Sheet {
    header: Vec<u8>,
    bytes: Buffer,
    rows: u64,
    csv: CsvWriter,
    scratch: String,
}

impl Sheet {
    /// `headers` has commas between them, whatever the format.
    pub fn new(headers: &str, format: NumberFormat) -> Self {
        let (delimiter, decimal_mark) = match format {
            NumberFormat::Point => (b',', DecimalMark::POINT),
            NumberFormat::Comma => (b';', DecimalMark::COMMA),
            NumberFormat::Swiss => (b';', DecimalMark::POINT),
        };
        let csv = CsvWriter::new(&OutputFormat { delimiter, decimal_mark, ..OutputFormat::default() });
        let header =
            headers.bytes().map(|byte| if byte == b',' { delimiter } else { byte }).chain([b'\n']).collect();
        Self { header, bytes: Buffer::default(), rows: 0, csv, scratch: String::new() }
    }

    #[inline]
    fn cell(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend(bytes);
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
        self
    }

    /// The same, put together from parts.
    pub fn composed(&mut self, compose: impl FnOnce(&mut String)) -> &mut Self {
        self.scratch.clear();
        compose(&mut self.scratch);
        self.csv.text(&mut self.bytes, &self.scratch);
        self
    }

    /// The note and the id. Trackers tell a re-imported row from an equal new one by its comment.
    pub fn comment(&mut self, entry: Entry) -> &mut Self {
        self.comment_on_part(entry, "")
    }

    /// For a further row that holds a `part` of the activity, such as its fee.
    pub fn comment_on_part(&mut self, entry: Entry, part: &str) -> &mut Self {
        self.composed(|text| push_comment(entry, part, text))
    }

    pub fn number(&mut self, figure: Figure) -> &mut Self {
        self.csv.number(&mut self.bytes, figure.0);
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
        self.bytes.truncate(self.bytes.len() - 1);
        self.bytes.push(b'\n');
        self.rows += 1;
    }

    pub fn into_output(self, suffix: &'static str) -> Output {
        Output { suffix: suffix.into(), pieces: vec![self.header, self.bytes.into_bytes()], rows: self.rows }
    }
}

pub(super) fn push_comment(entry: Entry, part: &str, comment: &mut String) {
    let space = |text: &str| if text.is_empty() { "" } else { " " };
    comment.extend([entry.note(), space(entry.note()), "["]);
    entry.push_id(comment);
    comment.extend([space(part), part, "]"]);
}
