//! Reading `[Column]`.

use super::{Node, Scope, Value};
use crate::number::{self, DecimalMark};

pub fn column(index: usize, mark: DecimalMark) -> Node {
    let mut node = if mark == DecimalMark::POINT {
        Node::new(
            (),
            #[inline(always)]
            move |(), scope| Ok(Value::Text(scope.record.field(index, scope.arena))),
        )
    } else {
        Node::new(
            (),
            #[inline(always)]
            move |(), scope| {
                const MINUS_SIGN_LEAD: u8 = "\u{2212}".as_bytes()[0];
                let cell = scope.record.field(index, scope.arena);
                let may_be_number =
                    matches!(cell.as_bytes().first(), Some(&(b'0'..=b'9' | b'-' | MINUS_SIGN_LEAD)));
                Ok(Value::Text(match scope.rewritten.get() {
                    _ if !may_be_number => cell,
                    Some((last, rewritten)) if last == index => rewritten,
                    _ => with_point(index, cell, scope),
                }))
            },
        )
    };
    node.column = Some(index);
    node
}

/// Rewrites a cell such as `1.234,50` as `1234.50`. Any other text stays.
#[inline(never)]
fn with_point<'a>(index: usize, cell: &'a str, scope: &Scope<'a>) -> &'a str {
    const USUAL: usize = 24;
    let mark = scope.decimal_mark;
    // Spaces alone make no number: the cell may be a phone number.
    match cell.bytes().rev().enumerate().find(|(_, byte)| !byte.is_ascii_digit()) {
        Some((3, b'.')) => {}
        Some((_, byte)) if byte == mark.0 => {}
        _ => return cell,
    }
    let buffer = if cell.len() <= USUAL {
        scope.arena.alloc([0; USUAL])
    } else {
        scope.arena.alloc_slice_fill_copy(cell.len(), 0)
    };
    let Some(rewritten) = number::regroup(cell, mark, buffer) else { return cell };
    scope.rewritten.set(Some((index, rewritten)));
    rewritten
}
