//! Gathers the activities of a template with a `target`, and writes them once a file has been read.

use std::sync::Arc;

use super::Encoder;
use super::outputs::Outputs;
use super::template_run::{Writer, combined_name};
use super::{FileReport, Job, Output as OutputFile, TemplateReport};
use crate::config::Template;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::expression::{Output, Scope};
use crate::ledger::{Batch, Defaults, Export, Field, Ledger, Row, SYMBOL_MAP, Summary, Target};
use crate::map::Map;
use crate::source::Input;

pub struct ActivityEncoder<'a>(pub &'a Template);

impl Encoder for ActivityEncoder<'_> {
    type Rows = Batch;
    const TIDIES: bool = false;

    fn row<'a>(&self, rows: &mut Batch, cells: impl Iterator<Item = Option<Output<'a>>>, scope: &Scope<'a>) {
        let Scope { record, arena, .. } = *scope;
        let mut row = Row { cells: [None; Field::COUNT], arena, record: record.number, line: record.line };
        for (cell, value) in cells.zip(&mut row.cells) {
            *value = cell;
        }
        let Template { account, account_currency: currency, .. } = self.0;
        rows.read(&row, &Defaults { account, currency, decimal_mark: scope.decimal_mark });
    }

    fn refused(&self, rows: &Batch) -> u64 {
        rows.refused()
    }

    fn warnings(&self, rows: &Batch) -> u64 {
        rows.warnings()
    }
}

impl Job<'_> {
    /// Converts an input by a template that has a target. After an error the export is not whole.
    pub fn activities(&self, input: &Input) -> (FileReport, Export) {
        let mut all = Batch::default();
        let mut report = self.convert(input, &ActivityEncoder(&self.template), |batch| {
            all.append(batch);
            Ok(())
        });
        if report.is_partial || report.failed() {
            all.forget_totals();
        }
        let (export, findings) = Export::new(&input.label, &self.template.id, all);
        report.diagnostics.extend(findings);
        (report, export)
    }
}

pub struct LedgerWriter {
    template: Arc<Template>,
    target: Target,
    symbols: Arc<Map>,
    /// For the combined file.
    exports: Vec<Export>,
}

impl LedgerWriter {
    pub fn new(job: &Job<'_>, target: Target) -> Self {
        let symbols = job.maps.get(SYMBOL_MAP).cloned().unwrap_or_default();
        Self { template: Arc::clone(&job.template), target, symbols, exports: Vec::new() }
    }

    /// The target's files appear together or not at all.
    fn write(
        &self,
        exports: Vec<Export>,
        (name, input): (&str, Option<&Input>),
        outputs: &mut Outputs<'_>,
        findings: &mut Vec<Diagnostic>,
    ) -> Fallible<(Vec<OutputFile>, Summary)> {
        let mut written = Ledger::new(exports, &self.symbols).write(self.target);
        findings.append(&mut written.diagnostics);
        let mut files = Vec::new();
        for output in &written.outputs {
            let mut file = outputs.create(name, output.suffix, input)?;
            output.pieces.iter().try_for_each(|piece| file.write(piece))?;
            files.push((file, output.rows));
        }
        let committed = files.into_iter().map(|(file, rows)| outputs.commit(file, rows, findings));
        Ok((committed.collect::<Fallible<_>>()?, written.summary))
    }
}

impl Writer for LedgerWriter {
    fn convert(
        &mut self,
        job: &Job<'_>,
        input: &Input,
        name: Option<String>,
        outputs: &mut Outputs<'_>,
    ) -> FileReport {
        let (mut report, export) = if outputs.are_only_listed() {
            (FileReport { input: input.label.clone(), ..Default::default() }, Export::default())
        } else {
            job.activities(input)
        };
        self.exports.extend(self.template.combined_output.then(|| export.clone()));
        if let Some(name) = name.filter(|_| !report.failed()) {
            match self.write(vec![export], (&name, Some(input)), outputs, &mut report.diagnostics) {
                Ok((files, summary)) => (report.outputs, report.summary) = (files, Some(summary)),
                Err(error) => report.diagnostics.push(*error),
            }
        }
        report
    }

    fn finish(mut self: Box<Self>, report: &mut TemplateReport, outputs: &mut Outputs<'_>) -> Fallible<()> {
        if !self.template.combined_output {
            return Ok(());
        }
        let (exports, mut findings) = (std::mem::take(&mut self.exports), Vec::new());
        let (files, summary) =
            self.write(exports, (&combined_name(&self.template), None), outputs, &mut findings)?;
        findings.retain(|finding| !report.all_diagnostics().any(|known| known == finding));
        report.diagnostics.append(&mut findings);
        (report.combined, report.summary) = (files, Some(summary));
        Ok(())
    }
}
