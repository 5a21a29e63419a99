//! Checks the holdings against those that the files state, and against common sense.

use std::collections::BTreeMap;

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::{HashMap, HashSet};

use crate::actions::Position;
use crate::findings::at_most_a_few;
use crate::summary::{Check, some_of};
use crate::{Day, Entry, Figure, Instrument, Kind, Ledger};

/// A holding that a file states, before its first row or after its last.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StatedPosition {
    pub file: u32,
    pub account: u32,
    pub security: u32,
    pub quantity: Figure,
    pub is_opening: bool,
}

/// By security: what a file states, and what the rows up to there give.
type Holdings = BTreeMap<u32, (Figure, Figure)>;

/// One file's list of one account's holdings.
struct Inventory {
    file: u32,
    account: u32,
    is_opening: bool,
    day: Day,
    holdings: Holdings,
}

/// A line of a file's list of holdings.
pub(crate) struct StatedHolding {
    pub account: u32,
    pub security: u32,
    pub quantity: Figure,
    /// `None` if it is that before the file's first row.
    pub at_end_of: Option<Day>,
    /// In an account's first list, what it has beyond the rows.
    pub from_before: Figure,
}

impl Ledger {
    /// In the order of time.
    fn inventories(&self) -> Vec<Inventory> {
        let mut lists = BTreeMap::<_, Holdings>::new();
        for &StatedPosition { file, account, security, quantity, is_opening } in &self.batch.positions {
            let Some(days) = self.origins[file as usize].days else { continue };
            let time = if is_opening { (days.first, false) } else { (days.last, true) };
            lists.entry((time, file, account)).or_default().entry(security).or_default().0 += quantity;
        }
        let (mut held, mut rows) =
            (HashMap::<u32, BTreeMap<u32, Figure>>::default(), self.entries().peekable());
        let inventory = |((time, file, account), mut holdings): ((_, u32, u32), Holdings)| {
            while let Some(row) = rows.next_if(|row| (row.moment.day, true) <= time) {
                *held.entry(row.activity.account).or_default().entry(row.security).or_default() +=
                    row.shares();
            }
            for (&security, &quantity) in
                held.get(&account).into_iter().flatten().filter(|(_, it)| !it.is_zero())
            {
                holdings.entry(security).or_default().1 = quantity;
            }
            Inventory { file, account, is_opening: !time.1, day: time.0, holdings }
        };
        lists.into_iter().map(inventory).collect()
    }

    /// Whether what a closing list has `beyond` the rows can have been there before them.
    fn may_be_older(&self, security: u32, stated: Figure, beyond: Figure) -> bool {
        // An option that the rows only buy may have been written before them.
        beyond.is_positive()
            || stated.is_negative()
            || self.listings[security as usize].instrument == Some(Instrument::Option)
    }

    pub(crate) fn stated_holdings(&self) -> Vec<StatedHolding> {
        let (mut accounts, mut lines) = (HashSet::default(), Vec::new());
        for Inventory { account, is_opening, day, holdings, .. } in self.inventories() {
            let is_first = accounts.insert(account);
            for (security, (quantity, booked)) in holdings {
                let beyond = quantity - booked;
                let is_older = is_first
                    && beyond.abs() >= Figure::scaled(1, 3)
                    && (is_opening || self.may_be_older(security, quantity, beyond));
                let from_before = if is_older { beyond } else { Figure::ZERO };
                lines.push(StatedHolding {
                    account,
                    security,
                    quantity,
                    at_end_of: (!is_opening).then_some(day),
                    from_before,
                });
            }
        }
        lines
    }

    /// The holdings that are as large as a file says.
    pub(crate) fn confirmed_positions(&self) -> HashSet<Position> {
        let agreeing = |Inventory { account, holdings, .. }| {
            let agree = |(stated, booked): &(Figure, Figure)| (*stated - *booked).abs() < Figure::DUST;
            holdings
                .into_iter()
                .filter(move |(_, both)| agree(both))
                .map(move |(security, _)| (account, security))
        };
        self.inventories().into_iter().flat_map(agreeing).collect()
    }

    /// Whether the broker's balances show that the account had nothing before the first row.
    pub(crate) fn starts_empty(&self, account: u32) -> bool {
        let first = self.entries().find(|row| row.activity.account == account);
        let own = || self.balances.iter().filter(|balance| balance.account == account);
        first.is_some_and(|first| {
            let mut earliest = own().filter(|balance| balance.days.first == first.moment.day).peekable();
            first.kind == Kind::Deposit
                && earliest.peek().is_some()
                && earliest.all(|balance| balance.opening.is_zero())
        })
    }

    /// What the first list of an account has beyond the rows was bought before them. After that they must agree.
    pub(crate) fn check_positions(&mut self) {
        let (mut earlier, mut warnings) = (HashMap::<u32, HashMap<u32, Figure>>::default(), Vec::new());
        for Inventory { file, account, is_opening, mut holdings, .. } in self.inventories() {
            let is_first = !earlier.contains_key(&account);
            let earlier = earlier.entry(account).or_default();
            earlier.keys().for_each(|&security| _ = holdings.entry(security).or_default());
            let (mut faults, mut older) = (Vec::new(), Vec::new());
            for (security, (stated, booked)) in holdings {
                let (label, beyond) = (self.listings[security as usize].label(), stated - booked);
                let known = earlier.insert(security, beyond).unwrap_or_default();
                if (beyond - known).abs() < Figure::scaled(1, 3) {
                    continue;
                }
                match is_first && (is_opening || self.may_be_older(security, stated, beyond)) {
                    true => older.push(format!("{beyond} {label}")),
                    false => faults.push(format!("{stated} {label}, not {}", booked + known)),
                }
            }
            let file = &self.origins[file as usize].file;
            if !is_opening && (older.is_empty() || !faults.is_empty()) {
                let what = "the list of holdings".to_owned();
                self.summary.checks.push(Check { file: file.clone(), what, passed: faults.is_empty() });
            }
            self.diagnostics.extend(some_of(older.iter()).map(|older| {
                let note = Diagnostic::note(
                    Code::ActivityEarlierHoldings,
                    format!("the account also holds what was bought before these files: {older}"),
                );
                note.with_hint("that is right if the tracker has the earlier history").in_file(file)
            }));
            warnings.extend(some_of(faults.iter()).map(|faults| {
                let warning = Diagnostic::warning(
                    Code::ActivityPositionMismatch,
                    format!("the file states other holdings than the records give: {faults}"),
                );
                warning
                    .with_hint("a record is missing from the files, was left out, or is misread")
                    .in_file(file)
            }));
        }
        self.diagnostics.extend(at_most_a_few(warnings));
    }

    /// A stock plan's report and the brokerage account that it pays into may both list one vesting.
    pub(crate) fn check_arrivals(&mut self) {
        const DAYS_APART: i64 = 7;
        let source = |row: &Entry| &self.origins[row.activity.file as usize].template;
        let mut transfers = BTreeMap::<_, Vec<Entry>>::new();
        for row in self.entries().take_while(|_| self.accounts().len() > 1) {
            if matches!(row.kind, Kind::TransferIn | Kind::TransferOut)
                && !row.is_internal()
                && !row.listing().is_coin()
            {
                transfers.entry((row.security, row.quantity())).or_default().push(row);
            }
        }
        let near = transfers.values().flat_map(|rows| {
            rows.chunk_by(|one, next| one.moment.day.days_to(next.moment.day) <= DAYS_APART)
        });
        let warnings = near.filter(|rows| rows.iter().all(|row| row.kind == Kind::TransferIn)).filter_map(|rows| {
            let (first, second) = (rows[0], rows.iter().find(|row| row.account() != rows[0].account() && source(row) != source(&rows[0]))?);
            let message = format!(
                "{} {} arrive here, and on {} in {} too, and leave neither; they may be the same shares, booked twice",
                second.quantity(),
                second.listing().label(),
                first.moment.day,
                first.account()
            );
            let warning = Diagnostic::warning(Code::ActivityArrivedTwice, message)
                .with_hint("if one account only passed them on, leave its exports out, or delete one of the two in the tracker");
            Some(warning.in_file(second.file()).on_line(second.line()))
        });
        let warnings = at_most_a_few(warnings.collect());
        self.diagnostics.extend(warnings);
    }

    /// `short` are the holdings that end below zero.
    pub(crate) fn check_overdrawn(&mut self, short: &[Position]) {
        let mut histories: BTreeMap<Position, Vec<Entry>> =
            short.iter().map(|&it| (it, Vec::new())).collect();
        for row in self.entries().take_while(|_| !short.is_empty()).filter(|row| !row.shares().is_zero()) {
            histories.get_mut(&row.position()).into_iter().for_each(|rows| rows.push(row));
        }
        let (mut warnings, mut labels) = (Vec::new(), Vec::new());
        for rows in histories.values() {
            match &rows[..] {
                [earlier @ .., first, second]
                    if first.shares() == second.shares()
                        && !are_two_sales(first, second)
                        && earlier.iter().map(|row| row.shares()).sum::<Figure>() == -first.shares() =>
                {
                    warnings.push(removed_twice(*first, *second));
                }
                _ => labels.extend(rows.first().map(|row| row.listing().label())),
            }
        }
        let note = some_of(labels.iter()).map(|labels| {
            Diagnostic::note(
                Code::ActivityShort,
                format!("more goes out than the files show coming in: {labels}"),
            )
            .with_hint("that is right for a short sale, or if the tracker has the earlier history")
        });
        self.diagnostics.extend(at_most_a_few(warnings).chain(note));
    }
}

/// A holding that is sold, and then sold short or from an earlier purchase, fetches two different sums.
fn are_two_sales(first: &Entry, second: &Entry) -> bool {
    [first, second].iter().all(|row| row.kind == Kind::Sell && !row.amount().is_zero())
        && first.amount() != second.amount()
}

fn removed_twice(first: Entry, second: Entry) -> Diagnostic {
    let message = format!(
        "all {} {} have left on {} already, and leave again here; two records may be about one event",
        second.quantity(),
        second.listing().label(),
        first.moment.day
    );
    Diagnostic::warning(Code::ActivityRemovedTwice, message)
        .with_hint("compare the holding with the broker's, and delete one of the two in the tracker")
        .in_file(second.file())
        .on_line(second.line())
}
