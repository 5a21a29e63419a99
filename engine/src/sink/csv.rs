use wide::u8x16;

use super::Buffer;
use crate::config::{OutputFormat, Quoting};
use crate::number::DecimalMark;

/// Writes CSV cells in UTF-8: decimal mark, formula guard and quotes.
#[derive(Clone, Copy, Debug)]
pub struct CsvWriter {
    pub delimiter: u8,
    decimal_mark: DecimalMark,
    quoting: Quoting,
    quote: u8,
    delimiters: u8x16,
    quotes: u8x16,
}

impl CsvWriter {
    pub fn new(format: &OutputFormat) -> Self {
        let OutputFormat { delimiter, decimal_mark, quoting, .. } = *format;
        let quote = if quoting == Quoting::Single { b'\'' } else { b'"' };
        Self {
            delimiter,
            decimal_mark,
            quoting,
            quote,
            delimiters: u8x16::splat(delimiter),
            quotes: u8x16::splat(quote),
        }
    }

    /// A whole line of text cells, such as the header.
    pub fn line<'a>(&self, out: &mut Buffer, cells: impl IntoIterator<Item = &'a str>) {
        for (index, cell) in cells.into_iter().enumerate() {
            if index > 0 {
                out.push(self.delimiter);
            }
            self.text(out, cell);
        }
        out.push(b'\n');
    }

    /// Text that gets the output's decimal mark if it is a number.
    #[inline(always)]
    pub fn value(&self, out: &mut Buffer, text: &str) {
        if self.decimal_mark == DecimalMark::POINT { self.text(out, text) } else { self.localised(out, text) }
    }

    fn localised(&self, out: &mut Buffer, text: &str) {
        let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let mut copy = [0; 64];
        match (text.strip_prefix('-').unwrap_or(text).split_once('.'), copy.get_mut(..text.len())) {
            (Some((whole, fraction)), Some(copy))
                if !whole.is_empty() && digits(whole) && digits(fraction) =>
            {
                copy.copy_from_slice(text.as_bytes());
                copy[text.len() - fraction.len() - 1] = self.decimal_mark.0;
                self.bytes(out, copy);
            }
            _ => self.text(out, text),
        }
    }

    #[inline(always)]
    pub fn text(&self, out: &mut Buffer, text: &str) {
        self.bytes(out, text.as_bytes());
    }

    #[inline(always)]
    fn bytes(&self, out: &mut Buffer, cell: &[u8]) {
        // Amounts often start with a sign, so the quick test is for the rest of what makes a formula.
        let find_special = |bytes: u8x16| {
            let is = |byte| bytes.simd_eq(u8x16::splat(byte));
            let is_control = bytes.min(u8x16::splat(b'\r')).simd_eq(bytes);
            bytes.simd_eq(self.delimiters)
                | bytes.simd_eq(self.quotes)
                | is_control
                | is(b'=')
                | is(b'(')
                | is(b'!')
        };
        if !out.extend_if_plain(cell, find_special) {
            self.special(out, cell);
        }
    }

    #[inline(never)]
    fn special(&self, out: &mut Buffer, cell: &[u8]) {
        let holds = |byte| memchr::memchr(byte, cell).is_some();
        let quoted = match self.quoting {
            Quoting::None => holds(self.delimiter) && !is_quoted_field(cell),
            _ => memchr::memchr3(self.delimiter, self.quote, b'\n', cell).is_some() || holds(b'\r'),
        };
        if quoted {
            out.push(self.quote);
        }
        if is_formula(cell) {
            out.push(b'\'');
        }
        let mut start = 0;
        for at in memchr::memchr3_iter(self.quote, b'\n', b'\r', cell) {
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
    }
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
