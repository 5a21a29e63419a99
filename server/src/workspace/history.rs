//! Undo and redo, and whether an edit from an older page still means what it meant.

use std::collections::VecDeque;
use std::sync::Arc;

use bxp_engine::document::Document;

use super::Snapshot;

/// Past this much text, the oldest undo steps go.
const UNDO_BYTES: usize = 256 << 20;
const REVISIONS_REMEMBERED: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Undo,
    Redo,
}

impl Step {
    pub(super) fn nothing_left(self) -> &'static str {
        match self {
            Self::Undo => "there is nothing to undo",
            Self::Redo => "there is nothing to redo",
        }
    }
}

/// What an edit was made on.
#[derive(Clone, Copy, Debug)]
pub struct Basis<'a> {
    pub revision: u64,
    /// The node that it concerns. The empty path is the whole text.
    pub path: &'a [String],
}

#[derive(Default)]
pub(super) struct History {
    /// Indexed by [`Step`]. The next text to go to comes last.
    stacks: [VecDeque<Arc<str>>; 2],
    revisions: VecDeque<(u64, Arc<str>)>,
}

impl History {
    pub fn can(&self, step: Step) -> bool {
        !self.stacks[step as usize].is_empty()
    }

    pub fn push(&mut self, before: Arc<str>) {
        let [undo, redo] = &mut self.stacks;
        redo.clear();
        undo.push_back(before);
        let mut bytes: usize = undo.iter().map(|text| text.len()).sum();
        while bytes > UNDO_BYTES {
            bytes -= undo.pop_front().map_or(bytes, |text| text.len());
        }
    }

    pub fn peek(&self, step: Step) -> Option<Arc<str>> {
        self.stacks[step as usize].back().cloned()
    }

    pub fn take(&mut self, step: Step, left: Arc<str>) {
        self.stacks[step as usize].pop_back();
        self.stacks[1 - step as usize].push_back(left);
    }

    pub fn clear(&mut self) {
        self.stacks = Default::default();
    }

    pub fn remember(&mut self, snapshot: &Snapshot) {
        self.revisions.push_front((snapshot.revision, Arc::clone(&snapshot.draft.text)));
        self.revisions.truncate(REVISIONS_REMEMBERED);
    }

    /// Whether the node, and each array element on the way to it, is as it was and where it was.
    pub fn still_holds(&self, Basis { revision, path }: Basis, now: &Snapshot) -> bool {
        if revision == now.revision {
            return true;
        }
        let Some((_, then)) = self.revisions.iter().find(|(own, _)| *own == revision) else { return false };
        *then == now.draft.text
            || !path.is_empty()
                && Document::parse(then).is_ok_and(|then| {
                    let marks = landmarks(&then, path);
                    marks.is_some() && marks == now.document().and_then(|now| landmarks(now, path))
                })
    }
}

/// What tells the node at `path` from another that has taken its place: its own text, and the text of each
/// array element on the way, with the length of its array.
fn landmarks<'a>(document: &'a Document, path: &[String]) -> Option<Vec<(usize, &'a str)>> {
    let mut node = document.root();
    let mut found = Vec::new();
    for segment in path {
        let siblings = node.elements().len();
        node = node.get(segment)?;
        found.extend((siblings > 0).then(|| (siblings, &document.text()[node.span.range()])));
    }
    found.push((0, &document.text()[node.span.range()]));
    Some(found)
}
