//! The cells of one tier of rows.

use crate::config::Template;
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::expression::{Binder, CHUNK, Chunk, Each, ErrorKind, NO_VALUES, Selection, Value};
use crate::number::DecimalMark;
use crate::run::DateRange;
use crate::run::row_variables::{Bound, RowVariable, Taken, Tier};
use crate::run::setbacks::{Setback, Setbacks};
use crate::run::tally::Consequence;
use crate::sink::{Column, RowTier};

pub const DATE: &str = "$date";

pub struct BoundTier<'t> {
    cells: Vec<RowVariable<'t>>,
    /// Under a date filter.
    date: Option<(RowVariable<'t>, &'t DateRange)>,
}

impl<'t> BoundTier<'t> {
    pub fn new(
        tier: &Tier<'t>,
        template: &'t Template,
        range: Option<&'t DateRange>,
        binder: &mut Binder<'_>,
    ) -> Self {
        Self {
            cells: template.output_schema.values().map(|name| tier.bind(name, template, binder)).collect(),
            date: range.map(|range| (tier.bind(DATE, template, binder), range)),
        }
    }

    /// For the wanted records that the date filter lets through.
    pub fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        taken: &[Taken],
        mut wanted: Selection,
        setbacks: &mut Setbacks<'a>,
    ) -> RowTier<'a> {
        if let Some((date, range)) = &self.date {
            date.each(taken, wanted, |date, records| {
                wanted -= records - within(range, date, chunk, records, setbacks)
            });
        }
        let columns = self.cells.iter().map(|cell| {
            let (values, mut failed) = (chunk.arena.alloc_with(|| NO_VALUES), Selection::NONE);
            cell.each(taken, wanted, |bound, records| {
                failed |= fill(values, bound, chunk, records, setbacks)
            });
            failed.into_iter().for_each(|place| values[place] = Value::EMPTY);
            // Its text is quicker to make here, with the file's text at hand, than in a writer.
            for place in if chunk.decimal_mark == DecimalMark::POINT { Selection::NONE } else { wanted } {
                if let numeral @ Value::Numeral(_) = values[place] {
                    values[place] = chunk.text(numeral).into();
                }
            }
            Column { values, failed }
        });
        RowTier { records: wanted, columns: chunk.arena.alloc_slice_fill_iter(columns) }
    }
}

/// Gives the records for which the cell fails.
fn fill<'a>(
    values: &mut Each<Value<'a>>,
    bound: &'a Bound<'_>,
    chunk: &'a Chunk<'a>,
    wanted: Selection,
    setbacks: &mut Setbacks<'a>,
) -> Selection {
    let (failures, blanks) = bound.evaluate(chunk, wanted, values);
    let mut failed = failures.records;
    bound.report(failures, Consequence::EmptyCell, setbacks);
    for (place, _) in blanks.iter().filter(|(_, blank)| blank.kind == ErrorKind::InvalidDate) {
        let text = values[place].to_text(chunk.arena);
        let is_empty = text.trim_ascii().is_empty();
        let consequence = if is_empty { Consequence::EmptyCell } else { Consequence::PartlyEmptyCell };
        bound.report(blanks.among(Selection::only(place)), consequence, setbacks);
        failed |= Selection::only_if(place, text.is_empty());
    }
    failed
}

/// The wanted records whose date is in the range. One that has no ISO date ends the conversion.
fn within<'a>(
    range: &DateRange,
    date: &'a Bound<'_>,
    chunk: &'a Chunk<'a>,
    wanted: Selection,
    setbacks: &mut Setbacks<'a>,
) -> Selection {
    let mut texts = [""; CHUNK];
    let (failures, blanks) = date.evaluate(chunk, wanted, &mut texts);
    wanted.filter(|place| {
        let holds = range.holds(texts[place]).filter(|_| !failures.records.contains(place));
        holds.unwrap_or_else(|| {
            let failure = blanks.get(place).or(failures.get(place));
            let cause =
                failure.map_or_else(|| format!("it is {}", quoted(texts[place])), |it| it.detail.to_owned());
            let fault = Diagnostic::error(
                Code::RowsDateNotIso,
                format!("the date filter needs $date to begin with YYYY-MM-DD, but {cause}"),
            )
            .with_hint("convert the date with DATE_CONVERT or PARSE_DATE, or skip such records by a rule")
            .at_path(date.formula.iter().flat_map(|formula| &formula.path))
            .on_line(chunk.records.line(place));
            setbacks.push(place, Setback::Fault(fault.into()));
            false
        })
    })
}
