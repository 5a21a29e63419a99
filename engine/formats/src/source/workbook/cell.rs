//! From a cell's stored value to its text.

use bxp_values::number::{DecimalMark, Plain, Printed};
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, date};

use super::grid::push_field;
use super::strings::{SharedStrings, unescape_characters};

const DAY_ZERO: Date = date(1899, 12, 30);
const DAY_ZERO_OF_1904: Date = date(1904, 1, 1);

/// What all sheets of a workbook share.
pub struct Context {
    pub strings: SharedStrings,
    pub date_styles: Vec<bool>,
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
            Kind::Text => push_field(out, &unescape_characters(value)),
            Kind::Error => {}
            _ if bare.is_empty() => {}
            Kind::Shared => {
                out.extend_from_slice(
                    bare.parse().ok().and_then(|it| context.strings.field(it)).unwrap_or_default(),
                );
            }
            Kind::Boolean if matches!(bare, "0" | "false" | "FALSE") => out.extend_from_slice(b"FALSE"),
            Kind::Boolean => out.extend_from_slice(b"TRUE"),
            Kind::IsoDate => match read_iso(bare) {
                Some(moment) => write_moment(moment, out),
                None => push_field(out, bare),
            },
            Kind::Number => {
                let is_date = context.date_styles.get(self.style) == Some(&true);
                match is_date.then(|| read_serial(bare, context.counts_from_1904)).flatten() {
                    Some(moment) => write_moment(moment, out),
                    None => write_number(bare, mark, out),
                }
            }
        }
    }
}

#[inline]
fn column_of(reference: &str) -> Option<usize> {
    let letters = reference.bytes().take_while(u8::is_ascii_alphabetic).take(5);
    letters.fold(0, |sum, letter| sum * 26 + usize::from(letter & 31)).checked_sub(1)
}

/// The stored digits, without an exponent or trailing zeros.
#[inline]
fn write_number(stored: &str, mark: DecimalMark, out: &mut Vec<u8>) {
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

/// Days as a binary fraction seldom hit a second exactly, so they are rounded to the millisecond first.
fn read_serial(stored: &str, counts_from_1904: bool) -> Option<DateTime> {
    let days = stored.parse::<f64>().ok().filter(|days| (0.0..3e6).contains(days))?;
    let seconds = (days * 86_400_000.0).round() as i64 / 1000;
    let start = if counts_from_1904 { DAY_ZERO_OF_1904 } else { DAY_ZERO };
    DateTime::from(start).checked_add(SignedDuration::from_secs(seconds)).ok()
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
