//! An import as one tracker gets it, and what the person should look at first.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use bxp_engine::book::{Book, Change, History, Holds, Plan, SyncRequest};
use bxp_engine::diagnostic::{Code, Diagnostic, Severity};
use bxp_engine::ledger::{Output, Payee, Summary, Target, TargetOptions, Unmapped, Written};

use super::{ImportState, worded};

/// A security that lacks a ticker, or has one from the person.
pub struct SymbolEntry {
    pub key: String,
    /// The broker's, while there is no `ticker`.
    pub symbol: String,
    pub name: String,
    pub activities: u64,
    pub ticker: String,
}

pub struct Review {
    /// None after an error.
    pub outputs: Vec<Output>,
    pub summary: Summary,
    /// The gravest first.
    pub findings: Vec<Diagnostic>,
    /// The warnings that an earlier download has shown, and that still hold.
    pub known_warnings: Vec<Diagnostic>,
    /// By key, so that an entry stays in place when it is filled in.
    pub symbols: Vec<SymbolEntry>,
    /// The tracker looks tickers up, and may refuse or mistake those that are not filled in.
    pub lacks_tickers: bool,
    /// Those without a category, the commonest first, and the categories in use. Empty if the tracker takes none.
    pub payees: Vec<Payee>,
    pub categories: Vec<String>,
    /// With the book, the places of the activities that the tracker has not had.
    pub new: Vec<usize>,
    /// How many it is said to have from before the book.
    pub had: usize,
    pub changes: Vec<Change>,
    /// It has had no download from the book.
    pub is_first: bool,
    /// Nor has the person said what it has.
    pub awaits_holdings: bool,
    first_name: String,
}

impl ImportState {
    pub(super) fn sync_request(&self) -> SyncRequest {
        let (number_format, holds) = (self.answers.number_format, self.answers.holds);
        SyncRequest { number_format, holds, ..SyncRequest::to(self.target()) }
    }
}

impl Review {
    /// The others come up as these get their categories.
    pub const ASKED_PAYEES: usize = 10;

    pub(super) fn of(state: &ImportState) -> Self {
        let (reading, target) = (state.reading(), state.target());
        let mut review = match reading.history() {
            Some(history) => Self::of_book(state, history),
            None => {
                let file_name = first_name(state, target);
                let options =
                    TargetOptions { file_name, number_format: state.answers.number_format, only: None };
                Self::new(reading.import().write_with(target, &options), options.file_name)
            }
        };
        review.findings.extend(reading.findings.iter().cloned());
        review.lacks_tickers = review.findings.iter().any(|finding| finding.code == Code::ActivityUnmapped);
        // The page has parts of its own for those.
        let has_part =
            |code| matches!(code, Code::ActivityUnmapped | Code::BookChanged | Code::BookKnownWarnings);
        review.findings.retain(|finding| !has_part(finding.code));
        review.findings = review.findings.into_iter().map(worded).collect();
        review.findings.sort_by_key(|finding| finding.severity);
        if review.has_errors() {
            review.outputs.clear();
        }
        if target.writes_categories() {
            let ledger = &reading.import().ledger;
            review.payees = ledger.uncategorised_payees();
            review.categories = ledger.category_names().into_iter().map(str::to_owned).collect();
        }
        Self { symbols: symbol_entries(state, &review.summary), ..review }
    }

    fn new(Written { outputs, summary, diagnostics: findings }: Written, first_name: String) -> Self {
        let (symbols, payees, categories, new, changes, known_warnings) = Default::default();
        let [lacks_tickers, is_first, awaits_holdings] = [false; 3];
        Self {
            outputs,
            summary,
            findings,
            known_warnings,
            symbols,
            lacks_tickers,
            payees,
            categories,
            new,
            had: 0,
            changes,
            is_first,
            awaits_holdings,
            first_name,
        }
    }

    fn of_book(state: &ImportState, history: &History) -> Self {
        let mut request = state.sync_request();
        let trackers = state.status().map_or(&[][..], |status| &status.trackers);
        let is_first = trackers.iter().all(|known| known.target.tracker() != request.target.tracker());
        let awaits_holdings = is_first && request.holds.is_none();
        request.holds.get_or_insert(Holds::Nothing);
        let mut review = match Book::open(state.folder()).and_then(|book| book.plan(history, &request)) {
            Ok(Plan { new, had, changes, written, known_warnings, file_name, .. }) => {
                let known_warnings = known_warnings.into_iter().map(worded).collect();
                Self {
                    new,
                    had,
                    changes,
                    known_warnings,
                    is_first,
                    awaits_holdings,
                    ..Self::new(written, file_name)
                }
            }
            Err(error) => {
                let mut diagnostics = Vec::from_iter(history.findings().cloned());
                diagnostics.retain(|found| found.severity != Severity::Note && *found != *error);
                diagnostics.push(*error);
                let summary = history.import.ledger.summary().clone();
                Self::new(Written { outputs: Vec::new(), summary, diagnostics }, String::new())
            }
        };
        // Those of ten years would bury what is new, and the accounts show what they come to.
        review.summary.checks.clear();
        review.summary.merged.clear();
        review
    }

    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(Diagnostic::is_error)
    }

    pub fn rows(&self) -> u64 {
        self.outputs.iter().map(|output| output.rows).sum()
    }

    /// Whether the download lacks rows of the files that the tracker's figures need.
    pub fn leaves_rows_out(&self) -> bool {
        self.rows() > 0
            && self.findings.iter().any(|found| found.leaves_rows_out() || found.code == Code::TargetLeftOut)
    }

    /// Of the person's files it holds only a date and an account's plain letters, so it is safe in a header and on any disk.
    pub fn file_name(&self, output: &Output) -> String {
        output.name(&self.first_name)
    }
}

fn first_name(state: &ImportState, target: Target) -> String {
    let import = state.reading().import();
    let mut sources = import.files.iter().filter_map(|file| Some(file.layout.as_ref()?.source.id.as_str()));
    let source = sources.next().filter(|first| sources.all(|other| other == *first)).unwrap_or("import");
    // The id of a user's own source is free text.
    let source = source.replace(|next: char| !next.is_ascii_alphanumeric(), "-");
    let last_day =
        import.ledger.entries().next_back().map(|entry| entry.moment.day.to_string()).unwrap_or_default();
    let (mark, extension) = (batch_mark(state, target), target.extension());
    format!("{source}_{target}_{last_day}{mark}.{extension}").replace("_.", ".")
}

/// Downloads replace nothing, so an earlier import's further file stays in their folder. This mark, in the
/// names of all the files of one import, keeps it from being taken for part of a later one.
fn batch_mark(state: &ImportState, target: Target) -> String {
    if target.further_files().is_empty() {
        return String::new();
    }
    let (mut hasher, mut id) = (DefaultHasher::new(), String::new());
    state.answers.number_format.hash(&mut hasher);
    for entry in state.reading().import().ledger.entries() {
        id.clear();
        entry.push_id(&mut id);
        (&id, entry.account(), entry.currency, &entry.listing().symbol).hash(&mut hasher);
    }
    format!("_{:04x}", hasher.finish() as u16)
}

fn symbol_entries(state: &ImportState, summary: &Summary) -> Vec<SymbolEntry> {
    let mut entries = BTreeMap::new();
    for listing in state.reading().import().ledger.entries().map(|entry| entry.listing()) {
        let Some(key) = &listing.mapped_by else { continue };
        let new = || SymbolEntry {
            key: key.clone(),
            symbol: String::new(),
            name: listing.name.clone(),
            activities: 0,
            ticker: listing.symbol.clone(),
        };
        entries.entry(key).or_insert_with(new).activities += 1;
    }
    for unmapped in &summary.unmapped {
        let Unmapped { key, symbol, name, activities } = unmapped.clone();
        entries.insert(&unmapped.key, SymbolEntry { key, symbol, name, activities, ticker: String::new() });
    }
    entries.into_values().collect()
}
