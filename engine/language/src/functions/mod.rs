//! The built-in functions, by family.

mod branches;
mod builder;
mod calendar;
mod currencies;
mod dates;
pub(crate) mod letters;
mod logic;
mod lookup;
mod maps;
mod needle;
mod numbers;
mod options;
mod prepared;
mod prices;
mod regex;
mod search;
mod source;
mod text;
mod zones;

pub use calendar::written_date;
pub use dates::read_date;
pub use lookup::LookedUp;
pub use prices::read_money;

use super::catalog::Family;

pub const FAMILIES: &[Family] = &[
    Family { name: "Logic", functions: logic::FUNCTIONS },
    Family { name: "Text", functions: text::FUNCTIONS },
    Family { name: "Case and accents", functions: letters::FUNCTIONS },
    Family { name: "Searching text", functions: search::FUNCTIONS },
    Family { name: "Regular expressions", functions: regex::FUNCTIONS },
    Family { name: "Maps", functions: maps::FUNCTIONS },
    Family { name: "Kinds, lookups and groups", functions: lookup::FUNCTIONS },
    Family { name: "Numbers", functions: numbers::FUNCTIONS },
    Family { name: "Money", functions: prices::FUNCTIONS },
    Family { name: "Currencies", functions: currencies::FUNCTIONS },
    Family { name: "Options", functions: options::FUNCTIONS },
    Family { name: "Reading dates", functions: dates::FUNCTIONS },
    Family { name: "Calendar", functions: calendar::FUNCTIONS },
    Family { name: "Time zones", functions: zones::FUNCTIONS },
    Family { name: "Row and file", functions: source::FUNCTIONS },
];
