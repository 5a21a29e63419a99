//! What a profile says about each column.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;

use super::disguise::Disguise;
use super::length;
use crate::date::Order;
use crate::library::draft::Study;
use crate::library::table::{Column, Content, date_in, number_in};

/// How many values are shown of a column that repeats few, and of any other: as many as there is room for.
const DETAILS: [(usize, usize); 5] = [(30, 3), (12, 2), (6, 1), (2, 1), (0, 0)];
const VALUE_LENGTH: usize = 48;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ColumnProfile {
    /// Its header, or else its position from 1.
    pub name: String,
    #[serde(rename = "type")]
    pub content: Content,
    /// In how many rows it is not empty.
    pub filled: usize,
    pub distinct: usize,
    /// As in `-12.5 to 80`, or `2024-01-02 to 2024-03-31 (DMY)` with the orders that read the most dates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<String>,
    /// As in `3 negative, 0 zero, 12 positive`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signs: Option<String>,
    /// The commonest, each with its count. Of dates and numbers, those that cannot be read come first.
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    #[schemars(with = "std::collections::BTreeMap<String, usize>", default)]
    pub values: serde_json::Map<String, serde_json::Value>,
}

pub fn shortened(text: &str, length: usize) -> String {
    text.char_indices().nth(length).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

pub fn name(column: &Column, disguise: &mut Disguise) -> String {
    if column.header.is_empty() {
        (column.index + 1).to_string()
    } else {
        shortened(&disguise.text(column.header), 120)
    }
}

/// In as much detail as `room` allows.
pub fn describe(study: &Study, disguise: &mut Disguise, room: usize) -> Vec<ColumnProfile> {
    let columns = study.table.columns(&Vec::from_iter(0..study.table.rows.len()), study.mark);
    let full: Vec<_> = columns.iter().map(|column| ColumnProfile::of(column, study, disguise)).collect();
    // A list within the profile is indented by one more level.
    let size = |columns: &[ColumnProfile]| length(&[columns]);
    let mut shown = Vec::new();
    for (listed, examples) in DETAILS {
        shown.clone_from(&full);
        for column in &mut shown {
            let is_list = column.distinct <= listed && column.distinct * 2 <= column.filled;
            let count = if is_list || column.distinct <= 2 { listed } else { examples };
            column.values = std::mem::take(&mut column.values).into_iter().take(count).collect();
        }
        if size(&shown) <= room {
            return shown;
        }
    }
    let mut used = 0;
    shown.retain(|column| {
        used += size(std::slice::from_ref(column));
        used <= room
    });
    shown
}

impl ColumnProfile {
    fn of(column: &Column, study: &Study, disguise: &mut Disguise) -> Self {
        // Totals and remarks are among the rows here, so the type is that of the transactions alone.
        let content = Some(study.columns[column.index].content)
            .filter(|it| *it != Content::Empty)
            .unwrap_or(column.content);
        let is_readable = |cell: &str| match content {
            Content::Date => Order::ALL.into_iter().any(|order| date_in(cell, order).is_some()),
            Content::Number => number_in(cell, study.mark).is_some(),
            _ => true,
        };
        let mut values: Vec<_> = column.counts.iter().collect();
        values.sort_by_cached_key(|(cell, count)| (is_readable(cell), Reverse(**count)));
        let shown = |(cell, count): &(&&str, &usize)| {
            (shortened(&disguise.cell(column.index, cell), VALUE_LENGTH), (**count).into())
        };
        let values = values.iter().take(DETAILS[0].0).map(shown).collect();
        let is_public = disguise.keeps(column.index);
        let range = match content {
            Content::Date if is_public => date_range(column),
            Content::Number if is_public => number_range(column, study),
            _ => None,
        };
        let zeros = column.numbers.iter().flatten().count() - column.sums();
        let signs = (column.content == Content::Number).then(|| {
            format!("{} negative, {zeros} zero, {} positive", column.negatives(), column.positives())
        });
        let (filled, distinct) = (column.filled(), column.counts.len());
        Self { name: name(column, disguise), content, filled, distinct, range, signs, values }
    }
}

fn number_range(column: &Column, study: &Study) -> Option<String> {
    let numbers = || column.counts.keys().filter_map(|cell| number_in(cell, study.mark));
    Some(format!("{} to {}", numbers().min()?, numbers().max()?))
}

fn date_range(column: &Column) -> Option<String> {
    let days = |order| {
        Vec::from_iter(column.counts.keys().filter_map(|it| Some(date_in(it, order)?.datetime.date())))
    };
    let readings = Order::ALL.map(|order| (order, days(order)));
    let most = readings.iter().map(|(_, days)| days.len()).max()?;
    let fitting: Vec<_> = readings.iter().filter(|(_, days)| days.len() == most).collect();
    let (_, days) = fitting.first()?;
    let range = format!("{} to {}", days.iter().min()?, days.iter().max()?);
    let needs_no_order = fitting.len() == 3 && fitting.iter().all(|(_, other)| other == days);
    // With its year last, a date that is read as YMD is only read without an order.
    let orders = fitting
        .iter()
        .filter(|(order, other)| *order != Order::YearFirst || fitting.len() == 1 || other != days);
    let orders: Vec<_> = orders.map(|(order, _)| order.name()).collect();
    Some(if needs_no_order { range } else { format!("{range} ({})", orders.join(" or ")) })
}
