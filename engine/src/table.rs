//! What pre-passes remember for `LOOKUP`.
//!
//! A key and its values lie side by side in one buffer, so that finding them costs one trip to memory
//! beyond the hash table's own.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry as Slot;

use crate::config::Keep;
use crate::expression::Value;
use crate::number::Decimal;

const WORD: usize = size_of::<u32>();
/// Set in a part's end when the value failed, so that nothing was stored.
const ABSENT: u32 = 1 << 31;

/// A key and one part for each field: first where each part ends, then the parts. A sum is its units.
#[derive(Clone, Copy)]
struct Entry<'a> {
    bytes: &'a [u8],
    parts: usize,
}

impl<'a> Entry<'a> {
    #[inline]
    fn end(self, part: usize) -> u32 {
        self.bytes[part * WORD..].first_chunk().map_or(0, |word| u32::from_le_bytes(*word))
    }

    #[inline]
    fn part(self, part: usize) -> Option<&'a [u8]> {
        let start =
            part.checked_sub(1).map_or(self.parts * WORD, |before| (self.end(before) & !ABSENT) as usize);
        Some(self.end(part)).filter(|end| end & ABSENT == 0).map(|end| &self.bytes[start..end as usize])
    }

    #[inline]
    fn whole(self) -> &'a [u8] {
        &self.bytes[..((self.end(self.parts - 1) & !ABSENT) as usize).next_multiple_of(WORD)]
    }
}

#[inline]
fn write_entry<P: AsRef<[u8]>>(
    out: &mut Vec<u8>,
    parts: usize,
    key: &[u8],
    values: impl Iterator<Item = Option<P>>,
) {
    let start = out.len();
    out.resize(start + parts * WORD, 0);
    let mut write_part = |part: usize, bytes: Option<&[u8]>| {
        out.extend_from_slice(bytes.unwrap_or_default());
        let end = (out.len() - start) as u32 | if bytes.is_some() { 0 } else { ABSENT };
        out[start + part * WORD..][..WORD].copy_from_slice(&end.to_le_bytes());
    };
    write_part(0, Some(key));
    values.enumerate().for_each(|(field, value)| write_part(field + 1, value.as_ref().map(AsRef::as_ref)));
    out.resize(out.len().next_multiple_of(WORD), 0);
}

/// One value on its way into a table.
pub enum Stored<'a> {
    Text(&'a [u8]),
    Sum([u8; 16]),
}

impl From<Decimal> for Stored<'_> {
    fn from(sum: Decimal) -> Self {
        Self::Sum(sum.units().to_le_bytes())
    }
}

impl AsRef<[u8]> for Stored<'_> {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Text(text) => text,
            Self::Sum(units) => units,
        }
    }
}

fn sum_of(part: &[u8]) -> Decimal {
    Decimal::from_units(part.first_chunk().map_or(0, |units| i128::from_le_bytes(*units)))
}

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
    fields: Vec<(String, Keep)>,
    entries: Vec<u8>,
    /// The bytes of entries that newer ones have replaced.
    garbage: usize,
    /// An entry's hash and its offset in words.
    slots: HashTable<(u32, u32)>,
    hasher: foldhash::fast::RandomState,
}

/// The hash table wants its high bits as good as its low ones.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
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
                fields.iter().map(|it| (it == field).then_some(Stored::Text(value.as_bytes()))),
            );
        }
        table.add(&mut pending, |_, _, _| ());
        table
    }

    /// Any clone of the table may prepare entries for it. A value that is `None` stores nothing.
    #[inline]
    pub fn prepare<'a>(
        &self,
        pending: &mut Pending,
        key: &str,
        line: u64,
        values: impl Iterator<Item = Option<Stored<'a>>>,
    ) {
        write_entry(&mut pending.entries, self.fields.len() + 1, key.as_bytes(), values);
        pending.origins.push((self.hasher.hash_one(key) as u32, line));
    }

    /// Empties `pending` into the table. `report` gets each clash with its key and line.
    pub fn add(&mut self, pending: &mut Pending, mut report: impl FnMut(Clash, &str, u64)) {
        let parts = self.fields.len() + 1;
        let (mut rest, mut merged) = (&pending.entries[..], Vec::new());
        for (hash, line) in pending.origins.drain(..) {
            let new = Entry { bytes: rest, parts };
            rest = &rest[new.whole().len()..];
            let mut report =
                |clash| report(clash, &String::from_utf8_lossy(new.part(0).unwrap_or_default()), line);
            let Ok(next_offset) = u32::try_from(self.entries.len() / WORD) else {
                return report(Clash::TableFull);
            };
            let at = |offset: u32| Entry { bytes: &self.entries[offset as usize * WORD..], parts };
            let is_same = |&(other, offset): &(u32, u32)| other == hash && at(offset).part(0) == new.part(0);
            match self.slots.entry(widen(hash), is_same, |(hash, _)| widen(*hash)) {
                Slot::Vacant(slot) => {
                    slot.insert((hash, next_offset));
                    self.entries.extend_from_slice(new.whole());
                }
                Slot::Occupied(mut slot) => {
                    let offset = &mut slot.get_mut().1;
                    let old = at(*offset);
                    merged.clear();
                    merge(old, new, &self.fields, &mut merged).into_iter().for_each(&mut report);
                    let old_length = old.whole().len();
                    if merged.len() <= old_length {
                        self.entries[*offset as usize * WORD..][..merged.len()].copy_from_slice(&merged);
                        self.garbage += old_length - merged.len();
                    } else {
                        *offset = next_offset;
                        self.entries.extend_from_slice(&merged);
                        self.garbage += old_length;
                    }
                }
            }
        }
        pending.entries.clear();
        if self.garbage > (self.entries.len() / 2).max(1 << 16) {
            self.compact();
        }
    }

    fn compact(&mut self) {
        let mut kept = Vec::with_capacity(self.entries.len() - self.garbage);
        for (_, offset) in &mut self.slots {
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
    fn entry(&self, row: usize) -> Entry<'_> {
        Entry { bytes: &self.entries[row * WORD..], parts: self.fields.len() + 1 }
    }

    #[inline]
    pub fn row(&self, key: &str) -> Option<usize> {
        let hash = self.hasher.hash_one(key) as u32;
        let is_same = |&(other, row): &(u32, u32)| {
            other == hash && self.entry(row as usize).part(0) == Some(key.as_bytes())
        };
        self.slots.find(widen(hash), is_same).map(|&(_, row)| row as usize)
    }

    #[inline]
    pub fn value(&self, row: usize, field: usize) -> Value<'_> {
        match (self.entry(row).part(field + 1), self.fields[field].1) {
            (None, _) => Value::EMPTY,
            (Some(units), Keep::Sum) => sum_of(units).into(),
            (Some(text), _) => Value::Text(str::from_utf8(text).expect("it was stored from text")),
        }
    }
}

fn merge(old: Entry<'_>, new: Entry<'_>, fields: &[(String, Keep)], out: &mut Vec<u8>) -> Option<Clash> {
    let mut clash = None;
    let values =
        fields.iter().zip(1..).map(|((_, keep), part)| match (old.part(part), new.part(part), keep) {
            (Some(old), Some(new), Keep::Sum) => {
                let sum = sum_of(old).checked_add(sum_of(new));
                clash = sum.map_or(Some(Clash::SumOverflow), |_| clash);
                sum.map(Stored::from)
            }
            (Some(old), _, Keep::First) if !old.is_empty() => Some(Stored::Text(old)),
            (old, new, keep) => {
                if *keep == Keep::Last && old.zip(new).is_some_and(|(old, new)| old != new) {
                    clash.get_or_insert(Clash::Replaced);
                }
                new.or(old).map(Stored::Text)
            }
        });
    write_entry(out, old.parts, old.part(0).unwrap_or_default(), values);
    clash
}
