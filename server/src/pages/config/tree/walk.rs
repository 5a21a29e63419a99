//! Goes through the unfolded part of a document, and makes its lines.

use std::collections::HashMap;
use std::sync::Arc;

use bxp_engine::config::schema::{Key, ROOT, Shape};
use bxp_engine::diagnostic::{Code, Diagnostic};
use bxp_engine::document::{Comment, Document, Node, Side, Value};
use serde_json::json;

use super::folds::Folds;
use super::line::{Content, Entry, Line, Shown, help, variables_of};
use crate::pages::config::template_at;
use crate::pages::parts::{count, counted};
use crate::preview::PreviewPass;
use crate::workspace::Unapplied;

/// A longer object or array is shown a page at a time.
const PAGE: usize = 100;
const FINDINGS_SHOWN: usize = 6;
const COMMENT_ACTIONS: &str = "move-up move-down duplicate delete";

pub struct Walk<'a> {
    document: &'a Document,
    unapplied: &'a [Unapplied],
    folds: &'a Folds,
    /// In lower case. Empty when there is no search.
    search: &'a str,
    outcomes: &'a HashMap<String, Arc<PreviewPass>>,
    path: Vec<String>,
    /// Those of the template being walked.
    variables: Vec<&'a str>,
    lines: Vec<Line<'a>>,
}

/// A node, with what its parent knows about it.
struct Visit<'a> {
    node: &'a Node,
    index: usize,
    key: Option<&'static Key>,
    label: String,
    can: Vec<&'static str>,
    /// About it, or about anything inside it.
    findings: Vec<&'a Diagnostic>,
    /// Only what the search finds is shown here.
    is_filtered: bool,
}

impl<'a> Walk<'a> {
    pub fn new(
        document: &'a Document,
        unapplied: &'a [Unapplied],
        folds: &'a Folds,
        search: &'a str,
        outcomes: &'a HashMap<String, Arc<PreviewPass>>,
    ) -> Self {
        Self {
            document,
            unapplied,
            folds,
            search,
            outcomes,
            path: Vec::new(),
            variables: Vec::new(),
            lines: Vec::new(),
        }
    }

    pub fn lines(mut self, file_name: String, findings: Vec<&'a Diagnostic>) -> Vec<Line<'a>> {
        let (node, is_filtered) = (self.document.root(), !self.search.is_empty());
        let mut comments = self.document.outer_comments();
        comments.retain(|comment| !is_filtered || self.is_found(comment.text));
        let (above, below): (Vec<_>, Vec<_>) =
            comments.iter().partition(|own| own.child == 0 && own.side == Side::Above);
        above.into_iter().for_each(|comment| self.comment(comment, 1));
        let root = Visit {
            node,
            index: 0,
            key: Some(&ROOT),
            label: file_name,
            can: vec!["comment-above"],
            findings,
            is_filtered,
        };
        if !is_filtered || self.has_found_inside(node) {
            self.entry(root, Vec::new());
        }
        below.into_iter().for_each(|comment| self.comment(comment, 1));
        self.lines
    }

    fn is_found(&self, text: &str) -> bool {
        text.to_lowercase().contains(self.search)
    }

    fn is_or_has_found(&self, node: &Node) -> bool {
        let is_scalar = !node.is_object() && !node.is_array();
        let value = node.as_str().unwrap_or(&self.document.text()[node.span.range()]);
        self.is_found(node.name())
            || if is_scalar { self.is_found(value) } else { self.has_found_inside(node) }
    }

    fn has_found_inside(&self, node: &Node) -> bool {
        node.children().iter().any(|child| self.is_or_has_found(child))
            || self.document.comments_in(node).iter().any(|comment| self.is_found(comment.text))
    }

    fn path_to(&self, segment: &str) -> String {
        json!(self.path.iter().map(String::as_str).chain([segment]).collect::<Vec<_>>()).to_string()
    }

    fn push(&mut self, path: String, level: usize, can: &str, content: Content<'a>) {
        self.lines.push(Line { path, level, can: can.to_owned(), content, remarks: Vec::new() });
    }

    fn comment(&mut self, comment: &Comment<'a>, level: usize) {
        self.push(self.path_to(&comment.segment()), level, COMMENT_ACTIONS, Content::Comment(comment.text));
    }

    fn entry(&mut self, visit: Visit<'a>, remarks: Vec<(String, &'a str)>) {
        let Visit { node, index, key, label, mut can, findings, is_filtered } = visit;
        let (depth, is_container) = (self.path.len(), node.is_object() || node.is_array());
        let is_filtered = is_filtered && self.has_found_inside(node);
        let is_open = match self.search {
            _ if depth == 0 => true,
            "" => self.folds.is_open(&self.path, node, index),
            _ => self.folds.chosen(&self.path).unwrap_or(is_filtered),
        };
        if depth == 2 {
            self.variables = variables_of(node);
        }
        let (own, inner) = sort_out(findings, node, depth);
        let is_partly_hidden = !is_open || node.children().len() > PAGE;
        let hidden =
            inner.values().flatten().chain(own.iter().filter(|_| !is_open)).filter(|_| is_partly_hidden);
        let is_rule = self.rule_index().is_some();
        let shown = match Shown::rule(node).filter(|_| is_rule && !is_open) {
            Some(summary) => summary,
            None if is_container => Shown::container(node, is_open),
            // A `null` with no finding removes what the template would inherit.
            None if matches!(node.value, Value::Null) && own.is_empty() => {
                Shown::Container("not inherited".to_owned())
            }
            None => Shown::scalar(self.document, node, key, &self.variables),
        };
        let can_fold = !node.children().is_empty() || !self.document.comments_in(node).is_empty();
        can.extend([("add", is_container), ("unfold", can_fold)].iter().filter(|own| own.1).map(|own| own.0));
        let entry = Entry {
            label_class: match &node.key {
                _ if depth == 0 || (depth == 2 && template_at(&self.path).is_some()) => "title",
                Some(key) if key.name.starts_with('$') => "code-variable",
                Some(_) => "",
                None => "muted",
            },
            label,
            help: key.map(help).unwrap_or_default(),
            shown,
            is_open: (can_fold && depth > 0).then_some(is_open),
            hidden_finding: hidden.min_by_key(|finding| finding.severity).copied().filter(|_| can_fold),
            has_unapplied: self
                .unapplied
                .iter()
                .filter(|own| own.has_node && depth > 0)
                .any(|own| own.path == self.path || is_partly_hidden && own.path.starts_with(&self.path)),
            badge: self.coverage(),
        };
        let (path, level) = (json!(self.path).to_string(), depth + 1);
        self.lines.push(Line { path, level, can: can.join(" "), content: Content::Entry(entry), remarks });
        self.findings(own, node);
        if is_open && is_container {
            self.children(node, key.and_then(|key| key.shape.form_of(node)), inner, is_filtered);
        }
    }

    fn findings(&mut self, mut shown: Vec<&'a Diagnostic>, node: &Node) {
        if shown.is_empty() {
            return;
        }
        shown.sort_by_key(|finding| finding.severity);
        let is_missing = shown.iter().any(|finding| finding.code == Code::FsDirNotFound);
        let missing_folder =
            node.as_str().filter(|_| is_missing).map(|path| json!({ "path": path }).to_string());
        let others = shown.drain(FINDINGS_SHOWN.min(shown.len())..).count();
        self.push(
            self.path_to("$findings"),
            self.path.len() + 1,
            "",
            Content::Findings { shown, others, missing_folder },
        );
    }

    fn children(
        &mut self,
        node: &'a Node,
        shape: Option<&Shape>,
        mut findings: ByChild<'a>,
        is_filtered: bool,
    ) {
        let (children, level) = (node.children(), self.path.len() + 2);
        let mut comments = HashMap::<usize, Vec<Comment<'a>>>::new();
        for comment in self.document.comments_in(node) {
            if !is_filtered || self.is_found(comment.text) {
                comments.entry(comment.child).or_default().push(comment);
            }
        }
        let is_wanted = |index: &usize| {
            !is_filtered || comments.contains_key(index) || self.is_or_has_found(&children[*index])
        };
        let wanted: Vec<_> = (0..children.len()).filter(is_wanted).collect();
        let page = self.page(node, &wanted);
        let is_ordered = shape.map_or(node.is_array(), Shape::is_ordered);
        let segments = node.segments();
        for &index in page {
            let child = &children[index];
            let segment = segments[index].clone();
            let mut remarks = Vec::new();
            for comment in comments.remove(&index).unwrap_or_default() {
                match comment.side {
                    Side::Above => self.comment(&comment, level),
                    Side::LineEnd => remarks.push((self.path_to(&comment.segment()), comment.text)),
                }
            }
            let key = shape.and_then(|shape| shape.child(&child.segment(index)));
            let has_fixed_name = key.is_some_and(|key| key.name != "*");
            let is_repeated = segment != child.segment(index);
            let actions = [
                ("comment-beside", remarks.is_empty()),
                ("comment-above", true),
                ("rename", child.key.is_some()),
                ("move-up", is_ordered && index > 0),
                ("move-down", is_ordered && index + 1 < children.len()),
                ("duplicate", !has_fixed_name),
                ("delete", is_repeated || !key.is_some_and(|key| key.is_required_in(node))),
            ];
            let visit = Visit {
                node: child,
                index,
                key,
                label: if child.key.is_some() { child.name().to_owned() } else { format!("[{index}]") },
                can: actions.iter().filter(|(_, applies)| *applies).map(|(name, _)| *name).collect(),
                findings: findings.remove(segment.as_str()).unwrap_or_default(),
                is_filtered,
            };
            self.path.push(segment);
            self.entry(visit, remarks);
            self.path.pop();
        }
        if page.last() == wanted.last() {
            comments
                .remove(&children.len())
                .iter()
                .flatten()
                .for_each(|comment| self.comment(comment, level));
        }
    }

    /// The children to show. Where that is not all, a pager comes first.
    fn page<'w>(&mut self, node: &Node, wanted: &'w [usize]) -> &'w [usize] {
        if wanted.len() <= PAGE {
            return wanted;
        }
        let child = self.folds.page(&self.path).and_then(|child| node.index_of(child));
        let start = child.and_then(|child| wanted.binary_search(&child).ok()).unwrap_or(0) / PAGE * PAGE;
        let end = wanted.len().min(start + PAGE);
        let segment = |at: usize| wanted.get(at).map(|&index| node.children()[index].segment(index));
        let (earlier, later) = (start.checked_sub(PAGE).and_then(segment), segment(end));
        let pager = Content::Pager { first: start + 1, last: end, total: wanted.len(), earlier, later };
        self.push(self.path_to("$pager"), self.path.len() + 2, "", pager);
        &wanted[start..end]
    }

    /// The index of the rule that this entry of `kinds` stands for.
    fn rule_of_kind(&self, template: &bxp_engine::config::Template) -> Option<usize> {
        template.rules.iter().position(|rule| rule.kind.is_some() && rule.when.path == self.path)
    }

    fn rule_index(&self) -> Option<usize> {
        match &self.path[..] {
            [_, _, section, index] if section == "row_rules" => index.parse().ok(),
            _ => None,
        }
    }

    /// How many rows a rule took, or how many none did.
    fn coverage(&self) -> Option<(String, &'static str, &'static str)> {
        let outcome = self.outcomes.get(template_at(&self.path)?)?;
        let (counts, at_least) = (outcome.report.counts(), if outcome.is_sample() { "≥ " } else { "" });
        if let Some(rule) =
            self.rule_index().or_else(|| self.rule_of_kind(&outcome.template)).filter(|_| counts.records > 0)
        {
            let taken = outcome.taken_by_rule(rule);
            let words = format!("{at_least}{}", counted(taken, "record"));
            return Some((
                words,
                if taken > 0 { "ok" } else { "" },
                "The records of your exports that this rule takes",
            ));
        }
        let is_list = self.path.len() == 3 && matches!(self.path[2].as_str(), "row_rules" | "kinds");
        (is_list && counts.unmatched > 0).then(|| {
            (
                format!("{at_least}{} unmatched", count(counts.unmatched)),
                "warning",
                "Records that no rule takes: see the output preview",
            )
        })
    }
}

type ByChild<'a> = HashMap<&'a str, Vec<&'a Diagnostic>>;

/// The node's own findings, which include those about a key that it lacks, and those of each child.
fn sort_out<'a>(
    findings: Vec<&'a Diagnostic>,
    node: &Node,
    depth: usize,
) -> (Vec<&'a Diagnostic>, ByChild<'a>) {
    let (mut own, mut inner) = (Vec::new(), ByChild::new());
    if findings.is_empty() {
        return (own, inner);
    }
    let segments: std::collections::HashSet<_> =
        node.children().iter().enumerate().map(|(index, child)| child.segment(index)).collect();
    for finding in findings {
        match finding.path.get(depth).filter(|segment| segments.contains(*segment)) {
            Some(segment) => inner.entry(segment).or_default().push(finding),
            None => own.push(finding),
        }
    }
    (own, inner)
}
