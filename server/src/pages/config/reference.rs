//! The language at a glance, under the expression panel. It is the engine's own catalog.

use askama::Template;
use askama::filters::HtmlSafe;
use bxp_engine::expression::catalog::{self, Builtin};
use bxp_engine::expression::grammar::{DATE_TOKENS, KEYWORDS, OPERATORS, PRECEDENCE, TOKENS};

use crate::pages::parts::{Code, prose};

#[derive(Template)]
#[template(path = "config/reference.html")]
pub struct Reference {
    functions: Vec<&'static Builtin>,
}

impl HtmlSafe for Reference {}

impl Default for Reference {
    fn default() -> Self {
        let mut functions: Vec<_> = catalog::functions().collect();
        functions.sort_by_key(|function| function.name);
        Self { functions }
    }
}
