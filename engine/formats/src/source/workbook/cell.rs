//! From a cell's stored value to its text.

use std::io::Write;

use bxp_values::number::{DecimalMark, Plain, Printed};
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, date};

use super::grid::push_field;
use super::strings::{SharedStrings, unescape_characters};

const DAY_ZERO: Date = date(1899, 12, 30);
const DAY_ZERO_OF_1904: Date = date(1904, 1, 1);

/// Stands for a formula whose result the file does not hold, in the manner of a spreadsheet's own errors.
pub const NO_STORED_VALUE: &str = "#NO_VALUE!";

/// Whether a cell's text is one such as `#N/A`, `#DIV/0!` or `#NAME?`.
pub fn is_error_cell(text: &str) -> bool {
    let name = text.strip_prefix('#').and_then(|text| text.strip_suffix(['!', '?']));
    let is_name = |name: &str| {
        name.len() > 2 && name.trim_end_matches("/0").chars().all(|it| it.is_ascii_uppercase() || it == '_')
    };
    text == "#N/A" || name.is_some_and(is_name)
}

/// How a number is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Number,
    Date,
    /// Hours, minutes or seconds alone.
    Time,
    Duration,
}

/// What all sheets of a workbook share.
pub struct Context {
    pub strings: SharedStrings,
    pub styles: Vec<Style>,
    pub counts_from_1904: bool,
}

#[derive(Clone, Copy, Default)]
enum Kind {
    #[default]
    Number,
    Shared,
    Text,
    Boolean,
    IsoDate,
    Error,
}

/// The attributes of a `<c>`.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    /// From 0. Without one, the cell follows the one before.
    pub column: Option<usize>,
    style: usize,
    kind: Kind,
    pub has_formula: bool,
    /// Whether it has an element for its value, though that may be empty.
    pub has_value: bool,
}

impl Cell {
    #[inline]
    pub fn set(&mut self, attribute: &[u8], value: &str) {
        match attribute {
            b"r" => self.column = column_of(value),
            b"s" => self.style = value.parse().unwrap_or(0),
            b"t" => {
                self.kind = match value {
                    "s" => Kind::Shared,
                    "n" | "" => Kind::Number,
                    "b" => Kind::Boolean,
                    "d" => Kind::IsoDate,
                    "e" => Kind::Error,
                    _ => Kind::Text,
                }
            }
            _ => {}
        }
    }

    /// Writes `value` as one CSV field.
    #[inline]
    pub fn write(self, value: &str, context: &Context, mark: DecimalMark, out: &mut Vec<u8>) {
        let bare = value.trim_ascii();
        match self.kind {
            Kind::Text if self.has_value || !self.has_formula => push_field(out, &unescape_characters(value)),
            Kind::Error => push_field(out, if is_error_cell(bare) { bare } else { "#ERROR!" }),
            Kind::Text => out.extend_from_slice(NO_STORED_VALUE.as_bytes()),
            _ if bare.is_empty() && self.has_formula => out.extend_from_slice(NO_STORED_VALUE.as_bytes()),
            _ if bare.is_empty() => {}
            Kind::Shared => {
                out.extend_from_slice(
                    bare.parse().ok().and_then(|it| context.strings.field(it)).unwrap_or_default(),
                );
            }
            Kind::Boolean if matches!(bare, "0" | "false" | "FALSE") => out.extend_from_slice(b"FALSE"),
            Kind::Boolean => out.extend_from_slice(b"TRUE"),
            Kind::IsoDate => write_iso(bare, out),
            Kind::Number => match context.styles.get(self.style) {
                None | Some(Style::Number) => write_number(bare, mark, out),
                Some(&style) => write_styled(bare, style, context.counts_from_1904, mark, out),
            },
        }
    }
}

#[inline]
fn column_of(reference: &str) -> Option<usize> {
    let letters = reference.bytes().take_while(u8::is_ascii_alphabetic).take(5);
    letters.fold(0, |sum, letter| sum * 26 + usize::from(letter & 31)).checked_sub(1)
}

/// Excel stores 75819.42 as `75819.419999999998`. A whole number keeps its digits, since it may be an id.
#[inline]
pub fn write_number(stored: &str, mark: DecimalMark, out: &mut Vec<u8>) {
    /// Any number of 15 digits is the shortest form of its double already.
    const ALWAYS_SHORTEST: usize = "1234567890.12345".len();
    if stored.len() > ALWAYS_SHORTEST
        && stored.contains('.')
        && !stored.trim_end_matches('0').ends_with('.')
        && let Ok(double) = stored.parse::<f64>()
    {
        let shortest = if stored.contains(['e', 'E']) { format!("{double:E}") } else { double.to_string() };
        return write_digits(&shortest, mark, out);
    }
    write_digits(stored, mark, out);
}

/// Without an exponent or trailing zeros.
#[inline]
fn write_digits(stored: &str, mark: DecimalMark, out: &mut Vec<u8>) {
    let Some(number) = Plain::split(stored) else { return push_field(out, stored) };
    let expanded = number.exponent.and_then(|_| number.value()).map(Printed::new);
    let digits = match &expanded {
        Some(expanded) => expanded.as_str(),
        None if number.fraction.is_none() || number.exponent.is_some() => stored,
        None => match stored.trim_end_matches('0').trim_end_matches('.') {
            "" | "-" | "+" | "-0" => "0",
            trimmed => trimmed,
        },
    };
    match (mark != DecimalMark::POINT).then(|| digits.split_once('.')).flatten() {
        Some((whole, fraction)) => {
            let quote = if mark == DecimalMark::COMMA { "\"".as_bytes() } else { &[] };
            for piece in [quote, whole.as_bytes(), &[mark.0], fraction.as_bytes(), quote] {
                out.extend_from_slice(piece);
            }
        }
        None => out.extend_from_slice(digits.as_bytes()),
    }
}

/// `stored` counts days.
pub fn write_styled(
    stored: &str,
    style: Style,
    counts_from_1904: bool,
    mark: DecimalMark,
    out: &mut Vec<u8>,
) {
    let Some(days) = stored.parse::<f64>().ok().filter(|days| days.abs() < 3e6) else {
        return write_number(stored, mark, out);
    };
    // Days as a binary fraction seldom hit a second exactly, so they are rounded to the millisecond first.
    let seconds = (days * 86_400_000.0).round() as i64 / 1000;
    // A time is a time of day, or a moment whose date is not shown, unless that would be before 1902.
    if style == Style::Duration || (style == Style::Time && (days < 0.0 || (1.0..732.0).contains(&days))) {
        let (sign, seconds) = (if seconds < 0 { "-" } else { "" }, seconds.abs());
        _ = write!(out, "{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        return;
    }
    let start = DateTime::from(if counts_from_1904 { DAY_ZERO_OF_1904 } else { DAY_ZERO });
    match start.checked_add(SignedDuration::from_secs(seconds)) {
        Ok(moment) if days >= 0.0 => write_moment(moment, out),
        _ => write_number(stored, mark, out),
    }
}

pub fn write_iso(stored: &str, out: &mut Vec<u8>) {
    match read_iso(stored) {
        Some(moment) => write_moment(moment, out),
        None => push_field(out, stored),
    }
}

fn read_iso(stored: &str) -> Option<DateTime> {
    let local = stored.trim_end_matches('Z');
    let moment =
        local.parse().or_else(|_| local.parse::<Time>().map(|time| DAY_ZERO.to_datetime(time))).ok()?;
    moment.checked_add(SignedDuration::from_micros(500)).ok().filter(|it| it.year() >= 0)
}

fn write_moment(moment: DateTime, out: &mut Vec<u8>) {
    let mut text = *b"0000-00-00 00:00:00";
    let (century, year) = ((moment.year() / 100) as i8, (moment.year() % 100) as i8);
    let pairs =
        [century, year, moment.month(), moment.day(), moment.hour(), moment.minute(), moment.second()];
    for (at, pair) in [0, 2, 5, 8, 11, 14, 17].into_iter().zip(pairs) {
        text[at] += pair as u8 / 10;
        text[at + 1] += pair as u8 % 10;
    }
    out.extend_from_slice(&text);
}
