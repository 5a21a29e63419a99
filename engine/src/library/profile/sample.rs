//! Writes chosen rows as a file of their own format.

use foldhash::HashMap;

use super::choice::Choice;
use super::disguise::Disguise;
use super::length;
use super::subject::{Shape, Subject};
use crate::diagnostic::Fallible;
use crate::library::draft::{Role, Study};
use crate::library::table::{Row, number_in};
use crate::number::{Decimal, money};

/// Room for the notes about the sample.
const NOTES_LENGTH: usize = 300;
/// A file of no more rows is its own sample, if it fits.
const FEW_ROWS: usize = 12;
const PREAMBLE_ROWS: usize = 15;

pub struct Sample {
    pub text: String,
    pub notes: Vec<String>,
}

/// As many of the chosen rows as fit into `room`, in the order of the file.
pub fn write(
    subject: &Subject,
    study: &Study,
    choice: &Choice,
    disguise: &mut Disguise,
    room: usize,
) -> Fallible<Sample> {
    let total = subject.table.rows.len();
    let others = (0..total).filter(|row| total <= FEW_ROWS && !choice.rows.contains(row));
    let wanted: Vec<_> = choice.rows.iter().copied().chain(others).collect();
    let mut written = |count: usize| {
        let mut rows = wanted[..count].to_vec();
        rows.sort_unstable();
        match &subject.shape {
            Shape::Delimited => Ok(delimited(study, &rows, disguise)),
            Shape::Json { key, is_array } => Ok(json(subject, (key.as_deref(), *is_array), &rows, disguise)),
            Shape::Tree { tree, records, .. } => tree
                .excerpt(records, |record| rows.binary_search(&record).is_ok())
                .map(|text| disguise.markup(&text)),
        }
    };
    let fits = |text: &String| length(text) + NOTES_LENGTH <= room;
    let counts = Vec::from_iter(1..=wanted.len());
    let count = counts.partition_point(|&count| written(count).is_ok_and(|text| fits(&text)));
    let text = Some(written(count)?).filter(fits).unwrap_or_default();

    let is_cut = count < total;
    let has_balance = matches!(subject.shape, Shape::Delimited) && balance_column(study).is_some();
    let notes = [
        is_cut.then(|| {
            format!(
                "The sample has {count} of the records, so totals that the file states do not add up in it."
            )
        }),
        (is_cut && has_balance)
            .then(|| "Its running balance is restated to follow those records.".to_owned()),
        (count < choice.rows.len() || !choice.is_complete).then(|| {
            "It has no room for every way to write a cell, so it shows the kinds of record first.".to_owned()
        }),
    ];
    Ok(Sample { text, notes: notes.into_iter().flatten().collect() })
}

fn balance_column(study: &Study) -> Option<usize> {
    study.column(Role::Balance).or_else(|| study.column(Role::Debt)).map(|column| column.index)
}

/// Each chosen row's balance, less what the rows that are left out have moved since the first chosen one.
fn restated_balances(study: &Study, chosen: &[usize]) -> HashMap<usize, String> {
    let mut restated = HashMap::default();
    let Some(column) = balance_column(study).map(|index| &study.columns[index]) else { return restated };
    let mut records = Vec::from_iter(0..study.records.len());
    if study.is_newest_first == Some(true) {
        records.reverse();
    }
    // For each account and currency: the last balance, and the sum of the changes that are left out.
    let mut purses = HashMap::<_, (Decimal, Decimal)>::default();
    for record in records {
        let (row, cell) = (study.records[record], column.cells[record]);
        let (Some(stated), is_chosen) = (number_in(cell, study.mark), chosen.binary_search(&row).is_ok())
        else {
            continue;
        };
        let known = purses.get(&study.purse(record)).copied();
        let missing = match known {
            Some((last, missing)) if !is_chosen => {
                stated.checked_sub(last).and_then(|step| missing.checked_add(step))
            }
            Some((_, missing)) => Some(missing),
            None => is_chosen.then(Decimal::default),
        };
        let Some(missing) = missing else { continue };
        purses.insert(study.purse(record), (stated, missing));
        if is_chosen && !missing.is_zero() {
            restated.extend(
                stated.checked_sub(missing).map(|balance| (row, respelt(cell, stated, balance, study))),
            );
        }
    }
    restated
}

/// `new` with the decimals of the `cell` that holds `old`, and with its currency if the sign stays.
fn respelt(cell: &str, old: Decimal, new: Decimal, study: &Study) -> String {
    let (mark, digits) = (char::from(study.mark.0), money::Amount::split(cell).map_or(cell, |it| it.digits));
    let places = digits.rsplit_once(mark).map_or(0, |(_, decimals)| decimals.len());
    let plain = new.to_string();
    let (whole, decimals) = plain.split_once('.').unwrap_or((&plain, ""));
    let number = if places + decimals.len() == 0 {
        plain.clone()
    } else {
        format!("{whole}{mark}{decimals:0<places$}")
    };
    if old.is_negative() == new.is_negative() {
        cell.replacen(digits, number.trim_start_matches('-'), 1)
    } else {
        number
    }
}

fn delimited(study: &Study, chosen: &[usize], disguise: &mut Disguise) -> String {
    let (table, balances) = (study.table, restated_balances(study, chosen));
    let delimiter = char::from(table.delimiter);
    let line = |row: &Row, cells: Vec<String>| {
        if cells == row.cells {
            return table.source[row.span.clone()].trim_end_matches(['\r', '\n']).to_owned() + "\n";
        }
        let quoted = |cell: String| match cell.contains([delimiter, '"', '\r', '\n']) {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell,
        };
        cells.into_iter().map(quoted).collect::<Vec<_>>().join(&delimiter.to_string()) + "\n"
    };
    let mut text = String::new();
    for (index, row) in table.head.iter().enumerate() {
        let is_shown = index < PREAMBLE_ROWS || index + 1 == table.head.len();
        // A line that is left out still counts for `csv_header_line`.
        text += &if is_shown {
            line(row, row.cells.iter().map(|it| disguise.text(it)).collect())
        } else {
            "-\n".to_owned()
        };
    }
    for index in chosen {
        let row = &table.rows[*index];
        let mut cells: Vec<_> =
            row.cells.iter().enumerate().map(|(column, cell)| disguise.cell(column, cell)).collect();
        if let Some((column, balance)) = balance_column(study).zip(balances.get(index)) {
            cells[column].clone_from(balance);
        }
        text += &line(row, cells);
    }
    text
}

fn json(
    subject: &Subject,
    (key, is_array): (Option<&str>, bool),
    chosen: &[usize],
    disguise: &mut Disguise,
) -> String {
    let table = &subject.table;
    let records: Vec<_> =
        chosen.iter().map(|&row| disguise.json(&table.source[table.rows[row].span.clone()])).collect();
    match key {
        Some(key) => format!("{{{}: [\n{}\n]}}\n", serde_json::Value::from(key), records.join(",\n")),
        None if is_array => format!("[\n{}\n]\n", records.join(",\n")),
        None => records.join("\n") + "\n",
    }
}
