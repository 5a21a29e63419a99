//! `/mcp`: the registry's commands as MCP tools, over Streamable HTTP.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use http_body_util::BodyExt;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    MetaObject, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::SessionId;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::de::IgnoredAny;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::caller::Caller;
use crate::command::{self, Answer, Call, Effect, Entry};
use crate::refusal::Refusal;
use crate::{App, VERSION};

const BODY_BYTES: usize = 8 << 20;

const INSTRUCTIONS: &str = "These tools act on the one config that the person has open in the BXP editor. \
    Edits show at once and stay in memory until `save`; `dry_run` runs them as they are. \
    A `path` is an array of keys and indexes from the root of the config.";

fn session_id(headers: &HeaderMap) -> Option<SessionId> {
    Some(headers.get("mcp-session-id")?.to_str().ok()?.into())
}

fn refuse(status: StatusCode, error: impl ToString) -> Response {
    (status, Json(json!({ "error": error.to_string() }))).into_response()
}

pub async fn serve(State(app): State<App>, request: Request) -> Response {
    let (mut parts, body) = request.into_parts();
    // rmcp wants both types spelled out, which a client such as curl does not do.
    if parts.headers.get(header::ACCEPT).is_none_or(|accepted| accepted == "*/*") {
        parts.headers.insert(header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    }
    let Ok(body) = axum::body::to_bytes(body, BODY_BYTES).await else {
        return StatusCode::PAYLOAD_TOO_LARGE.into_response();
    };
    if !app.agent_control().enabled {
        return refuse(StatusCode::NOT_FOUND, "the agent server is off; see Settings, Agent control");
    }
    if parts.method == Method::POST
        && let Err(error) = serde_json::from_slice::<IgnoredAny>(&body)
    {
        return refuse(StatusCode::BAD_REQUEST, format!("the body is not JSON: {error}"));
    }
    let session = session_id(&parts.headers);
    // A stream of notices ends with the app, but the answer to `exit` has to outlast it.
    let ending = if parts.method == Method::GET { app.closing.child_token() } else { Default::default() };
    let config = StreamableHttpServerConfig::default()
        // `access` has checked `Host` and `Origin`, by rules that can change while the app runs.
        .disable_allowed_hosts()
        .with_max_request_body_bytes(BODY_BYTES)
        .with_sse_retry(None)
        .with_json_response(true)
        .with_cancellation_token(ending);
    let hung_up = CancellationToken::new();
    parts.extensions.insert(HungUp(hung_up.clone()));
    let line = hung_up.drop_guard();
    let tools = Tools(app.clone());
    let service =
        StreamableHttpService::new(move || Ok(tools.clone()), Arc::clone(&app.sessions.manager), config);
    let response = service.handle(Request::from_parts(parts, Body::from(body))).await;
    let (status, response) = (response.status(), response.into_response());
    if status.is_success() {
        app.sessions.note_use(session.or_else(|| session_id(response.headers()))).await;
    } else if status == StatusCode::BAD_REQUEST && !response.headers().contains_key(header::CONTENT_TYPE) {
        let sentence = axum::body::to_bytes(response.into_body(), BODY_BYTES).await.unwrap_or_default();
        return refuse(status, String::from_utf8_lossy(&sentence));
    }
    // A session's call outlives its connection, so only the end of the answer's body tells that the agent has gone.
    response.map(|body| {
        Body::new(body.map_frame(move |frame| {
            let _held = &line;
            frame
        }))
    })
}

/// Cancelled when the connection of its request is lost.
#[derive(Clone)]
struct HungUp(CancellationToken);

#[derive(Clone)]
struct Tools(App);

fn of_request<T: Clone + Send + Sync + 'static>(context: &RequestContext<RoleServer>) -> Option<T> {
    context.extensions.get::<Parts>()?.extensions.get().cloned()
}

/// Each request shows its own credentials: a session carries none.
fn caller(context: &RequestContext<RoleServer>) -> Caller {
    of_request(context).unwrap_or(Caller::Agent)
}

fn describe(entry: &Entry) -> Tool {
    let about = entry.about;
    let annotations = ToolAnnotations::with_title(about.title)
        .read_only(about.effect == Effect::Reads)
        .destructive(about.effect == Effect::Destructive)
        .open_world(false);
    let mut meta = MetaObject::default();
    meta.insert("bxp/effect".to_owned(), json!(about.effect));
    meta.insert("bxp/timeLimitSeconds".to_owned(), json!(about.time_limit.as_secs()));
    let mut tool = Tool::new(about.name, about.description, (entry.argument_schema)());
    tool.output_schema = (!entry.has_image).then(|| entry.result_schema().into());
    tool.with_title(about.title).with_annotations(annotations).with_meta(meta)
}

fn present(result: Result<Answer, Refusal>) -> CallToolResult {
    match result {
        Ok(Answer { json, png }) => {
            let image = png.map(|png| ContentBlock::image(BASE64.encode(png), "image/png"));
            let text = ContentBlock::text(json.to_string());
            // Codex drops an image that comes with structured content.
            let structured = image.is_none().then_some(json);
            let mut result = CallToolResult::success(image.into_iter().chain([text]).collect());
            result.structured_content = structured;
            result
        }
        Err(refusal) => CallToolResult::error(vec![ContentBlock::text(refusal.to_string())]),
    }
}

/// Tells a client that asked for progress, each second, what its call is waiting for.
async fn report_progress(call: &Call, context: &RequestContext<RoleServer>) {
    let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
    for seconds in 1_u32.. {
        tokio::time::sleep(Duration::from_secs(1)).await;
        let progress =
            ProgressNotificationParam::new(token.clone(), seconds.into()).with_message(call.status());
        if context.peer.notify_progress(progress).await.is_err() {
            return;
        }
    }
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("bxp-gui", VERSION))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(command::offered_to(caller(&context)).map(describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut call = Call::new(self.0.clone(), caller(&context), None);
        call.hung_up = of_request(&context).map(|HungUp(token)| token).unwrap_or_default();
        call.find(&request.name).map_err(|refusal| ErrorData::invalid_params(refusal.to_string(), None))?;
        let arguments = request.arguments.unwrap_or_default();
        let cancelled = Err(Refusal::bad_call("The call was cancelled."));
        let result = tokio::select! {
            result = call.answer_in_time(&request.name, arguments) => result,
            () = context.ct.cancelled() => cancelled,
            () = report_progress(&call, &context) => cancelled,
        };
        Ok(present(result).into())
    }
}
