//! Replacing a file whole or not at all, by the same temporary files as a run's outputs.

use std::fs::File;
use std::io;
use std::path::Path;

use bxp_engine::sink::Destination;

/// `fill` writes the file that is to take the place of `path`. It starts with that one's permissions.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut destination = Destination::file(path, true)?;
    if let Destination::File { temporary, .. } = &mut destination {
        fill(temporary.as_file_mut())?;
    }
    destination.commit().map(drop)
}
