//! Tells the new coins of a token swap from an airdrop, where the exchange gives both one name.

use bxp_values::diagnostic::{Code, Diagnostic};
use indexmap::IndexMap;

use super::pairing::{DAYS_APART, have_same_digits};
use crate::activity::Role;
use crate::findings::at_most_a_few;
use crate::{Entry, Figure, Kind, Ledger};

/// What leaves or arrives of one asset on one day. Each of an exchange's wallets may have a record of its own.
struct Side<'a> {
    legs: Vec<Entry<'a>>,
    size: Figure,
}

/// The activities of a swap whose new side would otherwise be income.
struct Swap {
    legs: Vec<u32>,
    finding: Diagnostic,
}

impl Ledger {
    pub(super) fn find_token_swaps(&mut self) {
        let swaps = swaps(sides(self));
        for Swap { legs, .. } in &swaps {
            for &leg in legs {
                let mut row = self.batch.activity(leg);
                (row.kind, row.role) = match row.kind {
                    Kind::Adjustment | Kind::Exchange => (Kind::Exchange, Role::Plain),
                    Kind::Reward => (Kind::TransferIn, Role::Conversion),
                    kind => (kind, Role::Conversion),
                };
                // Any number will do that no other swap has.
                row.event = legs[0] + 1;
                self.batch.replace(leg, row);
            }
        }
        let others = self.batch.activities.iter_mut().filter(|row| row.role == Role::PossibleSwap);
        others.for_each(|row| row.role = Role::Plain);
        self.diagnostics.extend(at_most_a_few(swaps.into_iter().map(|swap| swap.finding).collect()));
    }
}

/// Oldest first.
fn sides(ledger: &Ledger) -> impl Iterator<Item = Side<'_>> {
    let is_leg = |entry: &Entry| {
        entry.role == Role::PossibleSwap || entry.role == Role::Conversion && entry.listing().is_coin()
    };
    let mut sides = IndexMap::<_, Side, foldhash::fast::RandomState>::default();
    for leg in ledger.entries().filter(is_leg) {
        let key = (leg.position(), leg.currency, leg.moment.day, leg.kind, leg.amount().is_negative());
        let side = sides.entry(key).or_insert(Side { legs: Vec::new(), size: Figure::ZERO });
        side.size += leg.quantity() + leg.amount().abs();
        side.legs.push(leg);
    }
    sides.into_values()
}

fn swaps<'a>(sides: impl Iterator<Item = Side<'a>>) -> Vec<Swap> {
    let (mut leaving, arriving): (Vec<_>, Vec<_>) = sides.partition(Side::leaves);
    let (mut income, mut known): (Vec<_>, Vec<_>) = arriving.into_iter().partition(Side::is_income);
    // Where the export names the new side of a swap, the old one needs no other.
    for fits in [Side::replaces, |_: &Side, _: &Side| true] {
        leaving.retain(|old| old.successors(&known, fits).first().map(|&new| known.remove(new)).is_none());
    }
    let mut swaps = Vec::new();
    for fits in [Side::equals, Side::replaces] {
        leaving.retain(|old| {
            let found = old.successors(&income, fits);
            let rival = found.get(1).map(|&rival| income[rival].to_string());
            swaps.extend(found.first().map(|&new| Swap::new(old, &income.remove(new), rival)));
            found.is_empty()
        });
    }
    swaps
}

impl Side<'_> {
    fn leaves(&self) -> bool {
        self.legs[0].shares().is_negative() || self.legs[0].amount().is_negative()
    }

    fn is_income(&self) -> bool {
        matches!(self.legs[0].kind, Kind::Reward | Kind::Adjustment)
    }

    fn equals(&self, old: &Self) -> bool {
        self.size == old.size
    }

    /// A coin is mostly replaced at a power of ten, and money one for one.
    fn replaces(&self, old: &Self) -> bool {
        match self.legs[0].has_security() && old.legs[0].has_security() {
            true => have_same_digits(self.size, old.size),
            false => self.equals(old),
        }
    }

    /// The indexes of those that could have replaced it, the nearest first.
    fn successors(&self, arriving: &[Self], fits: fn(&Self, &Self) -> bool) -> Vec<usize> {
        let days = |new: &Self| self.legs[0].moment.day.days_to(new.legs[0].moment.day);
        let near = arriving.partition_point(|new| days(new) < -DAYS_APART)
            ..arriving.partition_point(|new| days(new) <= DAYS_APART);
        let is_own = |new: &Self| new.legs[0].account_index() == self.legs[0].account_index();
        let mut found =
            Vec::from_iter(near.filter(|&new| is_own(&arriving[new]) && fits(&arriving[new], self)));
        found.sort_by_key(|&new| days(&arriving[new]).abs());
        found
    }
}

impl std::fmt::Display for Side<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.legs[0] {
            leg if leg.has_security() => write!(f, "{} {}", self.size, leg.listing().label()),
            leg => write!(f, "{} {}", self.size, leg.currency),
        }
    }
}

impl Swap {
    fn new(old: &Side, new: &Side, rival: Option<String>) -> Self {
        let message = format!("{new} are booked as a swap for the {old} that left, and not as income");
        let finding = match rival {
            None => Diagnostic::note(Code::ActivityTokenSwap, message),
            Some(rival) => {
                Diagnostic::warning(Code::ActivityTokenSwap, format!("{message}, but {rival} fit as well"))
                    .with_hint(
                        "check which coin replaced the old one, and move its cost in the tracker if need be",
                    )
            }
        };
        Self {
            legs: old.legs.iter().chain(&new.legs).map(|leg| leg.index).collect(),
            finding: finding.in_file(new.legs[0].file()).on_line(new.legs[0].line()),
        }
    }
}
