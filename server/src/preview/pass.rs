//! One pass over a template's inputs.

use std::sync::Arc;

use bxp_engine::config::Template;
use bxp_engine::diagnostic::{Code, Diagnostic};
use bxp_engine::library::Outline;
use bxp_engine::run::{Control, FileReport, Replay, Report, RowView, Run, Storage};

use super::chain::Chain;
use super::starter::outline_of;
use crate::workspace::Snapshot;

const RECORDS_SHOWN: usize = 100;

pub struct PreviewPass {
    pub template: Arc<Template>,
    /// Of the templates that feed it, only the errors are kept.
    pub report: Report,
    pub excerpt: Arc<Excerpt>,
    /// What an input is like in which the template finds none of its columns, if it reads no other.
    pub unread: Option<Outline>,
    is_sample: bool,
}

/// The first records, with what they write.
pub struct Excerpt {
    /// Of all inputs, each once.
    pub input_headers: Vec<String>,
    pub output_headers: Vec<String>,
    /// Each with its input's name.
    pub records: Vec<(String, RowView)>,
}

impl PreviewPass {
    pub(super) fn of(
        chain: &Chain,
        snapshot: &Snapshot,
        sample: Option<usize>,
        control: Arc<Control>,
    ) -> Self {
        let (config, template, run) = (&chain.config, &chain.template, snapshot.run_on(Storage::DryRun));
        let mut report = Run { config, template: None, sample, control, keep_rows: true, ..run }.execute();
        let is_sample = report.templates.iter().flat_map(|own| &own.files).any(|file| file.is_partial);
        for feeder in report.templates.extract_if(.., |own| own.id != template.id) {
            report.diagnostics.extend(feeder.all_diagnostics().filter(|own| own.is_error()).cloned());
        }
        let output_headers =
            replays(&report).next().map(|(_, replay)| replay.output_headers()).unwrap_or_default();
        let mut excerpt = Excerpt { input_headers: Vec::new(), output_headers, records: Vec::new() };
        for (file, replay) in replays(&report) {
            let unseen = replay.headers().iter().filter(|header| !excerpt.input_headers.contains(header));
            excerpt.input_headers.extend(unseen.cloned().collect::<Vec<_>>());
            let rows = replay.rows(0..RECORDS_SHOWN - excerpt.records.len()).unwrap_or_default();
            excerpt.records.extend(rows.into_iter().map(|row| (file.input.clone(), row)));
        }
        let lacks_header =
            |file: &&FileReport| file.diagnostics.iter().any(|own| own.code == Code::InputNoHeader);
        let unread = (report.templates.iter().flat_map(|own| &own.files))
            .filter(|file| lacks_header(file) && replays(&report).next().is_none())
            .find_map(|file| outline_of(file.input.as_ref(), &template.input));
        excerpt.input_headers.extend(unread.iter().flat_map(|outline| outline.headers.clone()));
        Self { template: Arc::clone(template), report, excerpt: Arc::new(excerpt), unread, is_sample }
    }

    pub fn files(&self) -> impl Iterator<Item = &FileReport> {
        self.report.templates.iter().flat_map(|template| &template.files)
    }

    pub fn replays(&self) -> impl Iterator<Item = (&FileReport, &Arc<Replay>)> {
        replays(&self.report)
    }

    pub fn is_sample(&self) -> bool {
        self.is_sample
    }

    pub fn taken_by_rule(&self, rule: usize) -> u64 {
        self.files().filter_map(|file| file.taken_by_rule.get(rule)).sum()
    }

    /// Without those on skipped and unmatched rows, which rule coverage shows.
    pub fn findings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.report
            .all_diagnostics()
            .filter(|finding| !matches!(finding.code, Code::RowsSkipped | Code::RowsUnmatched))
    }
}

fn replays(report: &Report) -> impl Iterator<Item = (&FileReport, &Arc<Replay>)> {
    let files = report.templates.iter().flat_map(|template| &template.files);
    files.filter_map(|file| Some((file, file.replay.as_ref()?)))
}
