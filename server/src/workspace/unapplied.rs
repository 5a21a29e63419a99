//! Text that the person has typed and that is not in the draft. It stays with its config and with its node.

use std::path::Path;

use bxp_engine::document::{Changes, Document};
use serde::{Deserialize, Serialize};

use super::store::Reason;
use super::{Basis, Snapshot, Workspace};
use crate::events::Event;
use crate::refusal::Refusal;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unapplied {
    /// Chosen by the page, so that two pages do not replace each other's text.
    pub id: String,
    /// An expression's. The empty path is the whole text.
    pub path: Vec<String>,
    /// What the expression was when the typing began.
    pub source: String,
    pub text: String,
    /// False while the draft has no such node. `path` is then where it was last.
    pub has_node: bool,
    /// The one that `path` is of.
    #[serde(skip)]
    pub revision: u64,
}

/// The contents of a file under `unapplied`.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct StoredUnapplied {
    /// The draft that the paths lead into.
    pub draft: String,
    pub texts: Vec<Unapplied>,
}

impl Unapplied {
    pub fn is_whole_text(&self) -> bool {
        self.path.is_empty()
    }

    /// How the person knows it.
    pub fn label(&self) -> String {
        match self.path.get(1..) {
            Some(steps) => steps.join(" › "),
            None => "the whole text".to_owned(),
        }
    }

    fn follow(&mut self, now: &Snapshot) {
        let node = now.follow(Basis { revision: self.revision, path: &self.path });
        self.has_node = node.is_some() || self.is_whole_text();
        if let Some(node) = node {
            (self.path, self.revision) = (node.path, now.revision);
        }
    }

    fn is_in_draft(&self, now: &Snapshot) -> bool {
        let node = now.document().and_then(|document| document.node(&self.path)).filter(|_| self.has_node);
        let stored =
            if self.is_whole_text() { Some(&*now.draft.text) } else { node.and_then(|own| own.as_str()) };
        stored == Some(&self.text)
    }
}

impl Snapshot {
    /// The one at `path` that was typed in last.
    pub fn unapplied_at(&self, path: &[String]) -> Option<&Unapplied> {
        self.unapplied.iter().rfind(|own| own.has_node && own.path == path)
    }

    pub fn unapplied_named(&self, id: &str) -> Result<&Unapplied, Refusal> {
        let found = self.unapplied.iter().find(|own| own.id == id);
        found.ok_or_else(|| Refusal::declined("that text has been applied or discarded meanwhile"))
    }

    /// Takes each to where its node is now, and forgets those that the draft has come to hold.
    pub(super) fn settle_unapplied(&mut self, mut texts: Vec<Unapplied>) {
        texts.iter_mut().for_each(|own| own.follow(self));
        texts.retain(|own| !own.is_in_draft(self));
        self.unapplied = texts.into();
    }
}

impl Workspace {
    /// Keeps `typed` for `config`, in place of what had its id. Text that equals its source is forgotten.
    pub fn set_aside(&self, config: &Path, typed: Unapplied) -> Result<(), Refusal> {
        let is_needed = typed.is_whole_text() || typed.text != typed.source;
        let is_news = self.change_quietly(|next, _| {
            let is_open = next.path.as_deref() == Some(config)
                || next.follow(Basis { revision: typed.revision, path: &[] }).is_some();
            if !is_open {
                return self.set_aside_for_later(config, typed, is_needed).map(|()| false);
            }
            let count = next.unapplied.len();
            let others = next.unapplied.iter().filter(|own| own.id != typed.id).cloned().collect::<Vec<_>>();
            next.settle_unapplied(others.into_iter().chain(is_needed.then_some(typed)).collect());
            self.store_unapplied(next);
            Ok(next.unapplied.len() != count)
        })?;
        // Each further keystroke changes nothing that a page shows.
        if is_news {
            self.events.send(Event::Workspace);
        }
        Ok(())
    }

    /// Another config was opened while the keystrokes were on their way.
    fn set_aside_for_later(&self, config: &Path, typed: Unapplied, is_needed: bool) -> Result<(), Refusal> {
        let store = self.store(config);
        let mut stored = store.own_unapplied().unwrap_or_default();
        let earlier = stored.texts.extract_if(.., |own| own.id == typed.id).next();
        let typed = match earlier {
            Some(earlier) => Unapplied { text: typed.text, ..earlier },
            None => Unapplied { has_node: false, ..typed },
        };
        stored.texts.extend(is_needed.then_some(typed));
        Ok(store.keep_unapplied(&stored)?)
    }

    /// `as_draft`, which is the draft with that text in it, goes to the kept versions.
    pub fn discard_unapplied(&self, id: &str, as_draft: Option<&str>) -> Result<(), Refusal> {
        self.change(|next, _| {
            if let Some((path, text)) = next.path.as_deref().zip(as_draft) {
                self.store(path).keep(Reason::Discarded, text)?;
            }
            next.unapplied = next.unapplied.iter().filter(|own| own.id != id).cloned().collect();
            self.store_unapplied(next);
            Ok(())
        })
    }

    pub fn set_playground(&self, text: String) -> Result<(), Refusal> {
        self.change_quietly(|next, _| {
            next.playground = text.into();
            Ok(())
        })
    }

    pub(super) fn store_unapplied(&self, next: &mut Snapshot) {
        let Some(path) = next.path.as_deref() else { return };
        let draft = if next.unapplied.is_empty() { String::new() } else { next.draft.text.to_string() };
        let stored = StoredUnapplied { draft, texts: next.unapplied.to_vec() };
        if let Err(error) = self.store(path).keep_unapplied(&stored) {
            next.save_error =
                Some(format!("the text that is not applied would not survive a crash: {error}"));
        }
    }

    /// Takes up what was left unapplied when the config was last open, here or in an app that has ended.
    pub(super) fn adopt_unapplied(&self, next: &mut Snapshot, config: &Path) {
        let (store, mut texts) = (self.store(config), next.unapplied.to_vec());
        let left = store.left_unapplied();
        for (_, stored) in &left {
            let then = Document::parse(&stored.draft).ok();
            let changes = then.as_ref().zip(next.document()).map(|(then, now)| Changes::between(then, now));
            for own in &stored.texts {
                let node = changes.as_ref().filter(|_| own.has_node).and_then(|all| all.follow(&own.path));
                let (path, revision) = node.map_or((own.path.clone(), 0), |node| (node.path, next.revision));
                texts.push(Unapplied { path, revision, ..own.clone() });
            }
        }
        next.settle_unapplied(texts);
        self.store_unapplied(next);
        if next.save_error.is_none() {
            store.forget_others(left.iter().map(|(file, _)| file));
        }
    }
}
