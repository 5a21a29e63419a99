//! `bxp-gui.json`: one flat object, whose unknown keys are kept.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::events::{Event, Events};
use crate::private;

pub const THEME: &str = "bxp-ui.theme";
pub const ZOOM: &str = "bxp-gui.zoom";
pub const RECENT: &str = "bxp-ui.recent";
pub const PLACES: &str = "bxp-gui.customPlaces";
const ENABLED: &str = "bxp-gui.mcp-enabled";
const HOST: &str = "bxp-gui.mcpHost";
const PORT: &str = "bxp-gui.mcpPort";
const AUTO_APPROVE: &str = "bxp-gui.mcpAutoApprove";
const ORIGINS: &str = "bxp-gui.mcpOriginAllowlist";

const HOST_VARIABLE: &str = "BXP_GUI_MCP_HOST";
const PORT_VARIABLE: &str = "BXP_GUI_MCP_PORT";
const AUTO_APPROVE_VARIABLE: &str = "BXP_GUI_MCP_AUTO_APPROVE";
const WAIT_VARIABLE: &str = "BXP_GUI_MCP_WAIT_SECONDS";

/// Claude Desktop and Codex end a call after 60.
const DEFAULT_WAIT_SECONDS: u16 = 45;
const DEFAULT_PORT: u16 = 7717;
const RECENT_KEPT: usize = 10;

/// The stored preferences. A bad value reads as the default.
#[derive(Clone, Debug, Default)]
pub struct Stored(pub Map<String, Value>);

impl Stored {
    fn read(file: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(file).ok()?).ok().map(Self)
    }

    pub fn value<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(self.0.get(key)?).ok()
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.to_owned(), value.into());
    }

    /// `light`, `dark` or `system`.
    pub fn theme(&self) -> &'static str {
        let stored = self.0.get(THEME).and_then(Value::as_str);
        ["light", "dark"].into_iter().find(|theme| stored == Some(theme)).unwrap_or("system")
    }

    /// In percent. A stored number below 5 is a factor.
    pub fn zoom(&self) -> u16 {
        let percent = self.value(ZOOM).map(|zoom: f64| if zoom < 5.0 { zoom * 100.0 } else { zoom }.round());
        percent.filter(|percent| (50.0..=300.0).contains(percent)).map_or(100, |percent| percent as u16)
    }

    /// Newest first.
    pub fn recent(&self) -> Vec<PathBuf> {
        self.value(RECENT).unwrap_or_default()
    }

    /// The folders that the person has pinned.
    pub fn places(&self) -> Vec<PathBuf> {
        self.value(PLACES).unwrap_or_default()
    }

    pub fn set_paths(&mut self, key: &str, paths: &[PathBuf]) {
        self.set(key, paths.iter().filter_map(|path| path.to_str()).collect::<Vec<_>>());
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AgentControl {
    /// Whether `/mcp` is served.
    pub enabled: bool,
    pub host: String,
    pub port: u16,
    pub auto_approve: bool,
    pub origins: Vec<String>,
}

impl AgentControl {
    /// The environment wins over a preference.
    fn at_start(stored: &Stored) -> Self {
        let auto_approve = variable(AUTO_APPROVE_VARIABLE)
            .map(|value| value != "0" && !value.eq_ignore_ascii_case("false"))
            .or_else(|| stored.0.get(AUTO_APPROVE).map(|value| value == true || value == "true"));
        Self {
            enabled: !stored.0.get(ENABLED).is_some_and(|value| value == "false" || value == false),
            host: variable(HOST_VARIABLE).or_else(|| stored.value(HOST)).unwrap_or("127.0.0.1".to_owned()),
            port: port_in_environment().or_else(|| stored.value(PORT)).unwrap_or(DEFAULT_PORT),
            auto_approve: auto_approve.unwrap_or(false),
            origins: stored.value(ORIGINS).unwrap_or_default(),
        }
    }

    /// Only an IP literal leaves the loopback address: a name is never looked up.
    pub fn address(&self) -> SocketAddr {
        SocketAddr::new(self.ip().unwrap_or(Ipv4Addr::LOCALHOST.into()), self.port)
    }

    /// `None` if the host is neither an IP literal nor `localhost`.
    pub fn ip(&self) -> Option<IpAddr> {
        match self.host.trim() {
            name if name.eq_ignore_ascii_case("localhost") => Some(Ipv4Addr::LOCALHOST.into()),
            literal => literal.trim_matches(['[', ']']).parse().ok(),
        }
    }

    fn entries(&self) -> [(&'static str, Value); 5] {
        [
            (ENABLED, json!(self.enabled.to_string())),
            (HOST, json!(self.host)),
            (PORT, json!(self.port)),
            (AUTO_APPROVE, json!(self.auto_approve)),
            (ORIGINS, json!(self.origins)),
        ]
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn port_in_environment() -> Option<u16> {
    variable(PORT_VARIABLE)?.trim().parse().ok()
}

/// How long an agent's call waits for the person before it answers `pending`.
pub fn longest_wait() -> Duration {
    let seconds = variable(WAIT_VARIABLE).and_then(|value| value.trim().parse().ok());
    Duration::from_secs(seconds.unwrap_or(DEFAULT_WAIT_SECONDS).into())
}

/// The app's environment variables that are set, with their values.
pub fn environment() -> Vec<(&'static str, String)> {
    let names = [HOST_VARIABLE, PORT_VARIABLE, AUTO_APPROVE_VARIABLE, WAIT_VARIABLE];
    names.into_iter().filter_map(|name| Some((name, variable(name)?))).collect()
}

pub struct Preferences {
    pub file: PathBuf,
    stored: Mutex<Stored>,
    agent_control: Mutex<AgentControl>,
    events: Events,
}

impl Preferences {
    pub fn load(private_folder: &Path, port: Option<u16>, events: Events) -> Self {
        let file = private_folder.join("bxp-gui.json");
        let stored = Stored::read(&file).unwrap_or_default();
        let mut control = AgentControl::at_start(&stored);
        control.port = port.unwrap_or(control.port);
        Self { file, stored: Mutex::new(stored), agent_control: Mutex::new(control), events }
    }

    pub fn get(&self) -> Stored {
        self.stored.lock().clone()
    }

    /// Starts from the file, which another app may have changed.
    pub fn update(&self, change: impl FnOnce(&mut Stored)) -> io::Result<()> {
        let mut stored = self.stored.lock();
        *stored = Stored::read(&self.file).unwrap_or_default();
        change(&mut stored);
        self.events.send(Event::Settings);
        private::write(&self.file, serde_json::to_vec_pretty(&stored.0)?)
    }

    pub fn note_recent(&self, config: &Path) {
        // The config is open whether or not the list can be written.
        let _ = self.update(|stored| {
            let mut recent = stored.recent();
            recent.retain(|other| other != config);
            recent.insert(0, config.to_owned());
            recent.truncate(RECENT_KEPT);
            stored.set_paths(RECENT, &recent);
        });
    }

    pub(crate) fn agent_control(&self) -> AgentControl {
        self.agent_control.lock().clone()
    }

    /// Stores only what has changed, so that a flag or a variable does not outlive this start.
    pub(crate) fn set_agent_control(&self, control: AgentControl) -> io::Result<()> {
        let entries = control.entries();
        let before = std::mem::replace(&mut *self.agent_control.lock(), control).entries();
        self.update(|stored| {
            for (key, value) in entries.into_iter().filter(|entry| !before.contains(entry)) {
                stored.set(key, value);
            }
        })
    }
}
