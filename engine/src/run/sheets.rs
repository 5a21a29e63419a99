//! Which sheets of a workbook a template reads: each visible one that has its columns.

use super::parts::tables;
use super::{FileReport, Job};
use crate::diagnostic::Code;
use crate::source::Input;

impl Job<'_> {
    /// How many of the template's columns a table has, and its headers. `None` if it is not for the template.
    pub(super) fn columns_in(&self, table: &Input) -> Option<(usize, Vec<String>)> {
        match self.frame(table, &mut Vec::new()) {
            Ok(frame) if frame.is_empty_sheet() => None,
            Ok(frame) => Some((frame.columns().found(), frame.columns().headers.clone())),
            Err(error) if matches!(error.code, Code::InputNoHeader | Code::InputMissingColumn) => None,
            // Its conversion will say what is wrong with it.
            Err(_) => Some((usize::MAX, Vec::new())),
        }
    }

    /// The input itself, unless it is a workbook with sheets to choose among. Never none.
    fn tables(&self, input: &Input) -> Vec<Input> {
        let has_choice = input.has_sheets_to_choose() && self.template.input.header_line > 0;
        let sheets = has_choice.then(|| tables(input, self.spill).ok()).flatten().filter(|all| all.len() > 1);
        let rated = sheets.into_iter().flatten().filter_map(|sheet| Some((self.columns_in(&sheet)?, sheet)));
        let rated: Vec<_> = rated.collect();
        let most = rated.iter().map(|((found, _), _)| *found).filter(|found| *found != usize::MAX).max();
        let has_required = self.template.columns.values().any(|column| !column.optional);
        // A sheet that only summarises may share a column or two.
        let fits = |(found, headers): &(usize, Vec<String>)| match most {
            _ if has_required => true,
            Some(0) => *headers == rated[0].0.1,
            _ => *found > most.unwrap_or(0) / 2,
        };
        let fitting: Vec<_> =
            rated.iter().filter(|(columns, _)| fits(columns)).map(|(_, it)| it.clone()).collect();
        match &fitting[..] {
            [] => vec![input.clone()],
            [only] => vec![only.clone().labelled(input.label.clone())],
            _ => fitting,
        }
    }
}

/// The tables of one input, which go to one output.
pub struct Tables<'a> {
    pub job: &'a Job<'a>,
    pub input: &'a Input,
    /// Takes the report on each table but the last.
    pub finished: &'a mut dyn FnMut(FileReport),
}

impl Tables<'_> {
    /// Stops at a table that fails. Gives the report on the last one, and the rows of them all.
    pub fn convert(&mut self, mut convert: impl FnMut(&Input) -> FileReport) -> (FileReport, u64) {
        let (tables, mut rows) = (self.job.tables(self.input), 0);
        let mut report = convert(&tables[0]);
        for table in &tables[1..] {
            if report.failed() {
                break;
            }
            rows += report.counts.rows;
            (self.finished)(report);
            report = convert(table);
        }
        rows += report.counts.rows;
        (report, rows)
    }
}
