//! What the rows of a chunk's records are handed to.

use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expression::{Chunk, Selection};
use crate::limits;
use crate::number::Decimal;
use crate::sink::{ChunkRows, TextEncoder, TextRows};

/// What an encoder has against some of a chunk's rows.
#[derive(Default)]
pub struct Objections {
    /// The indexes of the rows that it has refused, in order. They are not written.
    pub refused: Vec<usize>,
    /// The records about which it has itself raised a warning.
    pub warned: Selection,
}

/// A record that is merged into another, with its own cash.
pub struct MergedRecord<'a> {
    pub number: u64,
    pub lead_number: u64,
    /// A currency or a coin.
    pub unit: &'a str,
    pub cash: Decimal,
}

/// Turns evaluated rows into what is handed on. Workers call it side by side.
pub trait Encoder: Sync {
    /// What one batch's rows become. Whoever takes them must leave it empty.
    type Rows: Default + Send;

    fn encode<'a>(
        &self,
        rows: &ChunkRows<'a>,
        chunk: &Chunk<'a>,
        out: &mut Self::Rows,
    ) -> Fallible<Objections>;

    /// Is told how many of the chunk's records were too damaged to be evaluated.
    fn note_left_out(&self, _count: u64, _out: &mut Self::Rows) {}

    /// Is told what the chunk's merged records change by themselves.
    fn note_merged<'a>(&self, _merged: impl Iterator<Item = MergedRecord<'a>>, _out: &mut Self::Rows) {}
}

impl Encoder for TextEncoder {
    type Rows = TextRows;

    fn encode<'a>(
        &self,
        rows: &ChunkRows<'a>,
        chunk: &Chunk<'a>,
        out: &mut TextRows,
    ) -> Fallible<Objections> {
        let line = |place| chunk.records.line(place);
        self.write_rows(out, rows, chunk.arena, &line, limits::BLOCK_OUTPUT_BYTES)
            .map_err(too_much_output)?;
        Ok(Objections::default())
    }
}

#[cold]
fn too_much_output(line: u64) -> Box<Diagnostic> {
    let message = format!(
        "a short stretch of input makes more than {} MiB of output",
        limits::BLOCK_OUTPUT_BYTES >> 20
    );
    Diagnostic::error(Code::OutputTooLarge, message)
        .with_hint("look for an expression that repeats text")
        .on_line(line)
        .into()
}
