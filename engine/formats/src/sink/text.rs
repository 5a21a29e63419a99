//! Rows as the bytes of a CSV or JSON file.

use bumpalo::Bump;
use bxp_values::Output;
use bxp_values::diagnostic::Lines;
use encoding_rs::{EncoderResult, Encoding, UTF_8};

use super::{Buffer, CsvWriter, json};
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

    /// `line` is that of the input, for the report of a character that the encoding lacks.
    #[inline(always)]
    pub fn write_row<'a>(
        &self,
        rows: &mut TextRows,
        cells: impl Iterator<Item = Option<Output<'a>>>,
        arena: &'a Bump,
        line: u64,
    ) {
        let out = &mut rows.bytes;
        let start = out.len();
        match &self.syntax {
            Syntax::Csv(writer) => writer.row(out, cells),
            Syntax::Json(keys) => {
                for (cell, key) in cells.zip(keys) {
                    out.extend(key);
                    let text = cell.map_or("", |cell| cell.to_text(arena));
                    json::write_string(out, text);
                }
                out.push(b'}');
            }
        }
        if self.encoding != UTF_8 && !rows.transcode(start, self.encoding) {
            rows.lossy.push(line);
        }
    }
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
