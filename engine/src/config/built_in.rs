//! The files of `engine/library`, each a config for one source. They are kept here since `extends` reads them.

use std::sync::{LazyLock, OnceLock};

use rust_embed::Embed;

use super::TEMPLATES;
use crate::document::{Document, Node};

#[derive(Embed)]
#[folder = "library"]
struct Embedded;

pub struct File {
    /// Its name, without `.json5`.
    pub id: String,
    pub text: String,
    document: OnceLock<Option<Document>>,
}

impl File {
    pub fn root(&self) -> Option<&Node> {
        self.document.get_or_init(|| Document::parse(&self.text).ok()).as_ref().map(Document::root)
    }
}

/// In the order of their ids.
pub fn files() -> &'static [File] {
    static FILES: LazyLock<Vec<File>> = LazyLock::new(|| {
        let read = |name: &str| {
            let text = String::from_utf8_lossy(&Embedded::get(name)?.data).into_owned();
            Some(File { id: name.strip_suffix(".json5")?.to_owned(), text, document: OnceLock::new() })
        };
        let mut files: Vec<_> = Embedded::iter().filter_map(|name| read(&name)).collect();
        files.sort_by(|one, other| one.id.cmp(&other.id));
        files
    });
    &FILES
}

/// The ids of the built-in templates.
pub fn template_ids() -> impl Iterator<Item = &'static str> {
    files().iter().filter_map(File::root).flat_map(|root| root.entries_of(TEMPLATES)).map(Node::name)
}

/// The root of the file that has the template with this id, and that template.
pub(super) fn template(id: &str) -> Option<(&'static Node, &'static Node)> {
    // A template's id mostly starts with its file's, so few files need parsing.
    let likely = files().iter().filter(|file| id.starts_with(&file.id));
    likely.chain(files()).filter_map(File::root).find_map(|root| Some((root, root.at(&[TEMPLATES, id])?)))
}
