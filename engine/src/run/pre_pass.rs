//! Builds a file's lookup tables and forms its groups, from all of its records.

use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;

use super::Control;
use super::tally::{Consequence, Tally, Topic};
use crate::config::{Formula, GROUP_FIELDS, Group, Keep, PrePass, Template};
use crate::diagnostic::{Code, Diagnostic, Fallible, quoted};
use crate::expression::catalog::ParamKind;
use crate::expression::{Binder, ErrorKind, Evaluated, Node, Scope, Value};
use crate::frame::{Batch, Columns, Frame, Pace, PerSection, Record};
use crate::table::{Candidate, Clash, Members, Pending, Position, Table};

/// A pre-pass, or a group with its own.
#[derive(Clone, Copy)]
pub struct Block<'t> {
    table: &'t PrePass,
    group: Option<&'t Group>,
}

/// The blocks of each pass over a file. A group that reads another waits for the pass after that one's.
pub fn passes(template: &Template) -> Vec<Vec<Block<'_>>> {
    let pre_passes = template.pre_passes.iter().map(|table| Block { table, group: None }).collect();
    let mut passes: Vec<Vec<Block<'_>>> = vec![pre_passes, Vec::new()];
    for group in &template.groups {
        let latest = passes.len() - 1;
        let calls = group.forming().flat_map(|formula| template.table_calls(formula));
        let mut named = calls.filter_map(|(_, call)| call.argument_for(ParamKind::TableName));
        let waits = named.any(|name| {
            name.literal().is_none_or(|name| passes[latest].iter().any(|block| block.table.name == name))
        });
        let block = Block { table: &group.block, group: Some(group) };
        if waits { passes.push(vec![block]) } else { passes[latest].push(block) }
    }
    passes.retain(|blocks| !blocks.is_empty());
    passes
}

impl Block<'_> {
    fn empty_table(self) -> Table {
        let newest_first = self.group.is_some_and(|group| group.newest_first);
        let own = self.table.fields.iter().map(|field| (field.name.as_str(), field.keep));
        let fields = own.chain(self.group.iter().flat_map(|_| GROUP_FIELDS)).map(|(name, keep)| {
            let keep = match keep {
                Keep::First if newest_first => Keep::LastFilled,
                Keep::LastFilled if newest_first => Keep::First,
                keep => keep,
            };
            (name.to_owned(), keep)
        });
        let mut table = Table::new(self.table.name.clone(), fields.collect());
        table.members =
            self.group.map(|group| Members::new(group.previous.keys().cloned().collect(), newest_first));
        table
    }
}

type Bound<'t> = (Node, &'t Formula);

struct BoundBlock<'t> {
    block: Block<'t>,
    when: Node,
    key: Node,
    values: Vec<Node>,
    lead: Option<Bound<'t>>,
    previous: Vec<Bound<'t>>,
}

impl<'t> BoundBlock<'t> {
    fn new(block: Block<'t>, binder: &mut Binder<'_>) -> Self {
        let mut bind = |formula: &'t Formula| (binder.formula(formula), formula);
        Self {
            block,
            when: bind(&block.table.when).0,
            key: bind(&block.table.key).0,
            values: block.table.fields.iter().map(|field| bind(&field.formula).0).collect(),
            lead: block.group.and_then(|group| group.lead.as_ref()).map(&mut bind),
            previous: block.group.iter().flat_map(|group| group.previous.values()).map(bind).collect(),
        }
    }

    #[inline]
    fn gather<'a>(
        &'a self,
        scope: &Scope<'a>,
        table: &Table,
        found: &mut Found,
        tally: &mut Tally,
    ) -> Option<()> {
        let (Record { number, line, .. }, block) = (scope.record, self.block.table);
        reported(self.when.truth(scope), &block.when, line, tally).filter(|holds| *holds)?;
        let key =
            reported(self.key.final_text(scope), &block.key, line, tally).filter(|key| !key.is_empty())?;
        let mut group_fields = [None; GROUP_FIELDS.len()];
        if self.block.group.is_some() {
            let may_lead = (self.lead.as_ref()).is_none_or(|(lead, formula)| {
                reported(lead.truth(scope), formula, line, tally) == Some(true)
            });
            let handed = self.previous.iter().map(|(node, it)| self.kept(node, it, scope, tally).into());
            let (position, handed) = (Position { number, line }, handed.collect());
            let start = found.keys.len();
            found.keys.push_str(key);
            found.members.push((start..found.keys.len(), Candidate { position, may_lead, handed }));
            group_fields = [Some(Value::from(1)), may_lead.then(|| Value::from(line as i64))];
        }
        let values = self.values.iter().zip(&block.fields).map(|(node, field)| match field.keep {
            Keep::Sum => reported(node.operand(scope).map(Value::Number), &field.formula, line, tally),
            _ => self.kept(node, &field.formula, scope, tally),
        });
        table.prepare(&mut found.entries, key, line, values.chain(group_fields));
        Some(())
    }

    /// A pre-pass keeps text. A group keeps a number as one.
    #[inline]
    fn kept<'a>(
        &self,
        node: &'a Node,
        formula: &Formula,
        scope: &Scope<'a>,
        tally: &mut Tally,
    ) -> Option<Value<'a>> {
        let evaluate = || match self.block.group {
            None => node.final_text(scope).map(Value::Text),
            Some(_) => node.value(scope).map(|value| match value {
                Value::Number(_) => value,
                Value::Bool(truth) => i64::from(truth).into(),
                other => Value::Text(other.to_final_text(scope.arena)),
            }),
        };
        let (value, blank) = scope.isolate(evaluate);
        if let (Ok(Value::Text("")), Some(blank)) = (value, blank)
            && blank.kind == ErrorKind::InvalidDate
        {
            tally.failure(formula, blank, Consequence::EmptyCell, scope.record.line);
        }
        reported(value, formula, scope.record.line, tally)
    }
}

#[inline]
fn reported<T>(outcome: Evaluated<'_, T>, formula: &Formula, line: u64, tally: &mut Tally) -> Option<T> {
    outcome.inspect_err(|failure| tally.failure(formula, failure, Consequence::NotStored, line)).ok()
}

/// What a batch holds for one block.
#[derive(Default)]
struct Found {
    entries: Pending,
    /// Each with the place of its key in `keys`.
    members: Vec<(Range<usize>, Candidate)>,
    keys: String,
}

#[derive(Default)]
struct Gathered {
    found: Vec<Found>,
    tally: Tally,
    bytes: usize,
}

/// One pass. Its blocks can read the tables that the frame has so far.
pub fn build(
    frame: &Frame,
    blocks: &[Block<'_>],
    pace: &Pace,
    control: &Control,
    tally: &mut Tally,
) -> Fallible<Vec<Arc<Table>>> {
    let empty_tables: Vec<_> = blocks.iter().map(|block| block.empty_table()).collect();
    let mut tables = empty_tables.clone();
    let are_groups = blocks.iter().all(|block| block.group.is_some());
    let bind = |columns: &Columns| {
        let mut binder = Binder::new(&frame.environment, columns, &frame.template.variables);
        let bound: Vec<_> = blocks.iter().map(|block| BoundBlock::new(*block, &mut binder)).collect();
        (bound, binder.finish())
    };
    let worker = || {
        let (mut bound, mut arena, empty_tables) = (PerSection::default(), Bump::new(), &empty_tables);
        move |batch: &Batch<'_>, gathered: &mut Gathered| {
            gathered.found.resize_with(blocks.len(), Found::default);
            gathered.bytes = batch.bytes();
            for (columns, records) in batch.sections() {
                let (blocks, scopes) = bound.get(columns, bind);
                for index in records {
                    arena.reset();
                    let mut record: Record<'_> = batch.record(index);
                    if !are_groups {
                        record.number = 0;
                    }
                    gathered.tally.start_record();
                    let scope = scopes.scope(record, &arena);
                    for ((block, table), found) in blocks.iter().zip(empty_tables).zip(&mut gathered.found) {
                        block.gather(&scope, table, found, &mut gathered.tally);
                    }
                    gathered.tally.missing_columns(&scope, 1 + frame.environment.tables.len());
                }
            }
            Ok(())
        }
    };
    let earlier_tables = frame.environment.tables.len();
    frame.sweep(pace, worker, |gathered: &mut Gathered| {
        tally.append(&mut gathered.tally);
        control.advance(gathered.bytes, 0, 0);
        for (index, (table, found)) in tables.iter_mut().zip(&mut gathered.found).enumerate() {
            table.add(&mut found.entries, |clash, key, line| {
                tally.note(Topic::Clash(earlier_tables + index, clash), line, || {
                    describe(clash, key).at_path(&blocks[index].table.key.path)
                });
            });
            if let Some(members) = &mut table.members {
                found.members.drain(..).for_each(|(key, member)| members.add(&found.keys[key], member));
                found.keys.clear();
            }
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
