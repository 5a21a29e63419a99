//! Where the node that an older page names is now.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bxp_engine::document::{Changes, Followed};

use super::{Draft, Snapshot};

const REVISIONS_REMEMBERED: usize = 1000;

/// A node as a page showed it.
#[derive(Clone, Copy, Debug)]
pub struct Basis<'a> {
    pub revision: u64,
    /// The empty path is the whole text.
    pub path: &'a [String],
}

struct Revision {
    number: u64,
    digest: u64,
    /// Since the last revision that had no syntax error.
    changes: Changes,
}

/// Those of the open config, oldest first.
#[derive(Clone, Default)]
pub(super) struct Revisions {
    known: VecDeque<Arc<Revision>>,
    last_parsed: Arc<Draft>,
}

fn digest(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

impl Revisions {
    pub fn record(&mut self, number: u64, draft: &Arc<Draft>) {
        let documents = self.last_parsed.loaded.document.as_ref().zip(draft.loaded.document.as_ref());
        let changes = documents.map(|(old, new)| Changes::between(old, new)).unwrap_or_default();
        if self.known.len() == REVISIONS_REMEMBERED {
            self.known.pop_front();
        }
        self.known.push_back(Arc::new(Revision { number, digest: digest(&draft.text), changes }));
        if draft.loaded.document.is_some() {
            self.last_parsed = Arc::clone(draft);
        }
    }
}

impl Snapshot {
    /// `None` if the node is gone, or the revision is another config's or forgotten.
    pub fn follow(&self, Basis { revision, path }: Basis) -> Option<Followed> {
        let known = &self.revisions.known;
        let digest = known.iter().find(|own| own.number == revision)?.digest;
        // What has been undone since does not count, so a node that is back can be followed again.
        let start = known.iter().rposition(|own| own.digest == digest)?;
        let unchanged = Followed { path: path.to_vec(), text_differs: false };
        known.range(start + 1..).try_fold(unchanged, |so_far, later| {
            let Followed { path, text_differs } = later.changes.follow(&so_far.path)?;
            Some(Followed { text_differs: text_differs || so_far.text_differs || path.is_empty(), path })
        })
    }

    /// Where an edit that was made on `basis` belongs. `None` if the node has changed since.
    pub fn place_to_edit(&self, basis: Basis) -> Option<Vec<String>> {
        self.follow(basis).filter(|node| !node.text_differs).map(|node| node.path)
    }

    /// The latest revision of the open config that had this text.
    pub fn revision_of(&self, text: &str) -> Option<u64> {
        let digest = digest(text);
        self.revisions.known.iter().rfind(|own| own.digest == digest).map(|own| own.number)
    }
}
