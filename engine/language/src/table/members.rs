//! Which event of a group each record belongs to, which record leads it, and which comes before.

use bxp_values::number::Decimal;
use indexmap::IndexMap;

use crate::Value;

/// Where a record is in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// Among the records, from 1. Lines alone cannot tell records apart, since JSON may have only one.
    pub number: u64,
    pub line: u64,
}

/// A value that a record hands to the next of its key.
#[derive(Clone, Debug)]
pub enum Handed {
    Text(Box<str>),
    Number(Decimal),
}

impl From<Option<Value<'_>>> for Handed {
    fn from(value: Option<Value<'_>>) -> Self {
        match value {
            Some(Value::Number(number)) => Self::Number(number),
            other => Self::Text(other.and_then(Value::as_text).unwrap_or_default().into()),
        }
    }
}

/// A record that a worker has found to be in the group.
pub struct Candidate {
    pub position: Position,
    pub may_lead: bool,
    /// One for each field under `previous`.
    pub handed: Vec<Handed>,
}

/// The records that share a key.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// Among the group's events.
    pub index: usize,
    pub records: u64,
    pub lead: Option<Position>,
    /// The index of its latest member so far.
    latest: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Member {
    event: usize,
    previous: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Members {
    /// In the file's order.
    members: Vec<Member>,
    /// By a record's number, its index among the members plus one, or 0.
    places: Vec<usize>,
    events: IndexMap<Box<str>, Event, foldhash::fast::RandomState>,
    /// The names under `previous`, and each member's values for them.
    fields: Vec<String>,
    handed: Vec<Handed>,
    newest_first: bool,
}

impl Members {
    pub fn new(fields: Vec<String>, newest_first: bool) -> Self {
        Self { fields, newest_first, ..Self::default() }
    }

    /// Records must come in the file's order.
    pub fn add(&mut self, key: &str, Candidate { position, may_lead, handed }: Candidate) {
        // The records of an event mostly follow one another.
        let latest = self.members.last().map(|member| member.event);
        let index =
            latest.filter(|latest| self.events.get_index(*latest).is_some_and(|(it, _)| **it == *key));
        let index = index.unwrap_or_else(|| {
            let new = Event { index: self.events.len(), records: 0, lead: None, latest: None };
            self.events.entry(key.into()).or_insert(new).index
        });
        let (own, event) = (self.members.len(), &mut self.events[index]);
        event.records += 1;
        if may_lead && (self.newest_first || event.lead.is_none()) {
            event.lead = Some(position);
        }
        let mut previous = event.latest.replace(own);
        if let Some(above) = previous.take_if(|_| self.newest_first) {
            self.members[above].previous = Some(own);
        }
        self.members.push(Member { event: index, previous });
        self.places.resize(position.number as usize, 0);
        self.places.push(own + 1);
        self.handed.extend(handed);
    }

    fn member(&self, number: u64) -> Option<&Member> {
        self.members.get(self.places.get(number as usize)?.checked_sub(1)?)
    }

    /// The key and the event of the record with this number, if it is in the group.
    pub fn event(&self, number: u64) -> Option<(&str, Event)> {
        let (key, event) = self.events.get_index(self.member(number)?.event)?;
        Some((key, *event))
    }

    /// The names under `previous`.
    pub fn fields(&self) -> &[String] {
        &self.fields
    }

    /// What the record before the one with this number gave to the field.
    pub fn previous(&self, number: u64, field: usize) -> Option<Value<'_>> {
        Some(match &self.handed[self.member(number)?.previous? * self.fields.len() + field] {
            Handed::Text(text) => Value::Text(text),
            Handed::Number(number) => Value::Number(*number),
        })
    }
}
