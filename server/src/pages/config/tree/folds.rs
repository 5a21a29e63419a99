//! What the person has folded and unfolded in one page.

use std::collections::BTreeMap;

use bxp_engine::config::TEMPLATES;
use bxp_engine::document::Node;
use serde::{Deserialize, Serialize};

use crate::pages::config::following::Address;
use crate::workspace::Snapshot;

/// A map with more entries starts folded.
const SMALL_MAP: usize = 8;

/// One thing that the person has done to a node. A later one overrides an earlier one.
#[derive(Serialize, Deserialize)]
pub struct Folding {
    #[serde(flatten)]
    address: Address,
    action: Action,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    Close,
    Open,
    /// All that is inside is unfolded too, unless it gets a fold of its own later.
    OpenAll,
    /// Of the long list around it, show the page that has it.
    TurnTo,
    /// Unfold the way to it.
    Reveal,
}

/// By the paths of the present draft.
#[derive(Default)]
pub struct Folds {
    /// `Close`, `Open` or `OpenAll`.
    states: BTreeMap<Vec<String>, Action>,
    /// For a list, the child whose page is shown.
    pages: BTreeMap<Vec<String>, String>,
}

impl Folds {
    /// Each fold goes where its node has gone.
    pub fn of(foldings: &[Folding], now: &Snapshot) -> Self {
        let mut folds = Self::default();
        for Folding { address, action } in foldings {
            address.in_draft(now).into_iter().for_each(|path| folds.add(path, *action));
        }
        folds
    }

    fn add(&mut self, path: Vec<String>, action: Action) {
        match (action, path.split_last()) {
            (Action::TurnTo | Action::Reveal, None) => {}
            (Action::TurnTo, Some((child, _))) if child.starts_with("$comm_") => {}
            (Action::TurnTo, Some((child, parent))) => _ = self.pages.insert(parent.to_vec(), child.clone()),
            (Action::Reveal, Some((_, parent))) => {
                if self.states.get(parent) != Some(&Action::OpenAll) {
                    self.states.insert(parent.to_vec(), Action::Open);
                }
                self.add(parent.to_vec(), Action::Reveal);
                self.add(path, Action::TurnTo);
            }
            _ => {
                self.states.retain(|inner, _| action != Action::OpenAll || !inner.starts_with(&path));
                self.states.insert(path, action);
            }
        }
    }

    /// The first template starts unfolded. As a fold of its own, that moves along with it.
    pub fn unfold_first_template(&mut self, now: &Snapshot) {
        let path = |id: &str| vec![TEMPLATES.to_owned(), id.to_owned()];
        let ids = || now.draft.loaded.template_ids();
        if !ids().any(|id| self.states.contains_key(&path(id))) {
            let first = ids().next().map(path).filter(|first| self.chosen(first).is_none());
            self.states.extend(first.map(|first| (first, Action::Open)));
        }
    }

    /// The shortest list that gives the same folds, for the page to send next time.
    pub fn foldings(&self, revision: u64) -> Vec<Folding> {
        let states = self.states.iter().map(|(path, action)| (path.clone(), *action));
        let pages = self
            .pages
            .iter()
            .map(|(list, child)| ([list.clone(), vec![child.clone()]].concat(), Action::TurnTo));
        let folding =
            |(path, action)| Folding { address: Address { path, revision: Some(revision) }, action };
        states.chain(pages).map(folding).collect()
    }

    /// The child whose page a long list shows.
    pub fn page(&self, path: &[String]) -> Option<&str> {
        self.pages.get(path).map(String::as_str)
    }

    /// Whether the person has unfolded it, by itself or with something around it.
    pub fn chosen(&self, path: &[String]) -> Option<bool> {
        let is_within_all =
            || (0..path.len()).any(|depth| self.states.get(&path[..depth]) == Some(&Action::OpenAll));
        self.states.get(path).map(|state| *state != Action::Close).or_else(|| is_within_all().then_some(true))
    }

    pub fn shows_template(&self, path: &[String]) -> bool {
        self.chosen(path).unwrap_or(false)
    }

    /// `index` is the node's place among its siblings.
    pub fn is_open(&self, path: &[String], node: &Node, index: usize) -> bool {
        let by_default = match path {
            [first, _] if first == TEMPLATES => return self.shows_template(path),
            [_, _, section, _]
                if matches!(section.as_str(), "row_rules" | "columns" | "kinds" | "groups") =>
            {
                false
            }
            [.., section, _] if section == "maps" => node.children().len() <= SMALL_MAP && index < SMALL_MAP,
            _ => true,
        };
        self.chosen(path).unwrap_or(by_default)
    }
}
