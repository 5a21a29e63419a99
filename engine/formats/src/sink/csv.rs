//! Writes CSV in UTF-8: decimal mark, formula guard and quotes.

use bxp_values::date::DateValue;
use bxp_values::number::{Decimal, DecimalMark, PRINTED_BYTES};
use bxp_values::{Output, Typed};
use wide::u8x16;

use super::Buffer;
use crate::{OutputFormat, Quoting};

/// Each cell is written with the delimiter after it.
#[derive(Clone, Copy, Debug)]
pub struct CsvWriter {
    pub delimiter: u8,
    decimal_mark: DecimalMark,
    /// No number needs quotes.
    numbers_are_plain: bool,
    dates_are_plain: bool,
    quoting: Quoting,
    quote: u8,
    delimiters: u8x16,
    quotes: u8x16,
}

/// By a cell's first byte, the highest byte that calls for a closer look: always the controls, and after
/// a sign also `!` and `(`, which make a formula of it. A branch on the sign would be mispredicted.
static SUSPECT_UP_TO: [u8x16; 256] = {
    let mut all = [u8x16::from_array([b'\r'; 16]); 256];
    all[b'=' as usize] = u8x16::from_array([u8::MAX; 16]);
    all[b'+' as usize] = u8x16::from_array([b'('; 16]);
    all[b'-' as usize] = all[b'+' as usize];
    all[b'@' as usize] = all[b'+' as usize];
    all
};

impl CsvWriter {
    pub fn new(format: &OutputFormat) -> Self {
        let OutputFormat { delimiter, decimal_mark, quoting, .. } = *format;
        let quote = if quoting == Quoting::Single { b'\'' } else { b'"' };
        let is_special = |byte: u8| byte == delimiter || byte == quote || byte.is_ascii_control();
        Self {
            delimiter,
            decimal_mark,
            numbers_are_plain: !b"-0123456789".iter().copied().chain([decimal_mark.0]).any(is_special),
            dates_are_plain: !b"-: 0123456789".iter().copied().any(is_special),
            quoting,
            quote,
            delimiters: u8x16::splat(delimiter),
            quotes: u8x16::splat(quote),
        }
    }

    /// A whole line of text cells, such as the header.
    pub fn line<'a>(&self, out: &mut Buffer, cells: impl IntoIterator<Item = &'a str>) {
        let start = out.len();
        cells.into_iter().for_each(|cell| self.text(out, cell));
        end_line(out, start);
    }

    /// A whole line of results. Text that is a number gets the output's decimal mark too.
    #[inline(always)]
    pub fn row<'a>(&self, out: &mut Buffer, cells: impl Iterator<Item = Option<Output<'a>>>) {
        let start = out.len();
        for cell in cells {
            match cell {
                Some(Output::Typed(Typed::Number(number))) => self.number(out, *number),
                Some(Output::Typed(Typed::Date(date))) => self.date(out, *date),
                Some(Output::Text(text)) if self.decimal_mark == DecimalMark::POINT => {
                    self.bytes(out, text.as_bytes())
                }
                Some(Output::Text(text)) => self.localised(out, text),
                None => out.push(self.delimiter),
            }
        }
        end_line(out, start);
    }

    #[inline(never)]
    pub fn number(&self, out: &mut Buffer, number: Decimal) {
        let room = out.fixed_room();
        let length = number.print(self.decimal_mark, room);
        if self.numbers_are_plain {
            room[length] = self.delimiter;
            out.advance(length + 1);
        } else {
            self.quote_printed(out, length);
        }
    }

    #[inline(never)]
    fn date(&self, out: &mut Buffer, date: DateValue) {
        let length = date.print(out.fixed_room()).len();
        if self.dates_are_plain {
            out.advance(length);
            out.push(self.delimiter);
        } else {
            self.quote_printed(out, length);
        }
    }

    #[cold]
    #[inline(never)]
    fn quote_printed(&self, out: &mut Buffer, length: usize) {
        let printed = *out.fixed_room::<PRINTED_BYTES>();
        self.special(out, &printed[..length]);
    }

    #[inline(never)]
    fn localised(&self, out: &mut Buffer, text: &str) {
        let digits = |part: &str| part.bytes().take_while(u8::is_ascii_digit).count();
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (whole, rest) = unsigned.split_at(digits(unsigned));
        let mut copy = [0; 64];
        let cell = match (rest.strip_prefix('.'), copy.get_mut(..text.len())) {
            (Some(fraction), Some(copy)) if !whole.is_empty() && digits(fraction) == fraction.len() => {
                copy.copy_from_slice(text.as_bytes());
                copy[text.len() - rest.len()] = self.decimal_mark.0;
                copy
            }
            _ => text.as_bytes(),
        };
        self.bytes(out, cell);
    }

    pub fn text(&self, out: &mut Buffer, text: &str) {
        self.bytes(out, text.as_bytes());
    }

    #[inline(always)]
    fn bytes(&self, out: &mut Buffer, cell: &[u8]) {
        let Some(&first) = cell.first() else { return out.push(self.delimiter) };
        let suspect = SUSPECT_UP_TO[usize::from(first)];
        let find_special = |bytes: u8x16| {
            bytes.min(suspect).simd_eq(bytes) | bytes.simd_eq(self.delimiters) | bytes.simd_eq(self.quotes)
        };
        if !out.extend_if_plain(cell, self.delimiter, find_special) {
            self.special(out, cell);
        }
    }

    #[inline(never)]
    fn special(&self, out: &mut Buffer, cell: &[u8]) {
        let mut escapes = memchr::memchr3_iter(self.quote, b'\n', b'\r', cell).peekable();
        let holds_delimiter = || memchr::memchr(self.delimiter, cell).is_some();
        let quoted = match self.quoting {
            Quoting::None => holds_delimiter() && !is_quoted_field(cell),
            _ => escapes.peek().is_some() || holds_delimiter(),
        };
        if quoted {
            out.push(self.quote);
        }
        if is_formula(cell) {
            out.push(b'\'');
        }
        let mut start = 0;
        for at in escapes {
            out.extend(&cell[start..at]);
            start = at + 1;
            match (cell[at], self.quoting) {
                (b'\n', Quoting::None) => out.extend(b"\\n"),
                (b'\r', Quoting::None) => {}
                (byte, _) if quoted && byte == self.quote => out.extend(&[byte, byte]),
                (byte, _) => out.push(byte),
            }
        }
        out.extend(&cell[start..]);
        if quoted {
            out.push(self.quote);
        }
        out.push(self.delimiter);
    }
}

/// Puts a line end in place of the last delimiter since `start`.
#[inline(always)]
fn end_line(out: &mut Buffer, start: usize) {
    out.truncate(out.len().saturating_sub(1).max(start));
    out.push(b'\n');
}

/// Whether the template has wrapped the value in double quotes itself, and soundly.
fn is_quoted_field(cell: &[u8]) -> bool {
    let [b'"', inner @ .., b'"'] = cell else { return false };
    inner.chunk_by(|a, b| a == b).all(|run| run[0] != b'"' || run.len() % 2 == 0)
}

/// Whether a spreadsheet would run the cell. A sign alone is harmless: `-12.5`, `+44 20 7946`.
#[inline(always)]
fn is_formula(cell: &[u8]) -> bool {
    match cell {
        [b'=' | b'\t' | b'\r', ..] => true,
        [b'+' | b'-' | b'@', rest @ ..] => calls_something(rest),
        _ => false,
    }
}

fn calls_something(text: &[u8]) -> bool {
    let has_call = text
        .windows(2)
        .any(|pair| pair[1] == b'(' && (pair[0].is_ascii_alphanumeric() || b"_.".contains(&pair[0])));
    has_call || memchr::memchr(b'|', text).is_some_and(|pipe| text[pipe..].contains(&b'!'))
}
