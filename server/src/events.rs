//! Tells every open page what has changed.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::broadcast;

/// How long a page that is loading or reloading still counts as open.
const LOADING_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// There is a new snapshot.
    Workspace,
    /// A run has started, made progress or ended.
    Run,
    /// A preview that took a while has more to show.
    Preview,
    /// A question has come or gone.
    Questions,
    Activity,
    /// The IMPORT tab's files, choices or symbols.
    Import,
    /// The window has taken dropped files to the IMPORT tab, or says why not.
    Dropped(Option<String>),
    /// The window, which has no list of downloads, has saved one here. `None` when that failed.
    Downloaded(Option<PathBuf>),
    /// Preferences, Agent control or the listening address.
    Settings,
    /// An agent wants the person to see this.
    Reveal(Place),
    /// A page should draw itself and post the PNG to `/screenshot/<id>`.
    Screenshot {
        id: u64,
        /// Without what may show a book or a dropped file.
        conceals: bool,
    },
    /// The app has a new address. Each page goes on at a link of its own, from `App::new_link`.
    Moved,
    Closing,
    /// The page fell behind, and anything may have changed.
    Missed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// The CONFIG tab, at this node. The empty path is the tab alone.
    Node(Vec<String>),
    /// The RUNNER tab.
    Runner,
    /// The RUNNER tab, at a row (from 1) of one of the last run's files (from 0).
    Row { file: usize, row: u64 },
}

#[derive(Clone)]
pub struct Events {
    sender: broadcast::Sender<Event>,
    last_seen: Arc<Mutex<Option<Instant>>>,
}

impl Default for Events {
    fn default() -> Self {
        Self { sender: broadcast::Sender::new(256), last_seen: Arc::default() }
    }
}

impl Events {
    pub fn send(&self, event: Event) {
        // With no page open there is nobody to tell.
        let _ = self.sender.send(event);
    }

    /// Counts as an open page for as long as it is held.
    pub fn watch(&self) -> Viewer {
        Viewer { receiver: self.sender.subscribe(), events: self.clone(), ended: false }
    }

    pub fn open_pages(&self) -> usize {
        self.sender.receiver_count()
    }

    /// Notes that a page is on its way.
    pub fn expect_page(&self) {
        *self.last_seen.lock() = Some(Instant::now());
    }

    pub fn has_audience(&self) -> bool {
        self.open_pages() > 0 || self.last_seen.lock().is_some_and(|seen| seen.elapsed() < LOADING_TIME)
    }
}

pub struct Viewer {
    receiver: broadcast::Receiver<Event>,
    events: Events,
    ended: bool,
}

impl Viewer {
    /// `Moved` and `Closing` are a viewer's last events.
    pub async fn next(&mut self) -> Option<Event> {
        if self.ended {
            return None;
        }
        let event = self.receiver.recv().await.unwrap_or(Event::Missed);
        self.ended = matches!(event, Event::Moved | Event::Closing);
        Some(event)
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.events.expect_page();
    }
}
