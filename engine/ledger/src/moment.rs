use std::fmt;

use bxp_values::date::{DateValue, read_iso};

/// A calendar day, as the number `yyyymmdd`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day(pub(super) u32);

/// A day and a clock time, as the export gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment {
    pub day: Day,
    /// `hhmmss`. Midnight is how exports write a day without a time.
    pub(super) time: u32,
}

/// Trackers refuse or misplace anything earlier, and it is what a date without its year becomes.
const FIRST_YEAR: i16 = 1971;

impl Moment {
    /// Reads an ISO date, perhaps with a time, whose seconds may be missing.
    pub(super) fn read(text: &str) -> Option<Self> {
        let read = match <&[u8; 16]>::try_from(text.as_bytes()) {
            Ok(to_the_minute) => {
                let mut padded = *b"0000-00-00 00:00:00";
                padded[..16].copy_from_slice(to_the_minute);
                read_iso(str::from_utf8(&padded).ok()?)
            }
            Err(_) => read_iso(text),
        };
        Self::of(DateValue::new(read?, true)?)
    }

    pub(super) fn of(date: DateValue) -> Option<Self> {
        let at = Some(date.datetime()).filter(|at| at.year() >= FIRST_YEAR)?;
        let pack = |high: i16, middle: i8, low: i8| high as u32 * 10_000 + middle as u32 * 100 + low as u32;
        let time = pack(at.hour().into(), at.minute(), at.second());
        Some(Self { day: Day(pack(at.year(), at.month(), at.day())), time })
    }

    pub fn has_time(self) -> bool {
        self.time != 0
    }

    pub(crate) fn has_seconds(self) -> bool {
        !self.time.is_multiple_of(100)
    }

    /// `YYYY-MM-DDThh:mm:ss`.
    pub(super) fn iso(self) -> [u8; 19] {
        let mut text = *b"0000-00-00T00:00:00";
        let (date, time) = text.split_at_mut(10);
        for (places, mut number) in [(date, self.day.0), (time, self.time)] {
            for place in places.iter_mut().rev().filter(|place| **place == b'0') {
                *place += (number % 10) as u8;
                number /= 10;
            }
        }
        text
    }
}

impl Day {
    /// Negative if `other` is earlier.
    pub fn days_to(self, other: Self) -> i64 {
        let date = |day: Self| read_iso(&day.to_string()).map(|time| time.date());
        date(self)
            .zip(date(other))
            .map_or(0, |(start, end)| bxp_values::date::calendar::days_between(start, end))
    }

    pub(super) fn next(self) -> Self {
        let tomorrow = read_iso(&self.to_string()).and_then(|time| time.date().tomorrow().ok());
        tomorrow.and_then(|date| Self::read(&date.to_string())).unwrap_or(self)
    }

    /// Reads `2024-03-15`.
    pub fn read(text: &str) -> Option<Self> {
        Moment::read(text).map(|moment| moment.day)
    }

    /// Its place on a chart's axis of time, on which all months are equally long.
    pub fn in_years(self) -> f64 {
        let [year, month, day] = [self.0 / 10_000, self.0 / 100 % 100, self.0 % 100].map(f64::from);
        year + (month - 1.0 + (day - 1.0) / 31.0) / 12.0
    }
}

impl serde::Serialize for Day {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Moment { day: *self, time: 0 }.fmt(f)
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.iso();
        text[10] = b' ';
        f.pad(&String::from_utf8_lossy(&text[..if self.has_time() { 19 } else { 10 }]))
    }
}
