//! The built-in templates, as the listing and fetching tools give them.

use bxp_engine::config::{Encoding, encoding_named};
use bxp_engine::diagnostic::{Remedy, quoted};
use bxp_engine::ledger::Target;
use bxp_engine::library::{self, Catalog, Layout, Options, Privacy, Profile, Settings, Tailoring};
use bxp_engine::source::{Bytes, Content, Input, Spill, Workbook};
use schemars::JsonSchema;
use serde::Serialize;

const NEAREST: usize = 5;

#[derive(Serialize, JsonSchema)]
pub struct BuiltIn {
    id: String,
    /// The broker, bank or exchange.
    source: String,
    description: String,
    file_pattern_in: String,
    /// Whether the sample has all the columns that it needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    fits: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    missing_columns: Vec<String>,
}

impl From<Layout> for BuiltIn {
    fn from(Layout { source, template }: Layout) -> Self {
        Self {
            id: template.id.clone(),
            source: source.title().to_owned(),
            description: template.description.clone(),
            file_pattern_in: template.file_pattern_in.clone(),
            fits: None,
            missing_columns: Vec::new(),
        }
    }
}

pub fn all() -> Vec<BuiltIn> {
    Catalog::default().layouts().into_iter().map(BuiltIn::from).collect()
}

pub fn encoding_of(label: &str) -> Result<&'static Encoding, String> {
    encoding_named(label).ok_or_else(|| format!("there is no encoding {}", quoted(label)))
}

/// A remedy as an argument of the tool. The others are keys of the config, as a finding has them already.
pub fn as_argument(remedy: Remedy) -> Option<&'static str> {
    match remedy {
        Remedy::GiveCurrency => {
            Some("pass account_currency, such as \"EUR\"; it is a key of the template too")
        }
        Remedy::GiveEncoding => {
            Some("pass csv_input_encoding, such as \"windows-1252\"; it is a key of the template too")
        }
        Remedy::GiveDateOrder => {
            Some("pass date_order, as \"DMY\", \"MDY\" or \"YMD\"; it is a key of the template too")
        }
        Remedy::GiveAccount => Some("pass account; it is a key of the template too"),
        _ => None,
    }
}

/// What the library makes of a sample.
#[derive(Default)]
pub struct Ranking {
    /// The nearest first.
    pub templates: Vec<BuiltIn>,
    /// If none of them fits.
    pub draft: Option<String>,
    pub profile: Option<Profile>,
}

pub fn rank(sample: Vec<u8>, encoding: Option<&str>) -> Result<Ranking, String> {
    let encoding = encoding.map(encoding_of).transpose()?;
    let content = Content::from(sample);
    // A draft takes its file_pattern_in from the name.
    let name = match Bytes::Content(content.clone()).is_container().map_err(|error| error.to_string())? {
        false => "sample.csv",
        true if Workbook::is_workbook(&content) => "sample.xlsx",
        true => "sample.zip",
    };
    let (input, options) = (
        Input::in_memory(name, content),
        Options { spill: Spill::ToMemory, ..Settings { encoding, ..Settings::default() }.into() },
    );
    let fits = library::rank(&input, &options).map_err(|mut error| {
        error.word_remedy(as_argument);
        error.to_string()
    })?;
    let is_unknown = !fits.iter().any(library::Fit::is_match);
    let draft = is_unknown.then(|| library::draft(&input, &options, Tailoring::default()).ok()).flatten();
    let rated = |fit: library::Fit| BuiltIn {
        fits: Some(fit.is_match()),
        missing_columns: fit.missing,
        ..fit.layout.into()
    };
    let profile = Profile::of(&input, &options, Privacy::AsItIs).ok();
    Ok(Ranking { templates: fits.into_iter().take(NEAREST).map(rated).collect(), draft, profile })
}

/// The template's id, and a config that holds it alone. A source's id stands for its first template.
pub fn config(id: &str, target: Option<Target>) -> Result<(String, String), String> {
    let layouts = Catalog::default().select(id).unwrap_or_default();
    let named = layouts.iter().find(|layout| layout.template.id.eq_ignore_ascii_case(id));
    let layout = named.or(layouts.first()).ok_or_else(|| format!("template id '{id}' not found"))?;
    Ok((
        layout.template.id.clone(),
        layout.source.config(std::slice::from_ref(layout), Tailoring { target, ..Tailoring::default() }),
    ))
}

/// Marks text as UTF-8, for the templates that would read its file in another encoding.
pub fn decoded(text: String) -> Vec<u8> {
    format!("\u{feff}{}", text.trim_start_matches('\u{feff}')).into_bytes()
}
