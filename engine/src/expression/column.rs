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
                Ok(Value::Text(if may_be_number { with_point(index, cell, scope) } else { cell }))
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
    if let Some(known) = rewritten(scope).find(|known| known.index == index) {
        return known.text;
    }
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
    let Some(text) = number::regroup(cell, mark, buffer) else { return cell };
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
