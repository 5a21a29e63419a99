//! Checks that the cash of records which are merged into others arrives in the rows that are written.
//!
//! An event is forgotten as soon as all its records have been seen and it adds up.

use std::collections::hash_map::Entry;

use bxp_values::short_text::same;
use foldhash::HashMap;
use indexmap::IndexMap;

use super::Verdict;
use crate::config::Template;
use crate::diagnostic::{Code, Diagnostic, Lines};
use crate::number::Decimal;

/// The index of a group that records are merged into, and the row of a key in it.
type EventId = (usize, u32);

/// Records that belong to the same events.
#[derive(Default)]
pub struct Part {
    /// Each with how many records it has in all.
    events: Vec<(EventId, u64)>,
    first_line: u64,
    records: u64,
    any_outside_dates: bool,
    any_written: bool,
    merged: Vec<Merged>,
    sums: Vec<Sum>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merged {
    line: u64,
    lead_line: u64,
    /// The index of the group.
    into: usize,
}

/// In units of a [`Decimal`].
#[derive(Default)]
struct Sum {
    /// A currency or a coin.
    unit: Box<str>,
    brought: i128,
    booked: i128,
    /// The first merged record that brought any.
    merged: Option<Merged>,
}

impl Part {
    /// `lead` has the index of the group that the record is merged into, and the line of its lead there.
    #[inline]
    pub fn add_record(
        &mut self,
        line: u64,
        verdict: Verdict,
        lead: Option<(usize, u64)>,
        brought: Option<(&str, Decimal)>,
    ) {
        self.records += 1;
        self.any_outside_dates |= verdict == Verdict::OutsideDates;
        self.any_written |= verdict.is_written();
        let merged = lead.map(|(into, lead_line)| Merged { line, lead_line, into });
        self.merged.extend(merged);
        if let Some((unit, cash)) = brought {
            let sum = self.sum(unit);
            sum.brought = sum.brought.saturating_add(cash.units());
            sum.merged = sum.merged.or(merged.filter(|_| !cash.is_zero()));
        }
    }

    #[inline]
    pub fn add_booked(&mut self, (unit, change): (&str, Decimal)) {
        let sum = self.sum(unit);
        sum.booked = sum.booked.saturating_add(change.units());
    }

    #[inline]
    fn sum(&mut self, unit: &str) -> &mut Sum {
        let index = self.sums.iter().position(|sum| same(&sum.unit, unit)).unwrap_or_else(|| {
            self.sums.push(Sum { unit: unit.into(), ..Sum::default() });
            self.sums.len() - 1
        });
        &mut self.sums[index]
    }

    /// Keeps its memory.
    fn clear(&mut self) {
        self.events.clear();
        self.merged.clear();
        self.sums.clear();
        (self.records, self.any_outside_dates, self.any_written) = (0, false, false);
    }

    fn absorb(&mut self, other: &Self) {
        self.first_line = self.first_line.min(other.first_line);
        self.records += other.records;
        self.any_outside_dates |= other.any_outside_dates;
        self.any_written |= other.any_written;
        self.merged.extend(&other.merged);
        for Sum { unit, brought, booked, merged } in &other.sums {
            let sum = self.sum(unit);
            (sum.brought, sum.booked) =
                (sum.brought.saturating_add(*brought), sum.booked.saturating_add(*booked));
            sum.merged = sum.merged.into_iter().chain(*merged).min();
        }
    }

    /// Whether it is a whole event, with which nothing is wrong.
    #[inline]
    fn is_settled(&self) -> bool {
        matches!(self.events[..], [(_, records)] if records == self.records) && self.fault().is_none()
    }

    /// What is wrong with it, if it holds all the records of its events.
    #[inline]
    fn fault(&self) -> Option<String> {
        /// A sum that is shared out among rows may be off in its last places.
        const PRECISION: i128 = 1_000_000_000;
        if self.any_outside_dates {
            return None;
        }
        if !self.any_written {
            return Some(format!(
                "merged into line {}, which was not written",
                self.merged.iter().min()?.lead_line
            ));
        }
        let is_off = |Sum { brought, booked, .. }: &&Sum| {
            brought != booked && brought.abs_diff(*booked) > (brought / PRECISION).unsigned_abs()
        };
        let off = self.sums.iter().filter(is_off).filter_map(|sum| Some((sum.merged?, sum)));
        let (merged, sum) = off.min_by_key(|(merged, _)| *merged)?;
        let shown = |units| format!("{} {}", Decimal::from_units(units), sum.unit).trim_end().to_owned();
        Some(format!(
            "merged into line {}, but the cash does not arrive there: the records come to {}, and their rows to {}",
            merged.lead_line,
            shown(sum.brought),
            shown(sum.booked)
        ))
    }

    /// The events that its records were merged into.
    fn destinations(&self) -> impl Iterator<Item = EventId> {
        self.ids().filter(|(group, _)| self.merged.iter().any(|merged| merged.into == *group))
    }

    fn ids(&self) -> impl Iterator<Item = EventId> {
        self.events.iter().map(|(event, _)| *event)
    }
}

/// The parts of a file's events that are not settled.
#[derive(Default)]
pub struct Arrivals {
    /// That of the latest record, since the records of an event mostly follow one another.
    latest: Part,
    open: HashMap<Vec<EventId>, Part>,
}

impl Arrivals {
    /// For the record on `line`, whose events come with their counts of records.
    #[inline]
    pub fn part_for(&mut self, events: impl Iterator<Item = (EventId, u64)> + Clone, line: u64) -> &mut Part {
        if !events.clone().eq(self.latest.events.iter().copied()) {
            self.close_latest();
            self.latest.events.extend(events);
            self.latest.first_line = line;
        }
        &mut self.latest
    }

    #[inline]
    fn close_latest(&mut self) {
        if self.latest.records == 0 || self.latest.is_settled() {
            self.latest.clear();
        } else {
            let part = std::mem::take(&mut self.latest);
            self.keep(part);
        }
    }

    fn keep(&mut self, part: Part) {
        match self.open.entry(part.ids().collect()) {
            Entry::Vacant(free) => _ = free.insert(part),
            Entry::Occupied(mut earlier) => {
                earlier.get_mut().absorb(&part);
                if earlier.get().is_settled() {
                    earlier.remove();
                }
            }
        }
    }

    /// Leaves `later` empty.
    pub fn append(&mut self, later: &mut Self) {
        later.close_latest();
        later.open.drain().for_each(|(_, part)| self.keep(part));
    }

    /// One warning for all the events whose merged records did not arrive. All batches must have been appended.
    pub fn finding(&mut self, template: &Template) -> Option<Diagnostic> {
        let (mut first, mut lines) = (None, Vec::new());
        for whole in self.connected() {
            if let Some(fault) = whole.fault() {
                first.get_or_insert(fault);
                lines.extend(whole.merged.iter().map(|merged| merged.line));
            }
        }
        lines.sort_unstable();
        let mut all = Lines::default();
        lines.into_iter().for_each(|line| all.push(line));
        let warning = Diagnostic::warning(Code::RowsMergedCashLost, first?)
            .with_hint(
                "the lead's rows must book the group's cash, as with $amount: \"GROUP('name', 'sum')\"",
            )
            .at_path(template.path("groups"));
        Some(Diagnostic { lines: all, ..warning })
    }

    /// Each event that a record was merged into, in the file's order. Events that share a record count as one.
    fn connected(&mut self) -> impl Iterator<Item = Part> {
        let mut parts: Vec<_> = self.open.drain().map(|(_, part)| part).collect();
        parts.sort_unstable_by(|a, b| (a.first_line, &a.events).cmp(&(b.first_line, &b.events)));
        let events = parts.iter().flat_map(Part::destinations);
        let mut parents: HashMap<EventId, EventId> = events.map(|event| (event, event)).collect();
        let root = |parents: &mut HashMap<EventId, EventId>, mut event: EventId| {
            while *parents.get(&event)? != event {
                let above = parents[&parents[&event]];
                parents.insert(event, above);
                event = above;
            }
            Some(event)
        };
        for part in parts.iter().filter(|part| part.events.len() > 1) {
            let roots: Vec<_> = part.ids().filter_map(|event| root(&mut parents, event)).collect();
            parents.extend(roots.iter().map(|other| (*other, roots[0])));
        }
        let mut connected = IndexMap::<EventId, Part, foldhash::fast::RandomState>::default();
        for part in parts {
            let found = part.ids().find_map(|event| root(&mut parents, event));
            if let Some(root) = found {
                connected.entry(root).and_modify(|whole| whole.absorb(&part)).or_insert(part);
            }
        }
        connected.into_values()
    }
}
