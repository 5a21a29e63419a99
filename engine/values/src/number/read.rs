use std::str::FromStr;

use super::Decimal;
use super::decimal::POWERS_OF_TEN;
use super::short::read_short;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    NotANumber,
    OutOfRange,
}

/// The ASCII character that a file puts before the decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DecimalMark(pub u8);

impl DecimalMark {
    pub const POINT: Self = Self(b'.');
    pub const COMMA: Self = Self(b',');
}

/// The parts of a number written plainly: `-12.5e3`.
pub struct Plain<'a> {
    pub negative: bool,
    pub whole: &'a str,
    /// `None` without a point.
    pub fraction: Option<&'a str>,
    /// With its sign, if it was written with one.
    pub exponent: Option<&'a str>,
}

#[inline]
fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| !byte.is_ascii_digit()).unwrap_or(text.len()))
}

impl<'a> Plain<'a> {
    #[inline]
    pub fn split(text: &'a str) -> Option<Self> {
        let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, rest) = match rest.strip_prefix('.').map(split_digits) {
            Some((fraction, rest)) => (Some(fraction), rest),
            None => (None, rest),
        };
        if whole.is_empty() && fraction.is_none_or(str::is_empty) {
            return None;
        }
        let exponent = if rest.is_empty() {
            None
        } else {
            let exponent = rest.strip_prefix(['e', 'E'])?;
            let (digits, rest) = split_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent));
            if !rest.is_empty() || !(1..=4).contains(&digits.len()) {
                return None;
            }
            Some(exponent)
        };
        Some(Self { negative: text.starts_with('-'), whole, fraction, exponent })
    }

    /// `None` when it is out of range.
    pub fn value(&self) -> Option<Decimal> {
        let fraction = self.fraction.unwrap_or("");
        let length = self.whole.len() + fraction.len();
        if length > 60 {
            return None;
        }
        let scale = self.exponent.map_or(Some(0), |text| text.parse::<i32>().ok())? - fraction.len() as i32;
        if !(-60..=36).contains(&scale) {
            return None;
        }
        let shift = scale + Decimal::PLACES as i32;
        let kept = length as i32 + shift.min(0);
        let mut digits = self.whole.bytes().chain(fraction.bytes()).map(|digit| u128::from(digit - b'0'));
        let mut magnitude = (digits.by_ref().take(kept.max(0) as usize))
            .try_fold(0_u128, |sum, digit| sum.checked_mul(10)?.checked_add(digit))?;
        if kept >= 0 && digits.next().is_some_and(|digit| digit >= 5) {
            magnitude = magnitude.checked_add(1)?;
        }
        if shift > 0 && magnitude != 0 {
            magnitude = magnitude.checked_mul(*POWERS_OF_TEN.get(shift as usize)?)?;
        }
        Decimal::from_magnitude(self.negative, magnitude)
    }
}

/// Reads a plain number, with a point and no grouping.
impl FromStr for Decimal {
    type Err = NumberError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, NumberError> {
        read_short(text.as_bytes()).map_or_else(|| read_plain(text), Ok)
    }
}

fn read_plain(text: &str) -> Result<Decimal, NumberError> {
    Plain::split(text).ok_or(NumberError::NotANumber)?.value().ok_or(NumberError::OutOfRange)
}

/// Reads a plain or grouped number, as arithmetic does. A plain one may have a point under any mark.
#[inline(always)]
pub fn read(text: &str, mark: DecimalMark) -> Result<Decimal, NumberError> {
    read_short(text.as_bytes()).map_or_else(|| read_unusual(text, mark), Ok)
}

fn read_unusual(text: &str, mark: DecimalMark) -> Result<Decimal, NumberError> {
    if !text.bytes().last().is_some_and(|last| last.is_ascii_digit() || last == b'.' || last == mark.0) {
        return Err(NumberError::NotANumber);
    }
    if let Some(unsigned) =
        text.strip_prefix('\u{2212}').filter(|rest| !rest.starts_with(['\u{2212}', '-', '+']))
    {
        return read_unusual(unsigned, mark)?.checked_neg().ok_or(NumberError::OutOfRange);
    }
    let plain = read_plain(text);
    if plain != Err(NumberError::NotANumber) {
        return plain;
    }
    if mark != DecimalMark::POINT
        && let Some(number) = plain_with(text, mark)
    {
        return Ok(number);
    }
    // Spaces and apostrophes group thousands before a point too, whatever the file's mark.
    let spaced = || (!text.contains(',')).then(|| ungrouped(text, DecimalMark::POINT)).flatten();
    ungrouped(text, mark).or_else(spaced).ok_or(NumberError::NotANumber)
}

/// The value of a plain number that has `mark` in place of the point.
pub(super) fn plain_with(text: &str, mark: DecimalMark) -> Option<Decimal> {
    let mut buffer = [0; 72];
    let plain = buffer.get_mut(..text.len())?;
    for (slot, byte) in plain.iter_mut().zip(text.bytes()) {
        *slot = match byte {
            _ if byte == mark.0 => b'.',
            b'.' => return None,
            _ => byte,
        };
    }
    str::from_utf8(plain).ok()?.parse().ok()
}

/// The value of a number that [`regroup`] accepts.
pub fn ungrouped(text: &str, mark: DecimalMark) -> Option<Decimal> {
    regroup(text, mark, [0; 96].get_mut(..text.len())?)?.parse().ok()
}

/// Writes `-1.234,56` or `1 234,5` plainly into `out`, which must be as long as `text`. No digit is lost.
/// `None` unless the text is digits, perhaps grouped, and decimals after `mark`.
pub fn regroup<'a>(text: &str, mark: DecimalMark, out: &'a mut [u8]) -> Option<&'a str> {
    let length = regroup_ascii(text.as_bytes(), mark, out).or_else(|| regroup_typeset(text, mark, out))?;
    str::from_utf8(&out[..length]).ok()
}

/// With a minus sign, no-break spaces or curly apostrophes.
fn regroup_typeset(text: &str, mark: DecimalMark, out: &mut [u8]) -> Option<usize> {
    let mut ascii = [0; 96];
    if text.is_ascii() || text.len() > ascii.len() {
        return None;
    }
    for (byte, character) in ascii.iter_mut().zip(text.chars()) {
        *byte = match character {
            '\u{2212}' => b'-',
            '\u{a0}' | '\u{202f}' => b' ',
            '’' => b'\'',
            other => u8::try_from(other).ok()?,
        };
    }
    regroup_ascii(&ascii[..text.chars().count()], mark, out)
}

fn regroup_ascii(text: &[u8], mark: DecimalMark, out: &mut [u8]) -> Option<usize> {
    let own_separator = if mark == DecimalMark::POINT { b',' } else { b'.' };
    let sign = usize::from(*text.first()? == b'-');
    out[0] = b'-';
    // Where the current run of digits starts in `out`.
    let (mut length, mut run, mut separator, mut in_fraction) = (sign, sign, None, false);
    for &byte in &text[sign..] {
        if byte.is_ascii_digit() {
            out[length] = byte;
            length += 1;
            continue;
        }
        if in_fraction || length == run || (separator.is_some() && length - run != 3) {
            return None;
        }
        if byte == mark.0 {
            out[length] = b'.';
            (length, in_fraction) = (length + 1, true);
        } else if !(byte == own_separator || byte == b' ' || byte == b'\'')
            || *separator.get_or_insert(byte) != byte
            || length - run > 3
            || text[sign] == b'0'
        {
            return None;
        }
        run = length;
    }
    let is_complete = match (in_fraction, separator) {
        (true, None) => true,
        (false, Some(_)) => length - run == 3,
        _ => length > run,
    };
    is_complete.then_some(length)
}

/// Whether the text is how data tools write a missing number.
pub fn is_nan(text: &str) -> bool {
    let text = text.trim_ascii();
    text.strip_prefix(['+', '-']).unwrap_or(text).eq_ignore_ascii_case("nan")
}
