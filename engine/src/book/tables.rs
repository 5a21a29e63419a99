//! A second look at a table that has been imported: its rows, with their cells and their traces.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::library::{ImportedFile, Layout, Options, Settings};
use crate::run::{Job, Replay, RowDetail, Unmatched, files, parts};
use crate::source::Input;

/// One table of an export, with all that it was read by.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub file: &'a ImportedFile,
    pub input: &'a Input,
    pub settings: &'a Settings,
    pub options: &'a Options,
}

pub struct TableRows {
    pub layout: Layout,
    pub replay: Arc<Replay>,
    pub unmatched: Unmatched,
}

impl Table<'_> {
    /// The file that has it: the export itself, or a member of that archive.
    pub fn own_file(&self) -> Fallible<Input> {
        let members = files(self.input, self.options.spill)?;
        let own = members.iter().find(|member| self.file.label.starts_with(&member.label));
        Ok(own.or(members.first()).unwrap_or(self.input).clone())
    }

    /// Converts it again, and keeps the rows this time.
    pub fn rows(&self) -> Fallible<TableRows> {
        let Self { file, input, settings, options } = *self;
        let unread = || Diagnostic::error(Code::LibraryNoTable, "it has no records that could be read");
        let layout = file.layout.clone().ok_or_else(unread)?;
        let part = parts(input, options.spill)?.into_iter().find(|part| part.label == file.label);
        let job = Job { keep_rows: true, spill: options.spill, ..Job::new(settings.apply(&layout.template)) };
        let (report, _) = job.activities(part.as_ref().unwrap_or(input));
        Ok(TableRows { layout, replay: report.replay.ok_or_else(unread)?, unmatched: report.unmatched })
    }
}

impl TableRows {
    /// The first record that begins on this line, or else the one that the line continues.
    pub fn on_line(&self, line: u64) -> Fallible<Option<RowDetail>> {
        let (mut low, mut high) = (0, self.replay.statuses().len());
        while low < high {
            let middle = low.midpoint(high);
            match self.replay.rows([middle])?.first() {
                Some(row) if row.line < line => low = middle + 1,
                _ => high = middle,
            }
        }
        match self.replay.detail(low)? {
            Some(row) if row.line == line => Ok(Some(row)),
            _ => low.checked_sub(1).map_or(Ok(None), |before| self.replay.detail(before)),
        }
    }
}
