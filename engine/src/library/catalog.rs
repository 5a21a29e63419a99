//! The sources that files are recognised among.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::{Layout, Source};
use crate::config::{Config, Template, built_in};
use crate::diagnostic::{Code, Diagnostic, Fallible, closest, quoted};
use crate::run::with_maps_read;

/// The built-in sources and the user's own. It is cheap to make and to copy: a source is loaded when it is
/// first needed, and then stays so.
#[derive(Clone)]
pub struct Catalog {
    built_in: Arc<[Arc<Source>]>,
    own: Vec<Layout>,
}

/// The built-in sources alone.
impl Default for Catalog {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Arc<[Arc<Source>]>> =
            LazyLock::new(|| built_in::files().iter().map(|file| Arc::new(Source::built_in(file))).collect());
        Self { built_in: Arc::clone(&BUILT_IN), own: Vec::new() }
    }
}

impl Catalog {
    /// Adds each template of `config` that has `columns` and a `target`. `folder` is the config's, for its maps.
    pub fn with_own(mut self, config: &Config, folder: &Path) -> Fallible<Self> {
        let is_source = |template: &&Arc<Template>| template.target.is_some() && !template.columns.is_empty();
        for template in config.templates.iter().filter(is_source) {
            let source = Arc::new(Source::own(Arc::new(with_maps_read(template, folder)?)));
            self.own.extend(source.layouts());
        }
        Ok(self)
    }

    /// The user's own, then the built-in ones in the order of their ids.
    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> + Clone {
        self.own.iter().map(|layout| &layout.source).chain(&*self.built_in)
    }

    /// This loads every source.
    pub fn layouts(&self) -> Vec<Layout> {
        [self.tried_first(), self.layouts_of(self.built_in.iter())].concat()
    }

    /// The user's own that take no built-in layout's place.
    pub(super) fn tried_first(&self) -> Vec<Layout> {
        self.own.iter().filter(|own| own.template.built_in.is_none()).cloned().collect()
    }

    /// Of the others, those that a file may have which starts with `start`.
    pub(super) fn likely_for(&self, start: &str) -> Vec<Layout> {
        let likely = self.built_in.iter().filter(|source| source.may_fit(start)).flat_map(Source::layouts);
        // They may name other columns than the layouts that they stand on.
        let changed = self.own.iter().filter(|own| own.template.built_in.is_some()).cloned();
        likely.filter(|layout| self.in_place_of(layout).next().is_none()).chain(changed).collect()
    }

    fn in_place_of<'a>(&'a self, layout: &'a Layout) -> impl Iterator<Item = &'a Layout> {
        self.own.iter().filter(|own| own.template.built_in.as_ref() == Some(&layout.template.id))
    }

    fn layouts_of<'a>(&self, built_in: impl Iterator<Item = &'a Arc<Source>>) -> Vec<Layout> {
        built_in.flat_map(Source::layouts).flat_map(|layout| self.in_effect(layout)).collect()
    }

    /// The user's templates that extend a built-in layout, or else that layout.
    fn in_effect(&self, layout: Layout) -> Vec<Layout> {
        let own: Vec<_> = self.in_place_of(&layout).cloned().collect();
        if own.is_empty() { vec![layout] } else { own }
    }

    /// The layout whose template has this id, or the one that takes its place.
    pub fn layout(&self, id: &str) -> Option<Layout> {
        let has_id = |layout: &Layout| layout.template.id.eq_ignore_ascii_case(id);
        let lower = id.to_lowercase();
        // The id of a built-in template starts with its source's.
        let likely = self.built_in.iter().filter(|source| lower.starts_with(&source.id));
        let built_in = || self.in_effect(likely.flat_map(Source::layouts).find(has_id)?).into_iter().next();
        self.own.iter().find(|own| has_id(own)).cloned().or_else(built_in)
    }

    /// Whether a source or a template has this id.
    pub fn has(&self, id: &str) -> bool {
        self.sources().any(|source| source.id.eq_ignore_ascii_case(id)) || self.layout(id).is_some()
    }

    /// All the layouts of the source with this id, or else the one whose template has it. Never none.
    pub fn select(&self, id: &str) -> Fallible<Vec<Layout>> {
        let has_id = |source: &&Arc<Source>| source.id.eq_ignore_ascii_case(id);
        let is_own = self.tried_first().iter().any(|own| has_id(&&own.source));
        let of_source =
            if is_own { Vec::new() } else { self.layouts_of(self.built_in.iter().filter(has_id)) };
        let found = if of_source.is_empty() { Vec::from_iter(self.layout(id)) } else { of_source };
        if found.is_empty() { Err(self.unknown(id).into()) } else { Ok(found) }
    }

    pub(super) fn unknown(&self, id: &str) -> Diagnostic {
        let ids = || self.sources().map(|source| source.id.as_str());
        let alike: Vec<_> = ids().filter(|known| known.starts_with(&id.to_lowercase())).collect();
        let hint = match closest(id, ids()) {
            _ if !alike.is_empty() && !id.is_empty() => format!("did you mean {}?", alike.join(" or ")),
            Some(near) => format!("did you mean {near}?"),
            None => format!("it has {}", ids().collect::<Vec<_>>().join(", ")),
        };
        Diagnostic::error(Code::LibraryUnknownSource, format!("the library has no source {}", quoted(id)))
            .with_hint(hint)
    }
}
