//! `bxp_simulate`: a real run of one template, with memory in place of the disk.

mod compare;
mod inputs;
mod outputs;
mod trace;

use std::fmt::{Display, Write};
use std::path::Path;
use std::sync::Arc;

use bxp_engine::config::{self, Loaded, TEMPLATES};
use bxp_engine::date::Order;
use bxp_engine::diagnostic::{Remedy, Severity, count};
use bxp_engine::document::position_of;
use bxp_engine::library::{Catalog, Settings};
use bxp_engine::run::narration::{self, Transcript};
use bxp_engine::run::{Detail, Event, Report, Run, Storage};
use parking_lot::Mutex;
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

use self::compare::Comparison;
use self::inputs::GivenFile;
use self::outputs::ShownOutput;
use self::trace::Trace;
use super::library::{as_argument, encoding_of};
use super::{Call, Tool, templates};
use crate::arguments::{BadCall, or_default, usual_string};
use crate::proof::{self, Sums, Totals, UnmatchedKind, UnmatchedPage};
use crate::stdio::Step;

const SAMPLE_ENTRIES: usize = 200;
const STEPS: [&str; 4] =
    ["checking the template", "preparing the input", "converting", "collecting the results"];

#[derive(Deserialize, JsonSchema)]
pub struct Simulate {
    /// The whole JSON5 text of a config file.
    config: String,
    /// The id of the template to run.
    template: String,
    /// The input's text, CSV or JSON. Needed unless `files` is given.
    #[serde(default, deserialize_with = "usual_string")]
    csv: Option<String>,
    /// The name of `csv`, for FILENAME() and date filters. It must end in file_pattern_in.
    file_name: Option<String>,
    /// Any number of named files: inputs, workbooks, archives, and the files that `maps` name.
    #[serde(default, deserialize_with = "or_default")]
    files: Vec<GivenFile>,
    /// How the inputs write dates such as 03/06/2024. This and the next two win over the template's keys.
    #[schemars(extend("enum" = Order::NAMES))]
    date_order: Option<String>,
    /// The encoding of files given as base64.
    csv_input_encoding: Option<String>,
    /// With a target: the account's name.
    account: Option<String>,
    /// With a target: the currency of files that do not state theirs.
    account_currency: Option<String>,
    /// The output that you want, with its header. The answer's `comparison` lists the cells that differ.
    expected: Option<String>,
    /// Which output `expected` is for. Default: the combined one, else the first.
    expected_file: Option<String>,
    /// false leaves out the copy of the input. Default true.
    echo: Option<bool>,
    /// Show only this many lines of each output, holdings, and entries of each sample. Counts stay exact.
    limit: Option<usize>,
    /// How many kinds of unmatched record to pass over.
    offset: Option<usize>,
    /// Has no effect.
    #[serde(default)]
    #[schemars(with = "Option<String>")]
    workspace: serde_json::Value,
}

#[derive(Serialize, JsonSchema)]
#[schemars(transform = require_nothing)]
pub struct Simulation {
    /// Whether the call could be carried out. `status` tells how the conversion went.
    ok: bool,
    #[serde(flatten)]
    refusal: Option<Refusal>,
    /// What to do about it, when nothing was converted.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(flatten)]
    simulated: Option<Simulated>,
}

fn require_nothing(schema: &mut Schema) {
    schema.remove("required");
}

#[derive(Serialize, JsonSchema)]
struct Refusal {
    error: &'static str,
    detail: String,
}

/// The verdict comes first and the bulk last, since hosts cut long answers.
#[derive(Serialize, JsonSchema)]
struct Simulated {
    template: String,
    /// As bxp-cli's: 0, 2 after a warning, 1 after an error.
    exit_code: u8,
    /// ok, warnings or error.
    status: &'static str,
    /// Errors, warnings and notes, one to a line.
    diagnostics: String,
    /// What would mend them, for those where that is known.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remedies: Vec<Remedy>,
    /// For each input that has them, the kinds of record that no rule took.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unmatched: Vec<UnmatchedInFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comparison: Option<Comparison>,
    /// What bxp-cli prints as it goes.
    summary: String,
    /// With a target, for each input: activities by kind, net cash, holdings, and the checks against stated totals.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    totals: Vec<FileTotals>,
    /// The sum over `outputs`, a combined one included.
    output_records: u64,
    trace: Trace,
    outputs: Vec<ShownOutput>,
    input: Echo,
    /// The argument of that name. No folder is made.
    workspace: String,
}

#[derive(Serialize, JsonSchema)]
struct Echo {
    records: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    csv: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct FileTotals {
    file: String,
    #[serde(flatten)]
    totals: Totals,
    /// By type and currency: the rows, and the sums of $amount, $fee and $tax.
    sums: Sums,
}

#[derive(Serialize, JsonSchema)]
struct UnmatchedInFile {
    file: String,
    kinds: Vec<UnmatchedKind>,
    /// Pass it as `offset` for more kinds.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

impl Simulation {
    fn refused(error: &'static str, detail: &str, hint: String) -> Self {
        Self {
            ok: false,
            refusal: Some(Refusal { error, detail: detail.to_owned() }),
            simulated: None,
            hint: Some(hint),
        }
    }
}

impl Tool for Simulate {
    const NAME: &'static str = "bxp_simulate";
    const TITLE: &'static str = "Run a template on sample data";
    const DESCRIPTION: &'static str = "Run one template on the data given, in memory, and get exactly what bxp-cli would \
        write. Pass echo: false and limit: 10, or the answer repeats the input and the whole output. The config's \
        folders are ignored. Read `status`, `diagnostics` and `unmatched`, then `outputs`; `trace` says what became \
        of each record, and with a target `totals` has net cash, fees, holdings and checks.";
    type Answer = Simulation;

    fn run(mut self, call: &Call) -> Result<Simulation, BadCall> {
        if self.csv.is_none() && self.files.is_empty() {
            return Err(BadCall::missing("csv"));
        }
        let step = |number: u8| {
            let message = Some(STEPS[usize::from(number) - 1].to_owned());
            call.progress.report(Step { progress: number.into(), total: Some(STEPS.len() as f64), message });
        };

        step(1);
        let (mut loaded, settings) = (config::load(&self.config), self.settings()?);
        loaded.config.templates.iter_mut().for_each(|template| *template = settings.apply(template));
        let pattern = match input_pattern(&loaded, &self.template) {
            Ok(pattern) => pattern,
            Err(refusal) => return Ok(*refusal),
        };

        step(2);
        let mut files = std::mem::take(&mut self.files);
        let name = self.file_name.take().unwrap_or_else(|| format!("input{pattern}"));
        files.extend(self.csv.clone().map(|text| GivenFile::text(name, text)));
        let storage = Storage::Memory(inputs::contents(files, loaded.config.template(&self.template))?);

        step(3);
        let limit = self.limit.unwrap_or(SAMPLE_ENTRIES).min(SAMPLE_ENTRIES);
        let (summary, trace) = (Lines::default(), Mutex::new(Trace::new(limit)));
        let observer = |event: Event<'_>| {
            narration::event(event, false, &summary);
            trace.lock().observe(event);
        };
        let run = Run {
            template: Some(&self.template),
            data_dir: Some(Path::new(".")),
            control: Arc::clone(&call.control),
            observer: Some(&observer),
            detail: Detail::Samples(limit),
            keep_rows: true,
            ..Run::new(&loaded.config, Path::new(""), storage)
        };
        let report = if loaded.has_errors() { Report::default() } else { run.execute() };

        step(4);
        let is_idle = report.templates.iter().any(|template| template.files.is_empty());
        let hint =
            is_idle.then(|| format!("no input was read: the template takes names that end in \"{pattern}\""));
        let trace = trace.into_inner().finish(&report);
        let simulated = self.simulated(&loaded, &report, &summary, trace);
        Ok(Simulation { ok: true, refusal: None, simulated: Some(simulated), hint })
    }
}

impl Simulate {
    fn settings(&self) -> Result<Settings, BadCall> {
        let order = |name| Order::from_name(name).ok_or_else(|| "date_order is DMY, MDY or YMD".to_owned());
        let settings = Settings {
            date_order: self.date_order.as_deref().map(order).transpose().map_err(BadCall)?,
            encoding: self.csv_input_encoding.as_deref().map(encoding_of).transpose().map_err(BadCall)?,
            account: self.account.clone(),
            account_currency: self.account_currency.clone(),
            ..Settings::default()
        };
        settings.check(&Catalog::default()).map_err(|error| BadCall(error.to_string()))?;
        Ok(settings)
    }

    fn simulated(self, loaded: &Loaded, report: &Report, summary: &Lines, trace: Trace) -> Simulated {
        let mut findings: Vec<_> =
            loaded.for_run(Some(&self.template)).chain(report.all_diagnostics()).cloned().collect();
        findings.iter_mut().for_each(|finding| finding.word_remedy(as_argument));
        let mut remedies = Vec::new();
        for remedy in findings.iter().filter_map(|finding| finding.remedy) {
            remedies.extend((!remedies.contains(&remedy)).then_some(remedy));
        }
        let [errors, warnings] = [Severity::Error, Severity::Warning].map(|it| count(&findings, it));
        narration::overall(report, errors, warnings, report.elapsed, summary);
        let (exit_code, status) = match (errors, warnings) {
            (0, 0) => (0, "ok"),
            (0, _) => (2, "warnings"),
            _ => (1, "error"),
        };
        let template = loaded.config.template(&self.template);
        let shown = |output| Some(ShownOutput::of(output, template?, self.limit));
        let files = report.templates.iter().flat_map(|template| &template.files);
        let totals = files.clone().filter_map(|file| {
            let totals = Totals::of(file.summary.clone()?, self.limit.unwrap_or(usize::MAX));
            let sums = file.replay.as_ref().and_then(|replay| proof::sums(replay).ok()).unwrap_or_default();
            Some(FileTotals { file: file.input.clone(), totals, sums })
        });
        let unmatched = files.filter(|file| file.counts.unmatched > 0).filter_map(|file| {
            let page =
                UnmatchedPage::of(file.replay.as_ref()?, &file.unmatched, self.offset.unwrap_or(0)).ok()?;
            Some(UnmatchedInFile {
                file: file.input.clone(),
                kinds: page.kinds,
                next_offset: page.next_offset,
            })
        });
        let compare =
            |expected| Comparison::of(expected, self.expected_file.as_deref(), report, template, trace.limit);
        Simulated {
            exit_code,
            status,
            input: Echo {
                records: report.counts().records,
                csv: self.csv.filter(|_| self.echo != Some(false)),
            },
            output_records: report.outputs().map(|output| output.rows).sum(),
            outputs: report.outputs().filter_map(shown).collect(),
            summary: std::mem::take(&mut summary.0.lock()),
            diagnostics: findings
                .iter()
                .map(|finding| {
                    finding.one_line("config", position_of(finding, loaded.document.as_ref())) + "\n"
                })
                .collect(),
            remedies,
            totals: totals.collect(),
            unmatched: unmatched.collect(),
            comparison: self.expected.as_deref().map(compare),
            trace,
            workspace: self.workspace.as_str().unwrap_or_default().to_owned(),
            template: self.template,
        }
    }
}

/// The template's `file_pattern_in`, read even if the template has errors, which the run then reports.
fn input_pattern<'a>(loaded: &'a Loaded, id: &str) -> Result<&'a str, Box<Simulation>> {
    let found = loaded.document.as_ref().and_then(|it| Some((it.root(), it.node(&[TEMPLATES, id])?)));
    let Some((root, node)) = found.filter(|(_, node)| node.is_object()) else {
        let hint = match (&loaded.document, loaded.diagnostics.first()) {
            (None, Some(error)) => templates::syntax_error(error),
            _ => format!("{TEMPLATES} has: {}", loaded.template_ids().collect::<Vec<_>>().join(", ")),
        };
        return Err(Simulation::refused("template not found in config", id, hint).into());
    };
    let hint = "file_pattern_in is how the inputs' names end, such as \".csv\"".to_owned();
    match config::inherited_text(root, node, "file_pattern_in").unwrap_or_default() {
        "" => Err(Simulation::refused("template has no file_pattern_in", id, hint).into()),
        pattern if pattern.contains(['/', '\\']) || pattern.contains("..") => {
            Err(Simulation::refused("file_pattern_in is a path", pattern, hint).into())
        }
        pattern => Ok(pattern),
    }
}

#[derive(Default)]
struct Lines(Mutex<String>);

impl Transcript for Lines {
    fn say(&self, line: impl Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.0.lock(), "{line}");
    }
}
