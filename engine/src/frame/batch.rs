use std::ops::Range;
use std::sync::Arc;

use bxp_values::Records;

use super::rows::{Doubt, Irregularity, Rows};
use super::{Columns, OtherHeader, Record};

/// The state of reading at the start of a block. From it, the block can be read again on its own.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub offset: u64,
    /// From 1.
    pub line: u64,
    /// How many records come before.
    pub records: u64,
    pub(super) section: Arc<Columns>,
    pub(super) in_footer: bool,
    pub(super) other_header: Option<OtherHeader>,
}

/// The records of one block.
pub struct Batch<'a> {
    pub start: &'a Checkpoint,
    pub(super) text: &'a str,
    pub(super) rows: &'a Rows,
    /// The headers met within the block, each with the index of the first record below it.
    pub(super) sections: &'a [(usize, Arc<Columns>)],
}

impl<'a> Batch<'a> {
    pub fn len(&self) -> usize {
        self.rows.spans.len()
    }

    /// The length of its text.
    pub fn bytes(&self) -> usize {
        self.rows.consumed
    }

    #[inline]
    pub fn records(&self) -> Records<'a> {
        Records { first_number: self.start.records + 1, ..self.rows.records(self.text, self.start.line) }
    }

    #[inline]
    pub fn record(&self, index: usize) -> Record<'a> {
        self.records().get(index)
    }

    /// Where the record starts in the text.
    pub fn offset(&self, index: usize) -> u64 {
        self.start.offset + u64::from(self.rows.spans[index].offset)
    }

    /// Whether the file ends in this record, without a line end.
    pub fn is_unterminated(&self, index: usize) -> bool {
        self.rows.unterminated && index + 1 == self.len()
    }

    /// The indexes of the records under each header.
    pub fn sections(&self) -> impl Iterator<Item = (&'a Arc<Columns>, Range<usize>)> + use<'a> {
        let starts = [(0, &self.start.section)]
            .into_iter()
            .chain(self.sections.iter().map(|(at, columns)| (*at, columns)));
        let ends = self.sections.iter().map(|(at, _)| *at).chain([self.len()]);
        starts
            .zip(ends)
            .map(|((start, columns), end)| (columns, start..end))
            .filter(|(_, range)| !range.is_empty())
    }

    pub fn columns(&self, index: usize) -> &'a Arc<Columns> {
        let above = self.sections.partition_point(|(first, _)| *first <= index);
        above.checked_sub(1).map_or(&self.start.section, |last| &self.sections[last].1)
    }

    /// Each with the index of its record.
    pub fn doubts(&self) -> impl Iterator<Item = (Doubt, usize)> {
        let index = |offset| self.rows.spans.binary_search_by_key(offset, |span| span.offset).ok();
        self.rows.doubts.iter().filter_map(move |(offset, doubt)| Some((*doubt, index(offset)?)))
    }

    /// Each with its line, and the index of the record that it is about, if it is about one.
    pub fn irregularities(&self) -> impl Iterator<Item = (Irregularity, u64, Option<usize>)> {
        self.rows.irregularities.iter().map(|oddity| {
            let index = self.rows.spans.binary_search_by_key(&oddity.offset, |span| span.offset).ok();
            (oddity.kind, self.start.line + u64::from(oddity.line), index)
        })
    }
}

/// What a worker has bound for each header that it has met.
pub struct PerSection<T>(Vec<(Arc<Columns>, T)>);

impl<T> Default for PerSection<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> PerSection<T> {
    const KEPT: usize = 64;

    pub fn get(&mut self, columns: &Arc<Columns>, bind: impl FnOnce(&Columns) -> T) -> &T {
        let known = self.0.iter().position(|(known, _)| known == columns);
        let index = known.unwrap_or_else(|| {
            self.0.truncate(Self::KEPT - 1);
            self.0.push((Arc::clone(columns), bind(columns)));
            self.0.len() - 1
        });
        &self.0[index].1
    }
}
