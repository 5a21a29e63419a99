//! Reading a column that `columns` gives a type.

use bxp_values::date::{DateValue, Format, Order};
use bxp_values::number;
use jiff::civil::Time;

use crate::argument::AsText;
use crate::functions::{read_date, read_money, written_date};
use crate::memo::Memo;
use crate::{ColumnType, Environment, Evaluated, Node, Scope, Value, column};

/// An empty cell is `''` under every type. The file's order of dates wins over that of the formats.
pub fn typed_column(index: usize, kind: ColumnType, formats: &[Format], environment: &Environment) -> Node {
    let order = environment.date_order;
    match kind {
        ColumnType::Text => column::column(index, environment.decimal_mark),
        ColumnType::Money => column::numeric(
            index,
            #[inline(always)]
            |cell, scope| read_money(cell, scope.decimal_mark, scope),
        ),
        ColumnType::Number => column::numeric(
            index,
            #[inline(always)]
            |cell, scope| match column::value(cell, scope.decimal_mark) {
                cell if cell.is_blank() || cell.as_text().is_some_and(number::is_nan) => Ok(Value::EMPTY),
                cell => scope.number(cell).map(Value::Number),
            },
        ),
        ColumnType::Date => {
            let agrees = |format: &&Format| format.order().zip(order).is_none_or(|(own, told)| own == told);
            let agreeing: Vec<_> = formats.iter().filter(agrees).cloned().collect();
            let order = order.or(formats.first().and_then(Format::order));
            let memo = Memo::new(true);
            Node::new(
                AsText(column::as_written(index)),
                #[inline(always)]
                move |cell, scope| {
                    Ok(memo
                        .get(cell, || date(cell, &agreeing, order, scope))?
                        .map_or(Value::EMPTY, Value::Date))
                },
            )
        }
    }
}

/// It shows a time if the cell does.
#[inline(never)]
fn date<'a>(
    cell: &str,
    formats: &[Format],
    order: Option<Order>,
    scope: Scope<'a>,
) -> Evaluated<'a, Option<DateValue>> {
    let at = match formats.iter().find_map(|format| format.parse_whole(cell)) {
        Some(stated) => Some(stated.datetime),
        None => read_date(cell, order, scope)?,
    };
    at.map(|at| written_date(at, at.time() != Time::MIN || cell.contains(':'), scope)).transpose()
}
