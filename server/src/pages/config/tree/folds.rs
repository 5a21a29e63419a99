//! What the person has folded and unfolded in one page.

use std::collections::HashMap;

use bxp_engine::config::TEMPLATES;
use bxp_engine::document::Node;
use serde::Deserialize;

/// A map with more entries starts folded.
const SMALL_MAP: usize = 8;

#[derive(Deserialize)]
pub struct Fold {
    path: Vec<String>,
    pub open: bool,
    /// All that is inside is unfolded too, unless it has a fold of its own.
    #[serde(default)]
    pub deep: bool,
    /// Of a long list, show the page that has this child.
    pub at: Option<String>,
}

pub struct Folds(HashMap<Vec<String>, Fold>);

impl From<Vec<Fold>> for Folds {
    fn from(folds: Vec<Fold>) -> Self {
        Self(folds.into_iter().map(|fold| (fold.path.clone(), fold)).collect())
    }
}

impl Folds {
    pub fn get(&self, path: &[String]) -> Option<&Fold> {
        self.0.get(path)
    }

    /// Whether the person has unfolded it, by itself or with something around it.
    pub fn chosen(&self, path: &[String]) -> Option<bool> {
        let is_within_deep =
            || (0..path.len()).any(|depth| self.get(&path[..depth]).is_some_and(|fold| fold.deep));
        self.get(path).map(|fold| fold.open).or_else(|| is_within_deep().then_some(true))
    }

    pub fn shows_template(&self, path: &[String], index: usize) -> bool {
        self.chosen(path).unwrap_or(index == 0)
    }

    /// `index` is the node's place among its siblings.
    pub fn is_open(&self, path: &[String], node: &Node, index: usize) -> bool {
        let by_default = match path {
            [first, _] if first == TEMPLATES => return self.shows_template(path, index),
            [_, _, section, _] if section == "row_rules" || section == "columns" => false,
            [.., section, _] if section == "maps" => node.children().len() <= SMALL_MAP && index < SMALL_MAP,
            _ => true,
        };
        self.chosen(path).unwrap_or(by_default)
    }
}
