//! What the rows of a record are handed to.

use crate::expression::{Output, Scope};
use crate::sink::{TextEncoder, TextRows};

/// Turns evaluated rows into what is handed on. Workers call it side by side.
pub trait Encoder: Sync {
    /// What one batch's rows become. Whoever takes them must leave it empty.
    type Rows: Default + Send;
    /// Whether text that looks like a number loses its trailing zeros.
    const TIDIES: bool = true;

    /// The memory that the rows take, where that can be out of all proportion to their input.
    fn size(_rows: &Self::Rows) -> usize {
        0
    }

    /// `cells` evaluates the output columns as it is read, and must be read to its end.
    /// `None` is a failure, which is reported already.
    fn row<'a>(
        &self,
        rows: &mut Self::Rows,
        cells: impl Iterator<Item = Option<Output<'a>>>,
        scope: &Scope<'a>,
    );

    /// How many of these rows it has refused, which are then not written.
    fn refused(&self, _rows: &Self::Rows) -> u64 {
        0
    }

    /// How many warnings it has itself raised about these rows.
    fn warnings(&self, _rows: &Self::Rows) -> u64 {
        0
    }
}

impl Encoder for TextEncoder {
    type Rows = TextRows;

    #[inline]
    fn size(rows: &TextRows) -> usize {
        rows.bytes.len()
    }

    #[inline(always)]
    fn row<'a>(
        &self,
        rows: &mut TextRows,
        cells: impl Iterator<Item = Option<Output<'a>>>,
        scope: &Scope<'a>,
    ) {
        self.write_row(rows, cells, scope.arena, scope.record.line);
    }
}
