//! The state that every route and command shares.

use std::io;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::activity::Activity;
use crate::answers::OwedAnswers;
use crate::approvals::Approvals;
use crate::discovery::Registration;
use crate::events::Events;
use crate::imports::Imports;
use crate::listener::Listener;
use crate::preferences::{AgentControl, Preferences};
use crate::preview::Previews;
use crate::screen::Screen;
use crate::secrets::Secrets;
use crate::sessions::Sessions;
use crate::workspace::Workspace;

/// A cheap handle on the running app.
#[derive(Clone)]
pub struct App(Arc<Parts>);

pub struct Parts {
    pub workspace: Arc<Workspace>,
    pub imports: Imports,
    pub events: Events,
    pub approvals: Approvals,
    pub activity: Activity,
    pub owed_answers: OwedAnswers,
    pub preferences: Arc<Preferences>,
    pub listener: Listener,
    pub sessions: Sessions,
    pub secrets: Secrets,
    pub screen: Screen,
    pub previews: Previews,
    pub registration: Arc<Registration>,
    pub private_folder: PathBuf,
    /// Cancelled to end the process.
    pub closing: CancellationToken,
}

impl App {
    /// `port` is the flag's, which wins over the environment and the preferences.
    pub fn new(private_folder: PathBuf, port: Option<u16>) -> io::Result<Self> {
        let events = Events::default();
        let secrets = Secrets::load(&private_folder)?;
        let registration = Arc::new(Registration::new(&private_folder, &secrets)?);
        let workspace =
            Arc::new(Workspace::new(private_folder.clone(), registration.id.clone(), events.clone()));
        let preferences = Arc::new(Preferences::load(&private_folder, port, events.clone()));
        Ok(Self(Arc::new(Parts {
            imports: Imports::new(Arc::clone(&workspace), Arc::clone(&preferences), events.clone()),
            approvals: Approvals::new(events.clone()),
            activity: Activity::new(events.clone()),
            listener: Listener::new(Arc::clone(&registration), events.clone()),
            sessions: Sessions::default(),
            owed_answers: OwedAnswers::default(),
            screen: Screen::default(),
            previews: Previews::new(Arc::clone(&workspace), events.clone()),
            closing: CancellationToken::new(),
            workspace,
            preferences,
            secrets,
            registration,
            private_folder,
            events,
        })))
    }

    /// The settings in effect. Auto-approve is never on while other machines can connect.
    pub fn agent_control(&self) -> AgentControl {
        let mut control = self.preferences.agent_control();
        control.auto_approve &= self.listener.status().is_local();
        control
    }

    /// A link that lets one browser in, once.
    pub fn new_link(&self) -> String {
        format!("{}/?key={}", self.listener.status().url(), self.secrets.new_ticket())
    }
}

impl Deref for App {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}
