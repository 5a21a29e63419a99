//! The cash of a merged record is booked with its lead, whereas the running balance counts it at its own place.

use bxp_values::number::Decimal;

use crate::currency::Unit;
use crate::{Activity, Batch, Currency, Figure};

/// What a record that is merged into another changes by itself.
#[derive(Clone, Copy, Debug)]
pub struct MergedCash {
    record: u32,
    lead: u32,
    /// `NONE` stands for that of the lead's row.
    currency: Currency,
    amount: Figure,
}

/// A change of cash, at the place of a record.
#[derive(Clone, Copy)]
pub(super) struct Posting {
    pub record: u32,
    pub account: u32,
    pub currency: Currency,
    pub amount: Figure,
}

impl From<Activity> for Posting {
    fn from(Activity { record, account, currency, amount, .. }: Activity) -> Self {
        Self { record, account, currency, amount }
    }
}

impl Batch {
    /// Notes that the rows of the record `lead` book an amount which is that of `record`. Coins have no balance.
    pub fn note_merged_cash(&mut self, (record, lead): (u64, u64), unit: &str, amount: Decimal) {
        let Some(unit) = Unit::read(unit, false).filter(|_| !amount.is_zero()) else { return };
        let amount = Figure(amount) / unit.scale();
        self.merged_cash.push(MergedCash {
            record: record as u32,
            lead: lead as u32,
            currency: unit.currency(),
            amount,
        });
    }

    /// What takes each merged amount from its lead back to its own record, in the file's order.
    pub(super) fn returns_of_merged_cash(&self) -> Vec<Posting> {
        let mut postings = Vec::new();
        for &MergedCash { record, lead, currency, amount } in &self.merged_cash {
            let rows = &self.activities[self.activities.partition_point(|row| row.record < lead)..];
            let mut rows = rows.iter().take_while(|row| row.record == lead);
            if let Some(row) = rows.find(|row| [Currency::NONE, row.currency].contains(&currency)) {
                let own = Posting { record, account: row.account, currency: row.currency, amount };
                postings.extend([own, Posting { record: lead, amount: -amount, ..own }]);
            }
        }
        postings.sort_by_key(|posting| posting.record);
        postings
    }
}
