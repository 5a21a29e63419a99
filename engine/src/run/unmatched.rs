//! Groups the records that no rule took by the values that the rules test.

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;

use crate::config::{Formula, KIND, Template};
use crate::diagnostic::{Code, Diagnostic, Lines, Remedy, Severity, quoted};
use crate::expression::{Expr, ExprKind, Expression, lexer};
use crate::ledger::Field;

const KEPT_GROUPS: usize = 50;
const SHOWN_GROUPS: usize = 8;
const KEPT_SUBJECTS: usize = 4;
const SEPARATOR: char = '\u{1f}';

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Unmatched {
    /// What the rules test, each as an expression: `[Action]`, `$kind`, `FIELDS(1)`.
    pub subjects: Vec<String>,
    /// The first ones that occur. They hold all unmatched records only if there are few kinds.
    pub groups: Vec<UnmatchedGroup>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct UnmatchedGroup {
    /// One for each subject.
    pub values: Vec<String>,
    pub lines: Lines,
}

impl Unmatched {
    /// A `when` that takes the group's records.
    pub fn condition(&self, group: &UnmatchedGroup) -> String {
        let test = |(subject, value): (&String, &String)| match value.as_str() {
            "" => format!("ISEMPTY({subject})"),
            value => format!("{subject} = {}", lexer::literal(value)),
        };
        let tests: Vec<_> = self.subjects.iter().zip(&group.values).map(test).collect();
        if tests.is_empty() { "1 = 1".to_owned() } else { tests.join(" AND ") }
    }

    pub(super) fn diagnostic(&self, template: &Template, lines: Lines) -> Diagnostic {
        let describe = |group: &UnmatchedGroup| {
            let values = self
                .subjects
                .iter()
                .zip(&group.values)
                .map(|(subject, value)| format!("{subject} = {}", quoted(value)));
            format!("{} with {}", group.lines.count, values.collect::<Vec<_>>().join(", "))
        };
        let shown =
            &self.groups[..if self.subjects.is_empty() { 0 } else { self.groups.len().min(SHOWN_GROUPS) }];
        let mut kinds: Vec<_> = shown.iter().map(describe).collect();
        let others = lines.count - shown.iter().map(|group| group.lines.count).sum::<u64>();
        kinds.extend((others > 0 && !shown.is_empty()).then(|| format!("{others} more")));
        let (records, were) = if lines.count == 1 { ("record", "was") } else { ("records", "were") };
        let colon = if kinds.is_empty() { "" } else { ": " };
        let message = format!(
            "{} {records} matched no rule and {were} not written{colon}{}",
            lines.count,
            kinds.join("; ")
        );
        let severity = if template.accepts_unmatched { Severity::Note } else { Severity::Warning };
        Diagnostic { lines, ..Diagnostic::new(severity, Code::RowsUnmatched, message) }
            .with_remedy(Remedy::TeachKind)
            .at_path(template.path("row_rules"))
    }
}

/// The columns and variables that tell kinds of rows apart: those that the rules compare with text.
/// Those tested most often come first.
pub fn subjects(template: &Template) -> Vec<Formula> {
    let mut tested = IndexMap::<&str, (usize, usize)>::new();
    for expression in template.rules.iter().map(|rule| &rule.when.expression) {
        let with_text: IndexSet<_> = (expression.parts().filter(|part| compares_with_text(part)))
            .flat_map(|comparison| comparison.parts().filter(|part| is_subject(part)).map(|part| part.span))
            .collect();
        for part in expression.parts().filter(|part| is_subject(part)) {
            let (as_kind, at_all) = tested.entry(&expression.source[part.span.range()]).or_default();
            *as_kind += usize::from(with_text.contains(&part.span));
            *at_all += 1;
        }
    }
    if tested.values().any(|(as_kind, _)| *as_kind > 0) {
        tested.retain(|_, (as_kind, _)| *as_kind > 0);
    }
    // A footer is often told by its cell for the date or the id. A rule taught with that would never hold again.
    let only_source = |field: Field| {
        let expression = &template.variables.get(field.name())?.expression;
        let mut sources = subjects_in(&expression.root, expression);
        sources.next().filter(|first| sources.all(|other| other == *first))
    };
    let unique = Vec::from_iter([Field::Date, Field::Id].into_iter().filter_map(only_source));
    if tested.keys().any(|subject| !unique.contains(subject)) {
        tested.retain(|subject, _| !unique.contains(subject));
    }
    tested.sort_by_cached_key(|_, counts| std::cmp::Reverse(*counts));
    // `$kind` is empty for a phrase that is not known, so the cells that hold the phrase speak for it.
    let phrase = template.variables.get(KIND).and_then(|Formula { expression, .. }| {
        let (call, _) = expression.calls().find(|(call, _)| call.builtin.name == "KIND")?;
        Some(subjects_in(&call.args[0], expression).collect::<Vec<_>>())
    });
    let sources: IndexSet<_> = (tested.keys())
        .flat_map(|&subject| phrase.clone().filter(|_| subject == KIND).unwrap_or_else(|| vec![subject]))
        .collect();
    let formula =
        |source| Some(Formula { path: Vec::new(), expression: Expression::parse(source).ok()?.into() });
    sources.into_iter().take(KEPT_SUBJECTS).filter_map(formula).collect()
}

fn subjects_in<'e>(part: &'e Expr, expression: &'e Expression) -> impl Iterator<Item = &'e str> {
    part.parts().filter(|part| is_subject(part)).map(|part| &expression.source[part.span.range()])
}

fn is_subject(part: &Expr) -> bool {
    match &part.kind {
        ExprKind::Column(_) | ExprKind::Variable(_) => true,
        ExprKind::Call(call) => call.builtin.name == "FIELDS",
        _ => false,
    }
}

fn compares_with_text(part: &Expr) -> bool {
    let operands = match &part.kind {
        ExprKind::Compare(_, sides) => &sides[..],
        ExprKind::Call(call) if call.builtin.name != "LOOKUP" => &call.args,
        _ => return false,
    };
    operands.iter().any(|operand| operand.literal().is_some_and(|text| !text.is_empty()))
}

/// Groups under construction, by their values joined.
#[derive(Default)]
pub struct Groups {
    pub lines: Lines,
    groups: IndexMap<String, Lines, foldhash::fast::RandomState>,
    key: String,
}

impl Groups {
    /// With the record's text for each subject.
    pub fn add<'a>(&mut self, texts: impl Iterator<Item = &'a str>, line: u64) {
        self.key.clear();
        for text in texts {
            self.key.extend(text[..text.floor_char_boundary(512)].split(SEPARATOR));
            self.key.push(SEPARATOR);
        }
        self.lines.push(line);
        match self.groups.get_mut(&self.key) {
            Some(lines) => lines.push(line),
            None => self.groups.entry(self.key.clone()).or_default().push(line),
        }
    }

    pub fn append(&mut self, later: &mut Self) {
        self.lines.append(&std::mem::take(&mut later.lines));
        for (key, lines) in later.groups.drain(..) {
            if self.groups.len() < KEPT_GROUPS || self.groups.contains_key(&key) {
                self.groups.entry(key).or_default().append(&lines);
            }
        }
    }

    pub fn finish(&self, subjects: &[Formula]) -> Unmatched {
        let group = |(key, lines): (&String, &Lines)| UnmatchedGroup {
            values: key.split_terminator(SEPARATOR).map(str::to_owned).collect(),
            lines: lines.clone(),
        };
        Unmatched {
            subjects: subjects.iter().map(|subject| subject.expression.source.clone()).collect(),
            groups: self.groups.iter().map(group).collect(),
        }
    }
}
