//! Finds short sales of shares, which Wealthfolio books only if they are marked.
//!
//! It skips a marked sale of shares that it holds, cash and all, and an export may well begin after they were
//! bought. So only sales that start from nothing and are bought back to the last share count as short.

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::{HashMap, HashSet};

use super::assets::Asset;
use crate::targets::losses::{Losses, described};
use crate::{Entry, Figure, Instrument, Kind, Ledger};

#[derive(Default)]
struct Position<'a> {
    held: Figure,
    /// The trades since the holding fell below nothing, with their places.
    below_nothing: Vec<(usize, Entry<'a>)>,
    /// It has done what no plain short sale does, so the files probably lack its beginning.
    is_partial: bool,
}

/// The places in the ledger of the sales that open a short position, and of the purchases that close it.
pub(super) fn short_trades(ledger: &Ledger, assets: &[Asset], losses: &mut Losses) -> HashSet<usize> {
    let mut positions = HashMap::<(u32, u32), Position>::default();
    let mut shorts = Vec::new();
    for (place, entry) in ledger.entries().enumerate() {
        if entry.shares().is_zero() || assets[entry.security as usize].instrument != Some(Instrument::Equity)
        {
            continue;
        }
        let position = positions.entry(entry.position()).or_default();
        let (before, after) = (position.held, position.held + entry.shares());
        position.held = after;
        if before.min(after) > -Figure::scaled(1, 6) {
            continue;
        }
        let is_trade = matches!(entry.kind, Kind::Buy | Kind::Sell) && entry.value().is_positive();
        position.is_partial |= !is_trade || before.max(after).is_positive();
        if is_trade {
            position.below_nothing.push((place, entry));
        }
        if after.is_zero() && !position.is_partial {
            shorts.append(&mut position.below_nothing);
        }
    }

    for (_, sale) in sales_among(shorts.iter()) {
        let hint = "if you held those shares before, convert the earlier exports too, or Wealthfolio skips both trades";
        losses.report(sale, hint, || {
            let message =
                format!("{} is written as a short sale, since it is bought back later", described(sale));
            Diagnostic::note(Code::TargetShort, message)
        });
    }
    for (_, sale) in sales_among(positions.values().flat_map(|position| &position.below_nothing)) {
        let hint = "if it is a short sale, give it the subtype Sell Short in Wealthfolio, and its purchase Buy to Cover";
        losses.report(sale, hint, || {
            let message =
                format!("{} is written as a sale of shares from before these files", described(sale));
            Diagnostic::note(Code::TargetShort, message)
        });
    }
    shorts.into_iter().map(|(place, _)| place).collect()
}

/// Oldest first.
fn sales_among<'a: 'b, 'b>(trades: impl Iterator<Item = &'b (usize, Entry<'a>)>) -> Vec<(usize, Entry<'a>)> {
    let mut sales: Vec<_> = trades.copied().filter(|(_, trade)| trade.kind == Kind::Sell).collect();
    sales.sort_by_key(|(place, _)| *place);
    sales
}
