//! Streams the rows of a template with an `output_schema` to its files.

use super::discovery::combined_name;
use super::outputs::{OpenOutput, Outputs};
use super::sheets::Tables;
use super::template_run::Writer;
use super::{FileReport, TemplateReport};
use crate::config::Template;
use crate::diagnostic::{Code, Diagnostic, Fallible, Lines};
use crate::sink::{TextEncoder, TextRows};
use crate::source::Input;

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

pub struct TextWriter {
    encoder: TextEncoder,
    combined: Option<RowFile>,
}

fn lossy(template: &Template, what: &str) -> Diagnostic {
    let message = format!("{what} that {} lacks was written as \"?\"", template.output.encoding.name());
    Diagnostic::warning(Code::OutputEncoding, message)
        .with_hint("set csv_output_encoding to \"utf-8\", or use UNACCENT")
        .at_path(template.path("csv_output_encoding"))
}

impl TextWriter {
    pub fn start(
        template: &Template,
        outputs: &Outputs<'_>,
        findings: &mut Vec<Diagnostic>,
    ) -> Fallible<Self> {
        let encoder = TextEncoder::new(&template.output, template.output_schema.keys().map(String::as_str));
        findings.extend(encoder.header_is_lossy.then(|| lossy(template, "a header's character")));
        let combined = template
            .combined_output
            .then(|| RowFile::start(outputs.create(&combined_name(template), "", None)?, &encoder));
        Ok(Self { combined: combined.transpose()?, encoder })
    }
}

impl Writer for TextWriter {
    fn convert(
        &mut self,
        mut tables: Tables<'_>,
        name: Option<String>,
        outputs: &mut Outputs<'_>,
    ) -> FileReport {
        let (Self { encoder, combined }, job, input) = (self, tables.job, tables.input);
        let mut report = FileReport { input: input.label.clone(), ..FileReport::default() };
        let written = (|| -> Fallible<()> {
            let mut own = name
                .map(|name| RowFile::start(outputs.create(&name, "", Some(input))?, encoder))
                .transpose()?;
            let convert = |table: &Input| {
                let mut lines = Lines::default();
                let mut report = job.convert(table, encoder, |rows: &mut TextRows| {
                    own.iter_mut()
                        .chain(&mut *combined)
                        .try_for_each(|file| file.write(rows.bytes.as_bytes(), encoder))?;
                    rows.bytes.truncate(0);
                    lines.append(&std::mem::take(&mut rows.lossy));
                    Ok(())
                });
                if lines.count > 0 {
                    let lost = lossy(&job.template, "a character").in_file(&table.label);
                    report.diagnostics.push(Diagnostic { lines, ..lost });
                }
                report
            };
            let mut rows = 0;
            if !outputs.are_only_listed() {
                (report, rows) = tables.convert(convert);
            }
            if let Some(own) = own.filter(|_| !report.failed()) {
                let output = outputs.commit(own.end(encoder)?, rows, &mut report.diagnostics)?;
                report.outputs.push(output);
            }
            Ok(())
        })();
        report.diagnostics.extend(written.err().map(|error| *error));
        report
    }

    fn finish(self: Box<Self>, report: &mut TemplateReport, outputs: &mut Outputs<'_>) -> Fallible<()> {
        if let Some(combined) = self.combined {
            let (file, rows) = (combined.end(&self.encoder)?, report.counts().rows);
            report.combined.push(outputs.commit(file, rows, &mut report.diagnostics)?);
        }
        Ok(())
    }
}
