//! Which event of a group each record belongs to, which record leads it, and which comes before.

use super::store::{Kept, Store};
use crate::Value;

/// Where a record is in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// Among the records, from 1. Lines alone cannot tell records apart, since JSON may have only one.
    pub number: u64,
    pub line: u64,
}

/// The records that share a key.
#[derive(Clone, Copy, Debug, Default)]
pub struct Event {
    pub records: u64,
    /// Its number is 0 if none leads.
    lead: Position,
}

impl Event {
    #[inline]
    pub fn lead(&self) -> Option<Position> {
        Some(self.lead).filter(|lead| lead.number > 0)
    }
}

const NO_ROW: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct Members {
    /// By a record's number, the row of its key in the group's table.
    rows: Vec<u32>,
    /// By row.
    events: Vec<Event>,
    newest_first: bool,
    /// The names under `previous`. What follows stays empty without any.
    fields: Vec<String>,
    /// Each member's values for those fields.
    handed: Store,
    /// By a record's number, where the values of the record before it start in `handed`.
    previous: Vec<Option<usize>>,
    /// By row, the number of the latest member so far, and where its values start.
    latest: Vec<(usize, usize)>,
}

impl Members {
    pub fn new(fields: Vec<String>, newest_first: bool) -> Self {
        Self { fields, newest_first, ..Self::default() }
    }

    /// Records must come in the file's order. `handed` has a value for each field under `previous`.
    #[inline]
    pub(super) fn add<'a>(
        &mut self,
        row: u32,
        position: Position,
        may_lead: bool,
        handed: impl Iterator<Item = Kept<'a>>,
    ) {
        let (number, index) = (position.number as usize, row as usize);
        if index == self.events.len() {
            self.events.push(Event::default());
        }
        let event = &mut self.events[index];
        event.records += 1;
        if may_lead && (self.newest_first || event.lead().is_none()) {
            event.lead = position;
        }
        if self.rows.len() < number {
            self.rows.resize(number, NO_ROW);
        }
        self.rows.push(row);
        if self.fields.is_empty() {
            return;
        }
        let own = (number, self.handed.len());
        handed.for_each(|value| self.handed.push(value));
        self.previous.resize(number + 1, None);
        match self.latest.get_mut(index).map(|latest| std::mem::replace(latest, own)) {
            Some((above, _)) if self.newest_first => self.previous[above] = Some(own.1),
            Some((_, values)) => self.previous[number] = Some(values),
            None => self.latest.push(own),
        }
    }

    /// That of the key of the record with this number, if it is in the group.
    #[inline]
    pub fn row(&self, number: u64) -> Option<u32> {
        self.rows.get(number as usize).copied().filter(|row| *row != NO_ROW)
    }

    #[inline]
    pub fn event_of_row(&self, row: u32) -> &Event {
        &self.events[row as usize]
    }

    /// That of the record with this number, if it is in the group.
    #[inline]
    pub fn event(&self, number: u64) -> Option<&Event> {
        self.row(number).map(|row| self.event_of_row(row))
    }

    /// The names under `previous`.
    pub fn fields(&self) -> &[String] {
        &self.fields
    }

    /// What the record before the one with this number gave to the field.
    pub fn previous(&self, number: u64, field: usize) -> Option<Value<'_>> {
        Some(self.handed.get((*self.previous.get(number as usize)?)? + field).value())
    }
}
