//! The engine counts bytes, and the code input counts UTF-16 units.

use bxp_engine::diagnostic::{Diagnostic, Severity, Span};
use serde::Serialize;

use crate::workspace::explained;

/// From, to, and the class that colours it.
pub type Mark = (usize, usize, &'static str);

#[derive(Serialize)]
pub struct Underline {
    from: usize,
    to: usize,
    severity: &'static str,
    message: String,
}

pub struct Offsets {
    /// After each character whose two lengths differ: its end in bytes, and the difference so far.
    steps: Vec<(usize, usize)>,
}

impl Offsets {
    /// With `without_returns`, the input is given the text without the CR of each CRLF.
    pub fn new(text: &str, without_returns: bool) -> Self {
        let (mut steps, mut surplus) = (Vec::new(), 0);
        for (at, character) in text.char_indices() {
            let units = if without_returns && character == '\r' { 0 } else { character.len_utf16() };
            if units != character.len_utf8() {
                surplus += character.len_utf8() - units;
                steps.push((at + character.len_utf8(), surplus));
            }
        }
        Self { steps }
    }

    pub fn units(&self, byte: usize) -> usize {
        let passed = &self.steps[..self.steps.partition_point(|(end, _)| *end <= byte)];
        byte - passed.last().map_or(0, |(_, surplus)| *surplus)
    }

    pub fn mark(&self, span: Span, class: &'static str) -> Mark {
        (self.units(span.start), self.units(span.end), class)
    }

    pub fn underline(&self, span: Span, finding: &Diagnostic) -> Underline {
        let severity = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "info",
        };
        Underline {
            from: self.units(span.start),
            to: self.units(span.end),
            severity,
            message: explained(finding),
        }
    }
}

/// The byte offset of the position that is `units` into `text`.
pub fn byte_at(text: &str, units: usize) -> usize {
    let mut passed = 0;
    let beyond = text.char_indices().find(|(_, character)| {
        passed += character.len_utf16();
        passed > units
    });
    beyond.map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_convert_both_ways() {
        let text = "až€😀b";
        let (bytes, units) = ([0, 1, 3, 6, 10, 11], [0, 1, 2, 3, 5, 6]);
        assert_eq!(bytes.map(|byte| Offsets::new(text, false).units(byte)), units);
        assert_eq!(units.map(|unit| byte_at(text, unit)), bytes);
        assert_eq!(Offsets::new("a\r\nb", true).units(3), 2);
    }
}
