//! Undo and redo. Saving, reloading and opening another config leave them whole.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Past this much changed text, the oldest steps go.
const STACK_BYTES: usize = 32 << 20;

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

/// What makes one text of another.
struct Difference {
    replaced: Range<usize>,
    text: Box<str>,
}

impl Difference {
    fn between(from: &str, to: &str) -> Self {
        let same_start = from.bytes().zip(to.bytes()).take_while(|(a, b)| a == b).count();
        let start = from.floor_char_boundary(same_start);
        let ends = from[start..].bytes().rev().zip(to[start..].bytes().rev());
        let end = from.ceil_char_boundary(from.len() - ends.take_while(|(a, b)| a == b).count());
        Self { replaced: start..end, text: to[start..to.len() - (from.len() - end)].into() }
    }

    fn applied_to(&self, from: &str) -> Arc<str> {
        [&from[..self.replaced.start], &self.text, &from[self.replaced.end..]].concat().into()
    }
}

/// Texts, of which only the top one is held whole.
#[derive(Default)]
struct Stack {
    top: Option<Arc<str>>,
    /// The last makes the next text of the top one.
    below: VecDeque<Difference>,
    bytes: usize,
}

impl Stack {
    fn push(&mut self, text: Arc<str>) {
        if let Some(covered) = self.top.replace(Arc::clone(&text)).filter(|covered| *covered != text) {
            let difference = Difference::between(&text, &covered);
            self.bytes += difference.text.len();
            self.below.push_back(difference);
        }
        while self.bytes > STACK_BYTES {
            self.bytes -= self.below.pop_front().map_or(self.bytes, |oldest| oldest.text.len());
        }
    }

    fn pop(&mut self) -> Option<Arc<str>> {
        let top = self.top.take()?;
        if let Some(difference) = self.below.pop_back() {
            self.bytes -= difference.text.len();
            self.top = Some(difference.applied_to(&top));
        }
        Some(top)
    }
}

#[derive(Default)]
pub(super) struct History {
    /// Indexed by [`Step`].
    stacks: [Stack; 2],
    /// Those of the configs that were open before, each with the draft that it was left at.
    parked: HashMap<PathBuf, ([Stack; 2], Arc<str>)>,
}

impl History {
    pub fn peek(&self, step: Step) -> Option<Arc<str>> {
        self.stacks[step as usize].top.clone()
    }

    /// Makes `before` what an undo goes back to.
    pub fn push(&mut self, before: Arc<str>) {
        self.stacks[Step::Undo as usize].push(before);
    }

    pub fn take(&mut self, step: Step, left: Arc<str>) {
        self.stacks[step as usize].pop();
        self.stacks[1 - step as usize].push(left);
    }

    /// Ends the way forward, and gives its texts, the nearest first.
    pub fn drain_redo(&mut self) -> impl Iterator<Item = Arc<str>> + use<> {
        let mut redo = std::mem::take(&mut self.stacks[Step::Redo as usize]);
        std::iter::from_fn(move || redo.pop())
    }

    pub fn park(&mut self, config: PathBuf, draft: Arc<str>) {
        self.parked.insert(config, (std::mem::take(&mut self.stacks), draft));
    }

    /// Goes on with a config's parked steps, and gives the draft that it was left at.
    pub fn resume(&mut self, config: &Path) -> Option<Arc<str>> {
        let (stacks, draft) = self.parked.remove(config)?;
        self.stacks = stacks;
        Some(draft)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_gives_back_each_text_and_holds_only_what_differs() {
        let frame = "x".repeat(1000);
        let texts =
            ["", "é", "è", "ũ", "aéé", "aé", "€a", "aaa", "aa"].map(|own| format!("{frame}{own}{frame}"));
        let mut stack = Stack::default();
        texts.iter().for_each(|text| stack.push(text.as_str().into()));
        assert!(stack.bytes < 30);
        assert!(std::iter::from_fn(|| stack.pop()).map(|text| text.to_string()).eq(texts.into_iter().rev()));
    }
}
