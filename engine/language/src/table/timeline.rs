//! Divides the records of a key into events by their times.

use bxp_values::date::DateValue;
use indexmap::IndexSet;
use jiff::civil::DateTime;

use super::{Clash, Entry, Kept, Pending, Table};
use crate::Chunk;

/// Holds a group's records until all are known, since a record's lead may come anywhere in the file.
pub struct Timeline {
    /// In seconds.
    within: Option<u32>,
    batches: Vec<Pending>,
}

/// The records that share a key and a time.
struct Instant<'a> {
    /// The index of the key without its time.
    series: usize,
    second: i64,
    key: &'a str,
    has_lead: bool,
    has_other: bool,
}

/// A space, and `YYYY-MM-DD hh:mm:ss`.
const TIME_BYTES: usize = 20;

impl Timeline {
    pub fn new(within: Option<u32>) -> Self {
        Self { within, batches: Vec::new() }
    }

    /// The key under which a record is prepared, and the value that must follow its others.
    pub fn mark<'a>(key: &str, time: DateValue, chunk: &Chunk<'a>) -> (&'a str, Kept<'a>) {
        let mut marked = bumpalo::collections::String::with_capacity_in(key.len() + TIME_BYTES, chunk.arena);
        [key, " ", time.with_time().print(&mut [0; 19])].into_iter().for_each(|part| marked.push_str(part));
        (
            marked.into_bump_str(),
            Kept::Number(time.datetime().duration_since(DateTime::ZERO).as_secs().into()),
        )
    }

    /// Batches must come in the file's order.
    pub fn add(&mut self, pending: &mut Pending) {
        self.batches.push(std::mem::take(pending));
    }

    /// Adds each record to the table under the key of the time whose event it joins.
    pub fn finish(self, table: &mut Table, mut report: impl FnMut(Clash, &str, u64)) {
        let width = table.values_per_entry();
        let mut series = IndexSet::<&str, foldhash::fast::RandomState>::default();
        let (mut instants, mut pending) = (Vec::<Instant>::new(), Pending::default());
        for batch in &self.batches {
            instants.extend(batch.timed_entries(width).map(|(entry, key, values)| Instant {
                series: series.insert_full(&key[..key.len() - TIME_BYTES]).0,
                second: match batch.store.get(values + width) {
                    Kept::Number(second) => second.to_integer(),
                    _ => 0,
                },
                key,
                has_lead: entry.may_lead,
                has_other: !entry.may_lead,
            }));
        }
        instants.sort_by_key(|instant| (instant.series, instant.second));
        instants.dedup_by(|next, first| {
            let is_same = (next.series, next.second) == (first.series, first.second);
            first.has_lead |= is_same && next.has_lead;
            first.has_other |= is_same && next.has_other;
            is_same
        });
        let series = instants.chunk_by(|one, next| one.series == next.series);
        let joined: foldhash::HashMap<&str, &str> = match self.within {
            None => series.flat_map(join_earlier_leads).collect(),
            Some(within) => series.flat_map(|series| join_sole_neighbours(series, within.into())).collect(),
        };
        for batch in &self.batches {
            for (entry, key, values) in batch.timed_entries(width) {
                let values = (values..values + width).map(|at| batch.store.get(at));
                let key = if entry.may_lead { key } else { joined.get(key).unwrap_or(&key) };
                table.prepare(&mut pending, key, entry.position, entry.may_lead, values);
            }
            table.add(&mut pending, &mut report);
        }
    }
}

impl Pending {
    /// Each entry with its key, and the index of its first value. It has `width` values before its time.
    fn timed_entries(&self, width: usize) -> impl Iterator<Item = (&Entry, &str, usize)> {
        let (mut next, mut key) = (0, "");
        self.entries.iter().map(move |entry| {
            if entry.hash.is_some() {
                (key, next) = (self.store.text(next), next + 1);
            }
            next += width + 1;
            (entry, key, next - width - 1)
        })
    }
}

/// A time without a lead joins the latest one before it, so that later records leave earlier events as they were.
fn join_earlier_leads<'a>(series: &[Instant<'a>]) -> impl Iterator<Item = (&'a str, &'a str)> {
    let mut latest = series.iter().find(|instant| instant.has_lead);
    series.iter().filter_map(move |instant| {
        if instant.has_lead {
            latest = Some(instant);
            return None;
        }
        Some((instant.key, latest?.key))
    })
}

/// A time without a lead joins one with a lead only if neither has any other counterpart so near.
fn join_sole_neighbours<'a>(series: &[Instant<'a>], within: i64) -> impl Iterator<Item = (&'a str, &'a str)> {
    let select = |wanted: fn(&Instant) -> bool| Vec::from_iter(series.iter().filter(|it| wanted(it)));
    let (leads, others) = (select(|it| it.has_lead), select(|it| it.has_other));
    series.iter().filter(|instant| !instant.has_lead).filter_map(move |instant| {
        let lead = only_near(&leads, instant.second, within)?;
        only_near(&others, lead.second, within).map(|_| (instant.key, lead.key))
    })
}

fn only_near<'i, 'a>(instants: &[&'i Instant<'a>], second: i64, within: i64) -> Option<&'i Instant<'a>> {
    let from = instants.partition_point(|it| it.second < second - within);
    let mut near = instants[from..].iter().take_while(|it| it.second <= second + within);
    near.next().copied().filter(|_| near.next().is_none())
}
