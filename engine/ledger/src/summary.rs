//! What a conversion comes to, as data for the terminal, the page and MCP.

use std::collections::BTreeMap;

use bxp_values::diagnostic::{Code, Diagnostic};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Currency, Day, Figure, Kind, Ledger, Listing};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Summary {
    /// After merging.
    pub activities: u64,
    /// Rows that are left out, each with a warning, because they could not be read as activities.
    pub unreadable: u64,
    /// `YYYY-MM-DD`, or empty without activities.
    pub first_day: String,
    pub last_day: String,
    pub kinds: Vec<KindCount>,
    pub cash: Vec<Cash>,
    /// The change of each holding that does not end where it began.
    pub holdings: Vec<Holding>,
    /// Securities whose ticker the files do not settle.
    pub unmapped: Vec<Unmapped>,
    pub merged: Vec<Merged>,
    pub checks: Vec<Check>,
    /// What the tracker cannot hold.
    pub left_out: Vec<Tally>,
    /// What the tracker gets in another form.
    pub adapted: Vec<Tally>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct KindCount {
    pub kind: Kind,
    pub count: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Cash {
    pub currency: String,
    pub net: Figure,
    /// The running sum at the end of days with activity, thinned out to suit a chart.
    #[serde(skip)]
    pub over_time: Vec<(Day, Figure)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Holding {
    /// Its ticker, else its ISIN, else its name.
    pub security: String,
    pub name: String,
    pub quantity: Figure,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Unmapped {
    /// What to enter in a symbol map.
    pub key: String,
    /// The broker's, if it gives one.
    pub symbol: String,
    pub name: String,
    pub activities: u64,
}

/// Rows of `file` that are booked from `with`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Merged {
    pub file: String,
    pub with: String,
    pub rows: u64,
}

/// A sum that a file states, and whether its rows add up to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Check {
    pub file: String,
    pub what: String,
    pub passed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Tally {
    pub kind: Kind,
    pub count: u64,
    pub reason: String,
}

impl Summary {
    /// For a terminal. It ends with the rows by kind and the net cash.
    pub fn lines(&self) -> Vec<String> {
        let list = |items: Vec<String>| if items.is_empty() { "none".to_owned() } else { items.join(", ") };
        let mut lines = Vec::new();
        lines.extend(
            self.merged
                .iter()
                .map(|Merged { file, with, rows }| format!("merged: {rows} of '{file}' also in '{with}'")),
        );
        lines.extend(self.checks.iter().map(|Check { file, what, passed }| {
            format!("checked: {what} in '{file}' {}", if *passed { "adds up" } else { "does NOT add up" })
        }));
        lines.extend(
            self.adapted
                .iter()
                .map(|Tally { kind, count, reason }| format!("adapted: {count} {kind}, as {reason}")),
        );
        lines.extend(
            self.left_out
                .iter()
                .map(|Tally { kind, count, reason }| format!("left out: {count} {kind}: {reason}")),
        );
        lines.extend(
            (self.unreadable > 0).then(|| format!("left out: {} that could not be read", self.unreadable)),
        );
        let holdings =
            self.holdings.iter().map(|holding| format!("{} {}", holding.quantity, holding.security));
        lines.extend(some_of(holdings).map(|holdings| format!("holdings: {holdings}")));
        let period = if self.activities > 0 {
            format!(", {} to {}", self.first_day, self.last_day)
        } else {
            String::new()
        };
        let kinds = self.kinds.iter().map(|KindCount { kind, count }| format!("{count} {kind}"));
        lines.push(format!("activities: {}{period}", self.activities));
        lines.push(format!("by kind: {}", list(kinds.collect())));
        let cash = self.cash.iter().map(|cash| format!("{} {}", cash.net.as_money(), cash.currency));
        lines.push(format!("net cash: {}", list(cash.collect())));
        lines
    }
}

const CHART_POINTS: usize = 240;

impl Ledger {
    /// Completes the summary that checking and merging began.
    pub(super) fn summarise(&mut self) {
        let mut kinds = [0; Kind::ALL.len()];
        let mut cash = BTreeMap::<Currency, Vec<(Day, Figure)>>::new();
        let mut uses = vec![(0, Figure::ZERO); self.listings.len()];
        for activity in self.activities() {
            kinds[activity.kind as usize] += 1;
            let (count, shares) = &mut uses[activity.security as usize];
            *count += 1;
            *shares += activity.shares();
            if !activity.amount.is_zero() {
                let days = cash.entry(activity.currency).or_default();
                let sum = days.last().map_or(Figure::ZERO, |(_, sum)| *sum) + activity.amount;
                days.pop_if(|(day, _)| *day == activity.moment.day);
                days.push((activity.moment.day, sum));
            }
        }

        let day = |index: Option<&u32>| {
            index
                .map(|&index| self.batch.activities[index as usize].moment.day.to_string())
                .unwrap_or_default()
        };
        let used = || self.listings.iter().zip(&uses).filter(|(_, (count, _))| *count > 0);
        self.summary = Summary {
            activities: self.order.len() as u64,
            first_day: day(self.order.first()),
            last_day: day(self.order.last()),
            kinds: (Kind::ALL.iter().zip(kinds).filter(|(_, count)| *count > 0))
                .map(|(&kind, count)| KindCount { kind, count })
                .collect(),
            cash: cash.into_iter().map(|(currency, days)| Cash::new(currency, days)).collect(),
            holdings: holdings(used().map(|(listing, (_, shares))| (listing, *shares))),
            unmapped: unmapped(used().map(|(listing, (count, _))| (listing, *count))),
            ..std::mem::take(&mut self.summary)
        };

        let short = self.summary.holdings.iter().filter(|holding| holding.quantity < -Figure::scaled(1, 6));
        if let Some(names) = some_of(short.map(|holding| holding.security.as_str())) {
            self.diagnostics.push(
                Diagnostic::note(
                    Code::ActivityShort,
                    format!("more goes out than the files show coming in: {names}"),
                )
                .with_hint("that is right for a short sale, or if the tracker has the earlier history"),
            );
        }
    }
}

impl Cash {
    fn new(currency: Currency, days: Vec<(Day, Figure)>) -> Self {
        let step = days.len().div_ceil(CHART_POINTS).max(1);
        let over_time: Vec<_> = days.chunks(step).filter_map(|days| days.last().copied()).collect();
        let net = over_time.last().map_or(Figure::ZERO, |(_, sum)| *sum);
        Self { currency: currency.to_string(), net, over_time }
    }
}

fn holdings<'a>(changes: impl Iterator<Item = (&'a Listing, Figure)>) -> Vec<Holding> {
    let mut holdings = BTreeMap::new();
    for (listing, shares) in changes {
        let new = || Holding {
            security: listing.label().into(),
            name: listing.name.clone(),
            quantity: Figure::ZERO,
        };
        holdings.entry((listing.label(), listing.holding)).or_insert_with(new).quantity += shares;
    }
    holdings.into_values().filter(|holding| !holding.quantity.is_zero()).collect()
}

fn unmapped<'a>(uses: impl Iterator<Item = (&'a Listing, u64)>) -> Vec<Unmapped> {
    let mut unmapped = BTreeMap::new();
    for (Listing { key, symbol, name, .. }, count) in uses.filter(|(listing, _)| listing.needs_mapping()) {
        let new = || Unmapped { key: key.clone(), symbol: symbol.clone(), name: name.clone(), activities: 0 };
        unmapped.entry(key).or_insert_with(new).activities += count;
    }
    unmapped.into_values().collect()
}

/// The first few names, and how many more there are. `None` without any.
pub(super) fn some_of(mut names: impl Iterator<Item = impl ToString>) -> Option<String> {
    let listed: Vec<_> = names.by_ref().take(8).map(|name| name.to_string()).collect();
    match names.count() {
        _ if listed.is_empty() => None,
        0 => Some(listed.join(", ")),
        more => Some(format!("{} and {more} more", listed.join(", "))),
    }
}
