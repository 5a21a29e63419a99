//! Reading `[Column]`.

use bxp_values::number::{self, Decimal, DecimalMark, Grouped};

use super::node::number_or_failure;
use super::{Node, Scope, Value};

pub fn column(index: usize) -> Node {
    let mut node = Node::new((), move |(), scope| Ok(Value::Text(text(index, scope))));
    node.column = Some(index);
    node
}

#[inline(always)]
pub fn text<'a>(index: usize, scope: &Scope<'a>) -> &'a str {
    const MINUS_SIGN_LEAD: u8 = "\u{2212}".as_bytes()[0];
    let cell = scope.record.field(index, scope.arena);
    if scope.decimal_mark != DecimalMark::POINT
        && matches!(cell.as_bytes().first(), Some(&(b'0'..=b'9' | b'-' | MINUS_SIGN_LEAD)))
    {
        return with_point(index, cell, scope);
    }
    cell
}

/// The number that [`text`] is read as. A failure is left in the scope.
#[inline(always)]
pub fn number(index: usize, scope: &Scope<'_>) -> Decimal {
    // Each is kept small, since a call that saves registers costs as much as reading the digits.
    #[inline(never)]
    fn under_point(index: usize, scope: &Scope<'_>) -> Decimal {
        plain_number(index, scope).unwrap_or_else(|| longer(index, scope))
    }
    #[inline(never)]
    fn longer(index: usize, scope: &Scope<'_>) -> Decimal {
        number::read_short(scope.record.bare_bytes(index)).unwrap_or_else(|| by_text(index, scope))
    }
    #[inline(never)]
    fn under_comma(index: usize, scope: &Scope<'_>) -> Decimal {
        grouped_number(index, scope).unwrap_or_else(|| by_text(index, scope))
    }
    #[inline(never)]
    fn by_text(index: usize, scope: &Scope<'_>) -> Decimal {
        number_or_failure(text(index, scope).into(), scope)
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
    let number = grouped(scope.record.bare_bytes(index), scope)?.value();
    scope.last_number.0.set(index);
    scope.last_number.1.set(number);
    Some(number)
}

#[inline(always)]
fn grouped(cell: &[u8], scope: &Scope<'_>) -> Option<Grouped> {
    let around = scope.record.around(cell, Grouped::MARGIN)?;
    Grouped::read(around, cell.len()).filter(|_| scope.decimal_mark == DecimalMark::COMMA)
}

/// Rewrites a cell such as `1.234,50` as `1234.50`. Any other text stays.
#[inline(never)]
fn with_point<'a>(index: usize, cell: &'a str, scope: &Scope<'a>) -> &'a str {
    let mark = scope.decimal_mark;
    // Spaces alone make no number: the cell may be a phone number.
    match cell.bytes().rev().enumerate().find(|(_, byte)| !byte.is_ascii_digit()) {
        Some((3, b'.')) => {}
        Some((_, byte)) if byte == mark.0 => {}
        _ => return cell,
    }
    if let Some(known) = rewritten(scope).find(|known| known.index == index) {
        return known.text;
    }
    let text = match grouped(cell.as_bytes(), scope) {
        Some(number) => Some(number.plain(scope.arena)),
        None => number::regroup(cell, mark, scope.arena.alloc_slice_fill_copy(cell.len(), 0)),
    };
    let Some(text) = text else { return cell };
    scope.rewritten.set(Some(scope.arena.alloc(Rewritten { index, text, earlier: scope.rewritten.get() })));
    text
}

pub struct Rewritten<'a> {
    index: usize,
    text: &'a str,
    earlier: Option<&'a Self>,
}

/// The latest few, so that a very wide row takes no quadratic time.
fn rewritten<'a>(scope: &Scope<'a>) -> impl Iterator<Item = &'a Rewritten<'a>> {
    std::iter::successors(scope.rewritten.get(), |known| known.earlier).take(16)
}

/// Whether the text is a cell that has just had its decimal mark rewritten, or a part of one.
pub fn was_rewritten(text: &str, scope: &Scope<'_>) -> bool {
    rewritten(scope).any(|known| known.text.as_bytes().as_ptr_range().contains(&text.as_ptr()))
}
