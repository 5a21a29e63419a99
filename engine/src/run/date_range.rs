use crate::date;
use crate::diagnostic::{Code, Diagnostic};

const DATE: usize = "YYYY-MM-DD".len();

/// The days that a file's name asks for, both included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DateRange {
    pub first: String,
    pub last: String,
}

impl DateRange {
    /// The error is the warning that all rows are kept.
    pub(super) fn in_name(stem: &str) -> Result<Self, Box<Diagnostic>> {
        const SHAPE: &[u8] = b"0000-00-00_0000-00-00";
        let has_shape = |bytes: &[u8]| {
            bytes
                .iter()
                .zip(SHAPE)
                .all(|(byte, shape)| if *shape == b'0' { byte.is_ascii_digit() } else { byte == shape })
        };
        let warning = |cause: &str| {
            Diagnostic::warning(Code::InputNoDateRange, format!("{cause}, so all rows are kept"))
                .with_hint("name it like export_2024-01-01_2024-12-31, or turn date_filter_from_filename off")
        };
        let start = stem
            .as_bytes()
            .windows(SHAPE.len())
            .position(has_shape)
            .ok_or_else(|| warning("its name has no date range"))?;
        let (first, last) = (&stem[start..][..DATE], &stem[start + DATE + 1..][..DATE]);
        let is_plausible =
            |date: &str| ("01"..="12").contains(&&date[5..7]) && ("01"..="31").contains(&&date[8..]);
        if !is_plausible(first) || !is_plausible(last) || first > last {
            return Err(warning("the date range in its name is not valid").into());
        }
        Ok(Self { first: first.to_owned(), last: last.to_owned() })
    }

    /// `None` if the text does not begin with an ISO date.
    pub(super) fn holds(&self, text: &str) -> Option<bool> {
        let day = text.get(..DATE).filter(|day| date::read_iso(day).is_some())?;
        Some(*self.first <= *day && *day <= *self.last)
    }
}
