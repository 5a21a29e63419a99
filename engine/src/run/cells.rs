//! Rows as texts, for showing them.

use super::encoder::{Encoder, Objections};
use crate::config::{FileType, OutputFormat, Quoting, Template};
use crate::diagnostic::Fallible;
use crate::expression::{Chunk, Value};
use crate::sink::{ChunkRows, TextEncoder, TextRows};

/// Keeps each row's cells. The default keeps them as they were evaluated.
#[derive(Default)]
pub struct Cells(Option<CsvFile>);

/// Puts a cell through the output's own writer, and reads it back.
struct CsvFile {
    writer: TextEncoder,
    format: OutputFormat,
}

impl Cells {
    /// As a program that reads the template's output finds them: with its decimal mark and formula guard, and
    /// without the characters that its encoding lacks. A target's rows are activities, which are written later.
    pub fn as_written_by(template: &Template) -> Self {
        let format = &template.output;
        let is_csv = template.target.is_none() && format.file_type == FileType::Csv;
        Self(is_csv.then(|| CsvFile { writer: TextEncoder::new(format, []), format: format.clone() }))
    }

    pub fn header(&self, name: &str) -> String {
        let Some(file) = &self.0 else { return name.to_owned() };
        file.read_back(TextEncoder::new(&file.format, [name]).opening(), name)
    }
}

impl CsvFile {
    /// `line` is the cell `text`, written alone.
    fn read_back(&self, line: &[u8], text: &str) -> String {
        let (written, _) = self.format.encoding.decode_without_bom_handling(line);
        let written = written.strip_suffix('\n').unwrap_or(&written);
        let quote = if self.format.quoting == Quoting::Single { "'" } else { "\"" };
        match written.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)) {
            Some(inner) if written != text => inner.replace(&quote.repeat(2), quote),
            _ => written.to_owned(),
        }
    }
}

impl Encoder for Cells {
    /// Each with its record's number.
    type Rows = Vec<(u64, Vec<String>)>;

    fn encode<'a>(
        &self,
        rows: &ChunkRows<'a>,
        chunk: &Chunk<'a>,
        out: &mut Self::Rows,
    ) -> Fallible<Objections> {
        let mut line = TextRows::default();
        let mut shown = |cell: &'a Value<'a>| {
            let text = cell.to_final_text(chunk.arena);
            let Some(file) = &self.0 else { return text.to_owned() };
            line.bytes.truncate(0);
            file.writer.write_cell(&mut line, *cell, chunk.arena);
            file.read_back(line.bytes.as_bytes(), text)
        };
        out.extend(
            rows.order
                .iter()
                .map(|row| (chunk.records.number(row.place), rows.values(*row).map(&mut shown).collect())),
        );
        Ok(Objections::default())
    }
}
