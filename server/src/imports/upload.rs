//! A dropped file. Its bytes lie in a nameless file of the private folder, which vanishes with its last user.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bxp_engine::book::NewExport;
use bxp_engine::source::{Content, Input};

use super::Choices;
use crate::refusal::Refusal;
use crate::workspace::Workspace;

/// Of all files together.
pub const MOST_BYTES: u64 = 500_000_000;
pub const MOST_FILES: usize = 200;
/// Leaves room for a number and an extension within what file systems allow.
const NAME_BYTES: usize = 200;

#[derive(Clone)]
pub struct Upload {
    name: String,
    /// Its name, numbered if another file has that too.
    pub label: String,
    pub bytes: u64,
    pub choices: Choices,
    /// Tells it from a later file of the same name.
    pub(super) serial: u64,
    content: Arc<Content>,
}

impl PartialEq for Upload {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.content, &other.content) && self.choices == other.choices
    }
}

impl Upload {
    pub fn new(name: &str, file: File) -> Result<Self, Refusal> {
        let name = name.rsplit(['/', '\\']).next().filter(|name| !name.is_empty()).unwrap_or("export");
        let name = name[name.ceil_char_boundary(name.len().saturating_sub(NAME_BYTES))..].to_owned();
        let (bytes, choices) = (file.metadata()?.len(), Choices::default());
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        Ok(Self { label: name.clone(), name, bytes, choices, serial, content: Arc::new(file.into()) })
    }

    /// For files that come by their paths. The copies keep later changes to them out of the review.
    pub fn copies_of(paths: &[PathBuf], workspace: &Workspace) -> Result<Vec<Self>, Refusal> {
        let mut uploads = Vec::new();
        for path in paths {
            let path = workspace.locate(path)?;
            let unreadable =
                |cause: &dyn Display| Refusal::declined(format!("cannot read '{}': {cause}", path.display()));
            if !path.is_file() {
                return Err(unreadable(&"it is not a file; drop the files of a folder, or a ZIP of them"));
            }
            let mut copy = tempfile::tempfile_in(&workspace.private_folder)?;
            let copied =
                File::open(&path).and_then(|file| io::copy(&mut file.take(MOST_BYTES + 1), &mut copy));
            copied.map_err(|error| unreadable(&error))?;
            uploads.push(Self::new(&path.to_string_lossy(), copy)?);
            Self::check_limits(&uploads)?;
        }
        Ok(uploads)
    }

    pub(super) fn input(&self) -> Input {
        Input::in_memory(&self.name, Content::clone(&self.content)).labelled(self.label.clone())
    }

    pub(super) fn for_the_book(&self) -> NewExport {
        self.choices.for_the_book(self.input())
    }

    pub(super) fn join(mut self, others: &mut Vec<Self>) -> Result<(), Refusal> {
        let mut number = 1;
        while others.iter().any(|other| other.label == self.label) {
            number += 1;
            self.label = format!("{} ({number})", self.name);
        }
        others.push(self);
        Self::check_limits(others)
    }

    pub fn check_limits(all: &[Self]) -> Result<(), Refusal> {
        let fits =
            all.len() <= MOST_FILES && all.iter().map(|upload| upload.bytes).sum::<u64>() <= MOST_BYTES;
        fits.then_some(()).ok_or_else(Self::too_much)
    }

    pub fn too_much() -> Refusal {
        Refusal::declined(format!(
            "an import here takes up to {MOST_FILES} files and {} MB in all; `bxp-cli convert` has no such limit",
            MOST_BYTES / 1_000_000
        ))
    }
}
