//! An unknown file while the person says what its columns are, and the activities that this gives.

use bxp_engine::config;
use bxp_engine::date::Order;
use bxp_engine::diagnostic::{Diagnostic, Fallible, quoted};
use bxp_engine::ledger::Target;
use bxp_engine::library::{self, Booking, Catalog, Guess, Import, Mapping, Options, Role, Settings};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{ReadFile, Reading, declined};
use crate::refusal::Refusal;

const TRIAL_ID: &str = "mapped";

pub struct Mapper {
    /// The file's.
    pub label: String,
    /// Of the bank or broker. It names the source, and its first account.
    pub name: String,
    pub mapping: Mapping,
    /// What the file comes to, or why the mapping makes no template.
    pub result: Result<Import, Box<Diagnostic>>,
}

impl PartialEq for Mapper {
    fn eq(&self, other: &Self) -> bool {
        (&self.label, &self.name, &self.mapping) == (&other.label, &other.name, &other.mapping)
    }
}

/// What a change of the mapping is about.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MappedPart {
    /// Of the bank or broker.
    Name,
    /// A column's role. Empty is none.
    Column,
    /// What a kind of record is booked as. Empty leaves it unknown.
    Kind,
    /// `in` or `out`, for a value of the direction's column.
    Direction,
    /// `booked` or `pending`, for a value of the status column.
    Status,
    DateOrder,
    DecimalMark,
    Currency,
}

impl ReadFile {
    /// Those that read it by itself, whatever source it was taken for.
    pub fn own_options(&self, reading: &Reading) -> Options {
        Options { settings: Settings { source: None, ..self.settings.clone() }, ..reading.options().clone() }
    }

    /// A first name for its source: that of the file, up to its first digit or dot.
    pub fn likely_source(&self) -> String {
        let start = self.input.name.split(|next: char| next == '.' || next.is_ascii_digit()).next();
        let words = start.unwrap_or_default().replace(['_', '-'], " ");
        Some(words.trim()).filter(|name| !name.is_empty()).unwrap_or("My bank").to_owned()
    }
}

impl Mapper {
    pub fn start(reading: &Reading, label: &str) -> Result<Self, Refusal> {
        let file = reading.file(label)?;
        let mapping = Mapping::of(&file.input, &file.own_options(reading)).map_err(declined)?;
        Ok(Self::tried(reading, file, file.likely_source(), mapping))
    }

    /// As it is saved: the person has seen the guesses, and what comes of them.
    pub fn confirmed(mapping: &Mapping) -> Mapping {
        Mapping { guesses: Vec::new(), ..mapping.clone() }
    }

    fn tried(reading: &Reading, file: &ReadFile, name: String, mapping: Mapping) -> Self {
        let convert = || -> Fallible<Import> {
            let loaded =
                config::load(&Self::confirmed(&mapping).config(TRIAL_ID, &name, Target::Activities)?);
            if let Some(error) = loaded.diagnostics.iter().find(|finding| finding.is_error()) {
                return Err(error.clone().into());
            }
            let catalog = Catalog::default().with_own(&loaded.config, "".as_ref())?;
            let settings = Settings { source: Some(TRIAL_ID.to_owned()), ..file.settings.clone() };
            let options = Options { catalog, ..reading.options().clone() };
            Ok(library::import_each(&[(file.input.clone(), settings)], &options))
        };
        let result = convert();
        Self { label: file.label.clone(), name, mapping, result }
    }

    /// Whether its template reads the file.
    pub fn is_usable(&self) -> bool {
        self.result.as_ref().is_ok_and(|import| !import.failed() && import.ledger.summary().activities > 0)
    }

    /// `place` counts the columns, kinds, directions or statuses from 0.
    pub fn changed(
        &self,
        reading: &Reading,
        part: MappedPart,
        place: usize,
        value: &str,
    ) -> Result<Self, Refusal> {
        let (file, value) = (reading.file(&self.label)?, value.trim());
        let (mut name, mut mapping) = (self.name.clone(), self.mapping.clone());
        let unknown = || {
            Refusal::bad_call(format!("The mapping has no place {place}, or it cannot be {}.", quoted(value)))
        };
        let filled = Some(value).filter(|value| !value.is_empty());
        mapping.guesses.retain(|guess| {
            !matches!(
                (part, guess),
                (MappedPart::DateOrder, Guess::DateOrder)
                    | (MappedPart::DecimalMark, Guess::DecimalMark)
                    | (MappedPart::Currency, Guess::Currency)
            )
        });
        match part {
            MappedPart::Name => name = filled.ok_or_else(|| Refusal::declined("it needs a name"))?.to_owned(),
            MappedPart::Column => {
                let role = filled.map(|role| serde_json::from_value::<Role>(role.into())).transpose();
                let role = role.ok().filter(|_| place < mapping.columns.len()).ok_or_else(unknown)?;
                give_role(&mut mapping, place, role);
                mapping = mapping.revised(&file.input, &file.own_options(reading)).map_err(declined)?;
            }
            MappedPart::Kind => {
                let booking =
                    filled.map(|name| Booking::all().find(|it| it.name() == name).ok_or_else(unknown));
                mapping.kinds.get_mut(place).ok_or_else(unknown)?.booking = booking.transpose()?;
            }
            MappedPart::Direction => {
                mapping.directions.get_mut(place).ok_or_else(unknown)?.is_out =
                    filled.map(|way| way == "out");
            }
            MappedPart::Status => {
                mapping.statuses.get_mut(place).ok_or_else(unknown)?.is_booked = value == "booked"
            }
            MappedPart::DateOrder => {
                let order = filled.map(|name| Order::from_name(name).ok_or_else(unknown)).transpose()?;
                mapping.date_order = order.map(|order| order.name().to_owned());
            }
            MappedPart::DecimalMark => mapping.decimal_mark = value.parse().map_err(|_| unknown())?,
            MappedPart::Currency => {
                let settings =
                    Settings { account_currency: filled.map(str::to_uppercase), ..Settings::default() };
                settings.check(&reading.options().catalog).map_err(declined)?;
                mapping.currency = settings.account_currency;
            }
        }
        Ok(Self::tried(reading, file, name, mapping))
    }
}

/// A column that had the role, or one that cannot stand beside it, gives it up.
fn give_role(mapping: &mut Mapping, place: usize, role: Option<Role>) {
    let is_side = |role: Role| matches!(role, Role::MoneyIn | Role::MoneyOut);
    let clashes = |old: Role, new: Role| {
        old == new && new != Role::Memo || old.is_cash() && new.is_cash() && !(is_side(old) && is_side(new))
    };
    for column in &mut mapping.columns {
        column.role.take_if(|old| role.is_some_and(|new| clashes(*old, new)));
    }
    mapping.columns[place].role = role;
    if role.is_some_and(Role::is_cash) {
        mapping.guesses.retain(|guess| !matches!(guess, Guess::Cash | Guess::Sign));
    }
}
