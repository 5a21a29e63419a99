//! Reading `[Column]`.

use bxp_values::Records;
use bxp_values::number::{DecimalMark, Grouped, Narrow, NarrowCell, Numeral};

use crate::results::{Compute, Results};
use crate::{CHUNK, Chunk, Each, Evaluated, Failures, Node, Scope, Selection, Value};

pub fn column(index: usize, mark: DecimalMark) -> Node {
    let mut node = Node::of(TextCell { index, mark });
    (node.column, node.field) = (Some(index), Some(index));
    node
}

/// The cell as the file has it, whatever its type and the decimal mark.
pub fn as_written(index: usize) -> Node {
    let mut node = column(index, DecimalMark::POINT);
    node.column = None;
    node
}

struct TextCell {
    index: usize,
    mark: DecimalMark,
}

#[inline(always)]
pub fn value(cell: &str, mark: DecimalMark) -> Value<'_> {
    Numeral::new(cell, mark).map_or(Value::Text(cell), Value::Numeral)
}

impl Compute for TextCell {
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let (&Self { index, mark }, records) = (self, chunk.records);
        let plain = |place| records.plain_field(place, index as u32);
        let left = match mark {
            DecimalMark::POINT => out.put_easy(
                wanted,
                #[inline(always)]
                |place| plain(place).map(Value::Text),
            ),
            _ => wanted,
        };
        out.put_each(
            chunk,
            left,
            #[inline(always)]
            |scope| Ok(value(plain(scope.place).unwrap_or_else(|| scope.field(index)), mark)),
        )
    }
}

/// For what needs only a cell's number: that number if it has one, and else its [`value`].
pub fn for_arithmetic(index: usize) -> Node {
    numeric(
        index,
        #[inline(always)]
        |cell, scope| {
            let value = value(cell, scope.decimal_mark);
            Ok(if cell.is_empty() {
                value
            } else {
                value.to_number(scope.decimal_mark).map_or(value, Value::Number)
            })
        },
    )
}

/// The cell's number if that is written in the commonest way, and else what `unusual` makes of its text.
pub fn numeric(
    index: usize,
    unusual: impl for<'a> Fn(&'a str, Scope<'a>) -> Evaluated<'a, Value<'a>> + 'static,
) -> Node {
    Node::of(NumericCell { index, unusual })
}

struct NumericCell<F> {
    index: usize,
    unusual: F,
}

impl<F> Compute for NumericCell<F>
where
    F: for<'a> Fn(&'a str, Scope<'a>) -> Evaluated<'a, Value<'a>> + 'static,
{
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let (index, records, text) = (self.index as u32, chunk.records, chunk.records.text.as_bytes());
        let left = match chunk.decimal_mark {
            DecimalMark::POINT => {
                let mut numbers = [Narrow::default(); CHUNK];
                read_narrow(records, index, wanted, &mut numbers);
                out.put_easy(wanted, |place| numbers[place].get().map(Value::Number))
            }
            DecimalMark::COMMA => out.put_easy(
                wanted,
                #[inline(always)]
                |place| {
                    let cell = records.cell(place, index)?;
                    let around = text.get(cell.start.wrapping_sub(Grouped::MARGIN)..)?.first_chunk()?;
                    Some(Grouped::read(around, cell.len(), DecimalMark::COMMA)?.value().into())
                },
            ),
            _ => wanted,
        };
        out.put_each(
            chunk,
            left,
            #[inline(always)]
            |scope| {
                (self.unusual)(
                    records.plain_field(scope.place, index).unwrap_or_else(|| scope.field(self.index)),
                    scope,
                )
            },
        )
    }
}

#[inline(never)]
fn read_narrow(records: Records<'_>, index: u32, wanted: Selection, numbers: &mut Each<Narrow>) {
    let mut cells = [NarrowCell::NONE; CHUNK];
    for place in wanted {
        if let Some(cell) =
            records.cell(place, index).and_then(|cell| NarrowCell::new(records.text.as_bytes(), cell))
        {
            cells[place] = cell;
        }
    }
    wanted.map(
        numbers,
        #[inline(always)]
        |place| cells[place].read(),
    );
}
