//! Printing a date by a [`Format`].

use std::fmt::Write;

use bumpalo::Bump;
use bumpalo::collections::String as ArenaString;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::format::{Field, Part, Token};
use super::{Format, Stated, names, zone};

impl Format {
    /// The most bytes that it prints.
    #[inline]
    pub fn longest_text(&self) -> usize {
        self.source().len() + self.tokens.len() * "Wednesday".len()
    }

    /// The year must not be negative.
    #[inline(always)]
    pub fn print<'a>(&self, stated: Stated, arena: &'a Bump) -> &'a str {
        match &self.layout {
            Some(layout) => layout.print(stated.datetime, arena),
            None => self.print_tokens(stated, arena),
        }
    }

    fn print_tokens<'a>(&self, Stated { datetime, offset }: Stated, arena: &'a Bump) -> &'a str {
        let mut text = ArenaString::with_capacity_in(self.longest_text(), arena);
        let cut = |name: &'static str, short| if short { &name[..3] } else { name };
        for token in &self.tokens {
            match *token {
                Token::Literal(ref literal) => literal.chars().for_each(|character| text.push(character)),
                Token::Field(Field::Digits(part, least, _)) => {
                    let mut buffer = itoa::Buffer::new();
                    let digits = buffer.format(number(part, least, datetime));
                    (digits.len()..least).for_each(|_| text.push('0'));
                    digits.chars().for_each(|digit| text.push(digit));
                }
                Token::Field(Field::MonthName { short }) => {
                    text.push_str(cut(names::MONTHS[datetime.month() as usize - 1], short));
                }
                Token::Field(Field::DayName { short }) => {
                    text.push_str(cut(
                        names::WEEKDAYS[datetime.weekday().to_monday_zero_offset() as usize],
                        short,
                    ));
                }
                Token::Field(Field::Meridiem { upper }) => {
                    let words = if upper { ["AM", "PM"] } else { ["am", "pm"] };
                    text.push_str(words[usize::from(datetime.hour() >= 12)]);
                }
                Token::Field(Field::Offset) => {
                    _ = write!(text, "{}", zone::printed(offset.unwrap_or(Offset::UTC)))
                }
                Token::Field(Field::Wildcard) => {}
            }
        }
        text.into_bump_str()
    }
}

fn number(part: Part, digits: usize, time: DateTime) -> i32 {
    match part {
        Part::Year => time.year().into(),
        Part::ShortYear => (time.year() % 100).into(),
        Part::Month => time.month().into(),
        Part::Day => time.day().into(),
        Part::Hour => time.hour().into(),
        Part::TwelveHour => ((time.hour() + 11) % 12 + 1).into(),
        Part::Minute => time.minute().into(),
        Part::Second => time.second().into(),
        Part::Fraction => time.subsec_nanosecond() / 10_i32.pow(9 - digits as u32),
        Part::WeekYear => time.date().iso_week_date().year().max(0).into(),
        Part::Week => time.date().iso_week_date().week().into(),
        Part::Weekday => time.weekday().to_monday_one_offset().into(),
    }
}
