//! What a conversion comes to, as data for the terminal, the page and MCP.

use std::collections::BTreeMap;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::actions::Position;
use super::{Account, Currency, Day, Figure, Kind, Ledger, StatedBalance};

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
    /// By name. Their figures are never added up.
    pub accounts: Vec<AccountSummary>,
    /// For each account and currency.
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
    /// How to import the files in the tracker, in order.
    pub steps: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct KindCount {
    pub kind: Kind,
    pub count: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct AccountSummary {
    pub name: String,
    /// The broker's, if a file states it.
    pub number: String,
    pub activities: u64,
    /// The days that its exports cover.
    pub periods: Vec<Period>,
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Period {
    #[schemars(with = "String")]
    pub first: Day,
    #[schemars(with = "String")]
    pub last: Day,
}

/// From the last day of one export to the first of the next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Gap {
    pub days: Period,
    /// The cash that the broker's balances show to be missing. Without it, the pause is only long.
    pub missing: Option<Figure>,
    pub currency: String,
}

/// What the broker's own figures say about an account's cash in one currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct BrokerBalance {
    /// Before the first row.
    pub opening: Figure,
    /// The last balance that a file states.
    pub closing: Figure,
    /// Whether the rows lead from the one to the other.
    pub agrees: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Cash {
    pub account: String,
    pub currency: String,
    pub net: Figure,
    pub balance: Option<BrokerBalance>,
    /// The running sum at the end of days with activity, thinned out to suit a chart.
    #[serde(skip)]
    pub over_time: Vec<(Day, Figure)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Holding {
    pub account: String,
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
    /// For a terminal. It ends with the rows by kind and the net cash of each account.
    pub fn lines(&self) -> Vec<String> {
        let list = |items: Vec<String>| if items.is_empty() { "none".to_owned() } else { items.join(", ") };
        let mut lines = Vec::new();
        lines.extend(self.merged_lines().into_iter().chain(self.checked_lines()));
        lines.extend(self.import_lines());
        let holdings = |account: &str| {
            let holdings =
                self.holdings_of(account).map(|holding| format!("{} {}", holding.quantity, holding.security));
            some_of(holdings).map(|holdings| format!("holdings: {holdings}"))
        };
        let cash = |account: &str| {
            let cash = self.cash_of(account).map(|cash| format!("{} {}", cash.net.as_money(), cash.currency));
            format!("net cash: {}", list(cash.collect()))
        };
        let only =
            Some(self.accounts.first().map_or("", |only| &only.name)).filter(|_| self.accounts.len() < 2);
        lines.extend(only.and_then(holdings));
        let period = if self.activities > 0 {
            format!(", {} to {}", self.first_day, self.last_day)
        } else {
            String::new()
        };
        let kinds = self.kinds.iter().map(|KindCount { kind, count }| format!("{count} {kind}"));
        lines.push(format!("activities: {}{period}", self.activities));
        lines.push(format!("by kind: {}", list(kinds.collect())));
        lines.extend(only.map(cash));
        for AccountSummary { name, activities, .. } in self.accounts.iter().filter(|_| only.is_none()) {
            lines.push(format!(
                "account '{name}': {activities} activit{}",
                if *activities == 1 { "y" } else { "ies" }
            ));
            lines.extend(holdings(name).into_iter().chain([cash(name)]).map(|line| format!("  {line}")));
        }
        lines
    }

    /// What the tracker gets in another form or not at all, and the steps of the import.
    pub fn import_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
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
        lines
            .extend(self.steps.iter().zip(1..).map(|(step, number)| format!("import step {number}: {step}")));
        lines
    }

    pub fn cash_of(&self, account: &str) -> impl Iterator<Item = &Cash> {
        self.cash.iter().filter(move |cash| cash.account == account)
    }

    pub fn holdings_of(&self, account: &str) -> impl Iterator<Item = &Holding> {
        self.holdings.iter().filter(move |holding| holding.account == account)
    }

    fn merged_lines(&self) -> Vec<String> {
        if self.merged.len() > FILES_NAMED {
            let rows: u64 = self.merged.iter().map(|merged| merged.rows).sum();
            return vec![format!(
                "merged: {rows} activities of {} files are also in others",
                self.merged.len()
            )];
        }
        self.merged
            .iter()
            .map(|Merged { file, with, rows }| format!("merged: {rows} of '{file}' also in '{with}'"))
            .collect()
    }

    fn checked_lines(&self) -> Vec<String> {
        let of_outcome = |(passed, one, many): (bool, &str, &str)| {
            let checks: Vec<_> = self.checks.iter().filter(|check| check.passed == passed).collect();
            match checks.len() {
                count if count > FILES_NAMED => vec![format!("checked: {count} balances and totals {many}")],
                _ => checks
                    .iter()
                    .map(|Check { file, what, .. }| format!("checked: {what} in '{file}' {one}"))
                    .collect(),
            }
        };
        [(true, "adds up", "add up"), (false, "does NOT add up", "do NOT add up")]
            .into_iter()
            .flat_map(of_outcome)
            .collect()
    }
}

const FILES_NAMED: usize = 8;
const CHART_POINTS: usize = 240;

impl Ledger {
    /// Completes the summary that checking and merging began. `coverage` is that of each account.
    pub(super) fn summarise(&mut self, coverage: Vec<(Vec<Period>, Vec<Gap>)>) {
        // Accounts that the user has given one name are one to the trackers, and so here.
        let mut accounts = BTreeMap::<&str, AccountSummary>::new();
        for (Account { name, number }, (periods, gaps)) in self.accounts().zip(coverage) {
            let new = || AccountSummary {
                name: name.clone(),
                number: number.clone(),
                activities: 0,
                periods: Vec::new(),
                gaps: Vec::new(),
            };
            let account = accounts.entry(name).or_insert_with(new);
            account.periods.extend(periods);
            account.gaps.extend(gaps);
        }
        let mut accounts: Vec<_> = accounts.into_values().collect();
        let place: Vec<_> =
            self.accounts().map(|own| accounts.partition_point(|it| it.name < own.name)).collect();

        let mut kinds = [0; Kind::ALL.len()];
        let mut cash = BTreeMap::<(usize, Currency), Vec<(Day, Figure)>>::new();
        let mut held = HashMap::<Position, Figure>::default();
        let mut uses = vec![0; self.listings.len()];
        for entry in self.entries() {
            let activity = entry.activity;
            let account = place[activity.account as usize];
            kinds[activity.kind as usize] += 1;
            accounts[account].activities += 1;
            uses[activity.security as usize] += 1;
            *held.entry(activity.position()).or_default() += entry.shares();
            if !entry.amount().is_zero() {
                let days = cash.entry((account, activity.currency)).or_default();
                let sum = days.last().map_or(Figure::ZERO, |(_, sum)| *sum) + entry.amount();
                days.pop_if(|(day, _)| *day == activity.moment.day);
                days.push((activity.moment.day, sum));
            }
        }

        let mut holdings = BTreeMap::new();
        for (&(account, security), &quantity) in &held {
            let (account, listing) = (place[account as usize], &self.listings[security as usize]);
            let new = || Holding {
                account: accounts[account].name.clone(),
                security: listing.label().into(),
                name: listing.name.clone(),
                quantity: Figure::ZERO,
            };
            holdings.entry((account, listing.label(), security)).or_insert_with(new).quantity += quantity;
        }
        let cash = cash.into_iter().map(|((account, currency), days)| {
            let is_own = |stated: &&StatedBalance| {
                (place[stated.account as usize], stated.currency) == (account, currency)
            };
            let balance = BrokerBalance::of(&Vec::from_iter(self.balances.iter().filter(is_own)), &days);
            Cash::new(&accounts[account].name, currency, days, balance)
        });
        let unmapped =
            self.listings.iter().zip(uses).filter(|(listing, uses)| *uses > 0 && listing.needs_mapping());
        let mut unmapped: Vec<_> = unmapped
            .map(|(listing, activities)| Unmapped {
                key: listing.key.clone(),
                symbol: listing.broker_symbol.clone(),
                name: listing.name.clone(),
                activities,
            })
            .collect();
        unmapped.sort_by(|one, other| one.key.cmp(&other.key));
        let day = |index: Option<&u32>| {
            index.map(|&index| self.entry(index).moment.day.to_string()).unwrap_or_default()
        };
        let summary = Summary {
            activities: self.order.len() as u64,
            first_day: day(self.order.first()),
            last_day: day(self.order.last()),
            kinds: (Kind::ALL.iter().zip(kinds).filter(|(_, count)| *count > 0))
                .map(|(&kind, count)| KindCount { kind, count })
                .collect(),
            cash: cash.collect(),
            holdings: holdings.into_values().filter(|holding| !holding.quantity.is_zero()).collect(),
            accounts: accounts.into_iter().filter(|account| account.activities > 0).collect(),
            unmapped,
            ..self.summary.clone()
        };
        self.summary = summary;
        self.check_overdrawn(&Vec::from_iter(
            held.into_iter().filter(|(_, held)| *held < -Figure::DUST).map(|(it, _)| it),
        ));
    }
}

impl BrokerBalance {
    /// `days` has the sum of the rows at the end of each day.
    fn of(stated: &[&StatedBalance], days: &[(Day, Figure)]) -> Option<Self> {
        let sum_before = |is_before: &dyn Fn(Day) -> bool| {
            days[..days.partition_point(|(day, _)| is_before(*day))]
                .last()
                .map_or(Figure::ZERO, |(_, sum)| *sum)
        };
        let (start, end) = (stated.first()?.days.first, stated.iter().map(|it| it.days.last).max()?);
        let (before, booked) = (sum_before(&|day| day < start), sum_before(&|day| day <= end));
        // Of the files that begin or end on one day, some may have only a part of it.
        let firsts = stated.iter().filter(|it| it.days.first == start);
        let pairs = firsts
            .flat_map(|first| stated.iter().filter(|it| it.days.last == end).map(move |last| (first, last)));
        let balances = pairs.map(|(first, last)| {
            let opening = first.opening - before;
            Self {
                opening,
                closing: last.closing,
                agrees: (opening + booked - last.closing).abs() <= Figure::CENT,
            }
        });
        balances.max_by_key(|balance| balance.agrees)
    }
}

impl Cash {
    fn new(
        account: &str,
        currency: Currency,
        days: Vec<(Day, Figure)>,
        balance: Option<BrokerBalance>,
    ) -> Self {
        let step = days.len().div_ceil(CHART_POINTS).max(1);
        let over_time: Vec<_> = days.chunks(step).filter_map(|days| days.last().copied()).collect();
        let net = over_time.last().map_or(Figure::ZERO, |(_, sum)| *sum);
        Self { account: account.to_owned(), currency: currency.to_string(), net, balance, over_time }
    }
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
