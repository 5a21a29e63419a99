//! What a target says of itself. The command line, configs, the page and MCP all read this.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Output, Target, Writing};
use crate::{Kind, NumberFormat};

pub(super) struct Declaration {
    /// As `--to` and `target` spell it.
    pub name: &'static str,
    /// The name that people know it by.
    pub title: &'static str,
    pub description: &'static str,
    pub extension: &'static str,
    /// The suffixes of the files that it may write beside the first.
    pub further_files: &'static [&'static str],
    /// What the header of each of those holds, in any release, with commas between its cells.
    pub further_header: &'static str,
    /// The same tracker's other kind of file, which is written if the output's name asks for it.
    pub other_file_type: Option<Target>,
    /// The usual one, if the person may choose.
    pub number_format: Option<NumberFormat>,
    pub tickers: Tickers,
    /// What the tracker keeps no figure for. Anything else that is left out is a warning.
    pub does_not_track: &'static [Kind],
    pub write: fn(&mut Writing) -> Vec<Output>,
    /// How to import what `write` gave, as whole sentences.
    pub steps: fn(&Writing, &[Output]) -> Vec<String>,
}

/// What a ticker means to a target, which decides whether the person is asked for those that are missing.
pub(super) enum Tickers {
    LookedUp,
    PassedOn,
    /// It knows a security by its ISIN or its name just as well.
    NotNeeded,
}

/// Makes [`Target`] of a list of declarations.
macro_rules! targets {
    ($($target:ident => $declaration:path,)*) => {
        /// The values of `target`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Target { $($target,)* }

        impl Target {
            pub const ALL: &[Self] = &[$(Self::$target),*];
            pub const NAMES: &[&str] = &[$($declaration.name),*];

            const fn declaration(self) -> &'static Declaration {
                match self { $(Self::$target => &$declaration,)* }
            }
        }
    };
}
pub(super) use targets;

impl Target {
    pub const fn name(self) -> &'static str {
        self.declaration().name
    }

    /// The name that people know it by.
    pub const fn title(self) -> &'static str {
        self.declaration().title
    }

    pub const fn description(self) -> &'static str {
        self.declaration().description
    }

    /// Of its files, without the dot.
    pub const fn extension(self) -> &'static str {
        self.declaration().extension
    }

    /// The suffixes of the files that it may write beside the first.
    pub const fn further_files(self) -> &'static [&'static str] {
        self.declaration().further_files
    }

    /// Whether a file that starts so is one of those, and not the person's own under such a name.
    pub fn knows_further_file(self, start: &[u8]) -> bool {
        let header = self.declaration().further_header;
        !header.is_empty() && String::from_utf8_lossy(start).replace(';', ",").contains(header)
    }

    /// The usual one. `None` if there is no choice.
    pub const fn number_format(self) -> Option<NumberFormat> {
        self.declaration().number_format
    }

    /// Whether the tracker keeps any figure that this kind of activity changes.
    pub fn tracks(self, kind: Kind) -> bool {
        !self.declaration().does_not_track.contains(&kind)
    }

    /// Equal for the targets that are forms of one tracker's import, whose names begin with that of the first.
    pub fn tracker(self) -> &'static str {
        let is_first =
            |first: &&str| self.name().strip_prefix(first).is_some_and(|rest| rest.starts_with('-'));
        Self::NAMES.iter().copied().find(is_first).unwrap_or(self.name())
    }

    /// Whether the tracker finds a security by its ISIN, whatever its ticker.
    pub fn knows_isins(self) -> bool {
        matches!(self.declaration().tickers, Tickers::NotNeeded)
    }

    /// The target that writes a file of this name for the same tracker.
    pub fn for_file(self, name: &str) -> Self {
        let extension = Path::new(name).extension().unwrap_or_default();
        let other = self.declaration().other_file_type;
        other.filter(|other| extension.eq_ignore_ascii_case(other.extension())).unwrap_or(self)
    }

    /// Ignores case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|target| target.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Target {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::from_name(&name).ok_or_else(|| de::Error::unknown_variant(&name, Self::NAMES))
    }
}

impl JsonSchema for Target {
    fn schema_name() -> Cow<'static, str> {
        "Target".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": Self::NAMES })
    }
}
