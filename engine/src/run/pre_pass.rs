//! Builds a file's lookup tables, from all of its records.

use std::sync::Arc;

use bumpalo::Bump;

use super::Control;
use super::tally::{Consequence, Tally, Topic};
use crate::config::{Formula, Formulas, Keep, PrePass};
use crate::diagnostic::{Code, Diagnostic, Fallible, quoted};
use crate::expression::{Binder, ErrorKind, Node, Outcome, Scope, Scopes, Value};
use crate::frame::{Batch, Columns, Frame, Pace, PerSection, Record};
use crate::table::{Clash, Pending, Table};

struct BoundBlock<'t> {
    block: &'t PrePass,
    when: Node,
    key: Node,
    values: Vec<Node>,
}

fn bind<'t>(frame: &'t Frame, columns: &Columns) -> (Vec<BoundBlock<'t>>, Scopes) {
    let no_variables = Formulas::new();
    let mut binder = Binder::new(&frame.environment, columns, &no_variables);
    let blocks = frame.template.pre_passes.iter().map(|block| BoundBlock {
        block,
        when: binder.formula(&block.when),
        key: binder.formula(&block.key),
        values: block.fields.iter().map(|field| binder.formula(&field.formula)).collect(),
    });
    (blocks.collect(), binder.finish())
}

impl BoundBlock<'_> {
    #[inline]
    fn gather<'a>(
        &'a self,
        scope: &Scope<'a>,
        table: &Table,
        pending: &mut Pending,
        tally: &mut Tally,
    ) -> Option<()> {
        let line = scope.record.line;
        let text = |node: &'a Node| node.final_text(scope);
        reported(self.when.next_truth(scope, &mut None), &self.block.when, line, tally)
            .filter(|holds| *holds)?;
        let key = reported(text(&self.key), &self.block.key, line, tally).filter(|key| !key.is_empty())?;
        let values = self.values.iter().zip(&self.block.fields).map(|(node, field)| {
            let value = match field.keep {
                Keep::Sum => node.operand(scope).map(Value::Number),
                Keep::First | Keep::Last => match scope.isolate(|| text(node)) {
                    (Ok(""), Some(blank)) if blank.kind == ErrorKind::InvalidDate => {
                        tally.failure(&field.formula, blank, Consequence::EmptyCell, line);
                        Ok(Value::EMPTY)
                    }
                    (text, _) => text.map(Value::Text),
                },
            };
            reported(value, &field.formula, line, tally)
        });
        table.prepare(pending, key, line, values);
        Some(())
    }
}

#[inline]
fn reported<T>(outcome: Outcome<'_, T>, formula: &Formula, line: u64, tally: &mut Tally) -> Option<T> {
    outcome.inspect_err(|failure| tally.failure(formula, failure, Consequence::NotStored, line)).ok()
}

#[derive(Default)]
struct Gathered {
    pending: Vec<Pending>,
    tally: Tally,
    bytes: usize,
}

pub fn build(frame: &Frame, pace: &Pace, control: &Control, tally: &mut Tally) -> Fallible<Vec<Arc<Table>>> {
    let blocks = &frame.template.pre_passes;
    let fields =
        |block: &PrePass| block.fields.iter().map(|field| (field.name.clone(), field.keep)).collect();
    let blank_tables: Vec<_> =
        blocks.iter().map(|block| Table::new(block.name.clone(), fields(block))).collect();
    let mut tables = blank_tables.clone();
    let worker = || {
        let (mut bound, mut arena, blank_tables) = (PerSection::default(), Bump::new(), &blank_tables);
        move |batch: &Batch<'_>, gathered: &mut Gathered| {
            gathered.pending.resize_with(blocks.len(), Pending::default);
            gathered.bytes = batch.bytes();
            for (columns, records) in batch.sections() {
                let (blocks, scopes) = bound.get(columns, |columns| bind(frame, columns));
                for index in records {
                    arena.reset();
                    let mut record: Record<'_> = batch.record(index);
                    record.number = 0;
                    gathered.tally.start_record();
                    let scope = scopes.scope(record, &arena);
                    for ((block, table), pending) in
                        blocks.iter().zip(blank_tables).zip(&mut gathered.pending)
                    {
                        block.gather(&scope, table, pending, &mut gathered.tally);
                    }
                }
            }
            Ok(())
        }
    };
    frame.sweep(pace, worker, |gathered: &mut Gathered| {
        tally.append(&mut gathered.tally);
        control.advance(gathered.bytes, 0, 0);
        for (index, (table, pending)) in tables.iter_mut().zip(&mut gathered.pending).enumerate() {
            table.add(pending, |clash, key, line| {
                tally.note(Topic::Clash(index, clash), line, || {
                    describe(clash, key).at_path(&blocks[index].key.path)
                });
            });
        }
        Ok(())
    })?;
    Ok(tables.into_iter().map(Arc::new).collect())
}

fn describe(clash: Clash, key: &str) -> Diagnostic {
    let key = quoted(key);
    match clash {
        Clash::Replaced => Diagnostic::note(
            Code::PrePassRepeatedKey,
            format!("the pre-pass key {key} comes again with other values; the last are used"),
        )
        .with_hint("add them up with `sums`, or make the key unique"),
        Clash::SumOverflow => Diagnostic::error(
            Code::Expr(ErrorKind::NumberOverflow),
            format!("the pre-pass sum for {key} is too large for a number"),
        ),
        Clash::TableFull => Diagnostic::error(Code::PrePassTooLarge, "the pre-pass stores more than 16 GiB")
            .with_hint("narrow its `when`, or split the file"),
    }
}
