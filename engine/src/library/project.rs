//! A config to edit, with the files that it reads: how an import goes on in the editor.

use serde_json::json;

use super::tailoring::set;
use super::{Import, Layout, Options, Tailoring, draft};
use crate::config::TEMPLATES;
use crate::diagnostic::Fallible;
use crate::document::Document;
use crate::ledger::{NumberFormat, SYMBOL_MAP, Target};
use crate::map::Map;
use crate::run::{files, tables};
use crate::source::Input;

pub struct Project {
    /// The id of its one template.
    pub template: String,
    pub config: String,
    /// Each belongs in [`Self::DATA_DIR`], under a name that ends in `extension`.
    pub files: Vec<Input>,
    pub extension: String,
}

/// A target, and the number format that was chosen for those that offer one.
type Tracker = (Target, Option<NumberFormat>);

impl Project {
    pub const DATA_DIR: &str = "exports";

    /// The template of a built-in `layout`, on the files that `import` read by it. Archives are unpacked.
    pub fn of_layout(
        layout: &Layout,
        (import, inputs): (&Import, &[Input]),
        options: &Options,
        target: Tracker,
    ) -> Fallible<Self> {
        let read = || {
            import
                .files
                .iter()
                .filter(|file| file.layout.as_ref().is_some_and(|own| own.template.id == layout.template.id))
        };
        let mut chosen = Vec::new();
        for (_, input) in
            inputs.iter().enumerate().filter(|(index, _)| read().any(|file| file.input == *index))
        {
            for file in files(input, options.spill)? {
                if tables(&file, options.spill)?
                    .iter()
                    .any(|table| read().any(|read| read.label == table.label))
                {
                    chosen.push(file);
                }
            }
        }
        let mut project = Self::new(&layout.template.id, chosen);
        project.config =
            layout.source.config(std::slice::from_ref(layout), project.tailoring(options, target));
        let used = import.ledger.entries().filter_map(|entry| entry.listing().mapped_by.as_ref());
        let symbols = used.filter_map(|key| Some((key.clone(), options.symbols.get(key)?.clone())));
        Ok(project.completed(&symbols.collect()))
    }

    /// A drafted template, for a file that no source knows.
    pub fn drafted(input: &Input, options: &Options, target: Tracker) -> Fallible<Self> {
        let mut project = Self::new(draft::ID, files(input, options.spill)?);
        project.config = draft(input, options, project.tailoring(options, target))?;
        Ok(project.completed(&Map::default()))
    }

    fn new(template: &str, files: Vec<Input>) -> Self {
        let extension = files.first().and_then(|file| file.name.rsplit_once('.')).map(|(_, last)| last);
        let is_plain = |last: &&str| (1..=5).contains(&last.len()) && last.chars().all(char::is_alphanumeric);
        let extension = format!(".{}", extension.filter(is_plain).unwrap_or("csv"));
        Self { template: template.to_owned(), config: String::new(), files, extension }
    }

    fn tailoring<'a>(&'a self, options: &'a Options, (target, number_format): Tracker) -> Tailoring<'a> {
        Tailoring {
            target: Some(target),
            number_format: target.number_format().and(number_format),
            file_pattern: Some(&self.extension),
            ..options.settings.tailoring()
        }
    }

    fn completed(mut self, symbols: &Map) -> Self {
        let (text, path) = (&mut self.config, [TEMPLATES, &self.template, "maps"].map(str::to_owned));
        set(text, &path[..2], "data_dir", json!(Self::DATA_DIR));
        if self.files.len() > 1 {
            set(text, &path[..2], "combined_output", json!(true));
        }
        if !symbols.is_empty() {
            let pairs = symbols.iter().map(|(key, ticker)| (key.clone(), json!(ticker)));
            if Document::parse(text).is_ok_and(|document| document.node(&path).is_none()) {
                set(text, &path[..2], "maps", json!({}));
            }
            set(text, &path, SYMBOL_MAP, serde_json::Value::Object(pairs.collect()));
        }
        self
    }
}
