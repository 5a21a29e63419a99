//! The files that a call brings along.

use std::collections::HashSet;
use std::sync::Arc;

use bxp_engine::config::Template;
use bxp_engine::source::Content;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::arguments::{self, BadCall};

#[derive(Deserialize, JsonSchema)]
pub struct GivenFile {
    name: String,
    /// The content, if it is text.
    text: Option<String>,
    /// Or its bytes in base64: a workbook, an archive, or text in another encoding.
    base64: Option<String>,
}

impl GivenFile {
    pub fn text(name: String, text: String) -> Self {
        Self { name, text: Some(text), base64: None }
    }
}

/// All files lie in one folder, so only the last segment of a name counts.
pub fn contents(
    files: Vec<GivenFile>,
    template: Option<&Arc<Template>>,
) -> Result<Vec<(String, Content)>, BadCall> {
    let mut seen = HashSet::new();
    let read = |GivenFile { name, text, base64 }| {
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        if name.is_empty() || !seen.insert(name.clone()) {
            return Err(BadCall(format!("each file needs a name of its own, and '{name}' is none")));
        }
        let bytes = match (text, base64) {
            (Some(text), None) => match template {
                Some(template) => as_the_template_reads(text, template),
                None => text.into_bytes(),
            },
            (None, Some(base64)) => arguments::base64(&name, &base64)?,
            _ => return Err(BadCall(format!("the file '{name}' needs either 'text' or 'base64'"))),
        };
        Ok((name, bytes.into()))
    };
    files.into_iter().map(read).collect()
}

/// Text has been decoded already, whatever encoding its file had. A byte-order mark says so.
fn as_the_template_reads(text: String, template: &Template) -> Vec<u8> {
    let encoding = template.input.encoding;
    let reads_alike = encoding.decode_with_bom_removal(text.as_bytes()).0 == text;
    if reads_alike || text.starts_with('\u{feff}') { text } else { format!("\u{feff}{text}") }.into_bytes()
}
