//! Builds a file's lookup tables and forms its groups, from all of its records.

use std::sync::Arc;

use bumpalo::Bump;
use bxp_values::Records;

use super::Control;
use super::row_variables::Bound;
use super::setbacks::Setbacks;
use super::shape::Overflow;
use super::tally::{Consequence, Tally, Topic};
use crate::config::{Group, Keep, PrePass, Template};
use crate::diagnostic::{Code, Diagnostic, Fallible, quoted};
use crate::expression::{Binder, CHUNK, Chunk, Cuts, Each, ErrorKind, NO_VALUES, Selection, Value};
use crate::frame::{Batch, Columns, Frame, Pace, PerSection};
use crate::number::Decimal;
use crate::table::{self, Clash, Kept, Members, Pending, Position, Table, Timeline};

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
        let is_being_formed = |name| passes[latest].iter().any(|block| block.table.name == name);
        let waits = template.tables_read_by(group).any(is_being_formed);
        let block = Block { table: &group.block, group: Some(group) };
        if waits { passes.push(vec![block]) } else { passes[latest].push(block) }
    }
    passes.retain(|blocks| !blocks.is_empty());
    passes
}

impl Block<'_> {
    fn empty_table(self) -> Table {
        let newest_first = self.group.is_some_and(|group| group.newest_first);
        let fields = self.table.fields.iter().map(|field| {
            let keep = match field.keep {
                Keep::First if newest_first => Keep::LastFilled,
                Keep::LastFilled if newest_first => Keep::First,
                keep => keep,
            };
            (field.name.clone(), keep)
        });
        let mut table = Table::new(self.table.name.clone(), fields.collect());
        table.members =
            self.group.map(|group| Members::new(group.previous.keys().cloned().collect(), newest_first));
        table
    }

    fn timeline(self) -> Option<Timeline> {
        self.group.filter(|group| group.time.is_some()).map(|group| Timeline::new(group.within))
    }
}

struct BoundBlock<'t> {
    is_group: bool,
    when: Bound<'t>,
    key: Bound<'t>,
    lead: Option<Bound<'t>>,
    time: Option<Bound<'t>>,
    /// The fields and then those under `previous`, each with whether it is a sum.
    values: Vec<(Bound<'t>, bool)>,
}

/// What a chunk holds for one block.
struct Found<'a> {
    records: Selection,
    keys: Each<Value<'a>>,
    times: Option<&'a Each<Value<'a>>>,
    may_lead: Selection,
    values: Vec<&'a Each<Kept<'a>>>,
}

impl<'t> BoundBlock<'t> {
    fn new(Block { table, group }: Block<'t>, binder: &mut Binder<'_>) -> Self {
        let fields = table.fields.iter().map(|field| (&field.formula, field.keep == Keep::Sum));
        let previous = group.iter().flat_map(|group| group.previous.values()).map(|formula| (formula, false));
        Self {
            is_group: group.is_some(),
            when: Bound::formula(&table.when, binder),
            key: Bound::formula(&table.key, binder),
            lead: group.and_then(|group| group.lead.as_ref()).map(|lead| Bound::formula(lead, binder)),
            time: group
                .and_then(|group| group.time.as_ref())
                .map(|time| Bound { node: binder.formula(time).into_date(), formula: Some(time) }),
            values: fields
                .chain(previous)
                .map(|(formula, is_sum)| (Bound::formula(formula, binder), is_sum))
                .collect(),
        }
    }

    fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        sound: Selection,
        setbacks: &mut Setbacks<'a>,
    ) -> Found<'a> {
        let holding = |condition: &'a Bound<'t>, wanted, setbacks: &mut Setbacks<'a>| {
            let (holding, failures) = condition.node.holds(chunk, wanted);
            condition.report(failures, Consequence::NotStored, setbacks);
            holding
        };
        let filled = |bound: &'a Bound<'t>, wanted, values: &mut Each<Value<'a>>, setbacks: &mut _| {
            let (failures, _) = bound.evaluate(chunk, wanted, values);
            bound.report(failures, Consequence::NotStored, setbacks);
            (wanted - failures.records).filter(|place| !values[place].is_empty())
        };
        let mut keys = NO_VALUES;
        let mut records = filled(&self.key, holding(&self.when, sound, setbacks), &mut keys, setbacks);
        let times = self.time.as_ref().map(|time| {
            let times = chunk.arena.alloc_with(|| NO_VALUES);
            records = filled(time, records, times, setbacks);
            &*times
        });
        let may_lead = self.lead.as_ref().map_or(records, |lead| holding(lead, records, setbacks));
        let values = self.values.iter().map(|(value, is_sum)| {
            let kept = chunk.arena.alloc_with(|| [Kept::Absent; CHUNK]);
            if *is_sum {
                addends(value, chunk, records, kept, setbacks);
            } else {
                self.keep(value, chunk, records, kept, setbacks);
            }
            &*kept
        });
        Found { records, keys, times, may_lead, values: values.collect() }
    }

    /// A pre-pass keeps text. A group keeps a number as one.
    fn keep<'a>(
        &self,
        bound: &'a Bound<'t>,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        kept: &mut Each<Kept<'a>>,
        setbacks: &mut Setbacks<'a>,
    ) {
        let mut values = NO_VALUES;
        let (failures, blanks) = bound.evaluate(chunk, wanted, &mut values);
        for place in wanted - failures.records {
            kept[place] = match values[place] {
                Value::Number(number) if self.is_group => Kept::Number(number),
                Value::Bool(truth) if self.is_group => Kept::Number(i64::from(truth).into()),
                other => Kept::Text(other.to_final_text(chunk.arena)),
            };
        }
        let is_lost_date = |place: usize| {
            values[place].is_empty()
                && blanks.get(place).is_some_and(|blank| blank.kind == ErrorKind::InvalidDate)
        };
        bound.report(blanks.among(blanks.records.filter(is_lost_date)), Consequence::EmptyCell, setbacks);
        bound.report(failures, Consequence::NotStored, setbacks);
    }
}

fn addends<'a>(
    bound: &'a Bound<'_>,
    chunk: &'a Chunk<'a>,
    wanted: Selection,
    kept: &mut Each<Kept<'a>>,
    setbacks: &mut Setbacks<'a>,
) {
    let mut numbers = [Decimal::ZERO; CHUNK];
    let (failures, _) = bound.evaluate(chunk, wanted, &mut numbers);
    (wanted - failures.records).into_iter().for_each(|place| kept[place] = Kept::Number(numbers[place]));
    bound.report(failures, Consequence::NotStored, setbacks);
}

impl<'a> Found<'a> {
    fn prepare(&self, chunk: &Chunk<'a>, table: &Table, pending: &mut Pending) {
        for place in self.records {
            let (number, line) = (chunk.records.number(place), chunk.records.line(place));
            let (key, may_lead) =
                (self.keys[place].to_final_text(chunk.arena), self.may_lead.contains(place));
            let values = self.values.iter().map(|values| values[place]);
            let position = Position { number, line };
            match self.times.map(|times| times[place]) {
                Some(Value::Date(time)) => {
                    let (key, second) = Timeline::mark(key, time, chunk);
                    table.prepare(pending, key, position, may_lead, values.chain([second]));
                }
                _ => table.prepare(pending, key, position, may_lead, values),
            }
        }
    }
}

#[derive(Default)]
struct Gathered {
    /// One for each block.
    pending: Vec<Pending>,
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
    let earlier_tables = frame.environment.tables.len();
    let bind = |columns: &Columns| {
        let mut binder = Binder::new(&frame.environment, columns, &frame.template.variables);
        let bound: Vec<_> = blocks.iter().map(|block| BoundBlock::new(*block, &mut binder)).collect();
        (bound, binder.finish())
    };
    let worker = || {
        let (mut bound, mut arena, empty_tables) = (PerSection::default(), Bump::new(), &empty_tables);
        move |batch: &Batch<'_>, gathered: &mut Gathered| {
            gathered.pending.resize_with(blocks.len(), Pending::default);
            gathered.bytes = batch.bytes();
            for (columns, records) in batch.sections() {
                let (blocks, scopes) = bound.get(columns, bind);
                let all = Records {
                    first_number: if are_groups { batch.records().first_number } else { 0 },
                    ..batch.records()
                };
                let mut cuts = Cuts::new(records);
                while let Some(cut) = cuts.next() {
                    arena.reset();
                    let (chunk, mut setbacks) = (scopes.chunk(all.part(cut), &arena), Setbacks::default());
                    let sound = chunk.all() - Overflow::of(frame, columns).among(chunk, chunk.all());
                    let found: Vec<_> =
                        blocks.iter().map(|block| block.evaluate(chunk, sound, &mut setbacks)).collect();
                    if cuts.takes_back(chunk) {
                        continue;
                    }
                    let mut teller = setbacks.into_teller(chunk, 1 + earlier_tables);
                    for place in teller.records {
                        teller.tell(chunk.scope(place), &mut gathered.tally)?;
                    }
                    for ((found, table), pending) in found.iter().zip(empty_tables).zip(&mut gathered.pending)
                    {
                        found.prepare(chunk, table, pending);
                    }
                }
            }
            Ok(())
        }
    };
    let mut timelines: Vec<_> = blocks.iter().map(|block| block.timeline()).collect();
    let report = |tally: &mut Tally, index: usize, clash, key: &str, line| {
        tally.note(Topic::Clash(earlier_tables + index, clash), line, || {
            describe(clash, key).at_path(&blocks[index].table.key.path)
        });
    };
    frame.sweep(pace, worker, |gathered: &mut Gathered| {
        tally.append(&mut gathered.tally);
        control.advance(gathered.bytes, 0, 0);
        for (index, (table, pending)) in tables.iter_mut().zip(&mut gathered.pending).enumerate() {
            match &mut timelines[index] {
                Some(timeline) => timeline.add(pending),
                None => table.add(pending, |clash, key, line| report(tally, index, clash, key, line)),
            }
        }
        Ok(())
    })?;
    for (index, (table, timeline)) in tables.iter_mut().zip(timelines).enumerate() {
        if let Some(timeline) = timeline {
            timeline.finish(table, |clash, key, line| report(tally, index, clash, key, line));
        }
    }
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
        Clash::TableFull => Diagnostic::error(
            Code::PrePassTooLarge,
            format!("the pre-pass stores more than {} GiB", table::MOST_BYTES >> 30),
        )
        .with_hint("narrow its `when`, or split the file"),
    }
}
