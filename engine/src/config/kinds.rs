//! `kinds`: a table of phrases, and the rule that each of its entries stands for.

use std::sync::Arc;

use super::findings::Findings;
use super::{Formula, KIND, Rule, Template};
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::document::Node;
use crate::expression::{Expr, ExprKind, Expression, Kinds, lexer};
use crate::ledger::{Field, Kind};

/// Reads the phrases, and adds the kinds' rules after the others.
pub fn apply(template: &mut Template, node: &Node, findings: &mut Findings) {
    let (entries, mut kinds) = (node.entries_of("kinds"), Kinds::default());
    if entries.is_empty() {
        return;
    }
    if !template.variables.contains_key(KIND) {
        let error = Diagnostic::error(Code::ConfigConflict, "kinds need the variable $kind")
            .with_hint("add $kind: \"KIND([Type])\" to input_schema, with the column that has the phrases");
        return findings.push(error.at_path(template.path("kinds")));
    }
    for entry in entries {
        let (kind, path) = (entry.name(), [&template.path("kinds")[..], &[entry.name().into()]].concat());
        for (index, phrase) in entry.elements().iter().filter_map(Node::as_str).enumerate() {
            if let Some(owner) = kinds.add(kind, phrase) {
                let message = format!("the phrase {} is also of the kind {}", quoted(phrase), quoted(owner));
                let error = Diagnostic::error(Code::ConfigConflict, message)
                    .with_hint("remove one of the two: case, accents and spaces do not tell phrases apart");
                findings.push(error.at_path(path.iter().cloned().chain([index.to_string()])));
            }
        }
        if template.target.is_none() || Kind::from_name(kind).is_some() {
            template.rules.extend(rule_of(kind, &path));
        } else if !texts(template).any(|text| text == kind) {
            let message = format!("{} is no activity type, and no rule names it", quoted(kind));
            let hint = findings.hint(kind, Kind::NAMES.iter().copied(), "add a rule for this kind");
            findings
                .push(Diagnostic::warning(Code::ConfigUnknownKind, message).with_hint(hint).at_path(path));
        }
    }
    template.kinds = Arc::new(kinds);
    check_tested_kinds(template, entries, findings);
}

fn rule_of(kind: &str, path: &[String]) -> Option<Rule> {
    let formula = |source: &str| {
        Some(Formula { path: path.to_vec(), expression: Expression::parse(source).ok()?.into() })
    };
    let name = lexer::literal(kind);
    Some(Rule {
        when: formula(&format!("{KIND} = {name}"))?,
        rows: vec![[(Field::Type.name().to_owned(), formula(&name)?)].into()],
        skip_reason: None,
        merge_into: None,
        warn: None,
        kind: Some(kind.to_owned()),
    })
}

fn texts(template: &Template) -> impl Iterator<Item = &str> {
    template.formulas().flat_map(|formula| formula.expression.parts()).filter_map(Expr::literal)
}

/// Reports `$kind = 'divident'`, where `$kind` can only be one of the table's kinds.
fn check_tested_kinds(template: &Template, kinds: &[Node], findings: &mut Findings) {
    if !matches!(&template.variables[KIND].expression.root.kind, ExprKind::Call(it) if it.builtin.name == "KIND")
    {
        return;
    }
    let names = || kinds.iter().map(Node::name);
    for formula in template.formulas() {
        for (text, span) in tested_kinds(&formula.expression) {
            if !text.is_empty() && !names().any(|name| name == text) {
                let message = format!("there is no kind {}", quoted(text));
                let warning = Diagnostic::warning(Code::ConfigUnknownKind, message).with_hint(findings.hint(
                    text,
                    names(),
                    "add it to `kinds`, with its phrases",
                ));
                findings.push(warning.at_path(&formula.path).at_token(span));
            }
        }
    }
}

/// The texts that the expression compares `$kind` with, as in `$kind = 'fee'` or `IN($kind, 'fee', 'tax')`.
pub fn tested_kinds(expression: &Expression) -> impl Iterator<Item = (&str, Span)> {
    let tests = expression.parts().filter_map(|part| match &part.kind {
        ExprKind::Compare(_, sides) => Some(&sides[..]),
        ExprKind::Call(call) if call.builtin.name == "IN" => Some(&call.args[..]),
        _ => None,
    });
    (tests.filter(|operands| matches!(&operands[0].kind, ExprKind::Variable(name) if name == KIND)))
        .flatten()
        .filter_map(|operand| Some((operand.literal()?, operand.span)))
}
