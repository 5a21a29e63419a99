//! A first template for a file that no source knows. [`Mapping::of`] works out what the file means, and
//! [`Mapping::template`] writes that down.

mod balance;
mod cash;
mod dates;
mod kinds;
mod labels;
mod mapping;
mod study;
mod summaries;
mod template;
mod trades;
mod words;

pub use mapping::{
    Booking, Direction, Form, Guess, MappedColumn, Mapping, Role, RowKind, Signs, Status, Summary,
};

pub(super) use self::kinds::{first_words, is_free_text, is_kind_word};
pub(super) use self::study::Study;
use super::table::Table;
use super::{Options, Tailoring};
use crate::config::TEMPLATES;
use crate::diagnostic::Fallible;
use crate::ledger::Target;
use crate::number::DecimalMark;
use crate::source::Input;

pub(super) const ID: &str = "my_source";

/// How the largest table in an input is written.
pub struct Outline {
    pub headers: Vec<String>,
    pub delimiter: u8,
    pub decimal_mark: DecimalMark,
}

pub fn outline(input: &Input, options: &Options) -> Fallible<Outline> {
    let table = Table::largest(input, options)?;
    let decimal_mark = table.decimal_mark().unwrap_or(DecimalMark::POINT);
    Ok(Outline { delimiter: table.delimiter, decimal_mark, headers: table.headers })
}

impl Mapping {
    /// Of the largest table in the input. A date order or currency among the options' settings is no guess.
    pub fn of(input: &Input, options: &Options) -> Fallible<Self> {
        let table = Table::largest(input, options)?;
        let mut mapping = Study::of(&table).mapping(&options.settings);
        let extension = input.name.rfind('.').map_or(input.name.as_str(), |dot| &input.name[dot..]);
        extension.clone_into(&mut mapping.form.extension);
        Ok(mapping)
    }

    /// The same after its roles were changed: the kinds, directions and statuses are then those of the new columns.
    /// Answers for values that are still there stay.
    pub fn revised(mut self, input: &Input, options: &Options) -> Fallible<Self> {
        let table = Table::largest(input, options)?;
        Study::with_roles(&table, self.columns.iter().map(|column| column.role)).list_values(&mut self);
        Ok(self)
    }
}

/// A config to edit, whose template reads the largest table in the input.
pub fn draft(input: &Input, options: &Options, tailoring: Tailoring) -> Fallible<String> {
    let mut options = options.clone();
    let settings = &mut options.settings;
    settings.account_currency =
        tailoring.account_currency.map(str::to_owned).or(settings.account_currency.take());
    settings.date_order = tailoring.date_order.or(settings.date_order);
    settings.check(&options.catalog)?;
    let mut text = Mapping::of(input, &options)?.config(ID, "My account", Target::Wealthfolio)?;
    // As `account_currency` it would win over the currency that is later given for an account.
    Tailoring { account_currency: None, ..tailoring }
        .apply(&mut text, &[TEMPLATES.to_owned(), ID.to_owned()]);
    Ok(text)
}
