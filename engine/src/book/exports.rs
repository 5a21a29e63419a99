//! The exports that a book keeps, byte for byte, in a folder for each account.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::{Book, store};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::library::side_by_side;
use crate::run::{BOOK_EXPORTS, BOOK_INDEX};
use crate::source::{Input, unreadable};

#[derive(Clone)]
pub struct KeptExport {
    /// The key of the account whose folder has it.
    pub account: String,
    /// Its label is its path within the book, so that findings are the same wherever the book lies.
    pub input: Input,
    /// Of its bytes. It is the export's identity, under any name and in any folder.
    pub(super) digest: String,
}

/// `book.json`: the exports in the order in which they were added. It shows when one has gone missing.
#[derive(Default, Serialize, Deserialize)]
struct Index {
    version: u32,
    exports: Vec<Listed>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Listed {
    pub path: String,
    pub digest: String,
}

impl KeptExport {
    pub(super) fn new(account: &str, name: &str, bytes: Vec<u8>) -> Self {
        let (digest, label) = (digest(&bytes), path_of(account, name));
        Self {
            account: account.to_owned(),
            input: Input::in_memory(name, bytes.into()).labelled(label),
            digest,
        }
    }

    pub(super) fn listed(&self) -> Listed {
        Listed { path: self.input.label.clone(), digest: self.digest.clone() }
    }
}

pub(super) fn digest(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}

pub(super) fn path_of(account: &str, name: &str) -> String {
    format!("{BOOK_EXPORTS}/{account}/{name}")
}

/// What `exports/` holds.
pub(super) struct ExportsFolder {
    /// In the order in which they were added.
    pub exports: Vec<KeptExport>,
    pub missing: Vec<Listed>,
    pub findings: Vec<Diagnostic>,
}

impl ExportsFolder {
    pub fn index(&self) -> Vec<Listed> {
        self.missing.iter().cloned().chain(self.exports.iter().map(KeptExport::listed)).collect()
    }
}

impl Book {
    pub(super) fn exports_folder(&self) -> Fallible<ExportsFolder> {
        let (mut paths, mut findings) = (Vec::<(String, String, PathBuf)>::new(), Vec::new());
        let stray = |path: String| {
            let warning = Diagnostic::warning(
                Code::BookStrayFile,
                "it is not read, since the book reads only the files in an account's folder",
            );
            warning.with_hint("add it to the book, or move it away").in_file(path)
        };
        for (account, folder) in store::entries(&self.folder.join(BOOK_EXPORTS))? {
            if !folder.path().is_dir() {
                findings.push(stray(format!("{BOOK_EXPORTS}/{account}")));
                continue;
            }
            for (name, file) in store::entries(&folder.path())? {
                match file.file_type().is_ok_and(|kind| kind.is_dir()) {
                    true => findings.push(stray(path_of(&account, &name))),
                    false => paths.push((account.clone(), name, file.path())),
                }
            }
        }
        let read = side_by_side(&paths, |_, (account, name, path)| {
            let bytes = fs::read(path).map_err(|error| unreadable(error).in_file(path_of(account, name)))?;
            Ok(KeptExport::new(account, name, bytes))
        });
        let mut exports = read.into_iter().collect::<Fallible<Vec<_>>>()?;

        let index = self.folder.join(BOOK_INDEX);
        let mut listed =
            if index.exists() { store::read(&index, |it: &Index| it.version)?.exports } else { Vec::new() };
        let place: foldhash::HashMap<_, _> = listed.iter().map(|it| it.digest.clone()).zip(0..).collect();
        exports.sort_by_cached_key(|export| place.get(&export.digest).copied().unwrap_or(usize::MAX));
        // One that was edited, or whose line ends were converted, is still there.
        let present: foldhash::HashSet<_> =
            exports.iter().flat_map(|export| [&export.digest, &export.input.label]).collect();
        listed.retain(|it| !present.contains(&it.digest) && !present.contains(&it.path));
        findings.extend(listed.iter().map(|it| {
            Diagnostic::warning(
                Code::BookExportMissing,
                "this export was added to the book, and is gone, so its activities are missing",
            )
            .with_hint("add it again; or remove it from the book, if it is meant to be gone")
            .in_file(&it.path)
        }));
        Ok(ExportsFolder { exports, missing: listed, findings })
    }

    pub(super) fn write_index(&self, exports: &[Listed]) -> Fallible<()> {
        let index = Index { version: store::FORMAT_VERSION, exports: exports.to_vec() };
        store::write(
            &self.folder.join(BOOK_INDEX),
            [serde_json::to_vec_pretty(&index).expect("it holds only texts"), b"\n".to_vec()],
        )
    }

    /// Takes exports out of the book. Each is named by a copy of it, by its path, or by its name if no other has
    /// that. Nothing is removed unless all are found. Gives their paths within the book.
    pub fn remove(&mut self, files: &[PathBuf]) -> Fallible<Vec<String>> {
        self.need_lock()?;
        let mut index = self.exports_folder()?.index();
        let mut paths = files.iter().map(|file| find(&index, file)).collect::<Fallible<Vec<_>>>()?;
        paths.sort();
        paths.dedup();
        index.retain(|listed| !paths.contains(&listed.path));
        self.write_index(&index)?;
        for path in &paths {
            store::remove(&self.folder.join(path))?;
            if let [_, account, name] = path.split('/').collect::<Vec<_>>()[..] {
                self.change_config(|text| {
                    super::edits::set(text, &[crate::config::ACCOUNTS, account, "files", name], None)
                })?;
            }
        }
        Ok(paths)
    }
}

fn find(index: &[Listed], file: &Path) -> Fallible<String> {
    let digest = fs::read(file).ok().map(|bytes| digest(&bytes));
    let fits = |listed: &&Listed| match &digest {
        Some(digest) => listed.digest == *digest,
        None => Path::new(&listed.path).ends_with(file) || file.ends_with(&listed.path),
    };
    let mut found: Vec<_> = index.iter().filter(fits).map(|listed| listed.path.as_str()).collect();
    if let Some(&exact) = found.iter().find(|path| file.ends_with(path)) {
        found = vec![exact];
    }
    let (message, hint) = match found[..] {
        [only] => return Ok(only.to_owned()),
        [] => (
            "the book has no such export".to_owned(),
            "name it by its path in the book, which begins with exports/",
        ),
        _ => (format!("several exports have this name: {}", found.join(", ")), "name one of these paths"),
    };
    Err(Diagnostic::error(Code::BookUnknownExport, message)
        .with_hint(hint)
        .in_file(file.display().to_string())
        .into())
}
