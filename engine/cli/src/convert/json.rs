//! The document that `convert --json` prints.

use bxp_engine::diagnostic::{Code, Lines, Remedy, Severity, exit_code};
use bxp_engine::ledger::Summary;
use bxp_engine::run::Counts;
use serde::Serialize;

use super::Converted;
use crate::console::{Console, harmless_json};

#[derive(Serialize)]
struct Document<'a> {
    exit_code: u8,
    files: Vec<ReadFile<'a>>,
    outputs: Vec<OutputFile>,
    findings: Vec<Finding<'a>>,
    summary: Option<&'a Summary>,
}

#[derive(Serialize)]
struct ReadFile<'a> {
    file: &'a str,
    source: Option<&'a str>,
    layout: Option<&'a str>,
    counts: Counts,
}

#[derive(Serialize)]
struct OutputFile {
    file: String,
    rows: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

#[derive(Serialize)]
struct Finding<'a> {
    severity: Severity,
    code: Code,
    message: &'a str,
    hint: Option<&'a str>,
    remedy: Option<Remedy>,
    file: Option<&'a str>,
    lines: &'a Lines,
}

/// `name` is that of the first output, if it was not saved.
pub fn print(converted: &Converted, name: &str, console: &Console) {
    let files = converted.files.iter().map(|file| ReadFile {
        file: &file.label,
        source: file.layout.as_ref().map(|layout| &*layout.source.id),
        layout: file.layout.as_ref().map(|layout| &*layout.template.id),
        counts: file.counts,
    });
    let saved = (converted.saved.iter()).map(|output| OutputFile {
        file: output.path.display().to_string(),
        rows: output.rows,
        text: None,
    });
    let unsaved = converted.unsaved.iter().map(|output| OutputFile {
        file: output.name(name),
        rows: output.rows,
        text: Some(String::from_utf8_lossy(&output.bytes()).into_owned()),
    });
    let findings = converted.findings.iter().map(|found| Finding {
        severity: found.severity,
        code: found.code,
        message: &found.message,
        hint: found.hint.as_deref(),
        remedy: found.remedy,
        file: found.file.as_deref(),
        lines: &found.lines,
    });
    let document = Document {
        exit_code: exit_code(&converted.findings),
        files: files.collect(),
        outputs: saved.chain(unsaved).collect(),
        findings: findings.collect(),
        summary: converted.summary.as_ref(),
    };
    let json = serde_json::to_string_pretty(&document).expect("it holds only numbers and strings") + "\n";
    console.write(harmless_json(&json).as_bytes());
}
