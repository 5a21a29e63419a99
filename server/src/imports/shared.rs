//! The files of the IMPORT tab as agents may see them.

use std::path::PathBuf;

use bxp_engine::book;

use super::{ImportState, Imports, ReadFile, Upload};
use crate::workspace::{Sharing, resolve};

impl Imports {
    /// A dropped file has no path, so it is shared under a name that no file can be read by.
    fn place_of_upload(&self, upload: &Upload) -> PathBuf {
        let folder = resolve(&self.workspace.private_folder).join("dropped").join(upload.serial.to_string());
        folder.join(format!("{} (dropped)", upload.label))
    }

    /// What has to be shared for an agent to read this file of `state`.
    pub fn place_of(&self, file: &ReadFile, state: &ImportState) -> PathBuf {
        match state.uploads().iter().find(|upload| file.is_dropped && upload.label == file.label) {
            Some(upload) => self.place_of_upload(upload),
            None => resolve(&state.folder().join(&file.label)),
        }
    }

    pub fn unshared_uploads(&self, sharing: &Sharing) -> usize {
        self.state().uploads().iter().filter(|upload| !sharing.covers(&self.place_of_upload(upload))).count()
    }

    /// Whether the page may be showing a book or a dropped file that agents may not read.
    pub fn shows_unshared(&self, sharing: &Sharing) -> bool {
        let folder = self.book_folder();
        self.unshared_uploads(sharing) > 0 || book::exists(&folder) && !sharing.covers(&resolve(&folder))
    }
}
