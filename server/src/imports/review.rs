//! An import as one tracker gets it, and what the person should look at first.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use bxp_engine::diagnostic::{Code, Diagnostic, Remedy};
use bxp_engine::ledger::{Output, Summary, Target, TargetOptions, Unmapped, Written};

use super::ImportState;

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
    /// By key, so that an entry stays in place when it is filled in.
    pub symbols: Vec<SymbolEntry>,
    first_name: String,
}

impl Review {
    pub(super) fn of(state: &ImportState, target: Target) -> Self {
        let first_name = first_name(state, target);
        let options =
            TargetOptions { file_name: first_name.clone(), number_format: state.number_format, only: None };
        let Written { outputs, summary, diagnostics: mut findings } =
            state.import().write_with(target, &options);
        // The page has a part of its own for those.
        findings.retain(|finding| finding.remedy != Some(Remedy::GiveTicker));
        findings
            .extend(state.symbols_error.iter().map(|error| Diagnostic::warning(Code::ImportSymbols, error)));
        findings.iter_mut().for_each(|finding| finding.word_remedy(as_control));
        findings.sort_by_key(|finding| finding.severity);

        Self { symbols: symbol_entries(state, &summary), outputs, summary, findings, first_name }
    }

    /// It holds nothing from the person's files but a date, so it is safe in a header and on any disk.
    pub fn file_name(&self, output: &Output) -> String {
        output.name(&self.first_name)
    }
}

fn first_name(state: &ImportState, target: Target) -> String {
    let import = state.import();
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
    state.number_format.hash(&mut hasher);
    for entry in state.import().ledger.entries() {
        id.clear();
        entry.push_id(&mut id);
        (&id, entry.account(), entry.currency, &entry.listing().symbol).hash(&mut hasher);
    }
    format!("_{:04x}", hasher.finish() as u16)
}

fn symbol_entries(state: &ImportState, summary: &Summary) -> Vec<SymbolEntry> {
    let mut entries = BTreeMap::new();
    for listing in state.import().ledger.entries().map(|entry| entry.listing()) {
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

/// A remedy as a control of the page.
fn as_control(remedy: Remedy) -> Option<&'static str> {
    Some(match remedy {
        Remedy::GiveCurrency => "enter it under Account currency",
        Remedy::GiveEncoding => {
            "choose the file's own under Encoding; windows-1252 is the likeliest in western Europe"
        }
        Remedy::GiveDateOrder => {
            "if all its dates have one order, choose it under Date order; or use the file as it was exported"
        }
        Remedy::GiveSource => "choose the right one under Source",
        Remedy::GiveAccount => "enter its name under Account",
        Remedy::GiveTicker => "enter them under Tickers",
        Remedy::TeachKind => {
            "enter them in the tracker, or press Customize and add a rule for this kind of row"
        }
        Remedy::DraftTemplate => "unpack it and drop it by itself to draft a template for it",
        Remedy::ChangeTemplate => "check that line of the file, or press Customize and change the template",
        Remedy::ExportAgain | Remedy::SayWhatTrackerHas | Remedy::AcceptChanges => remedy.as_key(),
    })
}
