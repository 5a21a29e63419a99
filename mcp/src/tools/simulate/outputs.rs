//! The files that the run wrote.

use base64::prelude::{BASE64_STANDARD, Engine};
use bxp_engine::config::Template;
use bxp_engine::run::Output;
use bxp_engine::source::Content;
use schemars::JsonSchema;
use serde::Serialize;

const SHOWN_BYTES: usize = 16 << 20;

#[derive(Default, Serialize, JsonSchema)]
pub struct ShownOutput {
    file: String,
    records: u64,
    /// The text, also of a JSON output.
    #[serde(skip_serializing_if = "Option::is_none")]
    csv: Option<String>,
    /// `limit` cut it short.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
    /// The exact bytes, if they are not the text in UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    base64: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl ShownOutput {
    /// `limit` counts the lines after the first.
    pub fn of(output: &Output, template: &Template, limit: Option<usize>) -> Self {
        let named = Self { file: name(output), records: output.rows, ..Self::default() };
        let whole = bytes(output);
        let lines = whole.split_inclusive(|byte| *byte == b'\n');
        let shown =
            &whole[..lines.take(limit.unwrap_or(usize::MAX).saturating_add(1)).map(<[u8]>::len).sum()];
        if shown.len() > SHOWN_BYTES {
            let error = format!("it has more than {} MiB; pass 'limit' to see its start", SHOWN_BYTES >> 20);
            return Self { error: Some(error), ..named };
        }
        let text = decode(shown, template);
        Self {
            truncated: shown.len() < whole.len(),
            base64: (text.as_bytes() != shown).then(|| BASE64_STANDARD.encode(shown)),
            csv: Some(text),
            ..named
        }
    }
}

pub fn name(output: &Output) -> String {
    output.path.display().to_string()
}

pub fn bytes(output: &Output) -> &[u8] {
    match &output.content {
        Some(Content::Memory(bytes)) => bytes,
        _ => &[],
    }
}

pub fn decode(bytes: &[u8], template: &Template) -> String {
    template.output.encoding.decode_without_bom_handling(bytes).0.into_owned()
}
