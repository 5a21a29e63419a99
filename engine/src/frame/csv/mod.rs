//! Finds the rows and fields of CSV text.
//!
//! Rows that follow RFC 4180 are indexed 64 bytes at a time. At the first quote that does not,
//! that one row is read again byte by byte.

mod kernel;
mod quoting;

use self::kernel::Kernel;
use self::quoting::Quoting;
use super::NO_QUOTE;
use super::rows::{End, Irregularity, Oddity, RowSpan, Rows, count_lines};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub delimiter: u8,
    /// [`NO_QUOTE`] if there is none.
    pub quote: u8,
    /// Each row counts as one line, whatever line breaks its cells hold.
    pub numbers_rows: bool,
}

impl Dialect {
    pub const STANDARD: Self = Self { delimiter: b',', quote: b'"', numbers_rows: false };
    pub const SHEET: Self = Self { numbers_rows: true, ..Self::STANDARD };

    pub fn new(delimiter: u8, quote: Option<u8>) -> Self {
        Self { delimiter, quote: quote.unwrap_or(NO_QUOTE), numbers_rows: false }
    }

    /// The rows of a whole, small text. Rows of only empty fields are left out.
    pub fn read_all(self, text: &str) -> Vec<Vec<String>> {
        let mut rows = Rows::default();
        self.index(text, End::File, &mut rows);
        rows.spans.iter().map(|&span| rows.record(text, span).to_strings()).collect()
    }

    /// The cells of the row with which `text` starts, and its length with the line end.
    /// `None` if the row may go on beyond the text.
    pub fn first_row(self, text: &str, is_whole: bool) -> Option<(Vec<String>, usize)> {
        let mut rows = Rows::default();
        let mut scanner = Scanner::new(self, text, if is_whole { End::File } else { End::Open }, &mut rows);
        scanner.read_row()?;
        let span = RowSpan { first: 0, last: scanner.used as u32 - 1, line: 0, offset: 0 };
        let length = scanner.row_start();
        let split_line_end = text[..length].ends_with('\r') && text[length..].starts_with('\n');
        Some((rows.record(text, span).to_strings(), length + usize::from(split_line_end)))
    }

    pub(super) fn index(self, text: &str, end: End, rows: &mut Rows) {
        let mut scanner = Scanner::new(self, text, end, rows);
        loop {
            kernel::run(&mut scanner);
            if scanner.row_start() == text.len() || scanner.read_row().is_none() {
                break;
            }
        }
        (scanner.rows.consumed, scanner.rows.lines) = (scanner.row_start(), scanner.row_line);
    }
}

/// The length of `bytes` up to its last line end, where a row probably starts.
pub(super) fn cut(bytes: &[u8]) -> Option<usize> {
    // A final CR may be the first half of a CRLF.
    memchr::memrchr2(b'\n', b'\r', bytes.strip_suffix(b"\r").unwrap_or(bytes)).map(|at| at + 1)
}

const BLOCKS_AT_ONCE: usize = 32;

/// A block of 64 bytes whose bounds have been written, from the index `first` on.
#[derive(Clone, Copy, Default)]
struct Indexed {
    at: u32,
    first: u32,
    separators: u64,
    line_ends: u64,
}

struct Scanner<'a> {
    dialect: Dialect,
    text: &'a str,
    end: End,
    rows: &'a mut Rows,
    /// How many of `rows.bounds` are filled. It is kept longer, to be written without checks.
    used: usize,
    /// The bound before the current row, and the line ends before that row.
    row_first: usize,
    row_line: u32,
}

impl<'a> Scanner<'a> {
    fn new(dialect: Dialect, text: &'a str, end: End, rows: &'a mut Rows) -> Self {
        rows.start_indexing(dialect.quote);
        let mut scanner = Self { dialect, text, end, rows, used: 0, row_first: 0, row_line: 0 };
        scanner.push_bound(u32::MAX);
        scanner
    }

    #[inline(always)]
    fn row_start(&self) -> usize {
        (self.rows.bounds[self.row_first].wrapping_add(1) as usize).min(self.text.len())
    }

    #[inline(always)]
    fn room(&mut self, count: usize) -> &mut [u32] {
        if self.rows.bounds.len() < self.used + count {
            self.rows.bounds.resize((self.used + count).max(self.used * 3 / 2), 0);
        }
        &mut self.rows.bounds[self.used..]
    }

    fn push_bound(&mut self, bound: u32) {
        self.room(1)[0] = bound;
        self.used += 1;
    }

    /// Ends the current row at the bound `last`. The next starts after `lines` line ends.
    #[inline(always)]
    fn end_row(&mut self, last: usize, lines: u32) {
        let offset = self.row_start();
        let span = RowSpan {
            first: self.row_first as u32,
            last: last as u32,
            line: self.row_line,
            offset: offset as u32,
        };
        let has_text = match self.text.as_bytes()[offset] {
            b'\r' | b'\n' => false,
            first if first == self.dialect.delimiter || first == self.dialect.quote || first == b' ' => {
                !self.rows.record(self.text, span).is_blank()
            }
            _ => true,
        };
        if has_text {
            self.rows.spans.push(span);
        }
        self.row_line = if self.dialect.numbers_rows { self.row_line + 1 } else { lines };
        self.row_first = last;
    }

    /// Indexes rows until the text ends or a quote is out of place, and stops at the start of that row.
    #[inline(always)]
    fn index_regular_rows(&mut self, kernel: impl Kernel) {
        let bytes = self.text.as_bytes();
        let (mut at, mut lines, dialect) = (self.row_start(), self.row_line, self.dialect);
        let (mut quoting, mut with_line_ends) = (Quoting::AT_ROW_START, [Indexed::default(); BLOCKS_AT_ONCE]);
        while at < bytes.len() && quoting.is_regular {
            // Rows are ended afterwards: a branch for the blocks that end one would be mispredicted.
            let (end, first) = (bytes.len().min(at + 64 * BLOCKS_AT_ONCE), self.used);
            let (room, mut written, mut count) = (self.room(end - at + 64), 0, 0);
            while at < end && quoting.is_regular {
                let (separators, line_ends) =
                    quoting.separate(kernel.masks_from(&bytes[at..], dialect), kernel);
                let offsets = room[written..].first_chunk_mut().expect("each byte makes at most one bound");
                kernel.write_offsets(separators, at as u32, offsets);
                with_line_ends[count % BLOCKS_AT_ONCE] =
                    Indexed { at: at as u32, first: (first + written) as u32, separators, line_ends };
                count += usize::from(line_ends != 0);
                written += separators.count_ones() as usize;
                at += 64;
            }
            self.used += written;
            for &Indexed { at, first, separators, mut line_ends } in &with_line_ends[..count] {
                while line_ends != 0 {
                    let bit = line_ends & line_ends.wrapping_neg();
                    line_ends ^= bit;
                    lines += ends_line(bytes, (at + bit.trailing_zeros()) as usize);
                    if separators & bit != 0 {
                        self.end_row((first + (separators & (bit - 1)).count_ones()) as usize, lines);
                    }
                }
            }
        }
        self.used = self.row_first + 1;
        self.rows.quotes_are_simple &= quoting.doubled == 0;
    }

    /// Reads one row, whatever its quotes are like. `None` if it may go on in the next block.
    fn read_row(&mut self) -> Option<()> {
        let bytes = self.text.as_bytes();
        let start = self.row_start();
        let (mut at, mut has_stray_quote) = (start, false);
        loop {
            at = if bytes.get(at) == Some(&self.dialect.quote) {
                self.after_closing_quote(at)?.or_else(|| self.after_partly_quoted(at)).unwrap_or_else(|| {
                    has_stray_quote = true;
                    self.after_stray_quote(at)
                })
            } else {
                at + memchr::memchr3(self.dialect.delimiter, b'\n', b'\r', &bytes[at..])
                    .unwrap_or(bytes.len() - at)
            };
            self.push_bound(at as u32);
            if bytes.get(at) != Some(&self.dialect.delimiter) {
                break;
            }
            at += 1;
        }
        if at == bytes.len() && (self.end == End::Open || at == start) {
            return None;
        }
        if has_stray_quote {
            self.rows.irregularities.push(Oddity {
                kind: Irregularity::StrayQuote,
                line: self.row_line,
                offset: start as u32,
            });
        }
        self.rows.quotes_are_simple = false;
        let records = self.rows.spans.len();
        let lines = count_lines(&bytes[start..at]) + if at < bytes.len() { ends_line(bytes, at) } else { 0 };
        self.end_row(self.used - 1, self.row_line + lines);
        self.rows.unterminated = at == bytes.len() && self.rows.spans.len() > records;
        Some(())
    }

    fn ends_field(&self, at: usize) -> bool {
        self.text
            .as_bytes()
            .get(at)
            .is_none_or(|&byte| byte == self.dialect.delimiter || byte == b'\n' || byte == b'\r')
    }

    /// The end of the field that opens at `open`, if it closes as RFC 4180 says, or with only spaces after its quote.
    /// The outer `None` means that only more text can tell.
    fn after_closing_quote(&self, open: usize) -> Option<Option<usize>> {
        let (bytes, quote) = (self.text.as_bytes(), self.dialect.quote);
        let mut at = open + 1;
        while let Some(distance) = memchr::memchr(quote, &bytes[at..]) {
            at += distance + 1;
            if bytes.get(at) != Some(&quote) {
                let is_padding =
                    |byte: &&u8| matches!(byte, b' ' | b'\t') && **byte != self.dialect.delimiter;
                at += bytes[at..].iter().take_while(is_padding).count();
                return Some(self.ends_field(at).then_some(at));
            }
            at += 1;
        }
        (self.end != End::Open || bytes.len() - open > limits::RECORD_BYTES).then_some(None)
    }

    /// The end of a field such as `"Savings" 4711`. Only the quote that opens the next field proves that end.
    fn after_partly_quoted(&self, open: usize) -> Option<usize> {
        let (bytes, Dialect { delimiter, quote, .. }) = (self.text.as_bytes(), self.dialect);
        let close = open + 1 + memchr::memchr3(quote, b'\n', b'\r', &bytes[open + 1..])?;
        let end = (close + 1..bytes.len()).find(|&at| bytes[at] == quote || self.ends_field(at))?;
        (bytes[close..].starts_with(&[quote, b' ']) && bytes[end..].starts_with(&[delimiter, quote]))
            .then_some(end)
    }

    /// Lone quotes are text, up to one before a delimiter or else to the end of the line.
    fn after_stray_quote(&self, open: usize) -> usize {
        let (bytes, quote) = (self.text.as_bytes(), self.dialect.quote);
        let mut at = open + 1;
        loop {
            match bytes.get(at) {
                None | Some(b'\n' | b'\r') => return at,
                Some(&byte) if byte == quote && self.ends_field(at + 1) => return at + 1,
                Some(&byte) => at += 1 + usize::from(byte == quote && bytes[at + 1] == quote),
            }
        }
    }
}

/// 1 for the CR or LF at `at`, unless it is the second half of a CRLF.
#[inline(always)]
fn ends_line(bytes: &[u8], at: usize) -> u32 {
    u32::from(!(bytes[at] == b'\n' && at > 0 && bytes[at - 1] == b'\r'))
}
