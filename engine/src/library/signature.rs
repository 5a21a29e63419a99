//! Rules out most sources for a file at a glance, so that they need not be loaded.

use crate::document::Node;
use crate::frame::loosely;

/// The words of one spelling of a header. They are looked for one by one, whatever quotes or nests them.
type Spelling = Vec<String>;

/// The spellings of each column that a template requires by name alone.
pub(super) struct Signature(Vec<Vec<Spelling>>);

impl Signature {
    pub fn of(template: &Node) -> Self {
        Self(template.entries_of("columns").iter().filter_map(spellings).collect())
    }

    /// `start` is the start of a file, as [`loosely`] gives it.
    pub fn is_in(&self, start: &str) -> bool {
        let is_there = |spelling: &Spelling| spelling.iter().all(|word| start.contains(word));
        self.0.iter().all(|column| column.iter().any(is_there))
    }
}

/// `None` if the column may be missing, or may be found by a pattern or a position.
fn spellings(column: &Node) -> Option<Vec<Spelling>> {
    if column.get("optional").is_some() {
        return None;
    }
    let from = column.get("from").unwrap_or(column);
    let places = if from.is_array() { from.elements() } else { std::slice::from_ref(from) };
    let words = |name: &str| {
        // A reader makes up fields such as `#kind`, which the file does not spell.
        let name = loosely(name.split('#').next().unwrap_or(name));
        name.split(|next: char| !next.is_ascii_alphanumeric()).map(str::to_owned).collect()
    };
    places.iter().map(|place| place.as_str().map(words)).collect()
}
