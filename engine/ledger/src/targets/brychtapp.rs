//! brycht.app takes purchases and sales, and no cash.

use super::sheet::{Locale, Sheet};
use super::stretch::Stretches;
use super::trade::Trade;
use super::{NO_SUCH_TYPE, Output};
use crate::{Figure, Kind};

const HEADERS: &str = "date,type,ticker,quantity,price,currency,fees,notes,isin";

/// The price that stands for "free".
const NEXT_TO_NOTHING: Figure = Figure::scaled(1, 8);

pub(super) fn write(stretches: &mut Stretches) -> Vec<Output> {
    let tickers = stretches.ledger.tickers();
    stretches.write(|stretch, losses| {
        let mut sheet = Sheet::new(HEADERS, Locale::English);
        for entry in stretch.entries() {
            match Trade::of(entry, losses) {
                Some(trade) => {
                    sheet.day(entry.moment).word(if trade.buys { "BUY" } else { "SELL" });
                    sheet.text(&tickers[entry.security as usize]).number(trade.quantity);
                    sheet.number(trade.price.stated().unwrap_or(NEXT_TO_NOTHING)).word(trade.currency());
                    sheet.stated(trade.fee).comment(entry).word(&entry.listing().isin).end();
                }
                None if entry.kind == Kind::Split => losses.leave_out_split(entry),
                None => losses.leave_out(entry, NO_SUCH_TYPE),
            }
        }
        [sheet.into_output("")]
    })
}
