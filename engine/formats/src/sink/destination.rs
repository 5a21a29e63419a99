//! An output that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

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

    /// Also waits for the disk: for what could not be made again after a power cut.
    pub fn commit_durably(self) -> io::Result<()> {
        let Self::File { temporary, path, .. } = &self else { return self.commit().map(drop) };
        temporary.as_file().sync_all()?;
        let folder = path.parent().and_then(|folder| File::open(folder).ok());
        self.commit()?;
        // Not every system can do this for a folder.
        folder.inspect(|folder| _ = folder.sync_all());
        Ok(())
    }

    /// Gives what was written, unless it is now a file or went nowhere.
    /// Outputs can be made again, so they are renamed into place without waiting for the disk.
    pub fn commit(self) -> io::Result<Option<Content>> {
        Ok(match self {
            Self::File { temporary, path, may_replace } => {
                let rename =
                    if may_replace { NamedTempFile::persist } else { NamedTempFile::persist_noclobber };
                patiently(temporary, is_held_open, |file| {
                    rename(file, &path).map_err(|failed| (failed.error, failed.file))
                })?;
                None
            }
            Self::Scratch(file) => Some(file.into()),
            Self::Memory(memory) => Some(memory.into()),
            Self::Nowhere => None,
        })
    }
}

/// Windows refuses to replace a file while a reader, such as a virus scanner or an indexer, has it open.
fn is_held_open(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Tries again for about a second, for as long as the error `passes`. A failed attempt hands `subject` back.
fn patiently<S, T>(
    mut subject: S,
    passes: fn(&io::Error) -> bool,
    mut attempt: impl FnMut(S) -> Result<T, (io::Error, S)>,
) -> io::Result<T> {
    let mut pauses = (0..10).map(|doublings| Duration::from_millis(1 << doublings));
    loop {
        let error;
        (error, subject) = match attempt(subject) {
            Ok(done) => return Ok(done),
            Err(failed) => failed,
        };
        thread::sleep(pauses.next().filter(|_| passes(&error)).ok_or(error)?);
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

/// Removes what a killed process left half written in `folder`, and in those up to `depth` below it.
pub fn clear_leftovers(folder: &Path, depth: usize) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_temporary(&entry.file_name().to_string_lossy()) {
            remove_if_abandoned(&entry.path());
        } else if depth > 0 && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            clear_leftovers(&entry.path(), depth - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_error_that_passes_is_tried_again() {
        let third_time =
            |tries: u8| if tries < 2 { Err((io::Error::other("held"), tries + 1)) } else { Ok(tries) };
        assert_eq!(patiently(0, |_| true, third_time).unwrap(), 2);
        assert!(patiently(0, |_| false, third_time).is_err());
    }
}
