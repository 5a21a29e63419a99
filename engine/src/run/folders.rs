//! The folders as a run sees them: what is on disk, under what the run has unpacked or would have written.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::discovery::ends_in_any_case;
use super::{Delivery, Run};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::sink::{self, Destination};
use crate::source::{Bytes, Content, Input, Snapshot, Spill};

#[derive(Clone, Debug)]
pub enum Storage {
    Disk,
    /// Reads the disk, and writes nothing in the user's folders.
    DryRun,
    /// These named files are all there is, whatever folder a template names. Nothing touches the disk.
    Memory(Vec<(String, Content)>),
    /// Lists inputs and names outputs, without converting.
    ListOnly,
}

/// `None` hides a file on disk.
type Overlay = BTreeMap<String, Option<Input>>;

pub struct Folders {
    in_memory: bool,
    writes_to_disk: bool,
    overlays: HashMap<PathBuf, Overlay>,
    /// Folders with an archive or workbook that could not be read.
    incomplete: HashSet<PathBuf>,
    /// Each output so far, and what it was made from.
    written: HashMap<PathBuf, String>,
    /// The outputs that a template has set out to write and has not written, with its id.
    owed: HashMap<PathBuf, String>,
    identities: RefCell<HashMap<PathBuf, PathBuf>>,
}

impl Folders {
    pub fn new(run: &Run<'_>) -> Self {
        let mut folders = Self {
            in_memory: matches!(run.storage, Storage::Memory(_)),
            writes_to_disk: matches!(run.storage, Storage::Disk) && run.sample.is_none(),
            overlays: HashMap::new(),
            incomplete: HashSet::new(),
            written: HashMap::new(),
            owed: HashMap::new(),
            identities: RefCell::default(),
        };
        if let Storage::Memory(files) = &run.storage {
            for (name, content) in files {
                folders.add(Path::new(""), Input::in_memory(name, content.clone()));
            }
        }
        folders
    }

    pub fn spill(&self) -> Spill {
        if self.in_memory { Spill::ToMemory } else { Spill::ToTemporaryFile }
    }

    /// The same for all spellings of one folder.
    pub fn identity(&self, folder: &Path) -> PathBuf {
        if self.in_memory {
            return PathBuf::new();
        }
        if let Some(known) = self.identities.borrow().get(folder) {
            return known.clone();
        }
        let identity =
            folder.canonicalize().unwrap_or_else(|_| match (folder.parent(), folder.file_name()) {
                (Some(parent), Some(name)) => self.identity(parent).join(name),
                _ => folder.to_owned(),
            });
        self.identities.borrow_mut().insert(folder.to_owned(), identity.clone());
        identity
    }

    pub fn path(&self, folder: &Path, name: &str) -> PathBuf {
        if self.in_memory { name.into() } else { folder.join(name) }
    }

    pub fn add(&mut self, folder: &Path, input: Input) {
        self.overlays.entry(self.identity(folder)).or_default().insert(input.name.clone(), Some(input));
    }

    pub fn hide(&mut self, folder: &Path, name: &str) {
        self.overlays.entry(self.identity(folder)).or_default().insert(name.to_owned(), None);
    }

    pub fn mark_incomplete(&mut self, folder: &Path) {
        self.incomplete.insert(self.identity(folder));
    }

    pub fn is_incomplete(&self, folder: &Path) -> bool {
        self.incomplete.contains(&self.identity(folder))
    }

    /// Until it is [recorded](Self::record), a file of that name is no input for another template.
    pub fn owe(&mut self, folder: &Path, name: &str, template: &str) {
        self.owed.insert(self.identity(folder).join(sink::name_identity(name)), template.to_owned());
    }

    /// An error if `input` is what an earlier run wrote, and this one has failed to renew.
    pub fn left_over(&self, folder: &Path, input: &Input) -> Option<Diagnostic> {
        let place = self.identity(folder).join(sink::name_identity(&input.name));
        let writer = self.owed.get(&place)?;
        let message = format!(
            "not converted: template '{writer}' failed to write it, so it is left from an earlier run"
        );
        let hint = format!("mend the error of '{writer}', and run again");
        Some(Diagnostic::error(Code::InputLeftOver, message).with_hint(hint).in_file(&input.label))
    }

    /// The files whose names end in `suffix` in any case, sorted by name.
    pub fn list(&self, folder: &Path, suffix: &str) -> Fallible<Vec<Input>> {
        let matches = |name: &str| ends_in_any_case(name, suffix);
        let overlay = self.overlays.get(&self.identity(folder));
        let mut files = Overlay::new();
        match (!self.in_memory).then(|| folder.read_dir()) {
            None => {}
            Some(Err(error)) if error.kind() == io::ErrorKind::NotFound && overlay.is_some() => {}
            Some(entries) => {
                for entry in entries.map_err(|error| unlistable(folder, &error))? {
                    let entry = entry.map_err(|error| unlistable(folder, &error))?;
                    let name = entry.file_name().to_string_lossy().into_owned();
                    if sink::is_temporary(&name) {
                        self.clear_away(&entry.path());
                    } else if matches(&name) && is_file_or_broken_link(&entry) {
                        files.insert(name.clone(), Some(Input::file(name, entry.path())));
                    }
                }
            }
        }
        let overlaid = overlay.into_iter().flatten().filter(|(name, _)| matches(name));
        files.extend(overlaid.map(|(name, input)| (name.clone(), input.clone())));
        let label = |input: Input| {
            let label = self.path(folder, &input.name).display().to_string();
            input.labelled(label)
        };
        Ok(files.into_values().flatten().map(label).collect())
    }

    fn clear_away(&self, temporary: &Path) {
        if self.writes_to_disk {
            sink::remove_if_abandoned(temporary);
        }
    }

    pub fn read(&self, path: &Path) -> Fallible<Bytes> {
        match self.overlaid(path) {
            Some(input) => input.bytes(),
            None if self.in_memory => {
                Err(Diagnostic::error(Code::InputUnreadable, "it is not among the files given").into())
            }
            None => Snapshot::take(path.to_owned()).map(Bytes::File),
        }
    }

    fn overlaid(&self, path: &Path) -> Option<&Input> {
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        self.overlays.get(&self.identity(folder))?.get(path.file_name()?.to_str()?)?.as_ref()
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.overlaid(path).is_some() || (!self.in_memory && path.symlink_metadata().is_ok())
    }

    /// Makes an output folder, and clears it of what killed runs left behind.
    pub fn prepare_output_folder(&self, folder: &Path) -> Fallible<()> {
        if self.writes_to_disk {
            std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
            self.list(folder, "/")?;
        }
        Ok(())
    }

    /// `is_read_later` says that a later template may read it.
    pub fn create(&self, path: &Path, may_replace: bool, is_read_later: bool) -> io::Result<Destination> {
        Ok(match (self.in_memory, self.writes_to_disk) {
            (true, _) => Destination::Memory(Vec::new()),
            (_, true) => super::spare_book(path).and_then(|()| Destination::file(path, may_replace))?,
            _ if is_read_later => Destination::Scratch(tempfile::tempfile()?),
            _ => Destination::Nowhere,
        })
    }

    /// Takes away what an earlier run wrote. Gives a note, if that was on the disk.
    pub fn remove(&mut self, folder: &Path, name: &str) -> Fallible<Option<Diagnostic>> {
        self.hide(folder, name);
        self.writes_to_disk.then(|| Delivery::remove(&folder.join(name))).transpose()
    }

    /// Makes a finished output visible to later templates. `folder` is an [identity](Self::identity).
    /// Gives what an earlier output of that name was made from.
    pub fn record(
        &mut self,
        folder: &Path,
        name: &str,
        content: Option<Content>,
        source: &str,
    ) -> Option<String> {
        let overlay = self.overlays.entry(folder.to_owned()).or_default();
        match content {
            Some(content) => overlay.insert(name.to_owned(), Some(Input::in_memory(name, content))),
            None => overlay.remove(name),
        };
        let place = folder.join(sink::name_identity(name));
        self.owed.remove(&place);
        self.written.insert(place, source.to_owned())
    }
}

/// A broken link is kept, so that it is reported instead of silently missed.
fn is_file_or_broken_link(entry: &std::fs::DirEntry) -> bool {
    entry.file_type().is_ok_and(|kind| kind.is_file())
        || entry.path().metadata().map_or(true, |target| target.is_file())
}

fn unlistable(folder: &Path, error: &io::Error) -> Diagnostic {
    let folder = folder.display();
    if error.kind() == io::ErrorKind::NotFound {
        Diagnostic::error(Code::FsDirNotFound, format!("the folder '{folder}' does not exist"))
            .with_hint("create it, or correct data_dir, which is relative to the config")
    } else {
        Diagnostic::error(Code::FsDirUnreadable, format!("the folder '{folder}' cannot be read: {error}"))
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> Box<Diagnostic> {
    Diagnostic::error(Code::OutputUnwritable, format!("cannot be written: {error}"))
        .with_hint("any earlier version is untouched; check the folder's permissions and free space, and close programs that have the file open")
        .in_file(path.display().to_string())
        .into()
}
