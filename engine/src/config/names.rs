//! What an expression can refer to. It is read from the document, so that a broken template has it too.

use indexmap::{IndexMap, IndexSet};

use super::extends::bases;
use super::schema::{self, Shape};
use super::{DEFAULT_PRE_PASS, Keep, TEMPLATES};
use crate::document::{Node, Value};
use crate::expression::catalog::ParamKind;
use crate::expression::{Call, Expr};
use crate::table::GROUP_FIELDS;

/// The keys of a pre-pass or a group that hold fields.
pub const FIELD_LISTS: [(&str, Keep); 5] = [
    ("values", Keep::Last),
    ("firsts", Keep::First),
    ("lasts", Keep::LastFilled),
    ("sums", Keep::Sum),
    ("shared", Keep::Shared),
];

#[derive(Debug, Default)]
pub struct Names<'a> {
    /// With their `$`.
    pub variables: IndexSet<&'a str>,
    pub maps: IndexSet<&'a str>,
    /// Each pre-pass and group, with its fields.
    pub tables: IndexMap<&'a str, IndexSet<&'a str>>,
    /// Each group, with its fields under `previous`.
    pub groups: IndexMap<&'a str, IndexSet<&'a str>>,
    pub kinds: IndexSet<&'a str>,
    /// The keys of `columns`.
    pub aliases: IndexSet<&'a str>,
}

impl<'a> Names<'a> {
    /// Those that the template inherits are among them.
    pub fn of(root: &'a Node, template: &'a Node) -> Self {
        let (mut names, bases) = (Self::default(), bases(root, template));
        bases.iter().rev().for_each(|base| names.add(base.node));
        names.add(template);
        let roots = [root].into_iter().chain(bases.iter().filter_map(|base| base.built_in));
        names.maps.extend(roots.flat_map(|root| root.entries_of("maps")).map(Node::name));
        names
    }

    fn add(&mut self, template: &'a Node) {
        let keys = |node: &'a Node, key: &str| node.entries_of(key).iter().map(Node::name);
        let fields = |block| FIELD_LISTS.iter().flat_map(move |(list, _)| keys(block, list));
        for (names, key) in [
            (&mut self.variables, "input_schema"),
            (&mut self.maps, "maps"),
            (&mut self.aliases, "columns"),
            (&mut self.kinds, "kinds"),
        ] {
            for entry in template.entries_of(key) {
                match entry.value {
                    Value::Null => names.shift_remove(entry.name()),
                    _ => names.insert(entry.name()),
                };
            }
        }
        for (name, block) in blocks(template) {
            self.tables.insert(name.unwrap_or(DEFAULT_PRE_PASS), fields(block).collect());
        }
        for group in template.entries_of("groups") {
            self.tables.insert(group.name(), fields(group).chain(GROUP_FIELDS.map(|(it, _)| it)).collect());
            self.groups.insert(group.name(), keys(group, "previous").collect());
        }
    }

    /// The table that a two-argument `LOOKUP` reads.
    pub fn only_table(&self) -> Option<&'a str> {
        default_table(self.tables.keys().copied().filter(|name| !self.groups.contains_key(name)))
    }

    /// The tables that the function can read, each with the fields that it can.
    pub fn readable_by(&self, function: &str) -> impl Iterator<Item = (&'a str, &IndexSet<&'a str>)> {
        let tables = if function == "PREVIOUS" { &self.groups } else { &self.tables };
        let takes_any = function == "LOOKUP";
        let tables = tables.iter().map(|(name, fields)| (*name, fields));
        tables.filter(move |(name, _)| takes_any || self.groups.contains_key(name))
    }

    /// The table that a call of `LOOKUP` names or implies. `None` also when it computes the name.
    pub fn table_of(&self, call: &'a Call) -> Option<&'a str> {
        call.argument_for(ParamKind::TableName).map_or(self.only_table(), Expr::literal)
    }
}

/// The only pre-pass, or else the one that was written without a name.
pub fn default_table<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let is_alone = names.clone().count() == 1;
    names.into_iter().find(|name| is_alone || *name == DEFAULT_PRE_PASS)
}

/// The template that a config path leads to or into.
pub fn template_node<'a>(root: &'a Node, path: &[String]) -> Option<&'a Node> {
    root.at(path.get(..2).filter(|start| start[0] == TEMPLATES)?)
}

/// A template's pre-pass blocks. One that is written alone has no name.
pub fn blocks(template: &Node) -> Vec<(Option<&str>, &Node)> {
    let Some(node) = template.get("pre_pass") else { return Vec::new() };
    match schema::TEMPLATE.shape.child("pre_pass").and_then(|key| key.shape.form_of(node)) {
        Some(Shape::Record(_)) => vec![(None, node)],
        _ => node.entries().iter().map(|block| (Some(block.name()), block)).collect(),
    }
}

/// When an expression runs, which decides what it can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// While a file is cut into records: there are no variables or tables yet.
    Layout,
    /// While the pre-passes are built: there are variables, but no tables.
    PrePass,
    /// For a record, or for a group, which can read the tables before it.
    Record,
}

impl Place {
    /// For the expression at a config path.
    pub fn of(path: &[String]) -> Self {
        match path.get(2).map(String::as_str) {
            Some("header_when" | "footer_when" | "continuation_when") => Self::Layout,
            Some("pre_pass") => Self::PrePass,
            _ => Self::Record,
        }
    }
}
