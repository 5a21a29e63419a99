//! The built-in templates, as the listing and fetching tools give them.

use bxp_engine::config::encoding_named;
use bxp_engine::diagnostic::quoted;
use bxp_engine::ledger::Target;
use bxp_engine::library::{self, Layout, Options, Tailoring};
use bxp_engine::source::{Bytes, Content, Input, Spill, Workbook};
use schemars::JsonSchema;
use serde::Serialize;

const NEAREST: usize = 5;

#[derive(Serialize, JsonSchema)]
pub struct BuiltIn {
    id: &'static str,
    /// The broker, bank or exchange.
    source: &'static str,
    description: &'static str,
    file_pattern_in: &'static str,
    /// Whether the sample has all the columns that it needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    fits: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    missing_columns: Vec<String>,
}

impl From<Layout> for BuiltIn {
    fn from(Layout { source, template }: Layout) -> Self {
        Self {
            id: &template.id,
            source: source.title(),
            description: &template.description,
            file_pattern_in: &template.file_pattern_in,
            fits: None,
            missing_columns: Vec::new(),
        }
    }
}

pub fn all() -> Vec<BuiltIn> {
    library::layouts().map(BuiltIn::from).collect()
}

/// The nearest templates, and a draft if none of them fits.
pub fn rank(sample: Vec<u8>, encoding: Option<&str>) -> Result<(Vec<BuiltIn>, Option<String>), String> {
    let named =
        |label| encoding_named(label).ok_or_else(|| format!("there is no encoding {}", quoted(label)));
    let encoding = encoding.map(named).transpose()?;
    let content = Content::from(sample);
    // A draft takes its file_pattern_in from the name.
    let name = match Bytes::Content(content.clone()).is_container().map_err(|error| error.to_string())? {
        false => "sample.csv",
        true if Workbook::is_workbook(&content) => "sample.xlsx",
        true => "sample.zip",
    };
    let (input, options) =
        (Input::in_memory(name, content), Options { encoding, spill: Spill::ToMemory, ..Options::default() });
    let fits = library::rank(&input, &options).map_err(|error| error.to_string())?;
    let is_unknown = !fits.iter().any(library::Fit::is_match);
    let draft = is_unknown.then(|| library::draft(&input, &options, Tailoring::default()).ok()).flatten();
    let rated = |fit: library::Fit| BuiltIn {
        fits: Some(fit.is_match()),
        missing_columns: fit.missing,
        ..fit.layout.into()
    };
    Ok((fits.into_iter().take(NEAREST).map(rated).collect(), draft))
}

/// The template's id, and a config that holds it alone. A source's id stands for its first template.
pub fn config(id: &str, target: Option<Target>) -> Result<(&'static str, String), String> {
    let layouts = library::select(id).unwrap_or_default();
    let named = layouts.iter().find(|layout| layout.template.id.eq_ignore_ascii_case(id));
    let layout = named.or(layouts.first()).ok_or_else(|| format!("template id '{id}' not found"))?;
    Ok((&layout.template.id, layout.source.config(&[*layout], Tailoring { target, ..Tailoring::default() })))
}

/// Marks text as UTF-8, for the templates that would read its file in another encoding.
pub fn decoded(text: String) -> Vec<u8> {
    format!("\u{feff}{}", text.trim_start_matches('\u{feff}')).into_bytes()
}
