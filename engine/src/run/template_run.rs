//! Runs one template over its inputs.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use super::folders::Folders;
use super::outputs::{OpenOutput, Outputs};
use super::{Event, FileReport, Job, Run, Storage, TemplateReport, maps};
use crate::config::Template;
use crate::diagnostic::{Diagnostic, Fallible, Lines};
use crate::frame::Pace;
use crate::sink::{TextEncoder, TextRows};
use crate::source::Input;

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

fn output_name(template: &Template, input: &Input) -> String {
    [input.name.strip_suffix(&template.file_pattern_in).unwrap_or(&input.name), &template.file_pattern_out]
        .concat()
}

fn combined_name(template: &Template) -> String {
    // An id is free text, and must not lead out of the folder.
    format!("1-{}-combined{}", template.id.replace(['/', '\\'], "_"), template.file_pattern_out)
}

fn discover(
    run: &Run<'_>,
    template: &Template,
    folders: &Folders,
    findings: &mut Vec<Diagnostic>,
) -> Fallible<Vec<Input>> {
    let (folder, pattern) = (run.input_folder(template), &template.file_pattern_in);
    let listed = folders.list(&folder, pattern).map_err(|error| error.at_path(template.path("data_dir")))?;
    let (mut inputs, other_case): (Vec<_>, Vec<_>) =
        listed.into_iter().partition(|input| input.name.ends_with(pattern));
    findings.extend(other_case.into_iter().map(|input| {
        Diagnostic::note(
            "input.other_case",
            format!("not read, because its name ends in \"{pattern}\" only in another letter case"),
        )
        .with_hint("rename it")
        .in_file(input.label)
    }));
    inputs.retain(|input| !input.is_lock_file());
    if folders.identity(&folder) == folders.identity(&run.output_folder(template)) {
        if let Some(input) = inputs.iter().find(|input| output_name(template, input) == input.name) {
            let error =
                Diagnostic::error("output.is_input", "its output would replace it").in_file(&input.label);
            return Err(error
                .with_hint("change file_pattern_out")
                .at_path(template.path("file_pattern_out"))
                .into());
        }
        let mut own: HashSet<_> = inputs.iter().map(|input| output_name(template, input)).collect();
        own.insert(combined_name(template));
        inputs.retain(|input| !own.contains(&input.name));
    }
    let map_files: Vec<_> = maps::files(template, run.folder)
        .filter_map(|path| Some(folders.identity(path.parent()?).join(path.file_name()?)))
        .collect();
    inputs.retain(|input| {
        map_files.is_empty() || !map_files.contains(&folders.identity(&folder).join(&input.name))
    });
    Ok(inputs)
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
    if template.output_dir.is_some() {
        folders.prepare_output_folder(&run.output_folder(template))?;
    }
    let job = Job {
        template: Arc::clone(template),
        maps: maps::load(template, run.folder, folders)?,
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
    let mut writer = TextWriter::start(template, &outputs, &mut report.diagnostics)?;
    for input in inputs.iter().take_while(|_| !run.control.is_cancelled()) {
        let mut name = Some(output_name(template, input));
        if name.take_if(|name| run.fresh && outputs.exists(name)).is_some() {
            let for_combined = template.combined_output && !matches!(run.storage, Storage::DryRun);
            run.tell(Event::Skipped { file: &input.label, for_combined });
            if !for_combined {
                continue;
            }
        }
        let file = writer.convert(run, &job, input, name, &mut outputs);
        is_complete &= !file.failed();
        run.tell(Event::FileFinished(&file));
        report.files.push(file);
    }
    if template.combined_output && (!is_complete || run.control.is_cancelled()) {
        let message = format!(
            "'{}' was left as it was, because not every input was converted",
            combined_name(template)
        );
        report.diagnostics.push(Diagnostic::note("output.combined_not_written", message));
        return Ok(());
    }
    writer.finish(report, &mut outputs)
}

/// An output of rows under way.
struct RowFile {
    output: OpenOutput,
    has_rows: bool,
}

impl RowFile {
    fn start(mut output: OpenOutput, encoder: &TextEncoder) -> Fallible<Self> {
        output.write(encoder.opening())?;
        Ok(Self { output, has_rows: false })
    }

    fn write(&mut self, rows: &[u8], encoder: &TextEncoder) -> Fallible<()> {
        self.output.write(if self.has_rows { rows } else { encoder.as_first(rows) })?;
        self.has_rows |= !rows.is_empty();
        Ok(())
    }

    fn end(mut self, encoder: &TextEncoder) -> Fallible<OpenOutput> {
        self.output.write(encoder.closing())?;
        Ok(self.output)
    }
}

/// Streams the rows of a template with an `output_schema` to its files.
struct TextWriter {
    encoder: TextEncoder,
    combined: Option<RowFile>,
}

fn lossy(template: &Template, what: &str) -> Diagnostic {
    let message = format!("{what} that {} lacks was written as \"?\"", template.output.encoding.name());
    Diagnostic::warning("output.encoding", message)
        .with_hint("set csv_output_encoding to \"utf-8\", or use UNACCENT")
        .at_path(template.path("csv_output_encoding"))
}

impl TextWriter {
    fn start(template: &Template, outputs: &Outputs<'_>, findings: &mut Vec<Diagnostic>) -> Fallible<Self> {
        let encoder = TextEncoder::new(&template.output, template.output_schema.keys().map(String::as_str));
        findings.extend(encoder.header_is_lossy.then(|| lossy(template, "a header's character")));
        let combined = template
            .combined_output
            .then(|| RowFile::start(outputs.create(combined_name(template), true)?, &encoder));
        Ok(Self { combined: combined.transpose()?, encoder })
    }

    /// Without a `name`, the rows go only to the combined file.
    fn convert(
        &mut self,
        run: &Run<'_>,
        job: &Job<'_>,
        input: &Input,
        name: Option<String>,
        outputs: &mut Outputs<'_>,
    ) -> FileReport {
        let Self { encoder, combined } = self;
        let mut report = FileReport { input: input.label.clone(), ..FileReport::default() };
        let written = (|| -> Fallible<()> {
            let mut own =
                name.map(|name| RowFile::start(outputs.create(name, !run.fresh)?, encoder)).transpose()?;
            let mut lines = Lines::default();
            if !matches!(run.storage, Storage::ListOnly) {
                report = job.convert(input, encoder, |rows: &mut TextRows| {
                    own.iter_mut()
                        .chain(&mut *combined)
                        .try_for_each(|file| file.write(rows.bytes.as_bytes(), encoder))?;
                    rows.bytes.truncate(0);
                    lines.append(&std::mem::take(&mut rows.lossy));
                    Ok(())
                });
            }
            if lines.count > 0 {
                report
                    .diagnostics
                    .push(Diagnostic { lines, ..lossy(&job.template, "a character").in_file(&input.label) });
            }
            if let Some(own) = own.filter(|_| !report.failed()) {
                let source = format!("'{}' by template '{}'", input.label, job.template.id);
                let output = outputs.commit(
                    own.end(encoder)?,
                    report.counts.rows,
                    &source,
                    &mut report.diagnostics,
                )?;
                report.outputs.push(output);
            }
            Ok(())
        })();
        report.diagnostics.extend(written.err().map(|error| *error));
        report
    }

    fn finish(self, report: &mut TemplateReport, outputs: &mut Outputs<'_>) -> Fallible<()> {
        if let Some(combined) = self.combined {
            let (rows, source) = (report.counts().rows, format!("template '{}'", report.id));
            report.combined.push(outputs.commit(
                combined.end(&self.encoder)?,
                rows,
                &source,
                &mut report.diagnostics,
            )?);
        }
        Ok(())
    }
}
