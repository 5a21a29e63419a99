//! The events that keep a page current. Each is `[name, detail]`.

use std::convert::Infallible;

use axum::extract::{Query, State};
use axum::response::IntoResponse;
use axum::response::sse::{self, KeepAlive, Sse};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::App;
use crate::events::{Event, Place};
use crate::refusal::Refusal;

#[derive(Deserialize)]
pub struct Listening {
    /// The id of the app that drew the page.
    app: Option<String>,
}

pub async fn events(
    State(app): State<App>,
    Query(page): Query<Listening>,
) -> Result<impl IntoResponse, Refusal> {
    // Its revisions and run numbers would mean other things here.
    if page.app.is_some_and(|id| id != app.registration.id) {
        return Err(Refusal::declined("this page is from before the app was started again"));
    }
    let events = stream::unfold(app.events.watch(), async |mut viewer| Some((viewer.next().await?, viewer)));
    let messages = events.map(move |event| sse::Event::default().data(message(&app, event).to_string()));
    // Some browsers report a stream as open only once something has come through it.
    let greeting = stream::iter([sse::Event::default().comment("")]);
    Ok(Sse::new(greeting.chain(messages).map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default()))
}

fn message(app: &App, event: Event) -> Value {
    match event {
        Event::Workspace => json!(["workspace"]),
        Event::Run => json!(["run"]),
        Event::Preview => json!(["preview"]),
        Event::Questions => json!(["questions"]),
        Event::Activity => json!(["activity"]),
        Event::Dropped(refusal) => json!(["dropped", { "refusal": refusal }]),
        Event::Import => json!(["import"]),
        Event::Downloaded(path) => {
            json!(["downloaded", { "path": path.map(|path| path.display().to_string()) }])
        }
        Event::Settings => json!(["settings"]),
        Event::Reveal(Place::Node(path)) => json!(["reveal-node", { "path": path }]),
        Event::Reveal(Place::Runner) => json!(["reveal-runner"]),
        Event::Reveal(Place::Row { file, row }) => json!(["reveal-row", { "file": file, "row": row }]),
        Event::Screenshot { id, conceals } => json!(["screenshot", { "id": id, "conceals": conceals }]),
        Event::Moved => json!(["moved", app.new_link()]),
        Event::Closing => json!(["closing"]),
        Event::Missed => json!(["missed"]),
    }
}
