//! The open config, its history and the last run. One per process.

mod disk;
mod file_checks;
mod history;
mod reach;
mod revisions;
mod runs;
mod sharing;
mod snapshot;
mod store;
mod unapplied;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;

pub use self::disk::{create_file, is_named_json, read_existing, unused_name};
use self::history::History;
pub use self::history::Step;
pub use self::reach::{map_files, resolve};
pub use self::revisions::Basis;
pub use self::runs::{RunMode, RunState, RunStatus, Trace, TracedFile};
pub use self::sharing::{Sharing, not_shared};
pub use self::snapshot::{Draft, Snapshot, explained};
use self::store::Store;
pub use self::store::{Reason, RecoveredDraft, Version};
pub use self::unapplied::Unapplied;
use crate::caller::Caller;
use crate::events::{Event, Events};
use crate::refusal::Refusal;

pub struct Workspace {
    /// Readers never wait for a writer.
    current: watch::Sender<Arc<Snapshot>>,
    /// Held for the length of a change.
    history: Mutex<History>,
    pub private_folder: PathBuf,
    app_id: String,
    events: Events,
}

fn publish(next: &Snapshot, history: &History) -> Arc<Snapshot> {
    Arc::new(Snapshot {
        can_undo: history.peek(Step::Undo).is_some(),
        can_redo: history.peek(Step::Redo).is_some(),
        ..next.clone()
    })
}

impl Workspace {
    pub fn new(private_folder: PathBuf, app_id: String, events: Events) -> Self {
        let current = watch::Sender::new(Arc::new(Snapshot::default()));
        Self { current, history: Mutex::default(), private_folder, app_id, events }
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.current.borrow())
    }

    /// Resolves once the draft, its file or the choice of template differs from `seen`.
    pub async fn changed_since(&self, seen: &Snapshot) {
        // The sender lives as long as `self`.
        let _ = self.current.subscribe().wait_for(|now| !now.is_same_work(seen)).await;
    }

    /// Works on a copy, so a refusal or a panic leaves the workspace as it was.
    fn change<T>(
        &self,
        work: impl FnOnce(&mut Snapshot, &mut History) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.change_quietly(work).inspect(|_| self.events.send(Event::Workspace))
    }

    /// Tells no page.
    fn change_quietly<T>(
        &self,
        work: impl FnOnce(&mut Snapshot, &mut History) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut history = self.history.lock();
        let mut next = Snapshot::clone(&self.snapshot());
        let outcome = work(&mut next, &mut history)?;
        self.current.send_replace(publish(&next, &history));
        Ok(outcome)
    }

    /// A change that cannot be refused, and leaves the text alone.
    fn amend(&self, work: impl FnOnce(&mut Snapshot)) {
        let _ = self.change(|next, _| {
            work(next);
            Ok(())
        });
    }

    /// Makes the text that `rewrite` gives the draft, as one undo step.
    pub fn edit(
        &self,
        author: Caller,
        rewrite: impl FnOnce(&Snapshot) -> Result<String, Refusal>,
    ) -> Result<Arc<Snapshot>, Refusal> {
        self.change(|next, history| {
            let text = rewrite(next)?;
            if *text == *next.draft.text {
                return Err(Refusal::declined("the config says that already"));
            }
            let before = Arc::clone(&next.draft.text);
            self.set_text(next, text.into(), author)?;
            history.push(before);
            let undone = history.drain_redo().take(Reason::Undone.most_kept());
            undone.for_each(|text| self.keep(next, Reason::Undone, &text));
            Ok(publish(next, history))
        })
    }

    pub fn step(&self, step: Step) -> Result<Arc<Snapshot>, Refusal> {
        self.change(|next, history| {
            let text = history.peek(step).ok_or_else(|| Refusal::declined(step.nothing_left()))?;
            let left = Arc::clone(&next.draft.text);
            // The file may have been something else once, which no agent is to read.
            next.is_config = false;
            self.set_text(next, text, Caller::Agent)?;
            history.take(step, left);
            Ok(publish(next, history))
        })
    }

    /// Goes back to the file's text, as one undo step.
    pub fn reset(&self) -> Result<(), Refusal> {
        self.change(|next, history| {
            if next.is_dirty() {
                self.keep_unsaved_edits(next);
                history.push(Arc::clone(&next.draft.text));
            }
            self.set_text(next, Arc::clone(&next.saved), Caller::Person)
        })
    }

    /// Looks at the file system again.
    pub fn validate(&self) -> Arc<Snapshot> {
        self.amend(|next| {
            next.file_checks_off = false;
            next.check_afresh();
        });
        self.snapshot()
    }

    pub fn set_template(&self, id: String) {
        self.amend(|next| next.active_template = id);
    }

    fn set_text(&self, next: &mut Snapshot, text: Arc<str>, author: Caller) -> Result<(), Refusal> {
        if text.len() > bxp_engine::limits::CONFIG_BYTES {
            return Err(Refusal::declined(disk::TOO_LARGE));
        }
        next.set_text(text);
        next.note_author(author == Caller::Person);
        next.check();
        self.store_draft(next);
        self.store_unapplied(next);
        Ok(())
    }

    fn store(&self, config: &Path) -> Store<'_> {
        Store::new(&self.private_folder, &self.app_id, config)
    }

    /// Done before an edit is answered, so that no crash can lose one that was.
    fn store_draft(&self, next: &mut Snapshot) {
        let Some(store) = next.path.as_deref().map(|path| self.store(path)) else { return };
        if !next.is_dirty() {
            store.drop_draft();
        } else if let Err(error) = store.keep_draft(&next.saved, &next.draft.text) {
            next.save_error =
                Some(format!("the edits would not survive a crash, so save them soon: {error}"));
        }
    }

    /// Adds `text` to the open config's versions. A failure is left on show.
    fn keep(&self, next: &mut Snapshot, reason: Reason, text: &str) {
        if let Some(Err(error)) = next.path.as_deref().map(|path| self.store(path).keep(reason, text)) {
            next.save_error = Some(format!("the earlier edits could not be kept: {error}"));
        }
    }

    /// Before the draft gives way to another text.
    fn keep_unsaved_edits(&self, next: &mut Snapshot) {
        if next.is_dirty() {
            self.keep(next, Reason::Discarded, &Arc::clone(&next.draft.text));
        }
    }

    /// The open config's kept versions, newest first.
    pub fn versions(&self) -> Vec<Version> {
        self.snapshot().path.as_deref().map(|path| self.store(path).versions()).unwrap_or_default()
    }

    /// Takes up the draft that an earlier app left, as an edit, or moves it to the versions.
    pub fn settle_recovered_draft(&self, recover: bool) -> Result<(), Refusal> {
        self.change(|next, history| {
            let (Some(found), Some(path)) = (next.recovered.take(), next.path.clone()) else {
                return Err(Refusal::declined("there is no draft to recover"));
            };
            if recover {
                let before = Arc::clone(&next.draft.text);
                self.keep_unsaved_edits(next);
                // If the file has changed since the draft was made, saving it has to ask.
                next.changed_on_disk |= *next.saved != *found.base;
                next.saved = found.base.as_str().into();
                // Who wrote the draft is not known any more.
                self.set_text(next, found.text.as_str().into(), Caller::Agent)?;
                history.push(before);
            } else {
                self.store(&path).keep(Reason::Discarded, &found.text)?;
            }
            found.discard();
            next.recovered = self.store(&path).abandoned_draft(&next.draft.text).map(Arc::new);
            Ok(())
        })
    }

    /// The person has agreed to give the unsaved edits up, so they are not offered at the next start.
    pub fn forget_draft(&self) {
        self.amend(|next| {
            self.keep_unsaved_edits(next);
            next.path.as_deref().inspect(|path| self.store(path).drop_draft());
        });
    }

    /// Before the process ends: stops a run, and lets a save that has begun finish.
    pub fn wind_down(&self) {
        let deadline = Instant::now() + Duration::from_secs(2);
        while self.snapshot().cancel_run() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        // The lock is never given back, so no other can begin.
        std::mem::forget(self.history.try_lock_until(deadline));
    }
}
