//! The person's answers, preferences and Agent control. No agent reaches these.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{About, Call, Command, Done, Effect, Refusal};
use crate::origin::is_origin;
use crate::preferences::{self, AgentControl};

#[derive(Deserialize, JsonSchema)]
pub struct GetOverview {}

impl Command for GetOverview {
    const ABOUT: About = About::new(
        "get_overview",
        Effect::Reads,
        "What only the person sees, as data: the waiting questions, the activity log and the kept copies.",
    );
    type Reply = Value;

    async fn run(self, Call { app, .. }: &Call) -> Result<Value, Refusal> {
        let snapshot = app.workspace.snapshot();
        Ok(json!({
            "revision": snapshot.revision,
            "questions": Vec::from_iter(app.approvals.waiting().iter().map(|question| &**question)),
            "activity": app.activity.entries(),
            "versions": Vec::from_iter(app.workspace.versions().iter().map(|version| version.id)),
            "recovered": snapshot.recovered.as_deref(),
        }))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Approve {
    pub id: u64,
    pub allow: bool,
}

impl Command for Approve {
    const ABOUT: About = About::new("approve", Effect::Edits, "Answers a waiting question.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let answered = call.app.approvals.answer(self.id, self.allow);
        answered.then_some(Done {}).ok_or_else(|| Refusal::declined("that question is no longer open"))
    }
}

/// What is left out stays as it is.
#[derive(Default, Deserialize, JsonSchema)]
pub struct SetAgentControl {
    pub enabled: Option<bool>,
    pub host: Option<String>,
    pub port: Option<u16>,
    pub auto_approve: Option<bool>,
    pub origins: Option<Vec<String>>,
}

impl Command for SetAgentControl {
    const ABOUT: About = About::new("set_agent_control", Effect::Edits, "Changes Agent control.");
    type Reply = Done;

    async fn run(self, Call { app, .. }: &Call) -> Result<Done, Refusal> {
        let before = app.agent_control();
        let readdressed = self.host.is_some() || self.port.is_some();
        let mut control = AgentControl {
            enabled: self.enabled.unwrap_or(before.enabled),
            host: self.host.unwrap_or(before.host.clone()),
            port: self.port.unwrap_or(before.port),
            auto_approve: self.auto_approve.unwrap_or(before.auto_approve),
            origins: self.origins.unwrap_or(before.origins.clone()),
        };
        if let Some(wrong) =
            control.origins.iter().find(|origin| !before.origins.contains(origin) && !is_origin(origin))
        {
            let advice = "write a scheme and a host without a path, such as https://agent.example:8443";
            return Err(Refusal::declined(format!("'{wrong}' is not an origin: {advice}")));
        }
        if control.host != before.host && control.ip().is_none() {
            let advice = "write one of this machine's, such as 127.0.0.1, or 0.0.0.0 for all of them";
            return Err(Refusal::declined(format!("'{}' is not an IP address: {advice}", control.host)));
        }
        let listening = app.listener.status();
        let mut address = if readdressed { control.address() } else { listening.address };
        if address.port() == 0 && before.port == 0 {
            address.set_port(listening.address.port());
        }
        if !address.ip().to_canonical().is_loopback() {
            if self.auto_approve == Some(true) {
                return Err(Refusal::declined("auto-approve cannot be on while other machines can connect"));
            }
            control.auto_approve = false;
        }
        if readdressed {
            app.listener.move_to(address).await.map_err(Refusal::failed)?;
        }
        let enabled = control.enabled;
        let stored = app.preferences.set_agent_control(control);
        if !enabled {
            app.sessions.close_all().await;
        }
        Ok(stored.map(|()| Done {})?)
    }
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct SetAppearance {
    /// `light`, `dark` or `system`.
    pub theme: Option<String>,
    /// In percent.
    pub zoom: Option<u16>,
}

impl Command for SetAppearance {
    const ABOUT: About = About::new("set_appearance", Effect::Edits, "Changes the theme or the zoom.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app.preferences.update(|stored| {
            self.theme.into_iter().for_each(|theme| stored.set(preferences::THEME, theme));
            self.zoom.into_iter().for_each(|zoom| stored.set(preferences::ZOOM, zoom.clamp(50, 300)));
        })?;
        Ok(Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct PinFolder {
    pub path: PathBuf,
    pub pinned: bool,
}

impl Command for PinFolder {
    const ABOUT: About =
        About::new("pin_folder", Effect::Edits, "Pins a folder in the file dialog, or unpins it.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app.preferences.update(|stored| {
            let mut places = stored.places();
            places.retain(|place| *place != self.path);
            places.extend(self.pinned.then_some(self.path));
            stored.set_paths(preferences::PLACES, &places);
        })?;
        Ok(Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ClearActivity {}

impl Command for ClearActivity {
    const ABOUT: About = About::new("clear_activity", Effect::Edits, "Empties the activity log.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app.activity.clear();
        Ok(Done {})
    }
}
