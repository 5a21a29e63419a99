//! Counting days, and printing the results in ISO form.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, Weekday};

use super::DateValue;
use crate::number::three_digits;

const DAY: i64 = 24 * 60 * 60;
/// The calendar repeats after this many years, weekdays included.
pub(super) const CYCLE_YEARS: i16 = 400;
const CYCLE_DAYS: i64 = 146_097;

/// A date and time in any year, where jiff's end at 9999.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    near: DateTime,
    /// The whole cycles of the calendar that it lies after `near`.
    cycles: i64,
}

impl From<DateTime> for Moment {
    #[inline]
    fn from(near: DateTime) -> Self {
        Self { near, cycles: 0 }
    }
}

impl From<Date> for Moment {
    #[inline]
    fn from(date: Date) -> Self {
        DateTime::from(date).into()
    }
}

/// The whole cycles in `year`, and the year that is left.
fn split_year(year: i32) -> (i64, i16) {
    let cycle = i32::from(CYCLE_YEARS);
    (year.div_euclid(cycle).into(), year.rem_euclid(cycle) as i16)
}

impl Moment {
    #[inline]
    pub fn after_seconds(start: DateTime, seconds: i64) -> Self {
        let clock = (i64::from(start.hour()) * 60 + i64::from(start.minute())) * 60
            + i64::from(start.second())
            + seconds;
        let (days, clock) = (clock.div_euclid(DAY), clock.rem_euclid(DAY) as u32);
        let (hour, minute, second) = ((clock / 3600) as i8, (clock / 60 % 60) as i8, (clock % 60) as i8);
        let time = Time::new(hour, minute, second, start.subsec_nanosecond()).unwrap_or_default();
        let day = Self::after_days(start.date(), days);
        Self { near: day.near.date().to_datetime(time), ..day }
    }

    #[inline]
    pub fn after_days(start: Date, days: i64) -> Self {
        match start.checked_add(SignedDuration::from_secs(days * DAY)) {
            Ok(near) => near.into(),
            Err(_) => Self::distant(start, days),
        }
    }

    #[cold]
    fn distant(start: Date, days: i64) -> Self {
        let (cycles, year) = split_year(start.year().into());
        let near = start.with().year(year).build().expect("the calendar repeats");
        let rest = SignedDuration::from_secs(days.rem_euclid(CYCLE_DAYS) * DAY);
        Self { near: near.saturating_add(rest).into(), cycles: cycles + days.div_euclid(CYCLE_DAYS) }
    }

    /// The `nth` such weekday of a month, from its end if `nth` is negative. Monday is 1.
    pub fn nth_weekday(year: i32, month: i8, weekday: i8, nth: i8) -> Option<Self> {
        let (cycles, year) = split_year(year);
        let weekday = Weekday::from_monday_one_offset(weekday).ok()?;
        let date = Date::new(year, month, 1).ok()?.nth_weekday_of_month(nth, weekday).ok()?;
        Some(Self { near: date.into(), cycles })
    }

    #[inline]
    pub fn year(self) -> i64 {
        i64::from(self.near.year()) + self.cycles * i64::from(CYCLE_YEARS)
    }

    /// `None` unless the year is from 0 to 9999.
    #[inline(always)]
    pub fn to_value(self, shows_time: bool) -> Option<DateValue> {
        let at = match self.cycles {
            0 => self.near,
            _ => self.within_jiff()?,
        };
        DateValue::new(at, shows_time)
    }

    #[cold]
    fn within_jiff(self) -> Option<DateTime> {
        self.near.with().year(self.year().try_into().ok()?).build().ok()
    }
}

/// `YYYY-MM-DD hh:mm:ss`
#[inline(always)]
pub(super) fn write_iso(year: i16, date: Date, [hour, minute, second]: [i8; 3], text: &mut [u8; 19]) {
    *text = *b"0000-00-00 00:00:00";
    let pairs = [(year / 100) as i8, (year % 100) as i8, date.month(), date.day(), hour, minute, second];
    for (at, pair) in [0, 2, 5, 8, 11, 14, 17].into_iter().zip(pairs) {
        text[at..at + 2].copy_from_slice(&two_digits(pair));
    }
}

/// `YYYY-MM-DD hh:mm:ss`, with as many digits as the year needs.
impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (near, mut text) = (self.near, [0; 19]);
        write_iso(0, near.date(), [near.hour(), near.minute(), near.second()], &mut text);
        write!(f, "{:04}{}", self.year(), text[4..].escape_ascii())
    }
}

/// The century, the year within it, the month, day, hour, minute and second.
#[inline]
pub(super) fn pairs(year: i16, time: DateTime) -> [i8; 7] {
    let (century, year) = ((year / 100) as i8, (year % 100) as i8);
    [century, year, time.month(), time.day(), time.hour(), time.minute(), time.second()]
}

#[inline]
pub(super) fn two_digits(number: i8) -> [u8; 2] {
    let [_, tens, ones, _] = three_digits(usize::from(number as u8));
    [tens, ones]
}

/// The days from `start` to the `count`th Monday to Friday after it, or before it if negative.
pub fn days_to_workday(start: Date, count: i32) -> i32 {
    if count == 0 {
        return 0;
    }
    let weekday = i32::from(start.weekday().to_monday_zero_offset());
    // A weekend counts onwards like the Friday before it, and backwards like the Monday after it.
    let reached = weekday.min(if count > 0 { 4 } else { 5 }) + count;
    reached.div_euclid(5) * 7 + reached.rem_euclid(5) - weekday
}

#[inline]
pub fn days_between(start: Date, end: Date) -> i64 {
    start.duration_until(end).as_secs() / DAY
}

pub fn quarter(date: Date) -> i8 {
    (date.month() + 2) / 3
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Day,
    /// From Monday.
    Week,
    Month,
    Quarter,
    Year,
}

impl Period {
    /// The first day of the period that holds `date`.
    #[inline]
    pub fn start(self, date: Date) -> Moment {
        let first_of = |month| Date::new(date.year(), month, 1).unwrap_or(date).into();
        match self {
            Self::Day => date.into(),
            Self::Week => Moment::after_days(date, -i64::from(date.weekday().to_monday_zero_offset())),
            Self::Month => first_of(date.month()),
            Self::Quarter => first_of(quarter(date) * 3 - 2),
            Self::Year => first_of(1),
        }
    }
}
