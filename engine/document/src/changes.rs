//! Which node of one document is which node of the next, however the text was changed.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::comments::is_comment;
use super::{Document, Node};

/// With more pairs than this to compare, changed children are told apart by their position alone.
const MOST_COMPARED: usize = 40_000;

/// What has become of a document's nodes. It holds only what differs, so it is small.
#[derive(Debug, Default)]
pub struct Changes {
    root: NodeChanges,
    /// Comments are known by their rank in the file, so none can be followed then.
    comments_differ: bool,
}

#[derive(Debug, Default)]
struct NodeChanges {
    text_differs: bool,
    /// By the earlier segment: the present one, or `None` for a child that is gone. Others are as they were.
    children: HashMap<String, Option<(String, NodeChanges)>>,
}

/// A node after a change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Followed {
    pub path: Vec<String>,
    pub text_differs: bool,
}

impl Changes {
    pub fn between(old: &Document, new: &Document) -> Self {
        let comments_differ = !old.comment_texts().eq(new.comment_texts());
        Self { root: Comparison { old, new }.changes(old.root(), new.root()), comments_differ }
    }

    /// `None` if the node is gone.
    pub fn follow(&self, path: &[String]) -> Option<Followed> {
        if self.comments_differ && path.last().is_some_and(|last| is_comment(last)) {
            return None;
        }
        let (mut changes, mut path) = (&self.root, path.to_vec());
        for segment in &mut path {
            let Some(child) = changes.children.get(segment) else {
                return Some(Followed { path, text_differs: false });
            };
            let (now, inner) = child.as_ref()?;
            segment.clone_from(now);
            changes = inner;
        }
        Some(Followed { path, text_differs: changes.text_differs })
    }
}

struct Comparison<'a> {
    old: &'a Document,
    new: &'a Document,
}

/// For each earlier child, the present one that it has become.
struct Pairing {
    partners: Vec<Option<usize>>,
    taken: HashSet<usize>,
}

impl Pairing {
    /// Does nothing if either has its partner.
    fn join(&mut self, old: usize, new: usize) {
        if self.partners[old].is_none() && self.taken.insert(new) {
            self.partners[old] = Some(new);
        }
    }

    /// Those without a partner, of the earlier children and of the `count` present ones.
    fn left(&self, count: usize) -> (Vec<usize>, Vec<usize>) {
        let old = (0..self.partners.len()).filter(|&old| self.partners[old].is_none());
        (old.collect(), (0..count).filter(|new| !self.taken.contains(new)).collect())
    }
}

impl Comparison<'_> {
    fn is_same(&self, old: &Node, new: &Node) -> bool {
        self.old.text_at(old) == self.new.text_at(new)
    }

    fn changes(&self, old: &Node, new: &Node) -> NodeChanges {
        if self.is_same(old, new) {
            return NodeChanges::default();
        }
        let (old_segments, new_segments) = (old.segments(), new.segments());
        let partners = self.pair(old, new).into_iter();
        let children = old_segments.into_iter().zip(old.children()).zip(partners).filter_map(
            |((segment, child), partner)| {
                let now = partner.map(|at| (&new_segments[at], self.changes(child, &new.children()[at])));
                let is_as_it_was = now.as_ref().is_some_and(|now| *now.0 == segment && !now.1.text_differs);
                (!is_as_it_was).then(|| (segment, now.map(|(now, inner)| (now.clone(), inner))))
            },
        );
        NodeChanges { text_differs: true, children: children.collect() }
    }

    /// By the surest sign first: the key, the text, shared values, and last the position.
    fn pair(&self, old_parent: &Node, new_parent: &Node) -> Vec<Option<usize>> {
        let (old, new) = (old_parent.children(), new_parent.children());
        let mut pairing = Pairing { partners: vec![None; old.len()], taken: HashSet::default() };
        if old_parent.is_array() != new_parent.is_array() {
            return pairing.partners;
        }
        // Of two that read alike, the one that has stayed in its place is meant.
        let is_untouched =
            |&(a, b): &(usize, usize)| old[a].name() == new[b].name() && self.is_same(&old[a], &new[b]);
        let (from_start, from_end) = (0..old.len(), (0..old.len()).rev());
        let untouched = (from_start.zip(0..new.len()).take_while(is_untouched))
            .chain(from_end.zip((0..new.len()).rev()).take_while(is_untouched));
        untouched.for_each(|(a, b)| pairing.join(a, b));

        if old_parent.is_object() {
            join_equal(&mut pairing, new.len(), |a| old[a].name(), |b| new[b].name());
        }
        join_equal(&mut pairing, new.len(), |a| self.old.text_at(&old[a]), |b| self.new.text_at(&new[b]));

        let (old_left, new_left) = pairing.left(new.len());
        if old_left.len() * new_left.len() <= MOST_COMPARED {
            let pairs = old_left.iter().flat_map(|&a| new_left.iter().map(move |&b| (a, b)));
            let mut ranked: Vec<_> =
                pairs.map(|(a, b)| (self.shared_values(&old[a], &new[b]), a, b)).collect();
            ranked.retain(|(shared, ..)| *shared > 0);
            ranked.sort_by_key(|&(shared, a, b)| (Reverse(shared), a.abs_diff(b)));
            ranked.into_iter().for_each(|(_, a, b)| pairing.join(a, b));
        }
        if old_parent.is_array() && old.len() == new.len() {
            old_left.into_iter().for_each(|at| pairing.join(at, at));
        }
        pairing.partners
    }

    /// How many plain values the two have at the same place.
    fn shared_values(&self, old: &Node, new: &Node) -> usize {
        if old.children().is_empty() {
            return usize::from(self.is_same(old, new));
        }
        let shared = |(index, child): (usize, &Node)| {
            let beside = new.children().get(index).filter(|other| other.name() == child.name());
            Some(self.shared_values(child, beside.or_else(|| new.get(child.name()))?))
        };
        // The first few tell enough, and a map may have many thousands.
        old.children().iter().enumerate().take(64).filter_map(shared).sum()
    }
}

/// Pairs the children that have the same sign, in their order.
fn join_equal<'a>(
    pairing: &mut Pairing,
    count: usize,
    old_sign: impl Fn(usize) -> &'a str,
    new_sign: impl Fn(usize) -> &'a str,
) {
    let (old_left, new_left) = pairing.left(count);
    let mut by_sign = HashMap::<_, Vec<_>>::default();
    new_left.into_iter().rev().for_each(|new| by_sign.entry(new_sign(new)).or_default().push(new));
    for old in old_left {
        if let Some(new) = by_sign.get_mut(old_sign(old)).and_then(Vec::pop) {
            pairing.join(old, new);
        }
    }
}
