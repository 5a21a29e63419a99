//! Each tracker's import format.

mod activities;
mod brychtapp;
mod budgets;
mod declaration;
mod ghostfolio;
mod journal;
mod losses;
mod portfolio_performance;
mod rates;
mod restatement;
mod sheet;
mod stretch;
mod survey;
mod trade;
mod wealthfolio;

use std::path::Path;

use bxp_values::diagnostic::{Code, Diagnostic, Remedy};

use super::summary::some_of;
use super::{Ledger, NumberFormat, Summary, Unmapped};
use declaration::{Declaration, Tickers, targets};
pub use journal::{Continuation, JournalState, is_untouched_journal};
use losses::Losses;
pub use stretch::Drain;
use stretch::Writing;

targets! {
    Wealthfolio => wealthfolio::TARGET,
    Ghostfolio => ghostfolio::CSV,
    GhostfolioJson => ghostfolio::JSON,
    PortfolioPerformance => portfolio_performance::ENGLISH,
    PortfolioPerformanceDe => portfolio_performance::GERMAN,
    PortfolioPerformanceEs => portfolio_performance::SPANISH,
    PortfolioPerformanceFr => portfolio_performance::FRENCH,
    PortfolioPerformanceIt => portfolio_performance::ITALIAN,
    PortfolioPerformanceNl => portfolio_performance::DUTCH,
    Brychtapp => brychtapp::TARGET,
    Hledger => journal::HLEDGER,
    Beancount => journal::BEANCOUNT,
    Actual => budgets::ACTUAL,
    Ynab => budgets::YNAB,
    Activities => activities::TARGET,
}

/// What a person chooses beside the target.
#[derive(Clone, Debug, Default)]
pub struct TargetOptions {
    /// What the first file will be called, which the steps of the import repeat. Empty is `import.csv`.
    pub file_name: String,
    /// `None` is the target's usual one. A target that offers no choice ignores it.
    pub number_format: Option<NumberFormat>,
    /// Write only the entries at these places. Rates, holdings and securities still come from all.
    pub only: Option<Vec<usize>>,
}

/// One file for the tracker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// What tells it from the other files. The first has none, unless each file is for another account.
    pub suffix: String,
    /// The header, and then the rows in any number of pieces.
    pub pieces: Vec<Vec<u8>>,
    pub rows: u64,
}

impl Output {
    pub fn bytes(&self) -> Vec<u8> {
        self.pieces.concat()
    }

    fn append(&mut self, later: Self) {
        self.pieces.extend(later.pieces.into_iter().skip(1));
        self.rows += later.rows;
    }

    /// Its name, given that of the first file.
    pub fn name(&self, first: &str) -> String {
        with_suffix(first, &self.suffix)
    }
}

/// Puts `suffix` before the name's extension.
pub fn with_suffix(name: &str, suffix: &str) -> String {
    let extension = Path::new(name).extension().map_or(0, |extension| extension.len() + 1);
    let (stem, extension) = name.split_at_checked(name.len() - extension).unwrap_or((name, ""));
    [stem, suffix, extension].concat()
}

#[derive(Clone, Debug)]
pub struct Written {
    /// At least one.
    pub outputs: Vec<Output>,
    pub summary: Summary,
    /// About the ledger as a whole. Those about one file's rows come with its [`Export`](super::Export).
    pub diagnostics: Vec<Diagnostic>,
}

impl Ledger {
    pub fn write(&self, target: Target) -> Written {
        self.write_with(target, &TargetOptions::default())
    }

    pub fn write_with(&self, target: Target, options: &TargetOptions) -> Written {
        self.write_after(target, options, &mut Continuation::default())
    }

    /// For a tracker that has had earlier files.
    pub fn write_after(
        &self,
        target: Target,
        options: &TargetOptions,
        continuation: &mut Continuation,
    ) -> Written {
        self.write_all(target, options, self.stretches(options), continuation, None)
    }

    /// Hands the first file to `drain` as it is made, so that a long one is never in memory. If it has rows, its
    /// [`Output`] may keep no more than the header.
    pub fn write_into(&self, target: Target, options: &TargetOptions, drain: Drain) -> Written {
        self.write_all(target, options, self.stretches(options), &mut Continuation::default(), Some(drain))
    }

    /// The result is the same for any `count` from 1.
    pub fn write_in_stretches(&self, target: Target, options: &TargetOptions, count: usize) -> Written {
        self.write_all(target, options, count, &mut Continuation::default(), None)
    }

    fn stretches(&self, options: &TargetOptions) -> usize {
        const ACTIVITIES_IN_EACH: usize = 4000;
        (options.only.as_ref().map_or(self.order.len(), Vec::len) / ACTIVITIES_IN_EACH).max(1)
    }

    fn write_all(
        &self,
        target: Target,
        options: &TargetOptions,
        count: usize,
        continuation: &mut Continuation,
        drain: Option<Drain>,
    ) -> Written {
        let declaration = target.for_file(&options.file_name).declaration();
        let mut writing = Writing::new(self, declaration, options, count);
        writing.continuation = std::mem::take(continuation);
        writing.drain = drain.map(|drain| drain as Drain);
        let outputs = (declaration.write)(&mut writing);
        if let Some(drain) = writing.drain.take() {
            outputs[0].pieces.iter().for_each(|piece| drain(piece));
        }
        *continuation = std::mem::take(&mut writing.continuation);
        let mut summary = self.summary.clone();
        if outputs.iter().any(|output| output.rows > 0) {
            summary.steps = (declaration.steps)(&writing, &outputs);
        }
        let mut diagnostics = self.diagnostics.clone();
        diagnostics.extend(writing.losses.tell(&mut summary));
        match declaration.tickers {
            Tickers::LookedUp => diagnostics.extend(lacking_tickers(&summary.unmapped)),
            Tickers::PassedOn => {}
            Tickers::NotNeeded => summary.unmapped.clear(),
        }
        Written { outputs, summary, diagnostics }
    }
}

fn lacking_tickers(unmapped: &[Unmapped]) -> Option<Diagnostic> {
    let keys = some_of(unmapped.iter().map(|Unmapped { key, symbol, .. }| {
        if symbol.is_empty() || symbol == key { key.clone() } else { format!("{key} ({symbol})") }
    }))?;
    let message = format!("the files give no ticker with its exchange for {keys}");
    Some(Diagnostic::note(Code::ActivityUnmapped, message).with_remedy(Remedy::GiveTicker))
}
