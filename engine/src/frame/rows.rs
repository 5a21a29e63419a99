//! Where the rows and fields of one block of text are.

use bxp_values::Records;
pub use bxp_values::RowSpan;

use super::{NO_QUOTE, OtherHeader, Record};
use crate::diagnostic::{Code, Diagnostic};

/// What follows a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// More text, which may continue the last row.
    Open,
    /// More rows. The block is known to end with a whole one.
    Block,
    File,
}

/// Something odd about a row that does not stop the reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Irregularity {
    StrayQuote,
    ExtraFields,
    LeftOutForExtraFields,
    SpansLines,
    CutShort,
    InOneCell,
    SecondHeader,
    FurtherHeader,
    Footer,
    DataBelowFooter,
    NotAnObject,
    NestedValue,
    TextAfterArray,
    ErrorCell,
    NoStoredValue,
}

impl Irregularity {
    pub fn diagnostic(self) -> Diagnostic {
        let warning = |code, message, hint| Diagnostic::warning(code, message).with_hint(hint);
        match self {
            Self::StrayQuote => warning(
                Code::InputStrayQuote,
                "a quoted field does not close properly, so it was ended with its line",
                "close the quote and double any quote inside it, or set csv_text_quote_in",
            ),
            Self::ExtraFields => warning(
                Code::InputExtraFields,
                "the record has more fields than the header, so its values may be in the wrong columns",
                "look for a delimiter inside a value that is not quoted",
            ),
            Self::LeftOutForExtraFields => warning(
                Code::InputExtraFields,
                "left out: the record has more fields than the header, so its values may be in the wrong columns",
                "put quotes around the value that has a delimiter in it, as in \"1,200.00\"",
            ),
            Self::SpansLines => warning(
                Code::InputSpansLines,
                "a quoted field runs over several lines, and the record does not have the header's field count",
                "look for a stray quote that joins two records",
            ),
            Self::CutShort => warning(
                Code::InputCutShort,
                "the last record is short and has no line end",
                "the file may be cut off: export or download it again",
            ),
            Self::InOneCell => warning(
                Code::InputRowInOneCell,
                "the whole record is in one cell, as when a spreadsheet opened the file with another delimiter",
                "use the file as it was exported, or split the column in the spreadsheet (Text to Columns)",
            ),
            Self::SecondHeader => warning(
                Code::InputSecondHeader,
                "a second header, as if exports were pasted together; records that they share are there twice",
                "give each export as a file of its own, and shared activities are booked once",
            ),
            Self::FurtherHeader => Diagnostic::note(
                Code::InputSecondHeader,
                "a second header, by which the records below it are read",
            ),
            Self::Footer => Diagnostic::note(Code::InputFooter, "left out as a footer"),
            Self::DataBelowFooter => warning(
                Code::InputDataBelowFooter,
                "a record that looks like data stands below the footer, and was left out",
                "move it above the footer, or change footer_when",
            ),
            Self::NotAnObject => warning(
                Code::InputNotAnObject,
                "an element that is no object was left out",
                "each record must be {…}",
            ),
            Self::NestedValue => {
                Diagnostic::note(Code::InputNestedValue, "an object or array was read as empty").with_hint(
                    "read a value inside an object as [outer.inner], and an array's first as [outer.1]",
                )
            }
            Self::TextAfterArray => warning(
                Code::InputTextAfterArray,
                "the text after the array's closing bracket was left out",
                "put all records in one array, or use JSON Lines",
            ),
            Self::ErrorCell => warning(
                Code::InputErrorCell,
                "a cell that is read holds an error, such as #N/A or #REF!, in place of a value",
                "give the cell its value in the spreadsheet, or export the file again",
            ),
            Self::NoStoredValue => warning(
                Code::InputErrorCell,
                "a cell that is read holds a formula whose result is not stored, so it reads as #NO_VALUE!",
                "open the workbook in a spreadsheet program and save it, which stores the results",
            ),
        }
    }
}

/// An irregularity, with the line ends and the bytes before its row in the block.
#[derive(Clone, Copy, Debug)]
pub struct Oddity {
    pub kind: Irregularity,
    pub line: u32,
    pub offset: u32,
}

/// Why a record may have been misread. It matters only if its values are used.
#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    /// The column at this index holds a JSON object or array that is not empty.
    Nested(usize),
    Below(OtherHeader),
}

/// Reused from block to block, so that it stops allocating after the first.
#[derive(Debug, Default)]
pub struct Rows {
    /// See [`Record::bounds`]. Neighbouring rows share one.
    pub bounds: Vec<u32>,
    pub spans: Vec<RowSpan>,
    /// The fields' text, where it is not the block's own: see [`Self::start_building`].
    built: Option<String>,
    quote: u8,
    /// See [`Record::quotes_are_simple`].
    pub quotes_are_simple: bool,
    pub irregularities: Vec<Oddity>,
    /// Each with the bytes before its row.
    pub doubts: Vec<(u32, Doubt)>,
    /// The bytes before each row that may be a header.
    pub header_like: Vec<u32>,
    /// The bytes and line ends that the rows cover. The rest of the block belongs to the next.
    pub consumed: usize,
    pub lines: u32,
    /// The file ends in the last row, without a line end.
    pub unterminated: bool,
}

impl Rows {
    fn clear(&mut self, quote: u8) {
        self.spans.clear();
        self.quotes_are_simple = true;
        self.irregularities.clear();
        self.doubts.clear();
        self.header_like.clear();
        (self.quote, self.consumed, self.lines, self.unterminated) = (quote, 0, 0, false);
    }

    /// For rows whose fields stay in the block's text.
    pub fn start_indexing(&mut self, quote: u8) {
        self.clear(quote);
        self.built = None;
    }

    /// For rows whose fields are put together piece by piece.
    pub fn start_building(&mut self) {
        self.clear(NO_QUOTE);
        self.built.get_or_insert_default().clear();
        self.bounds.clear();
        self.bounds.push(u32::MAX);
    }

    /// The text to which the field under construction is appended.
    #[inline]
    pub fn field_text(&mut self) -> &mut String {
        self.built.get_or_insert_default()
    }

    #[inline]
    pub fn end_field(&mut self) {
        let text = self.built.get_or_insert_default();
        self.bounds.push(text.len() as u32);
        text.push('\n');
    }

    pub fn end_row(&mut self, line: u32, offset: u32) {
        let first = self.spans.last().map_or(0, |span| span.last);
        self.spans.push(RowSpan { first, last: self.bounds.len() as u32 - 1, line, offset });
    }

    /// Notes something about the row that starts where the rows so far end.
    pub fn note_next(&mut self, kind: Irregularity) {
        self.irregularities.push(Oddity { kind, line: self.lines, offset: self.consumed as u32 });
    }

    /// Leaves the text from `span` on to the next block.
    pub fn give_back(&mut self, span: RowSpan) {
        (self.consumed, self.lines) = (span.offset as usize, span.line);
        self.irregularities.retain(|oddity| oddity.offset < span.offset);
    }

    /// They are not numbered.
    #[inline]
    pub fn records<'a>(&'a self, block: &'a str, first_line: u64) -> Records<'a> {
        let Self { quote, quotes_are_simple, ref bounds, ref spans, .. } = *self;
        let text = self.built.as_deref().unwrap_or(block);
        Records { text, bounds, spans, quote, quotes_are_simple, first_number: 0, first_line }
    }

    /// Its number and line are left at 0.
    #[inline]
    pub fn record<'a>(&'a self, block: &'a str, span: RowSpan) -> Record<'a> {
        self.records(block, 0).unnumbered(span)
    }
}

/// LF, CRLF and CR each end a line.
pub fn count_lines(text: &[u8]) -> u32 {
    let lone_returns = memchr::memchr_iter(b'\r', text).filter(|at| text.get(at + 1) != Some(&b'\n'));
    (memchr::memchr_iter(b'\n', text).count() + lone_returns.count()) as u32
}
