//! The templates in a book's config: the person's own sources, and their changes to built-in ones.
//! Like the other edits, these go from text to text.

use serde_json::{Value, json};

use super::edits::{apply, set};
use crate::config::TEMPLATES;
use crate::diagnostic::{Code, Diagnostic, Fallible, quoted};
use crate::document::{Document, Edit, Node, Slot};
use crate::library::{Catalog, Layout};

/// The folder for copies of files that the editor works on, and that are not among the book's exports.
pub const SAMPLES: &str = "samples";
/// Where a run of the config writes.
const OUTPUT_DIR: &str = "converted";

fn has_template(text: &str, id: &str) -> Fallible<bool> {
    Ok(Document::parse(text)?.node(&[TEMPLATES, id]).is_some())
}

/// Gives a built-in layout a template of its id that changes nothing yet.
pub fn extend_source(text: &str, layout: &Layout) -> Fallible<String> {
    let id = &layout.template.id;
    if layout.source.is_own() {
        return Ok(text.to_owned());
    }
    match Document::parse(text)?.node(&[TEMPLATES, id]) {
        None => set(text, &[TEMPLATES, id], Some(json!({ "extends": id, "output_dir": OUTPUT_DIR }))),
        Some(own) if own.text_of("extends") == Some(id) => Ok(text.to_owned()),
        Some(_) => Err(taken(id)),
    }
}

fn taken(id: &str) -> Box<Diagnostic> {
    let message = format!("the book's config has another template called {}", quoted(id));
    Diagnostic::error(Code::ConfigConflict, message).with_hint("rename one of them").into()
}

/// Adds the first template of `config`, with its comments, under this id.
pub fn add_source(text: &str, id: &str, config: &str) -> Fallible<String> {
    if has_template(text, id)? {
        return Err(taken(id));
    }
    let (config, mut text) = (Document::parse(config)?, set(text, &[TEMPLATES, id], Some(json!({})))?);
    let place = Document::parse(&text)?.node(&[TEMPLATES, id]).map(|node| node.span);
    if let Some((place, template)) = place.zip(config.root().entries_of(TEMPLATES).first()) {
        text.replace_range(place.range(), config.text_at(template));
    }
    let text = set(&text, &[TEMPLATES, id, "data_dir"], None)?;
    set(&text, &[TEMPLATES, id, "output_dir"], Some(OUTPUT_DIR.into()))
}

/// An id made from `name` that no source has.
pub fn unused_source_id(name: &str, catalog: &Catalog, text: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = Vec::from_iter(words).join("_").to_lowercase().chars().take(40).collect();
    let slug = if slug.is_empty() { "my_source" } else { &slug };
    (1..)
        .map(|count| if count == 1 { slug.to_owned() } else { format!("{slug}_{count}") })
        .find(|id| !catalog.has(id) && !has_template(text, id).unwrap_or(false))
        .unwrap_or_default()
}

/// Puts a rule before those of the layout. A template that only another version of the config has is left alone.
pub fn add_rule(text: &str, layout: &Layout, rule: &Value) -> Fallible<String> {
    let (text, id) = (extend_source(text, layout)?, &layout.template.id);
    let (document, path) = (Document::parse(&text)?, [TEMPLATES, id, "row_rules"]);
    match document.node(&path).filter(|rules| rules.is_array()) {
        Some(_) => {
            let path = path.map(str::to_owned).into();
            apply(&document, &Edit::Insert { path, key: None, slot: Slot::Index(0), value: rule.clone() })
        }
        None if has_template(&text, id)? => set(&text, &path, Some(json!([rule]))),
        None => Ok(text),
    }
}

/// Takes out the template's own rule with this condition.
pub fn remove_rule(text: &str, id: &str, when: &str) -> Fallible<String> {
    let document = Document::parse(text)?;
    let rules = document.node(&[TEMPLATES, id, "row_rules"]).map_or(&[][..], Node::elements);
    match rules.iter().position(|rule| rule.text_of("when") == Some(when)) {
        Some(_) if rules.len() == 1 => set(text, &[TEMPLATES, id, "row_rules"], None),
        Some(place) => set(text, &[TEMPLATES, id, "row_rules", &place.to_string()], None),
        None => Ok(text.to_owned()),
    }
}

/// Has the editor's runs read this folder of the book, unless the person has chosen another.
pub fn point_source_at(text: &str, id: &str, folder: &str) -> Fallible<String> {
    let document = Document::parse(text)?;
    let is_ours = document.node(&[TEMPLATES, id]).is_some_and(|template| {
        let is_provisional = |now: &str| now.split('/').next() == Some(SAMPLES);
        template.text_of("output_dir") == Some(OUTPUT_DIR)
            && template.text_of("data_dir").is_none_or(is_provisional)
    });
    if is_ours { set(text, &[TEMPLATES, id, "data_dir"], Some(folder.into())) } else { Ok(text.to_owned()) }
}

/// The id that an account knows the layout's source by. A change to a built-in source leaves it the same.
pub(super) fn source_id(layout: &Layout) -> String {
    let changed = layout.template.built_in.as_ref().filter(|id| **id == layout.template.id);
    let built_in = changed.and_then(|id| Catalog::default().layout(id));
    built_in.as_ref().unwrap_or(layout).source.id.clone()
}
