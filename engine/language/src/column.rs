//! Reading `[Column]`.

use bxp_values::number::{self, Decimal, DecimalMark, Grouped, Numeral};

use super::node::number_or_failure;
use super::{Node, Scope, Value};

pub fn column(index: usize) -> Node {
    let mut node = Node::new((), move |(), scope| Ok(value(index, scope)));
    (node.column, node.field) = (Some(index), Some(index));
    node
}

/// The cell as the file has it, whatever its type and the decimal mark.
pub fn as_written(index: usize) -> Node {
    let mut node = Node::new((), move |(), scope| Ok(scope.record.field(index, scope.arena).into()));
    node.field = Some(index);
    node
}

#[inline(always)]
pub fn value<'a>(index: usize, scope: &Scope<'a>) -> Value<'a> {
    let cell = scope.record.field(index, scope.arena);
    Numeral::new(cell, scope.decimal_mark).map_or(Value::Text(cell), Value::Numeral)
}

/// The text of [`value`].
#[inline(always)]
pub fn text<'a>(index: usize, scope: &Scope<'a>) -> &'a str {
    let cell = scope.record.field(index, scope.arena);
    match Numeral::new(cell, scope.decimal_mark) {
        Some(numeral) => {
            numeral.with_point(scope.record.around(cell.as_bytes(), Grouped::MARGIN), scope.arena)
        }
        None => cell,
    }
}

/// The number that [`value`] is read as. A failure is left in the scope.
#[inline(always)]
pub fn number(index: usize, scope: &Scope<'_>) -> Decimal {
    // Each is kept small, since a call that saves registers costs as much as reading the digits.
    #[inline(never)]
    fn under_point(index: usize, scope: &Scope<'_>) -> Decimal {
        plain_number(index, scope).unwrap_or_else(|| longer(index, scope))
    }
    #[inline(never)]
    fn longer(index: usize, scope: &Scope<'_>) -> Decimal {
        number::read_short(scope.record.bare_bytes(index)).unwrap_or_else(|| in_any_form(index, scope))
    }
    #[inline(never)]
    fn under_comma(index: usize, scope: &Scope<'_>) -> Decimal {
        grouped_number(index, scope).unwrap_or_else(|| in_any_form(index, scope))
    }
    #[inline(never)]
    fn in_any_form(index: usize, scope: &Scope<'_>) -> Decimal {
        number_or_failure(value(index, scope), scope)
    }
    if scope.decimal_mark == DecimalMark::POINT {
        return under_point(index, scope);
    }
    last_number(index, scope).unwrap_or_else(|| under_comma(index, scope))
}

/// The same, if the cell has a usual form.
#[inline(always)]
pub fn usual_number(index: usize, scope: &Scope<'_>) -> Option<Decimal> {
    if scope.decimal_mark == DecimalMark::POINT {
        return plain_number(index, scope);
    }
    match last_number(index, scope) {
        None => grouped_number(index, scope),
        known => known,
    }
}

#[inline(always)]
fn plain_number(index: usize, scope: &Scope<'_>) -> Option<Decimal> {
    let cell = scope.record.bare_bytes(index);
    number::read_shortest(scope.record.around(cell, 0)?, cell.len())
}

/// An amount is often read several times in a row: for its sign, its size and its worth.
#[inline(always)]
fn last_number(index: usize, scope: &Scope<'_>) -> Option<Decimal> {
    let (last, number) = &scope.last_number;
    (last.get() == index).then(|| number.get())
}

#[inline(always)]
fn grouped_number(index: usize, scope: &Scope<'_>) -> Option<Decimal> {
    let cell = scope.record.bare_bytes(index);
    let grouped = Grouped::read(scope.record.around(cell, Grouped::MARGIN)?, cell.len(), DecimalMark::COMMA);
    let number = grouped.filter(|_| scope.decimal_mark == DecimalMark::COMMA)?.value();
    scope.last_number.0.set(index);
    scope.last_number.1.set(number);
    Some(number)
}
