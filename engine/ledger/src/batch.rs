//! Compact storage for the activities of a stretch of rows.

use bxp_values::diagnostic::Diagnostic;
use indexmap::IndexSet;
use xxhash_rust::xxh3::xxh3_64;

use super::activity::{Particulars, Security};
use super::balances::MergedCash;
use super::findings::Findings;
use super::positions::StatedPosition;
use super::slim::{LargeFigures, Stored};
use super::text::composed;
use super::{Account, Activity, Currency, Day, Figure, Kind};

/// Ends each of the particulars.
const SEPARATOR: char = '\0';

type Interned<T> = IndexSet<T, foldhash::fast::RandomState>;

/// The activities of consecutive rows, in the file's order. Each worker fills one, and they are appended.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub(super) activities: Vec<Stored>,
    pub(super) large: LargeFigures,
    pub(super) statements: Vec<Statement>,
    pub(super) merged_cash: Vec<MergedCash>,
    pub(super) positions: Vec<StatedPosition>,
    pub(super) securities: Interned<Security<String>>,
    pub(super) accounts: Interned<Account>,
    pub(super) findings: Findings,
    /// How many rows could not be read.
    pub(super) refused: u64,
    pub(super) expects_balances: bool,
    text: String,
    scratch: Vec<u8>,
}

/// A sum that the file states, to check its rows against.
#[derive(Clone, Copy, Debug)]
pub(super) struct Statement {
    /// One of the checking types, or `None` for `$balance`.
    pub kind: Option<Kind>,
    pub amount: Figure,
    pub currency: Currency,
    pub account: u32,
    pub day: Day,
    pub record: u32,
    pub line: u32,
}

impl Statement {
    /// Whether it counts at its place among the rows, and not for the whole file.
    pub fn is_running(&self) -> bool {
        matches!(self.kind, None | Some(Kind::Hold | Kind::Revaluation))
    }
}

/// The texts of an activity that is about to be stored.
#[derive(Clone, Copy, Default)]
pub(super) struct Labels<'a> {
    pub security: Security<&'a str>,
    pub id: &'a str,
    pub note: &'a str,
    pub particulars: Particulars<'a>,
}

impl Batch {
    /// Says that the template reads a running balance, so that cash without one is reported as unchecked.
    pub fn expect_balances(&mut self) {
        self.expects_balances = true;
    }

    pub(super) fn account(&mut self, name: &str, number: &str) -> u32 {
        let known = self.accounts.get_index_of(&(name, number));
        known.unwrap_or_else(|| {
            self.accounts.insert_full(Account { name: name.into(), number: number.into() }).0
        }) as u32
    }

    pub(super) fn security(&mut self, security: Security<&str>) -> u32 {
        let known = self.securities.get_index_of(&security);
        known.unwrap_or_else(|| self.securities.insert_full(security.owned()).0) as u32
    }

    pub(super) fn push(&mut self, mut activity: Activity, labels: Labels) {
        activity.security = self.security(labels.security);
        activity.text_start = self.text.len();
        activity.id_length = labels.id.len() as u32;
        activity.note_length = labels.note.len() as u32;
        self.text.push_str(labels.id);
        self.text.push_str(labels.note);
        if labels.particulars != Particulars::default() {
            let (start, Particulars { payee, memo, category, other_account }) =
                (self.text.len(), labels.particulars);
            for text in [payee, memo, category, other_account] {
                self.text.extend(text.split(SEPARATOR));
                self.text.push(SEPARATOR);
            }
            activity.particulars_length = (self.text.len() - start) as u32;
        }
        // The number is left out, so that a row keeps its id whether or not its file states one.
        let account = &self.accounts[activity.account as usize].name;
        activity.fingerprint = fingerprint(&activity, labels, account, &mut self.scratch);
        self.activities.push(self.large.store(activity));
    }

    #[inline(always)]
    pub(super) fn activity(&self, index: u32) -> Activity {
        self.large.restore(&self.activities[index as usize])
    }

    pub(super) fn replace(&mut self, index: u32, activity: Activity) {
        self.activities[index as usize] = self.large.store(activity);
    }

    /// Makes the id of the activity at `place` from another name of its account.
    pub(super) fn fingerprint_again(&mut self, place: usize, account: &str) {
        let (activity, mut scratch) = (self.activity(place as u32), std::mem::take(&mut self.scratch));
        let security = self.securities[activity.security as usize].borrowed();
        let labels = Labels { security, id: self.broker_id(&self.activities[place]), ..Labels::default() };
        self.activities[place].fingerprint = fingerprint(&activity, labels, account, &mut scratch);
        self.scratch = scratch;
    }

    /// Takes over rows that come later. That batch is left empty, and keeps its memory for the next rows.
    pub fn append(&mut self, later: &mut Self) {
        if self.accounts.is_empty()
            && self.merged_cash.is_empty()
            && self.findings.is_empty()
            && self.refused == 0
        {
            return std::mem::swap(self, later);
        }
        let securities: Vec<_> =
            later.securities.drain(..).map(|security| self.securities.insert_full(security).0).collect();
        let accounts: Vec<_> =
            later.accounts.drain(..).map(|account| self.accounts.insert_full(account).0 as u32).collect();
        let offset = self.text.len();
        self.text.push_str(&later.text);
        later.text.clear();
        let large = std::mem::take(&mut later.large);
        self.activities.extend(later.activities.drain(..).map(|activity| Stored {
            security: securities[activity.security as usize] as u32,
            account: accounts[activity.account as usize],
            text_start: activity.text_start + offset,
            ..self.large.store(large.restore(&activity))
        }));
        let moved =
            |statement: Statement| Statement { account: accounts[statement.account as usize], ..statement };
        self.statements.extend(later.statements.drain(..).map(moved));
        self.merged_cash.append(&mut later.merged_cash);
        self.positions.extend(later.positions.drain(..).map(|position| StatedPosition {
            security: securities[position.security as usize] as u32,
            account: accounts[position.account as usize],
            ..position
        }));
        self.findings.append(std::mem::take(&mut later.findings));
        self.refused += std::mem::take(&mut later.refused);
    }

    pub fn warnings(&self) -> u64 {
        self.findings.warnings()
    }

    pub fn into_findings(self) -> impl Iterator<Item = Diagnostic> {
        self.findings.into_diagnostics()
    }

    /// A part of a file cannot add up to the totals of the whole.
    pub fn forget_totals(&mut self) {
        self.statements.retain(Statement::is_running);
        self.positions.clear();
    }

    pub(super) fn broker_id(&self, activity: &Stored) -> &str {
        &self.text[activity.text_start..][..activity.id_length as usize]
    }

    pub(super) fn note(&self, activity: &Stored) -> &str {
        &self.text[activity.text_start + activity.id_length as usize..][..activity.note_length as usize]
    }

    pub(super) fn particulars(&self, activity: &Stored) -> Particulars<'_> {
        let start = activity.text_start + (activity.id_length + activity.note_length) as usize;
        let mut texts = self.text[start..][..activity.particulars_length as usize].split(SEPARATOR);
        let [payee, memo, category, other_account] =
            std::array::from_fn(|_| texts.next().unwrap_or_default());
        Particulars { payee, memo, category, other_account }
    }
}

/// A hash of what every export says alike about a row. Trackers remember it in comments, so it must not
/// change between versions or platforms. Notes, names and derived figures are left out, as they vary.
fn fingerprint(activity: &Activity, labels: Labels, account: &str, scratch: &mut Vec<u8>) -> u64 {
    let Security { symbol, isin, name, .. } = labels.security;
    let security = [isin, symbol].into_iter().find(|text| !text.is_empty()).unwrap_or(name);
    let time = if labels.id.is_empty() { activity.moment.time } else { 0 };
    scratch.clear();
    scratch.extend([activity.moment.day.0, time].map(u32::to_le_bytes).as_flattened());
    scratch.extend([activity.quantity, activity.amount].map(|it| it.0.units().to_le_bytes()).as_flattened());
    // The other texts are composed already, but the person may have typed this one.
    let account = &*composed(account);
    for text in [account, labels.id, activity.kind.name(), security, activity.currency.code()] {
        scratch.extend(text.as_bytes());
        // No text holds this byte.
        scratch.push(0xFF);
    }
    xxh3_64(scratch)
}
