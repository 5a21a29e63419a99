//! The agents that are connected to `/mcp`.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::session::{SessionId, SessionManager};

/// One more closes the session that has gone unused for longest.
const MOST_SESSIONS: usize = 128;
/// How long an agent without a session counts as connected after a call.
const SESSIONLESS_PRESENCE: Duration = Duration::from_secs(60);

pub struct Sessions {
    pub manager: Arc<LocalSessionManager>,
    /// The one used last comes last.
    by_use: Mutex<VecDeque<SessionId>>,
    last_sessionless_call: Mutex<Option<Instant>>,
}

impl Default for Sessions {
    fn default() -> Self {
        let mut manager = LocalSessionManager::default();
        // An agent may think, or wait for its user, for hours.
        manager.session_config.keep_alive = None;
        manager.session_config.sse_retry = None;
        // Every answer would be kept for a minute, in case its agent asked for it again.
        manager.session_config.completed_cache_ttl = Duration::ZERO;
        Self { manager: Arc::new(manager), by_use: Mutex::default(), last_sessionless_call: Mutex::default() }
    }
}

impl Sessions {
    pub async fn any_agent(&self) -> bool {
        let called = self.last_sessionless_call.lock().is_some_and(|at| at.elapsed() < SESSIONLESS_PRESENCE);
        called || !self.manager.sessions.read().await.is_empty()
    }

    pub async fn note_use(&self, session: Option<SessionId>) {
        let Some(session) = session else {
            *self.last_sessionless_call.lock() = Some(Instant::now());
            return;
        };
        let oldest = {
            let open = self.manager.sessions.read().await;
            let mut by_use = self.by_use.lock();
            by_use.retain(|other| *other != session && open.contains_key(other));
            by_use.extend(open.contains_key(&session).then_some(session));
            if by_use.len() > MOST_SESSIONS { by_use.pop_front() } else { None }
        };
        self.close(oldest).await;
    }

    pub async fn close_all(&self) {
        *self.last_sessionless_call.lock() = None;
        let all = std::mem::take(&mut *self.by_use.lock());
        self.close(all).await;
    }

    async fn close(&self, sessions: impl IntoIterator<Item = SessionId>) {
        for session in sessions {
            // It may have ended by itself.
            let _ = self.manager.close_session(&session).await;
        }
    }
}
