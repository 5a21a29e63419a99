//! Takes a file's decimal mark from its numbers, for files that were saved under another locale.

use bumpalo::Bump;
use indexmap::IndexSet;

use super::{Batch, Frame, Pace};
use crate::diagnostic::{Code, Diagnostic, Fallible, Remedy, quoted};
use crate::expression::ColumnType;
use crate::number::{self, DecimalMark};

/// The first cell of each kind, with its line.
#[derive(Default)]
struct MarkEvidence {
    point: Option<(String, u64)>,
    comma: Option<(String, u64)>,
    /// Such as `1,234`, which is a number under either mark.
    ambiguous: Option<(String, u64)>,
}

impl MarkEvidence {
    fn add(&mut self, cell: &str, line: u64) {
        if memchr::memchr2(b'.', b',', cell.as_bytes()).is_none() {
            return;
        }
        let kind = match number::money::proven_mark(cell) {
            Some(DecimalMark::POINT) => &mut self.point,
            Some(_) => &mut self.comma,
            None if self.ambiguous.is_none() && is_ambiguous(cell) => &mut self.ambiguous,
            None => return,
        };
        kind.get_or_insert_with(|| (cell.to_owned(), line));
    }

    fn append(&mut self, later: Self) {
        self.point = self.point.take().or(later.point);
        self.comma = self.comma.take().or(later.comma);
        self.ambiguous = self.ambiguous.take().or(later.ambiguous);
    }

    fn mark(&self) -> Option<DecimalMark> {
        match (&self.point, &self.comma) {
            (Some(_), None) => Some(DecimalMark::POINT),
            (None, Some(_)) => Some(DecimalMark::COMMA),
            _ => None,
        }
    }
}

fn is_ambiguous(cell: &str) -> bool {
    let digits = cell.trim_matches(|character: char| !character.is_ascii_digit());
    cell.len() - digits.len() <= 6
        && [DecimalMark::POINT, DecimalMark::COMMA]
            .into_iter()
            .all(|mark| number::ungrouped(digits, mark).is_some())
}

impl Frame {
    /// In the columns that the template reads, and in the others.
    fn evidence(&self, pace: &Pace) -> Fallible<[MarkEvidence; 2]> {
        let reads_any = self.reads_by_position;
        let examine = |batch: &Batch<'_>, evidence: &mut [MarkEvidence; 2]| {
            let arena = Bump::new();
            for (columns, records) in batch.sections() {
                let unread: Vec<_> =
                    (0..columns.headers.len()).map(|index| !reads_any && !columns.is_read(index)).collect();
                for record in records.map(|index| batch.record(index)) {
                    for (cell, unread) in
                        record.fields(&arena).zip(unread.iter().chain(std::iter::repeat(&!reads_any)))
                    {
                        evidence[usize::from(*unread)].add(cell, record.line);
                    }
                }
            }
            Ok(())
        };
        let mut all = <[MarkEvidence; 2]>::default();
        self.sweep(
            pace,
            || examine,
            |later: &mut [MarkEvidence; 2]| {
                all.iter_mut().zip(std::mem::take(later)).for_each(|(all, later)| all.append(later));
                Ok(())
            },
        )?;
        Ok(all)
    }

    /// Whether the template leaves the decimal mark to the file, by asking for amounts as people write them.
    pub(super) fn takes_evident_mark(&self) -> bool {
        let mut types = self.template.columns.values().map(|alias| alias.kind);
        self.template.target.is_some() || self.template.calls("MONEY") || types.any(ColumnType::is_numeric)
    }

    /// Whether each amount that shows its own mark is read by that one.
    fn reads_money(&self) -> bool {
        self.template.calls("MONEY") || self.template.columns.values().any(|it| it.kind == ColumnType::Money)
    }

    /// The mark that the first rows prove, if they agree.
    pub(super) fn evident_decimal_mark(&self, pace: &Pace) -> Fallible<Option<DecimalMark>> {
        Ok(self.evidence(&pace.first_rows())?[0].mark())
    }

    /// Warns if the template's mark reads thousands into a cell such as `40,125`, while the first rows prove
    /// the other mark.
    pub(super) fn doubt_decimal_mark(&self, pace: &Pace) -> Fallible<Option<Diagnostic>> {
        let mark = self.environment.decimal_mark;
        // Under a decimal comma, even the text of a cell has its number spelt with a point.
        let (other, names): (_, Vec<_>) = match mark {
            DecimalMark::POINT => (DecimalMark::COMMA, self.template.calculated_columns().collect()),
            _ => (DecimalMark::POINT, self.named.iter().map(String::as_str).collect()),
        };
        let columns: IndexSet<_> = names.into_iter().filter_map(|name| self.columns().index(name)).collect();
        if columns.is_empty() {
            return Ok(None);
        }
        let examine = |batch: &Batch<'_>, first: &mut Option<(String, u64)>| {
            let arena = Bump::new();
            let cells = (0..batch.len()).map(|index| batch.record(index)).flat_map(|record| {
                let arena = &arena;
                columns.iter().map(move |&column| (record.field(column, arena), record.line))
            });
            *first = cells
                .filter(|(cell, _)| cell.bytes().nth_back(3) == Some(other.0))
                .find(|(cell, _)| is_ambiguous(cell))
                .map(|(cell, line)| (cell.to_owned(), line));
            Ok(())
        };
        let mut first = None;
        self.sweep(
            &pace.first_rows(),
            || examine,
            |later| {
                first = first.take().or(later.take());
                Ok(())
            },
        )?;
        let Some((cell, line)) = first else { return Ok(None) };
        let proof = match self.evidence(&pace.first_rows())? {
            [MarkEvidence { point: None, comma: Some(proof), .. }, _] if other == DecimalMark::COMMA => proof,
            [MarkEvidence { point: Some(proof), comma: None, .. }, _] if other == DecimalMark::POINT => proof,
            _ => return Ok(None),
        };
        let (cell, proof, other) = (quoted(&cell), quoted(&proof.0), char::from(other.0));
        let message = format!("{cell} is read as thousands, but {proof} has '{other}' before its decimals");
        let warning = Diagnostic::warning(Code::InputOtherDecimalSeparator, message)
            .with_hint(format!("if the file's numbers all do, set csv_decimal_separator_in to \"{other}\""));
        Ok(Some(warning.at_path(self.template.path("csv_decimal_separator_in")).on_line(line)))
    }

    /// For a file whose delimiter is not the template's. `None` if the mark makes no difference.
    pub(super) fn certain_decimal_mark(&self, pace: &Pace) -> Fallible<Option<DecimalMark>> {
        let [read, unread] = self.evidence(pace)?;
        let (doubt, line) = match (&read.point, &read.comma, &read.ambiguous) {
            (Some(_), Some(_), None) if self.reads_money() => return Ok(None),
            (Some((point, _)), Some((comma, line)), _) => {
                (format!("it has both {} and {}", quoted(point), quoted(comma)), line)
            }
            (None, None, Some((cell, line))) => match unread.mark() {
                Some(mark) => return Ok(Some(mark)),
                None => (format!("{} could have decimals or thousands", quoted(cell)), line),
            },
            _ => return Ok(read.mark()),
        };
        let message = format!(
            "the file has another delimiter than the template, and its decimal separator is unclear: {doubt}"
        );
        Err(Diagnostic::error(Code::InputUnclearDecimalSeparator, message)
            .with_hint("set csv_delimiter_in and csv_decimal_separator_in to what the file uses")
            .with_remedy(Remedy::ExportAgain)
            .at_path(self.template.path("csv_decimal_separator_in"))
            .on_line(*line)
            .into())
    }
}
