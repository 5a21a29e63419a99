//! Settles the order of day, month and year for a file whose activities' dates cannot all be read.
//!
//! A spreadsheet respells a file's dates in one order throughout. Single dates may not show which, but the
//! file as a whole often does.

use std::sync::Arc;

use super::encoder::Objections;
use super::{Detail, Encoder, Job};
use crate::config::Template;
use crate::date::Order;
use crate::diagnostic::Fallible;
use crate::diagnostic::{Code, Diagnostic, ErrorKind, Remedy, Severity};
use crate::expression::Chunk;
use crate::ledger::Field;
use crate::sink::ChunkRows;
use crate::source::Input;

/// What a file's dates say about their order.
#[derive(Clone, Copy)]
pub enum DateEvidence {
    /// No other order reads a date that fails.
    NoDoubt,
    /// The template gives no order, and this is the only one that fits them all.
    Only(Order),
    /// Another order reads a date that fails, so those that do not fail may be misread.
    Doubt,
}

pub fn is_unread_date(finding: &Diagnostic) -> bool {
    finding.code == Code::Expr(ErrorKind::InvalidDate) && finding.severity != Severity::Note
}

impl DateEvidence {
    /// Adds to the findings of a file that was converted by it.
    pub fn report(self, file: &str, findings: &mut Vec<Diagnostic>) {
        match self {
            Self::NoDoubt => {}
            Self::Only(order) => {
                let message =
                    format!("its dates are read as {}, the only order that fits them all", order.name());
                findings.push(Diagnostic::note(Code::LibraryDateOrder, message).in_file(file));
            }
            Self::Doubt => {
                for finding in findings.iter_mut().filter(|finding| is_unread_date(finding)) {
                    finding.message += "; its other dates could be booked with day and month swapped";
                    let grave = Diagnostic { severity: Severity::Error, hint: None, ..finding.clone() };
                    *finding = grave.with_remedy(Remedy::GiveDateOrder);
                }
            }
        }
    }
}

/// Keeps the numbers of the records whose `$date` fails.
struct Undated;

impl Encoder for Undated {
    type Rows = Vec<u64>;

    fn encode<'a>(
        &self,
        rows: &ChunkRows<'a>,
        chunk: &Chunk<'a>,
        out: &mut Vec<u64>,
    ) -> Fallible<Objections> {
        let undated = rows
            .order
            .iter()
            .filter(|row| rows.tiers[row.tier].columns[Field::Date as usize].failed.contains(row.place));
        out.extend(undated.map(|row| chunk.records.number(row.place)));
        Ok(Objections::default())
    }
}

impl<'a> Job<'a> {
    pub(super) fn in_date_order(&self, order: Option<Order>) -> Job<'a> {
        let date_order = order.or(self.template.date_order);
        Job { template: Arc::new(Template { date_order, ..Template::clone(&self.template) }), ..self.clone() }
    }

    /// This reads the file up to four times, unseen.
    pub(super) fn date_evidence(&self, input: &Input) -> DateEvidence {
        let Some(failing) = self.undated(input, None).filter(|failing| !failing.is_empty()) else {
            return DateEvidence::NoDoubt;
        };
        let trials =
            Order::ALL.into_iter().filter_map(|order| Some((order, self.undated(input, Some(order))?)));
        let trials: Vec<_> = trials.collect();
        let fitting: Vec<_> = trials.iter().filter(|(_, undated)| undated.is_empty()).collect();
        let mends = |undated: &[u64]| failing.iter().any(|record| undated.binary_search(record).is_err());
        match fitting[..] {
            [(only, _)] if !gives_an_order(&self.template) => DateEvidence::Only(*only),
            _ if trials.iter().any(|(_, undated)| mends(undated)) => DateEvidence::Doubt,
            _ => DateEvidence::NoDoubt,
        }
    }

    /// `None` if the file cannot be read to its end.
    fn undated(&self, input: &Input, order: Option<Order>) -> Option<Vec<u64>> {
        let control = Arc::new(self.control.uncounted());
        let unseen = Job {
            keep_rows: false,
            control,
            observer: None,
            detail: Detail::None,
            ..self.in_date_order(order)
        };
        let mut undated = Vec::new();
        let report = unseen.convert(input, &Undated, |records| {
            undated.append(records);
            Ok(())
        });
        (!report.failed()).then_some(undated)
    }
}

fn gives_an_order(template: &Template) -> bool {
    let mut formats = template.columns.values().flat_map(|column| &column.date_formats);
    let mut calls = template.formulas().flat_map(|formula| formula.expression.calls());
    template.date_order.is_some()
        || formats.any(|format| !format.source().starts_with("YYYY"))
        || calls.any(|(call, _)| call.builtin.name == "PARSE_DATE" && call.args.len() > 1)
}
