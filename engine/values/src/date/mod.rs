//! Reading, printing and counting dates.

pub mod calendar;
mod cursor;
mod format;
mod iso;
mod layout;
mod names;
mod parse;
mod print;
mod spelling;
mod value;
pub mod zone;

pub use calendar::Moment;
pub use format::{Format, MAX_TOKENS, TOKENS, TokenInfo};
pub use iso::read_iso;
pub use parse::{Parsed, ShortMonths};
pub use spelling::{Order, Unreadable, read_any};
pub use value::DateValue;

/// A date and time as some text states it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stated {
    /// As written: the offset is not applied.
    pub datetime: jiff::civil::DateTime,
    pub offset: Option<jiff::tz::Offset>,
}

/// In UTC.
pub fn today() -> jiff::civil::Date {
    jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date()
}
