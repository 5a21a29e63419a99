//! Edits of a document that know it to be a config.

use super::schema;
use crate::document::{Document, Edit, Edited, Refusal, Slot};

/// As [`Document::apply`], but a key that the config needs cannot be deleted.
pub fn apply(document: &Document, edit: &Edit) -> Result<Edited, Refusal> {
    match edit {
        Edit::Delete { path }
            if schema::is_required(document.root(), path) && document.node(path).is_some() =>
        {
            Err(Refusal::required(path))
        }
        _ => document.apply(edit),
    }
}

/// Where a new `key` of the container at `path` usually stands.
pub fn usual_slot(document: &Document, path: &[String], key: &str) -> Slot {
    let container = schema::shape_at(document.root(), path).zip(document.node(path));
    container.map_or(Slot::Last, |(shape, node)| Slot::Index(shape.insert_index(node, key)))
}
