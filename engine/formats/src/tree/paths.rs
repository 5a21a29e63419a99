//! Chooses a tree's records by their paths, such as `Statement/Trades/*`.

use std::cmp::Reverse;

use bxp_values::diagnostic::{Code, Diagnostic, Fallible};
use indexmap::IndexMap;

use super::Tree;
use super::elements::Elements;

#[derive(Clone, Copy, Default)]
pub struct Role {
    pub is_record: bool,
    pub holds_records: bool,
}

struct Path<'a> {
    /// It starts with `/`, and so at the outermost element. Any other starts anywhere.
    is_anchored: bool,
    steps: Vec<&'a str>,
}

impl<'a> Path<'a> {
    fn new(path: &'a str) -> Self {
        let steps = path.split('/').map(str::trim).filter(|step| !step.is_empty()).collect();
        Self { is_anchored: path.starts_with('/'), steps }
    }

    /// `trail` leads from the outermost element to the one in question.
    fn leads_to(&self, elements: &Elements, trail: &[usize]) -> bool {
        let fits = |(step, &index): (&&str, &usize)| match *step {
            // An element that holds only text is a field of its parent, unless it is named.
            "*" => !elements.is_leaf(index),
            name => name == elements.name(index),
        };
        let is_deep_enough =
            if self.is_anchored { trail.len() == self.steps.len() } else { trail.len() >= self.steps.len() };
        is_deep_enough && !self.steps.is_empty() && self.steps.iter().rev().zip(trail.iter().rev()).all(fits)
    }

    /// Whether the file is of the kind that the path was written for, though it may have no records.
    fn starts_in(&self, elements: &Elements) -> bool {
        self.steps.iter().find(|step| **step != "*").is_none_or(|name| elements.has_name(name))
    }
}

/// Calls `visit` with the trail to each element below the trail's last. Passes up whether it said yes to any.
fn walk(elements: &Elements, trail: &mut Vec<usize>, visit: &mut impl FnMut(&[usize], bool) -> bool) -> bool {
    let mut any = false;
    for child in elements.children(trail.last().copied().unwrap_or(0)) {
        trail.push(child);
        let any_below = walk(elements, trail, visit);
        any |= visit(trail, any_below) | any_below;
        trail.pop();
    }
    any
}

/// The role of each element, by its index.
pub fn roles(tree: &Tree, written: &[String]) -> Fallible<Vec<Role>> {
    let written: Vec<_> = match written {
        [] => tree.format.usual_records.to_vec(),
        _ => written.iter().map(String::as_str).collect(),
    };
    let (elements, paths) = (&tree.elements, Vec::from_iter(written.iter().map(|path| Path::new(path))));
    if !paths.iter().any(|path| path.starts_in(elements)) {
        let message = format!("found no records at {}", written.join(", "));
        let hint = match commonest_paths(elements).join(", ") {
            others if others.is_empty() => "check that this template is meant for the file".to_owned(),
            others => format!("set `records` to the elements that are records; the commonest here: {others}"),
        };
        return Err(Diagnostic::error(Code::InputNoRecords, message).with_hint(hint).into());
    }
    let mut roles = vec![Role::default(); elements.count()];
    walk(elements, &mut Vec::new(), &mut |trail, holds_records| {
        let is_record = paths.iter().any(|path| path.leads_to(elements, trail));
        roles[trail[trail.len() - 1]] = Role { is_record, holds_records };
        is_record
    });
    Ok(roles)
}

/// The last two steps to the elements that have fields, the commonest first.
fn commonest_paths(elements: &Elements) -> Vec<String> {
    const SHOWN: usize = 3;
    let mut counts = IndexMap::<[&str; 2], (usize, Reverse<usize>)>::new();
    walk(elements, &mut Vec::new(), &mut |trail, _| {
        if let [.., parent, index] = *trail
            && !elements.is_leaf(index)
        {
            let names = [parent, index].map(|index| elements.name(index));
            counts.entry(names).or_insert((0, Reverse(trail.len()))).0 += 1;
        }
        false
    });
    counts.sort_by_cached_key(|_, rank| Reverse(*rank));
    counts.keys().take(SHOWN).map(|names| names.join("/")).collect()
}
