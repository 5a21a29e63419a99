//! Time zones, from the IANA database that is built into the program.

use std::cell::{Cell, OnceCell};
use std::fmt;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use super::calendar::{CYCLE_YEARS, Moment};
use super::cursor::Cursor;

/// The zone with this IANA name, in any case.
pub fn named(name: &str) -> Option<TimeZone> {
    TimeZone::get(name).ok().filter(|zone| !zone.is_unknown())
}

/// As [`named`], or a fixed offset: `Z`, `±hh:mm` or `±hhmm`.
pub fn named_or_fixed(text: &str) -> Option<TimeZone> {
    let mut cursor = Cursor::new(text);
    cursor.offset().filter(|_| cursor.is_empty()).map(TimeZone::fixed).or_else(|| named(text))
}

pub fn names() -> Vec<String> {
    jiff::tz::db().available().map(|name| name.as_str().to_owned()).collect()
}

/// The offset at a local time. In a gap or an overlap it is the one before the change.
pub fn offset(zone: &TimeZone, local: DateTime) -> Offset {
    match zone.to_ambiguous_timestamp(within_range(local)).offset() {
        AmbiguousOffset::Unambiguous { offset } => offset,
        AmbiguousOffset::Gap { before, .. } | AmbiguousOffset::Fold { before, .. } => before,
    }
}

/// Whether daylight saving applies at a local time, which is resolved as for [`offset`].
pub fn is_dst(zone: &TimeZone, local: DateTime) -> bool {
    let instant = zone.to_ambiguous_timestamp(within_range(local)).earlier();
    instant.is_ok_and(|instant| zone.to_offset_info(instant).dst().is_dst())
}

/// A zone that remembers the stretches of time in which its offset does not change, as it mostly does not.
pub struct Zone {
    pub rules: TimeZone,
    stretches: OnceCell<Box<[Cell<Stretch>; 256]>>,
}

/// Its number, and its one offset if it has one.
type Stretch = (i64, Option<Offset>);

impl Zone {
    /// A stretch lasts 2 to the power of this many seconds, which is twelve days.
    const STRETCH_BITS: u32 = 20;

    pub fn new(rules: TimeZone) -> Self {
        Self { rules, stretches: OnceCell::new() }
    }

    /// The offset, if it is the same for days around that second since 1970, be that local or in UTC.
    #[inline]
    fn steady_offset(&self, second: i64) -> Option<Offset> {
        /// More than two offsets can differ by.
        const MARGIN: i64 = 3 * 24 * 60 * 60;
        let stretches = self.stretches.get_or_init(|| Box::new([const { Cell::new((i64::MIN, None)) }; 256]));
        let (number, slot) =
            (second >> Self::STRETCH_BITS, &stretches[usize::from((second >> Self::STRETCH_BITS) as u8)]);
        if slot.get().0 != number {
            let start = Timestamp::from_second((number << Self::STRETCH_BITS) - MARGIN).ok()?;
            let end = ((number + 1) << Self::STRETCH_BITS) + MARGIN;
            let is_steady =
                self.rules.following(start).next().is_none_or(|change| change.timestamp().as_second() > end);
            slot.set((number, is_steady.then(|| self.rules.to_offset(start))));
        }
        slot.get().1
    }
}

#[inline]
pub fn convert(local: DateTime, from: &Zone, to: &Zone) -> Moment {
    let in_range = within_range(local);
    let second = Offset::UTC.to_timestamp(in_range).unwrap_or(Timestamp::MIN).as_second();
    let from = from.steady_offset(second).unwrap_or_else(|| offset(&from.rules, local));
    let to = to
        .steady_offset(second)
        .unwrap_or_else(|| to.rules.to_offset(from.to_timestamp(in_range).unwrap_or(Timestamp::MIN)));
    Moment::after_seconds(local, (to.seconds() - from.seconds()).into())
}

/// The end of 9999 has no timestamp. Rules that far ahead repeat with the calendar.
#[inline]
fn within_range(local: DateTime) -> DateTime {
    if local.year() < 9999 { local } else { local.with().year(9999 - CYCLE_YEARS).build().unwrap_or(local) }
}

/// `±hh:mm`
pub fn printed(offset: Offset) -> impl fmt::Display {
    let (sign, minutes) = (if offset.is_negative() { '-' } else { '+' }, offset.seconds().abs() / 60);
    fmt::from_fn(move |f| write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60))
}

#[cfg(test)]
mod tests {
    use jiff::ToSpan;

    use super::*;

    #[test]
    fn remembered_offsets_are_those_of_the_rules() {
        let [from, to] = ["Pacific/Apia", "Africa/Casablanca"].map(|name| Zone::new(named(name).unwrap()));
        for local in jiff::civil::datetime(2010, 1, 1, 0, 30, 0, 0).series(5.hours()).take(20_000) {
            let instant = offset(&from.rules, local).to_timestamp(local).unwrap();
            let expected = Moment::from(to.rules.to_datetime(instant));
            assert_eq!(convert(local, &from, &to).to_string(), expected.to_string());
        }
    }
}
