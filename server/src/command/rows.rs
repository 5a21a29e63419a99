//! Many rows of the last run: those that it wrote, and those for which a condition holds.

use std::sync::Arc;

use bxp_engine::diagnostic::{Diagnostic, quoted};
use bxp_engine::expression::Expression;
use bxp_engine::run::{Replay, Verdict};
use bxp_mcp::proof::{cells, stretches};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::located::{is_named, last_run};
use super::{About, Call, Caller, Command, Effect, Refusal};
use crate::workspace::{TracedFile, explained};

const ROWS_LISTED: usize = 10;
const MOST_ROWS_LISTED: usize = 500;

fn unreadable(error: Box<Diagnostic>) -> Refusal {
    Refusal::declined(explained(&error))
}

type ReplayedFile = (Arc<TracedFile>, Arc<Replay>);

/// The files of the last run that have this name and whose rows can be shown. Never none.
fn files_named(call: &Call, name: Option<&str>) -> Result<Vec<ReplayedFile>, Refusal> {
    let run = last_run(call)?;
    run.report().ok_or_else(|| Refusal::declined("a run is under way; ask again when it has ended"))?;
    let named = run.files().into_iter().filter(|file| is_named(file, name));
    let files =
        Vec::from_iter(named.filter_map(|file| Some((Arc::clone(&file), file.report.replay.clone()?))));
    let which = name.map(|name| format!(" that matches {}", quoted(name))).unwrap_or_default();
    if files.is_empty() { Err(Refusal::declined(format!("the run read no file{which}"))) } else { Ok(files) }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetOutput {
    /// The end of an input's path, or a template's id. Without it, the first file.
    pub file: Option<String>,
    /// How many output rows to pass over.
    pub offset: Option<usize>,
    /// 10 unless given; at most 500.
    pub limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OutputPage {
    pub found: bool,
    pub file: String,
    pub template: String,
    /// How many rows the whole output has.
    pub count: u64,
    /// With a target, the activity's variables that one of these rows sets.
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// For each of them, the record that it comes from.
    pub file_rows: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

impl Command for GetOutput {
    const ABOUT: About = About::new(
        "get_output",
        Effect::Reads,
        "The rows that the last run made of a file, a page at a time. With a target they are its activities.",
    )
    .offered_to(Caller::TokenHolder, "Get the last run's output")
    .verb("found")
    .within(60);
    type Reply = OutputPage;

    async fn run(self, call: &Call) -> Result<OutputPage, Refusal> {
        let (file, replay) = files_named(call, self.file.as_deref())?.swap_remove(0);
        if file.report.failed() {
            return Err(Refusal::declined("the file failed, so it has no output; `get_trace` says why"));
        }
        let (offset, limit) =
            (self.offset.unwrap_or(0), self.limit.unwrap_or(ROWS_LISTED).min(MOST_ROWS_LISTED));
        let (mut to_skip, mut page) = (offset, Vec::new());
        for (index, status) in replay.statuses().iter().enumerate().filter(|(_, it)| it.verdict.is_written())
        {
            if page.len() >= limit {
                break;
            } else if to_skip > 0 && status.verdict == Verdict::Written {
                to_skip -= 1;
                continue;
            }
            let outputs =
                replay.rows([index]).map_err(unreadable)?.into_iter().flat_map(|record| record.outputs);
            let outputs = Vec::from_iter(outputs);
            let skipped = to_skip.min(outputs.len());
            to_skip -= skipped;
            page.extend(outputs.into_iter().skip(skipped).map(|row| (index + 1, row)));
        }
        page.truncate(limit);
        let (file_rows, rows): (Vec<_>, Vec<_>) = page.into_iter().unzip();
        let headers = replay.output_headers();
        let is_used =
            |at: &usize| replay.template().target.is_none() || rows.iter().any(|row| !row[*at].is_empty());
        let used = Vec::from_iter((0..headers.len()).filter(is_used));
        let narrowed = |row: &Vec<String>| used.iter().map(|&at| row[at].clone()).collect();
        let count = file.report.rows_out();
        Ok(OutputPage {
            found: true,
            file: file.report.input.clone(),
            template: file.template.clone(),
            count,
            headers: narrowed(&headers),
            next_offset: Some(offset + rows.len()).filter(|next| !rows.is_empty() && (*next as u64) < count),
            rows: rows.iter().map(narrowed).collect(),
            file_rows,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct FindRows {
    /// A condition, such as `[Type] = 'Fee' AND $amount > 0`. It may use the template's variables.
    #[serde(alias = "when", alias = "where", alias = "expression")]
    pub expr: String,
    /// The end of an input's path, or a template's id. Without it, all files.
    pub file: Option<String>,
    /// How many of the records that are found to pass over.
    pub offset: Option<usize>,
    /// 10 unless given; at most 500.
    pub limit: Option<usize>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FoundRows {
    pub searched: bool,
    /// For how many records it holds.
    pub count: usize,
    /// On how many it failed, and why on the first. They are not counted as found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed: Option<(usize, String)>,
    pub rows: Vec<FoundRow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FoundRow {
    /// Only when several files were searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub file_row: usize,
    pub line: u64,
    pub status: Verdict,
    /// Those that are not empty, here and in `outputs`.
    pub cells: Map<String, Value>,
    pub outputs: Vec<Map<String, Value>>,
}

impl Command for FindRows {
    const ABOUT: About = About::new(
        "find_rows",
        Effect::Reads,
        "The last run's records for which a condition holds, with their count, cells and output.",
    )
    .offered_to(Caller::TokenHolder, "Find records")
    .verb("searched")
    .within(60);
    type Reply = FoundRows;

    async fn run(self, call: &Call) -> Result<FoundRows, Refusal> {
        let files = files_named(call, self.file.as_deref())?;
        let condition = Expression::parse(&self.expr).map_err(|error| {
            Refusal::failed(error.kind).with("detail", error.detail).with("hint", error.hint)
        })?;
        let offset = self.offset.unwrap_or(0);
        let wanted = offset..offset.saturating_add(self.limit.unwrap_or(ROWS_LISTED).min(MOST_ROWS_LISTED));
        let mut found = FoundRows { searched: true, ..FoundRows::default() };
        let mut lacking = Vec::from_iter(condition.columns().map(|(name, _)| name.to_owned()));
        for (file, replay) in &files {
            let headers = replay.output_headers();
            for stretch in stretches(replay.statuses().len()) {
                for value in replay.evaluate(&condition, &[], stretch).map_err(unreadable)? {
                    lacking
                        .retain(|name| !value.inputs.iter().any(|(own, cell)| own == name && cell.is_some()));
                    if let Err(error) = value.evaluation.result {
                        found.failed.get_or_insert((0, error.detail)).0 += 1;
                    } else if value.evaluation.truthy {
                        let detail = wanted.contains(&found.count).then(|| replay.detail(value.index));
                        found.rows.extend(detail.transpose().map_err(unreadable)?.flatten().map(|row| {
                            FoundRow {
                                file: (files.len() > 1).then(|| file.report.input.clone()),
                                file_row: value.index + 1,
                                line: row.line,
                                status: row.status.verdict,
                                cells: cells(&row.headers, &row.fields),
                                outputs: row.outputs.iter().map(|output| cells(&headers, output)).collect(),
                            }
                        }));
                        found.count += 1;
                    }
                }
                // The call ends here if its agent has gone.
                tokio::task::yield_now().await;
            }
        }
        if let Some(name) = lacking.first() {
            return Err(Refusal::declined(format!("no record has a column {}", quoted(name))));
        }
        found.next_offset = Some(wanted.end).filter(|next| *next < found.count);
        Ok(found)
    }
}
