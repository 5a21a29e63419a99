//! What is in a file, in few enough words for a chat: its columns, its kinds of row, and a sample.

mod choice;
mod columns;
mod disguise;
mod sample;
mod subject;
mod text;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

pub use self::columns::ColumnProfile;
use self::disguise::Disguise;
use self::subject::{Shape, Subject};
use super::Options;
use super::draft::{Role, Study, first_words, is_free_text};
use super::table::{Column, Content};
use crate::diagnostic::Fallible;
use crate::source::Input;

/// The characters of a profile as indented JSON, which is its longest form, and the columns' share of them.
const BUDGET: usize = 11_000;
const COLUMNS_BUDGET: usize = 5_000;
const LISTED_KINDS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Privacy {
    AsItIs,
    /// Names, account numbers and ids are made up. Dates, amounts, securities and kinds of row stay.
    Replaced,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Profile {
    /// The keys with which a template reads the file, such as `csv_delimiter_in`.
    pub settings: serde_json::Map<String, serde_json::Value>,
    pub rows: usize,
    /// What to know before relying on the rest.
    pub notes: Vec<String>,
    /// The columns whose values make up `kinds`.
    pub kind_columns: Vec<String>,
    /// The commonest first.
    pub kinds: Vec<KindProfile>,
    pub columns: Vec<ColumnProfile>,
    /// A small file of the same format, with a row of each kind and each shape. A sheet is given as CSV.
    pub sample: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct KindProfile {
    /// The values of `kind_columns`, with ` | ` between them.
    pub kind: String,
    pub rows: usize,
}

impl Profile {
    /// Of the largest table in the input, in any format that templates read.
    pub fn of(input: &Input, options: &Options, privacy: Privacy) -> Fallible<Self> {
        let subject = Subject::largest(input, options)?;
        let study = Study::of(&subject.table);
        let mut disguise = Disguise::new(privacy, &subject, &study);
        let kind_columns = kind_columns(&study);
        let kinds = kinds_of_rows(&study, &kind_columns);

        let mut counts = IndexMap::<&[String], usize>::new();
        kinds.iter().filter(|kind| !kind.is_empty()).for_each(|kind| *counts.entry(kind).or_default() += 1);
        counts.sort_by(|_, one, _, other| other.cmp(one));
        let listed = |(values, rows): (&&[String], &usize)| {
            let shown = values.iter().zip(&kind_columns).map(|(value, it)| disguise.cell(it.index, value));
            KindProfile { kind: columns::shortened(&shown.collect::<Vec<_>>().join(" | "), 80), rows: *rows }
        };
        let mut profile = Self {
            settings: settings(&subject, &study),
            rows: subject.table.rows.len(),
            notes: notes(&subject, privacy),
            kinds: counts.iter().take(LISTED_KINDS).map(listed).collect(),
            kind_columns: kind_columns.iter().map(|column| columns::name(column, &mut disguise)).collect(),
            columns: Vec::new(),
            sample: String::new(),
        };
        if counts.len() > LISTED_KINDS {
            profile.notes.push(format!("Only the commonest of {} kinds are listed.", counts.len()));
        }
        profile.columns = columns::describe(&study, &mut disguise, COLUMNS_BUDGET);
        if profile.columns.len() < study.columns.len() {
            profile.notes.push(format!("Only the first of {} columns are listed.", study.columns.len()));
        }
        let room = BUDGET.saturating_sub(length(&profile));
        let sample = sample::write(&subject, &study, &choice::rows(&study, &kinds), &mut disguise, room)?;
        profile.notes.extend(sample.notes);
        Ok(Self { sample: sample.text, ..profile })
    }
}

fn length(value: &impl Serialize) -> usize {
    serde_json::to_string_pretty(value).map_or(0, |json| json.chars().count())
}

fn settings(subject: &Subject, study: &Study) -> serde_json::Map<String, serde_json::Value> {
    let (table, mut settings) = (&subject.table, serde_json::Map::new());
    let mut set = |key: &str, value: serde_json::Value| _ = settings.insert(key.to_owned(), value);
    match &subject.shape {
        Shape::Delimited => {
            set("csv_delimiter_in", char::from(table.delimiter).to_string().into());
            set("csv_decimal_separator_in", char::from(study.mark.0).to_string().into());
            set("csv_header_line", table.head.len().into());
        }
        Shape::Json { key, .. } => {
            set("file_type_in", "json".into());
            key.iter().for_each(|key| set("json_records", key.as_str().into()));
        }
        Shape::Tree { format, records, .. } => {
            set("file_type_in", format.name.into());
            (!records.is_empty()).then(|| set("records", records.clone().into()));
        }
    }
    settings
}

fn notes(subject: &Subject, privacy: Privacy) -> Vec<String> {
    let table = &subject.table;
    let place = if privacy == Privacy::AsItIs { format!(", {},", table.label) } else { String::new() };
    let notes = [
        (privacy == Privacy::Replaced).then(|| {
            "Names, account numbers and ids are made up. Dates, amounts and securities are real.".to_owned()
        }),
        (!table.is_whole)
            .then(|| format!("The file is longer: only its first {} records were read.", table.rows.len())),
        (subject.tables > 1)
            .then(|| format!("Of its {} sheets or files, the largest{place} is described.", subject.tables)),
        table.has_other_sections().then(|| "It has further headers, with other columns.".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}

/// Those that a draft would take, or else the one that comes nearest to a list of kinds.
fn kind_columns<'s>(study: &'s Study) -> Vec<&'s Column<'s>> {
    let element =
        study.columns.iter().filter(|it| it.header == bxp_formats::tree::KIND && it.counts.len() > 1);
    let typed = [Role::Type, Role::Direction, Role::Status].into_iter().filter_map(|role| study.column(role));
    let mut found: Vec<_> = element.chain(typed).collect();
    found.dedup_by_key(|column| column.index);
    if found.is_empty() {
        let repeats = |it: &&Column| {
            it.content == Content::Text && it.counts.len() > 1 && it.counts.len() * 3 <= it.filled()
        };
        let lists = study.columns.iter().filter(repeats).filter(|column| !is_free_text(column));
        found.extend(lists.rev().max_by_key(|column| (study.is_called_type(column), column.filled())));
    }
    found
}

/// For each of the table's rows, its values in the columns. A free text counts by its first words.
fn kinds_of_rows(study: &Study, columns: &[&Column]) -> Vec<Vec<String>> {
    let are_free: Vec<_> = columns.iter().map(|column| is_free_text(column)).collect();
    let kind = |row: &super::table::Row| {
        let cells = columns.iter().zip(&are_free).map(|(column, is_free)| (row.cell(column.index), is_free));
        cells.map(|(cell, is_free)| if *is_free { first_words(cell) } else { cell.to_owned() }).collect()
    };
    study.table.rows.iter().map(kind).collect()
}
