//! An output that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::source::Content;

const TEMPORARY_PREFIX: &str = ".bxp-";
const TEMPORARY_SUFFIX: &str = ".partial";

/// Dropping it before [`Self::commit`] leaves everything as it was.
pub enum Destination {
    File {
        temporary: NamedTempFile,
        path: PathBuf,
        may_replace: bool,
    },
    /// A private file, for a dry run whose output a later template reads.
    Scratch(File),
    Memory(Vec<u8>),
    Nowhere,
}

impl Destination {
    pub fn file(path: &Path, may_replace: bool) -> io::Result<Self> {
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("it exists and is not a regular file"));
        }
        // A symbolic link stays, and its target is replaced.
        let path = if existing.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
        let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
        let temporary = loop {
            let temporary = tempfile::Builder::new()
                .prefix(TEMPORARY_PREFIX)
                .suffix(TEMPORARY_SUFFIX)
                .make_in(folder, |path| File::create_new(path))?;
            // The lock tells other runs that it is in use. One of them may have removed it just before.
            if temporary.as_file().lock().is_err() || temporary.path().exists() {
                break temporary;
            }
        };
        if let Some(existing) = existing {
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self::File { temporary, path, may_replace })
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::File { temporary, .. } => temporary.as_file_mut().write_all(bytes),
            Self::Scratch(file) => file.write_all(bytes),
            Self::Memory(memory) => memory.write_all(bytes),
            Self::Nowhere => Ok(()),
        }
    }

    /// Gives what was written, unless it is now a file or went nowhere.
    /// Outputs can be made again, so they are renamed into place without waiting for the disk.
    pub fn commit(self) -> io::Result<Option<Content>> {
        Ok(match self {
            Self::File { temporary, path, may_replace } => {
                if may_replace { temporary.persist(path) } else { temporary.persist_noclobber(path) }?;
                None
            }
            Self::Scratch(file) => Some(file.into()),
            Self::Memory(memory) => Some(memory.into()),
            Self::Nowhere => None,
        })
    }
}

/// The same for all names that the system takes for one file.
pub fn name_identity(name: &str) -> String {
    if cfg!(any(windows, target_os = "macos")) { name.to_lowercase() } else { name.to_owned() }
}

/// Whether the name is that of an output under way.
pub fn is_temporary(name: &str) -> bool {
    name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX)
}

/// Removes the unfinished output of a run that was killed.
pub fn remove_if_abandoned(path: &Path) {
    if let Ok(file) = File::open(path)
        && file.try_lock().is_ok()
    {
        // If it cannot go now, a later run tries again.
        _ = fs::remove_file(path);
    }
}
