//! What is kept about a config outside the user's folder: unsaved drafts and earlier versions.
//!
//! Under `configs/<digest of its path>`, `drafts/<app id>.json` is a [`RecoveredDraft`] and
//! `versions/<milliseconds since 1970>.json5` is the file as it was. Later releases must read both.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::{discovery, private};

const VERSIONS_KEPT: usize = 10;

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

/// The file as it was before a save.
#[derive(Clone, Debug)]
pub struct Version {
    pub id: u64,
    /// When it was replaced.
    pub time: SystemTime,
    file: PathBuf,
}

impl Version {
    pub fn text(&self) -> io::Result<String> {
        fs::read_to_string(&self.file)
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
            let abandoned = !discovery::is_running(self.private_folder, file.file_stem()?.to_str()?);
            abandoned.then_some(RecoveredDraft { file, ..draft })
        };
        let drafts = private::files(&self.folder.join("drafts"), "json").into_iter().filter_map(read);
        let (needless, worthwhile): (Vec<_>, Vec<_>) = drafts.partition(|draft| draft.text == current);
        needless.iter().for_each(RecoveredDraft::discard);
        worthwhile.into_iter().max_by_key(|draft| draft.time)
    }

    /// Newest first.
    pub fn versions(&self) -> Vec<Version> {
        let describe = |file: PathBuf| {
            let id = file.file_stem()?.to_str()?.parse().ok()?;
            Some(Version { id, time: UNIX_EPOCH.checked_add(Duration::from_millis(id))?, file })
        };
        private::files(&self.folder.join("versions"), "json5")
            .into_iter()
            .rev()
            .filter_map(describe)
            .collect()
    }

    pub fn keep_version(&self, bytes: &[u8]) -> io::Result<()> {
        let earlier = self.versions();
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
        // The order has to hold when two saves share a millisecond, or the clock is set back.
        let id = earlier.first().map_or(now, |newest| now.max(newest.id + 1));
        private::write_durably(&self.folder.join("versions").join(format!("{id:015}.json5")), bytes)?;
        earlier.iter().skip(VERSIONS_KEPT - 1).try_for_each(|oldest| fs::remove_file(&oldest.file))
    }
}
