//! Renames that keep a config meaning what it meant.

use super::complete::is_readable;
use crate::config::schema::{self, Shape};
use crate::config::{DEFAULT_PRE_PASS, Names, TEMPLATES, bases, template_node, tested_kinds};
use crate::diagnostic::{Span, quoted};
use crate::document::{Document, Edited, Node, Refusal, Splices};
use crate::expression::catalog::ParamKind;
use crate::expression::lexer::{self, TokenKind};
use crate::expression::{Call, Expression};

/// Renames the key at `path`. The uses of a variable, map, table, field, kind, column alias or
/// extended template follow.
pub fn rename(document: &Document, path: &[String], key: &str) -> Result<Edited, Refusal> {
    let root = document.root();
    let steps: Vec<_> = path.iter().map(String::as_str).collect();
    let has_named_blocks =
        matches!(path.get(..3).and_then(|start| schema::shape_at(root, start)), Some(Shape::Named { .. }));
    document.rename_and(path, key, |splices| {
        let (Some(entry), Some(parent)) = (root.at(path), root.at(&path[..path.len() - 1])) else {
            return Ok(());
        };
        // The uses of a repeated key stay with the one that keeps the name.
        if parent.entries().iter().filter(|other| other.name() == entry.name()).count() > 1 {
            return Ok(());
        }
        let mut renamer = Renamer { splices, old: entry.name(), new: key };
        if let ["maps", old] = steps[..] {
            let hides = |template: &Node, name| template.at(&["maps", name]).is_some();
            let mut users = root.entries_of(TEMPLATES).iter().filter(|template| !hides(template, old));
            return users.try_for_each(|template| renamer.map(template, hides(template, key)));
        }
        if let [TEMPLATES, old] = steps[..] {
            // Its own `extends` of that id names a built-in template, which keeps its name.
            let others = parent.entries().iter().filter(|template| template.name() != old);
            others.filter_map(|template| template.get("extends")).for_each(|base| renamer.text(base));
            return Ok(());
        }
        let Some(template) = template_node(root, path) else { return Ok(()) };
        match (&steps[2..], has_named_blocks) {
            (["input_schema", _], _) => renamer.variable(root, template, parent),
            (["row_rules", _, "rows", _, old], _) if family(root, template).any(|own| is_used(own, old)) => {
                renamer.variable(root, template, parent)
            }
            (["columns", _], _) => renamer.alias(template),
            (["maps", _], _) => renamer.map(template, false),
            (["pre_pass", _], true) => renamer.literals(template, ParamKind::TableName, |_| true).map(drop),
            (&["pre_pass", table, _, _], true) => renamer.field(&Names::of(root, template), template, table),
            (["kinds", _], _) => renamer.kind(template),
            (["groups", _], _) => renamer.group(template),
            (&["groups", group, "previous", _], _) => renamer.previous(group, template),
            (&["groups", group, _, _], _) => renamer.field(&Names::of(root, template), template, group),
            (["pre_pass", _, _], false) => {
                renamer.field(&Names::of(root, template), template, DEFAULT_PRE_PASS)
            }
            _ => Ok(()),
        }
    })
}

struct Renamer<'a, 'b> {
    splices: &'a mut Splices<'b>,
    old: &'a str,
    new: &'a str,
}

impl Renamer<'_, '_> {
    fn taken(&self, by: &str) -> Refusal {
        Refusal::new(format!("{} is already {by}", quoted(self.new)))
    }

    /// Its key in `origin`, which is `input_schema` or a rule's row, has been renamed.
    fn variable(&mut self, root: &Node, template: &Node, origin: &Node) -> Result<(), Refusal> {
        if !self.new.starts_with('$') {
            return Err(Refusal::new("a variable's name starts with $"));
        }
        for base in bases(root, template) {
            let place = format!("a variable of {}, which this template extends", quoted(base.node.name()));
            if is_used(base.node, self.old) {
                return Err(Refusal::new(format!(
                    "{} is {place}, so it keeps its name here",
                    quoted(self.old)
                )));
            }
            // One that nothing reads was meant to override that one.
            if is_used(base.node, self.new) && !tokens(template, TokenKind::Variable, self.old).is_empty() {
                return Err(self.taken(&place));
            }
        }
        [template].into_iter().chain(heirs(root, template)).try_for_each(|own| self.variable_in(own, origin))
    }

    fn variable_in(&mut self, template: &Node, origin: &Node) -> Result<(), Refusal> {
        let reads = tokens(template, TokenKind::Variable, self.old);
        if !reads.is_empty() && !is_readable(self.new) {
            return Err(Refusal::new(
                "expressions read this variable, so its name takes only letters, digits and _",
            ));
        }
        reads.into_iter().for_each(|(node, span)| self.splices.replace_token(node, span, self.new));
        let rules = template.get("row_rules").map_or(&[][..], Node::elements);
        let rows = rules.iter().filter_map(|rule| rule.get("rows")).flat_map(Node::elements);
        let defaults = template.get("input_schema").map(|schema| (schema, "in input_schema"));
        for (setter, place) in defaults.into_iter().chain(rows.map(|row| (row, "set by a rule"))) {
            if setter.get(self.new).is_some() {
                return Err(self.taken(place));
            }
            if let Some(entry) = setter.get(self.old).filter(|_| !std::ptr::eq(setter, origin)) {
                self.splices.rename(entry, setter, self.new);
            }
        }
        template.entries_of("output_schema").iter().for_each(|column| self.text(column));
        Ok(())
    }

    fn alias(&mut self, template: &Node) -> Result<(), Refusal> {
        let written = format!("[{}]", self.new);
        let has_no_source =
            |alias: &Node| alias.is_object() && alias.get("from").or(alias.get("pattern")).is_none();
        if self.new.contains(']') {
            return Err(Refusal::new("a name with ] cannot be read as [Name]"));
        }
        if template.at(&["columns", self.old]).is_some_and(has_no_source) {
            return Err(Refusal::new("its name is also the header that it looks for: give it `from` first"));
        }
        if !tokens(template, TokenKind::Column, &written).is_empty() {
            return Err(self.taken("read as a column of the input"));
        }
        for (node, span) in tokens(template, TokenKind::Column, &format!("[{}]", self.old)) {
            self.splices.replace_token(node, span, &written);
        }
        Ok(())
    }

    /// `is_hidden`: the template has a map of its own under the new name.
    fn map(&mut self, template: &Node, is_hidden: bool) -> Result<(), Refusal> {
        let names_the_new =
            |call: &Call| call.literal_for(ParamKind::MapName).is_some_and(|(name, _)| name == self.new);
        let reads_another = template.at(&["maps", self.old]).is_some()
            && (expressions(template).into_iter().filter_map(|(_, source)| Expression::parse(source).ok()))
                .any(|expression| expression.calls().any(|(call, _)| names_the_new(call)));
        let changed = self.literals(template, ParamKind::MapName, |_| true)?;
        if reads_another || (is_hidden && changed > 0) {
            return Err(self.taken(&format!("another map in template {}", quoted(template.name()))));
        }
        Ok(())
    }

    fn field(&mut self, names: &Names<'_>, template: &Node, table: &str) -> Result<(), Refusal> {
        if names.tables.get(table).is_some_and(|fields| fields.contains(self.new)) {
            return Err(self.taken(if names.groups.contains_key(table) {
                "a field of this group"
            } else {
                "a field of this pre-pass"
            }));
        }
        let reads_it = |call: &Call| {
            call.builtin.name != "PREVIOUS" && names.table_of(call).is_none_or(|read| read == table)
        };
        self.literals(template, ParamKind::TableField, reads_it).map(drop)
    }

    fn previous(&mut self, group: &str, template: &Node) -> Result<(), Refusal> {
        let reads_it = |call: &Call| {
            call.builtin.name == "PREVIOUS" && call.args[0].literal().is_none_or(|read| read == group)
        };
        self.literals(template, ParamKind::TableField, reads_it).map(drop)
    }

    fn group(&mut self, template: &Node) -> Result<(), Refusal> {
        let rules = template.get("row_rules").map_or(&[][..], Node::elements);
        rules.iter().filter_map(|rule| rule.get("merge_into")).for_each(|group| self.text(group));
        self.literals(template, ParamKind::TableName, |_| true).map(drop)
    }

    fn kind(&mut self, template: &Node) -> Result<(), Refusal> {
        for (node, source) in expressions(template) {
            let Ok(expression) = Expression::parse(source) else { continue };
            for (_, span) in tested_kinds(&expression).filter(|(kind, _)| *kind == self.old) {
                self.splices.replace_token(node, span, &lexer::literal(self.new));
            }
        }
        Ok(())
    }

    /// Renames a string that is the name itself.
    fn text(&mut self, node: &Node) {
        if node.as_str() == Some(self.old) {
            self.splices.replace_token(node, Span::new(0, self.old.len()), self.new);
        }
    }

    /// Renames the arguments of one kind in the calls that `applies` to, and counts them.
    fn literals(
        &mut self,
        template: &Node,
        kind: ParamKind,
        applies: impl Fn(&Call) -> bool,
    ) -> Result<usize, Refusal> {
        let (old, mut count) = (lexer::literal(self.old), 0);
        let unclear = |source: &str, why: &str| {
            Refusal::new(format!("{} {why}, so its use of the name cannot be updated", quoted(source)))
        };
        for (node, source) in expressions(template) {
            let expression = match Expression::parse(source) {
                Ok(expression) => expression,
                Err(_) if source.contains(&old) => return Err(unclear(source, "has an error")),
                Err(_) => continue,
            };
            let arguments = expression
                .calls()
                .filter(|(call, _)| applies(call))
                .filter_map(|(call, _)| call.argument_for(kind));
            for argument in arguments {
                if argument.literal() == Some(self.old) {
                    self.splices.replace_token(node, argument.span, &lexer::literal(self.new));
                    count += 1;
                } else if argument.literal().is_none() && source[argument.span.range()].contains(&old) {
                    return Err(unclear(source, "computes a name"));
                }
            }
        }
        Ok(count)
    }
}

/// The config's templates that extend this one, directly or not.
fn heirs<'a>(root: &'a Node, template: &'a Node) -> impl Iterator<Item = &'a Node> {
    let extends_it =
        move |other: &&Node| bases(root, other).iter().any(|base| std::ptr::eq(base.node, template));
    root.entries_of(TEMPLATES).iter().filter(extends_it)
}

/// The template, those that it extends and those that extend it.
fn family<'a>(root: &'a Node, template: &'a Node) -> impl Iterator<Item = &'a Node> {
    let bases = bases(root, template).into_iter().map(|base| base.node);
    bases.chain([template]).chain(heirs(root, template))
}

/// A name that only rules have is a slip, or a target's field, and its rename concerns one row alone.
fn is_used(template: &Node, variable: &str) -> bool {
    template.at(&["input_schema", variable]).is_some()
        || template.entries_of("output_schema").iter().any(|column| column.as_str() == Some(variable))
        || !tokens(template, TokenKind::Variable, variable).is_empty()
}

/// Each place where a template's expressions, well formed or not, have this very token.
fn tokens<'a>(template: &'a Node, kind: TokenKind, text: &str) -> Vec<(&'a Node, Span)> {
    let found = expressions(template).into_iter().flat_map(|(node, source)| {
        let tokens = lexer::tokens(source).into_iter();
        tokens
            .filter(move |token| token.kind == kind && &source[token.span.range()] == text)
            .map(move |token| (node, token.span))
    });
    found.collect()
}

fn expressions(template: &Node) -> Vec<(&Node, &str)> {
    let (mut pending, mut found) = (vec![(template, &schema::TEMPLATE)], Vec::new());
    while let Some((node, key)) = pending.pop() {
        match key.shape.form_of(node) {
            Some(Shape::Expression) => found.extend(node.as_str().map(|source| (node, source))),
            Some(form) => pending
                .extend(node.children().iter().filter_map(|child| Some((child, form.child(child.name())?)))),
            None => {}
        }
    }
    found
}
