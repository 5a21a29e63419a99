//! For a file that no template describes: where its records seem to be, and the file with only some of them.

use std::ops::Range;

use bxp_values::diagnostic::Fallible;
use foldhash::HashMap;

use super::Tree;
use super::paths::{self, Role};

impl Tree {
    /// A path to the depth at which elements with fields repeat most. `None` if the format says where its records are.
    pub fn likely_records(&self) -> Option<String> {
        if self.format.usual_records.iter().all(|path| !path.starts_with('/')) {
            return None;
        }
        let (elements, mut repeats) = (&self.elements, Vec::new());
        let mut level = vec![0];
        while !level.is_empty() {
            let (mut counts, mut below) = (HashMap::<_, usize>::default(), Vec::new());
            for parent in level {
                for child in elements.children(parent).filter(|child| !elements.is_leaf(*child)) {
                    *counts.entry((parent, elements.get(child).name)).or_default() += 1;
                    below.push(child);
                }
            }
            // Two parties or amounts within each record are no list of records.
            repeats.push(counts.into_values().max().unwrap_or(0));
            level = below;
        }
        let (depth, _) =
            repeats.iter().enumerate().rev().max_by_key(|(_, count)| **count).filter(|(_, it)| **it > 1)?;
        Some("/*".repeat(depth + 1))
    }

    /// The file's text without the records, counted from 0, that are not `kept`. The last element within another
    /// stays, since only the next one's start says where an element ends.
    pub fn excerpt(&self, records: &[String], kept: impl Fn(usize) -> bool) -> Fallible<String> {
        let mut cutter =
            Cutter { tree: self, roles: paths::roles(self, records)?, count: 0, cuts: Vec::new() };
        cutter.keeps_any_below(0, &kept);
        let (mut text, mut copied) = (String::new(), 0);
        for cut in cutter.cuts {
            text += self.source.get(copied..cut.start).unwrap_or_default();
            copied = cut.end;
        }
        Ok(text + self.source.get(copied..).unwrap_or_default())
    }
}

struct Cutter<'a> {
    tree: &'a Tree,
    roles: Vec<Role>,
    /// How many records have been passed.
    count: usize,
    cuts: Vec<Range<usize>>,
}

impl Cutter<'_> {
    fn keeps_any_below(&mut self, parent: usize, kept: &impl Fn(usize) -> bool) -> bool {
        let elements = &self.tree.elements;
        let (mut children, mut keeps_any) = (elements.children(parent).peekable(), false);
        while let Some(child) = children.next() {
            let (Role { is_record, holds_records }, earlier) = (self.roles[child], self.cuts.len());
            let mut is_kept = is_record && kept(self.count);
            self.count += usize::from(is_record);
            is_kept |= holds_records && self.keeps_any_below(child, kept);
            keeps_any |= is_kept;
            if let Some(&next) = children.peek().filter(|_| !is_kept && (is_record || holds_records)) {
                self.cuts.truncate(earlier);
                self.cuts.push(elements.get(child).offset as usize..elements.get(next).offset as usize);
            }
        }
        keeps_any
    }
}
