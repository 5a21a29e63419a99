//! The built-in functions, by family.

mod logic;
mod lookup;
mod source;

use super::catalog::Family;

pub const FAMILIES: &[Family] = &[
    Family { name: "Logic", functions: logic::FUNCTIONS },
    Family { name: "Lookups", functions: lookup::FUNCTIONS },
    Family { name: "Row and file", functions: source::FUNCTIONS },
];
