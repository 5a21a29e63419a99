//! The book's files on the disk. Each appears whole, and is there after a power cut.

use std::fs;
use std::io;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::run::unwritable;
use crate::sink::{self, Destination};
use crate::source::unreadable;

/// Of the book's own records.
pub(super) const FORMAT_VERSION: u32 = 1;

pub(super) fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut folders = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(folder)
}

pub(super) fn write(path: &Path, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Fallible<()> {
    let write = || {
        create_private_folder(path.parent().unwrap_or(path))?;
        let mut file = Destination::file(path, true)?;
        pieces.into_iter().try_for_each(|piece| file.write(piece.as_ref()))?;
        file.commit_durably()
    };
    write().map_err(|error| unwritable(path, &error))
}

/// A file that is gone already is no error.
pub(super) fn remove(path: &Path) -> Fallible<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(unwritable(path, &error)),
        _ => Ok(()),
    }
}

/// One of the book's records. A later release's is refused, since a part of it would be lost.
pub(super) fn read<T: DeserializeOwned>(path: &Path, version_of: fn(&T) -> u32) -> Fallible<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let label = path.display().to_string();
    let bytes = fs::read(path).map_err(|error| unreadable(error).in_file(&label))?;
    let record = serde_json::from_slice::<T>(&bytes);
    let version = record
        .as_ref()
        .map(version_of)
        .or_else(|_| serde_json::from_slice(&bytes).map(|it: Versioned| it.version));
    let (message, hint) = match (record, version) {
        (_, Ok(version)) if version > FORMAT_VERSION => {
            ("a later release of BXP wrote it".to_owned(), "use that release")
        }
        (Err(error), _) => (format!("it is damaged: {error}"), "restore it from a backup of the book"),
        (Ok(record), _) => return Ok(record),
    };
    Err(Diagnostic::error(Code::BookDamaged, message).with_hint(hint).in_file(label).into())
}

pub(super) fn lost(record: &str) -> Box<Diagnostic> {
    let error = Diagnostic::error(
        Code::BookDamaged,
        "this delivery log is gone, so its activities would be delivered again",
    );
    error.with_hint("restore it from a backup of the book").in_file(record).into()
}

/// The entries of a folder, by name, without hidden ones. A folder that does not exist has none.
pub(super) fn entries(folder: &Path) -> Fallible<Vec<(String, fs::DirEntry)>> {
    let entries = match folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        entries => entries.map_err(|error| unreadable(error).in_file(folder.display().to_string()))?,
    };
    let named = entries.into_iter().map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry));
    let mut visible: Vec<_> = named
        .filter(|(name, _)| {
            !name.starts_with(['.', '~']) && !["Thumbs.db", "desktop.ini"].contains(&name.as_str())
        })
        .collect();
    visible.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(visible)
}

/// Removes what a killed program left half written.
pub(super) fn clear_leftovers(folder: &Path) {
    sink::clear_leftovers(folder, 2);
}

/// A name that is one visible file on any system.
pub(super) fn portable(name: &str) -> String {
    let name = name.replace(|next: char| next.is_control() || r#"/\:*?"<>|"#.contains(next), "_");
    let name = name.trim_start_matches(['.', '~', ' ', '-']).trim_end_matches(['.', ' ']);
    // The end has the extension.
    if name.is_empty() { "export" } else { &name[name.ceil_char_boundary(name.len().saturating_sub(200))..] }
        .to_owned()
}
