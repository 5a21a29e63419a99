use crate::diagnostic::{Code, Diagnostic, Span, closest};
use crate::document::Document;
use crate::expression::{ErrorKind, ExprError};

/// The findings on one template, or on what lies outside the templates.
#[derive(Default)]
pub struct Findings(Vec<Diagnostic>);

impl Findings {
    /// Placing a finding and guessing its hint each search the config, so only this many get them.
    const SHOWN: usize = 200;

    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    pub fn retain(&mut self, keep: impl Fn(&Diagnostic) -> bool) {
        self.0.retain(keep);
    }

    pub fn has_room(&self) -> bool {
        self.0.len() < Self::SHOWN
    }

    pub fn closest<'a>(&self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        if self.has_room() { closest(name, candidates) } else { None }
    }

    /// A did-you-mean, or else the `advice`.
    pub fn hint<'a>(
        &self,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
        advice: &str,
    ) -> String {
        self.closest(name, candidates).map_or_else(|| advice.to_owned(), did_you_mean)
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.0
    }

    /// The gravest, with their positions.
    pub fn placed(mut self, document: &Document) -> Vec<Diagnostic> {
        if self.0.len() > Self::SHOWN {
            self.0.sort_by_key(|finding| finding.severity);
            let message = format!("{} more findings are not shown", self.0.len() - Self::SHOWN);
            let more =
                Diagnostic::note(Code::ConfigMoreFindings, message).at_path(self.0[0].path.iter().take(2));
            self.0.truncate(Self::SHOWN);
            self.0.push(more);
        }
        self.0.iter_mut().for_each(|finding| document.place(finding));
        self.0
    }
}

pub fn did_you_mean(near: &str) -> String {
    format!("did you mean '{near}'?")
}

/// A finding on the expression at `path`.
pub fn in_expression(error: &ExprError, path: &[String]) -> Diagnostic {
    let code = Code::Expr(error.kind);
    let finding = match error.kind {
        ErrorKind::ConcatPrecedence => Diagnostic::note(code, &error.detail),
        _ => Diagnostic::error(code, &error.detail),
    };
    let token = Some(error.span).filter(|span| *span != Span::default());
    Diagnostic { hint: error.hint.clone(), token, ..finding.at_path(path) }
}
