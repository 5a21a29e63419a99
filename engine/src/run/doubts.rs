//! Findings about records that may have been misread, once it is known that their values are used.

use std::cell::OnceCell;

use indexmap::IndexSet;

use super::Verdict;
use super::tally::{Tally, Topic};
use crate::config::{Formula, PrePass, Template};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::frame::{Batch, Doubt, OtherHeader, other_columns};

/// A place where an expression reads a column.
#[derive(Clone, Copy)]
struct Reading<'t> {
    name: &'t str,
    span: Span,
    formula: &'t Formula,
}

/// The readings whose values end up in a row.
struct Readings<'t> {
    /// Through a pre-pass or a group, whatever becomes of their own record.
    stored: Vec<Reading<'t>>,
    written: Vec<Reading<'t>>,
}

pub struct Doubts<'t> {
    template: &'t Template,
    readings: OnceCell<Readings<'t>>,
}

impl<'t> Doubts<'t> {
    pub fn new(template: &'t Template) -> Self {
        Self { template, readings: OnceCell::new() }
    }

    pub fn report(
        &self,
        doubt: Doubt,
        (batch, index): (&Batch<'_>, usize),
        verdict: Verdict,
        tally: &mut Tally,
    ) -> Fallible<()> {
        let line = batch.record(index).line;
        let is_used = verdict.is_written() || matches!(verdict, Verdict::Merged | Verdict::Refused);
        match doubt {
            Doubt::Below(header) if is_used && header.misleads => return Err(other_columns(header.line)),
            Doubt::Below(header) if is_used => tally.note(Topic::OtherHeader, line, || renaming(header)),
            Doubt::Below(_) => {}
            Doubt::Nested(column) => {
                let Readings { stored, written } = self.readings.get_or_init(|| Readings::of(self.template));
                let mut readings = stored.iter().chain(written.iter().filter(|_| is_used));
                if let Some(reading) = readings.find(|it| batch.columns(index).index(it.name) == Some(column))
                {
                    tally.note(Topic::Nested(column), line, || nested(*reading));
                }
            }
        }
        Ok(())
    }
}

impl<'t> Readings<'t> {
    fn of(template: &'t Template) -> Self {
        let outputs = || template.output_schema.values();
        let fields = template.tables().flat_map(|PrePass { fields, .. }| fields).map(|field| &field.formula);
        let handed = template.groups.iter().flat_map(|group| group.previous.values());
        let rows = template.rules.iter().flat_map(|rule| &rule.rows);
        let overrides = rows.flat_map(|row| outputs().filter_map(|name| row.get(name)));
        let mut written = readings(template, outputs().filter_map(|name| template.variables.get(name)));
        // Where rules read one key both whole and inside, each is for the records that have it in that form.
        let named = template.named_columns();
        let is_read_inside = |it: &Reading<'_>| named.iter().any(|name| is_inside(name, it.name));
        written.extend(readings(template, overrides).into_iter().filter(|it| !is_read_inside(it)));
        Self { stored: readings(template, fields.chain(handed)), written }
    }
}

fn is_inside(path: &str, key: &str) -> bool {
    path.strip_prefix(key).is_some_and(|rest| rest.starts_with('.'))
}

/// Those of the formulas and of the variables that they need. A formula that also reads inside a key, as
/// `COALESCE([Fee.Amount], [Fee])` does, expects an object there.
fn readings<'t>(template: &'t Template, formulas: impl Iterator<Item = &'t Formula>) -> Vec<Reading<'t>> {
    let (mut pending, mut met, mut found) = (Vec::from_iter(formulas), IndexSet::new(), Vec::new());
    while let Some(formula) = pending.pop() {
        let columns = || formula.expression.columns();
        let whole = columns().filter(|(key, _)| !columns().any(|(path, _)| is_inside(path, key)));
        found.extend(whole.map(|(name, span)| Reading { name, span, formula }));
        let variables = formula.expression.variables().filter(|(name, _)| met.insert(*name));
        pending.extend(variables.filter_map(|(name, _)| template.variables.get(name)));
    }
    found
}

fn nested(Reading { name, span, formula }: Reading<'_>) -> Diagnostic {
    let message = format!("[{name}] is an object or an array, so {} lacks its value", formula.label());
    let hint = format!(
        "read inside it, as in [{name}.amount] or [{name}.1]; if only some records nest it, write \
         COALESCE([{name}.amount], [{name}])"
    );
    Diagnostic::warning(Code::InputNestedValue, message).with_hint(hint).at_path(&formula.path).at_token(span)
}

fn renaming(header: OtherHeader) -> Diagnostic {
    let message = format!(
        "the header on line {} has other columns, but the records below it were read by the one above",
        header.line
    );
    Diagnostic::warning(Code::InputSecondHeader, message)
        .with_hint("give each export as a file of its own, or list both names of a column under `columns`")
}
