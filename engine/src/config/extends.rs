//! `extends`: lays a template's own keys over those of the template that it names.

use std::borrow::Cow;

use super::names::blocks;
use super::target::{ACCOUNT_KEYS, OUTPUT_KEYS};
use super::{DEFAULT_PRE_PASS, TEMPLATES, built_in};
use crate::diagnostic::{Code, Diagnostic, Span, closest, quoted};
use crate::document::{Key, Node, Value};
use crate::expression::Kinds;

/// A template that another extends, directly or not.
#[derive(Clone, Copy)]
pub struct Base<'a> {
    pub node: &'a Node,
    /// The root of the built-in file that has it. `None` if it is in the config itself.
    pub built_in: Option<&'a Node>,
}

/// The template's bases, nearest first. The last one still has an `extends` if that names nothing.
pub fn bases<'a>(root: &'a Node, template: &'a Node) -> Vec<Base<'a>> {
    let (mut bases, mut latest) = (Vec::<Base<'a>>::new(), Base { node: template, built_in: None });
    while let Some(id) = latest.node.text_of("extends") {
        let is_new = |base: &Base<'_>| {
            !std::ptr::eq(base.node, template) && !bases.iter().any(|met| std::ptr::eq(met.node, base.node))
        };
        let beside = latest.built_in.unwrap_or(root).at(&[TEMPLATES, id]).map(|node| Base { node, ..latest });
        let built_in = || built_in::template(id).map(|(root, node)| Base { node, built_in: Some(root) });
        let Some(base) = beside.filter(is_new).or_else(|| built_in().filter(is_new)) else { break };
        bases.push(base);
        latest = base;
    }
    bases
}

/// The text that a template has under `key`, or inherits there. It serves templates with errors too.
pub fn inherited_text<'a>(root: &'a Node, template: &'a Node, key: &str) -> Option<&'a str> {
    template.get(key).or_else(|| bases(root, template).iter().find_map(|base| base.node.get(key)))?.as_str()
}

/// A template with all that it inherits, as if it were written out.
pub struct Resolved<'a> {
    pub own: &'a Node,
    pub whole: Cow<'a, Node>,
    /// The id of the nearest built-in source's template among its bases.
    pub built_in: Option<&'a str>,
    pub error: Option<Diagnostic>,
}

impl<'a> Resolved<'a> {
    pub fn of(root: &'a Node, own: &'a Node) -> Self {
        let bases = bases(root, own);
        let mut whole = Cow::Borrowed(own);
        if !bases.is_empty() {
            let layers = bases.iter().rev().flat_map(|base| {
                // A built-in template's maps may be at the top of its file.
                let maps = base.built_in.and_then(|root| root.get("maps"));
                let maps = maps.map(|maps| Cow::Owned(object("", vec![maps.clone()])));
                maps.into_iter().chain([Cow::Borrowed(base.node)])
            });
            let layers = layers.chain([Cow::Borrowed(own)]);
            whole = Cow::Owned(layers.fold(object(own.name(), Vec::new()), |below, it| overlay(below, &it)));
        }
        let unresolved = bases.last().map_or(own, |base| base.node).text_of("extends");
        let mut embedded = bases.iter().filter(|base| base.built_in.is_some()).map(|base| base.node.name());
        Self {
            own,
            whole,
            built_in: embedded.find(|id| built_in::base(id).is_none()),
            error: unresolved.map(|id| no_base(root, id).at_path([TEMPLATES, own.name(), "extends"])),
        }
    }

    /// Whether a finding at this config path is about a key that the template only inherits.
    pub fn inherits(&self, path: &[String]) -> bool {
        let within = path.get(2..).unwrap_or_default();
        self.own.at(within).is_none() && self.whole.at(within).is_some()
    }
}

fn no_base(root: &Node, id: &str) -> Diagnostic {
    let ids = || root.entries_of(TEMPLATES).iter().map(Node::name);
    if ids().any(|known| known == id) {
        let message = format!("the template {} extends itself, directly or through others", quoted(id));
        return Diagnostic::error(Code::ConfigConflict, message).with_hint("remove one `extends`");
    }
    let embedded = built_in::template_ids().chain(built_in::bases().iter().map(|file| file.id.as_str()));
    let hint = closest(id, ids().chain(embedded.map(|id| id as &str))).map_or_else(
        || "name another template of this config, or a built-in one".to_owned(),
        super::findings::did_you_mean,
    );
    Diagnostic::error(Code::ConfigInvalidValue, format!("there is no template {} to extend", quoted(id)))
        .with_hint(hint)
}

fn object(name: &str, entries: Vec<Node>) -> Node {
    let key = Some(Key { name: name.to_owned(), span: Span::default() });
    Node { key, span: Span::default(), value: Value::Object(entries) }
}

/// Whether a template's entries under this key are laid over the inherited ones by name.
pub fn is_by_name(key: &str) -> bool {
    matches!(key, "columns" | "maps" | "kinds" | "pre_pass" | "groups" | "input_schema" | "output_schema")
}

fn overlay(base: Node, own: &Node) -> Node {
    let ruled_out = |key: &str| match own.get("output_schema") {
        Some(_) => key == "target" || ACCOUNT_KEYS.contains(&key),
        None => own.text_of("target").is_some() && OUTPUT_KEYS.contains(&key),
    };
    let inherited: Vec<_> = base.entries().iter().filter(|entry| !ruled_out(entry.name())).cloned().collect();
    let mut entries = by_name(&inherited, own.entries(), |old, new| match (new.name(), &new.value) {
        ("row_rules", Value::Array(rules)) => Value::Array([rules, old.elements()].concat()),
        ("maps", Value::Object(maps)) => Value::Object(by_name(old.entries(), maps, own_pairs_first)),
        ("kinds", Value::Object(kinds)) => Value::Object(with_phrases(old.entries(), kinds)),
        ("pre_pass", Value::Object(_)) => pre_passes(&base, own).unwrap_or_else(|| replaced(old, new)),
        (key, Value::Object(new)) if is_by_name(key) => Value::Object(by_name(old.entries(), new, replaced)),
        _ => replaced(old, new),
    });
    entries.retain(|entry| entry.name() != "extends");
    object(base.name(), entries)
}

/// The old entries in their order, each combined with the new one of its name, and then the other new ones.
/// A `null` removes its entry.
fn by_name(old: &[Node], new: &[Node], combine: impl Fn(&Node, &Node) -> Value) -> Vec<Node> {
    let mut entries = old.to_vec();
    for new in new {
        match (entries.iter().position(|old| old.name() == new.name()), &new.value) {
            (Some(index), Value::Null) => _ = entries.remove(index),
            (None, Value::Null) => {}
            (Some(index), _) => entries[index].value = combine(&entries[index], new),
            (None, _) => entries.push(new.clone()),
        }
    }
    entries
}

fn replaced(_old: &Node, new: &Node) -> Value {
    new.value.clone()
}

/// `REPLACE` tries a map's pairs in order.
fn own_pairs_first(old: &Node, new: &Node) -> Value {
    let Value::Object(own) = &new.value else { return replaced(old, new) };
    let kept = old.entries().iter().filter(|pair| new.get(pair.name()).is_none());
    Value::Object(own.iter().chain(kept).cloned().collect())
}

/// A phrase that the template lists itself is taken from the kind that had it.
fn with_phrases(old: &[Node], new: &[Node]) -> Vec<Node> {
    let folded = |phrase: &Node| phrase.as_str().map(Kinds::fold);
    let own: foldhash::HashSet<_> = new.iter().flat_map(Node::elements).map(folded).collect();
    let without_own = |kind: &Node| {
        let kept = kind.elements().iter().filter(|phrase| !own.contains(&folded(phrase)));
        Node { value: Value::Array(kept.cloned().collect()), ..kind.clone() }
    };
    let old: Vec<_> = old.iter().map(without_own).collect();
    by_name(&old, new, |old, new| Value::Array([new.elements(), old.elements()].concat()))
}

/// `None` if each has one block without a name, so that the one replaces the other.
fn pre_passes(base: &Node, own: &Node) -> Option<Value> {
    let (old, new) = (blocks(base), blocks(own));
    if let ([(None, _)], [(None, _)]) = (&old[..], &new[..]) {
        return None;
    }
    let named = |blocks: Vec<(Option<&str>, &Node)>| -> Vec<Node> {
        let named = |(name, block): (Option<&str>, &Node)| match name {
            Some(_) => block.clone(),
            None => object(DEFAULT_PRE_PASS, block.entries().to_vec()),
        };
        blocks.into_iter().map(named).collect()
    };
    Some(Value::Object(by_name(&named(old), &named(new), replaced)))
}
