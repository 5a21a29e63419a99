//! MCP over stdin and stdout, lenient enough to be driven by hand.
//!
//! `line` screens what comes in, `transport` decides when rmcp sees it, and `handler` serves it.

mod handler;
mod line;
mod transport;

use std::process::ExitCode;

use rmcp::model::{CallToolResult, Implementation, JsonObject, Tool};
use tokio::sync::{mpsc, watch};

use self::handler::Handler;
use self::transport::Stdio;
use crate::prompts::Workflow;

/// The tools of one stdio server.
pub trait Toolbox: Send + Sync + 'static {
    const NAME: &'static str;
    const INSTRUCTIONS: &'static str;
    const ORDER: Order;
    const WORKFLOWS: &'static [Workflow];

    fn list(&self) -> impl Future<Output = Vec<Tool>> + Send;

    /// `None` for an unknown tool. The future is dropped if the call is cancelled.
    fn call(
        &self,
        name: &str,
        arguments: JsonObject,
        progress: Progress,
    ) -> impl Future<Output = Option<CallToolResult>> + Send;

    /// Signals each change of [`Self::list`], if it can change.
    fn changes(&self) -> Option<watch::Receiver<()>> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// One request at a time. A cancelled one gives up its place.
    AsRequested,
    AsFinished,
}

/// Reports reach the client before the call's answer, if it asked for them.
#[derive(Clone)]
pub struct Progress(mpsc::UnboundedSender<Step>);

#[derive(Debug, serde::Deserialize)]
pub struct Step {
    pub progress: f64,
    pub total: Option<f64>,
    pub message: Option<String>,
}

impl Progress {
    #[cfg(test)]
    pub(crate) fn unheard() -> Self {
        Self(mpsc::unbounded_channel().0)
    }

    pub fn report(&self, step: Step) {
        // Nobody listens once the call is cancelled.
        let _ = self.0.send(step);
    }
}

/// Serves until stdin has closed and every request is answered, or until stdout closes.
pub fn serve<T: Toolbox>(toolbox: T) -> ExitCode {
    let served = tokio::runtime::Builder::new_current_thread().enable_all().build().and_then(|runtime| {
        let identity = Implementation::new(T::NAME, crate::VERSION).with_title(T::NAME);
        let transport = Stdio::open(T::ORDER, &identity)?;
        let ended = runtime.block_on(async {
            rmcp::service::serve_directly(Handler::new(toolbox, identity), transport, None).waiting().await
        });
        // A cancelled call may still be computing.
        runtime.shutdown_background();
        Ok(ended?)
    });
    match served {
        Ok(_) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {} cannot serve: {error}", T::NAME);
            ExitCode::FAILURE
        }
    }
}
