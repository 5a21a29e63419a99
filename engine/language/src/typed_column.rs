//! Reading a column that `columns` gives a type.

use bxp_values::date::{Format, Order};
use bxp_values::number;
use jiff::civil::Time;

use crate::functions::{date_value, read_date, read_money};
use crate::{ColumnType, Evaluated, Node, Scope, Value, column};

/// An empty cell is `''` under every type. `order` is the file's, which wins over that of the formats.
pub fn typed_column(index: usize, kind: ColumnType, formats: &[Format], order: Option<Order>) -> Node {
    match kind {
        ColumnType::Text => column::column(index),
        ColumnType::Money => Node::new((), move |(), scope| match column::usual_number(index, scope) {
            Some(number) => Ok(number.into()),
            None => read_money(scope.record.field(index, scope.arena), scope.decimal_mark, scope),
        }),
        ColumnType::Number => Node::new((), move |(), scope| {
            if let Some(number) = column::usual_number(index, scope) {
                return Ok(number.into());
            }
            match column::value(index, scope) {
                cell if cell.is_blank() || cell.as_text().is_some_and(number::is_nan) => Ok(Value::EMPTY),
                cell => scope.number(cell).map(Value::Number),
            }
        }),
        ColumnType::Date => {
            let agrees = |format: &&Format| format.order().zip(order).is_none_or(|(own, told)| own == told);
            let agreeing: Vec<_> = formats.iter().filter(agrees).cloned().collect();
            let order = order.or(formats.first().and_then(Format::order));
            Node::new(agreeing, move |formats, scope| {
                date(scope.record.field(index, scope.arena), formats, order, scope)
            })
        }
    }
}

/// It shows a time if the cell does.
fn date<'a>(
    cell: &str,
    formats: &[Format],
    order: Option<Order>,
    scope: &Scope<'a>,
) -> Evaluated<'a, Value<'a>> {
    let at = match formats.iter().find_map(|format| format.parse_whole(cell)) {
        Some(stated) => Some(stated.datetime),
        None => read_date(cell, order, scope)?,
    };
    at.map_or(Ok(Value::EMPTY), |at| {
        date_value(at.into(), at.time() != Time::MIN || cell.contains(':'), scope)
    })
}
