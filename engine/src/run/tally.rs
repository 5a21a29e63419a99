//! Counts and findings, gathered for each batch and added up in order.

use std::hash::BuildHasher;

use indexmap::IndexMap;

use super::arrivals::Arrivals;
use super::missing_columns;
use super::unmatched::Groups;
use super::{Counts, RowFailure};
use crate::config::Formula;
use crate::diagnostic::{Code, Diagnostic, Lines, Severity};
use crate::expression::{ErrorKind, Failure, MissingColumn};
use crate::frame::Irregularity;
use crate::table::Clash;

/// What makes two findings repeats of one another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Row(Irregularity),
    /// By the address of the formula's path.
    Failure(usize, ErrorKind, Severity),
    RuleWarning(usize),
    /// By the hash of its name and of the pass.
    MissingColumn(u64),
    Clash(usize, Clash),
    /// By the index of the column.
    Nested(usize),
    OtherHeader,
}

/// What a failure led to.
#[derive(Clone, Copy)]
pub enum Consequence {
    EmptyCell,
    PartlyEmptyCell,
    NoRuleMatched,
    LaterRuleMatched,
    NoWarning,
    NotStored,
}

#[derive(Default)]
pub struct Tally {
    pub counts: Counts,
    pub taken_by_rule: Vec<u64>,
    pub unmatched: Groups,
    pub merges: Arrivals,
    /// How many warnings there were, repeats included.
    pub warnings: u64,
    /// Each failure, when they are asked for.
    pub failures: Option<Vec<RowFailure>>,
    findings: IndexMap<Topic, Diagnostic, foldhash::fast::RandomState>,
    /// What has failed in the current record, since one variable may fill several of its cells.
    failed: Vec<Topic>,
}

impl Tally {
    #[inline]
    pub fn start_record(&mut self) {
        self.failed.clear();
    }

    /// The first finding on a topic speaks for its repeats.
    #[cold]
    pub fn note(&mut self, topic: Topic, line: u64, describe: impl FnOnce() -> Diagnostic) {
        let finding = self.findings.entry(topic).or_insert_with(describe);
        finding.lines.push(line);
        self.warnings += u64::from(finding.severity != Severity::Note);
    }

    pub fn irregular(&mut self, irregularity: Irregularity, line: u64) {
        self.note(Topic::Row(irregularity), line, || irregularity.diagnostic());
    }

    #[cold]
    pub fn failure(&mut self, formula: &Formula, failure: &Failure<'_>, consequence: Consequence, line: u64) {
        let (severity, effect) = match consequence {
            Consequence::EmptyCell => (Severity::Warning, "was written empty"),
            Consequence::PartlyEmptyCell => {
                (Severity::Note, "was written without a date that it should hold")
            }
            Consequence::NoRuleMatched => (Severity::Warning, "failed, and no rule matched"),
            Consequence::LaterRuleMatched => (Severity::Note, "failed, so a later rule was used"),
            Consequence::NoWarning => (Severity::Warning, "failed"),
            Consequence::NotStored => (Severity::Warning, "failed, so nothing was stored"),
        };
        let topic = Topic::Failure(formula.path.as_ptr().addr(), failure.kind, severity);
        if self.failed.contains(&topic) {
            return;
        }
        self.failed.push(topic);
        self.note(topic, line, || {
            let hint = match failure.kind {
                ErrorKind::NotANumber => "check csv_decimal_separator_in, read amounts with MONEY(…), or give a fallback with IFERROR(…)",
                ErrorKind::InvalidDate => "check the date format against the file, or read any usual spelling with PARSE_DATE(…)",
                kind if kind.is_data() => "give a fallback with IFERROR(…)",
                _ => "correct the expression",
            };
            Diagnostic::new(severity, Code::Expr(failure.kind), format!("{} {effect}: {}", formula.label(), failure.detail))
                .with_hint(hint)
                .at_path(&formula.path)
                .at_token(failure.span)
        });
        self.counts.failures += u64::from(severity == Severity::Warning);
        if let Some(failures) = &mut self.failures {
            let (path, expression) = (formula.path.clone(), formula.expression.source.clone());
            failures.push(RowFailure { path, expression, severity, error: failure.into() });
        }
    }

    /// Reports a column that the record's expressions have read although the file lacks it. `pass` tells the
    /// passes over the file apart, so that no finding counts a record twice.
    pub fn missing_column(&mut self, column: &MissingColumn, pass: usize, line: u64) {
        let topic =
            Topic::MissingColumn(foldhash::quality::FixedState::default().hash_one((&column.name, pass)));
        if !self.failed.contains(&topic) {
            self.failed.push(topic);
            self.note(topic, line, || missing_columns::describe(column));
        }
    }

    /// Whether an expression failed with only a note, which a record's status does not show.
    pub fn has_harmless_failure(&self) -> bool {
        self.findings.keys().any(|topic| matches!(topic, Topic::Failure(_, _, Severity::Note)))
    }

    /// Leaves `later` empty.
    pub fn append(&mut self, later: &mut Self) {
        self.counts += std::mem::take(&mut later.counts);
        self.taken_by_rule.resize(self.taken_by_rule.len().max(later.taken_by_rule.len()), 0);
        self.taken_by_rule
            .iter_mut()
            .zip(&mut later.taken_by_rule)
            .for_each(|(all, later)| *all += std::mem::take(later));
        self.unmatched.append(&mut later.unmatched);
        self.merges.append(&mut later.merges);
        for (topic, mut finding) in later.findings.drain(..) {
            let lines: Lines = std::mem::take(&mut finding.lines);
            self.findings.entry(topic).or_insert(finding).lines.append(&lines);
        }
    }

    /// In the order of their first lines.
    pub fn take_findings(&mut self) -> Vec<Diagnostic> {
        let mut findings: Vec<_> = self.findings.drain(..).map(|(_, finding)| finding).collect();
        findings.sort_by(|a, b| {
            (&a.lines.first[0], &a.path, a.code.as_str()).cmp(&(&b.lines.first[0], &b.path, b.code.as_str()))
        });
        findings
    }
}
