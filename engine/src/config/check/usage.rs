//! What is written but never set, set but never used, or probably misspelt.

use foldhash::HashSet;
use indexmap::IndexMap;

use crate::config::findings::{Findings, did_you_mean};
use crate::config::{Formula, Names, Template};
use crate::diagnostic::{Code, Diagnostic, Span, closest, quoted};
use crate::expression::ExprKind;
use crate::expression::catalog::Needs;
use crate::expression::lexer::{self, TokenKind};
use crate::ledger::Field;

/// What a template's expressions read.
#[derive(Default)]
struct Uses<'a> {
    variables: HashSet<&'a str>,
    /// `None` stands for a table that only a run can tell.
    tables: HashSet<Option<&'a str>>,
    /// In how many expressions each is, and the last of them.
    columns: IndexMap<&'a str, ColumnUse<'a>, foldhash::fast::RandomState>,
}

struct ColumnUse<'a> {
    latest: &'a Formula,
    span: Span,
    expressions: usize,
}

pub fn check(template: &Template, names: &Names<'_>, broken: &[&str], findings: &mut Findings) {
    let uses = Uses::of(template, names, broken);
    let filtered = template.date_filter_from_filename.then_some("$date");
    let merges = template.rules.iter().any(|rule| rule.merge_into.is_some());
    let checked = [Field::Amount.name(), Field::Currency.name()].into_iter().filter(|_| merges);
    let written: HashSet<_> =
        template.output_schema.values().map(String::as_str).chain(filtered).chain(checked).collect();
    unset_outputs(template, findings);
    misspelt_column(&uses, names, findings);
    unused_pre_passes(template, &uses, findings);
    // With no output at all, that is the one thing to say.
    if !template.output_schema.is_empty() {
        unused_variables(template, &uses, &written, findings);
        if template.target.is_none() {
            idle_overrides(template, &uses, &written, findings);
        }
    }
}

impl<'a> Uses<'a> {
    fn of(template: &'a Template, names: &Names<'a>, broken: &[&'a str]) -> Self {
        let mut uses = Self::default();
        for formula in template.formulas() {
            for part in formula.expression.parts() {
                match &part.kind {
                    ExprKind::Variable(name) => _ = uses.variables.insert(name),
                    ExprKind::Column(name) => uses.add_column(name, formula, part.span),
                    ExprKind::Call(call) if call.builtin.needs == Needs::PrePass => {
                        uses.tables.insert(names.table_of(call));
                    }
                    _ => {}
                }
            }
        }
        uses.tables.extend(template.rules.iter().filter_map(|rule| rule.merge_into.as_deref()).map(Some));
        for source in broken {
            for token in lexer::tokens(source) {
                match (token.kind, &source[token.span.range()]) {
                    (TokenKind::Variable, name) => _ = uses.variables.insert(name),
                    (TokenKind::Name, _) => _ = uses.tables.insert(None),
                    _ => {}
                }
            }
        }
        uses
    }

    fn add_column(&mut self, name: &'a str, formula: &'a Formula, span: Span) {
        let column = self.columns.entry(name).or_insert(ColumnUse { latest: formula, span, expressions: 1 });
        if !std::ptr::eq(column.latest, formula) {
            *column = ColumnUse { latest: formula, span, expressions: column.expressions + 1 };
        }
    }
}

fn unset_outputs(template: &Template, findings: &mut Findings) {
    for (header, variable) in template.output_schema.iter().filter(|_| template.target.is_none()) {
        if !variable.starts_with('$') || template.variables.contains_key(variable) {
            continue;
        }
        let lacking = template.rules.iter().enumerate().find_map(|(index, rule)| {
            rule.rows.iter().position(|row| !row.contains_key(variable)).map(|row| (index, row))
        });
        let message = match lacking {
            Some((rule, row)) => {
                format!(
                    "{} is neither in input_schema nor set by row_rules.{rule}.rows.{row}",
                    quoted(variable)
                )
            }
            None if template.rules.is_empty() => format!("{} is not in input_schema", quoted(variable)),
            None => continue,
        };
        let advice = "add it to input_schema, if only as \"\"";
        let hint = findings.hint(variable, template.variables.keys().map(String::as_str), advice);
        let path = template.path("output_schema").into_iter().chain([header.clone()]);
        findings.push(Diagnostic::error(Code::ConfigUnsetOutput, message).with_hint(hint).at_path(path));
    }
}

fn misspelt_column(uses: &Uses<'_>, names: &Names<'_>, findings: &mut Findings) {
    // Comparing all with all would be slow for very wide files, whose columns look alike anyway.
    const COMPARED: usize = 64;
    let common = uses.columns.iter().filter(|(_, column)| column.expressions >= 3).map(|(name, _)| *name);
    let common: Vec<_> = common.take(COMPARED).collect();
    let suspect = (uses.columns.iter())
        .filter(|(name, column)| column.expressions == 1 && !names.aliases.contains(*name))
        .find_map(|(name, column)| {
            let near = closest(name, common.iter().copied()).filter(|near| looks_like_a_slip(name, near))?;
            Some((name, column, near))
        });
    if let Some((name, column, near)) = suspect {
        let message = format!("[{name}] is read only here, and the similar [{near}] many times");
        let warning = Diagnostic::warning(Code::ExprUnknownField, message).with_hint(did_you_mean(near));
        findings.push(warning.at_path(&column.latest.path).at_token(column.span));
    }
}

/// Real columns can be close too: Rate and Date, Account and Amount, Fee1 and Fee2.
fn looks_like_a_slip(name: &str, near: &str) -> bool {
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let (rare, common) = (name.trim().to_lowercase(), near.trim().to_lowercase());
    letters(name) != letters(near)
        && rare.chars().next() == common.chars().next()
        && (rare.len().min(common.len()) >= 8 || strsim::osa_distance(&rare, &common) <= 1)
}

fn unused_pre_passes(template: &Template, uses: &Uses<'_>, findings: &mut Findings) {
    for (index, block) in template.tables().enumerate() {
        if !uses.tables.contains(&None) && !uses.tables.contains(&Some(block.name.as_str())) {
            let (message, hint) = match index < template.pre_passes.len() {
                true => ("no LOOKUP reads this pre-pass", "read it with LOOKUP, or remove it"),
                false => {
                    ("nothing uses this group", "read it with GROUP, merge records into it, or remove it")
                }
            };
            let warning = Diagnostic::warning(Code::ConfigUnusedPrePass, message).with_hint(hint);
            findings.push(warning.at_path(block.path()));
        }
    }
}

fn unused_variables(template: &Template, uses: &Uses<'_>, written: &HashSet<&str>, findings: &mut Findings) {
    for (name, formula) in template.variables.iter().filter(|(name, _)| name.starts_with('$')) {
        let name = name.as_str();
        if !(written.contains(name) || uses.variables.contains(name) || uses.columns.contains_key(name)) {
            let warning =
                Diagnostic::warning(Code::ConfigUnusedInputVar, format!("{} is never used", quoted(name)))
                    .with_hint(match template.target {
                        Some(_) => findings.hint(
                            name,
                            Field::NAMES.iter().copied(),
                            "use it in an activity's variable, or remove it",
                        ),
                        None => "name it in output_schema, or remove it".to_owned(),
                    });
            findings.push(warning.at_path(&formula.path));
        }
    }
}

/// Overrides that look as if they changed the row, and do not.
fn idle_overrides(template: &Template, uses: &Uses<'_>, written: &HashSet<&str>, findings: &mut Findings) {
    let overrides =
        template.rules.iter().filter(|rule| rule.kind.is_none()).flat_map(|rule| &rule.rows).flatten();
    for (name, formula) in overrides.filter(|(name, _)| !written.contains(name.as_str())) {
        let hint = if uses.variables.contains(name.as_str()) {
            "expressions read its input_schema value, so override the variables that are written".to_owned()
        } else {
            let written = template.output_schema.values().map(String::as_str);
            findings.hint(name, written, "name it in output_schema, or remove it")
        };
        let message = format!("{} is not written, so setting it here changes nothing", quoted(name));
        findings.push(
            Diagnostic::warning(Code::ConfigUnusedOverride, message).with_hint(hint).at_path(&formula.path),
        );
    }
}
