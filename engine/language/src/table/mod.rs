//! What pre-passes and groups remember for `LOOKUP` and `GROUP`.

mod members;
mod slots;
mod store;
mod timeline;

use std::hash::BuildHasher;

use bxp_values::short_text::same;

pub use self::members::{Event, Members, Position};
use self::slots::Slots;
pub use self::store::Kept;
use self::store::Store;
pub use self::timeline::Timeline;
use crate::{CHUNK, Each, Selection, Value};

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

/// The fields that every group has: how many records an event has, the line of its lead, and its number in the file.
pub const GROUP_FIELDS: [(&str, Field); 3] =
    [("count", Field::Count), ("line", Field::Line), ("event", Field::Event)];

#[derive(Clone, Copy, Debug)]
pub enum Field {
    /// The index of one that the template declares.
    Own(usize),
    Count,
    Line,
    Event,
}

/// How many keys before its turn a key's memory is asked for.
const KEYS_AHEAD: usize = 16;

/// Rows are counted in 32 bits, and each takes at least 8 bytes.
pub const MOST_BYTES: u64 = 16 << 30;

/// The entries of one batch, written by a worker and then added to the table in order.
#[derive(Default)]
pub struct Pending {
    /// Each entry's key unless it repeats, its fields, and its values under `previous`.
    store: Store,
    entries: Vec<Entry>,
    /// The index of the latest key in `store`.
    latest_key: usize,
}

struct Entry {
    /// `None` if the key is that of the entry before, as it mostly is within an event.
    hash: Option<u32>,
    position: Position,
    may_lead: bool,
}

/// What adding an entry ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Clash {
    /// The key's earlier value was another.
    Replaced,
    SumOverflow,
    TableFull,
}

/// One pre-pass block's values, by key and field. Rows are numbered as their keys first come.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub name: String,
    /// For a group.
    pub members: Option<Members>,
    fields: Vec<(String, Keep)>,
    /// Each row's key, and then its fields.
    store: Store,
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
            let values = fields.iter().map(|it| if it == field { Kept::Text(value) } else { Kept::Absent });
            table.prepare(&mut pending, key, Position::default(), false, values);
        }
        table.add(&mut pending, |_, _, _| ());
        table
    }

    /// Any clone of the table may prepare entries for it. `values` has one for each field, and in a group then one
    /// for each under `previous`.
    #[inline]
    pub fn prepare<'a>(
        &self,
        pending: &mut Pending,
        key: &str,
        position: Position,
        may_lead: bool,
        values: impl Iterator<Item = Kept<'a>>,
    ) {
        let is_new = pending.entries.is_empty() || !same(pending.store.text(pending.latest_key), key);
        if is_new {
            pending.latest_key = pending.store.len();
            pending.store.push(Kept::Text(key));
        }
        values.for_each(|value| pending.store.push(value));
        pending.entries.push(Entry { hash: is_new.then(|| self.hash(key)), position, may_lead });
    }

    /// Empties `pending` into the table. `report` gets each clash with its key and line.
    pub fn add(&mut self, pending: &mut Pending, mut report: impl FnMut(Clash, &str, u64)) {
        let Pending { store, entries, .. } = pending;
        let (fields, width) = (self.fields.len(), self.values_per_entry());
        if let Some(first) = entries.first().filter(|_| self.store.bytes() as u64 > MOST_BYTES) {
            report(Clash::TableFull, store.text(0), first.position.line);
            entries.clear();
        }
        self.slots.reserve(entries.iter().filter(|entry| entry.hash.is_some()).count());
        let (mut next, mut row) = (0, 0);
        for (index, entry) in entries.iter().enumerate() {
            entries.get(index + KEYS_AHEAD).inspect(|coming| self.slots.prefetch(coming.hash.unwrap_or(0)));
            let mut is_new = false;
            if let Some(hash) = entry.hash {
                (row, is_new) = self.find_or_add(store.text(next), hash);
                next += 1;
            }
            let values = (next..next + fields).map(|at| store.get(at));
            if is_new {
                values.for_each(|value| self.store.push(value));
            } else if let Some(clash) = self.merge(row, values) {
                report(clash, self.key(row), entry.position.line);
            }
            let handed = (next + fields..next + width).map(|at| store.get(at));
            next += width;
            if let Some(members) = &mut self.members {
                members.add(row, entry.position, entry.may_lead, handed);
            }
        }
        store.clear();
        entries.clear();
        self.store.compact();
    }

    fn values_per_entry(&self) -> usize {
        self.fields.len() + self.members.as_ref().map_or(0, |members| members.fields().len())
    }

    /// The key's row, and whether it is new. A new row still lacks its fields.
    #[inline]
    fn find_or_add(&mut self, key: &str, hash: u32) -> (u32, bool) {
        let (slot, found) = self.slots.find(hash, |row| same(self.key(row), key));
        let row = found.unwrap_or(self.slots.len() as u32);
        if found.is_none() {
            self.slots.set(slot, hash, row);
            self.store.push(Kept::Text(key));
        }
        (row, found.is_none())
    }

    #[inline]
    fn merge<'a>(&mut self, row: u32, values: impl Iterator<Item = Kept<'a>>) -> Option<Clash> {
        let mut clash = None;
        for ((new, (_, keep)), index) in values.zip(&self.fields).zip(self.start(row) + 1..) {
            let merged = match (self.store.get(index), new, keep) {
                (_, Kept::Absent, _) => continue,
                (Kept::Absent, ..) => new,
                (Kept::Number(old), Kept::Number(new), Keep::Sum) => old.checked_add(new).map_or_else(
                    || {
                        clash = Some(Clash::SumOverflow);
                        Kept::Absent
                    },
                    Kept::Number,
                ),
                (old, ..) if old == new => continue,
                (_, _, Keep::Last) => {
                    clash.get_or_insert(Clash::Replaced);
                    new
                }
                (Kept::Text(""), ..) => new,
                (_, _, Keep::First) | (_, Kept::Text(""), _) => continue,
                (_, _, Keep::Shared) => Kept::Disputed,
                (_, _, Keep::LastFilled | Keep::Sum) => new,
            };
            self.store.set(index, merged);
        }
        clash
    }

    /// Keys times fields.
    pub fn values(&self) -> u64 {
        (self.slots.len() * (self.fields.len() + self.members.as_ref().map_or(0, |_| GROUP_FIELDS.len())))
            as u64
    }

    pub fn field(&self, name: &str) -> Option<Field> {
        let of_group = || GROUP_FIELDS.into_iter().find(|(it, _)| self.members.is_some() && *it == name);
        self.fields
            .iter()
            .position(|(field, _)| field == name)
            .map(Field::Own)
            .or_else(|| Some(of_group()?.1))
    }

    #[inline(always)]
    fn hash(&self, key: &str) -> u32 {
        self.hasher.hash_one(key) as u32
    }

    /// The index of the row's key in the store.
    #[inline(always)]
    fn start(&self, row: u32) -> usize {
        (row as usize).wrapping_mul(self.fields.len() + 1)
    }

    #[inline(always)]
    pub fn key(&self, row: u32) -> &str {
        self.store.text(self.start(row))
    }

    pub fn row(&self, key: &str) -> Option<u32> {
        self.slots.find(self.hash(key), |row| same(self.key(row), key)).1
    }

    /// [`Self::row`] for many keys. Each step first asks for the memory that the next will need for all of them.
    pub fn rows(&self, keys: &Each<&str>, wanted: Selection, rows: &mut Each<Option<u32>>) {
        let (mut hashes, mut starts) = ([0; CHUNK], [0; CHUNK]);
        for place in wanted {
            hashes[place] = self.hash(keys[place]);
            self.slots.prefetch(hashes[place]);
        }
        for place in wanted {
            starts[place] = self.start(self.slots.likely_row(hashes[place]));
            self.store.prefetch_handle(starts[place]);
        }
        wanted.into_iter().for_each(|place| self.store.prefetch_text(starts[place]));
        for place in wanted {
            rows[place] = self.slots.find(hashes[place], |row| same(self.key(row), keys[place])).1;
        }
    }

    #[inline(always)]
    pub fn value(&self, row: u32, field: Field) -> Value<'_> {
        let event = || self.members.as_ref().map(|members| members.event_of_row(row));
        let number = match field {
            Field::Own(index) => return self.store.get(self.start(row) + 1 + index).value(),
            Field::Count => event().map(|event| event.records),
            Field::Line => event().and_then(Event::lead).map(|lead| lead.line),
            Field::Event => Some(u64::from(row) + 1),
        };
        number.map_or(Value::EMPTY, |number| (number as i64).into())
    }
}
