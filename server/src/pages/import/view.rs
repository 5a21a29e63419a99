//! The start page, and the review once there are files or a book.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Html;
use bxp_engine::book::{AccountStatus, Holds, MEANINGS, Meaning, PastDelivery, Status, UnknownKind};
use bxp_engine::config::TEMPLATES;
use bxp_engine::diagnostic::{Code, Diagnostic, Remedy, Severity};
use bxp_engine::ledger::{Holding, Kind, NumberFormat, Output, Summary, Target};
use bxp_engine::library::{Catalog, ImportedFile};
use serde_json::json;

use super::accounts::{Timeline, balance, gap_words, has_checked_cash, some_holdings};
use super::activities::{Activities, Place};
use super::chart::{self, Chart};
use super::figures::{activities, money, quantity, stated_money, stated_quantity};
use super::file::{accounts_of, source_label};
use super::links::{
    about, about_finding, account_link, delivered_link, entry_link, id_for, line_link, sample_link,
    settings_link,
};
use super::mapper::Mapped;
use super::row::cells;
use super::verdict::Verdict;
use super::{LISTED, rendered};
use crate::App;
use crate::imports::{Doubt, ImportState, MOST_BYTES, ReadFile, Reading, Review, SymbolEntry};
use crate::pages::parts::{Findings, count, counted, file_name, icon, prose};
use crate::refusal::Refusal;

/// The others come up as these are answered.
const ASKED_KINDS: usize = 5;

pub async fn show(State(app): State<App>, Query(place): Query<Place>) -> Result<Html<String>, Refusal> {
    rendered(move || {
        let state = &*app.imports.state();
        if let Some(mapper) = state.mapper() {
            return Ok(Mapped::of(mapper).render());
        }
        let reading = state.reading();
        if state.uploads().is_empty() && !reading.has_history {
            return Ok(Start { catalog: &reading.options().catalog }.render());
        }
        let (review, status) = (state.review(), state.status());
        let activities = Activities::of(&reading.import().ledger, status.map(|_| &*review.new), place);
        let (target, summary) = (state.target(), &review.summary);
        Ok(Reviewing { state, reading, status, target, review, summary, activities }.render())
    })
    .await
}

#[derive(Template)]
#[template(path = "import/start.html")]
struct Start<'a> {
    catalog: &'a Catalog,
}

impl Start<'_> {
    /// The names that people know, each once.
    fn source_titles(&self) -> Vec<&str> {
        let mut titles: Vec<_> = self.catalog.sources().map(|source| source.title()).collect();
        titles.sort_by_key(|title| title.to_lowercase());
        titles.dedup();
        titles
    }
}

#[derive(Template)]
#[template(path = "import/review.html")]
struct Reviewing<'a> {
    state: &'a ImportState,
    reading: &'a Reading,
    /// `None` for a one-off import.
    status: Option<&'a Status>,
    target: Target,
    review: &'a Review,
    summary: &'a Summary,
    activities: Activities<'a>,
}

/// A rule on top of a built-in source.
struct Lesson<'a> {
    when: &'a str,
    /// The texts that it looks for.
    phrases: String,
    meaning: String,
    values: String,
}

impl Reviewing<'_> {
    /// The arguments of a command that acts on what is shown.
    fn as_shown(&self) -> String {
        json!({ "revision": self.state.revision }).to_string()
    }

    /// Without those that have a card of their own.
    fn grave_findings(&self) -> Vec<&Diagnostic> {
        let has_card = |finding: &Diagnostic| {
            unknown_file(finding).is_some()
                || finding.code == Code::RowsUnmatched && !self.reading.unknown_kinds().is_empty()
                || self.reading.doubts().iter().any(|doubt| doubt.covers(finding, self.reading))
        };
        let grave = self.review.findings.iter().filter(|finding| finding.severity != Severity::Note);
        grave.filter(|finding| !has_card(finding)).take(LISTED).collect()
    }

    fn notes(&self) -> Vec<&Diagnostic> {
        self.review
            .findings
            .iter()
            .filter(|finding| finding.severity == Severity::Note)
            .take(LISTED)
            .collect()
    }

    /// The table whose lines a finding names, if they can be shown.
    fn table_of<'f>(&self, finding: &'f Diagnostic) -> Option<&'f String> {
        let is_read = |label: &&String| {
            let mut tables = self.reading.file_with(label).into_iter().flat_map(|file| &file.tables);
            tables.any(|table| table.label == **label && table.counts.records > 0)
        };
        finding.file.as_ref().filter(is_read)
    }

    fn unknown_files(&self) -> Vec<(&ReadFile, &ImportedFile)> {
        let labels = self.review.findings.iter().filter_map(unknown_file);
        let files = labels.filter_map(|label| self.reading.file_with(label));
        files.filter_map(|file| Some((file, file.tables.first()?))).collect()
    }

    fn unknown_kinds(&self) -> &[UnknownKind] {
        let all = self.reading.unknown_kinds();
        &all[..all.len().min(ASKED_KINDS)]
    }

    fn dropped(&self) -> &[ReadFile] {
        &self.reading.files[..self.state.uploads().len()]
    }

    /// Whether the book would take one of the dropped files.
    fn can_keep(&self) -> bool {
        let is_read = |file: &ReadFile| match &file.addition {
            Some(addition) => addition.placement.is_some(),
            None => file.tables.iter().any(|table| table.counts.records > 0),
        };
        !self.state.shows_draft() && self.dropped().iter().any(is_read)
    }

    fn has_remarks(&self) -> bool {
        let Summary { checks, merged, left_out, adapted, unreadable, .. } = self.summary;
        !(checks.is_empty()
            && merged.is_empty()
            && left_out.is_empty()
            && adapted.is_empty()
            && *unreadable == 0)
    }

    /// With their places among the outputs. A file without rows is of no use to a tracker.
    fn downloads(&self) -> Vec<(usize, &Output)> {
        self.review.outputs.iter().enumerate().filter(|(_, output)| output.rows > 0).collect()
    }

    /// The chosen tracker's, the latest first.
    fn deliveries(&self) -> Vec<&PastDelivery> {
        let trackers = self.status.iter().flat_map(|status| &status.trackers);
        let own = trackers.filter(|tracker| tracker.target.tracker() == self.target.tracker());
        own.flat_map(|tracker| tracker.deliveries.iter().rev()).collect()
    }

    /// The download that this app has just made, with its steps.
    fn receipt(&self) -> Option<(&PastDelivery, &[String])> {
        let receipt = self.state.answers.receipt.as_ref().filter(|it| it.target == self.target)?;
        let last = *self.deliveries().first().filter(|last| last.number == receipt.number)?;
        (!last.files.is_empty() && self.review.rows() == 0 && self.state.uploads().is_empty())
            .then_some((last, &receipt.steps))
    }

    /// Whether there is no file to write, but an answer to record.
    fn only_records(&self) -> bool {
        self.review.rows() == 0 && (self.review.had > 0 || self.review.is_first)
    }

    fn holds(&self) -> Option<String> {
        Some(match self.state.answers.holds? {
            Holds::Nothing => "nothing yet".to_owned(),
            Holds::UpTo(day) => format!("everything up to {day}, which is {}", activities(self.review.had)),
        })
    }

    /// For each tracker that has something to come, its name and how much.
    fn waiting(&self, account: &AccountStatus) -> Vec<(&'static str, usize)> {
        let ledger = &self.reading.import().ledger;
        let new = self.review.new.iter().filter_map(|&place| ledger.entry_at(place));
        let new = new.filter(|entry| entry.account() == account.name && self.target.tracks(entry.kind));
        let trackers = self.status.iter().flat_map(|status| &status.trackers).map(|tracker| tracker.target);
        let others = trackers.filter(|other| other.tracker() != self.target.tracker());
        let others = others.filter_map(|other| Some((other.title(), *account.waiting.get(other.tracker())?)));
        [(self.target.title(), new.count())]
            .into_iter()
            .chain(others)
            .filter(|(_, count)| *count > 0)
            .collect()
    }

    fn lessons(&self) -> Vec<Lesson<'_>> {
        let templates = self.reading.config.iter().flat_map(|config| config.root().entries_of(TEMPLATES));
        let mut lessons = Vec::new();
        for template in templates.filter(|template| template.get("extends").is_some()) {
            for rule in template.get("row_rules").iter().flat_map(|rules| rules.elements()) {
                let when = rule.text_of("when").unwrap_or_default();
                let own = when.split(" AND NOT (").next().unwrap_or_default();
                let phrases = Vec::from_iter(own.split('\'').skip(1).step_by(2)).join(" ");
                let kind = rule.at(&["rows", "0", "$type"]).and_then(|kind| kind.as_str());
                lessons.push(Lesson {
                    when,
                    phrases: if phrases.is_empty() { own.to_owned() } else { phrases },
                    meaning: kind.map_or("skipped".to_owned(), |kind| {
                        Kind::from_name(kind.trim_matches('\''))
                            .map_or_else(|| kind.to_owned(), Kind::in_words)
                    }),
                    values: json!({ "template": template.name(), "when": when }).to_string(),
                });
            }
        }
        lessons
    }

    /// The person's own, each with the arguments that open it in the editor.
    fn own_sources(&self) -> Vec<(&str, String)> {
        let own = self.reading.options().catalog.sources().filter(|source| source.is_own());
        own.map(|source| (source.title(), json!({ "template": source.id }).to_string())).collect()
    }

    fn holdings(&self) -> impl Iterator<Item = &Holding> {
        self.summary.holdings.iter().take(LISTED)
    }

    /// With a book, those that are filled in are folded away with the others.
    fn symbols(&self) -> Vec<&SymbolEntry> {
        let listed =
            self.review.symbols.iter().filter(|entry| self.status.is_none() || entry.ticker.is_empty());
        listed.take(LISTED).collect()
    }

    fn other_symbols(&self) -> Vec<(&String, &String)> {
        let listed = self.symbols();
        let is_listed = |key: &String| listed.binary_search_by(|entry| entry.key.cmp(key)).is_ok();
        self.reading.options().symbols.iter().filter(|(key, _)| !is_listed(key)).collect()
    }
}

/// The label of the dropped file, if this is the error that no source has its columns.
fn unknown_file(finding: &Diagnostic) -> Option<&String> {
    finding.file.as_ref().filter(|_| finding.is_error() && finding.code == Code::LibraryUnknownFile)
}

/// The sheet or the archive's member that a table is, unless it is a whole file.
fn part_name<'t>(file: &ReadFile, table: &'t ImportedFile) -> Option<&'t str> {
    table.label.strip_prefix(&file.input.label)?.strip_prefix(" > ")
}

fn question(doubt: &Doubt) -> String {
    let name = &doubt.name;
    match doubt.remedy {
        Remedy::GiveCurrency => format!("Which currency is {name} in?"),
        Remedy::GiveEncoding => format!("Which encoding spells {name} right?"),
        Remedy::GiveDateOrder => format!("Which of these are the dates of {name}?"),
        Remedy::GiveSource => format!("Where is {name} from?"),
        _ => format!("Which account is {name} from?"),
    }
}

fn lesson_values(kind: &UnknownKind) -> String {
    json!({ "template": kind.layout.template.id, "condition": kind.condition }).to_string()
}

/// With what it would do to the cash.
fn meaning_label(meaning: &Meaning, kind: &UnknownKind) -> String {
    match meaning.flow {
        flow if flow.is_eq() || kind.amount.is_empty() => meaning.label.to_owned(),
        flow => format!("{} ({}{})", meaning.label, if flow.is_lt() { '−' } else { '+' }, kind.amount),
    }
}

fn number_format_label(format: &NumberFormat) -> &'static str {
    match format {
        NumberFormat::Point => "1234.56 (US, UK)",
        NumberFormat::Comma => "1234,56 (most of Europe)",
        NumberFormat::Swiss => "1234.56 (Switzerland)",
    }
}
