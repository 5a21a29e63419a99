//! A broker, bank or exchange, and the kinds of file that it exports.

use std::sync::{Arc, OnceLock};

use super::signature::Signature;
use super::tailoring::{Tailoring, edit};
use crate::config::built_in::File;
use crate::config::{self, Config, Loaded, TEMPLATES, Template};
use crate::document::{Edit, Node};

pub struct Source {
    /// The name of its file, or the id of the user's template.
    pub id: String,
    /// `None` for one of the user's own.
    file: Option<&'static File>,
    loaded: OnceLock<Loaded>,
    signatures: OnceLock<Vec<Signature>>,
}

/// One kind of file that a source exports.
#[derive(Clone)]
pub struct Layout {
    pub source: Arc<Source>,
    pub template: Arc<Template>,
}

impl Source {
    pub(super) fn built_in(file: &'static File) -> Self {
        Self { id: file.id.clone(), file: Some(file), loaded: OnceLock::new(), signatures: OnceLock::new() }
    }

    pub(super) fn own(template: Arc<Template>) -> Self {
        let id = template.id.clone();
        let loaded = Loaded { config: Config { templates: vec![template] }, ..Loaded::default() };
        Self { id, file: None, loaded: loaded.into(), signatures: OnceLock::new() }
    }

    /// Whether it is a template of the user's config.
    pub fn is_own(&self) -> bool {
        self.file.is_none()
    }

    /// The commented config of a built-in source.
    pub fn text(&self) -> &'static str {
        self.file.map_or("", |file| &file.text)
    }

    /// The first call parses its expressions and compiles its patterns, which is slow for all sources together.
    pub fn loaded(&self) -> &Loaded {
        self.loaded.get_or_init(|| config::load(self.text()))
    }

    pub fn layouts(self: &Arc<Self>) -> impl Iterator<Item = Layout> {
        let layout =
            |template: &Arc<Template>| Layout { source: Arc::clone(self), template: Arc::clone(template) };
        self.loaded().config.templates.iter().map(layout)
    }

    /// The name that people know it by, which is also the account's unless they give another. A format that any
    /// bank may write goes by the name with which its file's comment starts.
    pub fn title(&self) -> &str {
        if let Some((format, _)) = self.text().lines().next().and_then(|line| line.split_once(": any bank")) {
            return format.trim_start_matches("// ");
        }
        let written = self.nodes().first().and_then(|template| template.text_of("account"));
        let account = written.or_else(|| Some(&self.loaded().config.templates.first()?.account));
        account.filter(|account| !account.is_empty()).unwrap_or(&self.id)
    }

    fn nodes(&self) -> &'static [Node] {
        self.file.and_then(File::root).map_or(&[], |root| root.entries_of(TEMPLATES))
    }

    /// Without loading it: whether a file that starts with `start` may have one of its layouts.
    pub(super) fn may_fit(&self, start: &str) -> bool {
        // A template that only inherits its columns, as one for another encoding does, would fit any file.
        let has_own_columns = |template: &&Node| {
            let parent = template.text_of("extends");
            template.get("columns").is_some()
                || !self.nodes().iter().any(|other| Some(other.name()) == parent)
        };
        let signatures = self
            .signatures
            .get_or_init(|| self.nodes().iter().filter(has_own_columns).map(Signature::of).collect());
        signatures.iter().any(|signature| signature.is_in(start))
    }

    /// A built-in source's config with only the templates of `layouts`, ready to be saved beside the files and edited.
    pub fn config(&self, layouts: &[Layout], tailoring: Tailoring) -> String {
        let mut text = self.text().to_owned();
        for id in self.nodes().iter().map(Node::name) {
            let path = vec![TEMPLATES.to_owned(), id.to_owned()];
            if layouts.iter().any(|layout| layout.template.id == id) {
                tailoring.apply(&mut text, &path);
            } else {
                edit(&mut text, |_| Edit::Delete { path });
            }
        }
        text
    }
}
