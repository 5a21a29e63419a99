//! Finds the header of a second export that was pasted below the first.

use super::rows::Rows;
use super::{Columns, Frame, Record};
use crate::config::ColumnSource;

/// A header further down that the template cannot read by.
#[derive(Clone, Copy, Debug)]
pub struct OtherHeader {
    pub line: u64,
    /// The records below it are sure to be misread. Otherwise a column may only have been renamed.
    pub misleads: bool,
}

/// What a row that looks like a header means for the records below it.
#[derive(Clone, Copy)]
pub(super) enum Pasted {
    /// They are read by it.
    Header,
    /// Their columns are where they were, and the row stays a record.
    Harmless,
    Other(OtherHeader),
}

impl Frame {
    /// Notes the rows that have no figure, and most of whose cells are names of the first header.
    pub(super) fn find_header_like(&self, text: &str, rows: &mut Rows) {
        // Such templates find their own way among a file's tables.
        if !self.is_tabular() || self.template.layout.header_when.is_some() {
            return;
        }
        // Single letters are as likely to be values.
        let names = self.columns().headers.iter().filter(|name| name.len() > 1);
        let names: foldhash::HashSet<_> = names.map(|name| name.to_ascii_lowercase().into_bytes()).collect();
        let mut folded = Vec::new();
        let mut is_name = |cell: &[u8]| {
            folded.clear();
            folded.extend(cell.strip_prefix("\u{feff}".as_bytes()).unwrap_or(cell).trim_ascii());
            folded.make_ascii_lowercase();
            names.contains(&folded)
        };
        let is_figure = |cell: &[u8]| matches!(cell, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]);
        let has_figure_as_name = names.iter().any(|name| is_figure(name));
        // Nearly every record has a figure where the one before had it, so it costs a look at one byte.
        let (mut likely, mut found) = (0, Vec::new());
        for &span in &rows.spans {
            let record = rows.record(text, span);
            let mut is_data = |column: usize| {
                let cell = record.bare_bytes(column);
                is_figure(cell) && !(has_figure_as_name && is_name(cell))
            };
            if is_data(likely) {
                continue;
            }
            if let Some(column) = (0..record.width()).find(|column| is_data(*column)) {
                likely = column;
                continue;
            }
            let filled = || (0..record.width()).map(|it| record.bare_bytes(it)).filter(|it| !it.is_empty());
            if filled().take(3).any(&mut is_name) {
                let known = filled().filter(|cell| is_name(cell)).collect::<foldhash::HashSet<_>>().len();
                found.extend(
                    (known >= 2 && known * 2 > filled().count().min(names.len())).then_some(span.offset),
                );
            }
        }
        rows.header_like = found;
    }

    /// `above` is the header that the records above `record` were read by.
    pub(super) fn judge_header_like(&self, record: Record<'_>, above: &Columns) -> Pasted {
        let (template, below) = (&self.template, self.header_in(record));
        let places = || self.named.iter().map(|name| (name, above.index(name), below.index(name)));
        let is_optional = |name: &String| template.columns.get(name).is_some_and(|alias| alias.optional);
        let lacks = places().any(|(name, old, new)| old.is_some() && new.is_none() && !is_optional(name));
        let has_moved = places().any(|(_, old, new)| old.zip(new).is_some_and(|(old, new)| old != new));
        let mut sources = template.columns.values().flat_map(|alias| &alias.sources);
        let is_by_name = !sources.any(|source| matches!(source, ColumnSource::Position(_)));
        let can_switch = match template.target {
            // Two exports of one account may overlap, which only separate files can show.
            Some(_) => below.headers == above.headers,
            // Taking the row out would shift the numbers that upstream's templates write.
            None => !lacks && is_by_name && !template.calls("RECORD_NUM"),
        };
        if can_switch {
            Pasted::Header
        } else if places().all(|(_, old, new)| old == new) {
            Pasted::Harmless
        } else {
            Pasted::Other(OtherHeader { line: record.line, misleads: has_moved || template.target.is_some() })
        }
    }

    /// A pasted file may bring its byte-order mark along.
    pub(super) fn header_in(&self, record: Record<'_>) -> Columns {
        let mut cells = record.to_strings();
        if let Some(name) = cells.first().and_then(|first| first.strip_prefix('\u{feff}')) {
            cells[0] = name.trim_matches(char::from(record.quote)).to_owned();
        }
        self.find_columns(cells)
    }
}
