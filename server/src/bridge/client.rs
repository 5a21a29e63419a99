//! Requests to one app. Each ends within a time limit, and sooner if the app falls silent.

use std::time::Duration;

use axum::http::{Request, Response, StatusCode, header};
use bxp_mcp::arguments::BadCall;
use bxp_mcp::stdio::Progress;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use rmcp::model::{CallToolResult, JsonObject, ProtocolVersion};
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::time::timeout;

use super::apps::Health;
use super::commands::Command;
use crate::discovery::{Listing, Unreachable};

/// For what an app answers without doing any work.
const PROMPT: Duration = Duration::from_secs(4);
/// A working app reports each second. After this long without a word, it is asked whether it lives.
const SILENCE: Duration = Duration::from_millis(1500);
/// Lets the app tell of its own time limit first.
const GRACE: Duration = Duration::from_secs(1);

pub enum Fault {
    Unreachable(Unreachable),
    Late(Duration),
    WrongToken,
    Refused(String),
}

impl Fault {
    pub fn of(&self, app: &Listing) -> BadCall {
        let state = match self {
            Self::Unreachable(Unreachable::Silent) | Self::Late(_) if is_suspended(app.pid) => {
                format!("is stopped; resume its process, as with `kill -CONT {}`", app.pid)
            }
            Self::Unreachable(Unreachable::Silent) if cfg!(target_os = "linux") => {
                "is busy; try again shortly".into()
            }
            Self::Unreachable(Unreachable::Silent) => "is busy or stopped; try again shortly".into(),
            Self::Unreachable(Unreachable::Gone) => "is gone".into(),
            Self::Unreachable(Unreachable::Impostor) => "is gone, and another program has its port".into(),
            Self::Late(limit) => format!("is busy, and did not finish in {} s", limit.as_secs()),
            Self::WrongToken => "refused the agent token in its discovery file; restart the app".into(),
            Self::Refused(cause) => format!("refused the request: {cause}"),
        };
        BadCall(format!("the app {} at {} {state}", app.id, app.address))
    }
}

impl From<hyper::Error> for Fault {
    fn from(_: hyper::Error) -> Self {
        Self::Unreachable(Unreachable::Gone)
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Refused(format!("its answer cannot be read: {error}"))
    }
}

/// Only Linux tells.
fn is_suspended(pid: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/status"))
        .is_ok_and(|status| status.lines().any(|line| line.to_ascii_lowercase().starts_with("state:\tt")))
}

async fn within<T>(limit: Duration, work: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
    timeout(limit, work).await.unwrap_or(Err(Fault::Late(limit)))
}

pub async fn health(app: &Listing) -> Result<Health, Fault> {
    within(PROMPT, async {
        let response = send(app, Request::get("/health").body(String::new())).await?;
        Ok(serde_json::from_slice(&response.into_body().collect().await?.to_bytes())?)
    })
    .await
}

pub async fn commands(app: &Listing) -> Result<Vec<Command>, Fault> {
    let listed = within(PROMPT, exchange(app, "tools/list", json!({}), |_| ())).await?;
    Ok(listed["tools"].as_array().into_iter().flatten().filter_map(Command::read).collect())
}

/// Dropping the future closes the connection, which cancels the command.
pub async fn call(
    app: &Listing,
    command: &Command,
    arguments: JsonObject,
    progress: &Progress,
) -> Result<CallToolResult, Fault> {
    let heard = Notify::new();
    let params = json!({ "name": command.name, "arguments": arguments, "_meta": { "progressToken": 1 } });
    let answer = exchange(app, "tools/call", params, |step| {
        heard.notify_one();
        serde_json::from_value(step).into_iter().for_each(|step| progress.report(step));
    });
    let falls_silent = async {
        while timeout(SILENCE, heard.notified()).await.is_ok()
            || app.connect().await.err() != Some(Unreachable::Silent)
        {}
    };
    let answer = tokio::select! {
        answer = within(command.time_limit + GRACE, answer) => answer?,
        () = falls_silent => return Err(Fault::Unreachable(Unreachable::Silent)),
    };
    let mut result: CallToolResult = serde_json::from_value(answer)?;
    result.meta = None;
    Ok(result)
}

async fn send(
    app: &Listing,
    request: axum::http::Result<Request<String>>,
) -> Result<Response<Incoming>, Fault> {
    let request = request.map_err(|error| Fault::Refused(error.to_string()))?;
    let response = app.connect().await.map_err(Fault::Unreachable)?.send(request).await?;
    match response.status() {
        StatusCode::UNAUTHORIZED => Err(Fault::WrongToken),
        StatusCode::NOT_FOUND | StatusCode::SERVICE_UNAVAILABLE => {
            Err(Fault::Refused("its agent server is off; the person can turn it on in Settings".into()))
        }
        StatusCode::OK | StatusCode::BAD_REQUEST => Ok(response),
        status => Err(Fault::Refused(status.to_string())),
    }
}

/// One request of the revision that needs no handshake. It gives the result.
async fn exchange(
    app: &Listing,
    method: &str,
    mut params: Value,
    on_progress: impl Fn(Value),
) -> Result<Value, Fault> {
    let revision = ProtocolVersion::V_2026_07_28;
    params["_meta"]["io.modelcontextprotocol/protocolVersion"] = json!(revision);
    params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
    let mut request = Request::post("/mcp")
        .header(header::CONTENT_TYPE, "application/json")
        .header(header::ACCEPT, "application/json, text/event-stream")
        .header("mcp-protocol-version", revision.as_str())
        .header("mcp-method", method);
    if let Some(name) = params["name"].as_str() {
        request = request.header("mcp-name", name);
    }
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    let mut body = send(app, request.body(message.to_string())).await?.into_body();

    // Plain JSON and an event stream both have each message on a line of its own.
    let mut line = Vec::new();
    while let Some(frame) = body.frame().await {
        for piece in frame?.into_data().unwrap_or_default().split_inclusive(|byte| *byte == b'\n') {
            line.extend(piece);
            if piece.ends_with(b"\n")
                && let Some(answer) = read_line(&std::mem::take(&mut line), &on_progress)
            {
                return answer;
            }
        }
    }
    read_line(&line, &on_progress).unwrap_or(Err(Fault::Unreachable(Unreachable::Gone)))
}

fn read_line(line: &[u8], on_progress: impl Fn(Value)) -> Option<Result<Value, Fault>> {
    let mut message: JsonObject = serde_json::from_slice(line.strip_prefix(b"data:").unwrap_or(line)).ok()?;
    if message.get("method").is_some_and(|method| method == "notifications/progress") {
        on_progress(message.remove("params")?);
    }
    let refusal = |error: Value| {
        Fault::Refused(error["message"].as_str().map_or_else(|| error.to_string(), str::to_owned))
    };
    message.remove("result").map(Ok).or_else(|| message.remove("error").map(refusal).map(Err))
}
