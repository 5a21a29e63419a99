//! The start page, and the review once there are files.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Html;
use bxp_engine::config::COMMON_ENCODINGS;
use bxp_engine::date::Order;
use bxp_engine::diagnostic::{self, Code, Diagnostic, Remedy, Severity};
use bxp_engine::ledger::{Figure, Holding, Kind, NumberFormat, Output, Summary, Target};
use bxp_engine::library::{Catalog, ImportedFile, Source};
use serde::Deserialize;
use serde_json::json;

use super::activities::Activities;
use super::chart::{self, Chart};
use super::figures::{money, quantity};
use crate::App;
use crate::imports::{ImportState, MOST_BYTES, Review, SymbolEntry};
use crate::pages::off_thread;
use crate::pages::parts::{Findings, count, counted, icon};
use crate::private;
use crate::refusal::Refusal;

/// Of holdings and of symbols, so that no file can make the page endless.
const LISTED: usize = 500;

#[derive(Deserialize)]
pub struct Place {
    /// Of the activities.
    page: usize,
    kind: String,
}

pub async fn show(State(app): State<App>, Query(place): Query<Place>) -> Result<Html<String>, Refusal> {
    let render = move || {
        let (state, target) = (&*app.imports.state(), app.imports.target());
        if state.uploads.is_empty() {
            return Start.render();
        }
        let (review, kind) = (state.review(target), Kind::from_name(&place.kind));
        let activities = Activities::of(&state.import().ledger, kind, place.page);
        Reviewing { state, target, review, summary: &review.summary, activities }.render()
    };
    off_thread(render).await?.map(Html).map_err(Refusal::failed)
}

#[derive(Template)]
#[template(path = "import/start.html")]
struct Start;

/// The names that people know, each once.
fn source_titles() -> Vec<String> {
    let mut titles: Vec<_> = Catalog::default().sources().map(|source| source.title().to_owned()).collect();
    titles.sort_by_key(|title| title.to_lowercase());
    titles.dedup();
    titles
}

/// With its id where another source has the same title.
fn source_label(source: &Source) -> String {
    let shares_title =
        Catalog::default().sources().any(|other| other.id != source.id && other.title() == source.title());
    if shares_title { format!("{} ({})", source.title(), source.id) } else { source.title().to_owned() }
}

#[derive(Template)]
#[template(path = "import/review.html")]
struct Reviewing<'a> {
    state: &'a ImportState,
    target: Target,
    review: &'a Review,
    summary: &'a Summary,
    activities: Activities<'a>,
}

impl Reviewing<'_> {
    fn findings(&self, severity: Severity) -> usize {
        diagnostic::count(&self.review.findings, severity)
    }

    /// Those that are not notes, or the notes. An unknown file has a card in place of its error.
    fn findings_that_are(&self, grave: bool) -> Vec<&Diagnostic> {
        let listed = self.review.findings.iter().filter(|finding| unknown_file(finding).is_none());
        listed.filter(|finding| (finding.severity != Severity::Note) == grave).collect()
    }

    fn unknown_files(&self) -> impl Iterator<Item = &ImportedFile> {
        let labels = self.review.findings.iter().filter_map(unknown_file);
        labels.filter_map(|label| self.state.import().files.iter().find(|file| file.label == *label))
    }

    fn asks_for(&self, remedy: Remedy) -> bool {
        let mut grave = self.review.findings.iter().filter(|finding| finding.severity != Severity::Note);
        grave.any(|finding| finding.remedy == Some(remedy))
    }

    fn has_remarks(&self) -> bool {
        let Summary { checks, merged, left_out, adapted, unreadable, .. } = self.summary;
        !(checks.is_empty()
            && merged.is_empty()
            && left_out.is_empty()
            && adapted.is_empty()
            && *unreadable == 0)
    }

    fn rows_written(&self) -> u64 {
        self.review.outputs.iter().map(|output| output.rows).sum()
    }

    fn left_out(&self) -> u64 {
        self.summary.unreadable + self.summary.left_out.iter().map(|tally| tally.count).sum::<u64>()
    }

    fn tables_of(&self, upload: &usize) -> Vec<&ImportedFile> {
        self.state.import().files.iter().filter(|file| file.input == *upload).collect()
    }

    /// The sheet or the archive's member that a table is, unless it is a whole file.
    fn part_name<'t>(&self, table: &'t ImportedFile) -> Option<&'t str> {
        table.label.strip_prefix(&self.state.uploads[table.input].label)?.strip_prefix(" > ")
    }

    /// With their places among the outputs. A file without rows is of no use to a tracker.
    fn downloads(&self) -> Vec<(usize, &Output)> {
        self.review.outputs.iter().enumerate().filter(|(_, output)| output.rows > 0).collect()
    }

    fn holdings(&self) -> impl Iterator<Item = &Holding> {
        self.summary.holdings.iter().take(LISTED)
    }

    fn symbols(&self) -> impl Iterator<Item = &SymbolEntry> {
        self.review.symbols.iter().take(LISTED)
    }

    /// Those that no security of these files uses.
    fn other_symbols(&self) -> Vec<(&String, &String)> {
        let is_listed =
            |key: &String| self.review.symbols.binary_search_by(|entry| entry.key.cmp(key)).is_ok();
        self.state.symbols.iter().filter(|(key, _)| !is_listed(key)).collect()
    }
}

/// The label of the dropped file, if this is the error that no source has its columns.
fn unknown_file(finding: &Diagnostic) -> Option<&String> {
    finding.file.as_ref().filter(|_| finding.is_error() && finding.code == Code::LibraryUnknownFile)
}

fn order_label(order: &Order) -> &'static str {
    match order {
        Order::DayFirst => "Day first: 31/12/2024",
        Order::MonthFirst => "Month first: 12/31/2024",
        Order::YearFirst => "Year first: 24/12/31",
    }
}

/// The arguments of a command about one file.
fn about(label: &str) -> String {
    json!({ "label": label }).to_string()
}

/// An element's id for any text, by which a field keeps the focus when the page is drawn anew.
fn id_for(key: &str) -> String {
    format!("symbol-{}", &private::digest(key)[..16])
}

fn number_format_label(format: &NumberFormat) -> &'static str {
    match format {
        NumberFormat::Point => "1234.56 (US, UK)",
        NumberFormat::Comma => "1234,56 (most of Europe)",
        NumberFormat::Swiss => "1234.56 (Switzerland)",
    }
}

fn stated_money(figure: &Figure) -> String {
    figure.stated().map(money).unwrap_or_default()
}

fn stated_quantity(figure: &Figure) -> String {
    figure.stated().map(quantity).unwrap_or_default()
}

fn file_size(bytes: &u64) -> String {
    match bytes {
        ..1_000_000 => format!("{} kB", bytes.div_ceil(1000)),
        _ => format!("{:.1} MB", *bytes as f64 / 1e6),
    }
}
