//! The sums of the rows that a template writes. A fee that is left out shows here, even where the cash adds up.

use bxp_engine::diagnostic::Fallible;
use bxp_engine::ledger::Field;
use bxp_engine::number::{Decimal, DecimalMark};
use bxp_engine::run::Replay;
use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::{MOST_RECORDS_REPLAYED, stretches};

const MOST_GROUPS: usize = 60;
const ALL_ROWS: &str = "all rows";
const SUMMED: [Field; 3] = [Field::Amount, Field::Fee, Field::Tax];

/// For each group of rows: `rows`, and the sum of each column that holds only numbers. With a target the groups
/// are its types and currencies, and the columns `$amount`, `$fee` and `$tax` as the template gives them.
pub type Sums = Map<String, Value>;

#[derive(Clone, Copy)]
enum Column {
    Empty,
    Sum(Decimal),
    Text,
}

impl Column {
    fn add(&mut self, cell: &str, is_unsigned: bool) {
        let number = || cell.trim_start_matches(if is_unsigned { &['-'][..] } else { &[] }).parse().ok();
        *self = match *self {
            _ if cell.is_empty() => return,
            Self::Empty => number().map_or(Self::Text, Self::Sum),
            Self::Sum(sum) => number().and_then(|next| sum.checked_add(next)).map_or(Self::Text, Self::Sum),
            Self::Text => return,
        };
    }
}

/// Empty for a file that is too large.
pub fn sums(replay: &Replay) -> Fallible<Sums> {
    let (template, headers, count) = (replay.template(), replay.output_headers(), replay.statuses().len());
    let has_target = template.target.is_some();
    let place = |field: Field| headers.iter().position(|name| has_target && name == field.name());
    let keys = Vec::from_iter([Field::Type, Field::Currency].into_iter().filter_map(place));
    let summed = if has_target {
        SUMMED.into_iter().filter_map(place).collect()
    } else {
        Vec::from_iter(0..headers.len())
    };
    let unsigned = [Field::Fee, Field::Tax].map(place);
    let has_comma = !has_target && template.output.decimal_mark != DecimalMark::POINT;

    let mut groups = IndexMap::<String, (u64, Vec<Column>)>::new();
    for stretch in stretches(if count > MOST_RECORDS_REPLAYED { 0 } else { count }) {
        let records = replay.rows(stretch.filter(|&index| replay.statuses()[index].verdict.is_written()))?;
        for row in records.iter().flat_map(|record| &record.outputs) {
            let key = Vec::from_iter(keys.iter().map(|&at| row[at].as_str())).join(" ");
            let key = if has_target { key.trim_end() } else { ALL_ROWS };
            let key = if groups.len() < MOST_GROUPS || groups.contains_key(key) { key } else { "others" };
            let (rows, columns) =
                groups.entry(key.to_owned()).or_insert_with(|| (0, vec![Column::Empty; summed.len()]));
            *rows += 1;
            for (column, &at) in columns.iter_mut().zip(&summed) {
                let cell = if has_comma { &row[at].replace(',', ".") } else { &row[at] };
                column.add(cell, unsigned.contains(&Some(at)));
            }
        }
    }
    let present = |(key, (rows, columns)): (String, (u64, Vec<Column>))| {
        let sums = summed.iter().zip(columns).filter_map(|(&at, column)| match column {
            Column::Sum(sum) if !has_target || !sum.is_zero() => {
                Some((headers[at].clone(), sum.to_string().into()))
            }
            _ => None,
        });
        (key, Value::Object([("rows".to_owned(), rows.into())].into_iter().chain(sums).collect()))
    };
    Ok(groups.into_iter().map(present).collect())
}
