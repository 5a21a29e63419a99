//! The view in which an unknown file's columns get their roles.

use askama::Template;
use bxp_engine::date::Order;
use bxp_engine::diagnostic::{Code, Diagnostic, Severity};
use bxp_engine::ledger::{Cash, Entry};
use bxp_engine::library::{Booking, Mapping, Role};
use serde_json::json;

use super::accounts::balance;
use super::figures::{activities, money, stated_money, stated_quantity};
use super::file::order_label;
use crate::imports::{Mapper, worded};
use crate::pages::parts::{Findings, counted};

const SHOWN_ROWS: usize = 6;
const SHOWN_ACTIVITIES: usize = 50;

#[derive(Template)]
#[template(path = "import/mapper.html")]
pub struct Mapped<'a> {
    mapper: &'a Mapper,
    mapping: &'a Mapping,
}

impl<'a> Mapped<'a> {
    pub fn of(mapper: &'a Mapper) -> Self {
        Self { mapper, mapping: &mapper.mapping }
    }

    fn guesses(&self) -> Vec<String> {
        self.mapping.guesses.iter().map(|guess| self.mapping.describe(*guess)).collect()
    }

    fn findings(&self) -> Vec<Diagnostic> {
        let all = match &self.mapper.result {
            Ok(import) => Vec::from_iter(import.diagnostics().iter().chain(import.ledger.diagnostics())),
            Err(error) => vec![&**error],
        };
        // Their way out is here, not where the hints say.
        let plain = |found: &Diagnostic| {
            let mut found = Diagnostic { file: None, hint: None, ..worded(found.clone()) };
            if found.code == Code::RowsUnmatched {
                "left out until you choose what their kind of record is".clone_into(&mut found.message);
            }
            found
        };
        all.into_iter().filter(|found| found.severity != Severity::Note).map(plain).collect()
    }

    fn entries(&self) -> Vec<Entry<'a>> {
        self.mapper.result.iter().flat_map(|import| import.ledger.entries()).take(SHOWN_ACTIVITIES).collect()
    }

    fn count(&self) -> u64 {
        self.mapper.result.as_ref().map_or(0, |import| import.ledger.summary().activities)
    }

    fn cash(&self) -> &'a [Cash] {
        self.mapper.result.as_ref().map_or(&[], |import| &import.ledger.summary().cash)
    }
}

/// The arguments of the command that a control sends its value with.
fn part(part: &str, place: &usize) -> String {
    json!({ "part": part, "place": place }).to_string()
}

fn role_name(role: Option<&Role>) -> String {
    json!(role).as_str().unwrap_or_default().to_owned()
}

fn booking_name(booking: Option<&Booking>) -> &'static str {
    booking.map_or("", |booking| booking.name())
}

fn booking_title(booking: &Booking) -> String {
    match booking {
        Booking::Payment => "money in or out, by its sign".to_owned(),
        Booking::Trade => "buy or sell, by its sign".to_owned(),
        Booking::Skip => "nothing: skip such records".to_owned(),
        Booking::As(kind) => kind.in_words(),
    }
}

fn way(is_out: &Option<bool>) -> &'static str {
    is_out.map_or("", |is_out| if is_out { "out" } else { "in" })
}
