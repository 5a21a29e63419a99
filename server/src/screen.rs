//! What the person is looking at: the window, or else a browser tab.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::events::{Event, Events};

const DRAWING_TIME: Duration = Duration::from_secs(15);

/// Work for the window's own thread.
#[derive(Debug)]
pub enum WindowRequest {
    Raise,
    /// Asks for a look without taking the keyboard.
    Attention,
    Title(String),
    /// Answered with a PNG, or dropped where the window cannot make one.
    Snapshot(oneshot::Sender<Vec<u8>>),
    /// The person has chosen Quit in the menu.
    #[cfg_attr(not(target_os = "macos"), allow(dead_code, reason = "only macOS has a menu"))]
    Quit,
    Close,
}

type WindowHandle = Box<dyn Fn(WindowRequest) + Send + Sync>;

#[derive(Default)]
pub struct Screen {
    window: OnceLock<WindowHandle>,
    next_drawing: AtomicU64,
    drawings: Mutex<HashMap<u64, oneshot::Sender<Vec<u8>>>>,
}

impl Screen {
    pub fn attach_window(&self, handle: WindowHandle) {
        self.window.get_or_init(|| handle);
    }

    /// False when there is no window.
    pub fn tell_window(&self, request: WindowRequest) -> bool {
        self.window.get().map(|window| window(request)).is_some()
    }

    /// A PNG, and whether it is of the `window` or of a `browser` tab. Only a page that draws itself can leave out
    /// what is private, so with `conceals` the window's page counts as a tab.
    pub async fn capture(
        &self,
        events: &Events,
        conceals: bool,
    ) -> Result<(Vec<u8>, &'static str), &'static str> {
        let (sender, snapshot) = oneshot::channel();
        if conceals {
            drop(sender);
        } else {
            self.tell_window(WindowRequest::Snapshot(sender));
        }
        if let Ok(png) = snapshot.await {
            return Ok((png, "window"));
        }
        if events.open_pages() == 0 {
            return Err(
                "No view is open: the app has no window and no browser tab. `bxp-gui --browser` opens one.",
            );
        }
        let id = self.next_drawing.fetch_add(1, Ordering::Relaxed);
        let (sender, drawing) = oneshot::channel();
        {
            let mut drawings = self.drawings.lock();
            drawings.retain(|_, waiting| !waiting.is_closed());
            drawings.insert(id, sender);
        }
        events.send(Event::Screenshot { id, conceals });
        match tokio::time::timeout(DRAWING_TIME, drawing).await {
            Ok(Ok(png)) => Ok((png, "browser")),
            _ => {
                Err("No open tab sent a picture of itself. Ask the person to bring the editor to the front.")
            }
        }
    }

    /// The first tab to answer wins.
    pub fn deliver(&self, id: u64, png: Vec<u8>) {
        if let Some(waiting) = self.drawings.lock().remove(&id) {
            let _ = waiting.send(png);
        }
    }
}
