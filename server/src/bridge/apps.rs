//! The running apps, and which of them a call goes to.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bxp_engine::diagnostic::quoted;
use bxp_mcp::arguments::BadCall;
use futures_util::future::join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use super::client::{self, Fault};
use super::commands::Command;
use crate::discovery::{self, Listing};
use crate::program::PROGRAM;

/// An app's id, address, port or process id.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an app's id, address, port or pid")]
#[schemars(with = "String", description = "")]
pub enum AppName {
    Text(String),
    Number(u64),
}

#[derive(Serialize, JsonSchema)]
pub struct Survey {
    apps: Vec<Surveyed>,
    #[serde(skip_serializing_if = "String::is_empty")]
    hint: String,
}

#[derive(Serialize, JsonSchema)]
struct Surveyed {
    id: String,
    address: String,
    pid: u32,
    version: String,
    selected: bool,
    #[serde(flatten)]
    health: Option<Health>,
    #[serde(skip_serializing_if = "String::is_empty")]
    problem: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Health {
    #[serde(default)]
    config_path: String,
    dirty: bool,
}

#[derive(Default)]
pub struct Apps {
    selected: Mutex<Option<String>>,
    /// By app id. An app's commands never change while it runs.
    registries: Mutex<HashMap<String, Arc<[Command]>>>,
}

impl Apps {
    pub async fn survey(&self, select: Option<&AppName>) -> Result<Survey, BadCall> {
        let running = discovery::list();
        let selected = {
            let mut selected = self.selected.lock().await;
            if let Some(name) = select {
                *selected = Some(name.find(&running)?.id.clone());
            }
            selected.take_if(|id| !running.iter().any(|app| app.id == *id));
            selected.clone()
        };
        let survey = async |app: &Listing| {
            let health = client::health(app).await;
            Surveyed {
                id: app.id.clone(),
                address: app.address.to_string(),
                pid: app.pid,
                version: app.version.clone(),
                selected: running.len() == 1 || selected.as_ref() == Some(&app.id),
                problem: health.as_ref().err().map(|fault| fault.of(app).0).unwrap_or_default(),
                health: health.ok(),
            }
        };
        let apps = join_all(running.iter().map(&survey)).await;
        let hint = match running.len() {
            0 => none_running(),
            _ if apps.iter().any(|app| app.selected) => String::new(),
            _ => "pick one with `select`, or name it as `app` in each call".to_owned(),
        };
        Ok(Survey { apps, hint })
    }

    pub async fn choose(&self, name: Option<&AppName>) -> Result<Listing, BadCall> {
        let running = discovery::list();
        let selected = self.selected.lock().await;
        match (name, selected.as_ref(), &running[..]) {
            (Some(name), ..) => name.find(&running).cloned(),
            // Another app has another config, so the call must not go there unasked.
            (None, Some(id), _) => running.iter().find(|app| app.id == *id).cloned().ok_or_else(|| {
                BadCall(format!("the selected app {id} is gone; see list_apps. {}", enumerate(&running)))
            }),
            (None, None, [lone]) => Ok(lone.clone()),
            (None, None, []) => Err(BadCall(none_running())),
            (None, None, _) => Err(BadCall(format!(
                "several apps are running; pick one with list_apps {{select}}, or name it as `app`. {}",
                enumerate(&running)
            ))),
        }
    }

    pub async fn commands(&self, app: &Listing) -> Result<Arc<[Command]>, Fault> {
        if let Some(known) = self.registries.lock().await.get(&app.id) {
            return Ok(Arc::clone(known));
        }
        let commands: Arc<[_]> = client::commands(app).await?.into();
        self.registries.lock().await.insert(app.id.clone(), Arc::clone(&commands));
        Ok(commands)
    }

    /// The commands of all apps that answer. Of two with one name, that of the app started last.
    pub async fn offered(&self) -> Vec<Command> {
        let running = discovery::list();
        self.registries.lock().await.retain(|id, _| running.iter().any(|app| app.id == *id));
        let registries = join_all(running.iter().map(|app| self.commands(app))).await;
        let mut seen = HashSet::new();
        let commands = registries.iter().flatten().flat_map(|commands| commands.iter());
        commands.filter(|command| seen.insert(&command.name)).cloned().collect()
    }
}

impl AppName {
    fn find<'a>(&self, running: &'a [Listing]) -> Result<&'a Listing, BadCall> {
        let name = match self {
            Self::Text(text) => text.trim_start_matches("http://").trim_end_matches('/').to_owned(),
            Self::Number(number) => number.to_string(),
        };
        let names = |app: &Listing| {
            [app.id.clone(), app.address.to_string(), app.address.port().to_string(), app.pid.to_string()]
        };
        let mut named = running.iter().filter(|app| names(app).contains(&name));
        match (named.next(), named.next()) {
            (Some(app), None) => Ok(app),
            (Some(_), Some(_)) => Err(BadCall(format!(
                "{} fits several apps; give an id. {}",
                quoted(&name),
                enumerate(running)
            ))),
            (None, _) => Err(BadCall(format!(
                "the app {} is gone, or never ran. {}",
                quoted(&name),
                enumerate(running)
            ))),
        }
    }
}

fn enumerate(running: &[Listing]) -> String {
    let apps: Vec<_> = running.iter().map(|app| format!("{} at {}", app.id, app.address)).collect();
    if apps.is_empty() { format!("Now {}", none_running()) } else { format!("Running: {}", apps.join(", ")) }
}

fn none_running() -> String {
    format!("no app is running; start one with `{} [CONFIG]`, or with act start_app", PROGRAM.display())
}
