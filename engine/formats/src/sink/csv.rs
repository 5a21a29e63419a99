//! Writes CSV in UTF-8: decimal mark, formula guard and quotes.

use bumpalo::Bump;
use bxp_values::date::DateValue;
use bxp_values::number::{Decimal, DecimalMark, Narrow, NarrowText, PRINTED_BYTES};
use bxp_values::{CHUNK, Each, Value, tidy};
use wide::u8x16;

use super::buffer::{OVERRUN, copy_if_plain};
use super::{Buffer, Column, RowTier};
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

/// The longest text that is short.
const SHORT: usize = 96;

/// Where one cell is written. What follows the cell there is arbitrary.
type Room = [u8; 1 + SHORT + OVERRUN];

/// By a cell's first byte, what calls for a closer look. The first is the highest such byte, which is the last control
/// unless the cell is a formula anyway. The second matches `(` and `!`, which make one after a sign. A branch on
/// the sign would be mispredicted.
static SUSPECTS: [[u8x16; 2]; 256] = {
    let mut all = [[u8x16::from_array([b'\r'; 16]), u8x16::from_array([0; 16])]; 256];
    all[b'=' as usize][0] = u8x16::from_array([u8::MAX; 16]);
    all[b'+' as usize][1] = u8x16::from_array([b'(' | b'!'; 16]);
    all[b'-' as usize] = all[b'+' as usize];
    all[b'@' as usize] = all[b'+' as usize];
    all
};

/// A column whose usual numbers are printed.
pub(super) struct Prepared<'a> {
    values: &'a Each<Value<'a>>,
    printed: &'a Each<NarrowText>,
}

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

    pub(super) fn lone_cell<'a>(&self, out: &mut Buffer, cell: &Value<'a>, arena: &'a Bump) {
        let start = out.len();
        self.any(out, cell, arena);
        end_line(out, start);
    }

    /// Prints the numbers of each column together, where that is quicker than one by one.
    pub(super) fn prepare<'a>(
        &self,
        RowTier { records, columns }: RowTier<'a>,
        arena: &'a Bump,
    ) -> &'a [Prepared<'a>] {
        static NO_NUMBERS: Each<NarrowText> = [NarrowText::NONE; CHUNK];
        const SAMPLE: usize = 6;
        let is_worth_it = self.numbers_are_plain && records.is_worth_vectors();
        arena.alloc_slice_fill_iter(columns.iter().map(|&Column { values, .. }| {
            let number =
                |place: usize| if let Value::Number(number) = values[place] { Some(number) } else { None };
            if !is_worth_it || records.into_iter().take(SAMPLE).filter_map(number).count() < SAMPLE / 3 {
                return Prepared { values, printed: &NO_NUMBERS };
            }
            let numbers: Each<_> =
                std::array::from_fn(|place| number(place).map_or(Narrow::NONE, Narrow::of));
            let (printed, mark) = (arena.alloc_with(|| [NarrowText::NONE; CHUNK]), self.decimal_mark);
            records.map(
                printed,
                #[inline(always)]
                |place| numbers[place].print(mark),
            );
            Prepared { values, printed }
        }))
    }

    /// The whole line of the record at `place`. Text that is a number gets the output's decimal mark too.
    #[inline(always)]
    pub(super) fn row<'a>(&self, out: &mut Buffer, columns: &[Prepared<'a>], place: usize, arena: &'a Bump) {
        let (start, mut columns, place) = (out.len(), columns.iter(), place % CHUNK);
        loop {
            // The usual cells are written without a look at the buffer in between.
            let (spare, mut used, mut unusual) = (out.spare(), 0, None);
            for column in &mut columns {
                let room = spare.get_mut(used..).and_then(|rest| rest.first_chunk_mut());
                let Some(length) = room.and_then(
                    #[inline(always)]
                    |room| self.usual(column, place, room, arena),
                ) else {
                    unusual = Some(&column.values[place]);
                    break;
                };
                used += length;
            }
            out.advance(used);
            let Some(cell) = unusual else { return end_line(out, start) };
            self.any(out, cell, arena);
        }
    }

    /// Gives the length of the cell and its delimiter.
    #[inline(always)]
    fn usual<'a>(
        &self,
        column: &Prepared<'a>,
        place: usize,
        room: &mut Room,
        arena: &'a Bump,
    ) -> Option<usize> {
        let length = match column.values[place] {
            Value::Number(number) => match column.printed[place].write(room.first_chunk_mut()?) {
                Some(length) => length,
                None if self.numbers_are_plain => number.print(self.decimal_mark, room.first_chunk_mut()?),
                None => return None,
            },
            Value::Date(date) if self.dates_are_plain => date.print(room.first_chunk_mut()?).len(),
            _ if self.decimal_mark != DecimalMark::POINT => return None,
            other => {
                let text = match other {
                    Value::Text(text) => tidy(text, arena),
                    Value::Verbatim(text) => text,
                    Value::Bool(_) => other.to_text(arena),
                    _ => return None,
                };
                self.short_text(text.as_bytes(), room)?
            }
        };
        *room.get_mut(length)? = self.delimiter;
        Some(length + 1)
    }

    #[inline(never)]
    fn any<'a>(&self, out: &mut Buffer, cell: &Value<'a>, arena: &'a Bump) {
        // The cell may be here only for lack of room, which the cells after it would lack too.
        out.room(size_of::<Room>());
        match *cell {
            Value::Number(number) => self.number(out, number),
            Value::Date(date) => self.date(out, date),
            other if self.decimal_mark == DecimalMark::POINT => self.text(out, other.to_final_text(arena)),
            other => self.localised(out, other.to_final_text(arena)),
        }
    }

    /// Gives the length of what it has written, unless the cell needs more than quotes around it.
    #[inline(always)]
    fn short_text(&self, cell: &[u8], room: &mut Room) -> Option<usize> {
        if cell.len() > SHORT {
            return None;
        }
        if copy_if_plain(cell, room, self.finder(cell, self.delimiters)) {
            Some(cell.len())
        } else {
            self.in_quotes(cell, room)
        }
    }

    /// For a short cell in which the finder has flagged something.
    #[inline(never)]
    fn in_quotes(&self, cell: &[u8], room: &mut Room) -> Option<usize> {
        let has_only_delimiters = copy_if_plain(cell, &mut room[1..], self.finder(cell, self.quotes));
        (room[0], room[cell.len() + 1]) = (self.quote, self.quote);
        has_only_delimiters.then_some(cell.len() + 2)
    }

    /// Flags the bytes of this cell that may need escaping or the formula guard, and `others`.
    #[inline(always)]
    fn finder(&self, cell: &[u8], others: u8x16) -> impl Fn(u8x16) -> u8x16 + use<> {
        let ([highest, calling], quotes) =
            (SUSPECTS[usize::from(cell.first().copied().unwrap_or(0))], self.quotes);
        move |bytes| {
            let calls = (bytes | u8x16::splat(b'(' ^ b'!')).simd_eq(calling);
            bytes.min(highest).simd_eq(bytes) | calls | bytes.simd_eq(others) | bytes.simd_eq(quotes)
        }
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
        if !out.extend_if_plain(cell, self.delimiter, self.finder(cell, self.delimiters)) {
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(5_000))]

        #[test]
        fn a_short_text_is_written_as_the_careful_writer_does(
            cell in "[-+@=\t$a]?[a1é ]{0,40}[,;\t\n\"'(|!=]{0,2}[a!]{0,30}",
            delimiter in prop::sample::select(b",;\t |".to_vec()),
            quoting in prop::sample::select(vec![Quoting::None, Quoting::Single, Quoting::Double]),
        ) {
            let writer = CsvWriter::new(&OutputFormat { delimiter, quoting, ..OutputFormat::default() });
            let (mut room, mut careful) = ([0; size_of::<Room>()], Buffer::default());
            writer.special(&mut careful, cell.as_bytes());
            if let Some(length) = writer.short_text(cell.as_bytes(), &mut room) {
                prop_assert_eq!(&room[..length], &careful.as_bytes()[..careful.len() - 1]);
            }
        }
    }
}
