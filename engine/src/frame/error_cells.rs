//! Finds the cells of a sheet that hold an error in place of a value.

use std::sync::Arc;

use super::rows::{Irregularity, Oddity, Rows};
use super::{Columns, Frame};
use crate::source::{NO_STORED_VALUE, is_error_cell};

impl Frame {
    /// `first` is the header above the block, and `sections` are those within it.
    pub(super) fn note_error_cells(
        &self,
        text: &str,
        rows: &mut Rows,
        first: &Columns,
        sections: &[(usize, Arc<Columns>)],
    ) {
        if memchr::memchr(b'#', text.as_bytes()).is_none() {
            return;
        }
        let mut found = Vec::new();
        for (index, &span) in rows.spans.iter().enumerate() {
            let columns = sections.iter().rfind(|(start, _)| *start <= index).map_or(first, |(_, it)| it);
            let record = rows.record(text, span);
            let is_read = |column| self.reads_by_position || columns.is_read(column);
            let error =
                (0..record.width()).find(|&column| is_error_cell(record.raw(column)) && is_read(column));
            found.extend(error.map(|column| {
                let is_formula = record.raw(column) == NO_STORED_VALUE;
                let kind = if is_formula { Irregularity::NoStoredValue } else { Irregularity::ErrorCell };
                Oddity { kind, line: span.line, offset: span.offset }
            }));
        }
        rows.irregularities.append(&mut found);
    }
}
