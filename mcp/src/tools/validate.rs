//! `bxp_validate`: a verdict, the findings as a list, and the config with each finding beside its key.

use std::collections::BTreeMap;

use bxp_engine::config;
use bxp_engine::diagnostic::{Diagnostic, Severity};
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Call, Tool};
use crate::arguments::BadCall;

#[derive(Deserialize, JsonSchema)]
pub struct Validate {
    /// The whole JSON5 text of a config file.
    config: String,
    /// false leaves out the annotated config, which is long. Default true.
    echo: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct Validation {
    /// No finding is an error.
    valid: bool,
    /// In the order of the text.
    findings: Vec<Finding>,
    #[serde(flatten)]
    annotated: JsonObject,
}

#[derive(Serialize, JsonSchema)]
struct Finding {
    #[schemars(with = "String", extend("enum" = ["error", "warning", "note"]))]
    severity: Severity,
    code: String,
    /// Keys and array indexes from the root of the config.
    path: Vec<String>,
    #[serde(flatten)]
    marker: Marker,
}

#[derive(Serialize, JsonSchema)]
struct Marker {
    message: String,
    /// Where the token at fault starts, in bytes of its expression from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    off: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    len: Option<usize>,
    /// In the config's text, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    col: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggest: Option<String>,
}

impl From<&Diagnostic> for Finding {
    fn from(found: &Diagnostic) -> Self {
        let marker = Marker {
            message: found.message.clone(),
            off: found.token.map(|token| token.start),
            len: found.token.map(|token| token.len()),
            line: found.position.map(|position| position.line),
            col: found.position.map(|position| position.column),
            suggest: found.hint.clone(),
        };
        Self { severity: found.severity, code: found.code.to_string(), path: found.path.clone(), marker }
    }
}

impl Tool for Validate {
    const NAME: &'static str = "bxp_validate";
    const TITLE: &'static str = "Check a whole config";
    const DESCRIPTION: &'static str = "Check a whole config without data: syntax, keys, types, expressions and \
        conflicts between templates. Answers `valid` and `findings`, each with its line and a suggestion. Unless \
        `echo` is false, the config follows, with a $err_N, $warn_N or $info_N key before each key at fault.";
    type Answer = Validation;

    fn run(self, _: &Call) -> Result<Validation, BadCall> {
        let loaded = config::load(&self.config);
        let findings: Vec<_> = loaded.diagnostics.iter().map(Finding::from).collect();
        let mut annotated = JsonObject::new();
        if self.echo != Some(false) {
            if let Some(Value::Object(root)) = loaded.document.as_ref().map(|document| document.to_json()) {
                annotated = root;
            }
            // A stray key of the config must not pass for the verdict.
            annotated.retain(|key, _| !matches!(key.as_str(), "valid" | "findings"));
            let marks = findings.iter().zip(1..).map(|(finding, number)| Mark {
                finding,
                number,
                rest: &finding.path,
            });
            annotate(&mut annotated, marks.collect());
        }
        Ok(Validation { valid: !loaded.has_errors(), findings, annotated })
    }
}

/// A finding on its way down to its place.
#[derive(Clone, Copy)]
struct Mark<'a> {
    finding: &'a Finding,
    number: usize,
    /// Its path from the object at hand.
    rest: &'a [String],
}

impl Mark<'_> {
    fn entry(&self) -> (String, Value) {
        let kind = match self.finding.severity {
            Severity::Error => "err",
            Severity::Warning => "warn",
            Severity::Note => "info",
        };
        (format!("${kind}_{}", self.number), json!(self.finding.marker))
    }
}

/// A mark goes before its key, or last if the object has no such key.
fn annotate(object: &mut JsonObject, marks: Vec<Mark<'_>>) {
    let mut by_key = group(marks);
    for (key, mut value) in std::mem::take(object) {
        let below = by_key.remove(key.as_str()).unwrap_or_default();
        let (own, deeper): (Vec<_>, Vec<_>) = below.into_iter().partition(|mark| mark.rest.is_empty());
        object.extend(own.iter().chain(&descend(&mut value, deeper)).map(Mark::entry));
        object.insert(key, value);
    }
    let mut unplaced: Vec<_> = by_key.into_values().flatten().collect();
    unplaced.sort_by_key(|mark| mark.number);
    object.extend(unplaced.iter().map(Mark::entry));
}

/// Gives back the marks that found no object to sit in.
fn descend<'a>(value: &mut Value, marks: Vec<Mark<'a>>) -> Vec<Mark<'a>> {
    match value {
        Value::Object(object) if !marks.is_empty() => {
            annotate(object, marks);
            Vec::new()
        }
        Value::Array(elements) => (group(marks).into_iter())
            .flat_map(|(index, marks)| {
                match index.parse().ok().and_then(|index: usize| elements.get_mut(index)) {
                    Some(element) => descend(element, marks),
                    None => marks,
                }
            })
            .collect(),
        _ => marks,
    }
}

/// By the next segment of their paths, which is taken off. A mark that has arrived goes under a NUL.
fn group(marks: Vec<Mark<'_>>) -> BTreeMap<&str, Vec<Mark<'_>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for mark in marks {
        let (segment, rest) = mark.rest.split_first().map_or(("\0", mark.rest), |(next, rest)| (next, rest));
        groups.entry(segment).or_default().push(Mark { rest, ..mark });
    }
    groups
}
