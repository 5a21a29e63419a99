//! Runs one template over its inputs.

use std::sync::Arc;
use std::time::Instant;

use super::discovery::{combined_name, discover, output_name};
use super::folders::Folders;
use super::ledger_writer::LedgerWriter;
use super::outputs::Outputs;
use super::sheets::Tables;
use super::text_writer::TextWriter;
use super::{Event, FileReport, Job, Run, Storage, TemplateReport, maps};
use crate::config::Template;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::frame::Pace;
use crate::source::Input;

/// Makes a template's output files from its inputs.
pub trait Writer {
    /// Without a `name`, the rows go only to the combined file.
    fn convert(&mut self, tables: Tables<'_>, name: Option<String>, outputs: &mut Outputs<'_>) -> FileReport;

    /// Completes the combined file, if there is one.
    fn finish(self: Box<Self>, report: &mut TemplateReport, outputs: &mut Outputs<'_>) -> Fallible<()>;
}

pub fn run(
    run: &Run<'_>,
    template: &Arc<Template>,
    later: &[&Arc<Template>],
    folders: &mut Folders,
) -> TemplateReport {
    let started = Instant::now();
    run.tell(Event::TemplateStarted(template));
    let mut report = TemplateReport { id: template.id.clone(), ..TemplateReport::default() };
    if let Err(error) = convert_all(run, template, later, folders, &mut report) {
        report.diagnostics.push(*error);
    }
    report.elapsed = started.elapsed();
    run.tell(Event::TemplateFinished(&report));
    report
}

/// Says what the template is about to write, so that no later one takes an old file for it if that fails.
fn note_outputs(run: &Run<'_>, template: &Template, inputs: &[Input], folders: &mut Folders) {
    let folder = run.output_folder(template);
    let own = inputs.iter().map(|input| output_name(template, input));
    let own: Vec<_> =
        own.filter(|name| !(run.fresh && folders.exists(&folders.path(&folder, name)))).collect();
    for name in own.into_iter().chain(template.combined_output.then(|| combined_name(template))) {
        folders.owe(&folder, &name, &template.id);
    }
}

fn convert_all(
    run: &Run<'_>,
    template: &Arc<Template>,
    later: &[&Arc<Template>],
    folders: &mut Folders,
    report: &mut TemplateReport,
) -> Fallible<()> {
    let folder = run.input_folder(template);
    let inputs = discover(run, template, folders, &mut report.diagnostics)?;
    if inputs.is_empty() {
        run.tell(Event::NoInputs { template, folder: &folder.display().to_string() });
        return Ok(());
    }
    let left_overs: Vec<_> = inputs.iter().map(|input| folders.left_over(&folder, input)).collect();
    note_outputs(run, template, &inputs, folders);
    if template.output_dir.is_some() {
        folders.prepare_output_folder(&run.output_folder(template))?;
    }
    let job = Job {
        template: Arc::clone(template),
        maps: maps::load(template, run.folder, |path| folders.read(path))?,
        clock: run.clock,
        pace: Pace { sample: run.sample, ..run.pace.clone() },
        spill: folders.spill(),
        keep_rows: run.keep_rows,
        control: Arc::clone(&run.control),
        observer: run.observer,
        detail: run.detail,
    };
    let mut is_complete = !folders.is_incomplete(&folder);
    let mut outputs = Outputs::new(run, template, later, folders);
    let mut writer: Box<dyn Writer> = match template.target {
        Some(target) => Box::new(LedgerWriter::new(&job, target)),
        None => Box::new(TextWriter::start(template, &outputs, &mut report.diagnostics)?),
    };
    for (input, left_over) in inputs.iter().zip(left_overs).take_while(|_| !run.control.is_cancelled()) {
        let mut name = Some(output_name(template, input));
        if name.take_if(|name| run.fresh && outputs.exists(name)).is_some() {
            let for_combined = template.combined_output && !matches!(run.storage, Storage::DryRun);
            run.tell(Event::Skipped { file: &input.label, for_combined });
            if !for_combined {
                continue;
            }
        }
        let mut finish = |file: FileReport| {
            is_complete &= !file.failed();
            run.tell(Event::FileFinished(&file));
            report.files.push(file);
        };
        let file = match left_over {
            Some(error) => {
                FileReport { input: input.label.clone(), diagnostics: vec![error], ..Default::default() }
            }
            None => writer.convert(Tables { job: &job, input, finished: &mut finish }, name, &mut outputs),
        };
        finish(file);
    }
    if template.combined_output && (!is_complete || run.control.is_cancelled()) {
        let message = format!(
            "'{}' was left as it was, because not every input was converted",
            combined_name(template)
        );
        report.diagnostics.push(Diagnostic::note(Code::OutputCombinedNotWritten, message));
        return Ok(());
    }
    writer.finish(report, &mut outputs)
}
