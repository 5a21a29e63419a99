//! Files in, and the tracker's file out.

use std::io::Write;

use axum::extract::multipart::MultipartError;
use axum::extract::{Multipart, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, NoContent, Response};
use bxp_engine::ledger::Target;
use serde::Deserialize;

use crate::App;
use crate::imports::Upload;
use crate::pages::off_thread;
use crate::refusal::Refusal;

fn broken(error: MultipartError) -> Refusal {
    match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Upload::too_much(),
        _ => Refusal::failed(format!("the files did not arrive whole ({error}); choose them again")),
    }
}

pub async fn upload(State(app): State<App>, mut form: Multipart) -> Result<NoContent, Refusal> {
    let mut uploads = Vec::new();
    while let Some(mut field) = form.next_field().await.map_err(broken)? {
        let mut file = tempfile::tempfile_in(&app.private_folder)?;
        while let Some(chunk) = field.chunk().await.map_err(broken)? {
            file.write_all(&chunk)?;
        }
        uploads.push(Upload::new(field.file_name().unwrap_or_default(), file)?);
        Upload::check_limits(&uploads)?;
    }
    app.imports.add(uploads).map(|()| NoContent)
}

#[derive(Deserialize)]
pub struct Wanted {
    /// Of the import that the page was showing.
    revision: u64,
    target: Target,
    output: usize,
}

pub async fn download(State(app): State<App>, Query(wanted): Query<Wanted>) -> Result<Response, Refusal> {
    let state = app.imports.state();
    if state.revision != wanted.revision {
        return Err(Refusal::declined(
            "the import has changed since this page showed it; look it over again",
        ));
    }
    off_thread(move || {
        let review = state.review(wanted.target);
        let output = review.outputs.get(wanted.output);
        let output = output.ok_or_else(|| Refusal::declined("there is nothing to download"))?;
        let kind =
            if wanted.target.extension() == "json" { "application/json" } else { "text/csv; charset=utf-8" };
        let headers = [
            (header::CONTENT_TYPE, kind.to_owned()),
            (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{}\"", review.file_name(output))),
        ];
        Ok((headers, output.bytes()).into_response())
    })
    .await?
}
