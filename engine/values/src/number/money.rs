//! Amounts as people write them: with a currency, grouping, and a sign in any usual place.

use super::read::plain_with;
use super::{Decimal, DecimalMark, Grouped, NumberError, currency, ungrouped};
use crate::Records;

const DASHES: [char; 4] = ['-', '\u{2212}', '–', '—'];
/// What groups thousands and is never a decimal mark.
pub const GROUP_SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// A text that is split around its first number.
#[derive(Clone, Copy, Debug)]
pub struct Amount<'a> {
    /// `-`, `+` or nothing, wherever and however it was written.
    pub sign: &'static str,
    /// With its grouping, decimal mark and exponent.
    pub digits: &'a str,
    /// What stands before and after the number, signs and brackets aside.
    pub units: [&'a str; 2],
    /// The mark before a dash that stands for no cents, as in `12,-`.
    final_mark: Option<DecimalMark>,
}

impl<'a> Amount<'a> {
    /// `None` without a number, with two signs or with an unmatched bracket.
    pub fn split(text: &'a str) -> Option<Self> {
        let mut start = text.bytes().position(|byte| byte.is_ascii_digit())?;
        // The point of `Fr.50` ends the currency, and that of `$.50` starts the number.
        if text[..start].strip_suffix(['.', ',']).is_some_and(|before| !before.ends_with(char::is_alphabetic))
        {
            start -= 1;
        }
        let (before, rest) = text.split_at(start);
        let (mut digits, mut after) = rest.split_at(number_length(rest));
        let mut final_mark = None;
        if let (Some(whole), Some(rest)) = (digits.strip_suffix(['.', ',']), after.strip_prefix(DASHES)) {
            final_mark = digits.bytes().last().map(DecimalMark);
            (digits, after) = (whole, rest.trim_start_matches(DASHES));
        }
        let (mut minus, mut plus, mut brackets) = (0, 0, [0, 0]);
        let units = [(before, '(', 0), (after, ')', 1)].map(|(side, bracket, index)| {
            let mut is_sign = |next: char| {
                let count = match next {
                    '+' => &mut plus,
                    _ if DASHES.contains(&next) => &mut minus,
                    _ if next == bracket => &mut brackets[index],
                    _ => return next.is_whitespace(),
                };
                *count += 1;
                true
            };
            side.trim_start_matches(&mut is_sign).trim_end_matches(&mut is_sign)
        });
        let sign = match (minus, plus, brackets) {
            (0, 0, [0, 0]) => "",
            (0, 1, [0, 0]) => "+",
            (1, 0, [0, 0]) | (0, 0, [1, 1]) => "-",
            _ => return None,
        };
        Some(Self { sign, digits, units, final_mark })
    }

    /// Whether nothing but one currency goes with the number. `$5 CAD` has one.
    pub fn is_money(&self) -> bool {
        match self.units {
            ["", ""] => true,
            [before, ""] => currency::is_known(before),
            ["", after] => currency::may_follow(after),
            [before, after] => currency::is_symbol(before) && currency::may_follow(after),
        }
    }

    /// The decimal mark, if the digits can be read with only one.
    fn settled_mark(&self) -> Option<DecimalMark> {
        if self.final_mark.is_some() {
            return self.final_mark;
        }
        let at = self.digits.rfind(['.', ','])?;
        let (whole, last, rest) = (&self.digits[..at], self.digits.as_bytes()[at], &self.digits[at + 1..]);
        if whole.contains(char::from(last)) {
            return Some(if last == b',' { DecimalMark::POINT } else { DecimalMark::COMMA });
        }
        let all_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let may_group =
            matches!(whole.as_bytes(), [b'1'..=b'9', ..] if whole.len() <= 3 && all_digits(whole));
        (!(may_group && rest.len() == 3 && all_digits(rest))).then_some(DecimalMark(last))
    }

    /// `mark` decides only what the digits leave open, as in `1,234`.
    fn value(&self, mark: DecimalMark) -> Option<Decimal> {
        let usual = if mark == DecimalMark::COMMA { mark } else { DecimalMark::POINT };
        let magnitude = match Grouped::of(self.digits, self.final_mark.unwrap_or(usual)) {
            Some(grouped) => grouped.value(),
            None => {
                let mark = self.settled_mark().unwrap_or(usual);
                plain_with(self.digits, mark).or_else(|| ungrouped(self.digits, mark))?
            }
        };
        if self.sign == "-" { magnitude.checked_neg() } else { Some(magnitude) }
    }
}

/// The length of the digits, marks, groups and exponent that `text` starts with.
fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut rest = text;
    loop {
        let run;
        (run, rest) =
            rest.split_at(rest.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',')).count());
        match rest.strip_prefix(GROUP_SPACES) {
            Some(group) if digits(group) == 3 && run.len() <= 3 && digits(run) == run.len() => rest = group,
            _ => break,
        }
    }
    let exponent = rest.strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
    if let Some(exponent) = exponent.filter(|exponent| digits(exponent) > 0) {
        rest = &exponent[digits(exponent)..];
    }
    text.len() - rest.len()
}

/// The number and the symbol of an amount in the commonest form, `-$1,234.56`, that is a part of the records' text.
#[inline(always)]
pub fn read_usual<'a>(text: &'a str, mark: DecimalMark, records: &Records<'_>) -> Option<(Decimal, &'a str)> {
    let negative = *text.as_bytes().first()? == b'-';
    let unsigned = text.get(usize::from(negative)..)?;
    let (symbol, digits) = unsigned.split_at_checked(match unsigned.as_bytes() {
        [b'$', ..] => 1,
        [0xC2, 0xA3, ..] => '£'.len_utf8(),
        [0xE2, 0x82, 0xAC, ..] => '€'.len_utf8(),
        _ => 0,
    })?;
    let around = records.around(digits.as_bytes(), Grouped::MARGIN).filter(|_| !digits.starts_with('-'))?;
    let usual = if mark == DecimalMark::COMMA { mark } else { DecimalMark::POINT };
    let units = Grouped::read(around, digits.len(), usual)?.value().units();
    Some((Decimal::from_units(std::hint::select_unpredictable(negative, -units, units)), symbol))
}

/// Reads exactly one amount. Blank text and a lone dash, also beside a currency, are no amount and no error.
#[inline]
pub fn read(text: &str, mark: DecimalMark) -> Result<Option<Decimal>, NumberError> {
    let may_group = mark == DecimalMark::COMMA && text.as_bytes().iter().rev().nth(3) == Some(&b'.');
    if !may_group
        && ends_are_plain(text)
        && let Ok(number) = text.parse()
    {
        return Ok(Some(number));
    }
    match Amount::split(text) {
        Some(amount) if amount.is_money() => amount.value(mark).map(Some).ok_or(NumberError::NotANumber),
        None if is_nothing(text) => Ok(None),
        _ => Err(NumberError::NotANumber),
    }
}

/// Whether it may be a number and no more, as far as its ends show.
#[inline]
fn ends_are_plain(text: &str) -> bool {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text).as_bytes();
    [unsigned.first(), unsigned.last()].iter().all(|end| matches!(end, Some(b'0'..=b'9' | b'.')))
}

fn is_nothing(text: &str) -> bool {
    let unit = text.trim_matches(|next: char| next.is_whitespace() || DASHES.contains(&next));
    unit.is_empty() || (text.contains(DASHES) && currency::is_known(unit))
}

/// The decimal mark that a cell proves its file to have. `None` for dates, codes and text such as `1,234`.
pub fn proven_mark(text: &str) -> Option<DecimalMark> {
    let amount = Amount::split(text).filter(Amount::is_money)?;
    let is_code = match amount.digits.as_bytes() {
        [b'0', b'0'..=b'9', ..] | [.., b'.' | b','] => true,
        // Four dotted numbers are more often a network address than billions.
        _ => {
            amount.units == ["", ""]
                && amount.digits.matches('.').count() == 3
                && !amount.digits.contains(',')
        }
    };
    amount.settled_mark().filter(|mark| !is_code && amount.value(*mark).is_some())
}
