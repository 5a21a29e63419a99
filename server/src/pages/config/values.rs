//! The value of the expression being typed on the template's real rows, with failures first.

use std::ops::Range;
use std::sync::Arc;

use askama::Template;
use askama_web::WebTemplate;
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use bxp_engine::config;
use bxp_engine::diagnostic::{Diagnostic, Fallible};
use bxp_engine::document::Edit;
use bxp_engine::expression::catalog::EXAMPLE_ROW;
use bxp_engine::expression::{Evaluation, Expression, Standalone, lexer};
use bxp_engine::run::{Replay, RowValue};
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

use super::expression::Typed;
use super::output::preview_of;
use super::template_at;
use crate::App;
use crate::pages::off_thread;
use crate::pages::parts::{Code, count, counted, file_name, icon, kind_of};
use crate::preview::{Obstacle, PreviewPass};
use crate::refusal::Refusal;
use crate::workspace::{Snapshot, explained};

const ROWS_SHOWN: usize = 50;
/// So many are evaluated for each keystroke, and between two looks at whether anyone still waits.
const BATCH: usize = 1000;
const EXAMPLES: [&str; 3] = [
    "ROUND(100 / 3, 2)",
    "DATE_CONVERT('15.03.2026', 'DD.MM.YYYY', 'YYYY-MM-DD')",
    "IF(-12.50 < 0, 'out', 'in')",
];

#[derive(Deserialize)]
pub struct Wanted {
    #[serde(flatten)]
    typed: Typed,
    /// All rows, however long that takes, in place of a sample.
    whole: bool,
    origin: Option<RunnerRow>,
}

/// The row from which the person has jumped here.
#[derive(Deserialize)]
struct RunnerRow {
    input: String,
    /// From 1.
    number: usize,
}

/// In the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rank {
    Failed,
    /// Empty for a reason, such as a date that cannot be read.
    Blank,
    Holds,
    Other,
}

struct Shown {
    input: String,
    row: RowValue,
}

#[derive(Default, Template, WebTemplate)]
#[template(path = "config/values.html")]
struct Values {
    /// By rank: how many rows, and the first of them.
    ranks: [(u64, Vec<Shown>); 4],
    /// The [`RunnerRow`], which comes before them.
    origin: Option<Shown>,
    source: String,
    /// Which rows these are, where they are not simply all.
    scope: String,
    is_condition: bool,
    /// The rule whose condition this is.
    rule: Option<usize>,
    is_sample: bool,
    /// More is to be had by asking for the whole.
    has_more: bool,
    has_several_files: bool,
    problem: Option<String>,
}

/// Shown while there is no expression.
#[derive(Template, WebTemplate)]
#[template(path = "config/starters.html")]
struct Starters {
    columns: Vec<String>,
}

pub async fn show(State(app): State<App>, Json(wanted): Json<Wanted>) -> Result<Response, Refusal> {
    let (Wanted { typed, whole, origin }, snapshot) = (wanted, app.workspace.snapshot());
    let is_blank = typed.source.trim().is_empty();
    if !is_blank && typed.context(&snapshot, &[]).check(&typed.source).iter().any(Diagnostic::is_error) {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    let Some(id) = template_at(&typed.path) else {
        let headers = EXAMPLE_ROW.map(|(header, _)| header.to_owned());
        return Ok(if is_blank {
            Starters::offering(&headers)
        } else {
            Values::on_example(&typed).into_response()
        });
    };
    let preview = preview_of(&app, &snapshot, id).await?;
    let (path, source) = (typed.path.clone(), typed.source.clone());
    let on_candidate = move || with_candidate(&app, &snapshot, path, source);
    let (outcome, can_go_on) = match preview {
        Ok(preview) => match if whole { preview.last().await } else { preview.first().await } {
            // The template finds no header, but may with this expression in it.
            Some(outcome) if outcome.unread.is_some() && !is_blank && typed.path.len() > 2 => {
                (off_thread(on_candidate).await?, false)
            }
            Some(outcome) => (Ok(outcome), !whole),
            None => return Ok(StatusCode::NO_CONTENT.into_response()),
        },
        Err(Obstacle::MayNotRead(reason)) => (Err(explained(&reason)), false),
        Err(Obstacle::HasErrors) => (off_thread(on_candidate).await?, false),
    };
    if is_blank {
        return Ok(Starters::offering(
            outcome.as_ref().map_or(&[], |outcome| &outcome.excerpt.input_headers),
        ));
    }
    let abandoned = CancellationToken::new();
    let _abandon_when_dropped = abandoned.clone().drop_guard();
    let most = if whole { usize::MAX } else { BATCH };
    let values = off_thread(move || Values::on_rows(&typed, &*outcome?, origin, most, &abandoned)).await?;
    Ok(match values {
        Ok(values) => Values { has_more: values.is_sample && can_go_on, ..values }.into_response(),
        Err(problem) => Values { problem: Some(problem), ..Values::default() }.into_response(),
    })
}

/// A template with errors cannot run, but the expression being typed may be what mends it.
fn with_candidate(
    app: &App,
    snapshot: &Snapshot,
    path: Vec<String>,
    source: String,
) -> Result<Arc<PreviewPass>, String> {
    let mend_first = || "Mend the errors that the tree shows, and the records will appear here.".to_owned();
    let id = template_at(&path).unwrap_or_default().to_owned();
    let edit = Edit::Set { path, value: source.into() };
    let edited =
        snapshot.document().and_then(|document| document.apply(&edit).ok()).ok_or_else(mend_first)?;
    match app.previews.sample_of(&config::load(&edited.text).config, snapshot, &id) {
        Ok(outcome) => Ok(Arc::new(outcome)),
        Err(Obstacle::HasErrors) => Err(mend_first()),
        Err(Obstacle::MayNotRead(reason)) => Err(explained(&reason)),
    }
}

impl Starters {
    fn offering(headers: &[String]) -> Response {
        let named = headers.iter().filter(|header| !header.is_empty());
        Self { columns: named.map(|header| format!("[{header}]")).collect() }.into_response()
    }
}

/// The rows on which a run evaluates the expression at some path.
enum Reach<'a> {
    All,
    Rule(usize),
    PrePass(&'a config::Formula),
}

impl<'a> Reach<'a> {
    fn of(path: &[String], template: &'a config::Template) -> Self {
        let is_beside =
            |when: &config::Formula| path != when.path && path.starts_with(&when.path[..when.path.len() - 1]);
        let rule = template.rules.iter().position(|rule| is_beside(&rule.when)).map(Self::Rule);
        let block = template.tables().find(|block| is_beside(&block.when));
        rule.or(block.map(|block| Self::PrePass(&block.when))).unwrap_or(Self::All)
    }

    fn keep(&self, replay: &Replay, rows: &mut Vec<RowValue>) -> Fallible<()> {
        match self {
            Self::All => {}
            Self::Rule(rule) => rows.retain(|row| row.matched_rule == Some(*rule)),
            Self::PrePass(when) => {
                let gates =
                    replay.evaluate(&when.expression, &when.path, rows.iter().map(|row| row.index))?;
                let mut gates = gates.iter();
                rows.retain(|_| gates.next().is_some_and(|gate| gate.evaluation.truthy));
            }
        }
        Ok(())
    }

    fn described(&self) -> String {
        match self {
            Self::All => String::new(),
            Self::Rule(rule) => format!("that rule [{rule}] takes"),
            Self::PrePass(when) if when.path[2] == "groups" => "that the group takes".to_owned(),
            Self::PrePass(_) => "that the pre-pass takes".to_owned(),
        }
    }
}

impl Values {
    fn on_example(typed: &Typed) -> Self {
        let (headers, fields) =
            EXAMPLE_ROW.iter().map(|(name, cell)| ((*name).to_owned(), (*cell).to_owned())).unzip();
        let example = Standalone { headers, fields, ..Standalone::default() };
        let evaluation = example.evaluate(&typed.source);
        let inputs = example.headers.into_iter().zip(example.fields.into_iter().map(Some)).collect();
        let mut values = Self {
            scope: "made up as an example".to_owned(),
            source: typed.source.clone(),
            ..Self::default()
        };
        values.add("", RowValue { index: 0, line: 1, matched_rule: None, inputs, evaluation });
        values
    }

    fn on_rows(
        typed: &Typed,
        outcome: &PreviewPass,
        origin: Option<RunnerRow>,
        most: usize,
        abandoned: &CancellationToken,
    ) -> Result<Self, String> {
        let Typed { path, source, .. } = typed;
        let expression = Expression::parse(source).map_err(|error| error.detail)?;
        if outcome.report.counts().records == 0 {
            let reason = outcome.findings().find(|finding| finding.is_error()).map(explained);
            return Err(reason.unwrap_or(
                "There are no records yet. Put an export into the template's data_dir.".to_owned(),
            ));
        }
        let template = &outcome.template;
        let reach = Reach::of(path, template);
        let rule = template.rules.iter().position(|rule| rule.when.path == *path);
        let is_block_condition = template.tables().any(|block| block.when.path == *path);
        let mut values = Self {
            scope: reach.described(),
            source: source.clone(),
            is_condition: rule.is_some() || is_block_condition || path.len() == 3,
            rule,
            is_sample: outcome.is_sample() || outcome.report.counts().records > most as u64,
            has_several_files: outcome.replays().nth(1).is_some(),
            ..Self::default()
        };
        let mut left = most;
        for (file, replay) in outcome.replays() {
            let end = replay.statuses().len().min(left);
            left -= end;
            let evaluate = |indexes: Range<usize>| {
                let rows = replay.evaluate(&expression, path, indexes);
                let rows = rows.and_then(|mut rows| reach.keep(replay, &mut rows).map(|()| rows));
                rows.map_err(|error| explained(&error))
            };
            if let Some(RunnerRow { input, number }) = origin.as_ref().filter(|row| row.input == file.input) {
                let row = evaluate(number.saturating_sub(1)..*number)?.pop();
                values.origin = row.map(|row| Shown { input: input.clone(), row });
            }
            for start in (0..end).step_by(BATCH).take_while(|_| !abandoned.is_cancelled()) {
                evaluate(start..end.min(start + BATCH))?
                    .into_iter()
                    .for_each(|row| values.add(&file.input, row));
            }
        }
        Ok(values)
    }

    fn add(&mut self, input: &str, row: RowValue) {
        let (count, shown) = &mut self.ranks[self.rank(&row.evaluation) as usize];
        *count += 1;
        if shown.len() < ROWS_SHOWN {
            shown.push(Shown { input: input.to_owned(), row });
        }
    }

    fn rank(&self, evaluation: &Evaluation) -> Rank {
        match evaluation {
            Evaluation { result: Err(_), .. } => Rank::Failed,
            Evaluation { truthy: true, .. } if self.is_condition => Rank::Holds,
            Evaluation { blank: Some(_), .. } => Rank::Blank,
            _ => Rank::Other,
        }
    }

    fn count_of(&self, rank: Rank) -> u64 {
        self.ranks[rank as usize].0
    }

    fn total(&self) -> u64 {
        self.ranks.iter().map(|(count, _)| count).sum()
    }

    fn rows(&self) -> impl Iterator<Item = &Shown> {
        let ranked = self.ranks.iter().flat_map(|(_, shown)| shown).filter(|shown| !self.is_origin(shown));
        self.origin.iter().chain(ranked).take(2 * ROWS_SHOWN)
    }

    fn is_origin(&self, shown: &Shown) -> bool {
        self.origin.as_ref().is_some_and(|own| own.input == shown.input && own.row.index == shown.row.index)
    }

    fn failed_call(&self, row: &RowValue) -> Option<&str> {
        self.source.get(row.evaluation.failed_call(&self.source)?.range())
    }

    /// An earlier rule that has the row, so that this one never sees it.
    fn taken_earlier(&self, row: &RowValue) -> Option<usize> {
        row.matched_rule.filter(|taker| self.rule.is_some_and(|own| *taker < own))
    }

    fn calls(row: &RowValue) -> String {
        let calls = row
            .evaluation
            .calls
            .iter()
            .map(|call| format!("{} → {}", call.name, lexer::literal(&call.value)));
        calls.collect::<Vec<_>>().join("\n")
    }
}
