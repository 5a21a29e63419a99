//! Reading and writing the config's file, and noticing when another program has.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bxp_engine::limits::CONFIG_BYTES;

use super::reach::resolve;
use super::unapplied::StoredUnapplied;
use super::{Reason, RunState, Snapshot, Version, Workspace, publish};
use crate::atomic;
use crate::refusal::Refusal;

pub(super) const TOO_LARGE: &str = "a config can be at most 16 MiB";
/// Polling also works on network folders, and through links and renames.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for a writer.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(CONFIG_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > CONFIG_BYTES { Err(io::Error::other(TOO_LARGE)) } else { Ok(bytes) }
}

fn cannot(verb: &str, path: &Path, error: impl std::fmt::Display) -> Refusal {
    Refusal::failed(format!("cannot {verb} '{}': {error}", path.display()))
}

/// What a save to `path` would replace.
pub fn read_existing(path: &Path) -> Result<Option<Vec<u8>>, Refusal> {
    match read_bytes(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| cannot("save to", path, error)),
    }
}

/// Whether its extension is `json`, `json5` or the like.
pub fn is_named_json(path: &Path) -> bool {
    path.extension().is_some_and(|own| own.to_string_lossy().to_lowercase().contains("json"))
}

/// Never replaces a file.
pub fn create_file(path: &Path, text: &str) -> Result<(), Refusal> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| cannot("create", path, error))
}

/// `<stem><extension>` in `folder`, with a number after the stem if that is taken.
pub fn unused_name(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut path = folder.join(format!("{stem}{extension}"));
    for number in 2_u64.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = folder.join(format!("{stem}-{number}{extension}"));
    }
    path
}

/// Through a link, whole or not at all, and flushed to the disk.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only; allow writing, or use Save As"));
    }
    atomic::replace(&resolve(path), |file| {
        #[cfg(unix)]
        if let Some(existing) = existing {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away.
            let _ = fchown(&*file, Some(existing.uid()), Some(existing.gid()));
        }
        file.write_all(text.as_bytes())?;
        file.sync_all()
    })?;
    // Not every system can flush a folder.
    let _ = File::open(real_folder(path)).and_then(|folder| folder.sync_all());
    Ok(())
}

/// The folder that holds the file itself, if `path` is a link to it.
fn real_folder(path: &Path) -> PathBuf {
    resolve(path).with_file_name("")
}

impl Workspace {
    /// The absolute path, unless it leads into the private folder.
    pub fn locate(&self, path: &Path) -> Result<PathBuf, Refusal> {
        let path = std::path::absolute(path).map_err(|error| cannot("use", path, error))?;
        if resolve(&path).starts_with(&self.private_folder) {
            return Err(cannot("use", &path, "it is in the app's private folder"));
        }
        Ok(path)
    }

    /// While no config is open, a failure is left on show as the load error.
    pub fn read(&self, path: &Path) -> Result<String, Refusal> {
        let text = self.locate(path).and_then(|path| {
            let bytes = read_bytes(&path).map_err(|error| cannot("open", &path, error))?;
            String::from_utf8(bytes)
                .map_err(|_| cannot("open", &path, "it is not UTF-8 text; save it as UTF-8"))
        });
        text.inspect_err(|refusal| {
            self.amend(|next| next.load_error = next.path.is_none().then(|| refusal.to_string()));
        })
    }

    /// Replaces the open config. `None` means that edits or a full run other than those of `expendable` would go.
    pub fn open(&self, path: &Path, expendable: &Snapshot) -> Result<Option<Arc<Snapshot>>, Refusal> {
        let (path, text) = (self.locate(path)?, self.read(path)?);
        bxp_engine::sink::clear_leftovers(&real_folder(&path), 0);
        self.change(|next, history| {
            let is_another = next.path.as_ref() != Some(&path);
            let ends_a_run =
                is_another && next.full_run().is_some_and(|run| Some(run) != expendable.full_run());
            if ends_a_run || next.is_dirty() && !next.is_same_work(expendable) {
                return Ok(None);
            }
            self.keep_unsaved_edits(next);
            let mut before = Some(Arc::clone(&next.draft.text));
            if is_another {
                next.path.clone().zip(before).into_iter().for_each(|(left, draft)| history.park(left, draft));
                before = history.resume(&path);
                (next.revisions, next.unapplied, next.vetted) = Default::default();
            }
            before.filter(|before| **before != *text).into_iter().for_each(|before| history.push(before));
            self.load(next, path, text.into());
            Ok(Some(publish(next, history)))
        })
    }

    /// Makes `text`, which is on the disk at `path`, the open config.
    fn load(&self, next: &mut Snapshot, path: PathBuf, text: Arc<str>) {
        let left = next.path.replace(path.clone());
        next.saved = Arc::clone(&text);
        next.set_text(text);
        next.trust_as_loaded();
        next.changed_on_disk = false;
        if left == next.path {
            self.store_unapplied(next);
        } else {
            next.cancel_run();
            self.adopt_unapplied(next, &path);
        }
        if !next.is_running() {
            next.run = RunState::default();
        }
        let store = self.store(&path);
        // No copy is made of some other file that was opened.
        if next.is_config || store.has_seen_file() {
            self.note_read(next, &path, Arc::clone(&next.saved).as_bytes());
        }
        next.recovered = store.abandoned_draft(&next.saved).map(Arc::new);
        next.check_afresh();
        left.inspect(|left| self.store(left).drop_draft());
    }

    fn note_read(&self, next: &mut Snapshot, path: &Path, bytes: &[u8]) {
        if let Err(error) = self.store(path).note_read(bytes) {
            next.save_error = Some(format!("no copy of the file could be kept: {error}"));
        }
    }

    /// Writes the draft as `shown` over `replaced`. False if either is no longer so.
    pub fn save(&self, shown: &Snapshot, path: &Path, replaced: Option<&[u8]>) -> Result<bool, Refusal> {
        let saved = self.change(|next, _| {
            let path = self.locate(path)?;
            if !next.is_same_work(shown) || read_existing(&path)?.as_deref() != replaced {
                return Ok(false);
            }
            let (store, text) = (self.store(&path), Arc::clone(&next.draft.text));
            let keep = |bytes| store.note_read(bytes).and_then(|()| store.add_version(Reason::Saved, bytes));
            let kept = replaced.map(keep).transpose();
            if let Err(error) = replace(&path, &text) {
                kept.iter().flatten().for_each(Version::remove);
                return Err(cannot("save to", &path, error));
            }
            replaced.filter(|_| kept.is_ok()).inspect(|bytes| store.prune(Reason::Saved, bytes));
            let kept = kept.and(store.note_written(text.as_bytes()));
            // What is not applied goes along to the new file.
            if let Some(left) = next.path.as_deref() {
                let _ = self.store(left).keep_unapplied(&StoredUnapplied::default());
            }
            self.load(next, path, text);
            next.save_error = kept.err().map(|error| format!("the old version was not kept: {error}"));
            Ok(true)
        });
        saved.inspect_err(|refusal| self.amend(|next| next.save_error = Some(refusal.to_string())))
    }

    /// Follows the file for as long as the process lives.
    pub fn watch_disk(&self) {
        let mut last_seen = None;
        loop {
            std::thread::sleep(WATCH_INTERVAL);
            let snapshot = self.snapshot();
            let Some(path) = &snapshot.path else { continue };
            let stamp = fs::metadata(path).map(|file| (file.len(), file.modified().ok())).ok();
            let seen = Some((path.clone(), stamp, snapshot.is_dirty()));
            if seen != last_seen {
                self.catch_up();
            }
            last_seen = seen;
        }
    }

    /// The unsaved draft, if the open config is this file.
    pub fn draft_of(&self, path: &Path) -> Option<Arc<str>> {
        let now = self.snapshot();
        let is_open =
            now.is_dirty() && now.path.as_deref().is_some_and(|open| resolve(open) == resolve(path));
        is_open.then(|| Arc::clone(&now.draft.text))
    }

    /// The app itself has changed the file at `path` from `before` to `after`. An unsaved draft of it gets the
    /// same change from `rewrite`, as one undo step. If it cannot, the file counts as changed by another program.
    pub fn follow(
        &self,
        path: &Path,
        (before, after): (&str, &str),
        rewrite: impl FnOnce(&str) -> Option<String>,
    ) {
        let followed = self.change(|next, history| {
            let text = self.draft_of(path).and_then(|draft| rewrite(&draft));
            let text = text.ok_or_else(|| Refusal::declined("no draft follows"))?;
            if *next.saved == *before {
                (next.saved, next.changed_on_disk) = (after.into(), false);
                let _ = next.path.as_deref().map(|open| self.store(open).note_written(after.as_bytes()));
            }
            if *text != *next.draft.text {
                history.push(Arc::clone(&next.draft.text));
            }
            self.set_text(next, text.into(), crate::caller::Caller::Person)
        });
        if followed.is_err() {
            self.catch_up();
        }
    }

    /// With no unsaved edits, the editor follows the file, as one undo step. With some, it only says that it has changed.
    pub fn catch_up(&self) {
        let snapshot = self.snapshot();
        let Some(path) = snapshot.path.as_deref() else { return };
        let read = || String::from_utf8(read_bytes(&self.locate(path).ok()?).ok()?).ok();
        if !snapshot.changed_on_disk && read().as_deref() == Some(&snapshot.saved) {
            return;
        }
        let _ = self.change(|next, history| {
            // A save or an open may have come in between, so look again.
            if next.path.as_deref() == Some(path) {
                let text = read();
                next.changed_on_disk = text.as_deref() != Some(&next.saved);
                match text.filter(|_| next.changed_on_disk) {
                    Some(text) if next.is_dirty() => self.note_read(next, path, text.as_bytes()),
                    Some(text) => {
                        history.push(Arc::clone(&next.draft.text));
                        self.load(next, path.to_owned(), text.into());
                    }
                    None => {}
                }
            }
            Ok(())
        });
    }
}
