//! The typed config, and the checks on it: text → document → schema check → model → checks across keys.

pub mod built_in;
mod candidate;
mod check;
mod conform;
mod edit;
mod extends;
mod files;
mod findings;
mod group_order;
mod kinds;
mod load;
mod model;
mod names;
mod read;
pub mod schema;
mod target;

pub use bxp_formats::encoding::{COMMON as COMMON_ENCODINGS, named as encoding_named};
pub use bxp_formats::{FileType, InputFormat, OutputFormat, Quoting, ZipInput};
pub use bxp_language::table::Keep;
pub use bxp_language::{ColumnAlias, ColumnSource, Formula, Formulas};
pub(crate) use candidate::check_candidate;
pub use edit::{apply, usual_slot};
pub use encoding_rs::Encoding;
pub(crate) use extends::bases;
pub use extends::inherited_text;
pub use files::check_files;
pub use kinds::tested_kinds;
pub use load::{Loaded, is_validator_only, load, template_of};
pub use model::*;
pub use names::{Names, Place, template_node};

/// The top-level key that holds the templates.
pub const TEMPLATES: &str = "conversion_templates";
/// The variable whose value chooses among a template's `kinds`.
pub const KIND: &str = "$kind";
/// The top-level key that makes a config that of a book.
pub const ACCOUNTS: &str = "accounts";
/// The name of a pre-pass that is written without one.
pub const DEFAULT_PRE_PASS: &str = "_default";
