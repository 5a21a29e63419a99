//! Findings about a column that the file lacks, once its blank has gone into a value or a rule.

use crate::config::Template;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::expression::MissingColumn;

pub fn describe(column: &MissingColumn) -> Diagnostic {
    let name = &column.name;
    let message = format!("there is no column [{name}], so it was read as empty");
    let hint = format!(
        "if the file has it under another header, name that one; if a file may lack it, declare it in `columns` \
         with `optional: true`, or write COALESCE([{name}], …)"
    );
    let warning = Diagnostic::warning(Code::InputMissingColumn, message).with_hint(hint);
    warning.at_path(&column.path).at_token(column.span)
}

/// Leaves one finding for each column: the warning about its records takes the place of the one about the header.
pub fn drop_repeats(findings: &mut Vec<Diagnostic>, template: &Template) {
    let column = |finding: &Diagnostic| {
        let is_about_one = matches!(finding.code, Code::InputMissingColumn | Code::InputUnknownColumn);
        let token = finding.token.filter(|_| is_about_one && finding.severity != Severity::Error)?;
        let formula = template.formulas().find(|formula| formula.path == finding.path)?;
        formula.expression.columns().find(|(_, span)| *span == token).map(|(name, _)| name)
    };
    let mut kept: Vec<Diagnostic> = Vec::with_capacity(findings.len());
    let mut places = foldhash::HashMap::default();
    for finding in findings.drain(..) {
        let place = column(&finding).map_or(kept.len(), |name| *places.entry(name).or_insert(kept.len()));
        match kept.get_mut(place) {
            // It already warns, and names the header that is close.
            Some(earlier) if earlier.code == Code::InputUnknownColumn => earlier.lines = finding.lines,
            Some(earlier) => *earlier = finding,
            None => kept.push(finding),
        }
    }
    *findings = kept;
}
