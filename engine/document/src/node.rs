use bxp_values::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Node {
    /// `None` for an array's element and for the root.
    pub key: Option<Key>,
    /// The value's text, with its quotes or brackets.
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub struct Key {
    pub name: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Boolean(bool),
    /// As written.
    Number(String),
    Text(String),
    Array(Vec<Node>),
    Object(Vec<Node>),
}

impl Node {
    /// Its key, or nothing.
    pub fn name(&self) -> &str {
        self.key.as_ref().map_or("", |key| &key.name)
    }

    /// Its step in a path, given its index in its parent.
    pub fn segment(&self, index: usize) -> String {
        self.key.as_ref().map_or_else(|| index.to_string(), |key| key.name.clone())
    }

    /// The step to each child. A key that is written again further on has `#` and its index after it.
    pub fn segments(&self) -> Vec<String> {
        let mut later = foldhash::HashSet::default();
        let segment = |(index, child): (usize, &Node)| {
            let segment = child.segment(index);
            if later.insert(segment.clone()) { segment } else { format!("{segment}#{index}") }
        };
        let mut segments: Vec<_> = self.children().iter().enumerate().rev().map(segment).collect();
        segments.reverse();
        segments
    }

    /// From its key to the end of its value.
    pub fn entry_span(&self) -> Span {
        self.key.as_ref().map_or(self.span, |key| key.span.to(self.span))
    }

    /// An object's entries or an array's elements.
    pub fn children(&self) -> &[Node] {
        match &self.value {
            Value::Array(children) | Value::Object(children) => children,
            _ => &[],
        }
    }

    /// An object's entries.
    pub fn entries(&self) -> &[Node] {
        if self.is_object() { self.children() } else { &[] }
    }

    /// An array's elements.
    pub fn elements(&self) -> &[Node] {
        if self.is_array() { self.children() } else { &[] }
    }

    /// Of repeated keys the last counts, and [`Self::segments`] names the others.
    pub fn index_of(&self, segment: &str) -> Option<usize> {
        match &self.value {
            Value::Object(entries) => {
                entries.iter().rposition(|entry| entry.name() == segment).or_else(|| {
                    let (name, index) = segment.rsplit_once('#')?;
                    let index = index.parse().ok()?;
                    let (entry, later) = entries.get(index..)?.split_first()?;
                    (entry.name() == name && later.iter().any(|other| other.name() == name)).then_some(index)
                })
            }
            Value::Array(elements) => segment.parse().ok().filter(|index| *index < elements.len()),
            _ => None,
        }
    }

    pub fn get(&self, segment: &str) -> Option<&Node> {
        self.index_of(segment).map(|index| &self.children()[index])
    }

    pub fn at<S: AsRef<str>>(&self, path: &[S]) -> Option<&Node> {
        path.iter().try_fold(self, |node, segment| node.get(segment.as_ref()))
    }

    /// The entries of the object under `key`, if there is one.
    pub fn entries_of(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::entries)
    }

    /// The string under `key`, if there is one.
    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.value, Value::Array(_))
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.value {
            Value::Boolean(value) => Some(value),
            _ => None,
        }
    }

    /// Only a number written without a point or an exponent.
    pub fn as_integer(&self) -> Option<i128> {
        match &self.value {
            Value::Number(text) => super::json::plain_number(text).parse().ok(),
            _ => None,
        }
    }

    /// Its type, as a message names it.
    pub fn described(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Boolean(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::Text(_) => "a string",
            Value::Array(_) => "an array",
            Value::Object(_) => "an object",
        }
    }
}
