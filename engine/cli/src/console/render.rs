//! Findings as text.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use bxp_engine::diagnostic::{Diagnostic, Severity};
use bxp_engine::document::Document;
use bxp_engine::document::position_of;

use super::escape::{harmless, steers};

/// The config that findings point into.
#[derive(Clone, Copy)]
pub struct ConfigText<'a> {
    /// Its path, as the user gave it.
    pub name: &'a str,
    pub text: &'a str,
    /// `None` after a syntax error.
    pub document: Option<&'a Document>,
}

/// The cause, the config's line with a caret, and the way out.
pub fn in_full(finding: &Diagnostic, config: Option<ConfigText<'_>>, is_coloured: bool) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let snippet = config.and_then(|config| {
        let position = position_of(finding, config.document)?;
        let (line, marked) = excerpt(config.text, position.span.range())?;
        let snippet = Snippet::source(line).line_start(position.line).path(harmless(config.name));
        Some(snippet.annotation(AnnotationKind::Primary.span(marked)))
    });
    let hint =
        finding.hint.as_deref().map(|hint| Group::with_title(Level::HELP.secondary_title(harmless(hint))));
    let title = level.primary_title(harmless(&finding.headline()).into_owned());
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    // Apart, since groups rendered together are joined by a line of gutter.
    let groups = [Group::with_title(title).elements(snippet)].into_iter().chain(hint);
    Vec::from_iter(groups.map(|group| renderer.render(&[group]))).join("\n")
}

/// The line on which `span` starts, and the span's place in it.
fn excerpt(text: &str, span: Range<usize>) -> Option<(String, Range<usize>)> {
    let (before, rest) = text.split_at_checked(span.start)?;
    let before = before.rsplit(['\n', '\r']).next()?.trim_start_matches('\u{feff}');
    let rest = rest.split(['\n', '\r']).next()?;
    let (marked, after) = rest.split_at_checked(span.len()).unwrap_or((rest, ""));
    // One character for each, so that the column stays right.
    let [before, marked, after] = [before, marked, after].map(|part| part.replace(steers, "\u{fffd}"));
    let place = before.len()..before.len() + marked.len();
    Some(([before, marked, after].concat(), place))
}
