//! Tells when a spreadsheet has respelled a column's dates, and may have swapped day and month.
//!
//! It swaps them when it reads or writes them in another order than the source's. Either way a day past
//! the 12th gives it away: it stays as text, or it cannot be read in the source's order.

use bumpalo::Bump;

use super::{Batch, Frame, Pace};
use crate::config::ColumnAlias;
use crate::date::{Format, Order, ShortMonths, read_any};
use crate::diagnostic::{Code, Diagnostic, Fallible, quoted};

/// A cell, and its line.
type Witness = Option<(String, u64)>;

/// The first dates of each kind among those of one way of writing.
#[derive(Default)]
struct Days {
    past_twelfth: Witness,
    /// It would be another date with day and month swapped.
    swappable: Witness,
    /// The same, and not in the source's own spelling.
    respelled: Witness,
}

impl Days {
    fn append(&mut self, later: Self) {
        self.past_twelfth = self.past_twelfth.take().or(later.past_twelfth);
        self.swappable = self.swappable.take().or(later.swappable);
        self.respelled = self.respelled.take().or(later.respelled);
    }

    fn doubt(&self) -> Option<&(String, u64)> {
        self.respelled.as_ref().filter(|_| self.past_twelfth.is_none())
    }
}

#[derive(Default)]
struct Evidence {
    /// Such as `03/06/2024`, which is read in the order that the template gives.
    by_position: Days,
    /// Such as `2024-06-03`, `3 Jun 2024` or `03.06.2024`, where the order is the spreadsheet's.
    explicit: Days,
    /// Any date that is not in the source's own spelling.
    foreign: Witness,
}

impl Evidence {
    fn add(&mut self, cell: &str, line: u64, formats: &[Format]) {
        let [day_first, month_first] =
            [Order::DayFirst, Order::MonthFirst].map(|order| read_any(cell, Some(order)).ok());
        let Some(date) = day_first.or(month_first).map(|stated| stated.datetime) else { return };
        let note = |witness: &mut Witness| _ = witness.get_or_insert_with(|| (cell.to_owned(), line));
        let is_own = formats.iter().any(|format| format.parse(cell, ShortMonths::UpToFourLetters).is_some());
        if !is_own {
            note(&mut self.foreign);
        }
        // Locales that write dots read the day first, as such a source does.
        let is_dotted = cell.trim_start_matches(|next: char| next.is_ascii_digit()).starts_with('.');
        if date.day() == date.month() || is_dotted && formats[0].source().starts_with('D') {
            return;
        }
        let days = if day_first == month_first { &mut self.explicit } else { &mut self.by_position };
        if date.day() > 12 {
            return note(&mut days.past_twelfth);
        }
        note(&mut days.swappable);
        if !is_own {
            note(&mut days.respelled);
        }
    }

    fn append(&mut self, later: Self) {
        self.by_position.append(later.by_position);
        self.explicit.append(later.explicit);
        self.foreign = self.foreign.take().or(later.foreign);
    }

    /// A spreadsheet would have respelled one of these dates, so the rest need not be looked at.
    fn is_untouched(&self) -> bool {
        self.foreign.is_none()
            && (self.by_position.swappable.is_some() || self.explicit.past_twelfth.is_some())
    }

    fn finding(&self, own: &Format) -> Option<Diagnostic> {
        let respelled = |cell, doubt| {
            let (cell, own) = (quoted(cell), own.source());
            let message = format!("{cell} is not written as {own}, so a spreadsheet may have {doubt}");
            Diagnostic::warning(Code::InputRespelledDates, message)
        };
        let (finding, line) = match self {
            Self {
                by_position: Days { past_twelfth: Some((kept, _)), swappable: None, .. },
                explicit: Days { past_twelfth: None, swappable: Some((cell, line)), .. },
                ..
            } => {
                let (cell, kept) = (quoted(cell), quoted(kept));
                let message = format!(
                    "a spreadsheet has swapped day and month: it made {cell} of a date, and could not read {kept}"
                );
                (Diagnostic::error(Code::InputSwappedDates, message), line)
            }
            Self { foreign: Some((cell, line)), .. } if starts_with_short_year(own) => {
                (respelled(cell, "taken the year for the day"), line)
            }
            _ => {
                let (cell, line) = self.explicit.doubt().or(self.by_position.doubt())?;
                (respelled(cell, "swapped day and month; no day past the 12th shows whether it has"), line)
            }
        };
        Some(
            finding
                .with_hint("use the file as it was exported, not as a spreadsheet saves it")
                .on_line(*line),
        )
    }
}

fn starts_with_short_year(format: &Format) -> bool {
    format.source().starts_with("YY") && !format.source().starts_with("YYYY")
}

impl Frame {
    pub(super) fn check_date_spelling(&self, pace: &Pace, findings: &mut Vec<Diagnostic>) -> Fallible<()> {
        for (name, ColumnAlias { date_formats, .. }) in &self.template.columns {
            let Some(own) = date_formats.first() else { continue };
            let (mut evidence, mut is_whole) = self.dates(name, date_formats, &pace.first_rows())?;
            if !is_whole && !evidence.is_untouched() {
                (evidence, is_whole) = self.dates(name, date_formats, pace)?;
            }
            match evidence.finding(own).filter(|_| is_whole) {
                Some(error) if error.is_error() => return Err(error.into()),
                warning => findings.extend(warning),
            }
        }
        Ok(())
    }

    /// Also tells whether it saw the whole file.
    fn dates(&self, column: &str, formats: &[Format], pace: &Pace) -> Fallible<(Evidence, bool)> {
        let examine = |batch: &Batch<'_>, evidence: &mut Evidence| {
            let arena = Bump::new();
            for (columns, records) in batch.sections() {
                let Some(column) = columns.index(column) else { continue };
                for record in records.map(|index| batch.record(index)) {
                    evidence.add(record.field(column, &arena), record.line, formats);
                }
            }
            Ok(())
        };
        let mut all = Evidence::default();
        let swept = self.sweep(
            pace,
            || examine,
            |later: &mut Evidence| {
                all.append(std::mem::take(later));
                Ok(())
            },
        )?;
        Ok((all, swept.is_whole))
    }
}
