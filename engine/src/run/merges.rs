//! Checks that the cash of records which are merged into others arrives in the rows that are written.

use std::rc::Rc;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use super::Verdict;
use super::tally::{Consequence, Tally};
use crate::config::{Formula, Formulas, Template};
use crate::diagnostic::{Code, Diagnostic, Lines};
use crate::expression::{Node, Scope};
use crate::frame::Frame;
use crate::ledger::{Field, Kind};
use crate::number::Decimal;
use crate::table::Members;

/// The variables that say what a row books.
const BOOKED: [Field; 5] = [Field::Amount, Field::Currency, Field::Type, Field::Symbol, Field::Quantity];

/// A group that a rule merges records into.
struct Destination<'t> {
    members: &'t Members,
    /// What a record of the group changes, by itself.
    cash: (Rc<Node>, Option<&'t Formula>),
}

/// A template's merging rules, bound to one header.
pub struct Merger<'t> {
    destinations: Vec<Destination<'t>>,
    /// For each rule, the index of its destination.
    by_rule: Vec<Option<usize>>,
    currency: Rc<Node>,
    /// The [`BOOKED`] variables of each rule's rows.
    rows: Vec<Vec<[Rc<Node>; BOOKED.len()]>>,
}

/// What a [`Merger`] needs to have bound.
pub enum Wanted<'t> {
    /// With the overrides of a row.
    Variable(&'static str, Option<&'t Formulas>),
    Formula(&'t Formula),
}

impl<'t> Merger<'t> {
    /// `None` if no rule merges.
    pub fn bind(frame: &'t Frame, mut bind: impl FnMut(Wanted<'t>) -> Rc<Node>) -> Option<Self> {
        let template = &*frame.template;
        let names: IndexSet<_> = template.rules.iter().filter_map(|rule| rule.merge_into.as_ref()).collect();
        let amount = Field::Amount.name();
        let destination = |name: &&String| {
            let group = template.groups.iter().find(|group| group.block.name == **name)?;
            let table = frame.environment.tables.iter().find(|table| table.name == **name)?;
            let wanted = group.cash.as_ref().map_or(Wanted::Variable(amount, None), Wanted::Formula);
            let formula = group.cash.as_ref().or(template.variables.get(amount));
            Some(Destination { members: table.members.as_ref()?, cash: (bind(wanted), formula) })
        };
        let destinations: Vec<_> = names.iter().map(destination).collect::<Option<_>>()?;
        if destinations.is_empty() {
            return None;
        }
        let currency = bind(Wanted::Variable(Field::Currency.name(), None));
        let mut row = |row| BOOKED.map(|field| bind(Wanted::Variable(field.name(), Some(row))));
        Some(Self {
            destinations,
            by_rule: template
                .rules
                .iter()
                .map(|rule| names.get_index_of(rule.merge_into.as_ref()?))
                .collect(),
            currency,
            rows: template.rules.iter().map(|rule| rule.rows.iter().map(&mut row).collect()).collect(),
        })
    }

    /// The line that the rule would merge the record into: that of its lead, unless it leads itself.
    pub fn lead_line(&self, rule: usize, scope: &Scope<'_>) -> Option<u64> {
        let (_, event) = self.destinations[self.by_rule[rule]?].members.event(scope.record.number)?;
        event.lead.filter(|lead| lead.number != scope.record.number).map(|lead| lead.line)
    }

    /// A rule that merges takes only a record that has a lead to go to.
    pub fn allows(&self, rule: usize, scope: &Scope<'_>) -> bool {
        self.by_rule[rule].is_none() || self.lead_line(rule, scope).is_some()
    }

    /// Notes what the record brings to its events, and what its rows book.
    pub fn account<'a>(
        &'a self,
        verdict: Verdict,
        rule: Option<usize>,
        scope: &Scope<'a>,
        tally: &mut Tally,
    ) {
        let event = |(index, destination): (usize, &Destination<'_>)| {
            let (_, event) = destination.members.event(scope.record.number)?;
            (event.records > 1).then_some((index, event.index))
        };
        let events: Vec<_> = self.destinations.iter().enumerate().filter_map(event).collect();
        let own = rule.and_then(|rule| self.by_rule[rule]);
        let Some(&main) = events.iter().find(|(index, _)| Some(*index) == own).or(events.first()) else {
            return;
        };
        let line = scope.record.line;
        let text = |node: &'a Node| scope.isolate(|| node.text(scope)).0.unwrap_or_default();
        let number = |node: &'a Node| scope.isolate(|| node.operand(scope)).0;
        let mut part = Part { line, verdict, events, merged_into: None, brought: None, booked: Vec::new() };
        if matches!(verdict, Verdict::Merged | Verdict::Written | Verdict::WrittenSeveral) {
            let (cash, formula) = &self.destinations[main.0].cash;
            match (number(cash), formula) {
                (Ok(cash), _) => part.brought = Some((text(&self.currency).into(), cash)),
                (Err(failure), Some(formula)) if verdict == Verdict::Merged => {
                    tally.failure(formula, failure, Consequence::NoWarning, line);
                }
                // A written row reports its own failures.
                (Err(_), _) => {}
            }
        }
        if let Some(rule) = rule {
            part.merged_into = self.lead_line(rule, scope).map(|line| (main, line));
            for [amount, currency, kind, symbol, quantity] in &self.rows[rule] {
                let quantity = number(quantity).unwrap_or_default();
                let size = quantity.checked_abs().unwrap_or_default();
                let (cash, shares) = match Kind::from_name(text(kind)) {
                    Some(Kind::Buy) => (number(amount).ok(), Some(size)),
                    Some(Kind::Sell) => (number(amount).ok(), size.checked_neg()),
                    Some(Kind::TransferIn | Kind::Reward | Kind::Split) => (None, Some(quantity)),
                    Some(Kind::TransferOut) => (None, size.checked_neg()),
                    _ => (number(amount).ok(), None),
                };
                part.booked.extend(cash.map(|cash| (text(currency).into(), cash)));
                // A leg in a coin arrives as the quantity of that coin.
                let coin = Some(text(symbol)).filter(|symbol| !symbol.is_empty());
                part.booked.extend(coin.zip(shares).map(|(coin, shares)| (coin.into(), shares)));
            }
        }
        tally.merges.0.push(part);
    }
}

/// The index of a destination, and of an event in it.
type EventId = (usize, usize);
/// A currency or a coin, and a change of it.
type Change = (Box<str>, Decimal);

/// A record of an event that has several.
struct Part {
    line: u64,
    verdict: Verdict,
    events: Vec<EventId>,
    /// With the line of that event's lead.
    merged_into: Option<(EventId, u64)>,
    brought: Option<Change>,
    booked: Vec<Change>,
}

/// The parts of a file's events, in its order.
#[derive(Default)]
pub struct Merges(Vec<Part>);

impl Merges {
    pub fn append(&mut self, later: &mut Self) {
        self.0.append(&mut later.0);
    }

    /// One warning for all the events whose merged records did not arrive.
    pub fn finding(&self, template: &Template) -> Option<Diagnostic> {
        let (mut first, mut lines) = (None, Vec::new());
        for parts in self.connected() {
            if let Some(fault) = fault(&parts) {
                first.get_or_insert(fault);
                lines.extend(parts.iter().filter(|part| part.merged_into.is_some()).map(|part| part.line));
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

    /// The parts of each event that a record was merged into. Events that share a record count as one.
    fn connected(&self) -> Vec<Vec<&Part>> {
        let events = self.0.iter().filter_map(|part| Some(part.merged_into?.0));
        let mut parents: HashMap<EventId, EventId> = events.map(|event| (event, event)).collect();
        let root = |parents: &mut HashMap<EventId, EventId>, mut event: EventId| {
            while *parents.get(&event)? != event {
                let above = parents[&parents[&event]];
                parents.insert(event, above);
                event = above;
            }
            Some(event)
        };
        for part in self.0.iter().filter(|part| part.events.len() > 1) {
            let roots: Vec<_> = part.events.iter().filter_map(|event| root(&mut parents, *event)).collect();
            parents.extend(roots.iter().map(|other| (*other, roots[0])));
        }
        let mut connected = IndexMap::<EventId, Vec<&Part>, foldhash::fast::RandomState>::default();
        for part in &self.0 {
            if let Some(root) = part.events.iter().find_map(|event| root(&mut parents, *event)) {
                connected.entry(root).or_default().push(part);
            }
        }
        connected.into_values().collect()
    }
}

/// What is wrong with the records of one event, if anything is.
fn fault(parts: &[&Part]) -> Option<String> {
    /// A sum that is shared out among rows may be off in its last places.
    const PRECISION: i128 = 1_000_000_000;
    if parts.iter().any(|part| part.verdict == Verdict::OutsideDates) {
        return None;
    }
    let merged = || parts.iter().filter_map(|part| Some((part.merged_into?.1, part.brought.as_ref())));
    if !parts.iter().any(|part| part.verdict.is_written()) {
        return Some(format!("merged into line {}, which was not written", merged().next()?.0));
    }
    let mut brought =
        merged().filter_map(|(lead, brought)| Some((lead, brought.filter(|it| !it.1.is_zero())?)));
    let mut checked = foldhash::HashSet::default();
    brought.find_map(|(lead, (unit, _))| {
        checked.insert(unit).then_some(())?;
        let add = |sum: i128, (own, change): &Change| sum.saturating_add(if own == unit { change.units() } else { 0 });
        let expected = parts.iter().flat_map(|part| &part.brought).fold(0, add);
        let booked = parts.iter().flat_map(|part| &part.booked).fold(0, add);
        let sum = |units| format!("{} {unit}", Decimal::from_units(units)).trim_end().to_owned();
        (expected.abs_diff(booked) > (expected / PRECISION).unsigned_abs()).then(|| {
            format!(
                "merged into line {lead}, but the cash does not arrive there: the records come to {}, and their rows to {}",
                sum(expected),
                sum(booked)
            )
        })
    })
}
