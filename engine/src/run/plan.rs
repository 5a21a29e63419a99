//! A template bound to one header: the one path by which a record becomes rows.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use bumpalo::Bump;
use indexmap::IndexSet;

use super::Encoder;
use super::conversion::Conversion;
use super::merges::{Merger, Wanted};
use super::shape::{Statement, check_shape};
use super::tally::{Consequence, Tally, Topic};
use super::{DateRange, RowStatus, Verdict};
use crate::config::{Formula, Formulas, KIND};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span, quoted};
use crate::expression::catalog::{Needs, ParamKind};
use crate::expression::{
    Binder, Conditions, Environment, ErrorKind, Evaluated, ExprKind, Failure, Node, Output, Scope, Scopes,
};
use crate::frame::{Batch, Columns, Frame};
use crate::limits;
use crate::table::{KEYS_AHEAD, Prefetcher};

#[derive(Clone)]
struct Bound<'t> {
    node: Rc<Node>,
    /// `None` for a variable that nothing sets.
    formula: Option<&'t Formula>,
}

struct BoundRow<'t> {
    cells: Vec<Bound<'t>>,
    /// Under a date filter.
    date: Option<Bound<'t>>,
}

struct Action<'t> {
    rows: Vec<BoundRow<'t>>,
    warn: Option<(Node, &'t Formula)>,
    /// The template knows these rows for what they are, so their shape is no concern.
    is_explained: bool,
    merges: bool,
}

pub struct Plan<'t> {
    pub scopes: Scopes,
    /// Those of `row_rules`.
    conditions: Conditions,
    whens: Vec<&'t Formula>,
    /// `$kind`, and the rule of each kind that has one.
    kinds: Option<(Bound<'t>, foldhash::HashMap<&'t str, usize>)>,
    merger: Option<Merger<'t>>,
    /// One for each rule, or a single one where there are no rules.
    actions: Vec<Action<'t>>,
    range: Option<&'t DateRange>,
    /// `$date`, where no rule changes it: records outside the range then need no rule.
    fixed_date: Option<Bound<'t>>,
    subjects: Vec<Node>,
    /// How many fields a record should have, if that is known.
    width: Option<usize>,
    /// The same, without blank headers at the end that the template does not read.
    least_width: usize,
    /// For a template with a target.
    statement: Option<Statement>,
    /// The large tables that are looked up by a column, with its index.
    joins: Vec<(Prefetcher<'t>, usize)>,
}

/// What became of a record.
#[derive(Clone, Copy)]
pub struct Decision {
    pub status: RowStatus,
    /// The rule that took it.
    pub rule: Option<usize>,
}

struct Planner<'t, 'b> {
    binder: Binder<'b>,
    variables: &'t Formulas,
    /// Those that other expressions read, or that fill several cells of one record.
    remembered: HashSet<&'t str>,
    bound: HashMap<&'t str, Bound<'t>>,
}

impl<'t> Planner<'t, '_> {
    fn cell(&mut self, name: &'t str, overrides: Option<&'t Formulas>) -> Bound<'t> {
        if let Some(formula) = overrides.and_then(|overrides| overrides.get(name)) {
            return Bound { node: self.binder.formula(formula).into(), formula: Some(formula) };
        }
        let formula = self.variables.get(name);
        let bind = || match formula {
            Some(_) if self.remembered.contains(name) => self.binder.variable(name, Span::default()),
            Some(formula) => self.binder.formula(formula),
            None => Node::constant(""),
        };
        self.bound.entry(name).or_insert_with(|| Bound { node: { bind }().into(), formula }).clone()
    }
}

impl<'t> Plan<'t> {
    pub fn bind(conversion: &'t Conversion, columns: &Columns) -> Self {
        const MANY_ROWS: usize = 3;
        let (template, range) = (&*conversion.frame.template, conversion.range.as_ref());
        let mut remembered: HashSet<_> = template
            .formulas()
            .flat_map(|formula| formula.expression.variables())
            .map(|(name, _)| name)
            .collect();
        remembered.extend(range.map(|_| "$date"));
        if template.rules.iter().any(|rule| rule.rows.len() >= MANY_ROWS) {
            remembered.extend(template.variables.keys().map(String::as_str));
        }
        let binder = Binder::new(&conversion.frame.environment, columns, &template.variables);
        let mut planner =
            Planner { binder, variables: &template.variables, remembered, bound: HashMap::new() };
        let row = |planner: &mut Planner<'t, '_>, overrides| BoundRow {
            cells: template.output_schema.values().map(|name| planner.cell(name, overrides)).collect(),
            date: range.map(|_| planner.cell("$date", overrides)),
        };
        let mut actions = Vec::new();
        for rule in &template.rules {
            actions.push(Action {
                rows: rule.rows.iter().map(|overrides| row(&mut planner, Some(overrides))).collect(),
                warn: rule.warn.as_ref().map(|formula| (planner.binder.formula(formula), formula)),
                is_explained: rule.skip_reason.is_some(),
                merges: rule.merge_into.is_some(),
            });
        }
        if actions.is_empty() {
            actions.push(Action {
                rows: vec![row(&mut planner, None)],
                warn: None,
                is_explained: false,
                merges: false,
            });
        }
        let date_is_fixed =
            !template.rules.iter().flat_map(|rule| &rule.rows).any(|row| row.contains_key("$date"));
        let rules = template.rules.iter().enumerate();
        let kinds: foldhash::HashMap<_, _> =
            rules.filter_map(|(index, rule)| Some((rule.kind.as_deref()?, index))).collect();
        let merger = Merger::bind(&conversion.frame, |wanted| match wanted {
            Wanted::Variable(name, overrides) => planner.cell(name, overrides).node,
            Wanted::Formula(formula) => planner.binder.formula(formula).into(),
        });
        let whens: Vec<_> =
            template.rules.iter().filter(|rule| rule.kind.is_none()).map(|rule| &rule.when).collect();
        Self {
            kinds: (!kinds.is_empty()).then(|| (planner.cell(KIND, None), kinds)),
            merger,
            conditions: Conditions::bind(&whens, &mut planner.binder),
            whens,
            actions,
            range,
            fixed_date: range.filter(|_| date_is_fixed).map(|_| planner.cell("$date", None)),
            subjects: conversion.subjects.iter().map(|subject| planner.binder.formula(subject)).collect(),
            width: conversion.frame.is_tabular().then_some(columns.headers.len()),
            least_width: (0..columns.headers.len())
                .rfind(|&index| !columns.headers[index].is_empty() || columns.is_read(index))
                .map_or(0, |last| last + 1),
            statement: template.target.map(|_| Statement::of(&conversion.frame)),
            joins: joins(&conversion.frame, columns),
            scopes: planner.binder.finish(),
        }
    }

    /// Only makes converting the records after the one at `index` quicker.
    #[inline(always)]
    pub fn look_ahead(&self, batch: &Batch<'_>, index: usize, arena: &Bump) {
        for (prefetcher, column) in &self.joins {
            if index + KEYS_AHEAD < batch.len() {
                prefetcher.announce(index, batch.record(index + KEYS_AHEAD).field(*column, arena));
            }
        }
    }

    /// `scope` is that of the batch's record at `index`.
    #[inline]
    pub fn convert<'a, E: Encoder>(
        &'a self,
        scope: &Scope<'a>,
        (batch, index): (&Batch<'_>, usize),
        encoder: &E,
        rows: &mut E::Rows,
        tally: &mut Tally,
    ) -> Fallible<Decision> {
        tally.start_record();
        let warnings = tally.warnings + encoder.warnings(rows);
        let (verdict, rule) =
            if self.fixed_date.as_ref().is_some_and(|date| self.in_range(date, scope).0 == Some(false)) {
                (Verdict::OutsideDates, None)
            } else if self.conditions.is_empty() && self.kinds.is_none() {
                (self.act(0, scope, encoder, rows, tally)?, None)
            } else if let Some(rule) = self.first_match(scope, tally) {
                tally.taken_by_rule[rule] += 1;
                (self.act(rule, scope, encoder, rows, tally)?, Some(rule))
            } else {
                tally.unmatched.add(&self.subjects, scope);
                (Verdict::Unmatched, None)
            };
        if let Some(merger) = &self.merger {
            merger.account(verdict, rule, scope, tally);
        }
        tally.missing_columns(scope, 0);
        tally.counts.records += 1;
        *match verdict {
            Verdict::Written | Verdict::WrittenSeveral => &mut tally.counts.written,
            Verdict::Refused => &mut tally.counts.refused,
            Verdict::Merged => &mut tally.counts.merged,
            Verdict::OutsideDates => &mut tally.counts.outside_dates,
            Verdict::Skipped => &mut tally.counts.skipped,
            // A record that fails has left by now.
            Verdict::Unmatched | Verdict::Failed => &mut tally.counts.unmatched,
        } += 1;
        if let Some(width) = self.width.filter(|width| *width != scope.record.width())
            && !rule.is_some_and(|rule| self.actions[rule].is_explained)
        {
            let is_cut_short = batch.is_unterminated(index)
                && (verdict.is_written() || matches!(verdict, Verdict::Refused | Verdict::Merged))
                && scope.record.width() < self.least_width;
            check_shape(scope.record, width, is_cut_short, tally);
        }
        if let Some(statement) = &self.statement {
            let is_odd = verdict == Verdict::Unmatched || tally.warnings + encoder.warnings(rows) != warnings;
            statement.check(scope, (batch, index), is_odd, tally)?;
        }
        let status = RowStatus { verdict, warned: tally.warnings + encoder.warnings(rows) != warnings };
        Ok(Decision { status, rule })
    }

    /// The line that the rule would merge the record into, if it merges and the record has a lead.
    pub fn lead_line(&self, rule: usize, scope: &Scope<'_>) -> Option<u64> {
        self.merger.as_ref()?.lead_line(rule, scope)
    }

    #[inline]
    fn first_match<'a>(&'a self, scope: &Scope<'a>, tally: &mut Tally) -> Option<usize> {
        let allows = |rule| self.merger.as_ref().is_none_or(|merger| merger.allows(rule, scope));
        let (position, any_failed) = self.conditions.first(scope, allows);
        let matched = position.or_else(|| self.rule_of_kind(scope, tally));
        if any_failed {
            // Only now is it known how grave the failures are.
            let consequence =
                if matched.is_some() { Consequence::LaterRuleMatched } else { Consequence::NoRuleMatched };
            for (rule, formula) in self.whens.iter().enumerate().take(position.unwrap_or(usize::MAX)) {
                if let Err(failure) = self.conditions.truth(rule, scope) {
                    tally.failure(formula, failure, consequence, scope.record.line);
                }
            }
        }
        matched
    }

    fn rule_of_kind<'a>(&'a self, scope: &Scope<'a>, tally: &mut Tally) -> Option<usize> {
        let (kind, rules) = self.kinds.as_ref()?;
        let text = scope.isolate(|| kind.node.text(scope)).0;
        let text = text.inspect_err(|failure| kind.report(failure, Consequence::NoRuleMatched, scope, tally));
        rules.get(text.ok()?).copied()
    }

    #[inline]
    fn act<'a, E: Encoder>(
        &'a self,
        index: usize,
        scope: &Scope<'a>,
        encoder: &E,
        rows: &mut E::Rows,
        tally: &mut Tally,
    ) -> Fallible<Verdict> {
        let action = &self.actions[index];
        let (mut written, refused_before) = (0, encoder.refused(rows));
        for row in &action.rows {
            if let Some(date) = &row.date
                && !self.require_date(date, scope)?
            {
                continue;
            }
            let cells = row.cells.iter().map(
                #[inline(always)]
                |cell| cell.evaluate(E::TIDIES, scope, tally),
            );
            encoder.row(rows, cells, scope);
            written += 1;
            if E::size(rows) > limits::BLOCK_OUTPUT_BYTES {
                return Err(too_much_output(scope.record.line));
            }
        }
        if let Some((warn, formula)) = &action.warn {
            raise_warning(warn, formula, index, scope, tally);
        }
        let refused = encoder.refused(rows) - refused_before;
        tally.counts.rows += written - refused;
        Ok(match written - refused {
            0 if refused > 0 => Verdict::Refused,
            0 if action.merges => Verdict::Merged,
            0 if action.rows.is_empty() => Verdict::Skipped,
            0 => Verdict::OutsideDates,
            1 => Verdict::Written,
            _ => Verdict::WrittenSeveral,
        })
    }

    /// `None` if the date is no ISO date; with its text, or why it has none.
    fn in_range<'a>(&self, date: &'a Bound<'_>, scope: &Scope<'a>) -> (Option<bool>, Evaluated<'a, &'a str>) {
        let (text, blank) = scope.isolate(|| date.node.text(scope));
        let holds = self.range.zip(text.ok()).and_then(|(range, text)| range.holds(text));
        (holds, blank.map_or(text, Err))
    }

    fn require_date<'a>(&self, date: &'a Bound<'_>, scope: &Scope<'a>) -> Fallible<bool> {
        let (holds, text) = self.in_range(date, scope);
        holds.ok_or_else(|| {
            let cause = text
                .map_or_else(|failure| failure.detail.to_owned(), |text| format!("it is {}", quoted(text)));
            Diagnostic::error(
                Code::RowsDateNotIso,
                format!("the date filter needs $date to begin with YYYY-MM-DD, but {cause}"),
            )
            .with_hint("convert the date with DATE_CONVERT or PARSE_DATE, or skip such rows by a rule")
            .at_path(date.formula.iter().flat_map(|formula| &formula.path))
            .on_line(scope.record.line)
            .into()
        })
    }
}

impl Bound<'_> {
    /// `None` if it fails.
    #[inline(always)]
    fn evaluate<'a>(&'a self, tidies: bool, scope: &Scope<'a>, tally: &mut Tally) -> Option<Output<'a>> {
        match self.node.output(scope, tidies) {
            Ok(output) if !scope.has_blank() => Some(output),
            Ok(output) => self.is_usable(output, scope, tally).then_some(output),
            Err(failure) => {
                scope.take_blank();
                self.report(failure, Consequence::EmptyCell, scope, tally);
                None
            }
        }
    }

    /// Deals with the blank in a result.
    #[inline(never)]
    fn is_usable<'a>(&self, output: Output<'a>, scope: &Scope<'a>, tally: &mut Tally) -> bool {
        let Some(blank) = scope.take_blank().filter(|blank| blank.kind == ErrorKind::InvalidDate) else {
            return true;
        };
        let text = output.to_text(scope.arena);
        let is_empty = text.trim_ascii().is_empty();
        let consequence = if is_empty { Consequence::EmptyCell } else { Consequence::PartlyEmptyCell };
        self.report(blank, consequence, scope, tally);
        !text.is_empty()
    }

    #[cold]
    fn report(&self, failure: &Failure<'_>, consequence: Consequence, scope: &Scope<'_>, tally: &mut Tally) {
        self.formula.inspect(|formula| tally.failure(formula, failure, consequence, scope.record.line));
    }
}

#[cold]
fn too_much_output(line: u64) -> Box<Diagnostic> {
    let message = format!(
        "a short stretch of input makes more than {} MiB of output",
        limits::BLOCK_OUTPUT_BYTES >> 20
    );
    Diagnostic::error(Code::OutputTooLarge, message)
        .with_hint("look for an expression that repeats text")
        .on_line(line)
        .into()
}

fn joins<'t>(frame: &'t Frame, columns: &Columns) -> Vec<(Prefetcher<'t>, usize)> {
    let Environment { tables, default_table, .. } = &frame.environment;
    let calls = frame.template.formulas().flat_map(|formula| formula.expression.calls());
    let joins: IndexSet<_> = (calls.filter(|(call, _)| call.builtin.needs == Needs::PrePass))
        .filter_map(|(call, _)| {
            let name =
                call.literal_for(ParamKind::TableName).map(|(name, _)| name).or(default_table.as_deref())?;
            let table = tables.iter().position(|table| table.name == name && table.is_large())?;
            let ExprKind::Column(key) = &call.argument_for(ParamKind::Text)?.kind else { return None };
            Some((table, columns.index(key)?))
        })
        .collect();
    joins.into_iter().map(|(table, column)| (Prefetcher::new(&tables[table]), column)).collect()
}

fn raise_warning<'a>(warn: &'a Node, formula: &Formula, rule: usize, scope: &Scope<'a>, tally: &mut Tally) {
    match scope.isolate(|| warn.text(scope)).0 {
        Ok("") => {}
        Ok(text) => {
            let describe = || Diagnostic::warning(Code::RowsRuleWarning, text).at_path(&formula.path);
            tally.note(Topic::RuleWarning(rule), scope.record.line, describe);
        }
        Err(failure) => tally.failure(formula, failure, Consequence::NoWarning, scope.record.line),
    }
}
