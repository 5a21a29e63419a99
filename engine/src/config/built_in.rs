//! The files of `engine/library`: a config for each source, and the bases that they share. They are kept here
//! since `extends` reads them.

use std::sync::{LazyLock, OnceLock};

use rust_embed::Embed;

use super::TEMPLATES;
use crate::document::{Document, Node};

#[derive(Embed)]
#[folder = "library"]
struct Embedded;

/// The folder of the templates that read no export by themselves, and are only there to be extended.
const BASES: &str = "bases/";

pub struct File {
    /// Its name, without `.json5`.
    pub id: String,
    pub text: String,
    document: OnceLock<Option<Document>>,
}

impl File {
    fn read(name: &str) -> Option<Self> {
        let text = String::from_utf8_lossy(&Embedded::get(name)?.data).into_owned();
        let id = name.trim_start_matches(BASES).strip_suffix(".json5")?.to_owned();
        Some(Self { id, text, document: OnceLock::new() })
    }

    pub fn root(&self) -> Option<&Node> {
        self.document.get_or_init(|| Document::parse(&self.text).ok()).as_ref().map(Document::root)
    }
}

fn read_files(is_wanted: impl Fn(&str) -> bool) -> Vec<File> {
    let names = Embedded::iter().filter(|name| is_wanted(name));
    let mut files: Vec<_> = names.filter_map(|name| File::read(&name)).collect();
    files.sort_by(|one, other| one.id.cmp(&other.id));
    files
}

/// Those of the sources, in the order of their ids.
pub fn files() -> &'static [File] {
    static FILES: LazyLock<Vec<File>> = LazyLock::new(|| read_files(|name| !name.starts_with(BASES)));
    &FILES
}

/// Each has one template, with the file's id.
pub fn bases() -> &'static [File] {
    static FILES: LazyLock<Vec<File>> = LazyLock::new(|| read_files(|name| name.starts_with(BASES)));
    &FILES
}

/// The file of the base with this id.
pub fn base(id: &str) -> Option<&'static File> {
    bases().iter().find(|file| file.id == id)
}

/// The ids of the sources' templates.
pub fn template_ids() -> impl Iterator<Item = &'static str> {
    files().iter().filter_map(File::root).flat_map(|root| root.entries_of(TEMPLATES)).map(Node::name)
}

/// The root of the file that has the template with this id, and that template.
pub(super) fn template(id: &str) -> Option<(&'static Node, &'static Node)> {
    // A template's id mostly starts with its file's, so few files need parsing.
    let likely = bases().iter().chain(files()).filter(|file| id.starts_with(&file.id));
    likely.chain(files()).filter_map(File::root).find_map(|root| Some((root, root.at(&[TEMPLATES, id])?)))
}
