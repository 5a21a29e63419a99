//! Small pieces that many views share. Each escapes whatever text it is given.

use std::borrow::Borrow;
use std::fmt::{self, Display};
use std::time::{SystemTime, UNIX_EPOCH};

use askama::Template;
use askama::filters::{Html, HtmlSafe, Safe, escape};
use bxp_engine::assist::highlight;
use bxp_engine::diagnostic::{Diagnostic, Span};
use bxp_engine::expression::{CallValue, Evaluation};
use serde::Serialize;

fn escaped(text: impl Display) -> impl Display {
    let Ok(escaped) = escape(text, Html);
    escaped
}

/// One of those in `shell/icons.html`.
pub fn icon(name: impl Display) -> Safe<String> {
    Safe(format!(r##"<svg class="icon" aria-hidden="true"><use href="#icon-{}"/></svg>"##, escaped(name)))
}

/// The handle between two panes of a `split`. Their sizes are remembered under `name`.
pub fn divider(name: &str) -> Safe<String> {
    Safe(format!(
        r#"<div class="divider" role="separator" tabindex="0" aria-valuenow="50" aria-label="Resize {0}" data-divider="{0}"></div>"#,
        escaped(name)
    ))
}

/// The page fills it in, in the person's own zone and language.
pub fn time(moment: &SystemTime) -> Safe<String> {
    let milliseconds = moment.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    Safe(format!(r#"<time data-milliseconds="{milliseconds}"></time>"#))
}

/// A description from the engine's catalogs, in which backticks mark code.
pub fn prose(text: &str) -> Safe<String> {
    let part = |(index, part)| match index % 2 {
        0 => escaped(part).to_string(),
        _ => format!("<code>{}</code>", escaped(part)),
    };
    Safe(text.split('`').enumerate().map(part).collect())
}

/// For an attribute that a script reads.
pub fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).unwrap_or_default()
}

/// A whole number with its thousands set apart.
pub fn count(number: impl Display) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 row`, `1,200 rows`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = count(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// An input's name without its folder.
pub fn file_name(input: &str) -> &str {
    input.rsplit(std::path::is_separator).next().unwrap_or(input)
}

/// The class that colours a cell of a grid.
pub fn kind_of(cell: &str) -> &'static str {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let day = cell.split([' ', 'T']).next().unwrap_or_default();
    let date_parts = || day.split(['-', '/', '.']);
    let lengths = || date_parts().map(str::len).collect::<Vec<_>>();
    if cell.is_empty() {
        "blank"
    } else if date_parts().all(is_digits) && matches!(lengths()[..], [4, ..=2, ..=2] | [..=2, ..=2, 2 | 4]) {
        "date"
    } else if cell.strip_prefix(['-', '+']).unwrap_or(cell).split(['.', ',']).all(is_digits) {
        "number"
    } else {
        "text"
    }
}

/// An expression in colour.
pub struct Code<'a> {
    source: &'a str,
    calls: &'a [CallValue],
    /// The call that failed, and why.
    failure: Option<(Span, &'a str)>,
}

impl<'a> Code<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, calls: &[], failure: None }
    }

    /// Hovering a call shows what it returned. One that failed is marked.
    pub fn traced(source: &'a str, evaluation: &'a Evaluation) -> Self {
        let cause = evaluation.result.as_ref().err().map(|error| error.detail.as_str());
        Self { source, calls: &evaluation.calls, failure: evaluation.failed_call(source).zip(cause) }
    }
}

impl HtmlSafe for Code<'_> {}

impl Display for Code<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut written, mut call_ends) = (0, Vec::new());
        f.write_str(r#"<code class="code">"#)?;
        for token in highlight(self.source) {
            escaped(&self.source[written..token.span.start]).fmt(f)?;
            if let Some(call) = self.calls.iter().find(|call| call.span.start == token.span.start) {
                let value = if call.value.is_empty() { "(empty)" } else { &call.value };
                write!(f, r#"<span class="call" title="{} → {}">"#, escaped(&call.name), escaped(value))?;
                call_ends.push(call.span.end);
            } else if let Some((span, cause)) =
                self.failure.filter(|(span, _)| span.start == token.span.start)
            {
                write!(f, r#"<span class="call failed" title="Fails: {}">"#, escaped(cause))?;
                call_ends.push(span.end);
            }
            let text = escaped(&self.source[token.span.range()]);
            write!(f, r#"<span class="code-{}">{text}</span>"#, token.class.name())?;
            written = token.span.end;
            while call_ends.pop_if(|end| *end <= written).is_some() {
                f.write_str("</span>")?;
            }
        }
        write!(f, "{}</code>", "</span>".repeat(call_ends.len()))
    }
}

/// Coloured lines, each with its hint.
#[derive(Template)]
#[template(path = "parts/findings.html")]
pub struct Findings<'a, D: Borrow<Diagnostic> = Diagnostic>(pub &'a [D]);

impl<D: Borrow<Diagnostic>> HtmlSafe for Findings<'_, D> {}

impl<D: Borrow<Diagnostic>> Findings<'_, D> {
    fn each(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter().map(Borrow::borrow)
    }
}

/// A unified diff in colour.
#[derive(Template)]
#[template(path = "parts/diff.html")]
pub struct Diff<'a> {
    text: &'a str,
}

impl HtmlSafe for Diff<'_> {}

impl<'a> Diff<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text }
    }

    fn tone(line: &str) -> &'static str {
        match line.bytes().next() {
            Some(b'+') => "ok",
            Some(b'-') => "error",
            Some(b'@') => "muted",
            _ => "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_set_apart() {
        assert_eq!(
            [0, 999, 1000, 123_456, 1_234_567].map(count),
            ["0", "999", "1,000", "123,456", "1,234,567"]
        );
    }

    #[test]
    fn cells_are_told_apart() {
        let cells = ["", "2026-01-02T10:00", "2.1.2026 10:00", "-1.250,00", "1.234.567", "ACME", "-"];
        assert_eq!(cells.map(kind_of), ["blank", "date", "date", "number", "number", "text", "text"]);
    }
}
