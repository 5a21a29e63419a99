use std::sync::Arc;

use indexmap::IndexMap;

use super::conform::Conformer;
use super::extends::Resolved;
use super::findings::Findings;
use super::read::{self, Parsed, Reader};
use super::{Config, MapSource, Names, TEMPLATES, Template, check, schema};
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Document, Node};

#[derive(Clone, Debug, Default)]
pub struct Loaded {
    /// `None` after a syntax error.
    pub document: Option<Document>,
    /// The templates that have no error. An error outside the templates leaves none.
    pub config: Config,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

impl Loaded {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The ids of all templates, with or without errors.
    pub fn template_ids(&self) -> impl Iterator<Item = &str> {
        self.document.iter().flat_map(|document| document.root().entries_of(TEMPLATES)).map(Node::name)
    }

    /// What a run of one template, or of all, reports: every error, and the other findings on what runs.
    pub fn for_run(&self, selected: Option<&str>) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(move |finding| {
            let runs = selected.zip(template_of(finding)).is_none_or(|(selected, owner)| selected == owner);
            finding.is_error() || (runs && !is_validator_only(finding))
        })
    }
}

/// The id of the template that a finding is about.
pub fn template_of(diagnostic: &Diagnostic) -> Option<&str> {
    match &diagnostic.path[..] {
        [first, id, ..] if first == TEMPLATES => Some(id),
        _ => None,
    }
}

/// Whether it is advice for someone who edits the config, which a run neither shows nor counts.
pub fn is_validator_only(diagnostic: &Diagnostic) -> bool {
    diagnostic.code == crate::diagnostic::Code::ConfigPatternCollision
}

/// Makes every check that needs no file system.
pub fn load(text: &str) -> Loaded {
    match Document::parse(text) {
        Ok(document) => {
            let (config, diagnostics) = read_config(&document);
            Loaded { document: Some(document), config, diagnostics }
        }
        Err(error) => Loaded { diagnostics: vec![*error], ..Loaded::default() },
    }
}

fn read_config(document: &Document) -> (Config, Vec<Diagnostic>) {
    let root = document.root();
    let mut outside = Findings::default();
    Conformer::run(document, Vec::new(), &schema::ROOT, &mut outside);
    let nodes = root.entries_of(TEMPLATES);
    if nodes.is_empty() && root.get(super::ACCOUNTS).is_none() {
        let error = Diagnostic::error(Code::ConfigNoTemplates, "no conversion_templates defined");
        outside.push(error.with_hint("write { conversion_templates: { my_template: { … } } }"));
    }
    let mut diagnostics = document.duplicate_keys();
    diagnostics.extend(outside.placed(document));

    let resolved: Vec<_> = nodes.iter().map(|node| Resolved::of(root, node)).collect();
    let (shared_maps, mut parsed) = (read::maps(root).collect(), Parsed::default());
    let mut templates = Vec::new();
    for node in &resolved {
        let (template, findings) = read_template(document, node, &shared_maps, &mut parsed, None);
        diagnostics.extend(findings.placed(document));
        templates.push(template);
    }
    diagnostics.extend(check::collisions(&templates).placed(document));
    diagnostics.sort_by_key(|finding| finding.position.map(|position| position.span.start));

    let failed: foldhash::HashSet<_> =
        diagnostics.iter().filter(|found| found.is_error()).map(template_of).collect();
    templates.retain(|template| !failed.contains(&None) && !failed.contains(&Some(template.id.as_str())));
    (Config { templates: templates.into_iter().map(Arc::new).collect() }, diagnostics)
}

pub(super) fn read_template<'a>(
    document: &'a Document,
    resolved: &'a Resolved<'a>,
    shared_maps: &IndexMap<String, MapSource>,
    parsed: &mut Parsed<'a>,
    candidate: Option<(&'a [String], &'a str)>,
) -> (Template, Findings) {
    let (root, node, mut findings) = (document.root(), &*resolved.whole, Findings::default());
    if candidate.is_none() {
        let trail = root.get(TEMPLATES).into_iter().chain([resolved.own]).map(|node| (0, node)).collect();
        Conformer::run(document, trail, &schema::TEMPLATE, &mut findings);
    }
    if let Some(error) = &resolved.error {
        // Without its base, most of a template would look wrong.
        findings.push(error.clone());
        return (Template { id: node.name().to_owned(), ..Template::default() }, findings);
    }
    let mut reader = Reader { parsed, findings: &mut findings, candidate, broken: Vec::new() };
    let mut template = reader.template(node, shared_maps);
    template.extends = resolved.own.text_of("extends").map(str::to_owned);
    template.built_in = resolved.built_in.map(str::to_owned);
    let broken = reader.broken;
    check::template(&template, &Names::of(root, node), &broken, &mut findings);
    if template.extends.is_some() {
        // Advice on what it inherits is for whoever wrote that.
        findings.retain(|finding| finding.is_error() || !resolved.inherits(&finding.path));
        check::inherited_keys(&template, node, &mut findings);
    }
    (template, findings)
}
