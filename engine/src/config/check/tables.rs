//! Pre-passes and groups: their names, and that none reads what is only known after it.

use crate::config::findings::Findings;
use crate::config::{Formula, Names, PrePass, Template};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::expression::Call;
use crate::expression::catalog::ParamKind;

pub fn check(template: &Template, names: &Names<'_>, findings: &mut Findings) {
    template.tables().for_each(|block| repeated_fields(block, findings));
    for block in &template.pre_passes {
        block.formulas().for_each(|formula| reads_too_early(template, names, formula, None, findings));
    }
    for (index, group) in template.groups.iter().enumerate() {
        let name = &group.block.name;
        if template.pre_passes.iter().any(|block| block.name == *name) {
            let message = format!("a pre-pass is named {} too", quoted(name));
            let error = Diagnostic::error(Code::ConfigConflict, message).with_hint("rename one of the two");
            findings.push(error.at_path(group.block.path()));
        }
        group.forming().for_each(|formula| reads_too_early(template, names, formula, Some(index), findings));
    }
    for group in template.groups.iter().filter(|group| group.time.is_some()) {
        template.formulas().for_each(|formula| looks_up_by_time(&group.block.name, formula, findings));
    }
    for rule in &template.rules {
        if let Some(group) = rule.merge_into.as_deref().filter(|group| !names.groups.contains_key(group)) {
            let error =
                Diagnostic::error(Code::ConfigInvalidValue, format!("there is no group {}", quoted(group)))
                    .with_hint(findings.hint(
                        group,
                        names.groups.keys().copied(),
                        "define it under `groups`",
                    ));
            findings
                .push(error.at_path(rule.when.path[..4].iter().map(String::as_str).chain(["merge_into"])));
        }
    }
}

fn repeated_fields(block: &PrePass, findings: &mut Findings) {
    let mut seen = foldhash::HashSet::default();
    for field in block.fields.iter().filter(|field| !seen.insert(&field.name)) {
        let message = format!("the pre-pass already has a field {}", quoted(&field.name));
        let error = Diagnostic::error(Code::ConfigConflict, message).with_hint("rename one of the two");
        findings.push(error.at_path(&field.formula.path));
    }
}

/// In a group with a `time`, one key stands for several events.
fn looks_up_by_time(group: &str, formula: &Formula, findings: &mut Findings) {
    let lookups = formula.expression.calls().filter(|(call, _)| call.builtin.name == "LOOKUP");
    for (name, span) in lookups.filter_map(|(call, _)| call.literal_for(ParamKind::TableName)) {
        if name == group {
            let message = format!("the group {} has a `time`, so a key names no single event", quoted(name));
            let error = Diagnostic::error(Code::ConfigConflict, message)
                .with_hint("read the record's own event with GROUP");
            findings.push(error.at_path(&formula.path).at_token(span));
        }
    }
}

/// `group` is the index of the group that the formula forms, or `None` in a pre-pass.
fn reads_too_early(
    template: &Template,
    names: &Names<'_>,
    formula: &Formula,
    group: Option<usize>,
    findings: &mut Findings,
) {
    let later = &template.groups[group.unwrap_or(0)..];
    let is_computed =
        |call: &Call| call.argument_for(ParamKind::TableName).is_some_and(|name| name.literal().is_none());
    let read = template.table_calls(formula).into_iter().find(|(reader, call)| match group {
        // A LOOKUP in the pre-pass itself is allowed, and has a note of its own.
        None => !std::ptr::eq(*reader, formula),
        Some(_) if is_computed(call) => true,
        Some(_) => later.iter().any(|group| names.table_of(call) == Some(&group.block.name)),
    });
    let Some((reader, call)) = read else { return };
    let (function, place) = (call.builtin.name, reader.label());
    let (message, hint) = match group {
        None => (
            format!("this needs the {function} in {place}, but no table is ready during a pre-pass"),
            "make this block a group, which can read pre-passes and other groups",
        ),
        Some(_) if is_computed(call) => (
            format!("this needs the {function} in {place}, which computes the name of its table"),
            "write the name out, so that the table is formed before this group",
        ),
        Some(_) => (
            format!("this needs the {function} in {place}, whose group is not formed yet"),
            "a group cannot read itself, nor a group that reads it",
        ),
    };
    findings
        .push(Diagnostic::error(Code::ExprLookupTooEarly, message).with_hint(hint).at_path(&formula.path));
}
