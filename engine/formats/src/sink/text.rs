//! Rows as the bytes of a CSV or JSON file.

use bumpalo::Bump;
use bxp_values::Value;
use bxp_values::diagnostic::Lines;
use encoding_rs::{EncoderResult, Encoding, UTF_8};

use super::{Buffer, ChunkRows, CsvWriter, json};
use crate::{FileType, OutputFormat};

pub struct TextEncoder {
    syntax: Syntax,
    encoding: &'static Encoding,
    opening: Vec<u8>,
    /// The encoding lacks a character of a header.
    pub header_is_lossy: bool,
}

enum Syntax {
    Csv(CsvWriter),
    /// What comes before each value.
    Json(Vec<Vec<u8>>),
}

#[derive(Default)]
pub struct TextRows {
    pub bytes: Buffer,
    /// The input lines with a character that the output encoding lacks.
    pub lossy: Lines,
    scratch: Vec<u8>,
}

const JSON_SEPARATOR: &[u8] = b",\n";

impl TextEncoder {
    pub fn new<'a>(format: &OutputFormat, headers: impl IntoIterator<Item = &'a str>) -> Self {
        if format.file_type == FileType::Json {
            let keys = headers.into_iter().enumerate().map(|(index, header)| {
                let mut key = Buffer::default();
                key.extend(if index == 0 { b",\n{" } else { b"," });
                json::write_string(&mut key, header);
                [key.as_bytes(), b":"].concat()
            });
            let syntax = Syntax::Json(keys.collect());
            return Self { syntax, encoding: UTF_8, opening: b"[\n".to_vec(), header_is_lossy: false };
        }
        let (writer, mut header) = (CsvWriter::new(format), TextRows::default());
        writer.line(&mut header.bytes, headers);
        let header_is_lossy = !header.transcode(0, format.encoding);
        let opening = header.bytes.as_bytes().to_vec();
        Self { syntax: Syntax::Csv(writer), encoding: format.encoding, opening, header_is_lossy }
    }

    pub fn opening(&self) -> &[u8] {
        &self.opening
    }

    /// The bytes of a file's first rows, which have no row before them to be separated from.
    pub fn as_first<'a>(&self, rows: &'a [u8]) -> &'a [u8] {
        match self.syntax {
            Syntax::Json(_) => rows.strip_prefix(JSON_SEPARATOR).unwrap_or(rows),
            Syntax::Csv(_) => rows,
        }
    }

    pub fn closing(&self) -> &[u8] {
        match self.syntax {
            Syntax::Json(_) => b"\n]\n",
            Syntax::Csv(_) => b"",
        }
    }

    /// `line` gives that of the record at a place. It fails with the line whose row makes the bytes more than `limit`.
    pub fn write_rows<'a>(
        &self,
        out: &mut TextRows,
        rows: &ChunkRows<'a>,
        arena: &'a Bump,
        line: &dyn Fn(usize) -> u64,
        limit: usize,
    ) -> Result<(), u64> {
        let tiers: Vec<_> = match &self.syntax {
            Syntax::Csv(writer) => rows.tiers.iter().map(|tier| writer.prepare(*tier, arena)).collect(),
            Syntax::Json(_) => Vec::new(),
        };
        for &row in &rows.order {
            let start = out.bytes.len();
            match &self.syntax {
                Syntax::Csv(writer) => writer.row(&mut out.bytes, tiers[row.tier], row.place, arena),
                Syntax::Json(keys) => write_object(&mut out.bytes, keys, rows.values(row), arena),
            }
            if self.encoding != UTF_8 && !out.transcode(start, self.encoding) {
                out.lossy.push(line(row.place));
            }
            if out.bytes.len() > limit {
                return Err(line(row.place));
            }
        }
        Ok(())
    }

    /// A CSV line of one cell. It writes nothing for JSON.
    pub fn write_cell<'a>(&self, out: &mut TextRows, cell: Value<'a>, arena: &'a Bump) {
        if let Syntax::Csv(writer) = &self.syntax {
            let start = out.bytes.len();
            writer.lone_cell(&mut out.bytes, &cell, arena);
            out.transcode(start, self.encoding);
        }
    }
}

#[inline(never)]
fn write_object<'a>(
    out: &mut Buffer,
    keys: &[Vec<u8>],
    cells: impl Iterator<Item = &'a Value<'a>>,
    arena: &'a Bump,
) {
    for (cell, key) in cells.zip(keys) {
        out.extend(key);
        json::write_string(out, cell.to_final_text(arena));
    }
    out.push(b'}');
}

impl TextRows {
    /// Encodes the UTF-8 from `start` on. False if a character had to become `?`.
    fn transcode(&mut self, start: usize, encoding: &'static Encoding) -> bool {
        let written = &self.bytes.as_bytes()[start..];
        if encoding == UTF_8 || written.is_ascii() {
            return true;
        }
        written.clone_into(&mut self.scratch);
        self.bytes.truncate(start);
        let mut rest =
            simdutf8::basic::from_utf8(&self.scratch).expect("cells are text, and what joins them is ASCII");
        let (mut encoder, mut is_faithful) = (encoding.new_encoder(), true);
        loop {
            let room = self.bytes.room(rest.len().min(1 << 16) * 2 + 16);
            let (result, read, written) = encoder.encode_from_utf8_without_replacement(rest, room, true);
            self.bytes.advance(written);
            rest = &rest[read..];
            match result {
                EncoderResult::InputEmpty => return is_faithful,
                EncoderResult::OutputFull => {}
                EncoderResult::Unmappable(_) => {
                    self.bytes.push(b'?');
                    is_faithful = false;
                }
            }
        }
    }
}
