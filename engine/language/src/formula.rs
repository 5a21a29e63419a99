use std::sync::Arc;

use indexmap::IndexMap;

use crate::Expression;

/// An expression and its place in the config.
#[derive(Clone, Debug)]
pub struct Formula {
    pub path: Vec<String>,
    pub expression: Arc<Expression>,
}

impl Formula {
    /// What messages call it: `$fee`, or `row_rules.2.when`.
    pub fn label(&self) -> String {
        match self.path.get(2..).unwrap_or_default() {
            [section, variable] if section == "input_schema" => variable.clone(),
            within_template => within_template.join("."),
        }
    }
}

pub type Formulas = IndexMap<String, Formula>;
