//! `bxp-gui --mcp`: MCP on stdio, forwarded to the running apps.

mod apps;
mod client;
mod commands;
mod definitions;
mod starting;

use std::process::ExitCode;
use std::sync::{Arc, Once};
use std::time::Duration;

use bxp_mcp::arguments::{BadCall, decode};
use bxp_mcp::prompts::{self, Workflow};
use bxp_mcp::stdio::{self, Order, Progress, Toolbox};
use rmcp::model::{CallToolResult, JsonObject, Tool};
use serde_json::json;
use tokio::sync::{Mutex, watch};

use self::apps::Apps;
use self::commands::Command;
use self::definitions::{Forward, ListApps, Screenshot};

const LOOKING_INTERVAL: Duration = Duration::from_secs(1);

pub fn serve() -> ExitCode {
    stdio::serve(Bridge { shared: Arc::default(), watching: Once::new() })
}

struct Bridge {
    shared: Arc<Shared>,
    watching: Once,
}

#[derive(Default)]
struct Shared {
    apps: Apps,
    /// The commands that the client was last told of. They stay when their app goes.
    described: Mutex<Vec<Command>>,
    changes: watch::Sender<()>,
}

impl Shared {
    /// Whether the descriptions have changed.
    async fn look_for_commands(&self) -> bool {
        let found = self.apps.offered().await;
        !found.is_empty() && std::mem::replace(&mut *self.described.lock().await, found.clone()) != found
    }

    async fn forward(
        &self,
        call: Forward,
        may_change: bool,
        progress: &Progress,
    ) -> Result<CallToolResult, BadCall> {
        let use_act =
            || BadCall(format!("'{}' changes something, so query refuses it; use act", call.command));
        if call.command == starting::START_APP {
            return if may_change {
                starting::start_app().await.map(CallToolResult::structured)
            } else {
                Err(use_act())
            };
        }
        let app = self.apps.choose(call.app.as_ref()).await?;
        let commands = self.apps.commands(&app).await.map_err(|fault| fault.of(&app))?;
        let command = commands::find(&commands, &call.command)?;
        if !command.only_reads && !may_change {
            return Err(use_act());
        }
        client::call(&app, command, call.arguments.unwrap_or_default(), progress).await.map_err(|fault| {
            let BadCall(cause) = fault.of(&app);
            let doubt = if command.only_reads { "" } else { ". Check with get_state whether it took effect" };
            BadCall(format!("'{}' got no answer: {cause}{doubt}", command.name))
        })
    }

    async fn answer(
        &self,
        tool: &str,
        arguments: JsonObject,
        progress: &Progress,
    ) -> Result<Option<CallToolResult>, BadCall> {
        Ok(Some(match tool {
            "list_apps" => {
                let ListApps { select } = decode(arguments)?;
                CallToolResult::structured(json!(self.apps.survey(select.as_ref()).await?))
            }
            "query" | "act" => self.forward(decode(arguments)?, tool == "act", progress).await?,
            "screenshot" => {
                let Screenshot { app } = decode(arguments)?;
                self.forward(Forward { command: tool.to_owned(), arguments: None, app }, false, progress)
                    .await?
            }
            _ => return Ok(None),
        }))
    }
}

impl Toolbox for Bridge {
    const NAME: &'static str = "bxp-gui";
    const ORDER: Order = Order::AsFinished;
    const WORKFLOWS: &'static [Workflow] = prompts::IN_THE_APP;
    const INSTRUCTIONS: &'static str = "These tools drive the BXP app, which turns broker and bank exports into imports \
        for portfolio trackers. To teach it an export that the person has shared: query inspect, query docs with topic \
        targets, act set_source until it is clean, then act save. For the open config: query get_state, edit with act, \
        and try it with query dry_run, get_trace and get_row_detail. Edits stay in memory until save. What writes, \
        drops or reads the person's book waits for them to allow it in the app; if the answer is `pending`, repeat the call.";

    async fn list(&self) -> Vec<Tool> {
        self.shared.look_for_commands().await;
        self.watching.call_once(|| {
            let shared = Arc::clone(&self.shared);
            tokio::spawn(async move {
                loop {
                    tokio::time::sleep(LOOKING_INTERVAL).await;
                    if shared.look_for_commands().await {
                        shared.changes.send_replace(());
                    }
                }
            });
        });
        definitions::tools(&self.shared.described.lock().await)
    }

    async fn call(&self, name: &str, arguments: JsonObject, progress: Progress) -> Option<CallToolResult> {
        self.shared.answer(name, arguments, &progress).await.unwrap_or_else(|bad| Some(bad.into()))
    }

    fn changes(&self) -> Option<watch::Receiver<()>> {
        Some(self.shared.changes.subscribe())
    }
}
