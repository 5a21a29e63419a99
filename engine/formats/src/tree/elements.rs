//! What a reader builds: named elements in the file's order, each with its text and its place.

use std::ops::Range;

use bxp_values::limits;
use indexmap::IndexSet;

/// Why a file cannot be read, and the offset at which that shows.
pub struct Fault {
    pub cause: String,
    pub offset: usize,
}

impl Fault {
    pub fn at(offset: usize, cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), offset }
    }
}

pub struct Element {
    /// An index into the names.
    pub name: u32,
    /// The index after its last descendant.
    end: u32,
    text: Range<u32>,
    /// Where it starts in the file.
    pub offset: u32,
}

/// The element at index 0 stands for the file, and holds all others.
pub struct Elements {
    all: Vec<Element>,
    names: IndexSet<Box<str>, foldhash::fast::RandomState>,
    texts: String,
}

impl Elements {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn get(&self, index: usize) -> &Element {
        &self.all[index]
    }

    pub fn name(&self, index: usize) -> &str {
        &self.names[self.all[index].name as usize]
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn text(&self, index: usize) -> &str {
        let Range { start, end } = self.all[index].text;
        &self.texts[start as usize..end as usize]
    }

    pub fn is_leaf(&self, index: usize) -> bool {
        self.all[index].end as usize == index + 1
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let within = move |index: usize| (index < self.all[parent].end as usize).then_some(index);
        std::iter::successors(within(parent + 1), move |&child| within(self.all[child].end as usize))
    }
}

pub struct Builder {
    elements: Elements,
    /// The open elements, each with the offset in `pending` at which its text starts.
    open: Vec<(usize, usize)>,
    pending: String,
}

impl Default for Builder {
    fn default() -> Self {
        let file = Element { name: 0, end: 1, text: 0..0, offset: 0 };
        let elements =
            Elements { all: vec![file], names: IndexSet::from_iter(["".into()]), texts: String::new() };
        Self { elements, open: Vec::new(), pending: String::new() }
    }
}

impl Builder {
    /// Elements must be opened in the order of their offsets.
    pub fn open(&mut self, name: &str, offset: usize) -> Result<(), Fault> {
        let Elements { all, names, .. } = &mut self.elements;
        let beyond = |limit, what| Err(Fault::at(offset, format!("it has more than {limit} {what}")));
        if self.open.len() == limits::TREE_DEPTH {
            return beyond(limits::TREE_DEPTH, "levels of elements");
        } else if all.len() > limits::TREE_ELEMENTS {
            return beyond(limits::TREE_ELEMENTS, "elements and attributes");
        } else if name.len() > limits::TREE_NAME_BYTES {
            return beyond(limits::TREE_NAME_BYTES, "bytes in a name");
        }
        let name = names.get_index_of(name).unwrap_or_else(|| names.insert_full(name.into()).0) as u32;
        self.open.push((all.len(), self.pending.len()));
        all.push(Element { name, end: 0, text: 0..0, offset: offset as u32 });
        Ok(())
    }

    /// Adds to the text of the innermost open element.
    pub fn text(&mut self, text: &str) {
        self.pending.push_str(text);
    }

    pub fn close(&mut self) {
        let Some((index, text_start)) = self.open.pop() else { return };
        let Elements { all, texts, .. } = &mut self.elements;
        let start = texts.len() as u32;
        texts.push_str(self.pending[text_start..].trim_ascii());
        self.pending.truncate(text_start);
        (all[index].end, all[index].text) = (all.len() as u32, start..texts.len() as u32);
    }

    /// An element that holds only text.
    pub fn field(&mut self, name: &str, text: &str, offset: usize) -> Result<(), Fault> {
        self.open(name, offset)?;
        self.text(text);
        self.close();
        Ok(())
    }

    pub fn finish(mut self) -> Result<Elements, Fault> {
        if let Some(&(index, _)) = self.open.last() {
            let cause = format!("it is cut off within <{}>", self.elements.name(index));
            return Err(Fault::at(self.elements.get(index).offset as usize, cause));
        }
        self.elements.all[0].end = self.elements.count() as u32;
        Ok(self.elements)
    }
}
