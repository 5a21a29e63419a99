//! A second `bxp-gui` gives its config to the app that is running already.

use std::io;
use std::time::Duration;

use axum::http::{Request, header};
use http_body_util::BodyExt;

use super::{Options, offer_link, say};
use crate::access::cookie_name;
use crate::command::{Command, HandOver, HandedOver};
use crate::discovery::{self, Connection, Listing};
use crate::preferences::port_in_environment;

const ANSWER_TIME: Duration = Duration::from_secs(10);

/// False when no app answers, so that this one has to start.
pub async fn to_running_app(options: &Options) -> io::Result<bool> {
    // Whoever names a port in the environment is going to look for the app there.
    let port = port_in_environment();
    for listing in discovery::list() {
        if port.is_some_and(|port| port != listing.address.port()) {
            continue;
        }
        let Ok(connection) = listing.connect().await else { continue };
        let config = options.config.as_ref().map(std::path::absolute).transpose()?;
        let book = options.book.as_ref().map(std::path::absolute).transpose()?;
        let command = HandOver { config, book, raise: options.wants_window() };
        let reply = tokio::time::timeout(ANSWER_TIME, send(&listing, connection, &command)).await??;
        if let Some(link) = reply.link {
            offer_link(&link, options);
        }
        say(format_args!(
            "the app is running already, at http://{}; --port 0 starts another",
            listing.address
        ));
        return Ok(true);
    }
    Ok(false)
}

async fn send(listing: &Listing, mut connection: Connection, command: &HandOver) -> io::Result<HandedOver> {
    let request = Request::post(format!("/command/{}", HandOver::ABOUT.name))
        .header(header::COOKIE, format!("{}={}", cookie_name(listing.address.port()), listing.editor_key()?))
        .header(header::CONTENT_TYPE, "application/json")
        .body(serde_json::to_string(command)?)
        .map_err(io::Error::other)?;
    let response = connection.send(request).await.map_err(io::Error::other)?;
    let accepted = response.status().is_success();
    let body = response.into_body().collect().await.map_err(io::Error::other)?.to_bytes();
    if accepted {
        return Ok(serde_json::from_slice(&body)?);
    }
    let answer: serde_json::Value = serde_json::from_slice(&body).unwrap_or_default();
    Err(io::Error::other(answer["error"].as_str().unwrap_or("the running app did not take over")))
}
