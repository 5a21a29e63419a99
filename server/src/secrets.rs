//! The two credentials. They differ, so an agent's never approves its own request.

use std::collections::VecDeque;
use std::path::Path;
use std::{fs, io};

use constant_time_eq::constant_time_eq;
use parking_lot::Mutex;

use crate::private;

const UNUSED_LINKS_KEPT: usize = 64;

pub struct Secrets {
    /// New at each start: a browser also sends its cookie to whatever takes the port next.
    editor_key: String,
    /// Kept between starts, so that an agent's registration goes on working.
    agent_token: String,
    /// The keys of links that have not been opened yet.
    tickets: Mutex<VecDeque<String>>,
}

fn same(shown: &str, secret: &str) -> bool {
    constant_time_eq(shown.as_bytes(), secret.as_bytes())
}

impl Secrets {
    pub fn load(private_folder: &Path) -> io::Result<Self> {
        let file = private_folder.join("agent-token");
        let fresh = private::secret();
        let stored = fs::read_to_string(&file).unwrap_or_default().trim().to_owned();
        let agent_token = if stored.len() >= fresh.len() {
            stored
        } else {
            private::write(&file, &fresh)?;
            fresh
        };
        Ok(Self { editor_key: private::secret(), agent_token, tickets: Mutex::default() })
    }

    pub fn agent_token(&self) -> &str {
        &self.agent_token
    }

    pub fn editor_key(&self) -> &str {
        &self.editor_key
    }

    pub fn is_agent_token(&self, shown: &str) -> bool {
        same(shown, &self.agent_token)
    }

    pub fn is_editor_key(&self, shown: &str) -> bool {
        same(shown, &self.editor_key)
    }

    pub fn new_ticket(&self) -> String {
        let ticket = private::secret();
        let mut tickets = self.tickets.lock();
        tickets.push_front(ticket.clone());
        tickets.truncate(UNUSED_LINKS_KEPT);
        ticket
    }

    pub fn redeem_ticket(&self, shown: &str) -> bool {
        let mut tickets = self.tickets.lock();
        tickets
            .iter()
            .position(|ticket| same(shown, ticket))
            .and_then(|index| tickets.remove(index))
            .is_some()
    }
}
