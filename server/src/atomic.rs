//! Replacing a file whole or not at all, by the same temporary files as a run's outputs.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use bxp_engine::sink::{self, Destination};

/// `fill` writes the file that is to take the place of `path`. It starts with that one's permissions.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut destination = Destination::file(path, true)?;
    if let Destination::File { temporary, .. } = &mut destination {
        fill(temporary.as_file_mut())?;
    }
    destination.commit().map(drop)
}

/// Removes what a killed process left half written in `folder`, and in those up to `depth` below it.
pub fn clear_leftovers(folder: &Path, depth: usize) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if sink::is_temporary(&entry.file_name().to_string_lossy()) {
            sink::remove_if_abandoned(&entry.path());
        } else if depth > 0 && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            clear_leftovers(&entry.path(), depth - 1);
        }
    }
}
