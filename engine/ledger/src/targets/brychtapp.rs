//! brycht.app takes purchases and sales, and no cash.

use super::losses::NOT_TRACKED;
use super::sheet::Sheet;
use super::trade::Trade;
use super::{Declaration, Output, Tickers, Writing};
use crate::{Figure, Kind, NumberFormat};

pub(super) const TARGET: Declaration = Declaration {
    name: "brychtapp",
    title: "brycht.app",
    description: "brycht.app's trade import.",
    extension: "csv",
    further_files: &[],
    further_header: "",
    other_file_type: None,
    number_format: None,
    tickers: Tickers::LookedUp,
    does_not_track: &[
        Kind::Dividend,
        Kind::Interest,
        Kind::Fee,
        Kind::Tax,
        Kind::Deposit,
        Kind::Withdrawal,
        Kind::Exchange,
        Kind::Adjustment,
    ],
    write,
    steps: |writing, outputs| {
        vec![format!("Import {} in brycht.app. It takes trades, and no cash.", writing.file(&outputs[0]))]
    },
};

const HEADERS: &str = "date,type,ticker,quantity,price,currency,fees,notes,isin";

/// The price that stands for "free".
const NEXT_TO_NOTHING: Figure = Figure::scaled(1, 8);

fn write(writing: &mut Writing) -> Vec<Output> {
    let tickers: Vec<_> = writing.ledger.listings.iter().map(|listing| listing.ticker("-USD")).collect();
    writing.write(|stretch, losses| {
        let mut sheet = Sheet::new(HEADERS, NumberFormat::Point);
        for entry in stretch.entries() {
            match entry.kind {
                _ if !entry.shares().is_zero() => {
                    for trade in Trade::all_of(entry, losses) {
                        sheet.day(trade.moment).word(if trade.buys { "BUY" } else { "SELL" });
                        sheet.text(&tickers[entry.security as usize]).number(trade.quantity);
                        sheet.number(trade.price.stated().unwrap_or(NEXT_TO_NOTHING));
                        sheet
                            .word(if trade.in_pence { "GBp" } else { trade.currency.code() })
                            .stated(trade.fee);
                        sheet.comment_on_part(entry, trade.part).word(&entry.listing().isin).end();
                    }
                }
                Kind::Split => losses.leave_out_split(entry),
                _ => losses.leave_out(entry, NOT_TRACKED),
            }
        }
        [sheet.into_output("")]
    })
}
