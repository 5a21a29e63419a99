//! The book's accounts: the days that each covers as a bar, and the dialog with the rest.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Html;
use bxp_engine::book::{AccountStatus, Status};
use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::ledger::{Cash, Day, Figure, Gap, Period};
use serde::Deserialize;
use serde_json::json;

use super::chart::{self, Chart};
use super::figures::{money, quantity};
use super::links::{about, settings_link};
use super::{LISTED, rendered};
use crate::App;
use crate::imports::worded;
use crate::pages::parts::{Findings, counted, file_name, icon};
use crate::refusal::Refusal;

/// In percent, so that one day can be seen.
const NARROWEST: f64 = 0.8;
const NAMED_HOLDINGS: usize = 3;

/// The days that all the bars span.
pub struct Timeline(pub Period);

/// A stretch of a bar, in percent of its width.
pub struct Stretch {
    pub start: String,
    pub width: String,
    pub class: &'static str,
    pub title: String,
}

impl Timeline {
    pub fn of(status: &Status) -> Option<Self> {
        let periods = || status.accounts.iter().flat_map(|account| &account.periods);
        Some(Self(Period {
            first: periods().map(|it| it.first).min()?,
            last: periods().map(|it| it.last).max()?,
        }))
    }

    pub fn bar(&self, account: &AccountStatus) -> Vec<Stretch> {
        let Period { first, last } = self.0;
        let at = |day: Day| 100.0 * first.days_to(day) as f64 / first.days_to(last).max(1) as f64;
        let stretch = |days: Period, class, title| {
            let width = (at(days.last) - at(days.first)).max(if first == last { 100.0 } else { NARROWEST });
            let start = at(days.first).min(100.0 - width);
            Stretch { start: format!("{start:.2}%"), width: format!("{width:.2}%"), class, title }
        };
        let covered = account
            .periods
            .iter()
            .map(|&days| stretch(days, "covered", format!("{} to {}", days.first, days.last)));
        covered.chain(account.gaps.iter().map(|gap| stretch(gap.days, "gap", gap_words(gap)))).collect()
    }
}

pub fn gap_words(Gap { days, missing, currency }: &Gap) -> String {
    let proof = missing.map_or("no export".to_owned(), |sum| format!("{} {currency} missing", money(sum)));
    format!("Gap from {} to {}: {proof}", days.first, days.last)
}

/// With what the broker says that the account held before its first activity.
pub fn balance(cash: &Cash) -> Figure {
    cash.net + cash.balance.map_or(Figure::ZERO, |stated| stated.opening)
}

/// Beside a currency that agrees with the statement, one without a remark would seem to agree too.
pub fn has_checked_cash(account: &AccountStatus) -> bool {
    account.cash.iter().any(|cash| cash.balance.is_some())
}

pub fn some_holdings(account: &AccountStatus) -> String {
    let named = account.holdings.iter().take(NAMED_HOLDINGS);
    let named =
        Vec::from_iter(named.map(|it| format!("{} {}", quantity(it.quantity), it.security))).join(", ");
    match account.holdings.len().saturating_sub(NAMED_HOLDINGS) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

#[derive(Deserialize)]
pub struct Wanted {
    key: String,
}

#[derive(Template)]
#[template(path = "import/account.html")]
struct Dialog<'a> {
    account: &'a AccountStatus,
    is_kept: bool,
    is_only: bool,
    /// The paths of the exports that the book has already.
    exports: Vec<&'a String>,
    findings: Vec<Diagnostic>,
}

pub async fn dialog(State(app): State<App>, Query(wanted): Query<Wanted>) -> Result<Html<String>, Refusal> {
    rendered(move || {
        let state = app.imports.state();
        let (reading, mut accounts) =
            (state.reading(), state.status().into_iter().flat_map(|it| &it.accounts));
        let account = accounts.find(|account| account.key == wanted.key);
        let account = account.ok_or_else(|| Refusal::declined("that account is no longer in the book"))?;
        let settings = reading.history().and_then(|history| history.account_named(&account.name));
        let dialog = Dialog {
            account,
            is_kept: reading.keeps_account(&account.key),
            is_only: settings.is_some_and(|it| it.is_only),
            exports: account.exports.iter().rev().filter(|path| reading.file(path).is_ok()).collect(),
            findings: account.findings.iter().cloned().map(worded).collect(),
        };
        Ok(dialog.render())
    })
    .await
}

impl Dialog<'_> {
    fn values(&self) -> String {
        json!({ "key": self.account.key }).to_string()
    }
}
