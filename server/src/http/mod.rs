//! The one router, and what every answer has in common.

mod health;
mod mcp;

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{ConnectInfo, DefaultBodyLimit, FromRequest, Path, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use axum::{Extension, Json, Router};
use serde_json::{Map, Value, json};
use tower_http::catch_panic::CatchPanicLayer;

use crate::access::{self, Credentials};
use crate::caller::Caller;
use crate::command::Call;
use crate::listener::Peer;
use crate::pages::Nonce;
use crate::{App, pages, private};

/// The largest config, as a form encodes it, fits.
const EDITOR_BODY_BYTES: usize = 64 << 20;
const KEYLESS_BODY_BYTES: usize = 1 << 10;

pub fn router(app: App) -> Router {
    let editor = pages::router()
        .route("/command/{name}", post(run_command))
        .route("/screenshot/{id}", post(take_screenshot))
        .route_layer(middleware::from_fn(receive_json))
        .route_layer(middleware::from_fn(access::require_person))
        .layer(DefaultBodyLimit::max(EDITOR_BODY_BYTES));
    Router::new()
        .route("/mcp", any(mcp::serve).layer(middleware::from_fn(access::require_agent)))
        .route("/health", any(health::serve))
        .route("/identity/{challenge}", get(prove_identity))
        .route("/knock", post(access::knock).layer(DefaultBodyLimit::max(KEYLESS_BODY_BYTES)))
        .merge(pages::assets())
        .merge(editor)
        .layer(middleware::from_fn_with_state(app.clone(), front_door))
        .layer(middleware::from_fn_with_state(app.clone(), access::screen))
        .layer(CatchPanicLayer::new())
        .layer(middleware::from_fn(protect))
        .with_state(app)
}

async fn protect(mut request: Request, next: Next) -> Response {
    let nonce = Nonce(private::secret());
    let policy = format!(
        "default-src 'self'; style-src 'self' 'nonce-{nonce}'; img-src 'self' data: blob:; \
         frame-ancestors 'none'; form-action 'self'; base-uri 'none'"
    );
    request.extensions_mut().insert(nonce);
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, policy.as_str()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    ] {
        if let Ok(value) = HeaderValue::from_str(value) {
            response.headers_mut().entry(name).or_insert(value);
        }
    }
    response
}

/// Answering before a request's body has arrived closes the connection under the page's next request.
async fn receive_json(request: Request, next: Next) -> Result<Response, BytesRejection> {
    if request.headers().get(header::CONTENT_TYPE).is_none_or(|kind| kind != "application/json") {
        return Ok(next.run(request).await);
    }
    let (parts, body) = request.into_parts();
    let bytes = Bytes::from_request(Request::from_parts(parts.clone(), body), &()).await?;
    Ok(next.run(Request::from_parts(parts, bytes.into())).await)
}

/// `/` is a link being opened, the health body, the page that asks to be let in, or the editor.
async fn front_door(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<Peer>,
    Extension(credentials): Extension<Credentials>,
    request: Request,
    next: Next,
) -> Response {
    if request.uri().path() != "/" {
        return next.run(request).await;
    }
    let accepted = request.headers().get(header::ACCEPT).and_then(|accepted| accepted.to_str().ok());
    let ticket = request.uri().query().and_then(|query| query.strip_prefix("key="));
    let wants_page = ticket.is_some() || accepted.is_some_and(|accepted| accepted.contains("text/html"));
    if request.method() != Method::GET || !wants_page {
        health::serve(State(app), Extension(credentials), request.method().clone()).await
    } else if !credentials.own_origin {
        StatusCode::FORBIDDEN.into_response()
    } else if let Some(ticket) = ticket {
        access::enter(&app, peer, credentials, ticket)
    } else if credentials.is_person() {
        app.events.expect_page();
        next.run(request).await
    } else {
        access::locked_page(None)
    }
}

async fn prove_identity(
    State(app): State<App>,
    Extension(credentials): Extension<Credentials>,
    Path(challenge): Path<String>,
) -> Result<String, StatusCode> {
    if !credentials.own_origin {
        return Err(StatusCode::FORBIDDEN);
    }
    Ok(app.registration.prove(app.listener.status().reachable_at(), &challenge))
}

/// Runs any command as the person. `BXP-Revision` names the revision that the page was showing.
async fn run_command(
    State(app): State<App>,
    Path(name): Path<String>,
    headers: HeaderMap,
    Json(arguments): Json<Map<String, Value>>,
) -> Response {
    let revision = headers.get("bxp-revision").map(|value| value.to_str().ok()?.parse().ok());
    let call = Call::new(app, Caller::Person, revision.map(Option::unwrap_or_default));
    match call.execute_named(&name, arguments).await {
        Ok(answer) => Json(answer.json).into_response(),
        Err(refusal) => {
            (StatusCode::BAD_REQUEST, Json(json!({ "error": refusal.to_string() }))).into_response()
        }
    }
}

async fn take_screenshot(State(app): State<App>, Path(id): Path<u64>, png: Bytes) -> StatusCode {
    if !png.starts_with(b"\x89PNG") {
        return StatusCode::UNSUPPORTED_MEDIA_TYPE;
    }
    app.screen.deliver(id, png.into());
    StatusCode::NO_CONTENT
}
