//! Gathers the activities of a template with a `target`, and writes them once a file has been read.

use std::sync::Arc;

use super::date_order::{DateEvidence, is_unread_date};
use super::discovery::combined_name;
use super::encoder::{MergedRecord, Objections};
use super::outputs::Outputs;
use super::sheets::Tables;
use super::template_run::Writer;
use super::{Delivery, Detail, Encoder, FileReport, Job, Output, TemplateReport};
use crate::config::Template;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::expression::{Chunk, Selection};
use crate::ledger::{
    Batch, Bookkeeping, CATEGORY_MAP, Defaults, Export, Field, JOURNAL_ACCOUNT_MAP, Ledger, SYMBOL_MAP,
    Summary, Target, TargetOptions, YieldedRow,
};
use crate::map::Map;
use crate::sink::ChunkRows;
use crate::source::Input;

pub struct ActivityEncoder<'a>(pub &'a Template);

impl Encoder for ActivityEncoder<'_> {
    type Rows = Batch;

    fn encode<'a>(&self, rows: &ChunkRows<'a>, chunk: &Chunk<'a>, out: &mut Batch) -> Fallible<Objections> {
        let (Template { account, account_currency: currency, .. }, mut objections) =
            (self.0, Objections::default());
        let defaults = Defaults { account, currency, decimal_mark: chunk.decimal_mark };
        for (index, output) in rows.order.iter().enumerate() {
            let (record, line) = (chunk.records.number(output.place), chunk.records.line(output.place));
            let mut row = YieldedRow { cells: [None; Field::COUNT], arena: chunk.arena, record, line };
            rows.outcomes(*output).zip(&mut row.cells).for_each(|(outcome, cell)| *cell = outcome);
            let (refused, warnings) = (out.refused(), out.warnings());
            out.read(&row, &defaults);
            objections.refused.extend((out.refused() != refused).then_some(index));
            objections.warned |= Selection::only_if(output.place, out.warnings() != warnings);
        }
        Ok(objections)
    }

    fn note_left_out(&self, count: u64, out: &mut Batch) {
        out.note_refused(count);
    }

    fn note_merged<'a>(&self, merged: impl Iterator<Item = MergedRecord<'a>>, out: &mut Batch) {
        merged.for_each(|it| out.note_merged_cash((it.number, it.lead_number), it.unit, it.cash));
    }
}

impl Job<'_> {
    /// Converts an input by a template that has a target. After an error the export is not whole.
    pub fn activities(&self, input: &Input) -> (FileReport, Export) {
        // An observer must be shown each record once, so for one the order is settled beforehand.
        let shows_records = self.observer.is_some() && self.detail != Detail::None;
        let first = (!shows_records).then(|| self.read_activities(input));
        let evidence = match &first {
            Some((report, _)) if !report.diagnostics.iter().any(is_unread_date) => DateEvidence::NoDoubt,
            _ => self.date_evidence(input),
        };
        let (mut report, export) = match (evidence, first) {
            (DateEvidence::Only(order), None) => self.in_date_order(Some(order)).read_activities(input),
            (DateEvidence::Only(order), Some(_)) => {
                let control = Arc::new(self.control.uncounted());
                Job { observer: None, control, ..self.in_date_order(Some(order)) }.read_activities(input)
            }
            (_, first) => first.unwrap_or_else(|| self.read_activities(input)),
        };
        evidence.report(&input.label, &mut report.diagnostics);
        (report, export)
    }

    fn read_activities(&self, input: &Input) -> (FileReport, Export) {
        let mut all = Batch::default();
        let mut report = self.convert(input, &ActivityEncoder(&self.template), |batch| {
            all.append(batch);
            Ok(())
        });
        if report.is_partial || report.failed() {
            all.forget_totals();
        }
        let balance = self.template.variables.get(Field::Balance.name());
        if !report.is_partial && balance.is_some_and(|formula| !formula.expression.source.is_empty()) {
            all.expect_balances();
        }
        let (mut export, findings) = Export::new(&input.label, &self.template.id, all);
        // An account that the user gives has taken the place of `$account`.
        if self.template.output_schema[Field::Account as usize].is_empty() {
            export.keep_account_name();
        }
        report.diagnostics.extend(findings);
        (report, export)
    }
}

pub struct LedgerWriter {
    template: Arc<Template>,
    target: Target,
    symbols: Arc<Map>,
    bookkeeping: Bookkeeping,
    /// For the combined file.
    exports: Vec<Export>,
}

impl LedgerWriter {
    pub fn new(job: &Job<'_>, target: Target) -> Self {
        let symbols = job.maps.get(SYMBOL_MAP).cloned().unwrap_or_default();
        let map = |name: &str| job.maps.get(name).map(|map| Map::clone(map)).unwrap_or_default();
        let bookkeeping =
            Bookkeeping { categories: map(CATEGORY_MAP), journal_accounts: map(JOURNAL_ACCOUNT_MAP) };
        Self { template: Arc::clone(&job.template), target, symbols, bookkeeping, exports: Vec::new() }
    }

    /// The target's files appear together or not at all.
    fn write(
        &self,
        exports: Vec<Export>,
        (name, input): (&str, Option<&Input>),
        outputs: &mut Outputs<'_>,
        findings: &mut Vec<Diagnostic>,
    ) -> Fallible<(Vec<Output>, Summary)> {
        let options = TargetOptions {
            file_name: name.to_owned(),
            number_format: self.template.number_format,
            only: None,
        };
        let mut written = Ledger::new(exports, &self.symbols)
            .with_bookkeeping(&self.bookkeeping)
            .write_with(self.target, &options);
        findings.append(&mut written.diagnostics);
        Delivery::spare_journal(&written.outputs[0], || outputs.earlier(name))
            .map_err(|error| error.in_file(outputs.label(name)))?;
        let further = self.target.further_files().iter();
        let delivery = match Delivery::plan(&written.outputs, name, further, |name| outputs.earlier(name)) {
            Ok(delivery) => delivery,
            Err(kept) => {
                findings.push(kept.in_file(outputs.label(name)));
                return Ok((Vec::new(), written.summary));
            }
        };
        let mut files = Vec::new();
        for (_, output) in delivery.files {
            let mut file = outputs.create(name, &output.suffix, input)?;
            output.pieces.iter().try_for_each(|piece| file.write(piece))?;
            files.push((file, output.rows));
        }
        for outdated in &delivery.outdated {
            findings.extend(outputs.remove(outdated)?);
        }
        let committed = files.into_iter().map(|(file, rows)| outputs.commit(file, rows, findings));
        Ok((committed.collect::<Fallible<_>>()?, written.summary))
    }
}

impl Writer for LedgerWriter {
    fn convert(
        &mut self,
        mut tables: Tables<'_>,
        name: Option<String>,
        outputs: &mut Outputs<'_>,
    ) -> FileReport {
        let (job, input, mut exports) = (tables.job, tables.input, Vec::new());
        let mut report = FileReport { input: input.label.clone(), ..Default::default() };
        if !outputs.are_only_listed() {
            (report, _) = tables.convert(|table| {
                let (report, export) = job.activities(table);
                exports.push(export);
                report
            });
        }
        self.exports.extend(exports.iter().filter(|_| self.template.combined_output).cloned());
        if let Some(name) = name.filter(|_| !report.failed()) {
            match self.write(exports, (&name, Some(input)), outputs, &mut report.diagnostics) {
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
