//! What an expression can refer to. It is read from the document, so that a broken template has it too.

use indexmap::{IndexMap, IndexSet};

use super::schema::{self, Shape};
use super::{DEFAULT_PRE_PASS, Keep, TEMPLATES};
use crate::document::Node;
use crate::expression::catalog::ParamKind;
use crate::expression::{Call, Expr};

/// The keys of a pre-pass block that hold fields.
pub const FIELD_GROUPS: [(&str, Keep); 3] =
    [("values", Keep::Last), ("firsts", Keep::First), ("sums", Keep::Sum)];

#[derive(Debug, Default)]
pub struct Names<'a> {
    /// With their `$`.
    pub variables: IndexSet<&'a str>,
    pub maps: IndexSet<&'a str>,
    /// Each pre-pass, with its fields.
    pub tables: IndexMap<&'a str, IndexSet<&'a str>>,
    /// The keys of `columns`.
    pub aliases: IndexSet<&'a str>,
}

impl<'a> Names<'a> {
    pub fn of(root: &'a Node, template: &'a Node) -> Self {
        let keys = |node: &'a Node, key: &str| node.entries_of(key).iter().map(Node::name);
        let fields = |block| FIELD_GROUPS.iter().flat_map(|(group, _)| keys(block, group)).collect();
        Self {
            variables: keys(template, "input_schema").collect(),
            maps: keys(template, "maps").chain(keys(root, "maps")).collect(),
            tables: (blocks(template).into_iter())
                .map(|(name, block)| (name.unwrap_or(DEFAULT_PRE_PASS), fields(block)))
                .collect(),
            aliases: keys(template, "columns").collect(),
        }
    }

    /// The table that a two-argument `LOOKUP` reads.
    pub fn only_table(&self) -> Option<&'a str> {
        self.tables.keys().next().copied().filter(|_| self.tables.len() == 1)
    }

    /// The table that a call of `LOOKUP` names or implies. `None` also when it computes the name.
    pub fn table_of(&self, call: &'a Call) -> Option<&'a str> {
        call.argument_for(ParamKind::TableName).map_or(self.only_table(), Expr::literal)
    }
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
    /// While the tables are built: likewise.
    PrePass,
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
