//! A date as expressions hand it to one another.

use bumpalo::Bump;
use jiff::civil::{Date, DateTime, Time};

use super::calendar::write_iso;
use super::layout::as_text;

/// A day in the years 0 to 9999, perhaps with a time to the second. It prints in ISO form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DateValue {
    date: Date,
    /// The hour, minute and second.
    clock: [i8; 3],
    shows_time: bool,
}

impl DateValue {
    /// Drops a fraction of a second, and the whole time unless it is shown.
    #[inline]
    pub fn new(at: DateTime, shows_time: bool) -> Option<Self> {
        let clock = if shows_time { [at.hour(), at.minute(), at.second()] } else { [0; 3] };
        (at.year() >= 0).then_some(Self { date: at.date(), clock, shows_time })
    }

    #[inline]
    pub fn datetime(self) -> DateTime {
        let [hour, minute, second] = self.clock;
        self.date.to_datetime(Time::new(hour, minute, second, 0).unwrap_or_default())
    }

    #[inline]
    pub fn with_time(self) -> Self {
        Self { shows_time: true, ..self }
    }

    /// Gives the part of `room` that holds `YYYY-MM-DD`, or `YYYY-MM-DD hh:mm:ss`.
    #[inline(always)]
    pub fn print(self, room: &mut [u8; 19]) -> &str {
        write_iso(self.date.year(), self.date, self.clock, room);
        as_text(if self.shows_time { room } else { &room[..10] })
    }

    pub fn print_in(self, arena: &Bump) -> &str {
        self.print(arena.alloc([0; 19]))
    }
}
