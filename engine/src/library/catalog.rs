//! The files of `engine/library`, each a config for one source.

use std::sync::{Arc, LazyLock};

use crate::config::{self, Loaded, TEMPLATES, Template};
use crate::date::Order;
use crate::diagnostic::{Code, Diagnostic, Fallible, Span, closest, quoted};
use crate::document::{Document, Edit, Splices};
use crate::ledger::Target;

/// A broker, bank or exchange.
pub struct Source {
    /// The name of its file.
    pub id: String,
    /// The commented config.
    pub text: String,
    loaded: std::sync::OnceLock<Loaded>,
}

/// One kind of file that a source exports.
#[derive(Clone, Copy)]
pub struct Layout {
    pub source: &'static Source,
    pub template: &'static Arc<Template>,
}

impl Layout {
    /// Its template, with `order` given to each `PARSE_DATE` that has none. `None` if they all have one.
    pub(super) fn with_date_order(self, order: Order) -> Option<Arc<Template>> {
        let document = self.source.loaded().document.as_ref()?;
        let (mut splices, ending) = (Splices::new(document), format!(", '{}')", order.name()));
        for formula in self.template.formulas() {
            for (call, Span { end, .. }) in formula.expression.calls() {
                if call.builtin.name == "PARSE_DATE" && call.args.len() == 1 {
                    splices.replace_token(document.node(&formula.path)?, Span::new(end - 1, end), &ending);
                }
            }
        }
        config::load(&splices.finish(Vec::new()).ok()?.text).config.template(&self.template.id).cloned()
    }
}

/// In the order of their ids.
pub fn sources() -> &'static [Source] {
    static SOURCES: LazyLock<Vec<Source>> = LazyLock::new(|| {
        let source = |file: &config::built_in::File| Source {
            id: file.id.clone(),
            text: file.text.clone(),
            loaded: Default::default(),
        };
        config::built_in::files().iter().map(source).collect()
    });
    &SOURCES
}

pub fn layouts() -> impl Iterator<Item = Layout> {
    sources().iter().flat_map(Source::layouts)
}

/// All the layouts of the source with this id, or else the one whose template has it. Never none.
pub fn select(id: &str) -> Fallible<Vec<Layout>> {
    let found: Vec<_> = match sources().iter().find(|source| source.id.eq_ignore_ascii_case(id)) {
        Some(source) => source.layouts().collect(),
        None => layouts().filter(|layout| layout.template.id.eq_ignore_ascii_case(id)).collect(),
    };
    if !found.is_empty() {
        return Ok(found);
    }
    let ids = || sources().iter().map(|source| source.id.as_str());
    let alike: Vec<_> = ids().filter(|known| known.starts_with(&id.to_lowercase())).collect();
    let hint = match closest(id, ids()) {
        _ if !alike.is_empty() && !id.is_empty() => format!("did you mean {}?", alike.join(" or ")),
        Some(near) => format!("did you mean {near}?"),
        None => format!("it has {}", ids().collect::<Vec<_>>().join(", ")),
    };
    let error =
        Diagnostic::error(Code::LibraryUnknownSource, format!("the library has no source {}", quoted(id)));
    Err(error.with_hint(hint).into())
}

/// What to change in a source's config for one user. What is `None` stays as the library has it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tailoring<'a> {
    pub target: Option<Target>,
    pub account: Option<&'a str>,
    pub account_currency: Option<&'a str>,
    pub encoding: Option<&'a str>,
    pub file_pattern: Option<&'a str>,
}

impl Source {
    pub fn loaded(&self) -> &Loaded {
        self.loaded.get_or_init(|| config::load(&self.text))
    }

    pub fn layouts(&'static self) -> impl Iterator<Item = Layout> {
        self.loaded().config.templates.iter().map(move |template| Layout { source: self, template })
    }

    /// The name that people know it by, which is also the account's unless they give another.
    pub fn title(&self) -> &str {
        self.loaded().config.templates.first().map_or(&self.id, |template| &template.account)
    }

    /// Its config with only the templates of `layouts`, ready to be saved beside the files and edited.
    pub fn config(&self, layouts: &[Layout], tailoring: Tailoring) -> String {
        let mut text = self.text.clone();
        for template in &self.loaded().config.templates {
            let path = vec![TEMPLATES.to_owned(), template.id.clone()];
            if layouts.iter().any(|layout| layout.template.id == template.id) {
                tailoring.apply(&mut text, &path);
            } else {
                edit(&mut text, |_| Edit::Delete { path });
            }
        }
        text
    }
}

impl Tailoring<'_> {
    /// `template` is the path of one in the config `text`.
    pub(super) fn apply(self, text: &mut String, template: &[String]) {
        let settings = [
            ("target", self.target.map(Target::name)),
            ("account", self.account),
            ("account_currency", self.account_currency),
            ("csv_input_encoding", self.encoding),
            ("file_pattern_in", self.file_pattern),
            // Beside the inputs, the outputs for one tracker would be read as inputs for the next.
            ("output_dir", Some("converted")),
        ];
        for (key, value) in settings.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            set(text, template, key, value.into());
        }
    }
}

/// Gives `key` of the object at `parent` this value, whether or not it is there yet.
pub(super) fn set(text: &mut String, parent: &[String], key: &str, value: serde_json::Value) {
    let path = [parent, &[key.to_owned()]].concat();
    edit(text, |document| match document.node(&path) {
        Some(_) => Edit::Set { path, value },
        None => Edit::Insert {
            path: parent.to_vec(),
            key: Some(key.to_owned()),
            slot: config::usual_slot(document, parent, key),
            value,
        },
    });
}

/// An edit is refused when it would change nothing.
fn edit(text: &mut String, edit: impl FnOnce(&Document) -> Edit) {
    if let Some(edited) =
        Document::parse(text).ok().and_then(|document| document.apply(&edit(&document)).ok())
    {
        *text = edited.text;
    }
}
