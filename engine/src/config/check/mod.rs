//! Checks that look at several keys together.

pub mod references;
mod settings;
mod tables;
mod usage;
mod variables;

use super::findings::Findings;
use super::{Names, Template, schema};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::document::Node;

/// `broken` holds the sources of the expressions that did not parse.
pub fn template(template: &Template, names: &Names<'_>, broken: &[&str], findings: &mut Findings) {
    settings::check(template, findings);
    template.formulas().for_each(|formula| references::check(formula, names, findings));
    tables::check(template, names, findings);
    variables::check(template, findings);
    usage::check(template, names, broken, findings);
}

/// The keys that a template may leave out because of `extends`, and that its `whole` node lacks even so.
pub fn inherited_keys(template: &Template, whole: &Node, findings: &mut Findings) {
    let is_missing = |key: &&schema::Key| key.is_required_in(whole) && whole.get(key.name).is_none();
    for key in schema::TEMPLATE.shape.keys().iter().filter(is_missing) {
        let error = Diagnostic::error(Code::ConfigMissingField, format!("\"{}\" is missing", key.name));
        findings.push(
            error.with_hint("the template that it extends gives it none").at_path(template.path(key.name)),
        );
    }
}

/// Templates that would read the same files.
pub fn collisions(templates: &[Template]) -> Findings {
    let mut findings = Findings::default();
    for (index, earlier) in templates.iter().enumerate() {
        let collides = |later: &&Template| {
            let (first, second) = (&earlier.file_pattern_in, &later.file_pattern_in);
            earlier.data_dir == later.data_dir
                && !(first.is_empty() || second.is_empty())
                && (first.ends_with(second) || second.ends_with(first))
        };
        if let Some(later) = templates[index + 1..].iter().find(collides) {
            let message = format!(
                "a file can match both this and the {} of template {}",
                quoted(&later.file_pattern_in),
                quoted(&later.id)
            );
            let warning = Diagnostic::warning(Code::ConfigPatternCollision, message)
                .with_hint("unless both should convert it, give one a longer pattern or another data_dir");
            findings.push(warning.at_path(earlier.path("file_pattern_in")));
        }
    }
    findings
}
