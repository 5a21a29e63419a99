//! Tells when a spreadsheet has respelled a column's dates, and may have swapped day and month.
//!
//! It swaps them when it reads or writes them in another order than the source's. Either way a day past
//! the 12th gives it away: it stays as text, or it cannot be read in the source's order. The rows
//! give it away too, if they are in order only with day and month swapped back.

use bumpalo::Bump;

use super::{Batch, Frame, Pace};
use crate::config::ColumnAlias;
use crate::date::{Format, Order, ShortMonths, read_any};
use crate::diagnostic::{Code, Diagnostic, Fallible, Remedy, Severity, quoted};

const NO_DAY_SHOWS: &str = "swapped day and month; no day past the 12th shows whether it has";

type CellAndLine = Option<(String, u64)>;

/// The first dates of each kind among those of one way of writing.
#[derive(Default)]
struct ExampleDates {
    past_twelfth: CellAndLine,
    /// It would be another date with day and month swapped.
    swappable: CellAndLine,
    /// The same, and not in the source's own spelling.
    respelled: CellAndLine,
}

impl ExampleDates {
    fn append(&mut self, later: Self) {
        self.past_twelfth = self.past_twelfth.take().or(later.past_twelfth);
        self.swappable = self.swappable.take().or(later.swappable);
        self.respelled = self.respelled.take().or(later.respelled);
    }

    fn doubt(&self) -> Option<&(String, u64)> {
        self.respelled.as_ref().filter(|_| self.past_twelfth.is_none())
    }
}

/// How often the dates of successive rows, as year, month and day, rise and fall.
#[derive(Default)]
struct Course {
    ends: Option<[(i16, i8, i8); 2]>,
    rises: u64,
    falls: u64,
}

impl Course {
    fn add(&mut self, date: (i16, i8, i8)) {
        self.append(Self { ends: Some([date; 2]), ..Self::default() });
    }

    fn append(&mut self, later: Self) {
        let Some([next, end]) = later.ends else { return };
        let [start, last] = self.ends.unwrap_or([next; 2]);
        self.ends = Some([start, end]);
        self.rises += later.rises + u64::from(next > last);
        self.falls += later.falls + u64::from(next < last);
    }

    /// The steps against its usual direction.
    fn breaks(&self) -> u64 {
        self.rises.min(self.falls)
    }
}

#[derive(Default)]
struct SpellingEvidence {
    /// Such as `03/06/2024`, which is read in the order that the template gives.
    by_position: ExampleDates,
    /// Such as `2024-06-03`, `3 Jun 2024` or `03.06.2024`, where the order is the spreadsheet's.
    explicit: ExampleDates,
    /// Any date that is not in the source's own spelling.
    foreign: CellAndLine,
    /// Among the dates by position, the first whose year has two digits, and the first with four.
    short_year: CellAndLine,
    long_year: CellAndLine,
    as_read: Course,
    swapped_back: Course,
}

impl SpellingEvidence {
    fn add(&mut self, cell: &str, line: u64, formats: &[Format], order: Order) {
        let [day_first, month_first] =
            [Order::DayFirst, Order::MonthFirst].map(|order| read_any(cell, Some(order)).ok());
        let date =
            if order == Order::MonthFirst { month_first.or(day_first) } else { day_first.or(month_first) };
        let Some(date) = date.map(|stated| stated.datetime) else { return };
        let (year, month, day) = (date.year(), date.month(), date.day());
        self.as_read.add((year, month, day));
        self.swapped_back.add(if day > 12 { (year, month, day) } else { (year, day, month) });
        let note = |witness: &mut CellAndLine| _ = witness.get_or_insert_with(|| (cell.to_owned(), line));
        let is_own = formats.iter().any(|format| format.parse(cell, ShortMonths::UpToFourLetters).is_some());
        if !is_own {
            note(&mut self.foreign);
        }
        // Locales that write dots read the day first, as such a source does.
        let is_dotted = cell.trim_start_matches(|next: char| next.is_ascii_digit()).starts_with('.');
        if date.day() == date.month() || is_dotted && formats[0].source().starts_with('D') {
            return;
        }
        if day_first != month_first {
            note(if cell.contains(&year.to_string()) { &mut self.long_year } else { &mut self.short_year });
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
        self.short_year = self.short_year.take().or(later.short_year);
        self.long_year = self.long_year.take().or(later.long_year);
        self.as_read.append(later.as_read);
        self.swapped_back.append(later.swapped_back);
    }

    /// A few rows can be in order by chance, so it takes several breaks that swapping mends.
    fn is_in_order_only_if_swapped(&self) -> bool {
        let breaks = self.as_read.breaks();
        breaks >= 3 && self.swapped_back.breaks() * 4 < breaks
    }

    /// A respelled date among others that the spreadsheet could not read, unless the rows' order clears it.
    fn partly_respelled(&self) -> Option<&(String, u64)> {
        let is_mixed = self.short_year.is_some() && self.long_year.is_some();
        let is_cleared = self.as_read.breaks() < self.swapped_back.breaks();
        self.by_position.respelled.as_ref().filter(|_| is_mixed && !is_cleared)
    }

    /// A spreadsheet would have respelled one of these dates, so the rest need not be looked at.
    fn is_untouched(&self) -> bool {
        self.foreign.is_none()
            && (self.by_position.swappable.is_some() || self.explicit.past_twelfth.is_some())
    }

    /// `is_told` says that the template has a `date_order`.
    fn finding(&self, own: &Format, is_told: bool) -> Option<Diagnostic> {
        let mut remedy = Remedy::ExportAgain;
        let respelled = |cell, doubt| {
            let (cell, own) = (quoted(cell), own.source());
            let message = format!("{cell} is not written as {own}, so a spreadsheet may have {doubt}");
            Diagnostic::warning(Code::InputRespelledDates, message)
        };
        let (finding, line) = match self {
            Self {
                by_position: ExampleDates { past_twelfth: Some((kept, _)), swappable: None, .. },
                explicit: ExampleDates { past_twelfth: None, swappable: Some((cell, line)), .. },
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
            _ if self.is_in_order_only_if_swapped() => {
                let (cell, line) =
                    self.by_position.swappable.as_ref().or(self.explicit.swappable.as_ref())?;
                let message = format!(
                    "a spreadsheet seems to have swapped day and month: the records are in order only if dates \
                     such as {} are read the other way round",
                    quoted(cell)
                );
                let severity = if self.foreign.is_some() { Severity::Error } else { Severity::Warning };
                if self.by_position.past_twelfth.is_none() && self.explicit.swappable.is_none() {
                    remedy = Remedy::GiveDateOrder;
                }
                (Diagnostic::new(severity, Code::InputSwappedDates, message), line)
            }
            _ if let Some((cell, line)) = self.partly_respelled() => {
                (respelled(cell, "swapped day and month in the dates that it could read"), line)
            }
            _ if let Some((cell, line)) = self.explicit.doubt() => (respelled(cell, NO_DAY_SHOWS), line),
            _ => {
                let (cell, line) = self.by_position.doubt().filter(|_| !is_told)?;
                remedy = Remedy::GiveDateOrder;
                (respelled(cell, NO_DAY_SHOWS), line)
            }
        };
        Some(finding.with_remedy(remedy).on_line(*line))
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
            let is_conclusive = is_whole || evidence.is_in_order_only_if_swapped();
            match evidence.finding(own, self.template.date_order.is_some()).filter(|_| is_conclusive) {
                Some(error) if error.is_error() => return Err(error.into()),
                warning => findings.extend(warning),
            }
        }
        Ok(())
    }

    /// Also tells whether it saw the whole file.
    fn dates(&self, column: &str, formats: &[Format], pace: &Pace) -> Fallible<(SpellingEvidence, bool)> {
        let own = if formats[0].source().starts_with('M') { Order::MonthFirst } else { Order::DayFirst };
        let order = self.template.date_order.unwrap_or(own);
        let examine = |batch: &Batch<'_>, evidence: &mut SpellingEvidence| {
            let arena = Bump::new();
            for (columns, records) in batch.sections() {
                let Some(column) = columns.index(column) else { continue };
                for record in records.map(|index| batch.record(index)) {
                    evidence.add(record.field(column, &arena), record.line, formats, order);
                }
            }
            Ok(())
        };
        let mut all = SpellingEvidence::default();
        let swept = self.sweep(
            pace,
            || examine,
            |later: &mut SpellingEvidence| {
                all.append(std::mem::take(later));
                Ok(())
            },
        )?;
        Ok((all, swept.is_whole))
    }
}
