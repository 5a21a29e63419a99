//! Time zones, from the IANA database that is built into the program.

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

pub fn convert(local: DateTime, from: &TimeZone, to: &TimeZone) -> Moment {
    let from = offset(from, local);
    let to = to.to_offset(from.to_timestamp(within_range(local)).unwrap_or(Timestamp::MIN));
    Moment::after_seconds(local, (to.seconds() - from.seconds()).into())
}

/// The end of 9999 has no timestamp. Rules that far ahead repeat with the calendar.
fn within_range(local: DateTime) -> DateTime {
    if local.year() < 9999 { local } else { local.with().year(9999 - CYCLE_YEARS).build().unwrap_or(local) }
}

/// `±hh:mm`
pub fn printed(offset: Offset) -> impl fmt::Display {
    let (sign, minutes) = (if offset.is_negative() { '-' } else { '+' }, offset.seconds().abs() / 60);
    fmt::from_fn(move |f| write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60))
}
