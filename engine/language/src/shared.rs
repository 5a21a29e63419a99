//! What several expressions read and is computed once for each record: a `$variable` or a column.

use std::cell::RefCell;
use std::rc::Rc;

use bxp_values::diagnostic::Span;

use crate::results::{Compute, NO_VALUES, Results};
use crate::{Chunk, Each, Failure, Failures, Node, Selection, Value};

/// The results so far, on one chunk.
pub struct Remembered<'a> {
    known: Selection,
    values: &'a mut Each<Value<'a>>,
    failures: Failures<'a>,
    blanks: Failures<'a>,
}

/// One place that reads the definition.
pub struct Reader {
    pub definition: Rc<Node>,
    /// Where a chunk remembers the results.
    pub slot: usize,
    /// Where failures are to point, unless it is empty.
    pub span: Span,
}

impl Compute for Reader {
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let Self { definition, slot, span } = self;
        let relocate = |failure| (!span.is_empty()).then_some(Failure { span: *span, ..failure });
        // The only reader has nobody to remember for.
        if Rc::strong_count(definition) == 1 {
            let failures = definition.evaluate(chunk, wanted, out);
            return failures.amended(chunk.arena, relocate);
        }
        let remembered = remember(definition, *slot, chunk, wanted).borrow();
        chunk.pass_on(remembered.blanks.among(wanted));
        let failures = Failures::NONE.and(remembered.failures.among(wanted), chunk.arena);
        let own = out.put_all(chunk, wanted - failures.records, remembered.values);
        failures.amended(chunk.arena, relocate).and(own, chunk.arena)
    }
}

#[inline(never)]
fn remember<'a>(
    definition: &'a Node,
    slot: usize,
    chunk: &'a Chunk<'a>,
    wanted: Selection,
) -> &'a RefCell<Remembered<'a>> {
    let empty = || {
        RefCell::new(Remembered {
            known: Selection::NONE,
            values: chunk.arena.alloc_with(|| NO_VALUES),
            failures: Failures::NONE,
            blanks: Failures::NONE,
        })
    };
    let cell = chunk.shared[slot].get().unwrap_or_else(|| chunk.arena.alloc_with(empty));
    chunk.shared[slot].set(Some(cell));
    let Remembered { known, values, failures, blanks } = &mut *cell.borrow_mut();
    let (new_failures, new_blanks) = chunk.isolate(|| definition.evaluate(chunk, wanted - *known, *values));
    *known |= wanted;
    (*failures, *blanks) = (failures.and(new_failures, chunk.arena), blanks.and(new_blanks, chunk.arena));
    cell
}
