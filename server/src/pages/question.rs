//! The dialog in which the person answers an agent, a browser or the editor itself.

use std::sync::Arc;

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::http::StatusCode;

use super::parts::Diff;
use crate::App;
use crate::approvals::{Asker, Detail, Question};

#[derive(Template, WebTemplate)]
#[template(path = "shell/question.html")]
pub struct QuestionView {
    question: Arc<Question>,
    others: usize,
}

pub async fn next(State(app): State<App>) -> Result<QuestionView, StatusCode> {
    let mut waiting = app.approvals.waiting();
    // The person is waiting for the editor's own.
    waiting.sort_by_key(|question| question.asker != Asker::Editor);
    let mut waiting = waiting.into_iter();
    Ok(QuestionView { question: waiting.next().ok_or(StatusCode::NO_CONTENT)?, others: waiting.len() })
}
