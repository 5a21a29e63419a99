//! Signs in a record that its file is damaged.

use super::tally::Tally;
use crate::diagnostic::Fallible;
use crate::expression::{Chunk, Scope, Selection};
use crate::frame::{Batch, Columns, Frame, Irregularity, Record, holds_whole_row, second_header};

/// For a record that does not have the header's `width`.
pub fn check_shape(record: Record<'_>, width: usize, is_cut_short: bool, tally: &mut Tally) {
    if record.spans_lines() {
        tally.irregular(Irregularity::SpansLines, record.line);
    } else if record.width() == 1 && holds_whole_row(record.raw(0), width) {
        tally.irregular(Irregularity::InOneCell, record.line);
    } else if !record.is_blank_from(width) {
        tally.irregular(Irregularity::ExtraFields, record.line);
    } else if is_cut_short {
        tally.irregular(Irregularity::CutShort, record.line);
    }
}

/// The records with text in more cells than the header has, whose values may have slid into other columns. No
/// activity is made of them, or with their help.
#[derive(Clone, Copy)]
pub struct Overflow {
    /// `None` if the template makes no activities, or its records need not fit the header.
    width: Option<usize>,
}

impl Overflow {
    pub fn of(frame: &Frame, columns: &Columns) -> Self {
        Self {
            width: (frame.template.target.is_some() && frame.is_tabular()).then_some(columns.headers.len()),
        }
    }

    pub fn among(self, chunk: &Chunk<'_>, records: Selection) -> Selection {
        self.width.map_or(Selection::NONE, |width| {
            records.filter(|place| {
                chunk.records.width(place) > width && !chunk.records.get(place).is_blank_from(width)
            })
        })
    }
}

/// What more can be wrong with a file whose rows are booked as activities.
pub struct Statement {
    /// It is not checked as a table, but it too can be cut off.
    has_sections: bool,
}

impl Statement {
    pub fn of(frame: &Frame) -> Self {
        Self { has_sections: frame.template.layout.header_when.is_some() && !frame.is_tabular() }
    }

    /// `is_odd` says that the record has a warning, or that no rule took it.
    pub fn check(
        &self,
        scope: Scope<'_>,
        (batch, index): (&Batch<'_>, usize),
        is_odd: bool,
        tally: &mut Tally,
    ) -> Fallible<()> {
        let record = scope.record();
        if is_odd && let Some(header) = second_header(record, batch.columns(index), scope.arena)? {
            tally.irregular(header, record.line);
        }
        if self.has_sections
            && batch.is_unterminated(index)
            && record.width() < batch.columns(index).headers.len()
        {
            tally.irregular(Irregularity::CutShort, record.line);
        }
        Ok(())
    }
}
