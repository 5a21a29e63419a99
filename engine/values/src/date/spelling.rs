//! Reading a date in any ordinary spelling, without a format and without guessing.

use std::fmt;

use jiff::civil::{Date, Time};
use jiff::tz::Offset;

use super::cursor::{Cursor, full_year};
use super::{Stated, names, read_iso};

/// The order of day, month and year in a date that is all digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
    YearFirst,
}

impl Order {
    pub const ALL: [Self; 3] = [Self::DayFirst, Self::MonthFirst, Self::YearFirst];
    /// As `PARSE_DATE` spells [`Self::ALL`].
    pub const NAMES: [&str; 3] = ["DMY", "MDY", "YMD"];

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|order| order.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    fn date(self, [first, second, third]: [&str; 3]) -> Option<Date> {
        match self {
            Self::DayFirst => date(third, small(second)?, first),
            Self::MonthFirst => date(third, small(first)?, second),
            Self::YearFirst => date(first, small(second)?, third),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    NoDate,
    NoSuchDay,
    NoSuchDayInOrder(Order),
    NoSuchTime,
    Ambiguous,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDate => write!(f, "expected one day, month and year, and perhaps a time"),
            Self::NoSuchDay => write!(f, "the calendar has no such day"),
            Self::NoSuchDayInOrder(order) => {
                write!(f, "read as {}, the calendar has no such day", order.name())
            }
            Self::NoSuchTime => write!(f, "there is no such time of day"),
            Self::Ambiguous => {
                write!(f, "it can be read in several ways; give the order 'DMY', 'MDY' or 'YMD'")
            }
        }
    }
}

/// Reads a date with an optional time and offset. `order` applies only to a date that is all digits and does
/// not start with a four-digit year, and a dotted date is never month-first.
#[inline]
pub fn read_any(text: &str, order: Option<Order>) -> Result<Stated, Unreadable> {
    if let (10 | 19, Some(datetime)) = (text.len(), read_iso(text)) {
        return Ok(Stated { datetime, offset: None });
    }
    let mut pieces = Pieces::default();
    let date = match text.split_at_checked(10).and_then(|(date, rest)| Some((read_iso(date)?, rest))) {
        Some((midnight, rest)) if !Cursor::new(rest).at_digit() => {
            pieces.count = 3;
            pieces.collect(Cursor::new(rest.strip_prefix(['T', ' ']).unwrap_or(rest)))?;
            midnight.date()
        }
        _ => {
            pieces.collect(Cursor::new(text))?;
            pieces.date(order)?
        }
    };
    Ok(Stated { datetime: date.to_datetime(pieces.time()?), offset: pieces.offset })
}

/// Words that only join the parts of a date, or end a number.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "t", "at", "on", "of", "the", "st", "nd", "rd", "th", "er", "º", "de", "del", "den", "le", "à", "às", "a", "las",
    "alle", "ore", "um", "om", "uhr", "kl", "klo", "r", "o", "v", "h", "feira", "年", "月", "日", "년", "월", "일",
];

/// What a sheet gives as the day of a cell that holds only a time, in its two calendars.
const DAYS_OF_A_BARE_TIME: [&str; 2] = ["1899-12-30 ", "1904-01-01 "];

/// What a text holds, in whatever order.
#[derive(Default)]
struct Pieces<'a> {
    numbers: [&'a str; 3],
    count: usize,
    dotted: bool,
    month: Option<i8>,
    /// A first word such as `mar`, which is a weekday if a month follows.
    month_or_weekday: Option<i8>,
    /// The hour, minute, second and nanosecond.
    clock: Option<[i32; 4]>,
    afternoon: Option<bool>,
    offset: Option<Offset>,
}

impl<'a> Pieces<'a> {
    fn has_date(&self) -> bool {
        self.count + usize::from(self.month.or(self.month_or_weekday).is_some()) >= 3
            || self.numbers[0].len() == 8
    }

    fn collect(&mut self, mut cursor: Cursor<'a>) -> Result<(), Unreadable> {
        while let Some(next) = cursor.rest.chars().next() {
            let understood = if next.is_ascii_digit() {
                self.digits(&mut cursor)
            } else if next.is_alphabetic() {
                self.word(cursor.letters())
            } else if matches!(next, '(' | '[') && self.clock.is_some() {
                // A zone's name, as JavaScript and Java add it.
                return cursor.rest.ends_with([')', ']']).then_some(()).ok_or(Unreadable::NoDate);
            } else {
                cursor.rest = &cursor.rest[next.len_utf8()..];
                let is_mark =
                    matches!(next, '-' | '/' | '.' | ',' | ';' | '_' | '\'' | '\u{200e}' | '\u{200f}');
                (is_mark || next.is_whitespace()).then_some(())
            };
            understood.ok_or(Unreadable::NoDate)?;
        }
        Ok(())
    }

    fn digits(&mut self, cursor: &mut Cursor<'a>) -> Option<()> {
        if self.has_date() && cursor.any_of(DAYS_OF_A_BARE_TIME).is_some() {
            return Some(());
        }
        let start = *cursor;
        let digits = cursor.digits();
        if self.count == 0 && matches!(digits.len(), 12 | 14) {
            (self.numbers[0], self.count) = (&digits[..8], 1);
            cursor.rest = &start.rest[8..];
        } else if self.has_date() || cursor.rest.starts_with(':') {
            *cursor = start;
            // A sheet gives a day with midnight, which a time from another cell may follow.
            let earlier = self.clock.replace(clock(cursor, self.numbers[0].len() == 8)?);
            earlier.is_none_or(|earlier| earlier == [0; 4]).then_some(())?;
            self.afternoon = cursor.attempt(is_afternoon);
            self.offset = cursor.loose_offset();
        } else {
            *self.numbers.get_mut(self.count)? = digits;
            self.dotted |= self.count == 0 && cursor.rest.starts_with('.');
            self.count += 1;
        }
        Some(())
    }

    fn word(&mut self, word: &str) -> Option<()> {
        let is_first = self.count == 0 && self.month.or(self.month_or_weekday).is_none();
        if FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(word)) {
            return Some(());
        }
        match names::month(word).filter(|_| !self.has_date()) {
            Some(month) if is_first && names::is_weekday(word) => self.month_or_weekday = Some(month),
            Some(month) => self.month.replace(month).is_none().then_some(())?,
            None => {
                let is_zone = self.clock.is_some() && is_zone_abbreviation(word);
                (is_zone || names::is_weekday(word)).then_some(())?;
            }
        }
        Some(())
    }

    fn date(&self, order: Option<Order>) -> Result<Date, Unreadable> {
        match (self.month.or(self.month_or_weekday), &self.numbers[..self.count]) {
            (Some(month), &[year, day]) if year.len() == 4 => {
                date(year, month, day).ok_or(Unreadable::NoSuchDay)
            }
            (Some(month), &[day, year]) => date(year, month, day).ok_or(Unreadable::NoSuchDay),
            (None, &[first, second, third]) => numeric([first, second, third], order, self.dotted),
            (None, &[all]) if all.len() == 8 => {
                // No month is 19 or 20, so a year of ours at the end cannot be a month and a day.
                if matches!(&all[4..6], "19" | "20") {
                    numeric([&all[..2], &all[2..4], &all[4..]], order, false)
                } else if matches!(&all[..2], "18" | "19" | "20" | "21" | "99") {
                    numeric([&all[..4], &all[4..6], &all[6..]], order, false)
                } else {
                    Err(Unreadable::NoDate)
                }
            }
            (None, &[all]) if all.len() == 6 && order.is_some() => {
                numeric([&all[..2], &all[2..4], &all[4..]], order, false)
            }
            _ => Err(Unreadable::NoDate),
        }
    }

    fn time(&self) -> Result<Time, Unreadable> {
        let [hour, minute, second, nanosecond] = self.clock.unwrap_or_default();
        let hour = match (hour, self.afternoon) {
            (12, Some(false)) => 0,
            (13.., Some(false)) | (0, Some(true)) => return Err(Unreadable::NoSuchTime),
            (..12, Some(true)) => hour + 12,
            _ => hour,
        };
        Time::new(hour as i8, minute as i8, second as i8, nanosecond).map_err(|_| Unreadable::NoSuchTime)
    }
}

/// `9:05`, `09:05:07.5`, `09.05.07`, `9h05`, `090507`, `9` before AM or PM, and after a date without separators `0905`.
fn clock(cursor: &mut Cursor<'_>, is_compact: bool) -> Option<[i32; 4]> {
    let hour = cursor.number(1, 2)?;
    if { *cursor }.attempt(is_afternoon).is_some() {
        return Some([hour, 0, 0, 0]);
    }
    let separator = cursor.one_of(b":.h");
    let minute = cursor.number(2, 2)?;
    let second = cursor.attempt(|cursor| {
        separator.map_or(Some(0), |separator| cursor.one_of(&[separator]))?;
        cursor.number(2, 2)
    });
    let nanosecond = second.and_then(|_| cursor.fraction());
    let is_time = separator.is_some() || second.is_some() || is_compact;
    (is_time && !cursor.at_digit()).then_some([hour, minute, second.unwrap_or(0), nanosecond.unwrap_or(0)])
}

fn is_afternoon(cursor: &mut Cursor<'_>) -> Option<bool> {
    cursor.skip_spaces();
    let letter = cursor.one_of(b"AaPp")?;
    cursor.one_of(b".");
    cursor.skip_spaces();
    cursor.letters().eq_ignore_ascii_case("m").then_some(letter.eq_ignore_ascii_case(&b'p'))
}

/// Such as `CET` or `MESZ`. These stand for several offsets each, so none is derived.
fn is_zone_abbreviation(word: &str) -> bool {
    word.len() <= 5
        && word.bytes().all(|letter| letter.is_ascii_uppercase())
        && (word.ends_with(['T', 'Z']) || matches!(word, "UTC" | "MSK"))
}

fn numeric(numbers: [&str; 3], order: Option<Order>, dotted: bool) -> Result<Date, Unreadable> {
    if numbers[0].len() == 4 {
        return Order::YearFirst.date(numbers).ok_or(Unreadable::NoSuchDay);
    }
    // A spreadsheet that saved `24-01-10` again has put the year last, in the order of its own locale.
    let order = match order.filter(|order| *order != Order::YearFirst || numbers[2].len() != 4) {
        Some(Order::MonthFirst) | None if dotted => Some(Order::DayFirst),
        order => order,
    };
    if let Some(order) = order {
        return order.date(numbers).ok_or(Unreadable::NoSuchDayInOrder(order));
    }
    let mut readings = Order::ALL.into_iter().filter_map(|order| order.date(numbers));
    let first = readings.next().ok_or(Unreadable::NoSuchDay)?;
    if readings.all(|other| other == first) { Ok(first) } else { Err(Unreadable::Ambiguous) }
}

/// The value of up to four digits.
fn spelt(digits: &str) -> i16 {
    digits.bytes().fold(0, |number, digit| number * 10 + i16::from(digit - b'0'))
}

fn small(digits: &str) -> Option<i8> {
    matches!(digits.len(), 1 | 2).then(|| spelt(digits) as i8)
}

fn date(year: &str, month: i8, day: &str) -> Option<Date> {
    let year = match year.len() {
        2 => full_year(spelt(year).into()) as i16,
        4 => spelt(year),
        _ => return None,
    };
    Date::new(year, month, small(day)?).ok()
}
