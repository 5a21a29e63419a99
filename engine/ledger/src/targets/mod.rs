//! Each tracker's import format.

mod activities;
mod brychtapp;
mod ghostfolio;
mod portfolio_performance;
mod sheet;
mod stretch;
mod trade;
mod wealthfolio;

use std::collections::BTreeMap;
use std::path::Path;

use bxp_values::diagnostic::{Code, Diagnostic, Remedy};

use super::summary::some_of;
use super::{Entry, Kind, Ledger, Summary, Tally, Target, Unmapped};
use sheet::Locale;
use stretch::Stretches;

/// One file for the tracker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// What tells a further file from the first, which has none.
    pub suffix: &'static str,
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
        with_suffix(first, self.suffix)
    }
}

/// Puts `suffix` before the name's extension.
pub fn with_suffix(name: &str, suffix: &str) -> String {
    let extension = Path::new(name).extension().map_or(0, |extension| extension.len() + 1);
    let (stem, extension) = name.split_at_checked(name.len() - extension).unwrap_or((name, ""));
    [stem, suffix, extension].concat()
}

impl Target {
    /// The suffixes of the files that it may write beside the first.
    pub fn further_files(self) -> &'static [&'static str] {
        match self {
            Self::PortfolioPerformance | Self::PortfolioPerformanceDe => &[portfolio_performance::DELIVERIES],
            _ => &[],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Written {
    /// At least one.
    pub outputs: Vec<Output>,
    pub summary: Summary,
    /// About the ledger as a whole. Those about one file's rows come with its [`Export`](super::Export).
    pub diagnostics: Vec<Diagnostic>,
}

/// What a target did not write as it stood.
#[derive(Default)]
struct Losses {
    left_out: BTreeMap<(Kind, &'static str), u64>,
    adapted: BTreeMap<(Kind, &'static str), u64>,
    diagnostics: Vec<Diagnostic>,
}

const NO_SUCH_TYPE: &str = "the tracker has no such activity";
const MOVES_NOTHING: &str = "it moves neither cash nor shares";

impl Losses {
    fn leave_out(&mut self, entry: Entry, reason: &'static str) {
        *self.left_out.entry((entry.kind, reason)).or_default() += 1;
    }

    /// About a loss that leaves the tracker's figures wrong.
    fn warn(&mut self, entry: Entry, message: String, hint: &str) {
        let warning = Diagnostic::warning(Code::TargetLeftOut, message).with_hint(hint);
        self.note(warning.in_file(entry.file()).on_line(entry.line()));
    }

    /// The first finding of a kind in a file speaks for its repeats.
    fn note(&mut self, finding: Diagnostic) {
        match self
            .diagnostics
            .iter_mut()
            .find(|first| (&first.hint, &first.file) == (&finding.hint, &finding.file))
        {
            Some(first) => first.lines.append(&finding.lines),
            None => self.diagnostics.push(finding),
        }
    }

    fn append(&mut self, later: Self) {
        for (all, later) in [(&mut self.left_out, later.left_out), (&mut self.adapted, later.adapted)] {
            later.into_iter().for_each(|(reason, count)| *all.entry(reason).or_default() += count);
        }
        later.diagnostics.into_iter().for_each(|finding| self.note(finding));
    }

    fn adapt(&mut self, entry: Entry, how: &'static str) {
        *self.adapted.entry((entry.kind, how)).or_default() += 1;
    }
}

fn tallies(counts: BTreeMap<(Kind, &str), u64>) -> Vec<Tally> {
    counts.into_iter().map(|((kind, reason), count)| Tally { kind, count, reason: reason.into() }).collect()
}

impl Ledger {
    pub fn write(&self, target: Target) -> Written {
        const WORTH_A_THREAD: usize = 10_000;
        self.write_in_stretches(
            target,
            (self.order.len() / WORTH_A_THREAD).clamp(1, bxp_values::cpu::threads()),
        )
    }

    /// The result is the same for any `count` from 1.
    pub fn write_in_stretches(&self, target: Target, count: usize) -> Written {
        let mut stretches = Stretches { ledger: self, count, losses: Losses::default() };
        let outputs = match target {
            Target::Wealthfolio => wealthfolio::write(&mut stretches),
            Target::Ghostfolio => ghostfolio::write(&mut stretches),
            Target::PortfolioPerformance => portfolio_performance::write(&mut stretches, Locale::English),
            Target::PortfolioPerformanceDe => portfolio_performance::write(&mut stretches, Locale::German),
            Target::Brychtapp => brychtapp::write(&mut stretches),
            Target::Activities => activities::write(&mut stretches),
        };
        let losses = stretches.losses;
        let mut summary = Summary {
            left_out: tallies(losses.left_out),
            adapted: tallies(losses.adapted),
            ..self.summary.clone()
        };
        let mut diagnostics = [self.diagnostics.clone(), losses.diagnostics].concat();

        if matches!(target, Target::PortfolioPerformance | Target::PortfolioPerformanceDe) {
            // It knows a security by its ISIN or its name just as well.
            summary.unmapped.clear();
        }
        let unmapped = some_of(summary.unmapped.iter().map(|Unmapped { key, symbol, .. }| {
            if symbol.is_empty() || symbol == key { key.clone() } else { format!("{key} ({symbol})") }
        }));
        if let Some(keys) = unmapped.filter(|_| target != Target::Activities) {
            let message = format!("the files give no ticker with its exchange for {keys}");
            diagnostics
                .push(Diagnostic::note(Code::ActivityUnmapped, message).with_remedy(Remedy::GiveTicker));
        }
        Written { outputs, summary, diagnostics }
    }

    /// Each listing's ticker, by the index that activities hold.
    fn tickers(&self) -> Vec<String> {
        self.listings.iter().map(|listing| listing.ticker("-USD")).collect()
    }
}
