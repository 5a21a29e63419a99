//! Ghostfolio's JSON, which also creates the accounts, with their cash.

use std::collections::BTreeMap;
use std::io::Write;

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::HashSet;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use super::assets::{Asset, OWN_PREFIX, currency_code};
use super::{File, ImportRow};
use crate::targets::sheet::push_comment;
use crate::targets::survey::Survey;
use crate::targets::{Output, Writing};
use crate::{Currency, Day, Entry, Figure, Ledger};

#[derive(Default)]
pub(super) struct Json {
    bytes: Vec<u8>,
    rows: u64,
}

impl File for Json {
    const IS_COMPLETED: bool = true;

    fn push(&mut self, entry: Entry, row: ImportRow) {
        let mut comment = String::new();
        push_comment(entry, row.part, &mut comment);
        let [comment, symbol] = [comment, symbol(row.asset)].map(Value::from);
        let (account, source) = (uuid(entry.account()), row.asset.data_source());
        let (date, kind) = (row.moment.to_string().replace(' ', "T"), row.action.to_ascii_uppercase());
        let ImportRow { currency, figures: [quantity, price, fee], .. } = row;
        // By hand, so that the figures keep all their digits. A vector takes any write.
        _ = write!(
            self.bytes,
            ",\n{{\"accountId\":\"{account}\",\"date\":\"{date}\",\"type\":\"{kind}\",\"symbol\":{symbol},\
             \"dataSource\":\"{source}\",\"currency\":\"{currency}\",\"quantity\":{quantity},\
             \"unitPrice\":{price},\"fee\":{fee},\"comment\":{comment}}}"
        );
        self.rows += 1;
    }

    fn start() -> Self {
        Self::default()
    }

    fn finish(self) -> Output {
        Output { suffix: String::new(), pieces: vec![Vec::new(), self.bytes], rows: self.rows }
    }

    fn complete(output: &mut Output, writing: &mut Writing, assets: &[Asset]) {
        if output.rows == 0 {
            output.append(placeholder(writing));
        }
        let survey = writing.survey();
        let (accounts, profiles) =
            (accounts(writing.ledger, &survey), profiles(writing.ledger, &survey, assets));
        output.pieces[0] =
            format!("{{\"accounts\":{accounts},\n\"assetProfiles\":{profiles},\n\"activities\":[").into();
        if let Some(first_rows) = output.pieces[1..].iter_mut().find(|piece| !piece.is_empty()) {
            // The comma before the first activity.
            first_rows.remove(0);
        }
        output.pieces.push(b"\n]}\n".into());
    }
}

/// Ghostfolio imports no file without an activity, so an account that has only cash comes with a fee of nothing.
/// That is of no use in a later delivery, since it leaves the balance of an account that it has as it is.
fn placeholder(writing: &mut Writing) -> Output {
    let (mut file, moves_cash) = (Json::start(), |entry: &Entry| !entry.amount().is_zero());
    let Some(entry) = writing.whole().entries().find(moves_cash) else { return file.finish() };
    let is_first = writing.ledger.entries().find(moves_cash).is_some_and(|first| first.index == entry.index);
    if let Some(currency) = currency_code(&entry.currency).filter(|_| is_first) {
        writing
            .losses
            .adapt(entry, "a fee of 0 as well, since the tracker imports no file without an activity");
        let (moment, figures) = (entry.moment, [Figure::ZERO; 3]);
        file.push(
            entry,
            ImportRow { moment, action: "fee", asset: Asset::FEE, currency, figures, part: "account" },
        );
    } else {
        writing.losses.report(entry, "set the account's cash balance in Ghostfolio yourself", || {
            let message = "only cash comes and goes, and Ghostfolio imports no file without an activity";
            Diagnostic::warning(Code::TargetByHand, message)
        });
    }
    file.finish()
}

/// An account there has one currency, so the cash in each further one is an account of its own.
fn accounts(ledger: &Ledger, survey: &Survey) -> Value {
    let mut changes = BTreeMap::<(&str, Currency), BTreeMap<Day, Figure>>::new();
    for entry in ledger.entries().filter(|entry| !entry.amount().is_zero()) {
        let days = changes.entry((entry.account(), entry.currency)).or_default();
        *days.entry(entry.moment.day).or_default() += entry.amount();
    }
    let mut accounts = Vec::new();
    for account in survey.accounts() {
        let known =
            account.cash.iter().filter_map(|cash| Some((cash.currency, currency_code(&cash.currency)?)));
        for (place, (currency, code)) in known.enumerate() {
            let name =
                if place == 0 { account.name.to_owned() } else { format!("{} ({currency})", account.name) };
            let days = changes.remove(&(account.name, currency)).unwrap_or_default();
            let balances = days.into_iter().scan(Figure::ZERO, |balance, (day, change)| {
                *balance += change;
                let value = balance.to_string().parse::<f64>().ok()?;
                Some(json!({ "date": format!("{day}T00:00:00.000Z"), "value": value }))
            });
            let (id, balances) = (uuid(&name), balances.collect::<Value>());
            accounts.push(
                json!({ "id": id, "name": name, "currency": code, "platformId": null, "balances": balances }),
            );
        }
    }
    accounts.into()
}

/// Without these, Ghostfolio makes a new asset for each row, and then sees no duplicates.
fn profiles(ledger: &Ledger, survey: &Survey, assets: &[Asset]) -> Value {
    let usual = survey.accounts().next().map_or(Currency::USD, |account| account.currency());
    let securities = (assets.iter().zip(&ledger.listings).zip(&survey.securities))
        .filter_map(|((asset, listing), usage)| Some((*asset, listing.quoted_in, *usage.currencies.first()?)))
        .map(|(asset, quoted, first)| (asset, if quoted == Currency::NONE { first } else { quoted }));
    let mut seen = HashSet::default();
    (securities.chain(Asset::LABELS.map(|label| (label, usual))))
        .filter(|(asset, _)| asset.is_manual && seen.insert(*asset))
        .map(|(asset, currency)| {
            let currency = currency_code(&currency).unwrap_or("USD");
            json!({ "symbol": symbol(asset), "name": asset.code, "dataSource": "MANUAL", "currency": currency })
        })
        .collect()
}

fn symbol(asset: Asset) -> String {
    if asset.is_manual && !asset.code.starts_with(OWN_PREFIX) {
        uuid(asset.code)
    } else {
        asset.code.to_owned()
    }
}

/// The same for the same name, so that a later import finds what an earlier one created.
fn uuid(name: &str) -> String {
    let hex = format!("{:032x}", xxh3_128(name.as_bytes()));
    format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}
