//! The neutral table. Its columns are named after the variables.

use super::Output;
use super::sheet::{Locale, Sheet};
use super::stretch::Stretches;
use crate::Instrument;

const HEADERS: &str = "date,type,symbol,isin,name,instrument,quantity,price,price_currency,fx_rate,fee,tax,amount,currency,ratio,account,note,id";

pub(super) fn write(stretches: &mut Stretches) -> Vec<Output> {
    stretches.write(|stretch, _| {
        let mut sheet = Sheet::new(HEADERS, Locale::English);
        for entry in stretch.entries() {
            let listing = entry.listing();
            sheet.moment(entry.moment).word(entry.kind.name());
            sheet.text(&listing.symbol).word(&listing.isin).text(&listing.name);
            sheet
                .word(listing.instrument.map_or("", Instrument::name))
                .stated(entry.quantity)
                .stated(entry.price);
            sheet.word(if entry.price.is_zero() { "" } else { entry.price_currency.code() });
            sheet.stated(entry.fx_rate().unwrap_or_default()).stated(entry.fee).stated(entry.tax);
            sheet.number(entry.amount).word(entry.currency.code()).stated(entry.ratio().unwrap_or_default());
            sheet.text(entry.account()).text(entry.note()).composed(|id| entry.push_id(id)).end();
        }
        [sheet.into_output("")]
    })
}
