//! `--number-format`, for each command that has a `--to`.

use bxp_engine::diagnostic::{Code, Diagnostic, Fallible};
use bxp_engine::ledger::{NumberFormat, Target};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

#[derive(Args)]
pub struct NumberFormatFlag {
    /// How numbers are written for Portfolio Performance. Choose the form of the country that it is set to
    #[arg(long, value_name = "FORMAT", value_parser = formats())]
    number_format: Option<NumberFormat>,
}

fn formats() -> impl TypedValueParser<Value = NumberFormat> {
    let values =
        NumberFormat::ALL.iter().map(|format| PossibleValue::new(format.name()).help(format.description()));
    PossibleValuesParser::new(values)
        .try_map(|name| NumberFormat::from_name(&name).ok_or("there is no such format"))
}

impl NumberFormatFlag {
    /// An error if one is given for a target that has no choice.
    pub fn for_target(&self, target: Option<Target>) -> Fallible<Option<NumberFormat>> {
        if self.number_format.is_some() && target.and_then(Target::number_format).is_none() {
            let error =
                Diagnostic::error(Code::ConfigConflict, "this tracker has no number format to choose");
            return Err(error.with_hint("leave out --number-format").into());
        }
        Ok(self.number_format)
    }
}
