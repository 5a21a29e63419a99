//! Files in, and the tracker's file out.

use std::io::Write;

use axum::extract::multipart::MultipartError;
use axum::extract::{Multipart, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, NoContent, Response};
use bxp_engine::book::Book;
use serde::Deserialize;

use crate::App;
use crate::imports::{Upload, declined};
use crate::pages::off_thread;
use crate::pages::parts::file_name;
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
    off_thread(move || app.imports.add(uploads)).await?.map(|()| NoContent)
}

#[derive(Deserialize)]
pub struct Wanted {
    /// Of the import that the page was showing.
    revision: u64,
    output: usize,
}

/// Of a one-off import. Nothing is recorded.
pub async fn download(State(app): State<App>, Query(wanted): Query<Wanted>) -> Result<Response, Refusal> {
    off_thread(move || {
        let state = app.imports.as_shown(wanted.revision)?;
        state.obstacle().map_or(Ok(()), |obstacle| Err(Refusal::declined(obstacle)))?;
        let review = state.review();
        let output = review.outputs.get(wanted.output).filter(|_| state.reading().history().is_none());
        let output = output.ok_or_else(|| Refusal::declined("there is nothing to download"))?;
        Ok(attachment(&review.file_name(output), output.bytes()))
    })
    .await?
}

#[derive(Deserialize)]
pub struct Delivered {
    /// Within the book.
    path: String,
}

/// A file that the book has recorded as written for a tracker.
pub async fn delivered(State(app): State<App>, Query(wanted): Query<Delivered>) -> Result<Response, Refusal> {
    off_thread(move || {
        let folder = app.imports.book_folder();
        let book = Book::open(&folder).map_err(declined)?;
        if !book.has_written(&wanted.path).map_err(declined)? {
            return Err(Refusal::declined("the book has no such download"));
        }
        Ok(attachment(file_name(&wanted.path), std::fs::read(folder.join(&wanted.path))?))
    })
    .await?
}

fn attachment(name: &str, bytes: Vec<u8>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("json") => "application/json",
        Some("csv") => "text/csv; charset=utf-8",
        _ => "application/octet-stream",
    };
    let name = name.replace(|next: char| !next.is_ascii_graphic() || next == '"', "_");
    let headers = [
        (header::CONTENT_TYPE, kind.to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    (headers, bytes).into_response()
}
