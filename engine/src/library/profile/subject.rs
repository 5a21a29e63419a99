//! The table that a profile describes, from a file of any format.

use std::collections::BTreeMap;
use std::io::read_to_string;

use bxp_formats::tree::{self, Tree, TreeFormat};
use indexmap::IndexSet;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::config::FileType;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::frame::csv::Dialect;
use crate::library::table::{self, Row, Table};
use crate::library::{Fit, Layout, Options, rank};
use crate::limits;
use crate::source::{Input, Text, unreadable};

pub enum Shape {
    Delimited,
    /// The records are in an array, perhaps under a key, or one on each line.
    Json {
        key: Option<String>,
        is_array: bool,
    },
    Tree {
        tree: Tree,
        format: &'static TreeFormat,
        records: Vec<String>,
    },
}

pub struct Subject {
    pub table: Table,
    pub shape: Shape,
    /// The source that reads it, if one does.
    pub layout: Option<Layout>,
    /// How many tables the input has.
    pub tables: usize,
}

impl Subject {
    pub fn largest(input: &Input, options: &Options) -> Fallible<Self> {
        let mut found = Vec::new();
        for (part, text) in table::texts(input, options)? {
            let read = match text.file_type() {
                FileType::Csv => {
                    Table::delimited(&text, "").map(|table| table.map(|it| (it, Shape::Delimited)))
                }
                FileType::Json => json(&text),
                FileType::Tree(format) => nested(&text, format, layout_of(&part, options)).map(Some),
            };
            found.extend(read.map_err(|error| error.in_file(&part.label))?.map(|read| (read, part)));
        }
        let tables = found.len();
        let largest = found.into_iter().rev().max_by_key(|((table, _), _)| table.weight());
        let ((table, shape), part) = largest.ok_or_else(|| table::none_in(input))?;
        Ok(Self {
            layout: layout_of(&part, options),
            table: Table { label: part.label, ..table },
            shape,
            tables,
        })
    }
}

fn layout_of(part: &Input, options: &Options) -> Option<Layout> {
    rank(part, options).ok()?.into_iter().find(Fit::is_match).map(|fit| fit.layout)
}

fn nested(text: &Text, format: &'static TreeFormat, layout: Option<Layout>) -> Fallible<(Table, Shape)> {
    let tree = format.read(text)?;
    let records =
        layout.map_or_else(|| Vec::from_iter(tree.likely_records()), |it| it.template.input.records.clone());
    let flat = tree::Table::new(&tree, &records, [].iter())?;
    let headers = flat.headers();
    let csv = read_to_string(flat.write(|_| true)?.read_from(0)?).map_err(unreadable)?;
    let rows = Dialect::STANDARD.read_all(&csv).into_iter().map(|cells| Row { cells, span: 0..0 }).collect();
    let table = Table { is_whole: true, has_header: true, headers, rows, ..Table::default() };
    Ok((table, Shape::Tree { tree, format, records }))
}

fn malformed(error: serde_json::Error) -> Box<Diagnostic> {
    Diagnostic::error(Code::InputMalformed, format!("this cannot be read as JSON: {error}")).into()
}

/// Of an object's arrays, the longest holds the records.
fn json(text: &Text) -> Fallible<Option<(Table, Shape)>> {
    let (source, is_whole) = table::read(text)?;
    let values = serde_json::Deserializer::from_str(&source).into_iter::<&RawValue>();
    let values: Vec<_> = values.collect::<Result<_, _>>().map_err(malformed)?;
    let objects_in = |array| objects(array).filter(|objects| !objects.is_empty());
    let under_key = |object| {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(RawValue::get(object)).ok()?;
        let arrays = members.into_iter().filter_map(|(key, array)| Some((Some(key), objects_in(array)?)));
        arrays.max_by_key(|(_, objects)| objects.len())
    };
    let listed = match values[..] {
        [only] => objects_in(only).map(|objects| (None, objects)).or_else(|| under_key(only)),
        _ => None,
    };
    let is_array = listed.is_some();
    let (key, records) = listed.unwrap_or((None, values));

    let (mut headers, mut rows) = (IndexSet::new(), Vec::new());
    for record in records.into_iter().map(RawValue::get).filter(|record| record.starts_with('{')) {
        let start = record.as_ptr().addr() - source.as_ptr().addr();
        let mut row = Row { cells: Vec::new(), span: start..start + record.len() };
        flatten("", &serde_json::from_str(record).map_err(malformed)?, &mut headers, &mut row.cells);
        rows.push(row);
    }
    let headers = Vec::from_iter(headers);
    let table = Table { source, is_whole, has_header: true, headers, rows, ..Table::default() };
    Ok((!table.headers.is_empty()).then_some((table, Shape::Json { key, is_array })))
}

fn objects(array: &RawValue) -> Option<Vec<&RawValue>> {
    let elements: Vec<&RawValue> = serde_json::from_str(array.get()).ok()?;
    Some(elements.into_iter().filter(|element| element.get().starts_with('{')).collect())
}

/// Names each value as a template would: `Fee.Amount`, or `Lots.1.Price` for the first of a list.
fn flatten(path: &str, value: &Value, headers: &mut IndexSet<String>, cells: &mut Vec<String>) {
    let within = |step: &str| if path.is_empty() { step.to_owned() } else { format!("{path}.{step}") };
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, it)| flatten(&within(key), it, headers, cells))
        }
        Value::Array(elements) => {
            elements.iter().take(1).for_each(|it| flatten(&within("1"), it, headers, cells))
        }
        _ if headers.len() < limits::COLUMNS => {
            let column = headers.get_index_of(path).unwrap_or_else(|| headers.insert_full(path.to_owned()).0);
            cells.resize(cells.len().max(column + 1), String::new());
            if !value.is_null() {
                cells[column] =
                    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
            }
        }
        _ => {}
    }
}
