//! Tells, without reading a book, whether it has changed.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::{CONFIG, store};
use crate::run::{BOOK_EXPORTS, BOOK_IMPORTS, BOOK_INDEX};

/// Of the names, sizes and times of its files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    /// All that its history is worked out from.
    pub history: u64,
    pub deliveries: u64,
}

impl Stamp {
    pub fn of(folder: &Path) -> Self {
        let of = |names: &[&str]| {
            let mut hasher = DefaultHasher::new();
            names.iter().for_each(|name| note(&folder.join(name), 2, &mut hasher));
            // Maps that are kept in files lie beside the config.
            for (name, entry) in store::entries(folder).unwrap_or_default() {
                if names.contains(&CONFIG) && name.ends_with(".csv") {
                    note(&entry.path(), 0, &mut hasher);
                }
            }
            hasher.finish()
        };
        Self { history: of(&[CONFIG, BOOK_INDEX, BOOK_EXPORTS]), deliveries: of(&[BOOK_IMPORTS]) }
    }
}

fn note(path: &Path, depth: usize, hasher: &mut DefaultHasher) {
    let Ok(file) = fs::metadata(path) else { return };
    path.hash(hasher);
    if !file.is_dir() {
        (file.len(), file.modified().ok()).hash(hasher);
    } else if depth > 0 {
        store::entries(path).iter().flatten().for_each(|(_, entry)| note(&entry.path(), depth - 1, hasher));
    }
}
