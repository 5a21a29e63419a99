//! The neutral table. Its columns are named after the variables.

use super::sheet::Sheet;
use super::{Declaration, Output, Tickers, Writing};
use crate::{Instrument, NumberFormat};

pub(super) const TARGET: Declaration = Declaration {
    name: "activities",
    title: "Activity table",
    description: "The neutral table itself, with every detail.",
    extension: "csv",
    further_files: &[],
    further_header: "",
    other_file_type: None,
    number_format: None,
    tickers: Tickers::PassedOn,
    does_not_track: &[],
    write,
    steps: |_, _| Vec::new(),
};

const HEADERS: &str = "date,type,symbol,isin,name,instrument,quantity,price,price_currency,fx_rate,fee,tax,amount,currency,ratio,account,note,id,payee,memo,category,other_account,transfer";

fn write(writing: &mut Writing) -> Vec<Output> {
    writing.write(|stretch, _| {
        let mut sheet = Sheet::new(HEADERS, NumberFormat::Point);
        for entry in stretch.entries() {
            let listing = entry.listing();
            sheet.moment(entry.moment).word(entry.kind.name());
            sheet.text(&listing.symbol).word(&listing.isin).text(&listing.name);
            sheet
                .word(listing.instrument.map_or("", Instrument::name))
                .stated(entry.quantity())
                .stated(entry.price());
            sheet.word(if entry.price().is_zero() { "" } else { entry.price_currency.code() });
            sheet.stated(entry.fx_rate().unwrap_or_default()).stated(entry.fee()).stated(entry.tax());
            sheet
                .number(entry.amount())
                .word(entry.currency.code())
                .stated(entry.ratio().unwrap_or_default());
            sheet.text(entry.account()).text(entry.note()).composed(|id| entry.push_id(id));
            let particulars = entry.particulars();
            sheet.text(particulars.payee).text(particulars.memo);
            sheet.text(entry.category().unwrap_or_default()).text(particulars.other_account);
            sheet.composed(|id| entry.other_side().into_iter().for_each(|side| side.push_id(id))).end();
        }
        [sheet.into_output("")]
    })
}
