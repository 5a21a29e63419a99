//! What a book needs of exports and ledgers: accounts of its own choosing, proof that a file continues an
//! account, and the records that each activity was made from.

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Account, Entry, Export, Figure, Ledger, Period, StatedBalance};

/// The account that an export's rows are booked in.
pub struct Assignment {
    pub account: Account,
    /// The name that their ids are made from.
    pub name_in_ids: String,
}

impl Export {
    /// Those that it has rows of.
    pub fn accounts(&self) -> impl Iterator<Item = &Account> {
        let has_rows = |(_, index): &(_, u32)| self.batch.activities.iter().any(|row| row.account == *index);
        self.batch.accounts.iter().zip(0..).filter(has_rows).map(|(account, _)| account)
    }

    /// `identity` stands for its bytes, and a higher `rank` says that it was added later.
    pub fn keep_as(&mut self, identity: u64, rank: u32) {
        (self.origin.identity, self.origin.rank) = (identity, rank);
    }

    pub fn assign_accounts(&mut self, mut assign: impl FnMut(&Account) -> Assignment) {
        let used: Vec<_> = self.accounts().cloned().collect();
        let stated = std::mem::take(&mut self.batch.accounts);
        let assigned: Vec<_> = (stated.iter())
            .map(|stated| {
                let Assignment { account, name_in_ids } =
                    assign(if used.contains(stated) { stated } else { used.first().unwrap_or(stated) });
                (
                    self.batch.accounts.insert_full(account).0 as u32,
                    Some(name_in_ids).filter(|name| *name != stated.name),
                )
            })
            .collect();
        for place in 0..self.batch.activities.len() {
            let (account, name_in_ids) = &assigned[self.batch.activities[place].account as usize];
            self.batch.activities[place].account = *account;
            name_in_ids.iter().for_each(|name| self.batch.fingerprint_again(place, name));
        }
        let positions = self.batch.positions.iter_mut().map(|position| &mut position.account);
        for account in positions.chain(self.balances.iter_mut().map(|balance| &mut balance.account)) {
            *account = assigned[*account as usize].0;
        }
        self.keep_account_name();
    }
}

/// What some exports of one account have that no other account's would.
#[derive(Default)]
pub struct Evidence {
    has_rows: bool,
    rows_with_ids: HashSet<u64>,
    rows_with_balances: HashSet<(u64, u32)>,
    balances: Vec<StatedBalance>,
}

impl<'a> Extend<&'a Export> for Evidence {
    fn extend<I: IntoIterator<Item = &'a Export>>(&mut self, exports: I) {
        for export in exports {
            let rows = || export.batch.activities.iter();
            self.has_rows |= export.activity_count() > 0;
            self.rows_with_ids.extend(rows().filter(|row| row.id_length > 0).map(|row| row.fingerprint));
            self.rows_with_balances
                .extend(rows().filter(|row| row.balance != 0).map(|row| (row.fingerprint, row.balance)));
            let dated =
                |days: Period| export.balances.iter().map(move |balance| StatedBalance { days, ..*balance });
            self.balances.extend(export.origin.days.into_iter().flat_map(dated));
        }
    }
}

impl<'a> FromIterator<&'a Export> for Evidence {
    fn from_iter<I: IntoIterator<Item = &'a Export>>(exports: I) -> Self {
        let mut evidence = Self::default();
        evidence.extend(exports);
        evidence
    }
}

impl Evidence {
    pub fn is_empty(&self) -> bool {
        !self.has_rows
    }

    /// Whether both are about one account.
    pub fn continues(&self, other: &Self) -> bool {
        // Two new accounts may well begin with the same deposit and the same purchase.
        const SHARED_BALANCES: usize = 3;
        let leads_to = |before: &StatedBalance, after: &StatedBalance| {
            before.currency == after.currency
                && before.days.last <= after.days.first
                && before.closing == after.opening
                && before.closing != Figure::ZERO
        };
        !self.rows_with_ids.is_disjoint(&other.rows_with_ids)
            || self.rows_with_balances.intersection(&other.rows_with_balances).count() >= SHARED_BALANCES
            || self
                .balances
                .iter()
                .any(|own| other.balances.iter().any(|it| leads_to(own, it) || leads_to(it, own)))
    }
}

/// The records of the rows that were merged into others, by the index of the activity that stands for them.
pub struct SourceRecords(HashMap<u32, Vec<u64>>);

fn own_record(entry: Entry) -> u64 {
    xxh3_64_with_seed(
        &entry.record.to_le_bytes(),
        entry.ledger.origins[entry.activity.file as usize].identity,
    )
}

impl SourceRecords {
    /// A hash for each record that the activity was made from, in any export.
    pub fn of(&self, entry: Entry) -> impl Iterator<Item = u64> + use<'_> {
        [own_record(entry)].into_iter().chain(self.0.get(&entry.index).into_iter().flatten().copied())
    }
}

impl Ledger {
    pub fn source_records(&self) -> SourceRecords {
        let mut records = SourceRecords(HashMap::default());
        for double in &self.doubles {
            let dropped: Vec<_> = records.of(self.entry(double.dropped)).collect();
            records.0.entry(double.kept).or_default().extend(dropped);
        }
        records
    }

    /// The entry at a place in the order of time.
    pub fn entry_at(&self, place: usize) -> Option<Entry<'_>> {
        self.order.get(place).map(|&index| self.entry(index))
    }

    /// Each listing's ticker as no one tracker spells it, by [`Entry::listing_index`].
    pub fn plain_tickers(&self) -> Vec<String> {
        self.listings.iter().map(|listing| listing.ticker("")).collect()
    }
}
