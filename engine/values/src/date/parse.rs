//! Reading a date by a [`Format`].

use jiff::civil::{Date, ISOWeekDate, Time, Weekday};
use jiff::tz::Offset;

use super::cursor::{Cursor, full_year};
use super::format::{Field, Part, Token};
use super::{Format, Stated, names};

/// What `MMM` reads in English.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShortMonths {
    ThreeLetters,
    /// Also `Sept`, `June` and `July`.
    UpToFourLetters,
}

#[derive(Clone, Copy, Debug)]
pub struct Parsed<'a> {
    pub stated: Stated,
    /// What no token has read, or a final `[*]` has skipped.
    leftover: &'a str,
}

/// What the tokens have read so far.
#[derive(Default)]
struct Parts {
    numbers: [Option<i32>; Part::Weekday as usize + 1],
    afternoon: Option<bool>,
    offset: Option<Offset>,
}

impl Format {
    /// Text after the last token is ignored. Parts that the format lacks are those of 1970-01-01 00:00:00.
    #[inline(always)]
    pub fn parse<'a>(&self, text: &'a str, short_months: ShortMonths) -> Option<Parsed<'a>> {
        match &self.layout {
            _ if text.is_empty() => None,
            Some(layout) => {
                let (datetime, leftover) = layout.read(text)?;
                Some(Parsed { stated: Stated { datetime, offset: None }, leftover })
            }
            None => self.parse_tokens(text, short_months),
        }
    }

    /// Like [`Self::parse`], if the format accounts for all of the text.
    #[inline]
    pub fn parse_whole(&self, text: &str) -> Option<Stated> {
        let parsed = self.parse(text, ShortMonths::UpToFourLetters)?;
        let skips_rest = self.tokens.last() == Some(&Token::Field(Field::Wildcard));
        (parsed.leftover.is_empty() || skips_rest).then_some(parsed.stated)
    }

    /// The offset that `ZZ` read, or else one that follows the time in the text.
    pub fn any_offset(&self, parsed: &Parsed<'_>) -> Option<Offset> {
        parsed.stated.offset.or_else(|| {
            let mut cursor = Cursor::new(parsed.leftover);
            let is_hour = |token: &Token| {
                matches!(token, Token::Field(Field::Digits(Part::Hour | Part::TwelveHour, ..)))
            };
            // After a date alone, `-05` is more likely a part of it that the format left out.
            if cursor.is_empty() || !self.tokens.iter().any(is_hour) {
                return cursor.offset().filter(|_| cursor.is_empty());
            }
            while cursor.one_of(b":").and_then(|_| cursor.number(2, 2)).is_some() {}
            cursor.fraction();
            cursor.loose_offset()
        })
    }

    fn parse_tokens<'a>(&self, text: &'a str, short_months: ShortMonths) -> Option<Parsed<'a>> {
        if self.is_too_long() {
            return None;
        }
        if let Some(layout) = &self.layout_before_offset {
            let (datetime, rest) = layout.read(text)?;
            let mut cursor = Cursor::new(rest);
            return Some(Parsed {
                stated: Stated { datetime, offset: Some(cursor.offset()?) },
                leftover: cursor.rest,
            });
        }
        let english = |cursor: &mut Cursor<'_>, short| {
            let before = &text[..text.len() - cursor.rest.len()];
            let month = english_month(cursor, short)?;
            let letters = cursor.rest.bytes().take(2).take_while(u8::is_ascii_alphabetic).count();
            let starts_word = !before.ends_with(|last: char| last.is_ascii_alphabetic());
            if short && short_months == ShortMonths::UpToFourLetters && starts_word && letters == 1 {
                cursor.rest = &cursor.rest[1..];
            }
            Some(month)
        };
        let foreign = |cursor: &mut Cursor<'_>, _| names::foreign_month(cursor.letters()).map(i32::from);
        self.parse_with(text, &english).or_else(|| {
            let has_name =
                self.tokens.iter().any(|token| matches!(token, Token::Field(Field::MonthName { .. })));
            has_name.then(|| self.parse_with(text, &foreign))?
        })
    }

    fn parse_with<'a>(
        &self,
        text: &'a str,
        month: &dyn Fn(&mut Cursor<'_>, bool) -> Option<i32>,
    ) -> Option<Parsed<'a>> {
        let (mut cursor, mut parts) = (Cursor::new(text), Parts::default());
        for (position, token) in self.tokens.iter().enumerate() {
            match token {
                Token::Literal(literal) => cursor.exactly(literal)?,
                Token::Field(Field::Digits(part, least, most)) => {
                    parts.set(*part, cursor.number(*least, *most)?, *most)?;
                }
                Token::Field(Field::MonthName { short }) => {
                    parts.set(Part::Month, month(&mut cursor, *short)?, 2)?;
                }
                Token::Field(Field::DayName { .. }) => _ = day_name(&mut cursor)?,
                Token::Field(Field::Meridiem { .. }) => parts.afternoon = Some(is_afternoon(&mut cursor)?),
                Token::Field(Field::Offset) => parts.offset = Some(cursor.offset()?),
                Token::Field(Field::Wildcard) => {
                    if let Some(next) = self.tokens.get(position + 1) {
                        let mut places =
                            cursor.rest.char_indices().map(|(at, _)| Cursor::new(&cursor.rest[at..]));
                        cursor = places.find(|place| could_start(next, *place))?;
                    }
                }
            }
        }
        // Otherwise `DD.MM.YY` would take 2023 for 2020.
        let ends_in_short_year =
            matches!(self.tokens.last(), Some(Token::Field(Field::Digits(Part::ShortYear, ..))));
        if ends_in_short_year && cursor.at_digit() {
            return None;
        }
        Some(Parsed { stated: parts.finish()?, leftover: cursor.rest })
    }
}

fn english_month(cursor: &mut Cursor<'_>, short: bool) -> Option<i32> {
    let names = names::MONTHS.into_iter().map(|name| if short { &name[..3] } else { name });
    cursor.any_of(names).map(|index| index as i32 + 1)
}

fn day_name(cursor: &mut Cursor<'_>) -> Option<usize> {
    cursor.any_of(names::WEEKDAYS.into_iter().flat_map(|name| [name, &name[..3]]))
}

fn is_afternoon(cursor: &mut Cursor<'_>) -> Option<bool> {
    cursor.any_of(["AM", "PM"]).map(|index| index == 1)
}

fn could_start(token: &Token, mut place: Cursor<'_>) -> bool {
    match token {
        Token::Literal(literal) => place.exactly(literal).is_some(),
        Token::Field(Field::Digits(_, least, _)) => place.number(*least, *least).is_some(),
        Token::Field(Field::MonthName { short }) => english_month(&mut place, *short).is_some(),
        Token::Field(Field::DayName { .. }) => day_name(&mut place).is_some(),
        Token::Field(Field::Meridiem { .. }) => is_afternoon(&mut place).is_some(),
        Token::Field(Field::Offset) => place.one_of(b"+-Zz").is_some(),
        Token::Field(Field::Wildcard) => false,
    }
}

impl Parts {
    #[inline]
    fn set(&mut self, part: Part, number: i32, digits: usize) -> Option<()> {
        let (part, number) = match part {
            Part::ShortYear => (Part::Year, full_year(number)),
            Part::TwelveHour => (Part::Hour, number),
            Part::Fraction => (part, number * 10_i32.pow(9 - digits as u32)),
            Part::Weekday if !(1..=7).contains(&number) => return None,
            _ => (part, number),
        };
        self.numbers[part as usize] = Some(number);
        Some(())
    }

    fn finish(&self) -> Option<Stated> {
        let get = |part: Part| self.numbers[part as usize];
        let small = |part, default| get(part).unwrap_or(default) as i8;
        let year = get(Part::WeekYear).or(get(Part::Year)).unwrap_or(1970) as i16;
        let date = if get(Part::WeekYear).or(get(Part::Week)).is_some() {
            let weekday = Weekday::from_monday_one_offset(small(Part::Weekday, 1)).ok()?;
            ISOWeekDate::new(year, small(Part::Week, 1), weekday).ok()?.date()
        } else {
            Date::new(year, small(Part::Month, 1), small(Part::Day, 1)).ok()?
        };
        let hour = match (small(Part::Hour, 0), self.afternoon) {
            (12, Some(false)) => 0,
            (hour, Some(true)) if hour != 12 => hour + 12,
            (hour, _) => hour,
        };
        let nanoseconds = get(Part::Fraction).unwrap_or(0);
        let time = Time::new(hour, small(Part::Minute, 0), small(Part::Second, 0), nanoseconds).ok()?;
        Some(Stated { datetime: date.to_datetime(time), offset: self.offset })
    }
}
