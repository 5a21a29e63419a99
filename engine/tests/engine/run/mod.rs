//! Whole conversions, in memory.

mod additions;
mod chunks;
mod groups;
mod misread;
mod missing_columns;
mod properties;
mod replay;
mod timed_groups;
mod typed_columns;

use std::io::Read;
use std::path::Path;

use bxp_engine::config;
use bxp_engine::run::{FileReport, Run, Storage};

pub struct Converted {
    pub output: Option<String>,
    pub file: FileReport,
}

impl Converted {
    /// The rows below the header.
    pub fn rows(&self) -> Vec<&str> {
        let output =
            self.output.as_ref().unwrap_or_else(|| panic!("no output: {:#?}", self.file.diagnostics));
        output.lines().skip(1).collect()
    }

    /// Each finding's code and first lines.
    pub fn findings(&self) -> Vec<(&str, &[u64])> {
        self.file
            .diagnostics
            .iter()
            .map(|finding| (finding.code.as_str(), &finding.lines.first[..]))
            .collect()
    }
}

/// `keys` are the template's, without its file patterns.
pub fn convert(keys: &str, input: impl AsRef<[u8]>) -> Converted {
    convert_with(keys, &[("a.in", input.as_ref())], |_| ())
}

pub fn convert_with(keys: &str, files: &[(&str, &[u8])], adjust: impl FnOnce(&mut Run<'_>)) -> Converted {
    let loaded = config::load(&format!(
        "{{ conversion_templates: {{ t: {{ file_pattern_in: '.in', file_pattern_out: '.out', {keys} }} }} }}"
    ));
    assert!(!loaded.has_errors(), "{:#?}", loaded.diagnostics);
    let files = files.iter().map(|(name, bytes)| ((*name).to_owned(), bytes.to_vec().into())).collect();
    let mut run = Run::new(&loaded.config, Path::new(""), Storage::Memory(files));
    adjust(&mut run);
    let mut template = run.execute().templates.remove(0);
    let file = template
        .files
        .pop()
        .unwrap_or(FileReport { diagnostics: template.diagnostics, ..FileReport::default() });
    let output = file.outputs.first().map(|output| {
        let mut text = String::new();
        output.content.as_ref().unwrap().cursor(0).read_to_string(&mut text).unwrap();
        text
    });
    Converted { output, file }
}
