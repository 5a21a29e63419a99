//! The rows that no rule took, by kind, each with a way to start a rule for it.

use askama::Template;
use askama::filters::HtmlSafe;
use bxp_engine::run::FileReport;
use serde_json::json;

use super::parts::{Code, counted, icon};

const KINDS_SHOWN: usize = 12;

#[derive(Template)]
#[template(path = "parts/unmatched.html")]
pub struct UnmatchedRows {
    template: String,
    total: u64,
    /// A `when` and the rows that it would take, the most first.
    groups: Vec<(String, u64)>,
    others: u64,
}

impl HtmlSafe for UnmatchedRows {}

impl UnmatchedRows {
    pub fn new<'a>(template: &str, files: impl IntoIterator<Item = &'a FileReport>) -> Self {
        let (mut total, mut groups) = (0, Vec::<(String, u64)>::new());
        for FileReport { counts, unmatched, .. } in files {
            total += counts.unmatched;
            for group in &unmatched.groups {
                let when = unmatched.condition(group);
                match groups.iter_mut().find(|(other, _)| *other == when) {
                    Some((_, rows)) => *rows += group.lines.count,
                    None => groups.push((when, group.lines.count)),
                }
            }
        }
        groups.sort_by_key(|(_, rows)| std::cmp::Reverse(*rows));
        groups.truncate(KINDS_SHOWN);
        let others = total.saturating_sub(groups.iter().map(|(_, rows)| rows).sum());
        Self { template: template.to_owned(), total, groups, others }
    }

    fn arguments(&self, when: &str, skip: bool) -> String {
        json!({ "template": self.template, "when": when, "skip": skip }).to_string()
    }
}
