//! What naming a `target` implies for a template, and what it rules out.

use super::findings::Findings;
use super::{Formulas, Template};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::document::Node;
use crate::ledger::{Currency, Field, Kind, Target};

pub const OUTPUT_KEYS: [&str; 6] = [
    "output_schema",
    "file_type_out",
    "csv_delimiter_out",
    "csv_decimal_separator_out",
    "csv_text_quote_out",
    "csv_output_encoding",
];
pub const ACCOUNT_KEYS: [&str; 2] = ["account", "account_currency"];

pub fn apply(template: &mut Template, node: &Node, findings: &mut Findings) {
    let (ruled_out, message) = match node.get("target") {
        Some(_) => (&OUTPUT_KEYS[..], "the target decides the output's columns and format"),
        None => (&ACCOUNT_KEYS[..], "only a template with a target has an account"),
    };
    for key in ruled_out.iter().filter(|key| node.get(key).is_some()) {
        let error = Diagnostic::error(Code::ConfigConflict, message).with_hint(format!("remove {key}"));
        findings.push(error.at_path(template.path(key)));
    }
    if template.number_format.is_some() && template.target.and_then(Target::number_format).is_none() {
        let error =
            Diagnostic::error(Code::ConfigConflict, "this template's output has no number format to choose");
        findings.push(error.with_hint("remove number_format").at_path(template.path("number_format")));
    }
    let Some(target) = template.target else { return };

    template.output_schema = Field::NAMES.iter().map(|name| (name.to_string(), name.to_string())).collect();
    // A row kind that the template does not know may move money.
    template.row_rules_debug_missing |= !template.rules.is_empty() && !template.accepts_unmatched;
    if template.file_pattern_out.is_empty() {
        template.file_pattern_out = format!("_{target}.{}", target.extension());
    }

    let currency = &template.account_currency;
    if !currency.is_empty() && Currency::from_code(currency).is_none() {
        let error =
            Diagnostic::error(Code::ConfigInvalidValue, format!("{} is no currency", quoted(currency)));
        findings
            .push(error.with_hint("give an ISO code such as EUR").at_path(template.path("account_currency")));
    }
    check_rows(template, findings);
}

fn check_rows(template: &Template, findings: &mut Findings) {
    let rows = || template.rules.iter().flat_map(|rule| &rule.rows);
    for name in Field::REQUIRED.iter().map(|field| field.name()) {
        if !template.variables.contains_key(name) && !rows().any(|row| row.contains_key(name)) {
            let error = Diagnostic::error(Code::ConfigUnsetOutput, format!("an activity needs {name}"));
            let hint = "set it in input_schema, or in the rows of the rules";
            findings.push(error.with_hint(hint).at_path(template.path("target")));
        }
    }
    for (name, formula) in rows().flatten().filter(|(name, _)| !Field::NAMES.contains(&name.as_str())) {
        let message =
            format!("{} is no part of an activity, so setting it here changes nothing", quoted(name));
        let advice = format!("set one of {}", Field::NAMES.join(", "));
        let hint = findings.hint(name, Field::NAMES.iter().copied(), &advice);
        findings.push(
            Diagnostic::warning(Code::ConfigUnusedOverride, message).with_hint(hint).at_path(&formula.path),
        );
    }
    let types = rows().chain([&template.variables]).filter_map(|row: &Formulas| row.get(Field::Type.name()));
    for formula in types {
        let literal = formula.expression.root.literal().filter(|name| !name.is_empty());
        if let Some(name) = literal.filter(|name| Kind::from_name(name).is_none()) {
            let advice = format!("use one of {}", Kind::NAMES.join(", "));
            let hint = findings.hint(name, Kind::NAMES.iter().copied(), &advice);
            let error =
                Diagnostic::error(Code::ConfigInvalidValue, format!("{} is no activity type", quoted(name)));
            findings.push(error.with_hint(hint).at_path(&formula.path));
        }
    }
}
