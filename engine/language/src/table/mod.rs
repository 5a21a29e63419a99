//! What pre-passes and groups remember for `LOOKUP` and `GROUP`.

mod entry;
mod members;
mod slots;

use std::cell::Cell;
use std::hash::BuildHasher;

use bxp_values::cpu::prefetch;

use self::entry::{DISPUTED, Entry, NUMBER, Part, WORD, merge, sum_of, write_entry};
pub use self::members::{Candidate, Event, Handed, Members, Position};
use self::slots::Slots;
use crate::Value;

/// What a pre-pass keeps of the records that share a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// `values`
    Last,
    /// `firsts`
    First,
    /// `sums`
    Sum,
    /// `lasts`: like `firsts`, it passes over empty values.
    LastFilled,
    /// `shared`: the value that all agree on, empty ones aside.
    Shared,
}

/// How many keys before its turn a key's memory is asked for.
pub const KEYS_AHEAD: usize = 16;

/// The entries of one batch, written by a worker and then added to the table in order.
#[derive(Default)]
pub struct Pending {
    entries: Vec<u8>,
    /// Each entry's hash and line.
    origins: Vec<(u32, u64)>,
}

/// What adding an entry ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Clash {
    /// The key's earlier value was another.
    Replaced,
    SumOverflow,
    TableFull,
}

/// One pre-pass block's values, by key and field.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub name: String,
    /// For a group.
    pub members: Option<Members>,
    fields: Vec<(String, Keep)>,
    entries: Vec<u8>,
    /// The bytes of entries that newer ones have replaced.
    garbage: usize,
    /// Their rows are offsets in `entries`, in words.
    slots: Slots,
    hasher: foldhash::fast::RandomState,
}

impl Table {
    pub fn new(name: String, fields: Vec<(String, Keep)>) -> Self {
        Self { name, fields, ..Self::default() }
    }

    /// A table of the given keys, fields and values.
    pub fn from_entries(name: &str, entries: &[(&str, &str, &str)]) -> Self {
        let fields: indexmap::IndexSet<_> = entries.iter().map(|(_, field, _)| *field).collect();
        let mut table = Self::new(
            name.to_owned(),
            fields.iter().map(|field| ((*field).to_owned(), Keep::Last)).collect(),
        );
        let mut pending = Pending::default();
        for (key, field, value) in entries {
            table.prepare(
                &mut pending,
                key,
                0,
                fields.iter().map(|it| (it == field).then_some(Value::Text(value))),
            );
        }
        table.add(&mut pending, |_, _, _| ());
        table
    }

    /// Any clone of the table may prepare entries for it. A field that sums takes a number, and any other
    /// text or a number. Anything else stores nothing.
    #[inline]
    pub fn prepare<'a>(
        &self,
        pending: &mut Pending,
        key: &str,
        line: u64,
        values: impl Iterator<Item = Option<Value<'a>>>,
    ) {
        let parts = values.zip(&self.fields).map(|(value, (_, keep))| match (value?, keep) {
            (Value::Number(sum), Keep::Sum) => Some(sum.into()),
            (_, Keep::Sum) => None,
            (Value::Number(number), _) => Some(Part::number(number)),
            (value, _) => Some(Part::Text(value.as_text()?.as_bytes())),
        });
        write_entry(&mut pending.entries, self.fields.len() + 1, key.as_bytes(), parts);
        pending.origins.push((self.hasher.hash_one(key) as u32, line));
    }

    /// Empties `pending` into the table. `report` gets each clash with its key and line.
    pub fn add(&mut self, pending: &mut Pending, mut report: impl FnMut(Clash, &str, u64)) {
        let parts = self.fields.len() + 1;
        let (mut rest, mut merged) = (&pending.entries[..], Vec::new());
        self.slots.reserve(pending.origins.len());
        for (index, &(hash, line)) in pending.origins.iter().enumerate() {
            pending.origins.get(index + KEYS_AHEAD).inspect(|(coming, _)| self.slots.prefetch(*coming));
            let new = Entry { bytes: rest, parts };
            rest = &rest[new.whole().len()..];
            let mut report =
                |clash| report(clash, &String::from_utf8_lossy(new.part(0).unwrap_or_default()), line);
            let Some(next_row) = u32::try_from(self.entries.len() / WORD).ok().filter(|row| *row < u32::MAX)
            else {
                report(Clash::TableFull);
                break;
            };
            let (slot, row) = self.slots.find(hash, |row| self.entry(row).part(0) == new.part(0));
            let Some(row) = row else {
                self.slots.set(slot, hash, next_row);
                self.entries.extend_from_slice(new.whole());
                continue;
            };
            merged.clear();
            merge(self.entry(row), new, &self.fields, &mut merged).into_iter().for_each(&mut report);
            let old_length = self.entry(row).whole().len();
            if merged.len() <= old_length {
                self.entries[row as usize * WORD..][..merged.len()].copy_from_slice(&merged);
                self.garbage += old_length - merged.len();
            } else {
                self.slots.set(slot, hash, next_row);
                self.entries.extend_from_slice(&merged);
                self.garbage += old_length;
            }
        }
        pending.origins.clear();
        pending.entries.clear();
        if self.garbage > (self.entries.len() / 2).max(1 << 16) {
            self.compact();
        }
    }

    fn compact(&mut self) {
        let mut kept = Vec::with_capacity(self.entries.len() - self.garbage);
        for offset in self.slots.rows_mut() {
            let entry =
                Entry { bytes: &self.entries[*offset as usize * WORD..], parts: self.fields.len() + 1 };
            *offset = (kept.len() / WORD) as u32;
            kept.extend_from_slice(entry.whole());
        }
        (self.entries, self.garbage) = (kept, 0);
    }

    /// Keys times fields.
    pub fn values(&self) -> u64 {
        (self.slots.len() * self.fields.len()) as u64
    }

    pub fn field(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|(field, _)| field == name)
    }

    #[inline]
    fn entry(&self, row: u32) -> Entry<'_> {
        Entry { bytes: &self.entries[row as usize * WORD..], parts: self.fields.len() + 1 }
    }

    #[inline(always)]
    pub fn row(&self, key: &str) -> Option<Stored<'_>> {
        let is_wanted = |row| self.entry(row).part(0) == Some(key.as_bytes());
        let row = self.slots.find(self.hasher.hash_one(key) as u32, is_wanted).1?;
        Some(Stored { bytes: self.entry(row).bytes, fields: &self.fields })
    }

    /// Whether looking a key up usually has to wait for main memory.
    pub fn is_large(&self) -> bool {
        self.entries.len() > 1 << 20
    }
}

/// Has a table's memory fetched for the keys that are about to be looked up, one after another.
pub struct Prefetcher<'t> {
    table: &'t Table,
    /// Of the keys whose slots are on their way.
    hashes: [Cell<u32>; KEYS_AHEAD / 2],
}

impl<'t> Prefetcher<'t> {
    pub fn new(table: &'t Table) -> Self {
        Self { table, hashes: Default::default() }
    }

    /// `number` counts the keys. This key's slot is fetched, and the entry of one whose slot has come.
    #[inline(always)]
    pub fn announce(&self, number: usize, key: &str) {
        const USUAL_ENTRY_BYTES: usize = 48;
        let Table { slots, entries, hasher, .. } = self.table;
        let hash = hasher.hash_one(key) as u32;
        slots.prefetch(hash);
        let start = slots.likely_row(self.hashes[number % self.hashes.len()].replace(hash)) as usize * WORD;
        prefetch(entries, start);
        prefetch(entries, start + USUAL_ENTRY_BYTES);
    }
}

/// What a table holds for one key.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    bytes: &'a [u8],
    fields: &'a Vec<(String, Keep)>,
}

impl<'a> Stored<'a> {
    #[inline(always)]
    #[expect(unsafe_code, reason = "validating the text again takes longer than finding it")]
    pub fn value(self, field: usize) -> Value<'a> {
        let entry = Entry { bytes: self.bytes, parts: self.fields.len() + 1 };
        match (self.fields[field].1, entry.part(field + 1)) {
            (_, None) => Value::EMPTY,
            (Keep::Sum, Some(units)) => sum_of(units).into(),
            (_, Some([NUMBER, units @ ..])) => sum_of(units).into(),
            (_, Some([DISPUTED])) => Value::EMPTY,
            // SAFETY: all else that `prepare` stores in such a field is whole text, and `merge` chooses among that.
            (_, Some(text)) => Value::Text(unsafe { str::from_utf8_unchecked(text) }),
        }
    }
}
