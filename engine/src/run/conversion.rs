//! Converts one input by one template.

use std::sync::Arc;

use bumpalo::Bump;
use indexmap::IndexMap;

use super::Encoder;
use super::doubts::Doubts;
use super::explain::Explainer;
use super::plan::Plan;
use super::tally::Tally;
use super::trail::Trail;
use super::{
    Control, DateRange, Detail, Event, FileReport, Observer, Replay, RowDetail, RowStatus, Verdict, pre_pass,
    unmatched,
};
use crate::config::{Formula, Template};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expression::{Clock, Environment};
use crate::frame::{Batch, Checkpoint, Frame, Pace, PerSection};
use crate::map::Maps;
use crate::source::{Input, Spill};

/// A template, ready for its inputs.
#[derive(Clone)]
pub struct Job<'a> {
    pub template: Arc<Template>,
    pub maps: Maps,
    pub clock: Clock,
    pub pace: Pace,
    pub spill: Spill,
    pub keep_rows: bool,
    pub control: Arc<Control>,
    pub observer: Option<&'a Observer<'a>>,
    pub detail: Detail,
}

/// All that is settled about a file before its first record is converted.
pub struct Conversion {
    pub frame: Frame,
    pub range: Option<DateRange>,
    /// What unmatched records are grouped by.
    pub subjects: Vec<Formula>,
}

/// What a worker makes of one batch.
#[derive(Default)]
struct Converted<R> {
    rows: R,
    tally: Tally,
    statuses: Vec<RowStatus>,
    details: Vec<RowDetail>,
    block: Option<(Checkpoint, usize)>,
}

/// How many more records of each status, and with a warning, the observer wants.
struct DetailQuota {
    detail: Detail,
    given: [usize; Verdict::ALL.len() + 1],
}

impl DetailQuota {
    fn wants(&mut self, status: RowStatus) -> bool {
        match self.detail {
            Detail::None => false,
            Detail::Problems => status.warned || status.verdict == Verdict::Unmatched,
            Detail::All => true,
            Detail::Samples(most) => {
                let kinds = [Some(status.verdict as usize), status.warned.then_some(Verdict::ALL.len())];
                kinds.into_iter().flatten().fold(false, |wanted, kind| {
                    self.given[kind] += 1;
                    wanted || self.given[kind] <= most
                })
            }
        }
    }
}

impl Job<'_> {
    /// A job that nobody watches. Maps that are kept in files must be added to `maps`.
    pub fn new(template: Arc<Template>) -> Self {
        Self {
            maps: super::maps::inline(&template),
            template,
            clock: Clock::default(),
            pace: Pace::default(),
            spill: Spill::ToTemporaryFile,
            keep_rows: false,
            control: Arc::default(),
            observer: None,
            detail: Detail::None,
        }
    }

    /// `deliver` gets the encoded rows batch by batch, in order. If the report has an error, they are not all there.
    pub fn convert<E: Encoder>(
        &self,
        input: &Input,
        encoder: &E,
        deliver: impl FnMut(&mut E::Rows) -> Fallible<()> + Send,
    ) -> FileReport {
        let mut report = FileReport { input: input.label.clone(), ..FileReport::default() };
        let pace = self.cancellable_pace();
        let mut tally = Tally::default();
        let outcome = self.open(input, &pace, &mut tally, &mut report.diagnostics).and_then(|conversion| {
            let mut trail = Trail::default();
            let is_whole = self.sweep(&conversion, &pace, encoder, deliver, &mut tally, &mut trail);
            if self.keep_rows && is_whole.is_err() {
                trail.extend_to_fault(&conversion, &pace, &mut tally);
            }
            report.pre_pass_values =
                conversion.frame.environment.tables.iter().map(|table| table.values()).sum();
            report.unmatched = tally.unmatched.finish(&conversion.subjects);
            report.replay = self.keep_rows.then(|| Arc::new(Replay::new(conversion, trail)));
            report
                .diagnostics
                .extend(is_whole.as_ref().ok().and_then(|_| tally.merges.finding(&self.template)));
            is_whole
        });
        report.diagnostics.append(&mut tally.take_findings());
        super::missing_columns::drop_repeats(&mut report.diagnostics, &self.template);
        if tally.counts.unmatched > 0 {
            report.diagnostics.push(report.unmatched.diagnostic(&self.template, tally.unmatched.lines));
        }
        tally.taken_by_rule.resize(self.template.rules.len(), 0);
        report.diagnostics.extend(self.skip_note(&tally.taken_by_rule));
        report.diagnostics.extend(self.template.guesses.iter().map(|guess| {
            Diagnostic::warning(Code::RowsGuessed, format!("the template guesses that {guess}"))
                .with_hint("check that against the file, then delete it from the template's `guesses`")
                .at_path(self.template.path("guesses"))
        }));
        match outcome {
            Ok(true) if tally.counts.records == 0 => {
                report.diagnostics.push(Diagnostic::warning(Code::InputNoRecords, "there are no records"));
            }
            Ok(is_whole) => report.is_partial = !is_whole,
            Err(error) => report.diagnostics.push(*error),
        }
        for diagnostic in &mut report.diagnostics {
            diagnostic.file.get_or_insert_with(|| input.label.clone());
        }
        FileReport { counts: tally.counts, taken_by_rule: tally.taken_by_rule, ..report }
    }

    /// Finds the input's header, as a conversion would.
    pub fn frame(&self, input: &Input, findings: &mut Vec<Diagnostic>) -> Fallible<Frame> {
        let template = &self.template;
        let pace = self.cancellable_pace();
        let environment = Environment {
            decimal_mark: template.input.decimal_mark,
            output_quote: template.output.quote_token,
            maps: self.maps.clone(),
            kinds: Arc::clone(&template.kinds),
            file_stem: self.stem(input).to_owned(),
            sheet_name: template.xlsx_sheet.as_ref().map(|sheet| sheet.name.clone()).unwrap_or_default(),
            clock: self.clock,
            date_order: template.date_order,
            ..Environment::default()
        };
        let every_column = self.keep_rows || self.detail != Detail::None;
        let mut refusal: Option<Box<Diagnostic>> = None;
        for text in input.texts(&template.input, self.spill)? {
            let mut found = Vec::new();
            match Frame::open(
                text,
                Arc::clone(template),
                environment.clone(),
                every_column,
                &pace,
                &mut found,
            ) {
                // An empty sheet is the answer only if no other has the columns.
                Ok(frame) if frame.is_empty_sheet() && input.has_sheets_to_choose() => {
                    let lack = Diagnostic::error(Code::InputNoHeader, "no sheet has the template's columns");
                    refusal.get_or_insert(lack.into());
                }
                Ok(frame) => {
                    findings.append(&mut found);
                    return Ok(frame);
                }
                Err(error) => {
                    refusal = refusal.filter(|first| first.code != Code::InputNoHeader).or(Some(error))
                }
            }
        }
        Err(refusal
            .unwrap_or_else(|| Diagnostic::error(Code::InputNoHeader, "the workbook has no sheet").into()))
    }

    fn cancellable_pace(&self) -> Pace {
        Pace { cancelled: Arc::clone(&self.control.cancelled), ..self.pace.clone() }
    }

    fn stem<'i>(&self, input: &'i Input) -> &'i str {
        input
            .name
            .strip_suffix(&self.template.file_pattern_in)
            .filter(|stem| !stem.is_empty())
            .unwrap_or(&input.name)
    }

    fn open(
        &self,
        input: &Input,
        pace: &Pace,
        tally: &mut Tally,
        findings: &mut Vec<Diagnostic>,
    ) -> Fallible<Conversion> {
        let template = &self.template;
        let range = template.date_filter_from_filename.then(|| DateRange::in_name(self.stem(input)));
        let range = range.and_then(|range| range.map_err(|warning| findings.push(*warning)).ok());
        self.observer
            .inspect(|observer| observer(Event::FileStarted { file: &input.label, range: range.as_ref() }));
        let mut frame = self.frame(input, findings)?;
        let passes = pre_pass::passes(template);
        // A sample is cheap to unpack again.
        if (!passes.is_empty() || self.keep_rows) && pace.sample.is_none() {
            frame.text.make_seekable(self.spill)?;
        }
        self.control.start_file(frame.text.size().unwrap_or(0) * (1 + passes.len() as u64));
        for blocks in passes {
            let tables = pre_pass::build(&frame, &blocks, pace, &self.control, tally)?;
            frame.environment.tables.extend(tables);
            frame.environment.default_table = template.default_table().map(str::to_owned);
        }
        Ok(Conversion { frame, range, subjects: unmatched::subjects(template) })
    }

    /// Whether it reached the end of the file.
    fn sweep<E: Encoder>(
        &self,
        conversion: &Conversion,
        pace: &Pace,
        encoder: &E,
        mut deliver: impl FnMut(&mut E::Rows) -> Fallible<()> + Send,
        tally: &mut Tally,
        trail: &mut Trail,
    ) -> Fallible<bool> {
        let detail = if self.observer.is_some() { self.detail } else { Detail::None };
        let quota = || DetailQuota { detail, given: Default::default() };
        let worker = || {
            let (mut plans, mut explainers) = (PerSection::default(), PerSection::default());
            let (mut arena, mut quota) = (Bump::new(), quota());
            move |batch: &Batch<'_>, converted: &mut Converted<E::Rows>| {
                let Converted { rows, tally, statuses, details, block } = converted;
                tally.taken_by_rule.resize(self.template.rules.len(), 0);
                *block = Some((batch.start.clone(), batch.bytes()));
                for (columns, records) in batch.sections() {
                    let plan = plans.get(columns, |columns| Plan::bind(conversion, columns));
                    plan.convert((batch, records), &mut arena, (encoder, rows), tally, statuses)?;
                }
                for (irregularity, line, index) in batch.irregularities() {
                    let warnings = tally.warnings;
                    tally.irregular(irregularity, line);
                    index.inspect(|&index| statuses[index].warned |= tally.warnings != warnings);
                }
                let doubts = Doubts::new(&self.template);
                for (doubt, index) in batch.doubts() {
                    let warnings = tally.warnings;
                    doubts.report(doubt, (batch, index), statuses[index].verdict, tally)?;
                    statuses[index].warned |= tally.warnings != warnings;
                }
                if detail != Detail::None {
                    let wants_all = detail == Detail::Problems && tally.has_harmless_failure();
                    for (index, _) in
                        statuses.iter().enumerate().filter(|(_, status)| wants_all || quota.wants(**status))
                    {
                        let explainer = explainers
                            .get(batch.columns(index), |columns| Explainer::bind(conversion, columns));
                        details.push(explainer.explain(batch, index));
                    }
                }
                Ok(())
            }
        };
        let mut quota = quota();
        let swept = conversion.frame.sweep(pace, worker, |converted: &mut Converted<E::Rows>| {
            deliver(&mut converted.rows)?;
            let (start, bytes) = converted.block.take().expect("every batch sets it");
            self.control.advance(bytes, converted.tally.counts.records, converted.tally.counts.rows);
            tally.append(&mut converted.tally);
            if self.keep_rows {
                trail.push(start, bytes, &converted.statuses);
            }
            converted.statuses.clear();
            for row in converted.details.drain(..) {
                if quota.wants(row.status) || (detail == Detail::Problems && !row.failures.is_empty()) {
                    self.observer.inspect(|observer| observer(Event::Record(&row)));
                }
            }
            Ok(())
        })?;
        Ok(swept.is_whole)
    }

    fn skip_note(&self, taken_by_rule: &[u64]) -> Option<Diagnostic> {
        let rules = self.template.rules.iter().zip(taken_by_rule).filter(|(_, taken)| **taken > 0);
        let mut counts = IndexMap::<&str, u64>::new();
        for (reason, taken) in rules.filter_map(|(rule, taken)| Some((rule.skip_reason.as_ref()?, taken))) {
            *counts.entry(reason).or_default() += taken;
        }
        let reasons: Vec<_> = counts.iter().map(|(reason, taken)| format!("{taken} ({reason})")).collect();
        (!reasons.is_empty()).then(|| {
            Diagnostic::note(Code::RowsSkipped, format!("skipped on purpose: {}", reasons.join("; ")))
        })
    }
}
