//! Reads XML, OFX and the other formats whose records stand within one another.

use std::sync::Arc;

use bxp_formats::tree::{Table, TreeFormat};

use super::open::Format;
use super::rows::Rows;
use super::{Checkpoint, Frame};
use crate::diagnostic::Fallible;

impl Frame {
    /// Puts the file's records, as rows of text, in the place of the file.
    pub(super) fn open_tree(&mut self, format: &'static TreeFormat, every_column: bool) -> Fallible<()> {
        let tree = format.read(&self.text)?;
        let named = self.named.iter().chain(self.template.columns.values().flat_map(|alias| alias.names()));
        let table = Table::new(&tree, &self.template.input.records, named)?;
        let columns = self.find_keys(table.headers())?;
        self.text = table.write(|index| every_column || self.reads_by_position || columns.is_read(index))?;
        (self.format, self.start.section) = (Format::Tree, Arc::new(columns));
        // Each row carries its own line, so none are counted from block to block.
        self.start.line = 0;
        Ok(())
    }

    /// Gives the rows of the block at `start` the lines that their records have in the file.
    pub(super) fn place_records(&self, rows: &mut Rows, start: &Checkpoint) {
        for (span, place) in rows.spans.iter_mut().zip(self.text.places_from(start.offset)) {
            span.line = place.line;
        }
        rows.lines = 0;
    }
}
