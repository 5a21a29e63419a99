//! What is kept about a config outside the user's folder. Later releases must read all of it.
//!
//! | Under `configs/<digest of its path>` | Is |
//! | --- | --- |
//! | `drafts/<app id>.json` | A [`RecoveredDraft`] |
//! | `unapplied/<app id>.json` | A [`StoredUnapplied`] |
//! | `<folder of a reason>/<milliseconds since 1970>.json5` | A [`Version`] |
//! | `last-seen.json5` | The file as an app last read or wrote it |

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::unapplied::StoredUnapplied;
use crate::{discovery, private};

/// Edits that an app left unsaved when it ended.
#[derive(Debug, Serialize, Deserialize)]
pub struct RecoveredDraft {
    pub config: String,
    pub time: SystemTime,
    /// The file's text when the edits began.
    pub base: String,
    pub text: String,
    #[serde(skip)]
    file: PathBuf,
}

impl RecoveredDraft {
    pub(super) fn discard(&self) {
        // Another app may have offered it too.
        let _ = fs::remove_file(&self.file);
    }
}

/// Why a text is no longer the file's or the draft's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The file, before a save.
    Saved,
    /// The file, before another program changed it.
    Overwritten,
    /// Unsaved edits that were given up.
    Discarded,
    /// An edit that was undone, and could no longer be redone after the next one.
    Undone,
}

impl Reason {
    const ALL: [Self; 4] = [Self::Saved, Self::Overwritten, Self::Discarded, Self::Undone];

    fn folder(self) -> &'static str {
        match self {
            Self::Saved => "versions",
            Self::Overwritten => "overwritten",
            Self::Discarded => "discarded",
            Self::Undone => "undone",
        }
    }

    /// Each has its own limit, so that many of one kind cannot push out another.
    pub(super) fn most_kept(self) -> usize {
        if self == Self::Saved { 10 } else { 50 }
    }
}

/// An earlier text of the config.
#[derive(Clone, Debug)]
pub struct Version {
    pub id: u64,
    pub reason: Reason,
    /// When it was replaced.
    pub time: SystemTime,
    file: PathBuf,
}

impl Version {
    pub fn text(&self) -> io::Result<String> {
        fs::read_to_string(&self.file)
    }

    fn holds(&self, bytes: &[u8]) -> bool {
        fs::metadata(&self.file).is_ok_and(|file| file.len() == bytes.len() as u64)
            && fs::read(&self.file).is_ok_and(|own| own == bytes)
    }

    pub(super) fn remove(&self) {
        // One too many does no harm.
        let _ = fs::remove_file(&self.file);
    }
}

pub(super) struct Store<'a> {
    private_folder: &'a Path,
    app_id: &'a str,
    config: PathBuf,
    folder: PathBuf,
}

impl<'a> Store<'a> {
    pub fn new(private_folder: &'a Path, app_id: &'a str, config: &Path) -> Self {
        let config = super::reach::resolve(config);
        let name = private::digest(config.to_string_lossy().as_bytes());
        Self { private_folder, app_id, config, folder: private_folder.join("configs").join(&name[..32]) }
    }

    fn own_draft(&self) -> PathBuf {
        self.folder.join("drafts").join(self.app_id).with_extension("json")
    }

    fn has_no_app(&self, file: &Path) -> bool {
        let app_id = file.file_stem().and_then(|stem| stem.to_str());
        app_id.is_some_and(|id| !discovery::is_running(self.private_folder, id))
    }

    pub fn keep_draft(&self, base: &str, text: &str) -> io::Result<()> {
        let draft = RecoveredDraft {
            config: self.config.display().to_string(),
            time: SystemTime::now(),
            base: base.to_owned(),
            text: text.to_owned(),
            file: self.own_draft(),
        };
        private::write(&draft.file, serde_json::to_vec(&draft)?)
    }

    pub fn drop_draft(&self) {
        // Usually there is none.
        let _ = fs::remove_file(self.own_draft());
    }

    /// The newest draft whose app has ended. Those that say no more than `current` are cleared.
    pub fn abandoned_draft(&self, current: &str) -> Option<RecoveredDraft> {
        let read = |file: PathBuf| {
            let draft: RecoveredDraft = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
            self.has_no_app(&file).then_some(RecoveredDraft { file, ..draft })
        };
        let drafts = private::files(&self.folder.join("drafts"), "json").into_iter().filter_map(read);
        let (needless, worthwhile): (Vec<_>, Vec<_>) = drafts.partition(|draft| draft.text == current);
        needless.iter().for_each(RecoveredDraft::discard);
        worthwhile.into_iter().max_by_key(|draft| draft.time)
    }

    fn own_unapplied_file(&self) -> PathBuf {
        self.folder.join("unapplied").join(self.app_id).with_extension("json")
    }

    pub fn own_unapplied(&self) -> Option<StoredUnapplied> {
        read_unapplied(&self.own_unapplied_file())
    }

    pub fn keep_unapplied(&self, stored: &StoredUnapplied) -> io::Result<()> {
        if stored.texts.is_empty() {
            // Usually there is none.
            let _ = fs::remove_file(self.own_unapplied_file());
            return Ok(());
        }
        private::write(&self.own_unapplied_file(), serde_json::to_vec(stored)?)
    }

    /// This app's, and those of apps that have ended, each with its file.
    pub fn left_unapplied(&self) -> Vec<(PathBuf, StoredUnapplied)> {
        let files = private::files(&self.folder.join("unapplied"), "json").into_iter();
        (files.filter(|file| *file == self.own_unapplied_file() || self.has_no_app(file)))
            .filter_map(|file| read_unapplied(&file).map(|stored| (file, stored)))
            .collect()
    }

    /// Removes those of `files` that are not this app's.
    pub fn forget_others<'f>(&self, files: impl Iterator<Item = &'f PathBuf>) {
        // Another app may have taken them up too.
        files.filter(|file| **file != self.own_unapplied_file()).for_each(|file| _ = fs::remove_file(file));
    }

    /// Newest first.
    pub fn versions(&self) -> Vec<Version> {
        let kept_for = |reason: Reason| {
            private::files(&self.folder.join(reason.folder()), "json5").into_iter().filter_map(move |file| {
                let id = file.file_stem()?.to_str()?.parse().ok()?;
                Some(Version { id, reason, time: UNIX_EPOCH.checked_add(Duration::from_millis(id))?, file })
            })
        };
        let mut all: Vec<_> = Reason::ALL.into_iter().flat_map(kept_for).collect();
        all.sort_by_key(|version| Reverse(version.id));
        all
    }

    /// Pushes out no other until [`Self::prune`].
    pub fn add_version(&self, reason: Reason, bytes: &[u8]) -> io::Result<Version> {
        let time = SystemTime::now();
        let now = time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
        // The order has to hold when two share a millisecond, or the clock is set back.
        let id = self.versions().first().map_or(now, |newest| now.max(newest.id + 1));
        let file = self.folder.join(reason.folder()).join(format!("{id:015}.json5"));
        // An edit does not wait for the disk.
        if reason == Reason::Undone {
            private::write(&file, bytes)?
        } else {
            private::write_durably(&file, bytes)?
        }
        Ok(Version { id, reason, time, file })
    }

    /// Removes the older copies of the newest version of this kind, which is `bytes`, and those past the limit.
    pub fn prune(&self, reason: Reason, bytes: &[u8]) {
        let older = self.versions().into_iter().filter(|version| version.reason == reason).skip(1);
        let (copies, others): (Vec<_>, Vec<_>) = older.partition(|version| version.holds(bytes));
        copies.iter().chain(others.iter().skip(reason.most_kept() - 1)).for_each(Version::remove);
    }

    pub fn keep(&self, reason: Reason, text: impl AsRef<[u8]>) -> io::Result<()> {
        self.add_version(reason, text.as_ref()).map(|_| self.prune(reason, text.as_ref()))
    }

    fn last_seen(&self) -> PathBuf {
        self.folder.join("last-seen.json5")
    }

    /// Notes what the file holds now. What it held before is kept, if that was something else.
    pub fn note_read(&self, bytes: &[u8]) -> io::Result<()> {
        match fs::read(self.last_seen()) {
            Ok(before) if before == bytes => return Ok(()),
            Ok(before) => self.keep(Reason::Overwritten, before)?,
            Err(_) => {}
        }
        self.note_written(bytes)
    }

    pub fn note_written(&self, bytes: &[u8]) -> io::Result<()> {
        private::write(&self.last_seen(), bytes)
    }

    /// Whether an app has had the file open as a config.
    pub fn has_seen_file(&self) -> bool {
        self.last_seen().exists()
    }
}

fn read_unapplied(file: &Path) -> Option<StoredUnapplied> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}
