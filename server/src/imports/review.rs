//! An import as one tracker gets it, and what the person should look at first.

use std::collections::BTreeMap;

use bxp_engine::diagnostic::{Code, Diagnostic};
use bxp_engine::ledger::{Output, Summary, Target, Unmapped, Written};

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
        let Written { outputs, summary, diagnostics: mut findings } = state.import().write(target);
        // The page has a part of its own for those.
        findings.retain(|finding| finding.code != Code::ActivityUnmapped);
        findings
            .extend(state.symbols_error.iter().map(|error| Diagnostic::warning(Code::ImportSymbols, error)));
        findings.iter_mut().for_each(point_to_page);
        findings.sort_by_key(|finding| finding.severity);

        let mut sources =
            state.import().files.iter().filter_map(|file| Some(file.layout?.source.id.as_str()));
        let source = sources.next().filter(|first| sources.all(|other| other == *first)).unwrap_or("import");
        let first_name = format!("{source}_{target}_{}.csv", summary.last_day).replace("_.", ".");
        Self { symbols: symbol_entries(state, &summary), outputs, summary, findings, first_name }
    }

    /// It holds nothing from the person's files but a date, so it is safe in a header and on any disk.
    pub fn file_name(&self, output: &Output) -> String {
        output.name(&self.first_name)
    }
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

/// The library's hints name flags of the command line.
fn point_to_page(finding: &mut Diagnostic) {
    let hint = match finding.code {
        Code::ActivityNoCurrency => "enter it under Account currency",
        Code::InputEncoding => {
            "choose the file's own under Encoding; windows-1252 is the likeliest in western Europe"
        }
        Code::LibraryAmbiguous => "choose the right one under Source",
        Code::LibraryUnknownFile => "unpack it and drop it by itself to draft a template for it",
        Code::RowsUnmatched => {
            "enter them in the tracker, or press Customize and add a rule for this kind of row"
        }
        _ => return,
    };
    finding.hint = Some(hint.to_owned());
}
