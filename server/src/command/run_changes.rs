//! What an edit has done to a file's rows: the last run beside the one before it.

use bxp_engine::diagnostic::Fallible;
use bxp_engine::run::{Replay, RowView};
use bxp_mcp::proof::{MOST_RECORDS_REPLAYED, stretches};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::caller::Caller;
use crate::workspace::{Snapshot, TracedFile};

const EXAMPLES: usize = 3;

#[derive(Default, Serialize, JsonSchema)]
pub struct RunChanges {
    /// How many records now give other output.
    rows: u64,
    /// For each output column, in how many of them it differs. `rows` counts those with more or fewer output rows.
    #[serde(skip_serializing_if = "Map::is_empty")]
    #[schemars(default)]
    columns: Map<String, Value>,
    /// The first ones that differ in a new way.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    examples: Vec<ChangedRow>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ChangedRow {
    file_row: usize,
    /// Each as `[before, after]`.
    cells: Map<String, Value>,
}

impl RunChanges {
    /// `None` unless the run before read the same records, and they can be read again.
    pub fn of(file: &TracedFile, snapshot: &Snapshot, caller: Caller) -> Option<Self> {
        let earlier = snapshot.previous_run.as_ref().filter(|run| snapshot.may_show(run, caller))?.files();
        let same =
            earlier.iter().find(|it| it.template == file.template && it.report.input == file.report.input)?;
        let (before, after) = (same.report.replay.as_ref()?, file.report.replay.as_ref()?);
        let count = after.statuses().len();
        (count == before.statuses().len() && count <= MOST_RECORDS_REPLAYED)
            .then(|| Self::between(before, after).ok())?
    }

    fn between(before: &Replay, after: &Replay) -> Fallible<Self> {
        let (mut changes, headers) = (Self::default(), [before, after].map(Replay::output_headers));
        for stretch in stretches(after.statuses().len()) {
            for (old, new) in before.rows(stretch.clone())?.iter().zip(&after.rows(stretch)?) {
                changes.note(new.index + 1, differences(&headers, [old, new]));
            }
        }
        Ok(changes)
    }

    fn note(&mut self, file_row: usize, cells: Map<String, Value>) {
        self.rows += u64::from(!cells.is_empty());
        let is_new = cells.keys().any(|name| !self.columns.contains_key(name));
        for name in cells.keys() {
            let count = self.columns.entry(name).or_insert(json!(0));
            *count = json!(count.as_u64().unwrap_or(0) + 1);
        }
        if is_new && self.examples.len() < EXAMPLES {
            self.examples.push(ChangedRow { file_row, cells });
        }
    }
}

fn differences(headers: &[Vec<String>; 2], [old, new]: [&RowView; 2]) -> Map<String, Value> {
    let mut cells = Map::new();
    if old.outputs.len() != new.outputs.len() {
        cells.insert("rows".to_owned(), json!([old.outputs.len(), new.outputs.len()]));
    } else if old.outputs != new.outputs || headers[0] != headers[1] {
        for (rows, name) in old
            .outputs
            .iter()
            .zip(&new.outputs)
            .flat_map(|rows| headers.iter().flatten().map(move |name| (rows, name)))
        {
            let cell = |side: usize| {
                let (row, at) = ([rows.0, rows.1][side], headers[side].iter().position(|own| own == name));
                at.and_then(|at| row.get(at)).map_or("", String::as_str)
            };
            if cell(0) != cell(1) {
                cells.entry(name).or_insert_with(|| json!([cell(0), cell(1)]));
            }
        }
    }
    cells
}
