//! Runs a config's templates. A full run, a dry run, a simulation and a preview differ only in [`Storage`].

mod arrivals;
mod book_guard;
mod cells;
mod conversion;
mod date_order;
mod date_range;
mod delivery;
mod discovery;
mod doubts;
mod encoder;
mod events;
mod explain;
mod folders;
mod group_detail;
mod ledger_writer;
mod maps;
mod merges;
mod missing_columns;
pub mod narration;
mod outputs;
mod parts;
mod plan;
mod pre_pass;
mod prepare;
mod replay;
mod report;
mod row_variables;
mod setbacks;
mod shape;
mod sheets;
mod tally;
mod template_run;
mod text_writer;
mod trail;
mod unmatched;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

pub use book_guard::book_around;
pub(crate) use book_guard::{BOOK_EXPORTS, BOOK_IMPORTS, BOOK_INDEX, spare_book};
pub(crate) use conversion::Job;
pub use date_range::DateRange;
use encoder::Encoder;
pub use events::{Control, Detail, Event, Observer, Progress, Stage};
pub use explain::{OverrideDetail, RowDetail, RowFailure, RuleDetail, VariableDetail};
pub use folders::Storage;
pub(crate) use folders::unwritable;
pub use group_detail::{GroupDetail, GroupField};
pub use maps::read_map;
pub use replay::{Replay, RowFilter, RowValue, RowView};
pub use report::{Counts, FileReport, Output, Report, RowStatus, TemplateReport, Verdict};
pub use unmatched::{Unmatched, UnmatchedGroup};

pub(crate) use self::delivery::Delivery;
use self::folders::Folders;
pub(crate) use self::maps::with_maps_read;
pub(crate) use self::parts::{files, parts};
use crate::config::{Config, Template};
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::expression::Clock;
pub use crate::frame::Pace;

pub struct Run<'a> {
    pub config: &'a Config,
    /// The config's folder, which its paths are relative to.
    pub folder: &'a Path,
    /// The config's own file, which is never an input.
    pub config_file: Option<&'a Path>,
    /// Run only this one.
    pub template: Option<&'a str>,
    /// In place of each template's `data_dir`.
    pub data_dir: Option<&'a Path>,
    /// Skip inputs whose output exists.
    pub fresh: bool,
    pub storage: Storage,
    /// Read only about this many bytes of each input. Nothing is then written to disk.
    pub sample: Option<usize>,
    /// Keep a [`Replay`] of each file.
    pub keep_rows: bool,
    pub control: Arc<Control>,
    pub observer: Option<&'a Observer<'a>>,
    /// Which records the observer is told about.
    pub detail: Detail,
    pub clock: Clock,
    /// Threads and block size. They never change the result.
    pub pace: Pace,
}

impl<'a> Run<'a> {
    pub fn new(config: &'a Config, folder: &'a Path, storage: Storage) -> Self {
        Self {
            config,
            folder,
            config_file: None,
            template: None,
            data_dir: None,
            fresh: false,
            storage,
            sample: None,
            keep_rows: false,
            control: Arc::default(),
            observer: None,
            detail: Detail::None,
            clock: Clock::default(),
            pace: Pace::default(),
        }
    }

    pub fn execute(&self) -> Report {
        let started = Instant::now();
        let mut report = Report::default();
        let templates = self.selected();
        match self.template {
            Some(id) if templates.is_empty() => report.diagnostics.push(self.unknown_template(id)),
            _ => {
                let mut folders = Folders::new(self);
                prepare::prepare(self, &templates, &mut folders, &mut report.diagnostics);
                for (index, template) in
                    templates.iter().enumerate().take_while(|_| !self.control.is_cancelled())
                {
                    report.templates.push(template_run::run(
                        self,
                        template,
                        &templates[index + 1..],
                        &mut folders,
                    ));
                }
            }
        }
        report.cancelled = self.control.is_cancelled();
        report.elapsed = started.elapsed();
        report
    }

    /// The files that a full run would write, found without converting anything.
    pub fn planned_outputs(&self) -> Vec<PathBuf> {
        let listing = Run {
            storage: Storage::ListOnly,
            observer: None,
            control: Arc::default(),
            pace: Pace::default(),
            ..*self
        };
        listing.execute().outputs().map(|output| output.path.clone()).collect()
    }

    /// The folders and map files that the run reads or writes.
    pub fn paths(&self) -> Vec<PathBuf> {
        let of = |template: &Template| {
            [self.input_folder(template), self.output_folder(template)]
                .into_iter()
                .chain(maps::files(template, self.folder))
                .collect::<Vec<_>>()
        };
        self.selected().into_iter().flat_map(|template| of(template)).collect()
    }

    fn selected(&self) -> Vec<&'a Arc<Template>> {
        self.config
            .templates
            .iter()
            .filter(|template| self.template.is_none_or(|id| template.id == id))
            .collect()
    }

    fn unknown_template(&self, id: &str) -> Diagnostic {
        let ids = || self.config.templates.iter().map(|template| template.id.as_str());
        let hint = match closest(id, ids()) {
            Some(near) => format!("did you mean '{near}'?"),
            None => format!("the config has: {}", ids().collect::<Vec<_>>().join(", ")),
        };
        Diagnostic::error(Code::RunUnknownTemplate, format!("there is no template '{id}'")).with_hint(hint)
    }

    fn input_folder(&self, template: &Template) -> PathBuf {
        self.data_dir.map_or_else(|| self.resolve(&template.data_dir), Path::to_owned)
    }

    fn output_folder(&self, template: &Template) -> PathBuf {
        template
            .output_dir
            .as_ref()
            .map_or_else(|| self.input_folder(template), |folder| self.resolve(folder))
    }

    fn resolve(&self, folder: &str) -> PathBuf {
        let base = if self.folder.as_os_str().is_empty() { Path::new(".") } else { self.folder };
        if folder.is_empty() { base.to_owned() } else { base.join(folder) }
    }

    fn tell(&self, event: Event<'_>) {
        self.observer.inspect(|observer| observer(event));
    }
}
