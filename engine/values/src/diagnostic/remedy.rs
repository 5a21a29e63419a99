//! What mends a finding. Each program words it in its own terms: as a flag, a key, a control or an argument.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    GiveCurrency,
    GiveEncoding,
    GiveDateOrder,
    GiveSource,
    GiveAccount,
    GiveTicker,
    /// Say what a kind of row is.
    TeachKind,
    DraftTemplate,
    /// The template does not provide for something else in the file.
    ChangeTemplate,
    /// A spreadsheet has changed the file.
    ExportAgain,
    /// Before a book's first sync to a tracker.
    SayWhatTrackerHas,
    /// Make the listed changes in the tracker, and say so.
    AcceptChanges,
}

impl Remedy {
    /// In the terms of a config, which is how a finding has it until a program words it otherwise.
    pub const fn as_key(self) -> &'static str {
        match self {
            Self::GiveCurrency => "set account_currency to the account's currency, such as \"EUR\"",
            Self::GiveEncoding => {
                "set csv_input_encoding to the file's encoding, such as \"windows-1252\" or \"windows-1250\", \
                 or save the file as UTF-8"
            }
            Self::GiveDateOrder => {
                "set date_order to \"DMY\", \"MDY\" or \"YMD\", or use the file as it was exported"
            }
            Self::GiveSource => "use the template of the source that exported it",
            Self::GiveAccount => "set account to the account's name, in a template for each account",
            Self::GiveTicker => {
                "the map `symbols` can supply them; without it, check that the tracker finds the right security"
            }
            Self::TeachKind => "add a rule that writes them, or one with `skip` to leave them out on purpose",
            Self::DraftTemplate => "write a template for it",
            Self::ChangeTemplate => "check that line of the file, or change the template",
            Self::SayWhatTrackerHas => "say whether it has nothing, or everything up to some day",
            Self::AcceptChanges => "make the listed changes in the tracker, and then accept them",
            Self::ExportAgain => "use the file as it was exported, not as a spreadsheet saves it",
        }
    }
}
