//! The draft is always running: each template on show is dry-run on a sample at once, and then in full.
//! A preview is no run. It writes nothing, and leaves the last run alone.

mod chain;
mod pass;
mod starter;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use bxp_engine::config::Config;
use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::run::Control;
use parking_lot::Mutex;
use tokio::sync::watch;

use self::chain::Chain;
pub use self::pass::{Excerpt, PreviewPass};
pub use self::starter::{copying_keys, new_template};
use crate::events::{Event, Events};
use crate::workspace::{Snapshot, Workspace};

const SAMPLE_BYTES: usize = 64 << 10;
const PREVIEWS_KEPT: usize = 16;
/// How long a view waits for a sample. One that takes longer is announced when it is ready.
const MOMENT: Duration = Duration::from_millis(20);
/// Edits in quick succession start no full pass each.
const PAUSE_BEFORE_FULL_PASS: Duration = Duration::from_millis(150);

/// One template of one draft.
pub struct Preview {
    config: Option<PathBuf>,
    template: String,
    revision: u64,
    text: Arc<str>,
    inputs: u64,
    control: Arc<Control>,
    outcome: watch::Receiver<Option<Arc<PreviewPass>>>,
    /// What the draft gave before its last edit.
    pub before: Option<Arc<Excerpt>>,
}

impl Preview {
    fn start(snapshot: &Arc<Snapshot>, chain: Chain, inputs: u64, events: Events) -> Self {
        let (sender, outcome) = watch::channel(None);
        let control = Arc::<Control>::default();
        let (shown, template, shared) =
            (Arc::clone(snapshot), chain.template.id.clone(), Arc::clone(&control));
        let started = Instant::now();
        // If no thread starts the sender is dropped, and there is no outcome.
        let _ = thread::Builder::new().name("preview".to_owned()).spawn(move || {
            for sample in [Some(SAMPLE_BYTES), None] {
                let outcome = PreviewPass::of(&chain, &shown, sample, Arc::clone(&shared));
                if shared.is_cancelled() {
                    break;
                }
                let is_final = sample.is_none() || !outcome.is_sample();
                sender.send_replace(Some(Arc::new(outcome)));
                if started.elapsed() >= MOMENT {
                    events.send(Event::Preview);
                }
                if is_final {
                    break;
                }
                thread::sleep(PAUSE_BEFORE_FULL_PASS);
            }
        });
        Self {
            config: snapshot.path.clone(),
            template,
            revision: snapshot.revision,
            text: Arc::clone(&snapshot.draft.text),
            inputs,
            control,
            outcome,
            before: None,
        }
    }

    /// The best so far.
    pub fn now(&self) -> Option<Arc<PreviewPass>> {
        self.outcome.borrow().clone()
    }

    /// Waits for the first outcome. `None` if a later draft has overtaken it.
    pub async fn first(&self) -> Option<Arc<PreviewPass>> {
        self.outcome.clone().wait_for(Option::is_some).await.ok()?.clone()
    }

    /// The first outcome, if it comes too soon for anyone to notice the wait.
    pub async fn soon(&self) -> Option<Arc<PreviewPass>> {
        tokio::time::timeout(MOMENT, self.first()).await.ok()?
    }

    /// Waits for all rows.
    pub async fn last(&self) -> Option<Arc<PreviewPass>> {
        let mut outcome = self.outcome.clone();
        while outcome.changed().await.is_ok() {}
        self.now()
    }

    fn excerpt(&self) -> Option<Arc<Excerpt>> {
        self.now().map(|outcome| Arc::clone(&outcome.excerpt)).or_else(|| self.before.clone())
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        self.control.cancel();
    }
}

/// Why a template has no preview.
pub enum Obstacle {
    HasErrors,
    MayNotRead(Box<Diagnostic>),
}

pub struct Previews {
    /// The latest preview of each template, oldest first.
    latest: Mutex<Vec<Arc<Preview>>>,
    workspace: Arc<Workspace>,
    events: Events,
}

impl Previews {
    pub fn new(workspace: Arc<Workspace>, events: Events) -> Self {
        Self { latest: Mutex::default(), workspace, events }
    }

    /// The last that a template gave, also while it has errors.
    pub fn last_excerpt(&self, snapshot: &Snapshot, template: &str) -> Option<Arc<Excerpt>> {
        let previews = self.latest.lock();
        previews.iter().find(|own| own.config == snapshot.path && own.template == template)?.excerpt()
    }

    /// The sample of a `config` that stands in for the snapshot's own. It converts on the calling thread.
    pub fn sample_of(&self, config: &Config, snapshot: &Snapshot, id: &str) -> Result<PreviewPass, Obstacle> {
        let chain = Chain::leading_to(id, config, snapshot, &self.workspace)?;
        Ok(PreviewPass::of(&chain, snapshot, Some(SAMPLE_BYTES), Arc::default()))
    }

    /// Starts it, unless it has been started for this draft and these inputs. It looks at the file system.
    pub fn of(&self, snapshot: &Arc<Snapshot>, id: &str) -> Result<Arc<Preview>, Obstacle> {
        let chain = Chain::leading_to(id, &snapshot.draft.loaded.config, snapshot, &self.workspace)?;
        let inputs = chain.stamp_of_inputs(snapshot.folder());

        let mut previews = self.latest.lock();
        let earlier = previews.iter().find(|own| own.config == snapshot.path && own.template == id).cloned();
        let is_current = |own: &&Arc<Preview>| {
            own.revision > snapshot.revision || own.revision == snapshot.revision && own.inputs == inputs
        };
        if let Some(current) = earlier.as_ref().filter(is_current) {
            return Ok(Arc::clone(current));
        }
        let mut preview = Preview::start(snapshot, chain, inputs, self.events.clone());
        if let Some(earlier) = earlier {
            earlier.control.cancel();
            preview.before =
                if earlier.text == preview.text { earlier.before.clone() } else { earlier.excerpt() };
        }
        previews.retain(|own| own.config == snapshot.path && own.template != id);
        previews.iter().filter(|own| own.revision < snapshot.revision).for_each(|own| own.control.cancel());
        if previews.len() >= PREVIEWS_KEPT {
            previews.remove(0);
        }
        let preview = Arc::new(preview);
        previews.push(Arc::clone(&preview));
        Ok(preview)
    }
}
