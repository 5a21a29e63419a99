//! The open config, its history and the last run. One per process.

mod disk;
mod file_checks;
mod history;
mod reach;
mod runs;
mod snapshot;
mod store;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;

pub use self::disk::{create_file, is_named_json, read_existing, unused_name};
use self::history::History;
pub use self::history::{Basis, Step};
pub use self::reach::{map_files, resolve};
pub use self::runs::{RunMode, RunState, RunStatus, Trace, TracedFile};
pub use self::snapshot::{Draft, Snapshot, explained};
use self::store::Store;
pub use self::store::{RecoveredDraft, Version};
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
        can_undo: history.can(Step::Undo),
        can_redo: history.can(Step::Redo),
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
        let mut history = self.history.lock();
        let mut next = Snapshot::clone(&self.snapshot());
        let outcome = work(&mut next, &mut history)?;
        self.current.send_replace(publish(&next, &history));
        self.events.send(Event::Workspace);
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
        basis: Option<Basis>,
        rewrite: impl FnOnce(&Snapshot) -> Result<String, Refusal>,
    ) -> Result<Arc<Snapshot>, Refusal> {
        self.change(|next, history| {
            if basis.is_some_and(|basis| !history.still_holds(basis, next)) {
                return Err(Refusal::declined(
                    "the config has changed since this page showed it, so the edit was not made",
                ));
            }
            let text = rewrite(next)?;
            if *text == *next.draft.text {
                return Err(Refusal::declined("the config says that already"));
            }
            let before = Arc::clone(&next.draft.text);
            self.set_text(next, history, text.into(), author)?;
            history.push(before);
            Ok(publish(next, history))
        })
    }

    pub fn step(&self, step: Step) -> Result<Arc<Snapshot>, Refusal> {
        self.change(|next, history| {
            let text = history.peek(step).ok_or_else(|| Refusal::declined(step.nothing_left()))?;
            let left = Arc::clone(&next.draft.text);
            self.set_text(next, history, text, Caller::Agent)?;
            history.take(step, left);
            Ok(publish(next, history))
        })
    }

    /// Drops the unsaved edits and the history.
    pub fn reset(&self) -> Result<(), Refusal> {
        self.change(|next, history| {
            self.set_text(next, history, Arc::clone(&next.saved), Caller::Person)?;
            history.clear();
            Ok(())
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

    fn set_text(
        &self,
        next: &mut Snapshot,
        history: &mut History,
        text: Arc<str>,
        author: Caller,
    ) -> Result<(), Refusal> {
        if text.len() > bxp_engine::limits::CONFIG_BYTES {
            return Err(Refusal::declined(disk::TOO_LARGE));
        }
        history.remember(next);
        next.set_text(text);
        next.note_author(author == Caller::Person);
        next.check();
        self.store_draft(next);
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

    /// The open config's kept versions, newest first.
    pub fn versions(&self) -> Vec<Version> {
        self.snapshot().path.as_deref().map(|path| self.store(path).versions()).unwrap_or_default()
    }

    /// Takes up the draft that an earlier app left, as an edit, or discards it.
    pub fn settle_recovered_draft(&self, recover: bool) -> Result<(), Refusal> {
        self.change(|next, history| {
            let (Some(found), Some(path)) = (next.recovered.take(), next.path.clone()) else {
                return Err(Refusal::declined("there is no draft to recover"));
            };
            if recover {
                let before = Arc::clone(&next.draft.text);
                // If the file has changed since the draft was made, saving it has to ask.
                next.changed_on_disk |= *next.saved != *found.base;
                next.saved = found.base.as_str().into();
                // Who wrote the draft is not known any more.
                self.set_text(next, history, found.text.as_str().into(), Caller::Agent)?;
                history.push(before);
            }
            found.discard();
            next.recovered = self.store(&path).abandoned_draft(&next.draft.text).map(Arc::new);
            Ok(())
        })
    }

    /// The person has agreed to lose the unsaved edits.
    pub fn forget_draft(&self) {
        if let Some(path) = &self.snapshot().path {
            self.store(path).drop_draft();
        }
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
