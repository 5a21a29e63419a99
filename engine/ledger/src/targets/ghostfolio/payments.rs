//! The rows of cash that belong together, in a tracker that has neither reversals nor taxes.

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::{HashMap, HashSet};

use crate::targets::losses::{Losses, described};
use crate::targets::stretch::Stretch;
use crate::{Currency, Day, Entry, Figure, Kind};

/// An account, a security and a currency.
type Position = (u32, u32, Currency);

fn position(entry: Entry) -> Position {
    (entry.activity.account, entry.security, entry.currency)
}

/// The places in the ledger of each reversal, and of the latest row before it that it cancels.
pub(super) fn cancelled(written: &Stretch, losses: &mut Losses) -> HashSet<usize> {
    let mut cancelled = HashSet::default();
    let mut reversals = HashMap::<_, Vec<(usize, Day)>>::default();
    let mut on_earlier_days = Vec::new();
    for (place, entry) in written.placed_entries().rev() {
        let is_reversal = match entry.kind {
            Kind::Dividend | Kind::Interest => entry.amount().is_negative(),
            Kind::Fee | Kind::Tax => entry.amount().is_positive(),
            _ => continue,
        };
        let key = (entry.kind, position(entry), entry.amount().abs());
        if is_reversal {
            reversals.entry(key).or_default().push((place, entry.moment.day));
        } else if let Some((reversal, day)) = reversals.get_mut(&key).and_then(Vec::pop) {
            cancelled.extend([place, reversal]);
            on_earlier_days.extend((day != entry.moment.day).then_some(entry));
        }
    }
    for entry in on_earlier_days.into_iter().rev() {
        losses.report(entry, "if an earlier import gave it to Ghostfolio, delete it there", || {
            let message = format!("{} is reversed later, so both are left out", described(entry));
            Diagnostic::note(Code::TargetByHand, message)
        });
    }
    cancelled
}

/// For each day on which a holding pays a dividend, the tax that rows of their own withhold from it.
pub(super) struct Withholdings(HashMap<(Day, Position), Figure>);

impl Withholdings {
    pub fn of<'a>(entries: impl Iterator<Item = Entry<'a>> + Clone) -> Self {
        let is_paid = |entry: &Entry| {
            entry.kind == Kind::Dividend && entry.amount().is_positive() && entry.has_security()
        };
        let mut taxes: HashMap<_, _> =
            entries.clone().filter(is_paid).map(|entry| (Self::key(entry), Figure::ZERO)).collect();
        for entry in entries.filter(|entry| entry.kind == Kind::Tax) {
            taxes.entry(Self::key(entry)).and_modify(|tax| *tax += -entry.amount());
        }
        taxes.retain(|_, tax| tax.is_positive());
        Self(taxes)
    }

    fn key(entry: Entry) -> (Day, Position) {
        (entry.moment.day, position(entry))
    }

    /// Whether a dividend carries this tax.
    pub fn include(&self, tax: Entry) -> bool {
        self.0.contains_key(&Self::key(tax))
    }

    /// The day's first dividend carries it all.
    pub fn take(&mut self, dividend: Entry) -> Figure {
        self.0.get_mut(&Self::key(dividend)).map(std::mem::take).unwrap_or_default()
    }
}
