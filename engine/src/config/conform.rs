//! Checks keys, types and single values against the schema.

use bxp_formats::encoding;

use super::findings::Findings;
use super::schema::{Key, Naming, Shape};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::document::{Document, Node, Value};

/// Tools annotate a config with keys that start like this.
const MARKERS: [&str; 4] = ["$err_", "$warn_", "$info_", "$comm_"];

pub struct Conformer<'a> {
    document: &'a Document,
    findings: &'a mut Findings,
    /// The way to the node in hand, with each step's index in its parent.
    trail: Vec<(usize, &'a Node)>,
}

impl<'a> Conformer<'a> {
    /// Checks the node at the end of `trail`, or the root, and all below it but templates.
    pub fn run(document: &'a Document, trail: Vec<(usize, &'a Node)>, key: &Key, findings: &'a mut Findings) {
        let node = trail.last().map_or(document.root(), |(_, node)| node);
        Self { document, findings, trail }.value(node, key);
    }

    fn path(&self) -> Vec<String> {
        self.trail.iter().map(|(index, node)| node.segment(*index)).collect()
    }

    fn error(&self, code: Code, message: String, hint: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).with_hint(hint).at_path(self.path())
    }

    fn refuse_key(&mut self, node: &Node, code: Code, message: String, hint: impl Into<String>) {
        let position = self.findings.has_room().then(|| self.document.position(node.head()));
        self.findings.push(Diagnostic { position, ..self.error(code, message, hint) });
    }

    /// The node in hand, as a message names it.
    fn subject(&self) -> String {
        match self.trail[..] {
            [.., (_, node)] if node.key.is_some() => quoted(node.name()).to_string(),
            [.., (_, parent), _] => format!("an entry of {}", quoted(parent.name())),
            _ => "the config".to_owned(),
        }
    }

    fn value(&mut self, node: &'a Node, key: &Key) {
        let Some(form) = key.shape.form_of(node) else { return self.wrong_type(node, key) };
        let is_empty = match &node.value {
            Value::Text(text) => text.is_empty(),
            Value::Array(children) | Value::Object(children) => children.is_empty(),
            _ => false,
        };
        if is_empty && (key.filled || matches!(form, Shape::File)) {
            let message = format!("{} is empty", self.subject());
            return self.findings.push(self.error(Code::ConfigEmptyValue, message, as_hint(key)));
        }
        if let Some((wanted, hint)) = self.fault(node, form) {
            let written =
                node.as_str().map_or(self.written(node).to_owned(), |text| quoted(text).to_string());
            let message = format!("{} must be {wanted}, not {written}", self.subject());
            self.findings.push(self.error(Code::ConfigInvalidValue, message, hint));
        }
        self.missing_keys(node, form);
        for (index, child) in node.children().iter().enumerate() {
            self.trail.push((index, child));
            self.child(child, form);
            self.trail.pop();
        }
    }

    fn written(&self, node: &Node) -> &'a str {
        &self.document.text()[node.span.range()]
    }

    fn child(&mut self, node: &'a Node, parent: &Shape) {
        if let Shape::Named { names, .. } = parent {
            self.name(node, *names);
        }
        match parent.child(node.name()) {
            Some(_) if self.removes_inherited(node) => {}
            // Each template has findings of its own, so the loader checks them one by one.
            Some(key) if key.name == super::TEMPLATES => {}
            Some(key) => self.value(node, key),
            None if MARKERS.iter().any(|marker| node.name().starts_with(marker)) => {}
            None => self.unknown_key(node, parent),
        }
    }

    /// Whether it is a `null` for a key of a template that extends another, or for an entry of such a key.
    fn removes_inherited(&self, node: &Node) -> bool {
        let extends = |template: &Node| template.get("extends").is_some();
        matches!(node.value, Value::Null)
            && match self.trail[..] {
                [_, (_, template), _] => extends(template) && node.name() != "extends",
                [_, (_, template), (_, key), _] => {
                    extends(template) && super::extends::is_by_name(key.name())
                }
                _ => false,
            }
    }

    fn unknown_key(&mut self, node: &Node, parent: &Shape) {
        let names: Vec<_> = parent.keys().iter().map(|key| key.name).collect();
        let advice = match node.name() {
            "ticker_map" | "ticker_maps" => "write it under `maps`, and read it with REMAP".to_owned(),
            _ if names.len() > 8 => "remove it, or make it a // comment".to_owned(),
            _ => format!("the keys here are {}", names.join(", ")),
        };
        let hint = self.findings.hint(node.name(), names, &advice);
        self.refuse_key(node, Code::ConfigUnknownKey, format!("unknown key {}", quoted(node.name())), hint);
    }

    fn missing_keys(&mut self, node: &Node, form: &Shape) {
        for key in form.keys().iter().filter(|key| key.is_required_in(node) && node.get(key.name).is_none()) {
            let message = format!("\"{}\" is missing", key.name);
            if key.name != super::TEMPLATES {
                let mut error = self.error(Code::ConfigMissingField, message, as_hint(key));
                error.path.push(key.name.to_owned());
                self.findings.push(error);
            }
        }
    }

    fn name(&mut self, node: &Node, naming: Naming) {
        let name = node.name();
        let (code, message, hint) = match naming {
            Naming::PrePasses if name.is_empty() || name.contains('\0') => {
                (Code::ConfigInvalidPrePassName, "this is no name for a pre-pass", "use a plain word".into())
            }
            Naming::NotEmpty | Naming::Columns if name.is_empty() => {
                (Code::ConfigInvalidName, "this key is empty", "give it a name, or remove it".into())
            }
            Naming::Variables if !name.starts_with('$') => (
                Code::ConfigInvalidName,
                "a variable's name starts with $",
                format!("did you mean '${name}'?"),
            ),
            Naming::Columns if name.contains(']') => (
                Code::ConfigInvalidName,
                "a name with ] cannot be read as [Name]",
                "choose another name".into(),
            ),
            _ => return,
        };
        self.refuse_key(node, code, message.to_owned(), hint);
    }

    fn wrong_type(&mut self, node: &Node, key: &Key) {
        let wanted = key.shape.type_name().replace("expression", "expression in a string");
        let article = if wanted.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" };
        let message = format!("{} must be {article} {wanted}, not {}", self.subject(), node.described());
        let hint = match (&key.shape, &node.value) {
            (Shape::Text | Shape::Expression, Value::Number(number)) => format!("write \"{number}\""),
            (Shape::Boolean, _) => "write true or false, without quotes".to_owned(),
            (Shape::Integer(_), _) => "write digits only, without quotes".to_owned(),
            _ => as_hint(key),
        };
        self.findings.push(self.error(Code::ConfigWrongType, message, hint));
    }

    /// What a value of the right type should have been, and the way there.
    fn fault(&self, node: &Node, form: &Shape) -> Option<(String, String)> {
        let text = node.as_str().unwrap_or_default();
        let (wanted, hint) = match *form {
            Shape::Character if text.len() != 1 || text.starts_with(['\r', '\n']) => {
                ("one ASCII character that is no line end".into(), r#"write, say, "," or "\t""#.into())
            }
            Shape::Choice(choices) if !choices.contains(&text) => (
                format!("one of {}", choices.join(", ")),
                self.findings.hint(text, choices.iter().copied(), "choose one of those"),
            ),
            Shape::Encoding if encoding::named(text).is_none() => (
                "the name of an encoding".into(),
                self.findings.hint(
                    text,
                    encoding::COMMON.iter().copied(),
                    "write, say, utf-8 or windows-1252",
                ),
            ),
            Shape::Variable if !text.starts_with('$') => (
                "the name of a $variable".into(),
                "compute the value in input_schema, and name that variable here".into(),
            ),
            Shape::Integer(least) if !(least.into()..=u32::MAX.into()).contains(&node.as_integer()?) => {
                (format!("from {least} to {}", u32::MAX), "counting starts at 1".into())
            }
            _ => return None,
        };
        Some((wanted, hint))
    }
}

/// What the key is for, as the way out of leaving it wrong.
fn as_hint(key: &Key) -> String {
    let mut hint = key.description.trim_end_matches('.').to_owned();
    if let Some(initial) = hint.get_mut(..1) {
        initial.make_ascii_lowercase();
    }
    hint
}
