//! Help for someone who types an expression. It all comes from the engine's own lexer and checks.

mod call;
mod complete;
mod highlight;
mod rename;

pub use call::{Signature, signature};
pub use complete::{Completion, CompletionKind, Completions};
pub use highlight::{Class, Highlight, highlight};
use indexmap::IndexMap;
pub use rename::rename;

use crate::config::{self, Names};
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::document::Document;
use crate::expression::Columns;
use crate::expression::Expression;

/// Where an expression stands. The default is outside any template.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context<'a> {
    pub document: Option<&'a Document>,
    /// The expression's config path, or just its template's.
    pub path: &'a [String],
    /// The columns of a real input, if any are known.
    pub headers: &'a [String],
}

impl<'a> Context<'a> {
    /// The findings that `source` would get here, gravest first, with tokens and without positions.
    pub fn check(&self, source: &str) -> Vec<Diagnostic> {
        let mut findings = config::check_candidate(self.document, self.path, source);
        if !self.headers.is_empty()
            && let Ok(expression) = Expression::parse(source)
        {
            findings.extend(self.missing_columns(&expression));
        }
        findings.sort_by_key(|finding| finding.severity);
        findings
    }

    fn names(&self) -> Names<'a> {
        let root = self.document.map(Document::root);
        root.and_then(|root| Some(Names::of(root, config::template_node(root, self.path)?)))
            .unwrap_or_default()
    }

    fn missing_columns(&self, expression: &Expression) -> Vec<Diagnostic> {
        let aliases = self.names().aliases;
        let named = expression.columns().map(|(name, _)| name.to_owned()).collect();
        let columns = Columns::find(self.headers.to_vec(), &named, &IndexMap::new());
        let missing =
            expression.columns().filter(|(name, _)| columns.index(name).is_none() && !aliases.contains(name));
        let findings = missing.map(|(name, span)| {
            let message = format!("the input has no column [{name}], so it reads as empty");
            let known = self.headers.iter().map(String::as_str).chain(aliases.iter().copied());
            let finding = match closest(name, known) {
                Some(near) => Diagnostic::warning(Code::ExprMissingColumn, message)
                    .with_hint(format!("did you mean [{near}]?")),
                None => Diagnostic::note(Code::ExprMissingColumn, message),
            };
            finding.at_path(self.path).at_token(span)
        });
        findings.collect()
    }
}
