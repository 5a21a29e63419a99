use std::collections::{HashMap, HashSet};

use bxp_values::date::Format;
use indexmap::{IndexMap, IndexSet};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::spaces::with_plain_spaces;

/// An entry of `columns`: the places where one column may be, tried in order.
#[derive(Clone, Debug)]
pub struct ColumnAlias {
    pub sources: Vec<ColumnSource>,
    pub optional: bool,
    pub kind: ColumnType,
    /// How the source itself writes the column's dates, the usual way first.
    pub date_formats: Vec<Format>,
}

/// What `[Name]` makes of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColumnType {
    #[default]
    Text,
    Money,
    Number,
    Date,
}

impl ColumnType {
    const ALL: [Self; 4] = [Self::Text, Self::Money, Self::Number, Self::Date];
    /// As a config spells them.
    pub const NAMES: &[&str] = &["text", "money", "number", "date"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Money | Self::Number)
    }
}

impl ColumnAlias {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.sources.iter().filter_map(|source| match source {
            ColumnSource::Name(name) => Some(name),
            _ => None,
        })
    }
}

#[derive(Clone, Debug)]
pub enum ColumnSource {
    Name(String),
    /// Takes the first header that it matches.
    Pattern(Regex),
    /// From 1.
    Position(usize),
}

/// A header, and where in it the columns that a template names are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    pub headers: Vec<String>,
    found: HashMap<String, usize>,
    /// Those that are no text, with their date formats.
    types: HashMap<String, (ColumnType, Vec<Format>)>,
    /// Those that expressions name, and that neither the header nor `columns` has.
    missing: HashSet<String>,
}

/// What is left of a name when case, surrounding white space and Unicode form are ignored.
pub fn loosely(name: &str) -> String {
    let name = name.trim();
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfkc().collect::<String>().to_lowercase() }
}

impl Columns {
    /// Finds each of `named` and of `aliases`. Of equal headers the last wins.
    pub fn find(
        headers: Vec<String>,
        named: &IndexSet<String>,
        aliases: &IndexMap<String, ColumnAlias>,
    ) -> Self {
        let exact: HashMap<&str, usize> = headers.iter().map(String::as_str).zip(0..).collect();
        let mut loose: Option<HashMap<String, Vec<usize>>> = None;
        let mut by_name = |name: &str| {
            exact.get(name).copied().or_else(|| {
                let loose = loose.get_or_insert_with(|| {
                    let mut loose = HashMap::<_, Vec<_>>::new();
                    exact
                        .iter()
                        .for_each(|(header, &index)| loose.entry(loosely(header)).or_default().push(index));
                    loose
                });
                match loose.get(&loosely(name))?[..] {
                    [only] if !named.contains(&headers[only]) || aliases.contains_key(&headers[only]) => {
                        Some(only)
                    }
                    _ => None,
                }
            })
        };
        let mut found = HashMap::new();
        for name in named.iter().filter(|name| !aliases.contains_key(*name)) {
            found.extend(by_name(name).map(|index| (name.clone(), index)));
        }
        for (name, alias) in aliases {
            let index = alias.sources.iter().find_map(|source| match source {
                ColumnSource::Name(header) => by_name(header),
                ColumnSource::Pattern(pattern) => {
                    let fits = |header: &str| {
                        pattern.is_match(header) || pattern.is_match(&with_plain_spaces(header))
                    };
                    headers.iter().position(|header| fits(header.trim()))
                }
                ColumnSource::Position(position) => {
                    (headers.is_empty() || *position <= headers.len()).then(|| position - 1)
                }
            });
            found.extend(index.map(|index| (name.clone(), index)));
        }
        let types = (aliases.iter().filter(|(_, alias)| alias.kind != ColumnType::Text))
            .map(|(name, alias)| (name.clone(), (alias.kind, alias.date_formats.clone())))
            .collect();
        let is_missing = |name: &&String| !found.contains_key(*name) && !aliases.contains_key(*name);
        let missing = named.iter().filter(is_missing).cloned().collect();
        Self { headers, found, types, missing }
    }

    /// The same columns, all as text.
    pub fn untyped(&self) -> Self {
        Self { types: HashMap::new(), ..self.clone() }
    }

    pub(crate) fn type_of(&self, name: &str) -> Option<(ColumnType, &[Format])> {
        self.types.get(name).map(|(kind, formats)| (*kind, formats.as_slice()))
    }

    pub(crate) fn missing(&self) -> &HashSet<String> {
        &self.missing
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.found.get(name).copied()
    }

    pub fn is_read(&self, index: usize) -> bool {
        self.found.values().any(|found| *found == index)
    }

    /// Whether one of the template's columns was found by being called `header`.
    pub fn finds_by_name(&self, header: &str, aliases: &IndexMap<String, ColumnAlias>) -> bool {
        let by_name = |name| {
            aliases.get(name).is_none_or(|alias| alias.names().any(|it| loosely(it) == loosely(header)))
        };
        self.found
            .iter()
            .any(|(name, &index)| self.headers.get(index).is_some_and(|it| it == header) && by_name(name))
    }

    /// How many of the template's columns are there.
    pub fn found(&self) -> usize {
        self.found.len()
    }
}
