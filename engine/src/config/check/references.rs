//! The variables, maps and tables that an expression names.

use crate::config::findings::{Findings, in_expression};
use crate::config::{Formula, Names, Place};
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::expression::catalog::{Needs, ParamKind};
use crate::expression::{Call, ErrorKind, ExprError, ExprKind};

pub fn check(formula: &Formula, names: &Names<'_>, findings: &mut Findings) {
    let mut checker = Checker { path: &formula.path, place: Place::of(&formula.path), names, findings };
    for part in formula.expression.parts() {
        match &part.kind {
            ExprKind::Variable(name) => checker.variable(name, part.span),
            ExprKind::Column(name) if names.variables.contains(name.as_str()) => {
                let message = format!("[{name}] reads a column of that name, not the variable");
                let note = Diagnostic::note(Code::ExprVariableAsColumn, message);
                checker.report(note, part.span, format!("did you mean '{name}'?"));
            }
            ExprKind::Call(call) if call.builtin.needs == Needs::PrePass => checker.lookup(call),
            ExprKind::Call(call) => checker.map(call),
            _ => {}
        }
    }
}

struct Checker<'a> {
    path: &'a [String],
    place: Place,
    names: &'a Names<'a>,
    findings: &'a mut Findings,
}

impl Checker<'_> {
    fn report(&mut self, finding: Diagnostic, span: Span, hint: impl Into<String>) {
        self.findings.push(finding.with_hint(hint).at_path(self.path).at_token(span));
    }

    fn refuse(&mut self, kind: ErrorKind, span: Span, detail: String, hint: impl Into<String>) {
        self.findings.push(in_expression(&ExprError::new(kind, span, detail).with_hint(hint), self.path));
    }

    fn variable(&mut self, name: &str, span: Span) {
        if self.place == Place::Layout {
            let detail = format!("{name} cannot be read in {}, which runs before any variable", self.path[2]);
            self.refuse(ErrorKind::UnexpectedChar, span, detail, "write the variable's expression here");
        } else if !self.names.variables.contains(name) {
            let hint =
                self.findings.hint(name, self.names.variables.iter().copied(), "add it to input_schema");
            self.refuse(ErrorKind::UnexpectedChar, span, format!("there is no variable {name}"), hint);
        }
    }

    fn map(&mut self, call: &Call) {
        if let Some((name, span)) = call.literal_for(ParamKind::MapName)
            && !self.names.maps.contains(name)
        {
            let advice = "define it under `maps`, in the template or at the top level";
            let hint = self.findings.hint(name, self.names.maps.iter().copied(), advice);
            self.refuse(ErrorKind::MapUnknownName, span, format!("there is no map {}", quoted(name)), hint);
        }
    }

    fn lookup(&mut self, call: &Call) {
        let (function, names) = (call.builtin.name, self.names);
        if self.place != Place::Record {
            let message =
                format!("{function} finds nothing in {}, where no table is ready yet", self.path[2]);
            let finding = match self.place {
                Place::Layout => Diagnostic::error(Code::ExprLookupTooEarly, message),
                _ => Diagnostic::note(Code::ExprLookupTooEarly, message),
            };
            return self.report(finding, call.name, "look it up in input_schema or in a rule");
        }
        let table = names.table_of(call);
        let Some((table, fields)) = names.readable_by(function).find(|(name, _)| Some(*name) == table) else {
            return self.missing_table(call);
        };
        if let Some((field, span)) = call.literal_for(ParamKind::TableField)
            && !fields.contains(field)
        {
            if names.groups.contains_key(table) {
                let list = if function == "PREVIOUS" { "previous" } else { "sums, firsts, lasts or shared" };
                let hint = self.findings.hint(field, fields.iter().copied(), &format!("add it under {list}"));
                let message = format!("the group has no field {} that {function} can read", quoted(field));
                return self.report(Diagnostic::error(Code::ExprLookupUnknownField, message), span, hint);
            }
            let hint = self.findings.hint(field, fields.iter().copied(), "add it to the pre-pass");
            let message = format!("the pre-pass has no field {}, so this is always empty", quoted(field));
            self.report(Diagnostic::note(Code::ExprLookupUnknownField, message), span, hint);
        }
    }

    /// Reports a call that can read no table.
    fn missing_table(&mut self, call: &Call) {
        let tables = self.names.readable_by(call.builtin.name).map(|(name, _)| name);
        let (table, key) =
            if call.builtin.name == "LOOKUP" { ("pre-pass", "pre_pass") } else { ("group", "groups") };
        if let Some((name, span)) = call.literal_for(ParamKind::TableName) {
            let hint = self.findings.hint(name, tables, &format!("define it under `{key}`"));
            let detail = format!("there is no {table} {}", quoted(name));
            self.refuse(ErrorKind::LookupUnknownPrePass, span, detail, hint);
        } else if self.names.tables.is_empty() {
            let message = "the template has no pre_pass, so LOOKUP is always empty";
            self.report(
                Diagnostic::warning(Code::ExprLookupWithoutPrePass, message),
                call.name,
                "add a pre_pass",
            );
        } else if call.argument_for(ParamKind::TableName).is_none() {
            let detail = match self.names.tables.len() - self.names.groups.len() {
                0 => "LOOKUP needs the name of the group that it reads".to_owned(),
                _ => "there are several pre-passes, so LOOKUP needs the name of one".to_owned(),
            };
            let hint = format!("write LOOKUP('{}', key, field)", tables.take(1).collect::<String>());
            self.refuse(ErrorKind::LookupRequiresName, call.name, detail, hint);
        }
    }
}
