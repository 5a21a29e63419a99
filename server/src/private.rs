//! The app's own folder: preferences, secrets, drafts and kept versions. Only its user can read it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::atomic;

/// As in `configs/<digest>/drafts`.
const DEPTH: usize = 3;

pub fn folder() -> io::Result<PathBuf> {
    bxp_engine::book::private_folder().ok_or_else(|| io::Error::other("there is no home folder; set HOME"))
}

/// Creates the folder, or tidies one that was there already and closes it to other users.
pub fn prepare() -> io::Result<PathBuf> {
    let folder = folder()?;
    let close = || {
        fs::create_dir_all(&folder)?;
        #[cfg(unix)]
        fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        bxp_engine::sink::clear_leftovers(&folder, DEPTH);
        fs::canonicalize(&folder)
    };
    close().map_err(|error| io::Error::other(format!("cannot use '{}': {error}", folder.display())))
}

/// Creates whatever is missing of a folder, for this user alone.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    let mut folders = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(folder)
}

/// Replaces a file whole, with one that only this user can read.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    write_with(path, |file| file.write_all(bytes.as_ref()))
}

/// The same, and waits for the disk: for what the person could not get back after a power cut.
pub fn write_durably(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    write_with(path, |file| file.write_all(bytes.as_ref()).and_then(|()| file.sync_all()))
}

fn write_with(path: &Path, fill: impl FnOnce(&mut fs::File) -> io::Result<()>) -> io::Result<()> {
    create_folder(path.parent().unwrap_or(path))?;
    atomic::replace(path, |file| {
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        fill(file)
    })
}

/// The files of `folder` with this extension, by name. A missing folder has none.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    files.sort();
    files
}

/// 128 random bits, in hexadecimal.
pub fn secret() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system gives random numbers");
    hexadecimal(&bytes)
}

/// SHA-256, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
